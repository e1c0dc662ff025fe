//! Frames to pictures that the window can show.

use brisance::raster::{self, Scene};
use brisance::{Frame, Image};
use brisance_wgpu::{Stage, wgpu};
use eframe::egui::{self, ColorImage, TextureHandle, TextureId};
use eframe::egui_wgpu::RenderState;

use crate::workspace::Playable;

enum Painter {
    Gpu {
        stage: Box<Stage>,
        state: RenderState,
        shown: Option<(wgpu::TextureView, TextureId)>,
    },
    /// For a window that is drawn by something other than wgpu, such as a test.
    Software {
        renderer: Box<raster::Renderer>,
        picture: Image,
        texture: Option<TextureHandle>,
    },
}

pub(crate) struct Canvas {
    painter: Painter,
    /// That of the assets which the software renderer has kept.
    generation: u64,
}

impl Canvas {
    pub fn new(state: Option<RenderState>) -> Self {
        let painter = match state {
            Some(state) => {
                Painter::Gpu { stage: Stage::new(&state.device, &state.queue).into(), state, shown: None }
            }
            None => Painter::Software {
                renderer: raster::Renderer::new().into(),
                picture: Image::default(),
                texture: None,
            },
        };
        Self { painter, generation: 0 }
    }

    pub fn can_show_overdraw(&self) -> bool {
        matches!(self.painter, Painter::Gpu { .. })
    }

    pub fn draw(
        &mut self,
        context: &egui::Context,
        frame: Frame,
        scene: &Scene,
        overdraw: bool,
        playable: &Playable,
    ) -> Result<TextureId, String> {
        let has_new_assets =
            std::mem::replace(&mut self.generation, playable.generation) != playable.generation;
        match &mut self.painter {
            Painter::Gpu { stage, state, shown } => {
                stage.set_overdraw(overdraw);
                let view = stage.draw(frame, scene, &*playable.library).map_err(|error| error.to_string())?;
                let mut renderer = state.renderer.write();
                if let Some((_, old)) = shown.take_if(|(old, _)| old != view) {
                    renderer.free_texture(&old);
                }
                let register = || {
                    (
                        view.clone(),
                        renderer.register_native_texture(&state.device, view, wgpu::FilterMode::Linear),
                    )
                };
                Ok(shown.get_or_insert_with(register).1)
            }
            Painter::Software { renderer, picture, texture } => {
                if has_new_assets {
                    renderer.forget_textures();
                }
                picture.clone_from(
                    renderer.draw(&frame, scene, &*playable.library).map_err(|error| error.to_string())?,
                );
                let pixels = color_image(picture);
                Ok(texture.insert(context.load_texture("viewport", pixels, Default::default())).id())
            }
        }
    }

    /// The last picture. From a GPU, this waits for it.
    pub fn picture(&mut self) -> Option<&Image> {
        match &mut self.painter {
            Painter::Gpu { stage, .. } => stage.read().ok(),
            Painter::Software { picture, .. } => Some(picture),
        }
    }
}

pub(crate) fn color_image(image: &Image) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([image.width as usize, image.height as usize], &image.rgba)
}
