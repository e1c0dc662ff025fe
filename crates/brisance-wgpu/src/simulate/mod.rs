//! Simulation on the GPU, from the kernels that the CPU runs.

mod births;
mod blueprint;
mod forecast;
mod frames;
mod memory;
mod params;
mod pipelines;
mod pool;
mod report;
mod script;
mod shaders;
mod slabs;
mod stay;
mod view;

use std::collections::HashMap;
use std::sync::Arc;

use brisance_sim::offload::{self, Journal, RemoteEffect};
use brisance_sim::{EffectId, World};
use pipelines::{General, Kits, Shader};
use script::Script;
use stay::{Stay, Tools};
pub use view::GpuSprites;

use crate::Error;
use crate::link::Link;

/// Runs a world's large layers on the GPU. Which those are is the world's choice: see
/// [`Backend`](brisance_sim::Backend).
///
/// In each frame, call [`World::update`], then [`Simulator::step`], and then [`Simulator::frame`] for each camera.
/// If it is dropped, the particles on the GPU vanish and the world carries on without it.
#[derive(Debug)]
pub struct Simulator {
    link: Arc<Link>,
    script: Script,
    general: General,
    kits: Kits,
    stays: HashMap<u64, Stay>,
    journal: Journal,
    /// The world holds a weak reference.
    token: Arc<()>,
    is_lost: bool,
    timing: Option<(wgpu::QuerySet, u32)>,
}

/// What a [`Simulator`] has done, and holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SimulatorStatistics {
    /// Compute dispatches so far.
    pub dispatches: u64,
    /// The compute pipelines that it holds for effects.
    pub pipelines: usize,
    /// Its buffers on the GPU, with those of every [`GpuSprites`].
    pub bytes: u64,
}

