//! A Nebula2 project, from end to end.

use crate::Project;

const SCENE: &str = "# $parser:ntclserver$ $class:nparticleshapenode2$
.setmesh meshes:vent.n3d2
.setemissionfrequency 4 4 4 4 .2 .8 0 0 0
.setparticlelifetime 9 9 9 9 .2 .8 0 0 0
.settimemanipulator 1 1 1 1 .2 .8 0 0 0
.setprecalctime 1.15";

const MESH: &str = include_str!("../../../../bench/nebula/meshes/vent.n3d2");

#[test]
fn an_assign_may_name_a_folder_outside_the_project() {
    let project = Project::with(&[
        ("game/gfxlib/jet.n2", SCENE),
        ("game/meshes/vent.n3d2", &MESH[..MESH.len() / 2]),
        ("mended/vent.n3d2", MESH),
    ]);
    project.run("check game", 1).says("vent.n3d2");
    project.run("check game --nebula-assign meshes", 2).says("NAME=DIR");
    let stats = project.run("stats game --nebula-assign meshes=mended --at 0 --json", 0).json();
    assert_eq!(stats["effects"]["jet"]["at"][0]["live_runs"], 1);
}
