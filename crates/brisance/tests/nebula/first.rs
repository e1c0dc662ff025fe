//! The first generation of emitter, and the curves of both.

use brisance::effect::Value;
use glam::{DQuat, DVec3};

use crate::*;

/// What the simulation makes of a curve that a file gave, at each of these positions.
fn sample(curve: &Value, positions: &[f32]) -> Vec<Particle> {
    let Value::Envelope(envelope) = curve else { panic!("{curve:?} is no envelope") };
    let read = |x: &f32| {
        let (mut effect, mut envelope) = (effect(&changed(1, "")).clone(), envelope.clone());
        envelope.over = Some(brisance::effect::Expression::parse(&x.to_string()).unwrap());
        effect.layers[0].define.insert("sampled".into(), Value::Envelope(envelope));
        effect.layers[0].color =
            Some(brisance::effect::Expression::parse("sampled * [1, 1, 1]").unwrap().into());
        Run::new(&effect, Spawn::at([0.0; 3])).at(0.5).remove(0)
    };
    positions.iter().map(read).collect()
}

#[test]
fn scalar_curves_have_the_engines_values() {
    for (arguments, [a, b, c, d, e, f, g]) in [
        ("0 1 3 2 .25 .75 0 0 0", [0.0, 0.5, 1.0, 2.0, 3.0, 2.5, 2.0]),
        ("0 1 3 2 .5 .5 0 0 0", [0.0, 0.25, 0.5, 3.0, 2.5, 2.25, 2.0]),
        (".8 1 1 .8 1 .75 5 0 0", [0.8, 0.825, 0.85, 0.9, 0.95, 0.975, 0.8]),
        ("1 1 1 1 .25 .75 2 .5 0", [1.0, 1.5, 1.0, 1.0, 1.0, 0.5, 1.0]),
        ("1 1 1 1 .25 .75 2 .5 1", [1.5, 1.0, 0.5, 1.5, 0.5, 1.0, 1.5]),
        ("0 1 3 2 .25 1 0 0 0", [0.0, 0.5, 1.0, 5.0 / 3.0, 7.0 / 3.0, 8.0 / 3.0, 3.0]),
    ] {
        let library = changed(1, &format!(".setparticlealpha {arguments}"));
        let positions = [-1.0, 0.0, 0.125, 0.25, 0.5, 0.75, 0.875, 1.0, 2.0];
        let particles = sample(&effect(&library).layers[0].define["alpha"], &positions);
        let found: Vec<_> = particles.iter().map(|particle| particle.color[0]).collect();
        assert_near(&found, &[a, a, b, c, d, e, f, g, g]);
    }
    let with = |arguments| effect(&changed(1, &format!(".setparticlealpha {arguments}"))).clone();
    assert_eq!(with("1 1 1 1 .25 .75 2 -.5 0"), with("1 1 1 1 .25 .75 0 0 0"));
}

#[test]
fn colour_curves_have_the_engines_values() {
    let particles = sample(&effect(&scene("gen1-tcl")).layers[0].define["rgb"], &[0.125, 0.5, 0.875]);
    for (particle, rgb) in particles.iter().zip([[1.0, 1.0, 0.5], [1.0, 0.5, 0.0], [0.5, 0.0, 0.0]]) {
        assert_near(&particle.color[..3], &rgb);
    }
}

#[test]
fn a_particle_flies_as_in_the_engine() {
    let mut run = Run::of(&scene("gen1-tcl"));
    assert!(run.at(0.25).is_empty());
    for (time, count, [x, y], angle, half_side, color) in [
        (0.375, 1, [0.0, 0.0], 0.0, 0.25, [1.0, 1.0, 0.75, 1.0]),
        (0.5, 1, [0.0625, 0.109375], 0.19635, 0.5, [1.0, 1.0, 0.5, 1.0]),
        (1.0, 3, [0.3125, 0.390625], 0.98175, 1.5, [1.0, 0.75, 0.0, 1.0]),
        (2.0, 3, [0.8125, 0.203125], 2.55254, 2.5, [0.5, 0.0, 0.0, 0.25]),
    ] {
        let particles = run.at(time);
        assert_eq!(particles.len(), count, "at {time}");
        assert_near(&particles[0].position, &[x, y, 0.0]);
        assert_near(&[particles[0].rotation.to_radians(), particles[0].size[0] / 2.0], &[angle, half_side]);
        assert_near(&particles[0].color, &color);
    }
    assert_eq!(run.at(2.625).len(), 1);
    assert!(run.at(2.75).is_empty());
    assert!(!run.world.is_alive(run.instance));
}

fn births(frequency: f32, rate: f64) -> usize {
    let commands =
        format!(".setemissionfrequency {}; .setparticlelifetime {}", level(frequency), level(10.0));
    Run::of(&project(text(1, &commands), &[], 1.0 / rate)).at(2.0).len()
}

#[test]
fn the_fraction_of_a_birth_is_lost() {
    for (frequency, expected) in
        [(25.0, [15, 21, 21]), (50.0, [31, 31, 42]), (70.0, [62, 63, 63]), (300.0, [279, 252, 254])]
    {
        assert_eq!([32.0, 64.0, 128.0].map(|rate| births(frequency, rate)), expected);
    }
}

#[test]
fn rounding_loses_no_birth_at_the_usual_tick() {
    assert_eq!([20.0, 60.0, 300.0].map(|frequency| births(frequency, 60.0)), [19, 59, 295]);
}

#[test]
fn a_loop_restarts_without_emitting() {
    let counts = Run::of(&changed(1, ".setloop true")).counts(18);
    assert_eq!(counts, [0, 0, 0, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 6]);
}

