//! The enhanced emitters of the profile `tse`.

use brisance::formats::torque::Profile::Tse;

use super::*;

const AT_ONCE: &str = "ejectionPeriodMS = 0; phiVariance = 360;";

fn of_layer<'a>(particles: &'a [Particle], layer: &str) -> Vec<&'a Particle> {
    particles.iter().filter(|particle| &*particle.layer == layer).collect()
}

#[test]
fn a_burst_of_two_fires_decays_into_smoke() {
    let fire = "lifetimeMS = 615; lifetimeVarianceMS = 185;
        useTimeDecay = true; timeDecayParticle = Smoke; timeDecayTimePct = 0.68; timeDecayProbability = 0.5;";
    let emitter = format!(
        "{AT_ONCE} initialParticles = 52; ejectionVelocity = 20; velocityVariance = 14; thetaMax = 76;"
    );
    let library = exact(Tse).tick(1).load(&format!(
        "datablock ParticleData(Smoke) {{ lifetimeMS = 2300; inheritedVelFactor = 0.65; useInvAlpha = true; }};
         {} datablock ParticleData(Q : P) {{}}; datablock ParticleEmitterData(Both : E) {{ particles[1] = Q; }};",
        pair(fire, &emitter)
    ));
    assert!(codes(&library).is_empty());
    let (mut firsts, mut speeds, mut smoke, mut smoke_births) = (0, Vec::new(), 0, Vec::new());
    for seed in 0..20 {
        let mut scene = Scene::new(&library, "Both", Spawn::default().seed(seed));
        let fire = scene.at(1);
        assert_eq!(fire.len(), 52);
        firsts += of_layer(&fire, "Both_P").len();
        speeds.extend(fire.iter().map(|particle| length(&torque(particle.velocity))));
        assert_eq!(
            scene.at(400).len() - of_layer(&scene.at(400), "Both_Smoke").len(),
            52,
            "the parents live on"
        );
        let later = scene.at(1001);
        assert_fills(later.iter().map(|puff| length(&torque(puff.velocity)) / 0.65), 6.0, 34.0);
        smoke += later.len();
        smoke_births.extend(later.iter().map(|puff| 1.0 - f64::from(puff.age)));
    }
    assert!(firsts.abs_diff(520) < 60 && smoke.abs_diff(520) < 60, "{firsts} {smoke}");
    assert_fills(speeds, 6.0, 34.0);
    assert_fills(smoke_births, 0.292, 0.544);
}

#[test]
fn a_cloud_is_lifted_along_the_ejection_axis() {
    let emitter = format!(
        r#"{AT_ONCE} initialParticles = 70; ejectionOffset = 2; offsetVairance = 1.6; thetaMax = 180;
        ejectionVelocity = 3; velocityVariance = 1; ejectionVelocity3d = "0 8 0";"#
    );
    let particles = exact(Tse).emit("", &emitter).at(10);
    assert_near(&particles.iter().map(|particle| length(&particle.position)).collect::<Vec<_>>(), &[2.0; 70]);
    let own_speed = |particle: &Particle| {
        let [x, y, z] = torque(particle.velocity);
        length(&[x, y, z - 8.0])
    };
    assert_fills(particles.iter().map(own_speed), 2.0, 4.0);
    assert_fills(particles.iter().map(|particle| particle.rotation.into()), 0.0, 360.0);
}

