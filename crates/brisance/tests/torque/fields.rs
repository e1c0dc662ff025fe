//! Checks, rounding, and what is said about them.

use brisance::formats::torque::Profile::{T3d, Tge};

use super::*;

fn messages(reading: Reading, particle: &str, emitter: &str) -> Vec<String> {
    reading.load(&pair(particle, emitter)).diagnostics().into_iter().map(|found| found.message).collect()
}

#[test]
fn particles_arrive_rounded() {
    let fields = r#"inheritedVelFactor = 0.5; colors[0] = "0.5 5 176 1"; times[1] = 0.25; times[2] = 1; sizes[1] = 50;"#;
    let library = usual(T3d).tick(10).load(&pair(fields, "ejectionVelocity = 0.53;"));
    let mut scene = Scene::new(&library, "E", Spawn::default().velocity([1.0, 0.0, 0.0]));
    let particle = &scene.at(100)[0];
    assert_near(&particle.velocity, &[0.499022, 0.52, 0.0]);
    assert_near(&particle.color, &[0.496063, 0.968504, 0.629921, 1.0]);
    assert_near(&particle.size, &[0.997986; 2]);
    assert_near(&[scene.at(200)[0].size[0]], &[0.997986 + (50.0 - 0.997986) * 0.1 / 0.247059]);
}

#[test]
fn forces_arrive_rounded_clamped_or_wrapped() {
    // One step of a second from a speed of 1 shows the coefficient itself.
    let loss = |profile, field: &str| {
        let emitter = "ejectionPeriodMS = 1000; ejectionVelocity = 1;";
        1.0 - usual(profile).tick(1000).emit(field, emitter).at(2000)[0].velocity[1]
    };
    assert_near(
        &[loss(T3d, "dragCoefficient = 0.5;"), loss(T3d, "gravityCoefficient = 1;") / 9.81],
        &[0.498534, 0.998779],
    );
    assert_near(&[loss(T3d, ""), loss(Tge, "") / 9.81], &[0.0, -0.002442]);
    let drag = "dragCoefficient = 8;";
    assert_near(&[loss(Tge, drag) - loss(Tge, ""), loss(T3d, drag)], &[2.99120, 5.0]);
    let size = |profile| usual(profile).tick(10).emit("sizes[0] = 60;", "").at(100)[0].size[0];
    assert_near(&[size(Tge), size(T3d)], &[9.99512, 50.0]);
}

#[test]
fn explosions_arrive_rounded() {
    let mut scene = usual(T3d).explode("lightStartRadius = 6; lightEndRadius = 6;");
    scene.at(976);
    let light = scene.world.frame(&camera()).lights[0];
    assert_near(&[light.radius, light.color[0]], &[5.96078, 0.941176]);
    scene.at(992);
    assert!(scene.world.frame(&camera()).lights.is_empty());
}

#[test]
fn nothing_wraps_or_is_clamped_in_silence() {
    let fields = "sizes[0] = 60; spinRandomMin = 1500; spinRandomMax = 1600;";
    assert_eq!(
        messages(usual(Tge), fields, "")[..2],
        [
            "`sizes[0]` of `P` is 60, which Torque wraps round; it plays as 9.99512",
            "`spinRandomMin` of `P` is 1500, which Torque wraps round; it plays as -548",
        ]
    );
    assert_eq!(
        messages(usual(T3d), fields, "")[..2],
        [
            "`sizes[0]` of `P` is 60, above the most of 50; it plays as 50",
            "`spinRandomMin` of `P` is 1500, above the most of 1000; it plays as 1000",
        ]
    );
    assert!(messages(exact(Tge), fields, "").is_empty());
    assert_eq!(codes(&usual(None).load("datablock ParticleData(Unused) { sizes[0] = 60; };")), ["wrapped"]);
}

#[test]
fn keys_that_were_never_written_get_no_warning() {
    for profile in Profile::ALL {
        for last in ["1", "0.5"] {
            let fields = format!("times[0] = 0; times[1] = {last}; sizes[0] = 1; sizes[1] = 2;");
            assert_eq!(messages(usual(profile), &fields, ""), [""; 0], "{profile:?}");
        }
    }
    let still = "datablock ParticleData(P) {}; datablock ParticleEmitterData(E) { particles = P; ejectionVelocity = 0; };";
    assert!(codes(&usual(None).load(still)).is_empty());
}

