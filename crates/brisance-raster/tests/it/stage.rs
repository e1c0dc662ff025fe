//! Frames put together by hand.

use std::collections::HashMap;
use std::sync::Arc;

use brisance_effect::{Blend, ColorSpace, Facing, Image, Model, Pass, Spin, TextureStage};
use brisance_raster::{Assets, DrawError, Renderer, Scene};
use brisance_sim::{
    Batch, Camera, Frame, Material, MeshInstance, ModelUse, PointLight, Projection, SpriteRecord, Style,
};

pub struct Stage {
    pub camera: Camera,
    pub scene: Scene,
    pub time: f64,
    /// Of the materials added from now on.
    pub color_space: ColorSpace,
    pub images: HashMap<&'static str, Arc<Image>>,
    pub sprites: Vec<SpriteRecord>,
    pub styles: Vec<Style>,
    pub meshes: Vec<MeshInstance>,
    pub lights: Vec<PointLight>,
    /// Each is named by its index.
    models: Vec<Arc<Model>>,
    uses: Vec<ModelUse>,
    materials: Vec<Arc<Material>>,
    batches: Vec<Batch>,
}

/// Ten bits of fraction, rounded, under an exponent with this bias.
fn narrow(value: f32, bias: u32) -> u16 {
    ((value.to_bits() + (1 << 12)).saturating_sub((127 - bias) << 23) >> 13) as u16
}

pub fn pass(blend: Blend) -> Pass {
    Pass { blend, ..Pass::default() }
}

pub fn texture(name: &str) -> TextureStage {
    TextureStage { images: vec![name.into()], ..TextureStage::default() }
}

pub fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.pixels()[(y * image.width + x) as usize]
}

#[track_caller]
pub fn assert_rgb(found: [u8; 4], expected: [f32; 3]) {
    let is_near = (0..3).all(|channel| (f32::from(found[channel]) - expected[channel] * 255.0).abs() < 0.75);
    assert!(is_near, "{found:?} is not {:?}", expected.map(|channel| channel * 255.0));
}

impl Assets for Stage {
    fn texture(&self, name: &str) -> Option<Arc<Image>> {
        self.images.get(name).cloned()
    }

    fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.models.get(name.parse::<usize>().ok()?).cloned()
    }
}

impl Stage {
    /// Looks down −Z at stored values on black, with one pixel to a unit and the origin in the middle.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            camera: Camera {
                viewport: [width, height],
                projection: Projection::Orthographic { height: height as f32 },
                ..Camera::look_at([0.0; 3], [0.0, 0.0, -1.0])
            },
            scene: Scene { color_space: ColorSpace::Stored, ..Scene::default() },
            time: 0.0,
            color_space: ColorSpace::Stored,
            images: HashMap::new(),
            sprites: Vec::new(),
            styles: Vec::new(),
            meshes: Vec::new(),
            lights: Vec::new(),
            models: Vec::new(),
            uses: Vec::new(),
            materials: Vec::new(),
            batches: Vec::new(),
        }
    }

    /// The same, in linear light.
    pub fn linear(width: u32, height: u32) -> Self {
        let mut stage = Self::new(width, height);
        (stage.color_space, stage.scene.color_space) = (ColorSpace::Linear, ColorSpace::Linear);
        stage
    }

    /// Starts a batch.
    pub fn material(&mut self, passes: impl Into<Vec<Pass>>) -> &mut Style {
        let (material, start) = (self.materials.len() as u32, self.sprites.len());
        self.materials.push(Arc::new(Material { passes: passes.into(), color_space: self.color_space }));
        self.batches.push(Batch { sprites: start..start, material: Some(material) });
        self.styles.push_mut(Style {
            mirror: false,
            frame_steps: 1,
            ribbon: None,
            material,
            facing: Facing::Camera,
            axis: None,
            up: None,
            toward_eye: false,
            pivot: [0.5; 2],
            spin: Spin::Quad,
            sheet: [1; 2],
        })
    }

    pub fn sprite(&mut self, position: [f32; 3], size: [f32; 2], color: [f32; 4]) -> &mut SpriteRecord {
        self.batches.last_mut().unwrap().sprites.end += 1;
        self.sprites.push_mut(SpriteRecord {
            position,
            size: size.map(|side| narrow(side, 31)),
            color: color.map(|channel| narrow(channel, 15)),
            style: self.styles.len() as u16 - 1,
            ..SpriteRecord::default()
        })
    }

    pub fn mesh(&mut self, model: Model, position: [f32; 3], color: [f32; 4]) -> &mut MeshInstance {
        let (name, billboards) = (self.models.len().to_string(), Default::default());
        self.uses.push(ModelUse { name, animation: None, billboards, color_space: self.color_space });
        self.models.push(Arc::new(model));
        self.meshes.push_mut(MeshInstance {
            model: self.uses.len() as u32 - 1,
            position,
            orientation: [0.0, 0.0, 0.0, 1.0],
            scale: [1.0; 3],
            color,
            animation_time: 0.0,
        })
    }

    /// Adds a sprite that fills the picture exactly.
    pub fn cover(&mut self, pass: Pass, color: [f32; 4]) -> &mut Self {
        self.material([pass]);
        self.sprite([0.0, 0.0, -10.0], self.camera.viewport.map(|side| side as f32), color);
        self
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame {
            space: Default::default(),
            meshes: &self.meshes,
            models: &self.uses,
            lights: &self.lights,
            camera: self.camera,
            time: self.time,
            batches: &self.batches,
            sprites: &self.sprites,
            styles: &self.styles,
            materials: &self.materials,
        }
    }

    pub fn draw_on<'a>(&self, renderer: &'a mut Renderer) -> Result<&'a Image, DrawError> {
        renderer.draw(&self.frame(), &self.scene, self)
    }

    pub fn draw(&self) -> Image {
        self.draw_on(&mut Renderer::new()).unwrap().clone()
    }

    /// The picture's light, row by row.
    pub fn light(&self) -> Vec<[f32; 4]> {
        let (mut renderer, [width, height]) =
            (Renderer::new(), self.camera.viewport.map(|side| side as usize));
        let light = renderer.draw_light(&self.frame(), &self.scene, self).unwrap();
        (0..width * height).map(|at| light.pixel(at % width, at / width)).collect()
    }

    pub fn first_pixel(&self) -> [u8; 4] {
        pixel(&self.draw(), 0, 0)
    }
}
