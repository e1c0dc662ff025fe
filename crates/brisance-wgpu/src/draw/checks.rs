//! Finds what is wrong with a host's attachments now, since wgpu would only panic when the commands are finished.

use wgpu::{TextureUsages, TextureView};

use super::{Renderer, Target, View};
use crate::Error;
use crate::link::{allows, size_of_view};

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Usage(otherwise))
}

/// A view does not tell which of a texture's mipmaps it shows, so one that has several passes.
pub fn is_as_large(a: &TextureView, b: &TextureView) -> bool {
    size_of_view(a) == size_of_view(b) || [a, b].iter().any(|view| view.texture().mip_level_count() > 1)
}

impl Renderer {
    pub(super) fn check(&self, target: &Target) -> Result<(), Error> {
        self.link.check()?;
        if target.multisampled_scene_depth && self.link.is_opengl {
            return Err(Error::Unsupported("way to read scene depths with several samples, on OpenGL"));
        }
        Ok(())
    }

    pub(super) fn check_attachment(
        &self,
        view: &View,
        color: &TextureView,
        samples: u32,
    ) -> Result<(), Error> {
        let ([origin, size], room) = (view.viewport, size_of_view(color));
        // A view may have the sRGB form of its texture's format, or the plain one.
        let [own, wanted] =
            [color.texture().format(), view.uploaded_for.format].map(|format| format.remove_srgb_suffix());
        require(own == wanted, "a colour attachment does not have the format of the view's `Target`")?;
        let fits = (0..2).all(|axis| origin[axis].saturating_add(size[axis]) <= room[axis]);
        require(fits, "the camera's viewport does not fit in the attachments")?;
        self.check_drawable(color, samples)
    }

    pub(super) fn check_depth(
        &self,
        view: &View,
        depth: Option<&TextureView>,
        color: &TextureView,
    ) -> Result<(), Error> {
        let is_described = depth.map(|depth| depth.texture().format()) == view.uploaded_for.depth;
        require(is_described, "the depth attachment is not the one that the view's `Target` describes")?;
        let Some(depth) = depth else { return Ok(()) };
        require(is_as_large(depth, color), "the depth and colour attachments differ in size")?;
        self.check_drawable(depth, view.uploaded_for.samples)
    }

    fn check_drawable(&self, attachment: &TextureView, samples: u32) -> Result<(), Error> {
        let texture = attachment.texture();
        require(
            allows(attachment, TextureUsages::RENDER_ATTACHMENT),
            "an attachment needs RENDER_ATTACHMENT",
        )?;
        require(
            texture.sample_count() == samples,
            "an attachment does not have the samples that the view's `Target` asks",
        )?;
        let is_only_drawn_to =
            (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TRANSIENT).contains(texture.usage());
        require(
            is_only_drawn_to || samples == 1 || !self.link.is_opengl,
            "on OpenGL, an attachment with several samples stays blank if it has any usage but RENDER_ATTACHMENT",
        )
    }
}
