//! Effects that play together, and the drawing of them.

use std::ops::ControlFlow;

use brisance_effect::{Audio, ColorSpace, Effect, Image, Layer};
use brisance_raster::{Light, Renderer, Scene};
use brisance_sim::{Camera, CompiledEffect, Frame, InstanceId, Settings, Spawn, World};

use super::framing::Budget;
#[cfg(feature = "gpu")]
use super::gpu::Projector;
use super::{Error, Output, Request, Shot, framing, mix, output};
use crate::Library;

/// The work of a birth, and of a sprite or mesh in a frame, beside that of moving a particle for 1/60 s.
const BIRTH_WORK: u64 = 8;
const FRAME_WORK: u64 = 10;

/// Instances of a library's effects that all start at time 0.
pub struct Show<'a> {
    pub(super) library: &'a Library,
    pub(super) settings: Settings,
    /// The name of each of the cast.
    pub(super) names: Vec<String>,
    pub(super) cast: Vec<(CompiledEffect, Spawn)>,
    /// The same without their glare, for framing.
    subjects: Vec<(CompiledEffect, Spawn)>,
    color_space: ColorSpace,
    hdr: bool,
    renderer: Renderer,
    #[cfg(feature = "gpu")]
    projector: Option<Projector>,
    /// Whether any layer has a sprite or a mesh, whether any has a light, and whether any has a sound.
    has_bodies: bool,
    has_lights: bool,
    has_sounds: bool,
}

/// One playing of a show.
pub(super) struct Playback {
    pub world: World,
    instances: Vec<InstanceId>,
    pub time: f64,
    /// The work done, apart from births.
    work: u64,
}

impl Playback {
    pub fn advance_to(&mut self, time: f64) {
        self.advance_while(time, |_| true);
    }

    /// Advances for as long as its [work](Self::work) is allowed, and tells whether it got there.
    pub fn advance_while(&mut self, time: f64, allows: impl Fn(u64) -> bool) -> bool {
        if !allows(self.work()) {
            return false;
        }
        // At time 0, a warm-up has already run.
        self.world.update(0.0);
        while self.time < time && allows(self.work()) {
            let next = time.min(self.time + 1.0);
            self.world.update(next - self.time);
            self.work += (self.world.particle_count() as f64 * (next - self.time) * 60.0) as u64;
            self.time = next;
        }
        self.time >= time
    }