#[test]
fn a_misspelt_field_is_never_applied() {
    let library = exact(Tge).load(&pair("dragCoeffiecient = 3;", "ejectionVelocity = 1;"));
    let [warning] = &library.diagnostics()[..] else { panic!() };
    assert_eq!(warning.help.as_deref(), Some("did you mean `dragCoefficient`?"));
    assert_eq!(warning.location.as_str(), "dragCoeffiecient");
    assert_near(&Scene::new(&library, "E", Spawn::default()).at(500)[0].velocity, &[0.0, 1.0, 0.0]);
}

#[test]
fn what_the_engine_refuses_is_repaired() {
    let swapped = "spinRandomMin = 90; spinRandomMax = -90;";
    assert_eq!(codes(&exact(Tge).load(&pair(swapped, ""))), ["clamped"]);
    let particles = exact(Tge).emit(swapped, "ejectionPeriodMS = 10;").at(900);
    assert_fills(
        particles[..80].iter().map(|particle| (particle.rotation / particle.age).into()),
        -90.0,
        90.0,
    );

    let library = usual(None).load("datablock ParticleEmitterData(SmokeJet) { particles = Nowhere; };");
    assert_eq!(codes(&library), ["missing-datablock", "no-particles"]);
    assert_eq!(Scene::new(&library, "SmokeJet", Spawn::default()).at(512).len(), 5);
    assert!(library.assets().has_stand_in(&library.entries()[0]));
}

#[test]
fn odd_values_are_pointed_out() {
    for (particle, code) in [
        (r#"colors[0] = "1 0";"#, "invalid-value"),
        (r#"colors[0] = "1, 0, 0";"#, "invalid-value"),
        ("lifetimeMS = 1000 * 1000;", "invalid-value"),
        ("useInvAlpha = yes;", "invalid-value"),
        ("windCoefficient = 1e30;", "limit"),
        ("sizes[0] = getRandom(1, 2);", "skipped-call"),
        ("times[0] = 0.5;", "clamped"),
        ("animTexTiling = \"2 2\";", "unknown-field"),
    ] {
        assert_eq!(codes(&usual(Tge).load(&pair(particle, ""))), [code], "{particle}");
    }
    assert_eq!(codes(&usual(None).load("datablock ExplosionData(X) { shockwave = Wave; };")), ["not-drawn"]);
    assert_eq!(codes(&usual(None).load("datablock ExplosonData(X) { delayMS = 0; };")), ["unknown-class"]);
    assert_near(&exact(T3d).emit("colors[0] = Yellow;", "").at(100)[0].color, &[1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn the_profile_is_told_from_the_whole_set() {
    // 60 wraps to just under 10, unless Torque 3D clamps it; only 16 bits come within 0.001 of 1.
    let profile = |other: (&str, &str)| {
        let library = load_files(&[("a.cs", &pair("sizes[0] = 60; sizes[1] = 1; times[1] = 0;", "")), other]);
        let particle = &Scene::new(&library, "E", Spawn::default()).at(112)[0];
        let is_3d = library.diagnostics().iter().any(|found| found.code == "clamped");
        match (is_3d, particle.size[0] > 0.999, particle.rotation != 0.0) {
            (true, true, _) => Profile::T3d4,
            (true, false, _) => T3d,
            (false, _, true) => Profile::Tse,
            (false, _, false) => Tge,
        }
    };
    assert_eq!(profile(("b.cs", "datablock SFXProfile(S) {}; // blendStyle = NORMAL;")), Tge);
    assert_eq!(profile(("b.cs", "datablock ExplosionData(X) { lightEndBrightness = 1; };")), T3d);
    assert_eq!(profile(("b.cs", "datablock ItemData(I) { shapeAsset = \"a:b\"; };")), Profile::T3d4);
    assert_eq!(profile(("b.tscript", "$a = 1;")), Profile::T3d4);
    assert_eq!(profile(("b.cs", "datablock ParticleData(Q) { useTimeDecay = 0; };")), Profile::Tse);
}
