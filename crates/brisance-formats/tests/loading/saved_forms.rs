//! A project in each format plays the same however its files were saved and its paths spelt.

use std::path::Path;

use brisance_effect::{Effect, Image};
use brisance_formats::{Options, Source, load};
use tempfile::tempdir;

use crate::put;

/// Text files, in which `<<` and `>>` stand around a path and `¤` stands in a comment; and the image that they name.
struct Project {
    texts: &'static [(&'static str, &'static str)],
    image: &'static str,
}

const NATIVE: &str = "# ¤
format = 1
[puff]
extends = '<<../Lib/Base.fx.toml>>:base'
[puff.layers.a]
sprite.texture = '<<Art/Puff.png>>' # ¤
motion = [{ script = '''
    velocity.y -= dt; // ¤
    velocity *= 0.9
''' }]
";

const OGRE: &str = "// ¤
import * from \"<<Lib/Base.material>>\"
particle_system Puff : Base
{
    material Puff
    /* ¤ */
    affector ColourImage
    {
        image <<Art/Puff.png>>
    }
}
";

const OGRE_MATERIAL: &str = "abstract particle_system Base
{
    // ¤
    emitter Point
    {
        angle 9
    }
}
material Puff
{
    technique
    {
        pass
        {
            lighting off
            texture_unit
            {
                texture <<Art/Puff.png>>
            }
        }
    }
}
";

