//! The systems and channels in which Brisance departs from Ogre on purpose.

use brisance::formats::ogre::Version;

struct Exemption {
    versions: &'static [Version],
    /// With spaces between them.
    channels: &'static str,
    /// The ends of `FILE:NAME`.
    systems: &'static [&'static str],
}

const EXEMPTIONS: &[Exemption] = &[];

/// The exempt channels of the system `FILE:NAME`.
pub fn channels(version: Version, system: &str) -> Vec<&'static str> {
    let applies = |it: &&Exemption| it.versions.contains(&version) && it.systems.iter().any(|end| system.ends_with(end));
    EXEMPTIONS.iter().filter(applies).flat_map(|exemption| exemption.channels.split(' ')).collect()
}
