//! The passes around a view's draws: the copy of depths for soft particles, and distortion.

use wgpu::{TextureFormat, TextureUsages};

use super::checks::is_as_large;
use super::memory::PassGroup;
use super::pipelines::SHIFT_FORMAT;
use super::screen::{Canvas, Groups, Input, Step};
use super::shader::{COLOR, EYE};
use super::view::Draw;
use super::{Attachments, Renderer, Target, View};
use crate::Error;
use crate::link::{Shape, allows, size_of_view};

const COPY_DEPTH: &str = include_str!("shaders/copy_depth.wgsl");
const BEND: &[&str] = &[COLOR, EYE, include_str!("shaders/bend.wgsl")];

/// A view's own textures, each made when it is first needed.
#[derive(Default)]
pub(super) struct Scratch {
    pub groups: Groups,
    /// The host's depth attachment, and a view of it without its stencil.
    readable_depth: Option<[wgpu::TextureView; 2]>,
    depths: Option<wgpu::TextureView>,
    with_depths: PassGroup,
    /// The bind group of the last [`Renderer::render`], if that copied depths.
    copied: Option<wgpu::BindGroup>,
    picture: Option<wgpu::TextureView>,
    shifts: Option<wgpu::TextureView>,
    shift_samples: Option<wgpu::TextureView>,
}

pub(super) fn depth_copy(target: &Target) -> Step {
    Step {
        wgsl: match target.samples {
            1 => &["alias Depths = texture_2d<f32>;", COPY_DEPTH],
            _ => &["alias Depths = texture_multisampled_2d<f32>;", COPY_DEPTH],
        },
        entry: "copy_depth",
        color: None,
        blend: None,
        depth: Some(TextureFormat::Depth32Float),
        samples: if target.multisampled_scene_depth { 4 } else { 1 },
    }
}

pub(super) fn bend(target: &Target, in_place: bool) -> Step {
    match in_place {
        true => Step { samples: target.samples, ..Step::new(BEND, "bend_in_place", target.format) },
        false => Step::new(BEND, "bend", target.format),
    }
}

impl Renderer {
    /// Encodes all of a view over what the attachments hold, in as few passes as it needs.
    ///
    /// Soft particles that were lent no depths fade into a copy of the depth attachment, taken once the solid
    /// meshes are in it. Distortion bends a copy of the colours.
    pub fn render(
        &mut self,
        view: &mut View,
        encoder: &mut wgpu::CommandEncoder,
        attachments: &Attachments,
    ) -> Result<(), Error> {
        let Attachments { color, resolve, depth } = *attachments;
        let canvas = Canvas { color: Some(color), resolve, depth, ..Canvas::default() };
        let shown = resolve.unwrap_or(color);
        let copies_depth =
            view.is_soft() && !view.memory.has_scene_depth && self.can_copy_depth(&view.uploaded_for);
        self.check_attachment(view, color, view.uploaded_for.samples)?;
        resolve.iter().try_for_each(|resolve| self.check_attachment(view, resolve, 1))?;
        self.check_depth(view, depth, color)?;
        if resolve.is_some_and(|resolve| view.uploaded_for.samples == 1 || !is_as_large(resolve, color)) {
            return Err(Error::Usage(
                "a resolve attachment needs a colour attachment of its size with several samples",
            ));
        }
        if copies_depth && depth.is_some_and(|depth| !allows(depth, TextureUsages::TEXTURE_BINDING)) {
            return Err(Error::Usage(
                "soft particles need a depth attachment with TEXTURE_BINDING, or `Options::scene_depth`",
            ));
        }
        if view.distorts() && (shown.texture().sample_count() > 1 || !allows(shown, TextureUsages::COPY_SRC))
        {
            return Err(Error::Usage(
                "distortion needs a colour or resolve attachment with one sample and COPY_SRC",
            ));
        }

        view.scratch.copied = None;
        match depth.filter(|_| copies_depth) {
            Some(depth) => {
                if !view.draws.solid.is_empty() {
                    view.encode(encoder, Canvas { resolve: None, ..canvas }, &[&view.draws.solid]);
                }
                self.copy_depth(view, encoder, depth)?;
                view.encode(encoder, canvas, &[&view.draws.blended]);
            }
            None => view.encode(encoder, canvas, &[&view.draws.solid, &view.draws.blended]),
        }
        if view.distorts() {
            let shape = Shape::written(size_of_view(shown), view.uploaded_for.format);
            let picture = self.link.fit(&mut view.scratch.picture, "the picture to distort", shape)?;
            let (from, to) = (shown.texture(), picture.texture());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
            self.bend(view, encoder, depth, &picture, Canvas { depth: None, ..canvas })?;
        }
        Ok(())
    }

