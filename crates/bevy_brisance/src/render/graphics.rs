//! Brisance's renderer and GPU simulator, on Bevy's device.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use brisance::Backend;
use brisance_wgpu::{Error, Renderer, Simulator, Target};

use crate::simulation::{Simulation, State};

#[derive(Resource)]
pub struct Graphics {
    pub renderer: Renderer,
    /// `None` if all is simulated on the CPU.
    pub simulator: Option<Simulator>,
    /// On OpenGL wgpu cannot, and a multisampled attachment that allows it stays blank.
    pub can_copy_depth: bool,
    /// Whether it can, and any effect has soft particles.
    pub wants_scene_depth: bool,
    /// The revision of the stock that has been prepared, and the targets for which.
    revision: Option<u64>,
    targets: Vec<Target>,
    pub log: Log,
}

/// Says each thing once, since a fault comes back in every frame.
#[derive(Default)]
pub struct Log(HashSet<std::mem::Discriminant<Error>>);

impl Log {
    pub fn check<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result
            .inspect_err(|fault| {
                if self.0.insert(std::mem::discriminant(fault)) {
                    error!("effects are missing from the picture: {fault}");
                }
            })
            .ok()
    }
}

/// Runs again if Bevy replaces a lost device.
pub fn start(world: &mut World) {
    // The old simulator must let go of the effects before a new one takes them.
    world.remove_resource::<Graphics>();
    let device = world.resource::<RenderDevice>().wgpu_device().clone();
    let queue = wgpu::Queue::clone(world.resource::<RenderQueue>());
    let mut simulation = world.resource_mut::<Simulation>();
    let effects = &mut simulation.0.get().world;
    let backend = effects.settings().backend;
    let simulator = match (backend != Backend::Cpu).then(|| Simulator::new(&device, &queue, effects)) {
        Some(Err(fault)) if backend == Backend::Gpu => {
            error!("effects are simulated on the CPU: {fault}");
            None
        }
        simulator => simulator.and_then(Result::ok),
    };
    world.insert_resource(Graphics {
        renderer: Renderer::new(&device, &queue),
        simulator,
        can_copy_depth: device.adapter_info().backend != wgpu::Backend::Gl,
        wants_scene_depth: false,
        revision: None,
        targets: Vec::new(),
        log: Log::default(),
    });
}

pub fn simulate(mut simulation: ResMut<Simulation>, mut graphics: ResMut<Graphics>) {
    let (state, graphics) = (simulation.0.get(), &mut *graphics);
    state.step();
    if graphics.revision.replace(state.stock.revision) != Some(state.stock.revision) {
        graphics.take_stock(state);
    }
    if let Some(simulator) = &mut graphics.simulator {
        graphics.log.check(simulator.step(&mut state.world));
    }
}

impl Graphics {
    fn take_stock(&mut self, state: &State) {
        let world = &state.world;
        let mut passes = world.materials().iter().flat_map(|material| &material.passes);
        self.wants_scene_depth = self.can_copy_depth && passes.any(|pass| pass.soft > 0.0);
        self.targets.clear();
        if let Some(simulator) = self.simulator.as_mut().filter(|_| expects_gpu(state)) {
            world.effects().for_each(|effect| _ = self.log.check(simulator.prepare(world, effect)));
        }
    }

    /// Makes all that the loaded effects need in order to be drawn to a target, unless that has been done.
    pub fn prepare(&mut self, target: &Target, state: &State) {
        let State { world, stock, .. } = state;
        if self.targets.contains(target) {
            return;
        }
        self.targets.push(*target);
        self.log.check(self.renderer.prepare(target, world.materials(), world.models(), stock));
        if let Some(simulator) = self.simulator.as_mut().filter(|_| expects_gpu(state)) {
            for effect in world.effects() {
                self.log.check(simulator.prepare_drawing(world, effect, &mut self.renderer, target));
            }
        }
    }
}

fn expects_gpu(state: &State) -> bool {
    state.orders.settings.prepare_for_gpu || state.world.settings().backend == Backend::Gpu
}