const TORQUE: &str = "// ¤
exec(\"<<./Lib/Base.cs>>\");
datablock ParticleData(Puff : Base) { /* ¤ */
    textureName = \"<<Art/Puff>>\";
};
datablock ParticleEmitterData(Puffs) { particles = Puff; };
";

const OPENSTEP: &str = "// ¤
{
    puff = { /* ¤ */
        count = 3;
        texture = \"<<Art/puff.png>>\";
    };
}
";

const XML: &str = "<?xml version=\"1.0\"?>
<!-- ¤ -->
<plist version=\"1.0\">
<dict><key>puff</key>
    <dict><key>count</key><integer>3</integer>
    <key>texture</key><string><<Art/puff.png>></string></dict>
</dict>
</plist>
";

const NEBULA: &str = "# $parser:ntclserver$ $class:ntransformnode$
# ¤
new nparticleshapenode2 puff
    sel puff
    .settexture DiffMap0 {<<textures:Art/Puff.png>>}
    .setshader particle2
    .setmesh {<<meshes:Fx/Point.n3d2>>}
    .setemissionfrequency 4 4 4 4 \\
        0.25 0.75 0 0 0
    .setparticlelifetime 2 2 2 2 0.25 0.75 0 0 0
    .settimemanipulator 1 1 1 1 0.25 0.75 0 0 0
    .setparticlesize 1 1 1 1 0.25 0.75 0 0 0
    .setparticlealpha 1 1 1 1 0.25 0.75 0 0 0
sel ..
";

const MESH: &str = "type n3d2
# ¤
numgroups 1
numvertices 1
vertexwidth 6
numtris 1
vertexcomps coord normal
g 0 1 0 1
v 1 2 3 0 0 1
t 0 0 0
";

const PROJECTS: [Project; 6] = [
    Project {
        texts: &[
            ("fx/a.fx.toml", NATIVE),
            ("Lib/Base.fx.toml", "format = 1\nbase.layers.a.spawn.burst = 3 # ¤"),
        ],
        image: "Art/Puff.png",
    },
    Project {
        texts: &[("fx/a.particle", OGRE), ("Lib/Base.material", OGRE_MATERIAL)],
        image: "Art/Puff.png",
    },
    Project {
        texts: &[
            ("a.cs", TORQUE),
            ("Lib/Base.cs", "// ¤\ndatablock ParticleData(Base) { lifetimeMS = 640; };"),
        ],
        image: "Art/Puff.png",
    },
    Project { texts: &[("Config/explosions.plist", OPENSTEP)], image: "Textures/Art/puff.png" },
    Project { texts: &[("Config/explosions.plist", XML)], image: "Textures/Art/puff.png" },
    Project {
        texts: &[("gfxlib/a.n2", NEBULA), ("meshes/Fx/Point.n3d2", MESH)],
        image: "textures/Art/Puff.png",
    },
];

type Spelling = fn(&str) -> String;
type Saving = fn(&str) -> Vec<u8>;

const SPELLINGS: [Spelling; 3] =
    [str::to_owned, str::to_uppercase, |path| path.to_lowercase().replace('/', "\\")];

const SAVINGS: [(&str, Saving); 10] = [
    ("UTF-8", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("lone CR", |text| text.replace('\n', "\r").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16LE with CRLF", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.chars().map(|c| c as u8).collect()),
    ("control characters", |text| text.replace('¤', "\x01").into()),
    ("Ctrl-Z at the end", |text| format!("{}\x1a", text.trim_end()).into()),
    ("zeros at the end", |text| format!("{text:\0<1024}").into()),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn spelt(text: &str, spelling: Spelling) -> String {
    let Some((before, rest)) = text.split_once("<<") else { return text.into() };
    let (path, after) = rest.split_once(">>").unwrap();
    let path = spelling(path);
    // Within double quotes, the backslash is itself escaped. Ogre has no such escape.
    let is_escaped = before.ends_with('"') && !before.ends_with("from \"");
    [before, &path.replace('\\', if is_escaped { r"\\" } else { r"\" }), &spelt(after, spelling)].concat()
}

/// Each effect with its name, its line and its textures' pixels.
fn played(source: &Path, case: &str) -> Vec<(String, usize, Effect, Vec<Image>)> {
    let loaded = load(&[source.into()], &Options::default());
    // Oolite itself would fail on these, which its modders want to know.
    let unexpected = loaded.diagnostics.iter().find(|found| !matches!(found.code, "mended" | "wrong-case"));
    assert!(unexpected.is_none(), "{case}: {unexpected:?}");
    let entries = loaded.entries.iter().map(|entry| {
        let (mut effect, mut images) = (entry.effect.clone().unwrap(), Vec::new());
        effect.visit_textures(|name| {
            images.push(Image::clone(&loaded.assets.image(name).unwrap().unwrap().image));
            // A file system that ignores case gives a file the name that was asked for.
            name.make_ascii_lowercase();
        });
        (entry.name.clone(), entry.definition.line(), effect, images)
    });
    entries.collect()
}

#[test]
fn every_format_plays_the_same_however_it_was_saved() {
    for Project { texts, image } in PROJECTS {
        let folder = tempdir().unwrap();
        put(folder.path(), image, [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 1, 2, 3]);
        let mut clean = None;
        for (spelling, (form, saving)) in
            SPELLINGS.iter().flat_map(|&spelling| SAVINGS.map(|saving| (spelling, saving)))
        {
            texts.iter().for_each(|(name, text)| put(folder.path(), name, saving(&spelt(text, spelling))));
            let case = format!("{} in {form}, naming {}", texts[0].0, spelling(image));
            let found = [folder.path(), &folder.path().join(texts[0].0)].map(|source| played(source, &case));
            assert!(
                found.iter().all(|effects| effects.last().is_some_and(|effect| !effect.3.is_empty())),
                "{case}"
            );
            assert_eq!(&found, clean.get_or_insert_with(|| found.clone()), "{case}");
        }
    }
}

#[test]
fn utf16_without_its_mark_is_named_as_the_cause() {
    for (name, text) in PROJECTS.map(|project| project.texts[0]) {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let source = Source::memory(name, &utf16(&text.replace('¤', ""), order)[2..]);
            let found = load(&[source], &Options::default()).diagnostics;
            assert!(matches!(&found[..], [only] if only.message.contains("UTF-16")), "{name}: {found:?}");
        }
    }
}
