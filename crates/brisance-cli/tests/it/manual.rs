//! The manual's examples are true.

use std::fs;
use std::path::Path;

use crate::Project;

/// The code blocks of a language in a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = page.replace("\r\n", "\n");
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language))
        .map(Into::into)
        .collect()
}

/// The name and text of each page.
fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = [root.join("docs"), root].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// An example without a `format` adds to the one before it.
#[test]
fn the_native_examples_are_clean_and_play() {
    let mut played = 0;
    for (page, text) in pages() {
        let mut file = String::new();
        for example in blocks(&text, "toml\n").into_iter().filter(|block| !block.contains("[dependencies]")) {
            file = if example.contains("format = 1") { example } else { file + &example };
            let project = Project::with(&[("example.fx.toml", &file)]);
            project.run("check example.fx.toml --strict", 0);
            let stats = project.run("stats example.fx.toml --at 0.5 --json", 0).json();
            for (name, effect) in stats["effects"].as_object().unwrap() {
                assert_eq!(effect["at"][0]["live_runs"], 1, "{name} in {page}");
                played += 1;
            }
        }
    }
    assert!(played > 10);
}

#[test]
fn the_tutorials_commands_work() {
    let page = include_str!("../../../../docs/tutorial.md").replace("\r\n", "\n");
    let (project, mut file, mut commands) = (Project::with(&[]), String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        file += block.strip_prefix("toml\n").unwrap_or_default();
        project.put("blast.fx.toml", &file);
        for line in block.lines().filter_map(|line| line.strip_prefix("brisance ")) {
            let quick = if line.ends_with(".gif") {
                "--size 32x20 --fps 2 --duration 1"
            } else if line.ends_with(".png") {
                "--size 32x20"
            } else {
                ""
            };
            let is_framed = quick.is_empty() || line.contains("--camera");
            let camera = if is_framed { "" } else { "--camera 0,5,18 --look-at 0,4,0" };
            project.run(&format!("{line} {quick} {camera}"), 0);
            commands += 1;
        }
    }
    assert_eq!(commands, 4);
}

#[test]
fn a_diagnostic_looks_as_shown() {
    let project =
        Project::with(&[("blast.fx.toml", "format = 1\n\n[blast.layers.a]\nspawn = { brust = 50 }\n")]);
    project
        .run("check blast.fx.toml", 1)
        .says(&blocks(include_str!("../../../../docs/command-line.md"), "text\n")[0]);
}
