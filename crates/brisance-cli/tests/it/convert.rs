use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::{Project, TWO_EFFECTS, image, textured};

/// Every file under a folder, by its path from there.
fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => _ = files.insert(name, bytes),
            Err(_) => files.extend(
                tree(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            ),
        }
    }
    files
}

#[test]
fn converted_effects_keep_their_names_hashes_and_images() {
    let project = Project::with(&[
        ("fx/two.fx.toml", TWO_EFFECTS),
        ("fx/a/Same.fx.toml", &textured("'../../up'", "x.png")),
        ("fx/b/same.fx.toml", &textured("dots", "x.png")),
    ]);
    project.put("fx/a/x.png", image(1));
    project.put("fx/b/x.png", image(2));
    project.run("convert fx explosion -o out --strict", 0);
    let files = tree(&project.path("out"));
    let expected =
        "Same.fx.toml explosion.fx.toml same-2.fx.toml textures/x-2.tga textures/x.tga two.fx.toml";
    assert!(files.keys().eq(expected.split(' ')), "{:?}", files.keys());
    assert_eq!(files["textures/x-2.tga"], image(2));
    assert!(String::from_utf8_lossy(&files["same-2.fx.toml"]).contains("textures/x-2.tga"));

    project.run("check out --strict", 0);
    let stats = |sources| project.run(&format!("stats {sources} --at 0.4,1.1 --json"), 0).json();
    assert_eq!(stats("out"), stats("fx explosion"));
    project.run("convert fx explosion -o out", 0);
    assert_eq!(tree(&project.path("out")), files);
}

#[test]
fn only_images_are_copied_and_strict_refuses_stand_ins() {
    let project = Project::with(&[("fx/secret.txt", "not for copying")]);
    for texture in ["secret.txt", "absent.png"] {
        project.put("fx/a.fx.toml", textured("a", texture));
        project.run("convert fx -o strict --strict", 1).says("nothing was written");
        assert!(!project.path("strict").exists());
        project.run("convert fx -o out", 0).says("`a` has a stand-in");
        assert!(tree(&project.path("out")).keys().eq(["a.fx.toml"]));
        project.run("check out --strict", 0);
    }
}

#[test]
fn a_failed_run_leaves_existing_output_as_it_was() {
    let project = Project::with(&[("fx/a.fx.toml", TWO_EFFECTS), ("fx/z.fx.toml", &textured("z", "x.tga"))]);
    project.put("fx/x.tga", image(1));
    project.put("out/a.fx.toml", "old");
    project.put("out/z.fx.toml/in-the-way", "old");
    let before = tree(project.0.path());
    project.run("convert fx -o out", 1).says("z.fx.toml");
    project.run("convert fx -o fx", 1).says("is a source");
    assert_eq!(tree(project.0.path()), before);
    assert!(!project.path("out/textures").exists());

    project.put("fx/a.fx.toml", TWO_EFFECTS.replace("burst", "brust"));
    project.run("convert fx/a.fx.toml -o out", 1).says("nothing was written");
    assert_eq!(fs::read(project.path("out/a.fx.toml")).unwrap(), b"old");
    project.run("convert fx/a.fx.toml -o fresh", 1).says("`dots` is dropped");
    assert_eq!(project.run("list fresh --json", 0).json()[0]["name"], "spray");
}

#[test]
fn an_image_of_an_earlier_conversion_is_not_replaced() {
    let project = Project::with(&[
        ("one/a.fx.toml", &textured("a", "x.tga")),
        ("two/b.fx.toml", &textured("b", "x.tga")),
    ]);
    for (folder, grey) in [("one", 1), ("two", 2)] {
        project.put(&format!("{folder}/x.tga"), image(grey));
        project.run(&format!("convert {folder} -o out"), 0);
    }
    assert!(tree(&project.path("out/textures")).into_values().eq([image(2), image(1)]));
}

#[cfg(unix)]
#[test]
fn links_in_the_output_are_not_followed() {
    let project = Project::with(&[
        ("fx/a.fx.toml", &textured("a", "x.tga")),
        ("outside/kept", "old"),
        ("out/other", ""),
    ]);
    project.put("fx/x.tga", image(1));
    std::os::unix::fs::symlink("../outside/kept", project.path("out/a.fx.toml")).unwrap();
    std::os::unix::fs::symlink("../outside", project.path("out/textures")).unwrap();
    project.run("convert fx -o out", 1).says("is a link");
    fs::remove_file(project.path("out/textures")).unwrap();
    project.run("convert fx -o out", 0);
    assert_eq!(tree(&project.path("outside")), [("kept".to_owned(), b"old".to_vec())].into());
}

#[test]
fn output_that_would_be_too_large_to_load_is_split() {
    // Comments within an expression are kept, and cost next to nothing to read.
    let base = format!("[base.layers.a]\nspawn.burst = 1\nsize = '1 // {}'\n", "x".repeat(1_500_000));
    let project = Project::with(&[(
        "fx/big.fx.toml",
        &format!("format = 1\na.extends = 'base'\nb.extends = 'base'\n{base}"),
    )]);
    project.run("convert fx -o out", 0);
    assert!(tree(&project.path("out")).keys().eq(["big-2.fx.toml", "big.fx.toml"]));
    assert_eq!(project.run("check out --strict", 0).out, "checked 3 effects: 0 errors, 0 warnings\n");
}
