//! A game that runs for hours holds no more memory than one that has run for minutes.

use std::collections::VecDeque;

use brisance::{
    ALL_LAYERS, Amount, Camera, Controls, EffectId, HostSpace, InstanceId, Library, Override, Snapshot,
    Spawn, World,
};
use tempfile::TempDir;

use crate::dot;
use crate::generated::dice::Dice;

/// Each script, with `COUNT` for what a save changes.
const SCRIPTS: [(&str, &str); 4] = [
    (
        "shell.fx.toml",
        "format = 1
         [shell.layers.sparks]
         spawn.burst = COUNT
         lifetime = { min = 0.05, max = 0.2 }
         direction.cone = 90
         speed = 9
         motion = [{ gravity = 30 }, { collide = {} }]
         sprite = { texture = 'dot.tga', order = 'depth' }
         [shell.layers.flashes]
         spawn = { from = 'sparks', on = 'death', chance = 0.3 }
         lifetime = 0.05
         light.radius = 2
         sound.file = 'builtin:explosion'",
    ),
    (
        "smoke.particle",
        "particle_system smoke {\nquota COUNT\nemitter Point {\nemission_rate 60\ntime_to_live 0.1\n}\n}",
    ),
    (
        "jet.cs",
        "datablock ParticleData(Bit) { lifetimeMS = 100; };
         datablock ParticleEmitterData(jet) { ejectionPeriodMS = 2COUNT; particles = Bit; };",
    ),
    ("explosions.plist", "{ cloud = { count = COUNT; duration = 0.2; }; }"),
];
const EFFECTS: [&str; 4] = ["shell", "smoke", "jet", "cloud"];
const MOST_INSTANCES: usize = 3;

struct Game {
    folder: TempDir,
    library: Library,
    world: World,
    /// One of each that is reloaded and removed, and then one of each that stays, so that nothing clears what it holds.
    effects: Vec<EffectId>,
    instances: VecDeque<InstanceId>,
    snapshot: Snapshot,
    dice: Dice,
    sprites_seen: usize,
}

impl Game {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("dot.tga"), dot([1, 2, 3])).unwrap();
        let load = |count| {
            (0..SCRIPTS.len()).for_each(|script| save(&folder, script, count));
            Library::load(folder.path()).unwrap()
        };
        let (lasting, library, mut world) = (load(10), load(9), World::new());
        let effects = [&library, &lasting]
            .map(|library| EFFECTS.map(|name| world.add_compiled(library.compiled(name).unwrap())))
            .concat();
        let (instances, snapshot) = Default::default();
        let dice = Dice::new([9; 16], Vec::new(), false);
        Self { folder, library, world, effects, instances, snapshot, dice, sprites_seen: 0 }
    }

    fn tick(&mut self) {
        let Self { world, instances, dice, .. } = self;
        let (which, place) = (dice.below(EFFECTS.len()), [0; 3].map(|_| dice.between(-200.0, 200.0).into()));
        let some = instances.get(dice.below(MOST_INSTANCES)).copied().unwrap_or(InstanceId::NONE);
        match dice.below(4000) {
            0..200 => {
                let spawn = Spawn::default().group(dice.below(4) as u32).age(dice.pick(&[0.0, 0.1, -0.1]));
                instances.push_back(
                    world
                        .spawn(dice.pick(&self.effects), if dice.chance(0.1) { spawn.keep() } else { spawn }),
                );
                if instances.len() > MOST_INSTANCES {
                    world.kill(instances.pop_front().unwrap());
                }
            }
            200..400 => world.move_to(some, place),
            400..500 => world.stop(some),
            500..600 => world.kill(some),
            600..620 => world.set_tint(some, [0.5; 4]),
            620..640 => {
                let slower = Override { rate: Some(Amount::Times(0.5)), ..Override::default() };
                world.set_override(some, ALL_LAYERS, slower);
            }
            640..660 => world.restart(some),
            660..670 => world.set_group_time_scale(which as u32, dice.between(0.5, 1.0)),
            670..680 => world.set_budget(dice.pick(&[None, Some(10)])),
            680..720 => world.snapshot_into(&mut self.snapshot),
            720..730 => {
                world.restore(&self.snapshot);
                instances.clear();
                self.effects.iter().for_each(|&effect| instances.extend(world.instances(effect)));
            }
            730..740 => self.add_again(which),
            740 if dice.chance(0.5) => {
                save(&self.folder, which, 1 + dice.below(9));
                let reload = self.library.reload();
                assert!(reload.errors.is_empty(), "{reload:?}");
                reload.apply(world);
            }
            _ => {}
        }
        let world = &mut self.world;
        world.update(1.0 / 60.0);
        if self.dice.chance(0.1) {
            let camera = Camera::default().shaken(world.shakes());
            self.sprites_seen += world.frame(&camera).sprites.len();
        }
    }

    fn add_again(&mut self, which: usize) {
        self.world.remove(self.effects[which]);
        self.effects[which] = self.world.add_compiled(self.library.compiled(EFFECTS[which]).unwrap());
    }

    /// Plays so many ticks, and then lets go of what comes and goes, so that the memory in use can be compared.
    fn play(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
        (0..SCRIPTS.len()).for_each(|script| save(&self.folder, script, 9));
        self.library.reload().apply(&mut self.world);
        for (which, name) in EFFECTS.into_iter().enumerate() {
            self.library.compiled(name).unwrap().prepare(Controls::ALL, HostSpace::default());
            self.add_again(which);
        }
        self.snapshot = self.world.snapshot();
    }
}

fn save(folder: &TempDir, script: usize, count: usize) {
    let (file, text) = SCRIPTS[script];
    std::fs::write(folder.path().join(file), text.replace("COUNT", &count.to_string())).unwrap();
}

#[test]
fn a_million_ticks_end_with_flat_memory() {
    let mut game = Game::new();
    game.play(200_000);
    let growth = allocation_counter::measure(|| game.play(800_000)).bytes_current;
    assert!(game.sprites_seen > 100_000, "{}", game.sprites_seen);
    // Those ticks start 40,000 instances and add 2,000 effects.
    assert!(growth < 16_000, "{growth} bytes");
}
