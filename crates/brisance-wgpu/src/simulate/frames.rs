//! The simulator's calls that concern drawing.

use brisance_sim::{Camera, EffectId, Filter, Frame, World};

use super::view::Viewer;
use super::{GpuSprites, Simulator};
use crate::{Error, GpuFrame, Renderer, Target};

impl Simulator {
    /// Compiles the render pipelines that draw an effect's GPU particles. [`Renderer::prepare`] does the rest.
    pub fn prepare_drawing(
        &mut self,
        world: &World,
        effect: EffectId,
        renderer: &mut Renderer,
        target: &Target,
    ) -> Result<(), Error> {
        let Some((programs, may_come)) = world.gpu_candidates(effect).filter(|_| !self.is_lost) else {
            return Ok(());
        };
        let (has_ribbons, ordered) = (
            programs.sprites.iter().any(|sprite| sprite.style.ribbon.is_some()),
            &self.general.ordered_source,
        );
        let is_unordered =
            !has_ribbons && programs.sprites.iter().all(|sprite| sprite.material.is_additive());
        for (index, sprite) in programs.sprites.iter().enumerate() {
            // A frame that has anything on the GPU to order is drawn from there whole.
            for material in [Some(&*sprite.material), None] {
                for with_ribbons in [false, has_ribbons] {
                    renderer.prepare_source(target, ordered, material, with_ribbons)?;
                }
            }
            if is_unordered && may_come[sprite.pool] {
                let (source, _) =
                    self.kits.get(programs, &self.script)?.direct_source(index, &self.script)?;
                renderer.prepare_source(target, source, Some(&sprite.material), false)?;
            }
        }
        Ok(())
    }

    /// In place of [`World::frame`]: everything that a camera sees, on the CPU and on the GPU.
    ///
    /// Its drawing must be submitted before the next step, and before `sprites` is used again.
    pub fn frame<'a>(
        &mut self,
        world: &'a mut World,
        camera: &Camera,
        sprites: &'a mut GpuSprites,
    ) -> Result<GpuFrame<'a>, Error> {
        self.frame_with(world, camera, &Filter::default(), sprites)
    }

    /// Like [`Simulator::frame`], with only some instances.
    pub fn frame_with<'a>(
        &mut self,
        world: &'a mut World,
        camera: &Camera,
        filter: &Filter,
        sprites: &'a mut GpuSprites,
    ) -> Result<GpuFrame<'a>, Error> {
        if !world.is_linked_to(&self.token) || world.remote_effects().any(|effect| effect.has_orders()) {
            self.step(world)?;
        }
        let had_stays = !self.stays.is_empty();
        let mut merges = match self.fill(world, camera, filter, sprites) {
            Err(_) if !world.insists_on_gpu() => {
                self.guard(world, |simulator, world| {
                    world.remote_effects().try_for_each(|mut effect| simulator.send_home(&mut effect))
                })?;
                false
            }
            filled => filled?,
        };
        if had_stays && self.stays.is_empty() {
            // Everything has gone back to the CPU meanwhile.
            merges = self.fill(world, camera, filter, sprites)?;
        }
        let (frame, _) = world.last_frame();
        let frame = Frame { batches: if merges { &[] } else { frame.batches }, ..frame };
        Ok(sprites.beside(frame))
    }

    /// Returns whether the device's batches draw the CPU's sprites too.
    fn fill(
        &mut self,
        world: &mut World,
        camera: &Camera,
        filter: &Filter,
        sprites: &mut GpuSprites,
    ) -> Result<bool, Error> {
        world.frame_with(camera, filter);
        let mut merges = false;
        if self.stays.is_empty() && !self.is_lost {
            *sprites = GpuSprites::default();
            return Ok(merges);
        }
        sprites.clear();
        self.guard(world, |Self { script, general, kits, stays, .. }, world| {
            let (frame, remote) = world.last_frame();
            let filled = sprites.fill(&frame, &remote, &mut Viewer { script, general, kits, stays });
            merges = script.submit().and(filled)?;
            Ok(())
        })?;
        Ok(merges)
    }
}