#[test]
fn an_updraft_sucks_inwards_and_a_ring_starts_full() {
    let level = "thetaMin = 90; thetaMax = 90; phiVariance = 360;";
    let updraft = format!(
        r#"{level} ejectionPeriodMS = 8; lifetimeMS = 900; ejectionOffset = 7.2; offsetVariance = 4.4;
        ejectionVelocity = -3.4; velocityVariance = 2.2; ejectionVelocity3D = "0 4.5 0";"#
    );
    let particles = exact(Tse).tick(8).emit("lifetimeMS = 5000;", &updraft).at(1200);
    assert_eq!(particles.len(), 113);
    let births = particles.iter().map(|particle| {
        let [x, y, z] =
            [0, 1, 2].map(|axis| particle.position[axis] - f64::from(particle.velocity[axis] * particle.age));
        assert_near(&[y, particle.velocity[1].into()], &[0.0, 4.5]);
        let distance = length(&[x, z]);
        (distance, -(x * f64::from(particle.velocity[0]) + z * f64::from(particle.velocity[2])) / distance)
    });
    let (distances, inward): (Vec<_>, Vec<_>) = births.unzip();
    assert_fills(distances, 2.8, 11.6);
    assert_fills(inward, 1.2, 5.6);

    let ring = format!("{level} initialParticles = 80; ejectionPeriodMS = 3; lifetimeMS = 200;");
    assert_eq!(exact(Tse).tick(8).emit("", &ring).born(1000), 80 + 69);
}

#[test]
fn types_are_drawn_by_weight() {
    let emitter = format!(
        "{AT_ONCE} initialParticles = 4000; particles[1] = Q; particles[3] = R; particleWeight[0] = 2;"
    );
    let script =
        format!("datablock ParticleData(Q) {{}}; datablock ParticleData(R) {{}}; {}", pair("", &emitter));
    let particles = exact(Tse).play(&script, "E").at(10);
    let counts = ["E_P", "E_Q", "E_R"].map(|layer| of_layer(&particles, layer).len());
    assert_eq!(particles.len(), 4000);
    assert!(
        counts.iter().zip([2000, 1000, 1000]).all(|(count, share)| count.abs_diff(share) < 100),
        "{counts:?}"
    );
}

#[test]
fn three_axis_offsets_make_a_box_that_turns_with_the_instance() {
    let emitter = format!(
        r#"{AT_ONCE} initialParticles = 200; ejectionOffset3D = "1 2 3"; offsetVariance3D = "0.5 0 1";"#
    );
    let library = exact(Tse).load(&pair("", &format!(r#"{emitter} velocityVariance3D = "0 2 0";"#)));
    let particles = Scene::new(&library, "E", Spawn::default()).at(10);
    assert_fills(particles.iter().map(|particle| torque(particle.position)[0]), 0.5, 1.5);
    assert_fills(particles.iter().map(|particle| torque(particle.position)[1]), 2.0, 4.0);
    assert_near(&torque(particles[0].position)[2..], &[2.0]);
    let turned = Scene::new(&library, "E", Spawn::default().normal([1.0, 0.0, 0.0])).at(10);
    assert_near(&turned[0].position[..1], &[2.0]);
    assert_fills(turned.iter().map(|particle| particle.velocity[0].into()), -2.0, 2.0);
}

#[test]
fn each_particle_draws_its_own_share_of_the_wind() {
    let mut scene =
        exact(Tse).emit("windCoefficientMin = 0.4;", &format!("{AT_ONCE} initialParticles = 100;"));
    scene.world.set_wind([1.0, 0.0, 0.0]);
    assert_fills(scene.at(1010).iter().map(|particle| particle.velocity[0].into()), 0.4, 1.0);
}

#[test]
fn a_type_may_decay_into_itself_unless_that_is_certain() {
    let script = |chance: f32| {
        let decay =
            format!("P.useTimeDecay = true; P.timeDecayParticle = P; P.timeDecayProbability = {chance};");
        exact(Tse).load(&(pair("lifetimeMS = 100;", &format!("{AT_ONCE} initialParticles = 1000;")) + &decay))
    };
    assert!(Scene::new(&script(0.5), "E", Spawn::default()).born(5000).abs_diff(2000) < 150);
    assert_eq!(codes(&script(1.0)), ["cycle"]);
    assert_eq!(Scene::new(&script(1.0), "E", Spawn::default()).born(5000), 1000);
}