impl Simulator {
    /// Gives a world the use of a device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, world: &mut World) -> Result<Self, Error> {
        let limits = device.limits();
        let lanes = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        if (lanes as usize) < params::LANES {
            return Err(Error::Unsupported("compute shaders with 256 threads in a group"));
        }
        if limits.max_storage_buffers_per_shader_stage < 6 {
            return Err(Error::Unsupported("room for six storage buffers in a shader"));
        }
        let link = Arc::new(Link::new(device, queue));
        let (script, general) = link.guarded(|| {
            let script = Script::new(device, queue)?;
            let general = General::new(&script);
            Ok((script, general))
        })?;
        let (kits, stays, journal, token) = Default::default();
        let mut simulator =
            Self { link, script, general, kits, stays, journal, token, is_lost: false, timing: None };
        simulator.attach(world);
        Ok(simulator)
    }

    /// Turns to another world, and keeps its pipelines. The GPU particles of the world before vanish.
    pub fn attach(&mut self, world: &mut World) {
        self.token = Arc::default();
        self.stays.clear();
        let most_words = if self.is_lost { 0 } else { self.script.memory.most_words(None) as u64 };
        world.link(offload::Link { simulator: Arc::downgrade(&self.token), most_words });
    }

    /// Sets the most bytes that all of its buffers may take. The default is 2 GiB.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.script.memory.limit = bytes;
    }

    /// Compiles an effect's compute pipelines now, rather than when its layers first come to the GPU.
    pub fn prepare(&mut self, world: &World, effect: EffectId) -> Result<(), Error> {
        let Some((programs, may_come)) = world.gpu_candidates(effect).filter(|_| !self.is_lost) else {
            return Ok(());
        };
        let pools = (0..may_come.len()).filter(|&pool| may_come[pool]);
        let updates = pools.flat_map(|pool| [false, true].map(|general| Shader::Update { pool, general }));
        let emitters =
            (0..programs.emitters.len()).filter(|&emitter| may_come[programs.emitters[emitter].pool]);
        let sprites = (0..programs.sprites.len()).filter(|&sprite| may_come[programs.sprites[sprite].pool]);
        let mut shaders = updates
            .chain(emitters.map(|emitter| Shader::Birth { emitter }))
            .chain(sprites.map(|sprite| Shader::View { sprite }));
        let Self { link, script, kits, .. } = self;
        link.guarded(|| {
            shaders.try_for_each(|shader| kits.get(programs, script)?.pipeline(shader, script).map(drop))
        })
    }

    /// Submits the ticks of the updates since the last step, and takes in the reports that have arrived. It never waits.
    ///
    /// If the device is lost or an effect outgrows it, layers that were left to [`Auto`](brisance_sim::Backend::Auto)
    /// go back to the CPU; an error is returned only where the host insisted on the GPU.
    pub fn step(&mut self, world: &mut World) -> Result<(), Error> {
        if !world.is_linked_to(&self.token) {
            self.attach(world);
        }
        let timing = self.timing.take();
        self.guard(world, |simulator, world| {
            timing.iter().for_each(|(queries, first)| simulator.script.timestamp(queries, *first));
            let stepped = simulator.step_effects(world);
            timing.iter().for_each(|(queries, first)| simulator.script.timestamp(queries, first + 1));
            simulator.script.submit().and(stepped)
        })
    }

    /// Steps, and then waits until the world's counts and bounds are those of its last tick.
    pub fn wait(&mut self, world: &mut World) -> Result<(), Error> {
        self.step(world)?;
        while self.stays.values().any(|stay| stay.reports.are_due()) {
            let device = self.script.device.clone();
            self.guard(world, |_, _| {
                device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(|_| Error::Lost)
            })?;
            self.step(world)?;
        }
        Ok(())
    }

    /// Waits, and moves all particles to the CPU, where the world can list, hash or snapshot them.
    /// Layers that belong on the GPU return there in their next tick.
    pub fn bring_back(&mut self, world: &mut World) -> Result<(), Error> {
        self.wait(world)?;
        self.guard(world, |simulator, world| {
            world.remote_effects().try_for_each(|mut effect| {
                let stay = effect.stay().and_then(|(number, _)| simulator.stays.remove(&number));
                stay.map_or(Ok(()), |stay| stay.bring_back(&mut effect, &mut simulator.script))
            })
        })
    }

    /// Has the next step write timestamps `first` and `first + 1` around its work.
    pub fn time_next_step(&mut self, queries: &wgpu::QuerySet, first: u32) {
        self.timing = Some((queries.clone(), first));
    }

    /// What it has done, and holds.
    pub fn statistics(&self) -> SimulatorStatistics {
        let (dispatches, bytes) = (self.script.dispatches, self.script.memory.used());
        SimulatorStatistics { dispatches, pipelines: self.kits.pipelines(), bytes }
    }

    /// Turns the device's faults into errors. Once it is lost, the world is left to the CPU.
    fn guard(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !self.is_lost {
            match self.link.clone().guarded(|| work(self, world)) {
                Err(Error::Lost) => self.is_lost = true,
                result => return result,
            }
            self.attach(world);
        }
        if world.insists_on_gpu() { Err(Error::Lost) } else { Ok(()) }
    }

    fn step_effects(&mut self, world: &mut World) -> Result<(), Error> {
        if !self.stays.is_empty() {
            self.script.device.poll(wgpu::PollType::Poll).map_err(|_| Error::Lost)?;
        }
        let (mut claimed, mut result) = (Vec::new(), Ok(()));
        for mut effect in world.remote_effects() {
            let stepped = self.step_effect(&mut effect);
            if stepped.is_err() {
                effect.leave();
            }
            match stepped.and_then(|overflow| overflow.map_or(Ok(()), Err)) {
                Ok(()) => {}
                Err(Error::Lost) => return Err(Error::Lost),
                Err(error) if effect.insists_on_gpu() => result = Err(error),
                Err(_) => self.send_home(&mut effect)?,
            }
            claimed.extend(effect.stay().map(|(number, _)| number));
        }
        claimed.sort_unstable();
        self.stays.retain(|number, _| claimed.binary_search(number).is_ok());
        self.kits.sweep();
        result
    }

    /// Returns the limit that the effect has outgrown, if any.
    fn step_effect(&mut self, effect: &mut RemoteEffect) -> Result<Option<Error>, Error> {
        let Self { script, general, kits, stays, journal, .. } = self;
        let Some((number, journals)) = effect.stay() else { return Ok(None) };
        let kit = kits.get(effect.programs(), script)?;
        if journals == 0 {
            stays.insert(number, Stay::new(kit.blueprint.clone(), script)?);
        }
        let Some(stay) = stays.get_mut(&number) else {
            effect.leave();
            return Ok(None);
        };
        stay.take_reports(effect)?;
        let (taken, wants_bounds) = effect.take_journal(journal);
        stay.carry_out(journal, &mut Tools { script, general, kit })?;
        if !journal.orders.is_empty() || wants_bounds {
            stay.reports.owe(taken, wants_bounds);
        }
        stay.ask_for_report(general, script)?;
        // An effect that may go back to the CPU does so before it loses a birth.
        let with_foresight = !effect.insists_on_gpu();
        Ok(stay.resident().find_map(|(_, pool)| pool.check_room(with_foresight, script).err()))
    }

    /// Moves an effect to the CPU for good. This is the one case in which a frame waits.
    fn send_home(&mut self, effect: &mut RemoteEffect) -> Result<(), Error> {
        effect.keep_on_cpu();
        let Some(mut stay) = effect.stay().and_then(|(number, _)| self.stays.remove(&number)) else {
            return Ok(());
        };
        while stay.reports.are_due() {
            stay.ask_for_report(&self.general, &mut self.script)?;
            self.script.submit()?;
            self.script.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| Error::Lost)?;
            stay.take_reports(effect)?;
        }
        let brought = stay.bring_back(effect, &mut self.script);
        effect.leave();
        brought
    }
}
