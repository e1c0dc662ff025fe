//! Draws frames on the host's device.

mod around;
mod atlas;
mod blend;
mod checks;
mod eye;
mod flags;
mod list;
mod memory;
mod pipelines;
mod rigid;
pub(crate) mod screen;
pub(crate) mod shader;
mod shelves;
mod table;
mod target;
mod view;

use std::sync::Arc;

use brisance_raster::shared::{self, Lamp, Meshes, Order, Reading, choose_lamps};
use brisance_raster::{Assets, check_size};
use brisance_sim::{Frame, Material, ModelUse};

use crate::link::{Link, Shape, allows, size_of_view};
use crate::records::RecordSource;
use crate::{Error, GpuFrame, Statistics};
use atlas::Atlas;
use eye::{Eye, Lamps};
use list::{Lister, Lists};
use memory::Borrowed;
use pipelines::Pipelines;
use rigid::Rigids;
use screen::Steps;
use shader::{Geometry, Shading};
use table::{Images, Wearer, is_shared};
pub use target::{Attachments, Options, Target};
pub use view::View;

/// Draws frames on a device that the host lends. One serves any number of worlds, cameras and targets.
///
/// It keeps pipelines by what they do, and textures by the [`Arc`] that [`Assets`] gives for them, so effects
/// and images that are loaded again need no notice.
pub struct Renderer {
    pub(crate) link: Link,
    pub(crate) steps: Steps,
    pipelines: Pipelines,
    atlas: Atlas,
    sampler: wgpu::Sampler,
    /// What stands in for scene depths with one sample, and with several.
    no_depths: [Option<wgpu::TextureView>; 2],
    rigids: Rigids,
    meshes: Meshes,
    order: Order,
    lamps: Vec<Lamp>,
    lists: Lists,
}

