//! Effects that play together, and the drawing of them.

use brisance_effect::{ColorSpace, Image};
use brisance_raster::{Renderer, Scene};
use brisance_sim::{Camera, CompiledEffect, InstanceId, Settings, Spawn, World};

use super::{Error, Output, Request, Shot, framing, output};
use crate::Library;

/// Instances of a library's effects that all start at time 0.
pub struct Show<'a> {
    library: &'a Library,
    settings: Settings,
    cast: Vec<(&'a CompiledEffect, Spawn)>,
    color_space: ColorSpace,
    renderer: Renderer,
}

/// One playing of a show.
pub(super) struct Playback {
    pub world: World,
    instances: Vec<InstanceId>,
    time: f64,
}

impl Playback {
    pub fn advance_to(&mut self, time: f64) {
        while self.time < time {
            let next = time.min(self.time + 1.0);
            self.world.update(next - self.time);
            self.time = next;
        }
    }

    pub fn is_finished(&self) -> bool {
        !self.instances.iter().any(|&instance| self.world.is_alive(instance))
    }
}

impl<'a> Show<'a> {
    /// An empty show. Pictures are drawn on as many threads as the settings give the simulation.
    pub fn new(library: &'a Library, settings: Settings) -> Self {
        let renderer = Renderer::with_threads(settings.threads);
        let settings = Settings { max_catch_up: settings.max_catch_up.max(2.0), ..settings };
        Self { library, settings, cast: Vec::new(), color_space: ColorSpace::Stored, renderer }
    }

    /// Adds an instance of one of the library's effects.
    ///
    /// The show is blended in linear light if any of its effects prefers that.
    pub fn add(&mut self, name: &str, spawn: Spawn) -> Result<(), crate::Error> {
        self.cast.push((self.library.compiled(name)?, spawn));
        if self.library.get(name)?.color_space == ColorSpace::Linear {
            self.color_space = ColorSpace::Linear;
        }
        Ok(())
    }

    /// Chooses what the request leaves open, by playing the effects and looking at them.
    ///
    /// The choices are round numbers. A request that names them gives the same shot.
    pub fn plan(&mut self, request: &Request) -> Result<Shot, Error> {
        request.check()?;
        let shot = framing::plan(self, request)?;
        shot.times.check(shot.size)?;
        Ok(shot)
    }

    /// Plays the effects from their start, and hands each of the shot's pictures over in turn.
    pub fn play<E: From<Error>>(
        &mut self,
        shot: &Shot,
        take: impl FnMut(&Image) -> Result<(), E>,
    ) -> Result<(), E> {
        shot.times.check(shot.size)?;
        self.play_unchecked(shot, take)
    }

    /// For moments picked out of a shot that has been checked.
    pub(super) fn play_unchecked<E: From<Error>>(
        &mut self,
        shot: &Shot,
        mut take: impl FnMut(&Image) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut playback, camera) = (self.start(), shot.camera());
        for time in shot.times.moments() {
            playback.advance_to(time);
            take(self.draw(&mut playback, &camera, shot)?)?;
        }
        Ok(())
    }

    /// Writes the shot's pictures, and then shows each to `progress`. On failure no file has changed.
    pub fn save(
        &mut self,
        shot: &Shot,
        output: &Output,
        mut progress: impl FnMut(&Image),
    ) -> Result<(), Error> {
        output::save(self, shot, output, &mut progress)
    }

    pub(super) fn start(&self) -> Playback {
        self.start_with(self.settings.clone())
    }

    /// Its frames hold every sprite, wherever the camera looks.
    pub(super) fn start_unculled(&self) -> Playback {
        self.start_with(Settings { culling: false, ..self.settings.clone() })
    }

    fn start_with(&self, settings: Settings) -> Playback {
        let mut world = World::with_settings(settings);
        let spawn = |(effect, spawn): &(&CompiledEffect, Spawn)| {
            let effect = world.add_compiled(effect);
            world.spawn(effect, spawn.clone())
        };
        let instances = self.cast.iter().map(spawn).collect();
        Playback { world, instances, time: 0.0 }
    }

    /// The playback as it stands, in the shot's surroundings.
    pub(super) fn draw(
        &mut self,
        playback: &mut Playback,
        camera: &Camera,
        shot: &Shot,
    ) -> Result<&Image, Error> {
        let scene = Scene {
            color_space: self.color_space,
            background: shot.background,
            ambient: [shot.ambient; 3],
            ..Scene::default()
        };
        Ok(self.renderer.draw(&playback.world.frame(camera), &scene, self.library)?)
    }
}
