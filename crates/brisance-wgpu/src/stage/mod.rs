//! Whole pictures, as the software renderer draws them.

mod film;
mod readback;

use std::sync::Arc;

use brisance_effect::{ColorSpace, Image};
use brisance_raster::shared::{Developer, Floor};
use brisance_raster::{Assets, Film, Light, Scene};
use brisance_sim::{Material, ModelUse};
use glam::{Vec3, Vec4};
use wgpu::{Features, TextureFormat};

use crate::draw::screen::{Canvas, Groups, Step};
use crate::draw::shader::EYE;
use crate::link::Shape;
use crate::{Attachments, Error, GpuFrame, Options, Renderer, Statistics, Target, View};
use film::{DEVELOP, Darkroom, KEEP_LIGHT};
use readback::Readback;

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SIXTEEN_BITS: Features =
    Features::TEXTURE_FORMAT_16BIT_NORM.union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
const GROUND: &[&str] = &[EYE, include_str!("ground.wgsl")];

/// Draws whole pictures into a texture of its own: a [`Scene`]'s background and ground, the effects, and its film.
pub struct Stage {
    renderer: Renderer,
    view: View,
    shows_overdraw: bool,
    /// What was drawn over each of the scene's backgrounds.
    layers: [Option<wgpu::TextureView>; 2],
    depth: Option<wgpu::TextureView>,
    floor: Option<wgpu::Buffer>,
    groups: Groups,
    darkroom: Darkroom,
    picture: Option<wgpu::TextureView>,
    light: Option<wgpu::TextureView>,
    readback: Readback,
    image: Image,
    lights: [Vec<Vec3>; 2],
    statistics: Statistics,
}

impl Stage {
    /// None of these is needed. With them, fragments blend in 32-bit floats and 16-bit integers rather than in
    /// 16-bit floats and 10-bit integers, and thin sprites that blend by their colour fade exactly.
    pub const FEATURES: Features =
        Features::FLOAT32_BLENDABLE.union(SIXTEEN_BITS).union(Features::DUAL_SOURCE_BLENDING);