impl Renderer {
    /// The device needs no feature, and no more than WebGL2's limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let linear = wgpu::FilterMode::Linear;
        Self {
            link: Link::new(device, queue),
            steps: Steps::default(),
            pipelines: Pipelines::new(device),
            atlas: Atlas::default(),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            no_depths: [None, None],
            rigids: Rigids::default(),
            meshes: Meshes::default(),
            order: Order::default(),
            lamps: Vec::new(),
            lists: Lists::default(),
        }
    }

    /// Compiles the pipelines and uploads the textures of some materials and models, such as a world's, so that
    /// the first frame to show them need not.
    pub fn prepare(
        &mut self,
        target: &Target,
        materials: &[Arc<Material>],
        models: &[ModelUse],
        assets: &dyn Assets,
    ) -> Result<(), Error> {
        self.check(target)?;
        self.atlas.tidy();
        let scene = target.scene();
        for material in materials {
            self.compile(target, Geometry::Records, Some(material))?;
            for pass in &material.passes {
                self.load(&Reading::new(pass, material.color_space, &scene), assets)?;
                if pass.soft > 0.0 && self.can_copy_depth(target) {
                    self.steps.get(&mut self.link, around::depth_copy(target))?;
                }
                for in_place in [false, true].into_iter().filter(|_| pass.distortion.is_some()) {
                    self.steps.get(&mut self.link, around::bend(target, in_place))?;
                }
            }
        }
        for used in models {
            let Some(model) = assets.model(&used.name) else { continue };
            let is_rigid = self.rigids.get(&mut self.link, used, &scene, assets)?.is_some();
            for material in &model.data().materials {
                let reading = Reading::new(&material.pass, model.data().color_space, &scene);
                table::check(reading.pass, Wearer::Faces)?;
                self.load(&reading, assets)?;
                let posed = [false, material.pass.depth_write].map(Geometry::Faces);
                for geometry in posed.into_iter().chain(is_rigid.then_some(Geometry::Copies)) {
                    self.pipelines.get(&mut self.link, target, geometry, Shading::Own(reading), false)?;
                }
            }
        }
        self.atlas.white(&mut self.link).map(drop)
    }

    /// The same for records on the device. Without a material, they mix common ones.
    pub(crate) fn prepare_source(
        &mut self,
        target: &Target,
        source: &RecordSource,
        material: Option<&Material>,
        has_ribbons: bool,
    ) -> Result<(), Error> {
        self.check(target)?;
        self.compile(target, Geometry::Device(source, has_ribbons), material)
    }

    /// Writes a frame to a view's buffers. After an error the view draws nothing.
    ///
    /// The writes go through the queue, so a view shows only the last frame that it was given before a submit.
    pub fn upload<'a>(
        &mut self,
        view: &mut View,
        frame: impl Into<GpuFrame<'a>>,
        options: &Options,
        assets: &dyn Assets,
    ) -> Result<(), Error> {
        self.upload_over(view, frame.into(), options, assets, None)
    }

    /// Frees the textures and models. Those of later frames are uploaded again.
    pub fn forget_assets(&mut self) {
        (self.atlas, self.rigids, self.meshes) = Default::default();
    }

    /// How many pipelines it has compiled in all.
    pub fn pipelines_compiled(&self) -> usize {
        self.pipelines.compiled() + self.steps.count()
    }

    /// With sprites fading into a floor at `ground_level`, which is below the eye.
    pub(crate) fn upload_over(
        &mut self,
        view: &mut View,
        frame: GpuFrame,
        options: &Options,
        assets: &dyn Assets,
        ground_level: Option<f32>,
    ) -> Result<(), Error> {
        self.link.spent = Statistics::default();
        view.draws.clear();
        view.scratch.groups.next_frame();
        (view.uploaded_for, view.viewport) = (view.target, [options.origin, frame.frame.camera.viewport]);
        let outcome =
            self.fill(view, frame, options, assets, ground_level).inspect_err(|_| view.draws.clear());
        view.statistics = Statistics { draws: view.draws.count(), ..self.link.spent };
        outcome
    }

    fn fill(
        &mut self,
        view: &mut View,
        frame: GpuFrame,
        options: &Options,
        assets: &dyn Assets,
        ground_level: Option<f32>,
    ) -> Result<(), Error> {
        let (on_device, frame) = (&frame, &frame.frame);
        let (target, scene) = (view.uploaded_for, view.uploaded_for.scene());
        self.check(&target)?;
        check_size(frame.camera.viewport)?;
        self.atlas.tidy();
        let lens = shared::View::new(frame);
        self.rigids.pick(&mut self.link, frame, &scene, assets)?;
        self.meshes.set(&Frame { meshes: &self.rigids.rest, ..*frame }, &lens, &scene, assets)?;
        // Solid faces may come in any order, and this one gives a draw for each material.
        self.meshes.solid.sort_unstable_by_key(|patch| (patch.pass, patch.faces.start));
        let lister = Lister {
            frame,
            target: &target,
            scene: &scene,
            meshes: &self.meshes,
            rigids: &self.rigids,
            images: Images { link: &mut self.link, atlas: &mut self.atlas, assets },
            pipelines: &mut self.pipelines,
            lists: &mut self.lists,
            draws: &mut view.draws,
            counts_overdraw: options.overdraw,
            has_ground: ground_level.is_some(),
        };
        lister.list(self.order.of(frame, &lens, &self.meshes), on_device)?;
        view.memory.write_geometry(&mut self.link, frame.sprites, &self.lists, &self.rigids.instances)?;

        choose_lamps(frame, &scene, &lens, &mut self.lamps);
        let (atlas, depths) = (self.atlas.view(&mut self.link)?, self.depths(&target, options)?);
        let mut eye = Eye::new(frame, &lens, &target, options);
        eye.texel = size_of_view(&atlas).map(|side| (side as f32).recip());
        (eye.ground_level, eye.lamp_count) = (ground_level.unwrap_or(0.0), self.lamps.len() as u32);
        let lamps = (!self.lamps.is_empty()).then(|| Lamps::new(&self.lamps, lens.size));
        let Pipelines { frame_layout, pass_layouts, .. } = &self.pipelines;
        let layouts = [frame_layout, &pass_layouts[usize::from(target.multisampled_scene_depth)]];
        let borrowed = Borrowed { layouts, atlas, sampler: &self.sampler, depths };
        view.memory.has_scene_depth = options.scene_depth.is_some();
        view.memory.write_bindings(&mut self.link, &eye, lamps.as_ref(), &mut self.lists, borrowed)
    }

    fn depths(&mut self, target: &Target, options: &Options) -> Result<wgpu::TextureView, Error> {
        let is_multisampled = target.multisampled_scene_depth;
        match options.scene_depth {
            Some(lent) if !allows(lent, wgpu::TextureUsages::TEXTURE_BINDING) => {
                Err(Error::Usage("the scene's depths need TEXTURE_BINDING"))
            }
            Some(lent) if (lent.texture().sample_count() > 1) == is_multisampled => Ok(lent.clone()),
            Some(_) => Err(Error::Usage(
                "the scene's depths do not have the samples that `Target::multisampled_scene_depth` says",
            )),
            None => {
                let shape = Shape {
                    samples: if is_multisampled { 4 } else { 1 },
                    ..Shape::new([1; 2], wgpu::TextureFormat::Rgba8Unorm)
                };
                self.link.fit(&mut self.no_depths[usize::from(is_multisampled)], "no depths", shape)
            }
        }
    }

    fn compile(
        &mut self,
        target: &Target,
        geometry: Geometry,
        material: Option<&Material>,
    ) -> Result<(), Error> {
        let scene = target.scene();
        let mut compile =
            |shading| self.pipelines.get(&mut self.link, target, geometry, shading, false).map(drop);
        match material.filter(|material| !is_shared(material, &scene)) {
            Some(material) => material.passes.iter().try_for_each(|pass| {
                table::check(pass, Wearer::Sprites(None))
                    .and_then(|()| compile(Shading::Own(Reading::new(pass, material.color_space, &scene))))
            }),
            None => {
                let needs_full = target.smooth_thin || matches!(geometry, Geometry::Device(_, true));
                if !needs_full && material.is_none_or(Material::is_common) {
                    compile(Shading::Lean)?;
                }
                compile(Shading::Full)
            }
        }
    }

    fn load(&mut self, reading: &Reading, assets: &dyn Assets) -> Result<(), Error> {
        let mut images = Images { link: &mut self.link, atlas: &mut self.atlas, assets };
        let mut all =
            reading.pass.textures.iter().flat_map(|stage| stage.images.iter().map(move |name| (name, stage)));
        all.try_for_each(|(name, stage)| images.get(Some(name), reading, stage).map(drop))
    }
}
