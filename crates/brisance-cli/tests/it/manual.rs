//! The manual's examples are true.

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

#[test]
fn the_examples_of_the_format_play() {
    let examples = blocks(include_str!("../../../../docs/format.md"), "toml\n");
    assert!(!examples.is_empty());
    for example in examples {
        let project = Project::with(&[("example.fx.toml", &example)]);
        project.run("check example.fx.toml --strict", 0);
        let stats = project.run("stats example.fx.toml --at 0.5 --json", 0).json();
        assert!(
            stats["effects"].as_object().unwrap().values().all(|effect| effect["at"][0]["live_runs"] == 1)
        );
    }
}

#[test]
fn a_diagnostic_looks_as_shown() {
    let project =
        Project::with(&[("blast.fx.toml", "format = 1\n\n[blast.layers.a]\nspawn = { brust = 50 }\n")]);
    project
        .run("check blast.fx.toml", 1)
        .says(&blocks(include_str!("../../../../docs/command-line.md"), "text\n")[0]);
}
