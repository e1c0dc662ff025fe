//! What the world shows: frames, lights, shakes, bounds and particles.

use std::sync::Arc;

use brisance_kernel::StandardFloats;

use super::World;
use crate::view::Shown;
use crate::{Bounds, Camera, Filter, Frame, InstanceId, Material, ModelUse, Particle, Shake, WorldLight};

impl World {
    /// Everything that a camera sees now. Call it once for each camera; it does not change the simulation.
    pub fn frame(&mut self, camera: &Camera) -> Frame<'_> {
        self.frame_with(camera, &Filter::default())
    }

    /// Like [`World::frame`], with only some instances.
    pub fn frame_with(&mut self, camera: &Camera, filter: &Filter) -> Frame<'_> {
        self.make_frame(camera, if self.settings.culling { Shown::InView } else { Shown::All }, filter)
    }

    fn make_frame(&mut self, camera: &Camera, shown: Shown, filter: &Filter) -> Frame<'_> {
        self.view.aim(camera, self.settings.space, self.conditions.time);
        self.view.frame(&mut self.systems, &mut self.workers, shown, filter)
    }

    /// The materials of all effects so far, as frames number them, for a renderer to prepare.
    pub fn materials(&self) -> &[Arc<Material>] {
        self.view.materials()
    }

    /// Likewise their models.
    pub fn models(&self) -> &[ModelUse] {
        self.view.models()
    }

    /// Every source of camera shake as it is now, for [`Camera::shaken`].
    pub fn shakes(&mut self) -> &[Shake] {
        let (_floats, space) = (StandardFloats::enter(), self.settings.space);
        self.shakes.clear();
        for system in &mut self.systems {
            system.purge(self.workers.simd());
            system.list_shakes(&mut self.workers.all[0], &mut self.shakes);
        }
        for Shake { position, offset, radius, turn } in &mut self.shakes {
            let unit = space.units_per_metre;
            *position = space.point_out((*position).into());
            (*offset, *radius, *turn) = (offset.map(|part| part * unit), *radius * unit, *turn / unit);
        }
        &self.shakes
    }

    /// Every light as it is now, without making a frame. Instances whose mask is 0 have none.
    pub fn lights(&mut self) -> &[WorldLight] {
        let _floats = StandardFloats::enter();
        self.lights.clear();
        for system in &mut self.systems {
            system.purge(self.workers.simd());
            system.list_lights(&mut self.workers.all[0], &mut self.lights);
        }
        &self.lights
    }

    /// A box that certainly holds the instance's sprites, as seen by any camera. `None` while it has none.
    ///
    /// It is measured once for all instances of the effect, so it is cheap but loose. It is infinite if
    /// a sprite's size or place depends on the camera.
    pub fn bounds(&mut self, id: InstanceId) -> Option<Bounds> {
        let (effect, simd) = (self.home(id)?, self.workers.simd());
        let bounds = self.view.bounds(effect, &mut self.systems[effect], id.slot as usize, simd)?;
        Some(self.settings.space.bounds_out(bounds))
    }

    /// The smallest box that holds the instance's quads as this camera sees them. It costs as much as a frame.
    pub fn exact_bounds(&mut self, id: InstanceId, camera: &Camera) -> Option<Bounds> {
        let shown = Shown::Only { effect: self.home(id)?, slot: id.slot as usize };
        self.make_frame(camera, shown, &Filter::default()).bounds()
    }

    /// The instance's particles in layers that have a sprite, layer by layer and oldest first.
    pub fn particles(&self, id: InstanceId) -> Vec<Particle> {
        let mut particles = Vec::new();
        self.visit_particles(id, |particle| particles.push(particle));
        particles
    }

    /// Like [`World::particles`], without holding them all at once.
    pub fn visit_particles(&self, id: InstanceId, mut visit: impl FnMut(Particle)) {
        if let Some(system) = self.system_of(id) {
            let (_floats, space) = (StandardFloats::enter(), self.settings.space);
            system.visit_particles(id.slot as usize, self.workers.simd(), |particle| {
                visit(Particle {
                    position: space.point_out(particle.position.into()),
                    velocity: space.vector_out(particle.velocity),
                    size: particle.size.map(|side| side * space.units_per_metre),
                    ..particle
                })
            });
        }
    }
}
