//! Messages blame the right thing, and only it.

use super::Project;

const EMITTER: &str = "datablock ParticleData(P) {};
datablock ParticleEmitterData(E) { particles = P; emitterNode = N; pointEmitterNode = N; doFalloff = 1; };
";

#[test]
fn fields_of_gameplay_are_accepted() {
    let explosion = "datablock ExplosionData(Boom) { emitter[0] = E; damageRadius = 3; radiusDamage = 50;
        impulseRadius = 6; impulseForce = 900; impulseVertical = 1; playerBurnTime = 5; };";
    let project = Project::with(&[("fx/a.cs", &format!("{EMITTER}{explosion}"))]);
    assert!(!project.run("check fx", 0).err.contains("unknown-field"));
}

#[test]
fn a_tail_of_a_path_may_have_a_line() {
    let nodes = "new ParticleEmitterNode() { emitter = E; };\n".repeat(2);
    let project = Project::with(&[("game/missions/a.mis", &format!("{EMITTER}{nodes}"))]);
    let run = project.run("stats game --at 0.1 -e a.mis:4:ParticleEmitterNode", 0);
    assert!(run.out.starts_with("missions/a.mis:4:ParticleEmitterNode"), "{}", run.out);
    project.run("stats game --at 0.1 -e a.mis:5:ParticleEmitterNode", 2);
}

#[test]
fn a_missing_sound_is_not_called_a_texture() {
    let script = "datablock AudioProfile(S) { fileName = \"./gone.wav\"; };
        datablock ExplosionData(Boom) { soundProfile = S; };";
    let run = Project::with(&[("fx/a.cs", script)]).run("convert fx -e Boom -o out", 0);
    assert!(!run.says("`Boom` has a stand-in").err.contains("stand-in texture"));
}

#[test]
fn too_many_bases_are_the_fault_of_the_heir() {
    let heirs: String = (1..70).map(|n| format!("particle_system P{n} : P{}\n{{\n}}\n", n - 1)).collect();
    let script = format!("particle_system P0\n{{\nemitter Point\n{{\n}}\n}}\n{heirs}");
    let project = Project::with(&[("fx/a.particle", &script)]);
    project.run("stats fx --at 0.1 -e P0", 0);
    project.run("stats fx --at 0.1 -e P64", 1).says("| particle_system P64").says("`P64` is dropped");
    project.run("stats fx --at 0.1 -e P0 -e P64", 1).says("`P64` is dropped");
}

#[test]
fn sources_without_effects_say_so() {
    let project = Project::with(&[("docs/a.txt", "nothing"), ("scenes/a.n2", "")]);
    project.run("check docs", 0).says("`docs` has no effects");
    project.run("check docs --strict", 1);
    assert_eq!(project.run("check scenes", 1).out, "checked 0 effects: 1 error, 0 warnings\n");
    project.run("check explsion", 1).says("did you mean the built-in effect `explosion`?");
}

#[test]
fn each_instruction_set_is_offered_once() {
    let run = Project::with(&[]).run("stats explosion --at 1 --simd none", 2);
    assert_eq!(run.err.matches("baseline").count(), 1);
}
