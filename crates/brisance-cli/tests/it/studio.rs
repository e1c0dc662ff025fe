//! `brisance studio`, as far as it goes without a window.

use crate::{Project, TWO_EFFECTS};

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_says_so_and_points_to_render() {
    let project = Project::with(&[]);
    let mut command = project.command("studio explosion");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let run = crate::Run::from(command.output().unwrap());
    assert_eq!(run.status, 1);
    run.says("needs a display").says("brisance render");
}

#[test]
fn mistakes_are_told_before_a_window_opens() {
    let project = Project::with(&[("two.fx.toml", TWO_EFFECTS)]);
    project.run("studio missing.particle", 1).says("cannot read `missing.particle`");
    project.run("studio two.fx.toml -e sprey", 2).says("did you mean `spray`");
}
