//! Add-ons, as folders and as archives, wherever they lie.

use tempfile::tempdir;

use super::files::zip;
use super::*;

#[cfg(feature = "torque")]
#[test]
fn torque_finds_the_files_of_an_add_on_that_is_not_installed() {
    let script = |path: &str| {
        format!(
            "datablock ParticleData(P) {{ textureName = \"{path}\"; }};
            datablock ParticleEmitterData(E) {{ particles = P; }};"
        )
    };
    let folder = tempdir().unwrap();
    let top = folder.path();
    for add_on in ["own/Foo", "mods/Bar", "zipped/Bar", "alone/Bar"] {
        put(top, &format!("{add_on}/fx/server.cs"), script("Add-Ons/Foo/puff"));
    }
    put(top, "own/Foo/puff.png", "");
    put(top, "mods/Foo/puff.png", "");
    put(top, "alone/Bar/puff.png", "");
    put(top, "zipped/foo.ZIP", zip(&[("puff.png", b"")]));
    put(top, "tribes/scripts/a.cs", script("special/puff"));
    put(top, "tribes/textures.vl2", zip(&[("textures/special/puff.png", b"")]));
    let cases: [(&[&str], &[&str], &str); 9] = [
        (&["own"], &[], "own/Foo/puff.png"),
        (&["own/Foo/fx/.."], &[], "fx/../puff.png"),
        (&["own/Foo/fx/server.cs"], &[], "own/Foo/puff.png"),
        (&["mods"], &[], "mods/Foo/puff.png"),
        (&["zipped"], &[], "zipped/foo.ZIP/puff.png"),
        (&["tribes"], &[], "textures.vl2/textures/special/puff.png"),
        (&["alone/Bar", "mods/Foo"], &[], "mods/Foo/puff.png"),
        (&["alone/Bar"], &["mods/Foo"], "mods/Foo/puff.png"),
        (&["alone/Bar"], &[], "builtin:"),
    ];
    for (sources, assets, expected) in cases {
        let mut options = Options::default();
        options.assets = assets.iter().map(|path| top.join(path)).collect();
        let loaded = load(&sources.iter().map(|path| top.join(path).into()).collect::<Vec<_>>(), &options);
        let mut used = String::new();
        loaded.entries[0].effect.clone().unwrap().visit_textures(|name| used.push_str(name));
        assert!(used.contains(expected), "{sources:?} {assets:?}: {used}");
    }
}

#[cfg(feature = "oolite")]
#[test]
fn only_a_pack_with_a_nested_manifest_is_to_be_zipped_again() {
    let folder = tempdir().unwrap();
    for (other, help) in [("My/manifest.plist", "zip what is in `My`"), ("My/a.png", "add one")] {
        put(folder.path(), "My.oxz", zip(&[("My/Config/explosions.plist", b"{}"), (other, b"{}")]));
        let loaded = load(&[folder.path().into()], &Options::default());
        let warning = loaded.diagnostics.iter().find(|found| found.code == "missing-manifest").unwrap();
        assert!(warning.help.as_ref().unwrap().starts_with(help), "{warning}");
    }
}
