//! `new`, `schema`, and the list of built-in effects.

use std::collections::BTreeSet;
use std::fs;

use brisance::{Builtin, Library};

use crate::Project;

#[test]
fn each_built_in_makes_a_clean_starter_of_the_same_effect() {
    let (project, builtins) = (Project::with(&[]), Library::builtin());
    for Builtin { name, .. } in Builtin::ALL {
        project.run(&format!("new {name} -o fx/{name}.fx.toml"), 0);
        let starter = Library::load(project.path(&format!("fx/{name}.fx.toml"))).unwrap();
        assert_eq!(starter.entry(name).unwrap().effect, builtins.entry(name).unwrap().effect, "{name}");
    }
    project.run("check fx --strict", 0);
}

#[test]
fn a_starter_explains_each_key_once_and_replaces_nothing() {
    let project = Project::with(&[("mine.fx.toml", "mine")]);
    assert_eq!(project.run("new", 0).out, "explosion.fx.toml\n");
    let text = fs::read_to_string(project.path("explosion.fx.toml")).unwrap();
    for comment in [
        "# `lifetime`: Seconds that a particle lives",
        "# `burst`: How many",
        "# `drag`: Air",
        "# `cone`: The widest",
    ] {
        assert_eq!(text.matches(comment).count(), 1, "{comment}");
    }
    project.run("new -o mine.fx.toml", 1).says("exists");
    assert_eq!(fs::read(project.path("mine.fx.toml")).unwrap(), b"mine");
    project.run("new explosoin", 2).says("did you mean `explosion`?");
}

#[test]
fn every_effect_file_is_built_in_and_listed_with_its_description() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../brisance/effects")).unwrap();
    let files: BTreeSet<_> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(files, Builtin::ALL.iter().map(|builtin| format!("{}.fx.toml", builtin.name)).collect());
    let list = Project::with(&[]).run("list", 0).out;
    for builtin in Builtin::ALL {
        let is_its_line =
            |line: &str| line.starts_with(builtin.name) && line.ends_with(builtin.description());
        assert!(builtin.description().ends_with('.') && list.lines().any(is_its_line), "{}", builtin.name);
    }
}

#[test]
fn the_printed_schema_is_the_manuals() {
    let committed = include_str!("../../../../docs/fx.schema.json").replace("\r\n", "\n");
    assert!(Project::with(&[]).run("schema", 0).out == committed, "run `cargo xtask docs`");
}
