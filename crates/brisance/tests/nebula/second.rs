//! The second generation of emitter.

use std::f32::consts::SQRT_2;

use crate::*;

#[test]
fn a_particle_flies_as_in_the_engine() {
    for mut run in [Run::of(&scene("gen2-tcl")), variant("nvx")] {
        for (time, count, [x, y], [vx, vy], angle, size, bytes) in [
            (0.25, 1, [0.0, 0.5], [0.0, 2.0], 0.0, 0.48, [255.0, 255.0, 132.0, 255.0]),
            (0.375, 1, [0.0, 0.625], [0.125, 1.75], 0.125, 0.72, [255.0, 255.0, 71.0, 255.0]),
            (1.0, 4, [0.117188, 1.015625], [0.75, 0.5], 0.75, 2.0, [255.0, 127.0, 0.0, 255.0]),
            (1.875, 4, [0.609375, 0.90625], [1.625, -1.25], 1.625, 2.28, [71.0, 0.0, 0.0, 35.0]),
        ] {
            let particles = run.at(time);
            let first = &particles[0];
            assert_eq!(particles.len(), count, "at {time}");
            assert_near(&first.position, &[x, y, 0.0]);
            assert_near(&first.velocity, &[vx, vy, 0.0]);
            assert_near(
                &[first.age, first.rotation.to_radians(), first.size[0] / SQRT_2],
                &[time, angle, size],
            );
            assert_within(&first.color.map(|channel| channel * 255.0), &bytes, 1.0);
        }
    }
}

#[track_caller]
fn assert_counts(mut run: Run, expected: &str) {
    let expected: Vec<usize> = expected.split(' ').map(|count| count.parse().unwrap()).collect();
    assert_eq!(run.counts(expected.len()), expected);
}

#[test]
fn counts_follow_the_engine() {
    assert_counts(Run::of(&scene("gen2-tcl")), "0 0 1 1 2 2 3 3 4 4 4 4 4 4 4 4 3 3 2 2 1 1 0");
    assert_counts(variant("delay"), "0 0 0 0 0 1 1 2 2 3 3 4 4 4 4 4 4 4 4 3 3 2 2");
    assert_counts(variant("fast"), "0 1 2 3 4 5 6 7 7 6 5 4 3 2 1 0");
    assert_counts(variant("loop"), "0 0 1 1 2 2 3 3 4 4 4 5 5 6 6 7 6 7 6 6 6 6 6");
    assert_counts(Run::of(&changed(2, ".setemissionfrequency 0 0 4 4 .5 .5 0 0 0")), "0 0 0 0 2 2 3 3 4");
}

#[test]
fn a_warm_up_runs_in_long_steps() {
    // The engine's own carry lands on the threshold here, so its counts hold only to one particle.
    let counts: Vec<_> = variant("precalc").counts(10).into_iter().map(|count| count as u32).collect();
    assert_within(&counts, &[4.0, 4.0, 4.0, 5.0, 6.0, 6.0, 7.0, 7.0, 7.0, 7.0], 1.0);

    // Born at 0.3 s, and then five steps of 0.1 s, whatever the tick and however long the other's warm-up.
    let other = format!(
        "sel ..; new nparticleshapenode2 other; other.setprecalctime 3; other.setemissionfrequency {}",
        level(0.0)
    );
    for (tick, more) in [(TICK, ""), (1.0 / 60.0, ""), (1.0 / 60.0, &other)] {
        let particle =
            Run::of(&project(text(2, &format!(".setprecalctime 0.85; {more}")), &[], tick)).at(0.0).remove(0);
        assert_near(
            &[particle.age.into(), particle.position[1]],
            &[0.8, 0.6 + 0.05 * (2.0 + 1.8 + 1.6 + 1.4 + 1.2)],
        );
    }
}

#[test]
fn a_warm_up_leaves_the_first_generation_alone() {
    let mixed = changed(1, "sel ..; new nparticleshapenode2 other; other.setprecalctime 3");
    assert_eq!(Run::of(&mixed).counts(24), Run::of(&changed(1, "")).counts(24));
}

#[test]
fn the_time_manipulator_follows_the_cycle() {
    let mut run = Run::of(&changed(
        2,
        &format!(
            ".setloop true; .setparticlelifetime {}; .settimemanipulator -2 -2 0.5 0.5 .5 .5 0 0 0",
            level(9.0)
        ),
    ));
    let ages: Vec<_> = (1..12).map(|tick| run.at(f64::from(tick) * TICK)[0].age * 16.0).collect();
    // The ninth tick restarts the cycle, but still runs at the speed of its end.
    assert_near(&ages, &[4.0, 8.0, 12.0, 13.0, 14.0, 15.0, 16.0, 17.0, 18.0, 22.0, 26.0]);
}

#[test]
fn without_a_time_manipulator_nothing_is_emitted() {
    let library = project(text(2, "").replace(".settimemanipulator", "#"), &[], TICK);
    assert_eq!(codes(&library), ["never-emits"]);
    assert!(Run::of(&library).at(1.0).is_empty());
}

#[test]
fn births_beyond_the_capacity_are_lost() {
    let mut run = Run::of(&changed(2, ".setemissionduration 10; .setemissionfrequency 0 0 4 4 .5 .5 0 0 0"));
    let ages: Vec<_> = run.at(5.0).iter().map(|particle| particle.age).collect();
    assert_near(&ages, &[5.0, 4.75, 4.5, 4.25, 4.0, 3.75, 3.5, 3.25]);
}

