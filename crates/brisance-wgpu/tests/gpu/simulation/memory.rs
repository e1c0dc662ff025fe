//! What the simulator and the renderer hold does not grow as effects come, change and go.

use std::sync::Arc;

use brisance::{Backend, Camera, Image, Model, Spawn};
use brisance_wgpu::{Assets, GpuSprites, Scene, Stage};

use super::{Rig, effect};
use crate::gpu;

/// Gives the same image under every name.
struct Painted(Arc<Image>);

impl Assets for Painted {
    fn texture(&self, _: &str) -> Option<Arc<Image>> {
        Some(self.0.clone())
    }

    fn model(&self, _: &str) -> Option<Arc<Model>> {
        None
    }
}

#[test]
fn saves_spawns_and_removals_leave_nothing_behind() {
    let gpu = gpu();
    let (mut rig, mut stage) = (Rig::new(&gpu, Backend::Gpu), Stage::new(&gpu.device, &gpu.queue));
    let (mut sprites, camera) = (GpuSprites::default(), Camera { viewport: [16, 16], ..Camera::default() });
    // Each version has other kernels. Added light is drawn straight from the pools, with a pipeline of its own.
    let version = |round: u8, blend: &str| {
        let sprite = format!("sprite = {{ texture = 'a.png', blend = '{blend}' }}");
        effect(&format!(
            "[layers.a]\nspawn.rate = 3000\nlifetime = 0.05\nspeed = 'rand()'\nsize = 1.{round}1\n{sprite}"
        ))
    };
    let lasting = rig.world.add(&version(0, "add")).unwrap();
    let blended = brisance::compile(&version(0, "alpha")).unwrap();
    let held: Vec<_> = (0..12)
        .map(|round| {
            let assets = Painted(Image::from_fn(300, 300, |_, _| [round; 4]).into());
            rig.world.replace(lasting, &version(round, "add")).unwrap();
            let passing = rig.world.add_compiled(&blended);
            let instances = [lasting, passing].map(|effect| {
                let instance = rig.world.spawn(effect, Spawn::default());
                for _ in 0..10 {
                    rig.run(2);
                    let frame = rig.simulator.frame(&mut rig.world, &camera, &mut sprites).unwrap();
                    assert!(frame.sprite_count() > 0 && frame.frame.sprites.is_empty());
                    stage.draw(frame, &Scene::default(), &assets).unwrap();
                }
                instance
            });
            rig.world.kill(instances[0]);
            rig.world.remove(passing);
            rig.run(2);
            let own = rig.simulator.statistics();
            let hub = gpu.instance.generate_report().unwrap().hub;
            let objects =
                [hub.render_pipelines, hub.shader_modules, hub.buffers, hub.textures, hub.bind_groups];
            let objects = objects.map(|kind| kind.num_kept_from_user as u64);
            // Uploads that are still on their way differ from round to round, and are not held.
            let allocations = gpu.device.generate_allocator_report().unwrap().allocations;
            let kept = allocations.iter().filter(|allocation| !allocation.name.contains("Staging"));
            let room = kept.map(|allocation| allocation.size).sum();
            [&objects[..], &[own.pipelines as u64, own.bytes, room]].concat()
        })
        .collect();
    let most = |rounds: &[Vec<u64>], kind: usize| rounds.iter().map(|round| round[kind]).max();
    let is_flat = |kind| held[0][kind] > 0 && most(&held[6..], kind) <= most(&held[..6], kind);
    assert!((0..held[0].len()).all(is_flat), "{held:?}");
}
