//! Timing, launch, motion and keys.

use brisance::Spawn;
use brisance::formats::torque::Profile::{T3d, T3d4, Tge};

use super::*;

#[test]
fn the_first_birth_comes_after_one_period_and_a_particle_outlives_its_life_by_nothing() {
    let mut scene = exact(Tge).emit("", "ejectionPeriodMS = 100;");
    for (time, born, alive) in
        [(90, 0, 0), (100, 1, 1), (1000, 10, 10), (1100, 11, 11), (1110, 11, 10), (2000, 20, 11)]
    {
        assert_eq!((scene.born(time), scene.at(time).len()), (born, alive), "at {time} ms");
    }
}

#[test]
fn an_emitters_life_counts_from_its_first_birth() {
    for (tick, births) in [(1, 11), (10, 11), (16, 11), (32, 12)] {
        let mut scene = exact(Tge).tick(tick).emit("", "ejectionPeriodMS = 10; lifetimeMS = 100;");
        assert_eq!(scene.born(2000), births, "at a tick of {tick} ms");
        assert!(!scene.world.is_alive(scene.instance));
    }
    let library =
        usual(Tge).load(&pair("", "ejectionPeriodMS = 100; periodVarianceMS = 50; lifetimeMS = 20;"));
    assert!((0..20).all(|seed| Scene::new(&library, "E", Spawn::default().seed(seed)).born(1000) == 1));
}

#[test]
fn variances_spread_lives_and_periods() {
    let emitter = "ejectionPeriodMS = 4; periodVarianceMS = 3;";
    let particles = exact(Tge).emit("lifetimeMS = 5000; lifetimeVarianceMS = 1000;", emitter).at(4000);
    assert!(particles.len().abs_diff(1000) < 50, "{}", particles.len());
    assert_fills(particles.iter().map(|particle| particle.lifetime.into()), 4.0, 6.0);

    let library =
        exact(Tge).load(&pair("", "ejectionPeriodMS = 10; lifetimeMS = 500; lifetimeVarianceMS = 200;"));
    let births = (0..50).map(|seed| Scene::new(&library, "E", Spawn::default().seed(seed)).born(1000) as f64);
    assert_fills(births, 31.0, 71.0);
}

#[test]
fn directions_turn_clockwise() {
    // The clock is at one second at the first birth, so `phiReferenceVel` is its angle.
    let launch = |theta: u32, phi: u32, offset: u32| {
        let angles = format!("thetaMin = {theta}; thetaMax = {theta}; phiReferenceVel = {phi};");
        exact(Tge).emit("", &format!("ejectionPeriodMS = 1000; ejectionOffset = {offset}; {angles}"))
    };
    assert_near(&torque(launch(30, 0, 1).at(1000)[0].position), &[0.0, -0.5, 0.86603]);
    assert_near(&torque(launch(60, 45, 1).at(1000)[0].position), &[-0.61237, -0.61237, 0.5]);
    let particles = launch(90, 90, 2).at(2000);
    assert_near(&torque(particles[0].position), &[-2.0, 0.0, 0.0]);
    assert_near(&torque(particles[1].position), &[0.0, 2.0, 0.0]);
}

#[test]
fn motion_takes_the_engines_steps() {
    for (tick, field, expected) in [
        (10, "gravityCoefficient = 1;", [0.19, 5.04595]),
        (10, "dragCoefficient = 2;", [1.32620, 4.25016]),
        (10, "constantAcceleration = -0.5;", [5.0, 7.475]),
        (100, "gravityCoefficient = 1;", [0.19, 4.6045]),
    ] {
        let particle = &exact(Tge).tick(tick).emit(field, "ejectionVelocity = 10;").at(1100)[0];
        assert_near(&[particle.velocity[1].into(), particle.position[1]], &expected);
    }
}

#[test]
fn particles_go_with_the_wind() {
    for profile in [Tge, T3d, T3d4] {
        let mut scene = exact(profile).emit("windCoefficient = 1;", "");
        scene.world.set_wind([2.0, 0.0, 0.0]);
        assert_near(&scene.at(1100)[0].velocity, &[2.0, 0.0, 0.0]);
    }
}