#[test]
fn a_lifetime_of_nothing_is_a_second() {
    let library = changed(2, ".setparticlelifetime 0 0 2 2 .5 .5 0 0 0");
    assert_eq!(codes(&library), ["bad-lifetime"]);
    let lifetimes: Vec<_> = Run::of(&library).at(0.5).iter().map(|particle| particle.lifetime).collect();
    assert_eq!(lifetimes, [1.0, 2.0]);
}

fn crowd(commands: &str) -> Run {
    Run::of(&changed(2, &format!(".setemissionfrequency {}; {commands}", level(32_000.0))))
}

#[test]
fn the_spread_is_even_in_angle() {
    for (least, most, expected) in
        [(0.0, 60.0, [0.0, 30.0, 60.0]), (20.0, 60.0, [20.0, 40.0, 60.0]), (80.0, 60.0, [60.0; 3])]
    {
        let commands = format!(
            ".setscale 2 2 2; .setparticlespreadmin {}; .setparticlespreadmax {}",
            level(least),
            level(most)
        );
        let launches: Vec<_> =
            crowd(&commands).at(TICK).iter().map(|particle| glam::Vec3::from(particle.velocity)).collect();
        assert_within(
            &extent(launches.iter().map(|v| v.angle_between(glam::Vec3::Y).to_degrees())),
            &expected,
            1.0,
        );
        assert_near(&extent(launches.iter().map(|v| v.length().clamp(3.0, 5.0) - 4.0)), &[0.0; 3]);
        assert_within(
            &extent(launches.iter().map(|v| v.x.atan2(v.z).to_degrees())),
            &[-180.0, 0.0, 180.0],
            6.0,
        );
    }
}

#[test]
fn randomness_only_takes_away() {
    let mut run = crowd(&format!(
        ".setparticlevelocityrandomize .5; .setparticlesizerandomize .25; .setparticlerotationrandomize .5
         .setrandomrotdir true; .setstartrotationmin 2; .setstartrotationmax 1; .setparticlesize {}",
        level(1.0)
    ));
    let (born, later) = (run.at(TICK), run.at(2.0 * TICK));
    assert_within(&extent(born.iter().map(|particle| particle.velocity[1])), &[1.0, 1.5, 2.0], 0.02);
    assert_within(&extent(born.iter().map(|particle| particle.size[0] / SQRT_2)), &[0.75, 0.875, 1.0], 0.01);
    assert_within(
        &extent(born.iter().map(|particle| particle.rotation.to_radians())),
        &[1.0, 1.5, 2.0],
        0.02,
    );
    let spins =
        || born.iter().zip(&later).map(|(born, later)| (later.rotation - born.rotation).to_radians() * 8.0);
    assert_within(&extent(spins()), &[-1.0, 0.0, 1.0], 0.05);
    assert_within(&extent(spins().map(f32::abs)), &[0.5, 0.75, 1.0], 0.01);
}

#[test]
fn births_use_corners_or_the_whole_surface() {
    let still = format!(".setmesh meshes:triangle.n3d2; .setparticlestartvelocity {}", level(0.0));
    let places = |commands: &str| {
        crowd(commands).at(TICK).into_iter().map(|particle| particle.position.map(|x| x as f32))
    };
    // The last corner, (1, 0, 0), is never chosen.
    assert_eq!(extent(places(&still).map(|[x, ..]| x)), [0.0; 3]);
    assert_within(&extent(places(&still).map(|[.., z]| z)), &[0.0, 0.5, 1.0], 0.03);

    let spread: Vec<_> = places(&format!("{still}; .setemitonsurface true")).collect();
    assert!(spread.iter().all(|&[x, y, z]| x >= 0.0 && y == 0.0 && z >= 0.0 && x + z <= 1.0001));
    let share =
        |within: fn(&&[f32; 3]) -> bool| spread.iter().filter(within).count() as f32 / spread.len() as f32;
    assert_within(
        &[share(|p| p[0] > 0.5), share(|p| p[2] > 0.5), share(|p| p[0] + p[2] < 0.5)],
        &[0.25; 3],
        0.03,
    );
    assert!(variant("surface").at(1.0).iter().all(|particle| particle.position[2] > 0.0));
}

#[test]
fn a_packed_normal_is_unpacked() {
    assert_near(
        &variant("packed").at(0.25)[0].velocity.map(|part| part / 2.0),
        &[-0.00395, 0.99998, -0.00395],
    );
}

#[test]
fn a_far_viewer_freezes_it_whole() {
    let mut run = Run::of(&scene("gen2-tcl"));
    let before = run.at(0.375);
    run.world.set_viewer(Some([100.0, 0.0, 0.0]));
    assert_eq!(run.at(3.0), before);
    run.world.set_viewer(Some([99.0, 0.0, 0.0]));
    let particles = run.at(3.625);
    assert_eq!(particles.len(), 4);
    assert_near(&particles[0].position, &[0.117188, 1.015625, 0.0]);
}

#[test]
fn the_host_may_set_the_wind() {
    let mut run = Run::of(&scene("gen2-tcl"));
    run.world.set_wind([0.0, 0.0, 1.0]);
    assert_near(&run.at(1.0)[0].velocity, &[0.0, 0.5, 1.5]);
}