    /// The world's frame, which counts as work.
    pub fn frame(&mut self, camera: &Camera) -> Frame<'_> {
        let frame = self.world.frame(camera);
        self.work += (frame.sprites.len() + frame.meshes.len()) as u64 * FRAME_WORK;
        frame
    }

    /// About what it has cost so far. The unit is moving one particle for 1/60 s.
    pub fn work(&self) -> u64 {
        let born = self.instances.iter().map(|instance| self.world.counters(instance.effect()).born);
        self.work + born.sum::<u64>() * BIRTH_WORK
    }

    /// The shot's camera, as it is shaken now.
    pub fn camera(&mut self, shot: &Shot) -> Camera {
        match self.world.shakes() {
            shakes @ [_, ..] if shot.shake => shot.camera().shaken(shakes),
            _ => shot.camera(),
        }
    }

    /// Hands over what it sees at each of the shot's moments.
    pub fn follow<E>(mut self, shot: &Shot, mut take: impl FnMut(&Frame) -> Result<(), E>) -> Result<(), E> {
        shot.times.moments().try_for_each(|time| {
            self.advance_to(time);
            let camera = self.camera(shot);
            take(&self.world.frame(&camera))
        })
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
        Self {
            library,
            settings,
            names: Vec::new(),
            cast: Vec::new(),
            subjects: Vec::new(),
            color_space: ColorSpace::Stored,
            hdr: false,
            renderer,
            #[cfg(feature = "gpu")]
            projector: None,
            has_bodies: false,
            has_lights: false,
            has_sounds: false,
        }
    }

    /// Has [`play`](Self::play), [`play_light`](Self::play_light) and [`save`](Self::save) draw on a GPU, and
    /// simulate there as [`Settings::backend`] says. Shots are still planned on the CPU.
    #[cfg(feature = "gpu")]
    pub fn use_gpu(&mut self, device: &crate::gpu::wgpu::Device, queue: &crate::gpu::wgpu::Queue) {
        self.projector = Some(Projector::new(device, queue));
    }

    /// Adds an instance of one of the library's effects.
    ///
    /// The show is blended in linear light if any of its effects prefers that, and likewise without clamping.
    pub fn add(&mut self, name: &str, spawn: Spawn) -> Result<(), crate::Error> {
        let (effect, compiled) = (self.library.get(name)?, self.library.compiled(name)?);
        let is_glare = |layer: &Layer| layer.glare;
        if !effect.layers.values().all(is_glare) {
            let subject = effect.layers.values().any(is_glare).then(|| without_glare(effect)).flatten();
            self.subjects.push((subject.unwrap_or_else(|| compiled.clone()), spawn.clone()));
        }
        self.names.push(name.into());
        self.cast.push((compiled.clone(), spawn));
        if effect.color_space == ColorSpace::Linear {
            self.color_space = ColorSpace::Linear;
        }
        self.hdr |= effect.hdr;
        for layer in effect.layers.values() {
            let passes = layer.sprite.iter().flat_map(|sprite| sprite.resolved_passes());
            for name in passes.flat_map(|pass| pass.textures).flat_map(|stage| stage.images) {
                crate::textures::prepare(&name, self.settings.threads);
            }
            self.has_bodies |= layer.sprite.is_some() || layer.mesh.is_some();
            self.has_lights |= layer.light.is_some();
            self.has_sounds |= layer.sound.is_some();
        }
        Ok(())
    }

    /// Chooses what the request leaves open, by playing the effects and looking at them.
    ///
    /// The choices are round numbers. A request that names them gives the same shot.
    pub fn plan(&mut self, request: &Request) -> Result<Shot, Error> {
        self.plan_within(request, &mut Budget::new())
    }

    pub(super) fn plan_within(&mut self, request: &Request, budget: &mut Budget) -> Result<Shot, Error> {
        request.check()?;
        // Glare is framed only where there is nothing else.
        let subjects = if self.subjects.is_empty() { &self.cast } else { &self.subjects }.clone();
        let cast = std::mem::replace(&mut self.cast, subjects);
        let shot = framing::plan(self, request, budget);
        self.cast = cast;
        let shot = shot?;
        shot.times.check(shot.size)?;
        Ok(Shot { film: request.film, ..shot })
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

    /// The same, as amounts of light before tone mapping.
    pub fn play_light<E: From<Error>>(
        &mut self,
        shot: &Shot,
        mut take: impl FnMut(Light) -> Result<(), E>,
    ) -> Result<(), E> {
        shot.times.check(shot.size)?;
        let (playback, scene) = (self.start(), self.scene(shot));
        #[cfg(feature = "gpu")]
        if let Some(projector) = &mut self.projector {
            return projector.follow(playback, self.settings.backend, shot, |stage, frame| {
                take(stage.draw_light(frame, &scene, self.library).map_err(Error::from)?)
            });
        }
        playback.follow(shot, |frame| {
            take(self.renderer.draw_light(frame, &scene, self.library).map_err(Error::from)?)
        })
    }

    /// For moments picked out of a shot that has been checked.
    pub(super) fn play_unchecked<E: From<Error>>(
        &mut self,
        shot: &Shot,
        mut take: impl FnMut(&Image) -> Result<(), E>,
    ) -> Result<(), E> {
        let (playback, scene) = (self.start(), self.scene(shot));
        #[cfg(feature = "gpu")]
        if let Some(projector) = &mut self.projector {
            return projector.follow(playback, self.settings.backend, shot, |stage, frame| {
                stage.draw(frame, &scene, self.library).map_err(Error::from)?;
                take(stage.read().map_err(Error::from)?)
            });
        }
        playback
            .follow(shot, |frame| take(self.renderer.draw(frame, &scene, self.library).map_err(Error::from)?))
    }

    /// Writes the shot's pictures, and then shows each to `progress`. On failure no file has changed.
    pub fn save(
        &mut self,
        shot: &Shot,
        output: &Output,
        mut progress: impl FnMut(&Image),
    ) -> Result<(), Error> {
        self.save_unless_cancelled(shot, output, |image| {
            progress(image);
            ControlFlow::Continue(())
        })
    }

    /// The same, but `progress` may break off the work. That gives [`Error::Cancelled`], and changes no file.
    pub fn save_unless_cancelled(
        &mut self,
        shot: &Shot,
        output: &Output,
        mut progress: impl FnMut(&Image) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        output::save(self, shot, output, &mut progress)
    }

    /// The effects' sounds as the shot's camera hears them, in stereo, turned down if they would clip.
    ///
    /// The mix begins with the first picture, and runs past the last until its sounds have rung out. For a
    /// still it holds the whole of the effects.
    pub fn mix(&self, shot: &Shot) -> Result<Audio, Error> {
        shot.times.check(shot.size)?;
        mix::mix(self, shot)
    }

    pub(super) fn has_sounds(&self) -> bool {
        self.has_sounds
    }

    /// Whether there are lights, and nothing for them to fall on.
    pub(super) fn is_only_light(&self) -> bool {
        self.has_lights && !self.has_bodies
    }

    pub(super) fn start(&self) -> Playback {
        self.start_with(self.settings.clone())
    }

    /// Its frames hold every sprite, wherever the camera looks.
    pub(super) fn start_unculled(&self) -> Playback {
        self.start_with(Settings { culling: false, ..self.settings.clone() })
    }

    pub(super) fn start_with(&self, settings: Settings) -> Playback {
        let mut world = World::with_settings(settings);
        let spawn = |(effect, spawn): &(CompiledEffect, Spawn)| {
            let effect = world.add_compiled(effect);
            world.spawn(effect, spawn.clone())
        };
        let instances = self.cast.iter().map(spawn).collect();
        Playback { world, instances, time: 0.0, work: 0 }
    }

    /// A frame, for framing: pools of light count only where there is nothing else.
    pub(super) fn sketch(&mut self, frame: Frame, shot: &Shot) -> Result<&Image, Error> {
        let lights = if self.is_only_light() { frame.lights } else { &[] };
        let scene = Scene { smooth_edges: false, ..self.scene(shot) };
        Ok(self.renderer.draw(&Frame { lights, ..frame }, &scene, self.library)?)
    }

    pub(super) fn draw(&mut self, frame: &Frame, shot: &Shot) -> Result<&Image, Error> {
        Ok(self.renderer.draw(frame, &self.scene(shot), self.library)?)
    }

    /// What the effects are drawn over in a shot, and how.
    pub fn scene(&self, shot: &Shot) -> Scene {
        Scene {
            color_space: self.color_space,
            hdr: self.hdr,
            background: shot.background,
            ambient: [shot.ambient; 3],
            ground: shot.ground_at(self.settings.ground.unwrap_or(0.0)),
            film: shot.film,
            smooth_edges: true,
            ..Scene::default()
        }
    }
}

/// Random numbers follow the names of layers, so the other layers play exactly as they did.
fn without_glare(effect: &Effect) -> Option<CompiledEffect> {
    let mut effect = effect.clone();
    for layer in effect.layers.values_mut().filter(|layer| layer.glare) {
        (layer.sprite, layer.mesh) = (None, None);
    }
    brisance_sim::compile(&effect).ok()
}
