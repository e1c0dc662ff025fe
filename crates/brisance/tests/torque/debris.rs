//! Flight, bounces, trails and what debris ends in.

use brisance::formats::torque::Profile::Tge;

use super::*;

/// Debris that is thrown straight up at 5 m/s, with a stand-in for a shape.
fn script(debris: &str, explosion: &str) -> String {
    pair("inheritedVelFactor = 1; lifetimeMS = 9000;", "ejectionPeriodMS = 10; useEmitterSizes = true;")
        + &format!(
            r#"datablock ExplosionData(Pop) {{ particleEmitter = E; particleDensity = 7; particleRadius = 0; }};
               datablock DebrisData(D) {{ shapeFile = "gone.dts"; {debris} }};
               datablock ExplosionData(X) {{ debris = D; debrisThetaMax = 0; debrisVelocity = 5; {explosion} }};"#
        )
}

fn pieces(scene: &mut Scene, time: u32) -> Vec<brisance::MeshInstance> {
    scene.at(time);
    let camera = Camera::look_at([0.0; 3], [0.0, 0.0, -1.0]);
    let mut pieces = scene.world.frame(&camera).meshes.to_vec();
    pieces.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
    pieces
}

#[test]
fn a_piece_flies_and_bounces_as_the_engine_steps_it() {
    // The newest particle of the trail has the piece's position and velocity.
    let mut scene = exact(Tge).play(&script("emitters[0] = E;", ""), "X");
    let mut state =
        |time| scene.at(time).last().map(|last| [last.position[1], last.velocity[1].into()]).unwrap();
    assert_near(&state(500), &[1.749225, 0.095]);
    assert_near(&state(1060)[1..], &[-5.4967 + 0.0981]);
    assert_near(&state(1070), &[0.053058, 1.64901]);
}

#[test]
fn lives_are_lopsided_and_end_in_a_fade() {
    let mut scene = exact(Tge).play(&script("lifetimeVariance = 0.5;", "debrisNum = 400;"), "X");
    let counts = [1500, 2500, 3510].map(|time| pieces(&mut scene, time).len());
    assert!(counts[0] == 400 && counts[1].abs_diff(200) < 40 && counts[2] == 0, "{counts:?}");
    let mut scene = exact(Tge).play(&script("", ""), "X");
    assert_near(&[1000, 2750].map(|time| pieces(&mut scene, time)[0].color[3]), &[1.0, 0.25]);
}

#[test]
fn pieces_are_thrown_by_the_explosion_unless_they_have_a_velocity() {
    let angles = "debrisThetaMin = 90; debrisThetaMax = 90; debrisPhiMin = 90; debrisPhiMax = 90;";
    for (own, speed) in [("", 5.0), ("velocity = 8;", 8.0)] {
        let mut scene = exact(Tge).play(&script(&format!("gravModifier = 0; {own}"), angles), "X");
        assert_near(&torque(pieces(&mut scene, 1000)[0].position), &[0.0, -speed, 0.5]);
    }
    let library = exact(Tge).load(&script("", "debris[1] = D; debrisNum = 3; debrisNumVariance = 1;"));
    let counts = (0..60)
        .map(|seed| pieces(&mut Scene::new(&library, "X", Spawn::default().seed(seed)), 10).len() as f64);
    assert_fills(counts, 4.0, 8.0);
    assert!(pieces(&mut usual(Tge).play(&script("", "debrisNum = -1;"), "X"), 16).is_empty());
}

#[test]
fn the_last_bounce_may_explode() {
    let debris = "explosion = Pop; explodeOnMaxBounce = true; numBounces = 1;";
    let mut scene = exact(Tge).play(&script(debris, ""), "X");
    assert_eq!((scene.at(1060).len(), pieces(&mut scene, 1060).len()), (0, 1));
    assert_eq!((scene.at(1070).len(), pieces(&mut scene, 1070).len()), (7, 0));
    assert_near(&scene.at(1070)[0].position, &[0.0, 0.053058, 0.0]);
    assert_eq!(exact(Tge).play(&script(&format!("{debris} lifetime = 1;"), ""), "X").at(3000).len(), 0);
}

#[test]
fn the_last_bounce_may_level_a_piece_and_put_it_at_rest() {
    let debris = "staticOnMaxBounce = true; snapOnMaxBounce = true; minSpinSpeed = 90; maxSpinSpeed = 90; emitters[0] = E;";
    let mut scene = exact(Tge).play(&script(debris, ""), "X");
    let up = |piece: &brisance::MeshInstance| (glam::Quat::from_array(piece.orientation) * glam::Vec3::Y).y;
    assert!(up(&pieces(&mut scene, 1000)[0]) < 0.3);
    let (landed, later) = (pieces(&mut scene, 1070)[0], pieces(&mut scene, 2000)[0]);
    assert_near(&[landed.position[1], later.position[1], up(&later)], &[0.153058, 0.153058, 1.0]);
    assert_near(&landed.orientation, &later.orientation.map(f64::from));
    assert_near(&scene.at(2000)[199].velocity, &[0.0, 1.64901, 0.0]);
}

#[test]
fn terminal_velocity_limits_the_speed() {
    let mut scene =
        exact(Tge).play(&script("terminalVelocity = 2; gravModifier = -1; emitters[0] = E;", ""), "X");
    assert_fills(scene.at(1000).iter().map(|particle| particle.velocity[1].into()), 2.0, 2.0981);
}

#[test]
fn trails_point_backwards_and_take_the_sizes_of_their_slot() {
    let script =
        script("emitters[1] = E; gravModifier = 0;", "") + "E.ejectionVelocity = 2; P.lifetimeMS = 1000;";
    let particles = exact(Tge).play(&script, "X").at(510);
    assert_near(&particles[0].velocity, &[0.0, 3.0, 0.0]);
    assert_near(&[particles[0].size[0], particles[50].size[0]], &[0.5, 0.0]);
}
