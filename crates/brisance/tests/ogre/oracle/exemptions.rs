//! The systems and channels in which Brisance departs from Ogre on purpose.

use brisance::formats::ogre::Version;

struct Exemption {
    versions: &'static [Version],
    /// With spaces between them.
    channels: &'static str,
    /// The ends of `FOLDER/FILE:NAME`.
    systems: &'static [&'static str],
}

const CLASSIC: &[Version] = &[Version::Classic];
const BOTH: &[Version] = &[Version::Classic, Version::V14];

const EXEMPTIONS: &[Exemption] = &[
    // An interpolator's first colour shows at birth.
    Exemption {
        versions: CLASSIC,
        channels: "r g b a",
        systems: &[
            "affectors.particle:interpolator",
            "affectors.particle:interpolator_tail",
            "affectors.particle:interpolator_unsorted",
        ],
    },
    // Sizes stop at 0.
    Exemption {
        versions: CLASSIC,
        channels: "width height",
        systems: &[
            "affectors.particle:scaler_negative",
            "Examples.particle:Examples/PitFire",
            "MindRot.particle:MindRot",
            "Wither.particle:Wither",
        ],
    },
    // Classic takes the newer `scale_range`.
    Exemption { versions: CLASSIC, channels: "width height", systems: &["affectors.particle:scaler_range"] },
    // Classic takes bursts.
    Exemption {
        versions: CLASSIC,
        channels: "count px",
        systems: &["emission.particle:burst", "emission.particle:burst_repeat"],
    },
    Exemption {
        versions: CLASSIC,
        channels: "count",
        systems: &["OGRECave-ogre/Samples/Media/particle/emitted_emitter.particle:Examples/Fireworks"],
    },
    // A newborn emitted emitter does not emit what another one asked for.
    Exemption {
        versions: BOTH,
        channels: "py",
        systems: &[
            "emitted.particle:trail",
            "emitted.particle:child_position",
            "emitted.particle:child_direction",
            "emitted.particle:child_cone",
        ],
    },
    Exemption { versions: BOTH, channels: "py pz", systems: &["emitted.particle:child_affected"] },
    Exemption {
        versions: BOTH,
        channels: "count px py",
        systems: &["emitted.particle:chain", "emitted.particle:default_quota", "emitted.particle:two_names"],
    },
    // Every emitted emitter starts fresh.
    Exemption { versions: BOTH, channels: "count", systems: &["emitted.particle:child_spent"] },
    Exemption {
        versions: &[Version::V14],
        channels: "count",
        systems: &[
            "OGRECave-ogre-attic/Samples/Media/particle/emitted_emitter.particle:Examples/Fireworks",
            "jricher-globofmusic/media/particle/emitted_emitter.particle:Examples/Fireworks",
            "njrFireworks.particle:Examples/njrFireworks",
        ],
    },
    // An unset variable does not lose the rest of its system.
    Exemption { versions: BOTH, channels: "count", systems: &["error_empty_variable.particle:broken"] },
];

/// The exempt channels of the system `FOLDER/FILE:NAME`.
pub fn channels(version: Version, system: &str) -> Vec<&'static str> {
    let applies = |it: &&Exemption| {
        it.versions.contains(&version) && it.systems.iter().any(|end| system.ends_with(end))
    };
    EXEMPTIONS.iter().filter(applies).flat_map(|exemption| exemption.channels.split(' ')).collect()
}
