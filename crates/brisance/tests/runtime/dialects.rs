//! The controls, on an effect of each dialect.

use brisance::{ALL_LAYERS, Amount, Builtin, Controls, Library, Override, Particle, Spawn, World};
use glam::Vec3;

const EFFECTS: [(&str, &str); 6] = [
    ("native.fx.toml", "fountain"),
    ("workloads.particle", "Bench/Fountain"),
    ("explosion.cs", "BenchExplosion"),
    ("explosions.plist", "bench-cloud"),
    ("nebula", "plume"),
    ("nebula", "embers"),
];

#[test]
fn every_dialect_obeys_overrides() {
    for (file, name) in EFFECTS {
        let library = Library::load(format!("{}/../../bench/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let play = |with: Override| -> Vec<Particle> {
            let mut world = World::new();
            let effect = world.add_compiled(library.compiled(name).unwrap());
            let instance = world.spawn(effect, Spawn::default().seed(1).layer(ALL_LAYERS, with));
            world.update(0.1);
            world.particles(instance)
        };
        let none = Override::default();
        let (plain, doubled) =
            (play(none).len(), play(Override { rate: Some(Amount::Times(2.0)), ..none }).len());
        assert!(
            plain > 0 && (1.8..2.3).contains(&(doubled as f32 / plain as f32)),
            "{name}: {plain} and {doubled}"
        );
        assert_eq!(play(Override::OFF), [], "{name}");

        let jet = play(Override {
            direction: Some([-1.0, 0.0, 0.0]),
            spread: Some(0.0),
            speed: Some(500.0.into()),
            lifetime: Some(7.0.into()),
            color: Some([0.0, 0.0, 1.0, 1.0]),
            ..none
        });
        let velocity =
            jet.iter().map(|particle| Vec3::from(particle.velocity)).sum::<Vec3>() / jet.len() as f32;
        assert!(velocity.distance(Vec3::NEG_X * 500.0) < 100.0, "{name}: {velocity}");
        assert!(
            jet.iter().all(|particle| particle.lifetime == 7.0 && particle.color[..2] == [0.0; 2]),
            "{name}"
        );
    }
}

#[test]
fn controls_that_are_only_prepared_change_no_built_in_effect() {
    let library = Library::builtin();
    for name in Builtin::ALL.iter().map(|builtin| builtin.name) {
        let [plain, prepared] = [Controls::default(), Controls::ALL].map(|controls| {
            let mut world = World::new();
            let effect = world.add_compiled(library.compiled(name).unwrap());
            let instance = world.spawn(effect, Spawn::at([0.0, 1.0, 0.0]));
            world.update(0.1);
            world.prepare(effect, controls);
            world.update(0.3);
            world.particles(instance)
        });
        assert!(plain == prepared, "{name}");
    }
}
