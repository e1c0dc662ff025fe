use std::process::Stdio;

use serde_json::json;

use crate::{Project, Run, TWO_EFFECTS, image, textured};

#[test]
fn list_gives_names_and_places() {
    let project = Project::with(&[("fx/two.fx.toml", TWO_EFFECTS)]);
    let entry = |name, line| json!({"name": name, "dialect": "native", "kind": "effect", "file": "fx/two.fx.toml", "line": line});
    assert_eq!(project.run("list fx/ --json", 0).json(), json!([entry("dots", 3), entry("spray", 15)]));
    assert!(project.run("list", 0).out.contains("explosion"));
    project.run("check explosion --strict", 0);
    project.run("list absent", 1).says("cannot read `absent`");
    project.run("check", 2);
}

#[test]
fn an_error_of_the_compiler_points_into_its_expression() {
    let project = Project::with(&[("a.fx.toml", &TWO_EFFECTS.replace("[width, 4]", "[4, widht]"))]);
    let found = &project.run("check a.fx.toml --json", 1).json()[0];
    assert_eq!((&found["severity"], &found["file"]), (&json!("error"), &json!("a.fx.toml")));
    assert_eq!((&found["line"], &found["column"]), (&json!(10), &json!(13)));
    assert_eq!(found["help"], "did you mean `width`?");
    project.run("check a.fx.toml", 1).says("10 | size = \"[4, widht]\"\n   |             ^^^^^\n");
}

#[test]
fn only_strict_fails_on_warnings() {
    let project = Project::with(&[("a.fx.toml", &textured("a", "x.png"))]);
    project.run("check a.fx.toml", 0).says("warning[missing-texture]").says("--root");
    project.run("check a.fx.toml --strict", 1);
    project.put("x.png", "not pixels");
    project.run("check a.fx.toml", 0).says("warning[bad-image]").says("a.fx.toml:4:18");
}

#[test]
fn the_root_is_printed_and_is_never_home() {
    let project = Project::with(&[("game/fx/a.fx.toml", &textured("a", "art/x.tga"))]);
    project.put("game/art/x.tga", image(9));
    project.run("check game/fx/a.fx.toml --strict", 0).says("the root is `game`");
    let inside = project.command("check a.fx.toml --strict").current_dir(project.path("game/fx")).output();
    assert_eq!(Run::from(inside.unwrap()).says("the root is `..`").status, 0);

    let at_home = |arguments| {
        let home = ["HOME", "USERPROFILE"].map(|name| (name, project.path("game")));
        Run::from(project.command(arguments).envs(home).output().unwrap())
    };
    at_home("check game/fx/a.fx.toml").says("missing-texture");
    assert_eq!(at_home("check game/fx/a.fx.toml --root game --strict").status, 0);
}

#[test]
fn control_characters_and_huge_lines_do_not_reach_the_terminal() {
    let long = "x".repeat(1 << 20);
    let text = format!(
        "format = 1\n[\"\\u001b[2J\\u009b\".layers.a]\n\"\\u001b]0;{long}\" = 1\n[b]\ntick = \u{1b}[2J\n"
    );
    let project = Project::with(&[("a.fx.toml", &text)]);
    for arguments in ["check a.fx.toml", "list a.fx.toml", "list a.fx.toml --json", "bench a.fx.toml"] {
        let run = Run::from(project.command(arguments).output().unwrap());
        let all = run.out + &run.err;
        assert!(run.status == 1 || run.status == 2, "{all}");
        assert!(all.len() < 5000 && !all.contains(|c: char| c.is_control() && c != '\n'), "{all}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::with(&[("a.fx.toml", &textured("a", "missing.png"))]);
    for arguments in ["list a.fx.toml", "check a.fx.toml", "stats a.fx.toml --at 1 --json", "--help"] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert!(project.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().success());
    }
}