    /// A stage with a [`Renderer`] of its own.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            renderer: Renderer::new(device, queue),
            view: View::new(Target::new(TextureFormat::Rgba16Float)),
            shows_overdraw: false,
            layers: [None, None],
            depth: None,
            floor: None,
            groups: Groups::default(),
            darkroom: Darkroom::default(),
            picture: None,
            light: None,
            readback: Readback::default(),
            image: Image::default(),
            lights: Default::default(),
            statistics: Statistics::default(),
        }
    }

    /// What the effects of a scene are drawn into.
    pub fn target(&self, scene: &Scene) -> Target {
        let has = |features| self.renderer.link.device.features().contains(features);
        let format = match scene.ceiling() > 1.0 {
            true if has(Features::FLOAT32_BLENDABLE) => TextureFormat::Rgba32Float,
            true => TextureFormat::Rgba16Float,
            false if has(SIXTEEN_BITS) => TextureFormat::Rgba16Unorm,
            false => TextureFormat::Rgb10a2Unorm,
        };
        let Scene { color_space, smooth_thin, .. } = *scene;
        Target { depth: Some(DEPTH), reversed_depth: true, color_space, smooth_thin, ..Target::new(format) }
    }

    /// As [`Renderer::prepare`], and for the scene's ground and film too.
    pub fn prepare(
        &mut self,
        scene: &Scene,
        materials: &[Arc<Material>],
        models: &[ModelUse],
        assets: &dyn Assets,
    ) -> Result<(), Error> {
        let target = self.target(scene);
        self.renderer.prepare(&target, materials, models, assets)?;
        for step in film::steps(scene).chain(scene.ground.map(|_| ground(&target))) {
            self.renderer.steps.get(&mut self.renderer.link, step)?;
        }
        Ok(())
    }

    /// Submits the drawing of a frame at the size of its camera's viewport, and does not wait for it.
    ///
    /// The texture is `Rgba8Unorm`, with sRGB values and straight alpha. It is the same one until the size changes.
    pub fn draw<'a>(
        &mut self,
        frame: impl Into<GpuFrame<'a>>,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<&wgpu::TextureView, Error> {
        let (frame, scene) = (frame.into(), self.shown(scene));
        let shape = Shape::new(frame.frame.camera.viewport, TextureFormat::Rgba8Unorm).copied();
        let mut encoder = self.encode(frame, &scene, assets)?;
        let picture = self.renderer.link.fit(&mut self.picture, "the picture", shape)?;
        self.darkroom.finish(&mut self.renderer, &mut encoder, DEVELOP, &picture, 0)?;
        self.renderer.link.queue.submit([encoder.finish()]);
        self.statistics = Statistics { draws: self.view.statistics().draws, ..self.renderer.link.spent };
        Ok(self.picture.insert(picture))
    }

    /// Waits for the last picture, and reads it back.
    pub fn read(&mut self) -> Result<&Image, Error> {
        let picture = self.picture.as_ref().ok_or(Error::Usage("no picture has been drawn"))?.texture();
        (self.image.width, self.image.height) = (picture.width(), picture.height());
        self.image.rgba.clear();
        self.readback.rows(&mut self.renderer.link, picture, |row| self.image.rgba.extend(row))?;
        Ok(&self.image)
    }

    /// Draws a frame and reads it back as amounts of light. The scene's tone map plays no part.
    pub fn draw_light<'a>(
        &mut self,
        frame: impl Into<GpuFrame<'a>>,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<Light<'_>, Error> {
        let (frame, scene) = (frame.into(), self.shown(scene).untoned());
        self.draw(frame, &scene, assets)?;
        let shape = Shape::new(frame.frame.camera.viewport, TextureFormat::Rgba32Float).copied();
        let light = self.renderer.link.fit(&mut self.light, "the picture's light", shape)?;
        for (layer, pixels) in (0..).zip(&mut self.lights).take(Developer::all(&scene).count()) {
            let mut encoder = self.renderer.link.device.create_command_encoder(&Default::default());
            self.darkroom.finish(&mut self.renderer, &mut encoder, KEEP_LIGHT, &light, layer)?;
            self.renderer.link.queue.submit([encoder.finish()]);
            pixels.clear();
            self.readback.rows(&mut self.renderer.link, light.texture(), |row| {
                pixels.extend(
                    row.as_chunks::<16>()
                        .0
                        .iter()
                        .map(|&pixel| Vec4::from_array(bytemuck::cast(pixel)).truncate()),
                );
            })?;
        }
        self.read()?;
        Ok(Light::new(&self.image, self.lights.each_ref().map(|layer| &layer[..]), &scene))
    }

    /// Has pictures show only their [overdraw](Options::overdraw), over black.
    pub fn set_overdraw(&mut self, overdraw: bool) {
        self.shows_overdraw = overdraw;
    }

    /// What the last picture cost.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Its renderer.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    fn shown(&self, scene: &Scene) -> Scene {
        let plain = Scene {
            color_space: ColorSpace::Stored,
            film: Film::CRISP,
            smooth_thin: false,
            ..Scene::default()
        };
        if self.shows_overdraw { plain } else { *scene }
    }

    /// All but the last step of the film.
    fn encode(
        &mut self,
        frame: GpuFrame,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<wgpu::CommandEncoder, Error> {
        let (camera, target) = (frame.frame.camera, self.target(scene));
        let floor = scene.ground.and_then(|ground| Some((ground.floor(scene, &camera)?, ground.radius)));
        let options = Options { overdraw: self.shows_overdraw, ..Options::lit_as(scene) };
        self.view.set_target(target);
        self.renderer.upload_over(
            &mut self.view,
            frame,
            &options,
            assets,
            floor.map(|floor| floor.0.centre.y),
        )?;
        if let Some((floor, radius)) = floor {
            self.write_floor(floor, radius, scene)?;
        }

        self.groups.next_frame();
        let link = &mut self.renderer.link;
        let mut encoder = link.device.create_command_encoder(&Default::default());
        let depth = link.fit(&mut self.depth, "the picture's depths", Shape::new(camera.viewport, DEPTH))?;
        for ((index, layer), developer) in (0..).zip(&mut self.layers).zip(Developer::all(scene)) {
            let Renderer { link, steps, .. } = &mut self.renderer;
            let color =
                link.fit(layer, "the picture", Shape::new(camera.viewport, target.format).copied())?;
            let canvas =
                Canvas { depth: Some(&depth), clear: Some(developer.clear), ..Canvas::fresh(&color) };
            let mut pass = canvas.begin(&mut encoder);
            if floor.is_some() {
                let inputs = [&self.view.memory.eye, &self.view.memory.lamps, &self.floor].map(Into::into);
                let pipeline = steps.get(link, ground(&target))?;
                self.groups.run(link, &mut pass, &pipeline, &inputs, index);
            }
            drop(pass);
            let attachments = Attachments { color: &color, resolve: None, depth: Some(&depth) };
            self.renderer.render(&mut self.view, &mut encoder, &attachments)?;
        }
        self.darkroom.start(&mut self.renderer, &mut encoder, &self.layers, scene)?;
        Ok(encoder)
    }

    /// As `ground.wgsl` reads it.
    fn write_floor(&mut self, floor: Floor, radius: f32, scene: &Scene) -> Result<(), Error> {
        let mut backgrounds = Developer::all(scene).map(|developer| developer.clear);
        let rows: [[f32; 4]; 7] = [
            floor.centre.extend(radius).into(),
            floor.grid_shift.extend(Floor::DEPTH_BIAS).into(),
            floor.shade.with_w(scene.background.is_some().into()).into(),
            floor.reflectance.into(),
            bytemuck::cast(floor.lines),
            backgrounds.next().unwrap_or_default(),
            backgrounds.next().unwrap_or_default(),
        ];
        let link = &mut self.renderer.link;
        let buffer =
            link.reserve(&mut self.floor, "the ground", size_of_val(&rows), wgpu::BufferUsages::UNIFORM)?;
        link.write(buffer, 0, bytemuck::bytes_of(&rows));
        Ok(())
    }
}

fn ground(target: &Target) -> Step {
    Step { depth: target.depth, ..Step::new(GROUND, "paint_ground", target.format) }
}
