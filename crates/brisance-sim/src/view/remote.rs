//! Describes a frame's sprites that are on the GPU.

use super::View;
use crate::language::Uniform;
use crate::offload::{RemoteFrame, RemoteLayer};
use crate::runtime::System;

impl View {
    pub fn remote_frame<'a>(&'a self, systems: &'a [System]) -> RemoteFrame<'a> {
        let (layout, mut layers) = (&self.layout, Vec::new());
        for ((effect, system), destinations) in self.effects.iter().zip(systems).zip(&layout.destinations) {
            let Some(stay) = system.stay().filter(|_| !effect.shown.is_empty()) else { continue };
            let mut uniforms = system.instances.uniforms;
            uniforms[Uniform::Style as usize] = effect.first_style;
            for (index, (sprite, destination)) in system.programs.sprites.iter().zip(destinations).enumerate()
            {
                if system.is_resident(sprite.pool) {
                    layers.push(RemoteLayer {
                        stay,
                        sprite: index,
                        uniforms,
                        rows: &system.instances.rows,
                        runs: &destination.cursors,
                        keyed: sprite.keyed && !effect.unordered,
                        backwards: destination.backwards,
                        material: effect.styles[index].material,
                    });
                }
            }
        }
        RemoteFrame {
            ordered: layout.ordered,
            layers,
            runs: &layout.remote_runs,
            batches: &self.joint_batches,
        }
    }
}