    /// Encodes a view's distortion, for hosts that have called [`View::draw`] in a pass of their own.
    ///
    /// Every pixel of `destination` is written from `source`. Both have the target's format and size, and one
    /// sample. `depth` is that pass's depth attachment.
    pub fn distort(
        &mut self,
        view: &mut View,
        encoder: &mut wgpu::CommandEncoder,
        depth: Option<&wgpu::TextureView>,
        source: &wgpu::TextureView,
        destination: &wgpu::TextureView,
    ) -> Result<(), Error> {
        if view.memory.groups().is_none() {
            return Err(Error::Usage("a view cannot distort before a frame is uploaded to it"));
        }
        self.check_attachment(view, destination, 1)?;
        self.check_depth(view, depth, destination)?;
        let is_readable =
            allows(source, TextureUsages::TEXTURE_BINDING) && source.texture().sample_count() == 1;
        if !is_readable || source == destination || !is_as_large(source, destination) {
            return Err(Error::Usage(
                "distortion needs a source as large as its destination but apart from it, with one sample and TEXTURE_BINDING",
            ));
        }
        view.scratch.copied = None;
        self.bend(view, encoder, depth, source, Canvas::fresh(destination))
    }

    pub(super) fn can_copy_depth(&self, target: &Target) -> bool {
        target.depth.is_some() && (target.samples == 1 || !self.link.is_opengl)
    }

    fn copy_depth(
        &mut self,
        view: &mut View,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::TextureView,
    ) -> Result<(), Error> {
        let (step, scratch) = (depth_copy(&view.uploaded_for), &mut view.scratch);
        scratch.readable_depth.take_if(|[known, _]| known != depth);
        let [_, readable] = &*scratch.readable_depth.get_or_insert_with(|| {
            let only_depth =
                wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() };
            let has_stencil = depth.texture().format().has_stencil_aspect();
            [
                depth.clone(),
                if has_stencil { depth.texture().create_view(&only_depth) } else { depth.clone() },
            ]
        });
        let shape =
            Shape { samples: step.samples, ..Shape::new(size_of_view(depth), TextureFormat::Depth32Float) };
        let copy = self.link.fit(&mut scratch.depths, "the depths behind soft particles", shape)?;
        let pipeline = self.steps.get(&mut self.link, step)?;
        let mut pass =
            Canvas { depth: Some(&copy), clear: Some([0.0; 4]), ..Canvas::default() }.begin(encoder);
        scratch.groups.run(&self.link, &mut pass, &pipeline, &[readable.into()], 0);
        let layout = &self.pipelines.pass_layouts[usize::from(view.uploaded_for.multisampled_scene_depth)];
        let passes = view.memory.passes.as_ref();
        let group = passes.map(|passes| scratch.with_depths.bind(&self.link, layout, passes, &copy).cloned());
        scratch.copied = group.transpose()?;
        Ok(())
    }

    /// Adds up how far each pixel is shifted, and then fetches it from there.
    fn bend(
        &mut self,
        view: &mut View,
        encoder: &mut wgpu::CommandEncoder,
        depth: Option<&wgpu::TextureView>,
        picture: &wgpu::TextureView,
        canvas: Canvas,
    ) -> Result<(), Error> {
        let (what, shape) = ("the shifts of distortion", Shape::new(size_of_view(picture), SHIFT_FORMAT));
        let shifts = self.link.fit(&mut view.scratch.shifts, what, shape)?;
        let many =
            Shape { samples: view.uploaded_for.samples, usage: TextureUsages::RENDER_ATTACHMENT, ..shape };
        let samples = (many.samples > 1)
            .then(|| self.link.fit(&mut view.scratch.shift_samples, what, many))
            .transpose()?;
        let sums = Canvas::fresh(samples.as_ref().unwrap_or(&shifts));
        let resolve = samples.as_ref().map(|_| &shifts);
        view.encode(encoder, Canvas { resolve, depth, keeps_depth: true, ..sums }, &[&view.draws.bending]);

        let pipeline = self.steps.get(&mut self.link, bend(&view.uploaded_for, canvas.clear.is_none()))?;
        let inputs = [(&view.memory.eye).into(), Input::Unused, picture.into(), (&shifts).into()];
        view.scratch.groups.run(&self.link, &mut canvas.begin(encoder), &pipeline, &inputs, 0);
        Ok(())
    }
}

impl View {
    fn encode(&self, encoder: &mut wgpu::CommandEncoder, canvas: Canvas, lists: &[&[Draw]]) {
        let mut pass = canvas.begin(encoder);
        if !self.is_empty() {
            let [[left, top], [width, height]] = self.viewport.map(|pair| pair.map(|side| side as f32));
            pass.set_viewport(left, top, width, height, 0.0, 1.0);
            lists.iter().for_each(|draws| self.record(&mut pass, draws, self.scratch.copied.as_ref()));
        }
    }
}
