//! A library's effects, played on either back end and drawn by either renderer.

use brisance::raster::{Renderer, Scene};
use brisance::render::{Request, Show, When};
use brisance::{Backend, Camera, Image, Library, Settings, Spawn, World};
use brisance_wgpu::{Gpu, GpuSprites, Simulator, Stage};

use crate::compare::{Tolerance, is_blank};

/// What keeps its pipelines from one world to the next.
pub struct Rig {
    pub stage: Stage,
    pub simulator: Simulator,
}

impl Rig {
    pub fn new(gpu: &Gpu) -> Self {
        let simulator = Simulator::new(&gpu.device, &gpu.queue, &mut World::new()).unwrap();
        Self { stage: Stage::new(&gpu.device, &gpu.queue), simulator }
    }
}

/// The same instances in two worlds, of which one is simulated on the GPU.
pub struct Twins<'a> {
    pub rig: &'a mut Rig,
    library: &'a Library,
    scene: Scene,
    on_cpu: World,
    pub on_gpu: World,
    sprites: GpuSprites,
}

impl<'a> Twins<'a> {
    pub fn new(rig: &'a mut Rig, library: &'a Library, scene: Scene) -> Self {
        let mut on_gpu = World::with_settings(Settings { backend: Backend::Gpu, ..Settings::default() });
        rig.simulator.attach(&mut on_gpu);
        Self { rig, library, scene, on_cpu: World::new(), on_gpu, sprites: GpuSprites::default() }
    }

    pub fn spawn(&mut self, name: &str, spawn: &Spawn) {
        for world in [&mut self.on_cpu, &mut self.on_gpu] {
            let effect = world.add_compiled(self.library.compiled(name).unwrap());
            world.spawn(effect, spawn.clone());
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        let steps = (seconds * 4.0).ceil().max(1.0);
        for _ in 0..steps as usize {
            self.on_cpu.update(seconds / steps);
            self.on_gpu.update(seconds / steps);
            self.rig.simulator.wait(&mut self.on_gpu).unwrap();
        }
    }

    pub fn in_software(&mut self, camera: &Camera) -> Image {
        Renderer::new().draw(&self.on_cpu.frame(camera), &self.scene, self.library).unwrap().clone()
    }

    /// The CPU's frame, drawn on the GPU.
    pub fn drawn(&mut self, camera: &Camera) -> Image {
        self.rig.stage.draw(self.on_cpu.frame(camera), &self.scene, self.library).unwrap();
        self.rig.stage.read().unwrap().clone()
    }

    /// The GPU's frame, drawn there.
    pub fn simulated(&mut self, camera: &Camera) -> Image {
        let frame = self.rig.simulator.frame(&mut self.on_gpu, camera, &mut self.sprites).unwrap();
        self.rig.stage.draw(frame, &self.scene, self.library).unwrap();
        self.rig.stage.read().unwrap().clone()
    }
}

/// Frames an effect as `brisance render` does, and says how the GPU's two pictures of it are wrong.
/// `None` if there is nothing to see.
pub fn faults(rig: &mut Rig, library: &Library, name: &str, ground: bool) -> Option<Vec<String>> {
    let (mut show, spawn) = (Show::new(library, Settings::default()), Spawn::at([0.0; 3]).seed(1));
    show.add(name, spawn.clone()).unwrap();
    let request = Request { size: [192, 128], when: When::Still { at: None }, ground, ..Request::default() };
    let shot = show.plan(&request).unwrap();
    let scene = Scene { smooth_edges: false, ..show.scene(&shot) };
    let (mut twins, camera) = (Twins::new(rig, library, scene), shot.camera());
    twins.spawn(name, &spawn);
    twins.advance(shot.times.start);
    let expected = Some(twins.in_software(&camera)).filter(|image| !is_blank(image))?;
    let pictures = [("drawn", twins.drawn(&camera)), ("simulated", twins.simulated(&camera))];
    let fault =
        |(how, found): &(_, Image)| Tolerance::EFFECTS.fault(&format!("{name} {how}"), found, &expected);
    Some(pictures.iter().filter_map(fault).collect())
}
