//! Exposure, bloom and tone mapping.

use brisance_effect::ColorSpace;
use brisance_raster::Scene;
use brisance_raster::shared::{Developer, Excess, halved, weights};
use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat;

use crate::draw::screen::{Canvas, Groups, Input, Step};
use crate::draw::shader::COLOR;
use crate::link::{Shape, size_of_view};
use crate::{Error, Renderer};

const FILM: &[&str] = &[COLOR, include_str!("film.wgsl")];
const GLOW: TextureFormat = TextureFormat::Rgba16Float;

/// Adds the coarser levels' glow to a level times its weight.
const WEIGHING: Option<wgpu::BlendState> = {
    let (src_factor, dst_factor) = (wgpu::BlendFactor::One, wgpu::BlendFactor::Constant);
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE })
};

pub const DEVELOP: Step = Step::new(FILM, "develop", TextureFormat::Rgba8Unorm);
pub const KEEP_LIGHT: Step = Step::new(FILM, "keep_light", TextureFormat::Rgba32Float);
const HALVE_EXCESS: Step = Step::new(FILM, "halve_excess", GLOW);
const HALVE_ROWS: Step = Step::new(FILM, "halve_rows", GLOW);
const HALVE_COLUMNS: Step = Step::new(FILM, "halve_columns", GLOW);
const DOUBLE_GLOW: Step = Step { blend: WEIGHING, ..Step::new(FILM, "double_glow", GLOW) };
const NO_GLOW: Step = Step { blend: WEIGHING, ..Step::new(FILM, "no_glow", GLOW) };

/// Those that a scene's pictures take.
pub fn steps(scene: &Scene) -> impl Iterator<Item = Step> {
    let blooms = scene.film.bloom_in(scene.color_space) > 0.0;
    let bloom = [HALVE_EXCESS, HALVE_ROWS, HALVE_COLUMNS, DOUBLE_GLOW, NO_GLOW];
    bloom.into_iter().filter(move |_| blooms).chain([DEVELOP])
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Film {
    curve: [f32; 5],
    knee: f32,
    gain: f32,
    grey: f32,
    glows_from: f32,
    cut_off_at: f32,
    taken: f32,
    blooms: u32,
    decodes: u32,
    encodes: u32,
}

impl Film {
    /// With this share of the excess light spread by bloom.
    fn new(developer: &Developer, grey: Option<Developer>, spread: f32) -> Self {
        let ([glows_from, cut_off_at], taken) = match Excess::new(developer) {
            Excess::Above(white) => ([white, 0.0], spread),
            Excess::Lost(range) => (range, 0.0),
        };
        Self {
            curve: developer.curve(),
            knee: developer.knee().unwrap_or(0.0),
            gain: developer.gain,
            grey: grey.map_or(0.0, |grey| grey.shown[0]),
            glows_from,
            cut_off_at,
            taken,
            blooms: (spread > 0.0).into(),
            decodes: (developer.space == ColorSpace::Stored && !developer.stays_encoded).into(),
            encodes: (!developer.stays_encoded).into(),
        }
    }
}

#[derive(Default)]
struct Level {
    /// The finer level at half its width.
    narrow: Option<wgpu::TextureView>,
    glow: Option<wgpu::TextureView>,
    weight: f32,
}

#[derive(Default)]
pub struct Darkroom {
    film: Option<wgpu::Buffer>,
    /// From half the picture's size down.
    levels: Vec<Level>,
    groups: Groups,
    /// Of the last step.
    inputs: Vec<Input>,
}

impl Darkroom {
    /// Sets the film up for what was drawn over each of the scene's backgrounds, and encodes the bloom.
    pub fn start(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        layers: &[Option<wgpu::TextureView>; 2],
        scene: &Scene,
    ) -> Result<(), Error> {
        let mut developers = Developer::all(scene);
        let (Some(developer), [Some(picture), over_grey]) = (developers.next(), layers) else {
            return Ok(());
        };
        let share = scene.film.bloom_in(scene.color_space);
        let weights = || weights(size_of_view(picture)[1] as usize).filter(|_| share > 0.0);
        self.levels.resize_with(weights().count(), Level::default);
        self.levels.iter_mut().zip(weights()).for_each(|(level, weight)| level.weight = weight * share);

        let film =
            Film::new(&developer, developers.next(), self.levels.iter().map(|level| level.weight).sum());
        let buffer = renderer.link.reserve(
            &mut self.film,
            "the film",
            size_of::<Film>(),
            wgpu::BufferUsages::UNIFORM,
        )?;
        renderer.link.write(buffer, 0, bytemuck::bytes_of(&film));
        self.groups.next_frame();
        let glow = self.bloom(renderer, encoder, picture)?;
        self.inputs.clear();
        self.inputs.push((&self.film).into());
        self.inputs.extend(
            [Some(picture), over_grey.as_ref(), glow.as_ref()].map(|view| view.unwrap_or(picture).into()),
        );
        Ok(())
    }

    /// Encodes [`DEVELOP`], or [`KEEP_LIGHT`] for one layer.
    pub fn finish(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        step: Step,
        to: &wgpu::TextureView,
        layer: u32,
    ) -> Result<(), Error> {
        let pipeline = renderer.steps.get(&mut renderer.link, step)?;
        self.groups.run(
            &renderer.link,
            &mut Canvas::fresh(to).begin(encoder),
            &pipeline,
            &self.inputs,
            layer,
        );
        Ok(())
    }

    /// Returns the sum of all levels, at the finest.
    fn bloom(
        &mut self,
        Renderer { link, steps, .. }: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
    ) -> Result<Option<wgpu::TextureView>, Error> {
        let (mut finer, mut across, mut film) = (picture.clone(), HALVE_EXCESS, Input::from(&self.film));
        for level in &mut self.levels {
            let size = size_of_view(&finer);
            let half = size.map(|side| halved(side as usize) as u32);
            let narrow = link.fit(&mut level.narrow, "the bloom", Shape::new([half[0], size[1]], GLOW))?;
            let glow = link.fit(&mut level.glow, "the bloom", Shape::new(half, GLOW))?;
            for (step, inputs, to) in [
                (across, [film, (&finer).into()], &narrow),
                (HALVE_COLUMNS, [Input::Unused, (&narrow).into()], &glow),
            ] {
                let pipeline = steps.get(link, step)?;
                self.groups.run(link, &mut Canvas::fresh(to).begin(encoder), &pipeline, &inputs, 0);
            }
            (finer, across, film) = (glow, HALVE_ROWS, Input::Unused);
        }
        let mut coarser: Option<&wgpu::TextureView> = None;
        for level in self.levels.iter().rev() {
            let pipeline = steps.get(link, if coarser.is_some() { DOUBLE_GLOW } else { NO_GLOW })?;
            let inputs = coarser.map(|glow| [Input::Unused, Input::Unused, Input::Unused, glow.into()]);
            let (mut pass, weight) = (
                Canvas { color: level.glow.as_ref(), ..Canvas::default() }.begin(encoder),
                level.weight.into(),
            );
            pass.set_blend_constant(wgpu::Color { r: weight, g: weight, b: weight, a: weight });
            self.groups.run(link, &mut pass, &pipeline, inputs.as_slice().as_flattened(), 0);
            coarser = level.glow.as_ref();
        }
        Ok(coarser.cloned())
    }
}