#[test]
fn a_newborn_is_advanced_unless_that_is_overridden_or_it_was_due_in_the_frame_before() {
    let heights = |profile, overrides: bool| {
        let emitter = format!("ejectionPeriodMS = 4; ejectionVelocity = 100; overrideAdvance = {overrides};");
        let particles = exact(profile).emit("", &emitter).at(20);
        particles.iter().flat_map(|particle| [particle.position[1], particle.age.into()]).collect::<Vec<_>>()
    };
    assert_near(&heights(T3d, true), &[1.0, 0.01, 1.0, 0.01, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert_near(&heights(T3d, false), &[1.6, 0.01, 1.2, 0.01, 0.0, 0.0, 0.4, 0.0, 0.0, 0.0]);
    assert_near(&heights(T3d4, true), &[1.0, 0.016, 1.0, 0.012, 0.0, 0.008, 0.0, 0.004, 0.0, 0.0]);
}

#[test]
fn keys_are_mixed_over_life() {
    let keys = r#"times[1] = 0.3; times[2] = 0.6; times[3] = 1;
        sizes[0] = 4.7; sizes[1] = 5.9; sizes[2] = 7.35; sizes[3] = 9.6;
        colors[0] = "1 1 0.9 0.3"; colors[1] = "1 0.74 0.3 0.72"; colors[2] = "1 0.22 0 0.17"; colors[3] = "1 0.22 0 0";"#;
    let mut scene = exact(Tge).emit(keys, "");
    for (age, size, color) in [
        (150, 5.3, [1.0, 0.87, 0.6, 0.51]),
        (450, 6.625, [1.0, 0.48, 0.15, 0.445]),
        (800, 8.475, [1.0, 0.22, 0.0, 0.085]),
    ] {
        let particle = &scene.at(100 + age)[0];
        assert_near(&particle.size, &[size; 2]);
        assert_near(&particle.color, &color);
    }
}

#[test]
fn odd_keys_play_as_the_engine_finds_them() {
    let size = |reading: Reading, keys: &str, age: u32| reading.emit(keys, "").at(100 + age)[0].size[0];
    let sizes = "sizes[0] = 1; sizes[1] = 2; sizes[2] = 4; sizes[3] = 8;";
    assert_near(&[size(exact(Tge), &format!("{sizes} times[1] = 0; times[2] = 1;"), 0)], &[2.0]);
    assert_near(
        &[size(exact(Tge), &format!("{sizes} times[1] = 0.1; times[2] = 0.2; times[3] = 0.3;"), 900)],
        &[8.0],
    );
    // Torque 3D 4 has eight keys, and holds the last that is set.
    let eight =
        "times[1] = 0.1; times[2] = 0.2; times[3] = 0.3; times[4] = 0.4; times[5] = 0.6; sizes[5] = 3;";
    assert_near(&[500, 900].map(|age| size(exact(T3d4), eight, age)), &[2.0, 3.0]);
}

#[test]
fn profiles_differ_in_their_keys_and_their_spin() {
    let keys = "times[1] = 0.5; sizes[1] = 3;";
    assert_near(&[Tge, T3d].map(|profile| exact(profile).emit(keys, "").at(850)[0].size[0]), &[2.66667, 1.0]);
    let spin = "lifetimeMS = 3000; spinSpeed = 10; spinRandomMin = 5; spinRandomMax = 5;";
    assert_near(
        &[Tge, T3d].map(|profile| exact(profile).emit(spin, "").at(2100)[0].rotation),
        &[30.0, 100.0],
    );
}

#[test]
fn a_list_of_types_is_drawn_from_evenly() {
    let script =
        pair("sizes[0] = 2; inheritedVelFactor = 1;", "ejectionPeriodMS = 1; particles = \"P Q Q\";");
    let library = exact(T3d).load(&format!("datablock ParticleData(Q) {{}}; {script}"));
    let particles = Scene::new(&library, "E", Spawn::default().velocity([3.0, 0.0, 0.0])).at(900);
    let (first, second): (Vec<_>, Vec<_>) = particles.iter().partition(|particle| &*particle.layer == "E_P");
    assert!(particles.len() == 900 && first.len().abs_diff(300) < 50, "{}", first.len());
    assert_near(&[first[0].velocity[0], second[0].velocity[0]], &[3.0, 0.0]);
}

#[test]
fn a_node_places_turns_and_hurries_its_emitter() {
    let node = r#"datablock ParticleEmitterNodeData(Fast) { timeMultiple = 2; };
        new ParticleEmitterNode(N) { dataBlock = Fast; emitter = E; position = "1 2 3"; rotation = "1 0 0 90"; velocity = 4; };"#;
    let script = pair("inheritedVelFactor = 0.5;", "ejectionVelocity = 1;") + node;
    let particles = exact(Tge).play(&script, "N").at(500);
    assert_eq!(particles.len(), 10);
    assert_near(&torque(particles[9].position), &[1.0, 2.0, 3.0]);
    assert_near(&torque(particles[9].velocity), &[0.0, 3.0, 0.0]);
    assert_eq!(exact(Tge).play(&format!("{script} N.active = false;"), "N").born(500), 0);
}

#[test]
fn torque_3d_4_inverts_biases_and_constrains() {
    let particle =
        "sizeBias = 2; spinBias = 3; spinRandomMin = 10; spinRandomMax = 10; randomizeSpinDir = true;";
    let particles = exact(T3d4)
        .emit(particle, "ejectionPeriodMS = 20; ejectionVelocity = 5; ejectionInvert = 1;")
        .at(900);
    assert_near(&[particles[0].size[0], particles[0].velocity[1]], &[2.0, -5.0]);
    assert_fills(
        particles[..40].iter().map(|particle| (particle.rotation / particle.age).into()),
        -30.0,
        30.0,
    );

    let mut scene = exact(T3d4).emit("constrainPos = true;", "");
    scene.at(100);
    scene.world.move_to(scene.instance, [7.0, 0.0, 0.0]);
    assert_near(&scene.at(200)[0].position, &[7.0, 0.0, 0.0]);
}

#[test]
fn walking_angles_stay_near_the_last_births() {
    let emitter =
        "ejectionPeriodMS = 5; ejectionOffset = 1; thetaMax = 180; phiVariance = 360; thetaVariance = 5;";
    let particles = exact(T3d4).emit("", emitter).at(1000);
    let stride =
        |pair: &[Particle]| length(&[0, 1, 2].map(|axis| pair[0].position[axis] - pair[1].position[axis]));
    assert!(particles.windows(2).all(|pair| stride(pair) > 0.0 && stride(pair) < 0.14));
    assert!(particles.iter().any(|particle| particle.position[1] < 0.9));
}
