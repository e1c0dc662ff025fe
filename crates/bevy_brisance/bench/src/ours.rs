//! A scene on Brisance, with every layer forced onto the GPU.

use std::sync::Arc;

use anyhow::Result;
use brisance::{
    Backend, Camera, EffectId, Image, Library, Model, Projection, Settings, Source, Spawn, World,
};
use brisance_wgpu::{Assets, GpuSprites, Options, Renderer, Simulator, Target, View};

use crate::measure::Engine;
use crate::rig::{FORMAT, Rig, attachment};
use crate::scene::{self, Population, Scene, Span};

/// Bevy's.
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Brisance {
    rig: Rig,
    scene: Scene,
    world: World,
    effect: EffectId,
    simulator: Simulator,
    sprites: GpuSprites,
    renderer: Renderer,
    view: View,
    camera: Camera,
    disc: Disc,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    frames: u32,
}

/// Answers to any texture's name.
struct Disc(Arc<Image>);

impl Assets for Disc {
    fn texture(&self, _: &str) -> Option<Arc<Image>> {
        Some(self.0.clone())
    }

    fn model(&self, _: &str) -> Option<Arc<Model>> {
        None
    }
}

fn script(population: Population) -> String {
    use scene::{CONE_DEGREES, DRAG, GRAVITY, PARTICLES_IN_A_SMALL_INSTANCE as BURST};
    let spawn = population.rate().map_or(format!("burst = {BURST}"), |rate| format!("rate = {rate}"));
    let ([shortest, longest], capacity) = (population.lifetime(), population.capacity());
    let ([slowest, fastest], [first, last]) = (scene::SPEED, scene::SIZES);
    let colors = scene::COLORS.map(|(life, color)| format!("[{life}, {color:?}]")).join(", ");
    format!(
        "format = 1
        [bench.layers.sparks]
        spawn = {{ {spawn} }}
        capacity = {capacity}
        lifetime = {{ min = {shortest}, max = {longest} }}
        direction = {{ cone = {CONE_DEGREES} }}
        speed = {{ min = {slowest}, max = {fastest} }}
        motion = [{{ gravity = {GRAVITY} }}, {{ drag = {DRAG} }}]
        size = {{ over_life = [[0, {first}], [1, {last}]] }}
        color = {{ over_life = [{colors}] }}
        sprite = {{ texture = 'builtin:disc', blend = 'add' }}"
    )
}

impl Brisance {
    pub fn new(scene: &Scene, rig: &Rig) -> Result<Self> {
        let library = Library::load(Source::memory("bench.fx.toml", script(scene.population)))?;
        let mut world = World::with_settings(Settings { backend: Backend::Gpu, ..Settings::default() });
        let simulator = Simulator::new(&rig.device, &rig.queue, &mut world)?;
        let eye = scene::EYE.as_dvec3();
        Ok(Self {
            effect: world.add(library.get("bench")?)?,
            world,
            simulator,
            sprites: GpuSprites::default(),
            renderer: Renderer::new(&rig.device, &rig.queue),
            view: View::new(Target { depth: Some(DEPTH), reversed_depth: true, ..Target::new(FORMAT) }),
            camera: Camera {
                projection: Projection::Perspective { fov: scene::FOV_DEGREES },
                viewport: rig.size,
                ..Camera::look_at(eye.into(), eye.with_z(0.0).into())
            },
            disc: Disc(Arc::new(scene::texture())),
            color: rig.target.create_view(&Default::default()),
            depth: attachment(&rig.device, rig.size, DEPTH).create_view(&Default::default()),
            rig: rig.clone(),
            scene: *scene,
            frames: 0,
        })
    }

    /// All that the simulator holds on the GPU.
    pub fn gpu_bytes(&self) -> u64 {
        self.simulator.statistics().bytes
    }

    fn draw(&mut self) -> Result<()> {
        let new_encoder = || self.rig.device.create_command_encoder(&Default::default());
        let (mut encoder, is_timed) = (new_encoder(), self.scene.span == Span::Draw);
        // As in Bevy, one pass clears and another draws.
        drop(self.begin_pass(
            &mut encoder,
            wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            wgpu::LoadOp::Clear(0.0),
        ));
        if is_timed {
            // The simulator's frame counts as drawing, since bevy_hanabi does that work in its vertex shader.
            encoder.write_timestamp(&self.rig.timestamps, 0);
            self.rig.queue.submit([std::mem::replace(&mut encoder, new_encoder()).finish()]);
        }
        let frame = self.simulator.frame(&mut self.world, &self.camera, &mut self.sprites)?;
        self.renderer.upload(&mut self.view, frame, &Options::default(), &self.disc)?;
        self.view.draw(&mut self.begin_pass(&mut encoder, wgpu::LoadOp::Load, wgpu::LoadOp::Load));
        if is_timed {
            encoder.write_timestamp(&self.rig.timestamps, 1);
        }
        self.rig.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: wgpu::LoadOp<wgpu::Color>,
        depth: wgpu::LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Store;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: color, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: depth, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

impl Engine for Brisance {
    fn frame(&mut self, is_drawn: bool) -> Result<()> {
        for (_, place) in self.scene.population.starts(self.frames) {
            self.world.spawn(self.effect, Spawn::at(place.as_dvec3()));
        }
        self.frames += 1;
        self.world.update(scene::TICK);
        if self.scene.span == Span::Simulation {
            self.simulator.time_next_step(&self.rig.timestamps, 0);
        }
        self.simulator.step(&mut self.world)?;
        if is_drawn { self.draw() } else { Ok(()) }
    }

    fn draw_and_count(&mut self) -> Result<u64> {
        self.simulator.wait(&mut self.world)?;
        anyhow::ensure!(self.world.has_gpu_particles(), "Brisance has left the effect on the CPU");
        self.draw()?;
        Ok(self.world.particle_count() as u64)
    }
}
