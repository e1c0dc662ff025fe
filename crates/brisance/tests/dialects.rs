//! A dialect ends at its reader: past it, effects of every origin are alike.
#![cfg(all(feature = "nebula", feature = "ogre", feature = "oolite", feature = "torque"))]

use std::collections::BTreeSet;
use std::path::Path;

use brisance::{Camera, Entry, Library, Particle, Source, Spawn, World};

const NATIVE: &str = "format = 1
[sparks.layers.sparks]
spawn = { rate = 80 }
direction = { cone = 40 }
speed = { min = 2, max = 5 }
sprite = { texture = 'builtin:spark', blend = 'add' }";

const OGRE: &str = "particle_system Spray
{
    quota 100
    emitter Point
    {
        angle 25
        emission_rate 60
        velocity 3
    }
}";

const TORQUE: &str = "datablock ParticleData(Mote) { lifetimeMS = 900; gravityCoefficient = 0.4; };
datablock ParticleEmitterData(Dust) { ejectionPeriodMS = 20; periodVarianceMS = 5; particles = \"Mote\"; };";

const OOLITE: &str = "{ blast = { duration = 3; }; }";

const NEBULA: &str = "# $parser:ntclserver$ $class:nparticleshapenode2$
.setemissionfrequency 50 50 50 50 .2 .8 0 0 0
.setparticlelifetime 1 1 1 1 .2 .8 0 0 0
.setparticlestartvelocity 4 4 4 4 .2 .8 0 0 0
.setparticlespreadmax 30 30 30 30 .2 .8 0 0 0
.setparticlevelocityfactor 1 1 .5 0 .2 .8 0 0 0
.setparticlesize 0 1 1 1 .2 .8 0 0 0
.settimemanipulator 1 1 1 1 .2 .8 0 0 0
.setprecalctime 0.5";

/// After each of some uneven frames: the particles of each effect, and the number of sprites drawn.
fn play(library: &Library, entries: &[&Entry]) -> Vec<(Vec<Vec<Particle>>, usize)> {
    let mut world = World::new();
    let spawn = |entry: &&Entry| {
        let effect = world.add_compiled(library.compiled(&entry.name).unwrap());
        world.spawn(effect, Spawn::at([1.0, 2.0, 3.0]).seed(7))
    };
    let instances: Vec<_> = entries.iter().map(spawn).collect();
    let frame = |seconds| {
        world.update(seconds);
        let particles = instances.iter().map(|&instance| world.particles(instance)).collect();
        (particles, world.frame(&Camera::look_at([0.0, 0.0, 400.0], [0.0; 3])).sprites.len())
    };
    [0.1, 0.013, 0.25, 0.007, 0.4].map(frame).into()
}

#[test]
fn one_world_plays_every_dialect_as_each_plays_alone() {
    let files = [
        ("a.fx.toml", NATIVE),
        ("a.particle", OGRE),
        ("a.cs", TORQUE),
        ("explosions.plist", OOLITE),
        ("jet.n2", NEBULA),
    ];
    let library =
        Library::loader().sources(files.map(|(name, text)| Source::memory(name, text))).load().unwrap();
    let entries = ["sparks", "Spray", "Dust", "blast", "jet"].map(|name| library.entry(name).unwrap());
    assert_eq!(entries.iter().map(|entry| entry.dialect).collect::<BTreeSet<_>>().len(), files.len());

    let alone = entries.map(|entry| play(&library, &[entry]));
    for (frame, (particles, sprites)) in play(&library, &entries).into_iter().enumerate() {
        for ((entry, together), alone) in entries.iter().zip(particles).zip(&alone) {
            assert!(!together.is_empty(), "{entry:?} in frame {frame}");
            assert_eq!(together, alone[frame].0[0], "{entry:?} in frame {frame}");
        }
        assert_eq!(sprites, alone.iter().map(|frames| frames[frame].1).sum::<usize>());
    }
}

#[test]
fn the_crates_past_the_readers_name_no_dialect() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut paths: Vec<_> =
        ["effect", "kernel", "sim", "raster"].map(|name| crates.join(format!("brisance-{name}/src"))).into();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap().to_lowercase();
        let named = text
            .split(|c: char| !c.is_ascii_alphabetic())
            .find(|word| ["ogre", "torque", "oolite", "nebula"].contains(word));
        assert_eq!(named, None, "in {}", path.display());
    }
}
