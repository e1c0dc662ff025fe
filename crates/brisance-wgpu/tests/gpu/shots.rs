//! A library's effects, framed as `brisance render` frames them.

use brisance::raster::{Renderer, Scene};
use brisance::render::{Request, Show, When};
use brisance::{Camera, Image, Library, Settings, Spawn, World};
use brisance_wgpu::Stage;

/// An effect at the moment with the most to see.
pub struct Still<'a> {
    library: &'a Library,
    name: &'a str,
    camera: Camera,
    scene: Scene,
    time: f64,
}

impl<'a> Still<'a> {
    pub fn new(library: &'a Library, name: &'a str, ground: bool) -> Self {
        let mut show = Show::new(library, Settings::default());
        show.add(name, Spawn::at([0.0; 3]).seed(1)).unwrap();
        let request =
            Request { size: [192, 128], when: When::Still { at: None }, ground, ..Request::default() };
        let shot = show.plan(&request).unwrap();
        Self { library, name, camera: shot.camera(), scene: show.scene(&shot), time: shot.times.start }
    }

    fn world(&self) -> World {
        let mut world = World::new();
        let effect = world.add_compiled(self.library.compiled(self.name).unwrap());
        world.spawn(effect, Spawn::at([0.0; 3]).seed(1));
        world
    }

    /// The updates that reach its moment.
    fn steps(&self) -> impl Iterator<Item = f64> {
        let count = (self.time * 10.0).ceil().max(1.0);
        std::iter::repeat_n(self.time / count, count as usize)
    }

    /// The stage's picture of a CPU frame, and the software renderer's.
    pub fn drawn_by_both(&self, stage: &mut Stage) -> [Image; 2] {
        let mut world = self.world();
        self.steps().for_each(|step| world.update(step));
        let frame = world.frame(&self.camera);
        stage.draw(frame, &self.scene, self.library).unwrap();
        [
            stage.read().unwrap().clone(),
            Renderer::new().draw(&frame, &self.scene, self.library).unwrap().clone(),
        ]
    }
}
