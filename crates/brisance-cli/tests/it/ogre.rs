//! A dialect with materials, from its folder to native files.

use crate::{Project, image};

const SYSTEMS: &str = "
particle_system Fire/Short
{
    material Flame
    quota 100
    emitter Point
    {
        emission_rate 1000
        duration 0.01
        angle 30
    }
}
particle_system Fire/Lost
{
    material Absent
    emitter Point
    {
        velocty 3
    }
}";

const MATERIAL: &str =
    "material Flame\n{\ntechnique\n{\npass\n{\ntexture_unit\n{\ntexture FLAME.tga\n}\n}\n}\n}";

fn game() -> Project {
    let project =
        Project::with(&[("game/particles/fire.txt", SYSTEMS), ("game/materials/all.material", MATERIAL)]);
    project.put("game/textures/flame.tga", image(200));
    project
}

#[test]
fn a_lone_script_finds_its_material_and_converts_to_the_same_hash() {
    let project = game();
    let run = project.run("convert game/particles/fire.txt -e Fire/Short --strict -o out", 0);
    assert!(!run.says("the root is `game`").err.contains("warning"), "{}", run.err);
    assert_eq!(std::fs::read(project.path("out/textures/flame.tga")).unwrap(), image(200));
    let stats = |source| project.run(&format!("stats {source} -e Fire/Short --at 0.5 --json"), 0).json();
    assert_eq!(stats("out"), stats("game"));
    project.run("convert game --strict -o all", 1).says("`Fire/Lost` has a stand-in").says("velocty");
}

#[test]
fn the_version_and_the_dialect_can_be_chosen() {
    let project = game();
    for (version, count) in [("classic", 16.0), ("14", 0.0)] {
        let run =
            project.run(&format!("stats game -e Fire/Short --at 0.5 --json --ogre-version {version}"), 0);
        assert_eq!(run.json()["effects"]["Fire/Short"]["at"][0]["count"], count);
    }
    assert_eq!(project.run("list game --json", 0).json()[0]["kind"], "particle_system");
    project.run("check game/particles/fire.txt --dialect native", 1).says("error[syntax]");
    project.run("check game --dialect quake", 2);
}
