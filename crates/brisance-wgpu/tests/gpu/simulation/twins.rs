//! Plays the same calls on the CPU and on the GPU, and matches their particles by id.

use std::collections::HashMap;
use std::sync::Arc;

use brisance::offload::compile_with_ids;
use brisance::{Backend, Effect, EffectId, InstanceId, Particle, Settings, Spawn, World};
use brisance_wgpu::{Gpu, Simulator};

/// Each value of a particle may differ by this share of its vector's size, or of 1 if that is more.
pub const TOLERANCE: f64 = 1e-3;
/// The share of particles that must be within it.
pub const AGREEMENT: f64 = 0.999;

pub struct Twins {
    /// The CPU's, then the GPU's.
    pub worlds: [World; 2],
    pub simulator: Simulator,
    instances: Vec<InstanceId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// The ids that either side has, and those on which both agree.
    pub compared: usize,
    pub agreeing: usize,
    /// Those of the GPU's particles that it had simulated itself.
    pub from_gpu: usize,
    /// Whether both sides list the same ids in the same order.
    pub in_order: bool,
}

impl Verdict {
    pub fn holds(&self) -> bool {
        self.agreeing as f64 >= AGREEMENT * self.compared as f64
    }
}

impl Twins {
    pub fn new(gpu: &Gpu, backend: Backend) -> Self {
        let mut worlds = [Backend::Cpu, backend]
            .map(|backend| World::with_settings(Settings { backend, ..Settings::default() }));
        let simulator = Simulator::new(&gpu.device, &gpu.queue, &mut worlds[1]).unwrap();
        Self { worlds, simulator, instances: Vec::new() }
    }

    /// Makes a call on both worlds. They give the same handles as long as no instance has finished.
    pub fn both<T>(&mut self, call: impl Fn(&mut World) -> T) -> T {
        call(&mut self.worlds[0]);
        call(&mut self.worlds[1])
    }

    pub fn add(&mut self, effect: &Effect) -> EffectId {
        let compiled = compile_with_ids(effect).unwrap();
        self.both(|world| world.add_compiled(&compiled))
    }

    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> InstanceId {
        let instance = self.both(|world| world.spawn(effect, spawn.clone()));
        self.instances.push(instance);
        instance
    }

    /// Plays in frames of a sixtieth of a second, without waiting for the GPU.
    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.both(|world| world.update(1.0 / 60.0));
            self.simulator.step(&mut self.worlds[1]).unwrap();
        }
    }

    /// Compares all instances so far.
    pub fn compare(&mut self) -> Verdict {
        let count = |world: &World| {
            self.instances.iter().map(|&instance| world.particles(instance).len()).sum::<usize>()
        };
        let on_cpu = count(&self.worlds[1]);
        self.simulator.bring_back(&mut self.worlds[1]).unwrap();
        let mut verdict =
            Verdict { from_gpu: count(&self.worlds[1]) - on_cpu, in_order: true, ..Verdict::default() };
        for &instance in &self.instances {
            let [expected, found] = self.worlds.each_ref().map(|world| by_id(world, instance));
            verdict.in_order &=
                self.worlds[0].particle_ids(instance) == self.worlds[1].particle_ids(instance);
            verdict.compared += expected.len() + found.keys().filter(|id| !expected.contains_key(id)).count();
            let agrees = |(id, expected): &(_, &Particle)| {
                found.get(id).is_some_and(|found| are_near(expected, found))
            };
            verdict.agreeing +=
                expected.iter().map(|(id, particle)| (id.clone(), particle)).filter(agrees).count();
        }
        verdict
    }

    /// Plays an effect from three instances, and compares them early, in the middle and late.
    pub fn audition(&mut self, effect: &Effect) -> Verdict {
        let effect = self.add(effect);
        let spawns = [
            Spawn::default().seed(1),
            Spawn::at([3.0, 1.0, -2.0]).normal([1.0, 2.0, 0.5]).velocity([1.0, 0.0, 0.0]).seed(2),
            Spawn::at([-3.0, 0.5, 0.0]).scale(1.5).seed(3),
        ];
        self.instances.clear();
        spawns.into_iter().for_each(|spawn| _ = self.spawn(effect, spawn));
        let mut all = Verdict { in_order: true, ..Verdict::default() };
        for frames in [5, 20, 45] {
            for _ in 0..frames / 5 {
                self.both(|world| world.update(5.0 / 60.0));
                self.simulator.step(&mut self.worlds[1]).unwrap();
            }
            let Verdict { compared, agreeing, from_gpu, in_order } = self.compare();
            (all.compared, all.agreeing) = (all.compared + compared, all.agreeing + agreeing);
            (all.from_gpu, all.in_order) = (all.from_gpu + from_gpu, all.in_order && in_order);
        }
        for instance in std::mem::take(&mut self.instances) {
            self.both(|world| world.kill(instance));
        }
        all
    }
}

fn by_id(world: &World, instance: InstanceId) -> HashMap<(Arc<str>, u32), Particle> {
    let (particles, ids) = (world.particles(instance), world.particle_ids(instance));
    assert!(particles.is_empty() || particles.len() == ids.len());
    particles.into_iter().zip(ids).map(|(particle, id)| ((particle.layer.clone(), id), particle)).collect()
}

fn are_near(a: &Particle, b: &Particle) -> bool {
    fn near<T: Into<f64> + Copy, const N: usize>(a: [T; N], b: [T; N]) -> bool {
        let size = a.iter().fold(1.0, |size: f64, &value| size.max(value.into().abs()));
        a.iter().zip(b).all(|(&a, b)| a.into() == b.into() || (a.into() - b.into()).abs() <= TOLERANCE * size)
    }
    near(a.position, b.position)
        && near(a.velocity, b.velocity)
        && near(a.color, b.color)
        && near(a.size, b.size)
        && near([a.rotation], [b.rotation])
        && near([a.age], [b.age])
        && near([a.lifetime], [b.lifetime])
}
