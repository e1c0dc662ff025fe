//! Hierarchies and transforms.

use crate::*;

#[test]
fn emitters_are_placed_by_their_ancestors() {
    let library = scene("hierarchy");
    assert!(effect(&library).layers.keys().eq(["one", "two"]));
    let mut run = Run::of(&library);
    let second = run.at(0.25).remove(0);
    assert_near(&second.velocity, &[0.0, 0.0, 4.0]);
    assert_near(&second.position, &[10.0, 0.0, 1.0 + 4.0 * 0.25]);
    let first = run.at(0.375).remove(0);
    assert_near(&first.velocity, &[0.0, 0.0, 4.0]);
    assert_near(&first.position, &[10.0, 0.0, 1.0]);
    assert_near(&first.size, &[0.5; 2]);
}

#[test]
fn transforms_compose_as_in_the_engine() {
    for (commands, position, velocity) in [
        (".setposition 1 2 3; .setposy 5", [1.0, 5.0, 3.0], [0.0, 2.0, 0.0]),
        (".seteuler 90 90 0", [0.0; 3], [2.0, 0.0, 0.0]),
        (".seteuler 90 0 0; .setquat 0 0 0.707107 0.707107", [0.0; 3], [-2.0, 0.0, 0.0]),
        (".seteuler 90 0 0; .setquat 0 0 0.707107 0.707107; .seteulery -90", [0.0; 3], [-2.0, 0.0, 0.0]),
        (".setquat 0 0 0.707107 0.707107; .seteuler 90 0 0", [0.0; 3], [0.0, 0.0, 2.0]),
        (".seteulerz 90; .setrotatepivot 1 0 0", [1.0, -1.0, 0.0], [-2.0, 0.0, 0.0]),
        (".seteulerz 90; .setscale 1 3 1; .setscalepivot 0 1 0", [2.0, 0.0, 0.0], [-6.0, 0.0, 0.0]),
    ] {
        let particle = Run::of(&changed(1, commands)).at(0.375).remove(0);
        assert_near(&particle.position, &position);
        assert_near(&particle.velocity, &velocity);
    }
}

#[test]
fn scenery_only_places_its_children() {
    let nested = text(1, "").replacen(
        "new ",
        "new nshapenode rock; sel rock; .setposx 4; .setmesh none; .odd 1\nnew ",
        1,
    );
    let library = project(nested, &[], TICK);
    assert_eq!(codes(&library), [""; 0]);
    assert_near(&Run::of(&library).at(0.375)[0].position, &[4.0, 0.0, 0.0]);
}

#[test]
fn a_node_may_be_locked_to_the_viewer() {
    let library = changed(1, ".setposy 2; sel ..; .setposx 7; .setlockviewer true");
    let mut run = Run::new(effect(&library), Spawn::at([5.0; 3]).rotation([0.0, 0.6, 0.0, 0.8]));
    run.world.set_viewer(Some([300.0, 0.0, 1.0]));
    assert_near(&run.at(0.375)[0].position, &[300.0, 2.0, 1.0]);
}

#[test]
fn emitters_that_never_show_are_left_out() {
    for (generation, command) in
        [(1, ".seteffectactive false"), (1, ".setactive no"), (2, ".setinvisible on")]
    {
        assert!(effect(&changed(generation, command)).layers.is_empty());
    }
}

#[test]
fn namesakes_get_layers_of_their_own() {
    let twice = format!(
        "{}new ntransformnode b; sel b\n{}",
        text(1, ".setbirthdelay 1; sel .."),
        text(1, ".setbirthdelay 1")
    );
    assert!(effect(&project(twice, &[], TICK)).layers.keys().eq(["e", "e_waiting", "e_2", "e_2_waiting"]));
}

#[test]
fn the_root_may_be_the_emitter() {
    let flat = text(2, "")
        .replace("ntransformnode", "nparticleshapenode2")
        .replace("new ", "# ")
        .replace("sel ", "# ");
    assert_eq!(effect(&project(flat, &[], TICK)).layers["test"], effect(&scene("gen2-tcl")).layers["e"]);
}

#[test]
fn a_scene_without_emitters_is_no_effect() {
    let library = project(format!("{HEADER}new nskinanimator bones"), &[], TICK);
    assert_eq!((library.entries().len(), codes(&library)), (0, vec!["no-emitter"]));
}
