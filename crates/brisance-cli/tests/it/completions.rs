//! `brisance completions`

use crate::Project;

#[test]
fn each_shell_learns_the_commands_and_their_options() {
    let project = Project::with(&[]);
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = project.run(&format!("completions {shell}"), 0).out;
        assert!(
            ["gallery", "supersample", "ogre-version"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
    project.run("completions cmd", 2).says("bash");
}