fn crowd(commands: &str) -> Run {
    Run::of(&changed(1, &format!(".setemissionfrequency {}; {commands}", level(16_000.0))))
}

#[test]
fn delayed_particles_appear_unmoved_and_slightly_aged() {
    let mut run =
        crowd(".setemissionduration 0.2; .setbirthdelay 0.5; .setparticlelifetime 1 2 2 2 .9 .95 0 0 0");
    assert!(run.at(0.125).is_empty());
    let first = run.at(0.25);
    assert_within(&extent(first.iter().map(|particle| particle.age)), &[0.0, 0.0625, 0.125], 0.005);
    for particle in &first {
        assert_near(&particle.position, &[0.0; 3]);
        assert_near(&particle.velocity, &[0.0, 2.0, 0.0]);
        assert_near(&[particle.lifetime, particle.rotation], &[1.0 + 0.625 / 0.9, 0.0]);
    }
    let counts: Vec<_> = run.counts(5).into_iter().map(|count| count as f32).collect();
    assert_within(&counts, &[500.0, 1000.0, 1500.0, 2000.0, 2000.0], 70.0);
    assert_eq!(counts[3], 2000.0);
}

#[test]
fn the_spread_is_a_square_about_the_engines_axes() {
    let particles = crowd(".setspreadangle 30; .setstartrotation 24").at(0.25);
    let directions = || particles.iter().map(|particle| glam::Vec3::from(particle.velocity) / 2.0);
    // The first turn is about (1, 0, 1), and the second leaves what it did along (1, 0, -1) alone.
    let first = |v: glam::Vec3| ((v.x - v.z) / 2_f32.sqrt()).asin().to_degrees();
    let second = |v: glam::Vec3| ((v.x + v.z) / 2_f32.sqrt()).atan2(v.y).to_degrees();
    assert_within(&extent(directions().map(first)), &[-30.0, 0.0, 30.0], 1.0);
    assert_within(&extent(directions().map(second)), &[-30.0, 0.0, 30.0], 1.0);
    assert!(directions().any(|v| first(v) > 27.0 && second(v) > 27.0));
    assert_within(&extent(particles.iter().map(|particle| particle.rotation)), &[-24.0, 0.0, 24.0], 1.0);
}

#[test]
fn side_velocities_turn_with_the_flight() {
    for tilt in [0.0, 40.0] {
        let commands = format!(
            ".seteuler {tilt} 0 {tilt}; .setparticlesidevelocity1 {}; .setparticlesidevelocity2 {}; .setparticleweight {}",
            level(1.0),
            level(0.5),
            level(if tilt == 0.0 { 1.0 } else { 3.0 }),
        );
        let mut run = Run::of(&changed(1, &commands));
        let (mut p, mut v) = (DVec3::ZERO, glam::Vec3::from(run.at(0.375)[0].velocity).as_dvec3());
        let mut q =
            if tilt == 0.0 { DVec3::new(1.0, 0.0, 1.0) } else { DVec3::new(-(v.y + v.z) / v.x, 1.0, 1.0) }
                .normalize();
        for tick in 4..16 {
            let next = v - DVec3::Y * if tilt == 0.0 { 1.0 } else { 3.0 } * TICK;
            (q, v) = (DQuat::from_rotation_arc(v.normalize(), next.normalize()) * q, next);
            p += (v * 0.5 + DVec3::X * 0.5 + q + q.cross(v).normalize() * 0.5) * TICK;
            assert_near(&run.at(f64::from(tick) * TICK)[0].position, &p.to_array());
        }
    }
}

#[test]
fn the_wave_of_a_turn_is_in_radians() {
    let particles = Run::of(&changed(1, ".setparticlerotationvelocity 90 90 90 90 .2 .8 0 1 1")).at(0.5);
    assert_near(&[particles[0].rotation.to_radians()], &[(std::f64::consts::FRAC_PI_2 + 1.0) * TICK]);
}

#[test]
fn global_scale_multiplies_speed_size_and_gravity() {
    let particle = Run::of(&changed(1, ".setglobalscale 3")).at(0.5).remove(0);
    assert_near(&[particle.velocity[1], particle.size[0]], &[3.0 * 1.75, 3.0]);
}

#[test]
fn particles_may_follow_their_node() {
    let mut run = Run::of(&changed(1, ".setparticlesfollownode true; .seteuler 0 0 90"));
    run.at(0.875);
    run.world.move_to(run.instance, [0.0, 0.0, 5.0]);
    assert_near(&run.at(1.0)[0].position, &[-0.390625, 0.3125, 5.0]);
}

#[test]
fn a_negative_lifetime_is_dropped_with_a_warning() {
    let library = changed(1, ".setparticlelifetime -1 -1 2 2 .4 .4 0 0 0");
    assert_eq!(codes(&library), ["bad-lifetime"]);
    assert_eq!(Run::of(&library).counts(9), [0, 0, 0, 0, 0, 1, 1, 2, 2]);
}

#[test]
fn a_far_viewer_stops_emission_but_not_the_clock() {
    let mut run = Run::of(&changed(1, ".setposition 0 0 50; .setactivitydistance 10"));
    run.world.set_viewer(Some([0.0, 0.0, 45.0]));
    assert_eq!(run.at(0.375).len(), 1);
    run.world.set_viewer(Some([0.0; 3]));
    assert_near(&run.at(1.0)[0].position, &[0.3125, 0.390625, 50.0]);
    run.world.set_viewer(None);
    assert_eq!(run.at(2.0).len(), 1);
}
