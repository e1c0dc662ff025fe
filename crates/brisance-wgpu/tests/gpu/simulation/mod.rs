//! The GPU's simulation, against the CPU's.

mod agreement;
mod births;
mod controls;
mod faults;
mod instances;
mod memory;
mod pictures;
mod placement;
mod twins;

use brisance::{Backend, Effect, EffectId, InstanceId, Particle, Settings, Spawn, World};
use brisance_wgpu::{Gpu, Simulator};

const TICK: f64 = 1.0 / 60.0;

fn effect(text: &str) -> Effect {
    toml::from_str(text).unwrap()
}

/// A world with a simulator.
struct Rig {
    world: World,
    simulator: Simulator,
}

impl Rig {
    fn new(gpu: &Gpu, backend: Backend) -> Self {
        let mut world = World::with_settings(Settings { backend, ..Settings::default() });
        Self { simulator: Simulator::new(&gpu.device, &gpu.queue, &mut world).unwrap(), world }
    }

    fn start(&mut self, text: &str) -> (EffectId, InstanceId) {
        let effect = self.world.add(&effect(text)).unwrap();
        (effect, self.world.spawn(effect, Spawn::default().seed(1)))
    }

    /// Plays as a game would, and then waits for the counts.
    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.world.update(TICK);
            self.simulator.step(&mut self.world).unwrap();
        }
        self.simulator.wait(&mut self.world).unwrap();
    }

    fn particles(&mut self, instance: InstanceId) -> Vec<Particle> {
        self.simulator.bring_back(&mut self.world).unwrap();
        self.world.particles(instance)
    }

    fn on_gpu(&self, effect: EffectId) -> Vec<String> {
        let layers = self.world.placement(effect).into_iter();
        layers.filter(|layer| layer.on_gpu).map(|layer| layer.name.to_string()).collect()
    }
}
