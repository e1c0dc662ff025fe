//! From a frame to the fewest draws that keep its order.

use std::ops::Range;

use brisance_raster::Scene;
use brisance_raster::shared::{Meshes, Patch, Reading, Run};
use brisance_sim::Frame;
use bytemuck::{Pod, Zeroable};

use super::Target;
use super::pipelines::Pipelines;
use super::rigid::Rigids;
use super::shader::{Geometry, Shading};
use super::table::{Coat, Images, Table, Wearer, is_shared};
use super::view::{Draw, Draws, Items};
use crate::records::DeviceBatch;
use crate::{Error, GpuFrame};

/// So many plain sprites in a row are worth a draw of their own, to keep the lean shader.
const LONG_RUN: usize = 1 << 14;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FaceVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
}

/// What is known of a material that some style uses.
#[derive(Clone, Copy, Default)]
struct Used {
    coat: Coat,
    /// Among the passes that have their own pipelines. A shared material has none.
    first_pass: Option<usize>,
    /// Whether the lean shader cannot draw it.
    needs_full: bool,
}

struct OwnPass {
    offset: u32,
    /// For the frame's own records or faces, once it has been needed.
    pipeline: Option<wgpu::RenderPipeline>,
    /// If it distorts, from the first to the last of the sprites that it draws.
    span: Option<Range<usize>>,
}

/// Sprites of shared materials that more may yet join.
struct Pending {
    sprites: Range<usize>,
    needs_full: bool,
}

/// Working memory, and what is to be uploaded.
#[derive(Default)]
pub struct Lists {
    pub table: Table,
    /// In drawing order.
    pub vertices: Vec<FaceVertex>,
    materials: Vec<Option<Used>>,
    /// Those of the meshes, and then those of the materials.
    passes: Vec<OwnPass>,
}

pub struct Lister<'a> {
    pub frame: &'a Frame<'a>,
    pub target: &'a Target,
    pub scene: &'a Scene,
    pub meshes: &'a Meshes,
    pub rigids: &'a Rigids,
    pub images: Images<'a>,
    pub pipelines: &'a mut Pipelines,
    pub lists: &'a mut Lists,
    pub draws: &'a mut Draws,
    pub counts_overdraw: bool,
    /// Whether sprites fade into a floor.
    pub has_ground: bool,
}

impl<'a> Lister<'a> {
    pub fn list(mut self, runs: &[Run], on_device: &GpuFrame) -> Result<(), Error> {
        self.fill_table()?;
        self.add_copies()?;
        let mut common =
            self.lists.materials.iter().zip(self.frame.materials).filter(|used| used.1.is_common());
        let mixed = Used {
            needs_full: common.any(|used| used.0.is_some_and(|used| used.needs_full)),
            ..Used::default()
        };

        // A frame in slabs has no sprites of the CPU's, so its translucent meshes are its last runs.
        let among_slabs = if on_device.slabs.is_empty() { &[][..] } else { &self.meshes.translucent };
        let mut pending = None;
        for run in &runs[..runs.len() - among_slabs.len()] {
            match *run {
                Run::Faces(ref faces, pass) => {
                    self.flush(pending.take())?;
                    self.add_faces(faces.clone(), pass as usize)?;
                }
                Run::Sprites { ref sprites, material, pass } => {
                    let Some(used) = self.used(material, mixed) else { continue };
                    match material.zip(used.first_pass) {
                        Some((material, first)) => {
                            let reading = self.reading(material, pass as usize);
                            self.add_own(sprites.clone(), reading, first + pass as usize, &mut pending)?;
                        }
                        None => self.add_shared(
                            Pending { sprites: sprites.clone(), needs_full: used.needs_full },
                            &mut pending,
                        )?,
                    }
                }
            }
        }
        self.flush(pending)?;
        let mut shared = self.lists.materials.iter().flatten().filter(|used| used.first_pass.is_none());
        let mixed = Used { needs_full: shared.any(|used| used.needs_full), ..mixed };
        self.add_all_on_device(on_device, among_slabs, mixed)?;
        for pass in &mut self.lists.passes {
            if let Some((span, pipeline)) = pass.span.take().zip(pass.pipeline.take()) {
                self.draws.bending.push(Draw { pipeline, offset: pass.offset, items: Items::sprites(span) });
            }
        }
        if self.counts_overdraw {
            self.draws.blended.append(&mut self.draws.bending);
        }
        Ok(())
    }

    fn fill_table(&mut self) -> Result<(), Error> {
        let (frame, lists) = (self.frame, &mut *self.lists);
        lists.table.start(frame.styles.len(), *self.scene, frame.time);
        lists.vertices.clear();
        lists.passes.clear();
        lists.materials.clear();
        lists.materials.resize(frame.materials.len(), None);
        for used in &self.meshes.passes {
            let (pass, color_space) = used.pass();
            self.add_pass(&Reading::new(pass, color_space, self.scene), Wearer::Faces)?;
        }
        for (index, style) in frame.styles.iter().enumerate() {
            let known = self.lists.materials[style.material as usize];
            let mut used = known.map_or_else(|| self.add_material(style.material), Ok)?;
            used.needs_full |= style.ribbon.is_some() || style.frame_steps > 1;
            self.lists.materials[style.material as usize] = Some(used);
            self.lists.table.set_style(index, style, used.coat, used.first_pass.is_none(), &frame.camera);
        }
        Ok(())
    }

    fn add_material(&mut self, index: u32) -> Result<Used, Error> {
        let (material, first) = (&self.frame.materials[index as usize], self.reading(index, 0));
        self.draws.is_soft |= material.passes.iter().any(|pass| pass.soft > 0.0);
        if is_shared(material, self.scene) {
            let coat = self.lists.table.add_coat(&first, Wearer::Sprites(None), &mut self.images)?;
            let picks_images = first.pass.textures.iter().any(|stage| stage.by_frame);
            let needs_full =
                !material.is_common() || picks_images || self.target.smooth_thin || self.has_ground;
            return Ok(Used { coat, first_pass: None, needs_full });
        }
        let first_pass = Some(self.lists.passes.len());
        let coat = self.add_pass(&first, Wearer::Sprites(None))?;
        for pass in 1..material.passes.len() {
            self.add_pass(&self.reading(index, pass), Wearer::Sprites(Some(coat.index)))?;
        }
        Ok(Used { coat, first_pass, needs_full: true })
    }

    fn add_pass(&mut self, reading: &Reading, wearer: Wearer) -> Result<Coat, Error> {
        let (coat, offset) = self.lists.table.add_pass(reading, wearer, &mut self.images)?;
        self.lists.passes.push(OwnPass { offset, pipeline: None, span: None });
        Ok(coat)
    }

    /// `None` if no style has the material, and so no sprite.
    fn used(&self, material: Option<u32>, mixed: Used) -> Option<Used> {
        material.map_or(Some(mixed), |material| self.lists.materials[material as usize])
    }

    fn reading(&self, material: u32, pass: usize) -> Reading<'a> {
        let material = &self.frame.materials[material as usize];
        Reading::new(&material.passes[pass], material.color_space, self.scene)
    }

    fn pipeline(&mut self, geometry: Geometry, shading: Shading) -> Result<wgpu::RenderPipeline, Error> {
        self.pipelines.get(self.images.link, self.target, geometry, shading, self.counts_overdraw)
    }

    fn own_pipeline(
        &mut self,
        pass: usize,
        geometry: Geometry,
        reading: Reading,
    ) -> Result<wgpu::RenderPipeline, Error> {
        let known = self.lists.passes[pass].pipeline.take();
        let pipeline = known.map_or_else(|| self.pipeline(geometry, Shading::Own(reading)), Ok)?;
        Ok(self.lists.passes[pass].pipeline.insert(pipeline).clone())
    }

    fn add_shared(&mut self, next: Pending, pending: &mut Option<Pending>) -> Result<(), Error> {
        let stays_lean = |run: &Pending, other: &Pending| {
            !run.needs_full && other.needs_full && run.sprites.len() >= LONG_RUN
        };
        match pending {
            Some(last)
                if last.sprites.end == next.sprites.start
                    && !stays_lean(last, &next)
                    && !stays_lean(&next, last) =>
            {
                last.sprites.end = next.sprites.end;
                last.needs_full |= next.needs_full;
                Ok(())
            }
            _ => self.flush(pending.replace(next)),
        }
    }

    fn flush(&mut self, pending: Option<Pending>) -> Result<(), Error> {
        if let Some(Pending { sprites, needs_full }) = pending {
            let pipeline =
                self.pipeline(Geometry::Records, if needs_full { Shading::Full } else { Shading::Lean })?;
            self.draws.blended.push(Draw { pipeline, offset: 0, items: Items::sprites(sprites) });
        }
        Ok(())
    }

    fn add_own(
        &mut self,
        sprites: Range<usize>,
        reading: Reading,
        pass: usize,
        pending: &mut Option<Pending>,
    ) -> Result<(), Error> {
        let pipeline = self.own_pipeline(pass, Geometry::Records, reading)?;
        if reading.pass.distortion.is_none() {
            self.flush(pending.take())?;
            let offset = self.lists.passes[pass].offset;
            self.draws.blended.push(Draw { pipeline, offset, items: Items::sprites(sprites) });
            return Ok(());
        }
        // Distortions add up in any order, and shaders skip the sprites of other materials. So one draw spans
        // all of this pass's, and a draw of shared materials goes on past them.
        self.lists.passes[pass].span.get_or_insert(sprites.clone()).end = sprites.end;
        if let Some(last) = pending.as_mut().filter(|last| last.sprites.end == sprites.start) {
            last.sprites.end = sprites.end;
        }
        Ok(())
    }

    fn add_copies(&mut self) -> Result<(), Error> {
        for ((model, body), is_mirrored, instances) in self.rigids.groups() {
            for (material, windings) in &body.runs {
                let reading = Reading::new(
                    &model.data().materials[*material].pass,
                    model.data().color_space,
                    self.scene,
                );
                let (_, offset) = self.lists.table.add_pass(&reading, Wearer::Faces, &mut self.images)?;
                let (buffer, vertices) = (body.vertices.clone(), windings[usize::from(is_mirrored)].clone());
                let items = Items::Copies { buffer, vertices, instances: instances.clone() };
                let pipeline = self.pipeline(Geometry::Copies, Shading::Own(reading))?;
                self.draws.solid.push(Draw { pipeline, offset, items });
            }
        }
        Ok(())
    }

    fn add_faces(&mut self, faces: Range<usize>, index: usize) -> Result<(), Error> {
        let (meshes, start) = (self.meshes, self.lists.vertices.len() as u32);
        let ((pass, color_space), is_solid) = (meshes.passes[index].pass(), meshes.passes[index].is_solid);
        self.lists.vertices.extend(faces.flat_map(|face| {
            let (corners, positions, normals) =
                (meshes.corners(face), meshes.positions(face), meshes.normals(face));
            [0, 2, 1].map(|at| FaceVertex {
                position: positions[at].into(),
                normal: normals[at].into(),
                uv: corners[at].uv,
                color: corners[at].color.into(),
            })
        }));
        let (end, offset) = (self.lists.vertices.len() as u32, self.lists.passes[index].offset);
        let pipeline =
            self.own_pipeline(index, Geometry::Faces(is_solid), Reading::new(pass, color_space, self.scene))?;
        let draws = if is_solid { &mut self.draws.solid } else { &mut self.draws.blended };
        match draws.last_mut() {
            Some(Draw { items: Items::Faces(last), offset: same, .. }) if *same == offset => last.end = end,
            _ => draws.push(Draw { pipeline, offset, items: Items::Faces(start..end) }),
        }
        Ok(())
    }

    /// With translucent meshes among them, from far to near.
    fn add_all_on_device(&mut self, frame: &GpuFrame, patches: &[Patch], mixed: Used) -> Result<(), Error> {
        if patches.is_empty() {
            return frame.batches.iter().try_for_each(|batch| self.add_device(batch, mixed));
        }
        let mut patches = patches.iter().peekable();
        for (slab, &precedes) in frame.slabs.chunks(frame.batches.len()).zip(frame.precedes) {
            while let Some(patch) = patches.next_if(|patch| patch.depth >= precedes) {
                self.add_faces(patch.faces.clone(), patch.pass as usize)?;
            }
            slab.iter().try_for_each(|batch| self.add_device(batch, mixed))?;
        }
        Ok(())
    }

    fn add_device(&mut self, batch: &DeviceBatch, mixed: Used) -> Result<(), Error> {
        let Some(used) = self.used(batch.material, mixed) else { return Ok(()) };
        let geometry = Geometry::Device(&batch.source, batch.has_ribbons);
        if used.first_pass.is_none() {
            let shading = if used.needs_full || batch.has_ribbons { Shading::Full } else { Shading::Lean };
            let pipeline = self.pipeline(geometry, shading)?;
            self.draws.blended.push(Draw { pipeline, offset: 0, items: Items::Device(batch.clone()) });
        }
        let materials = self.frame.materials;
        match batch.material {
            Some(material) => self.add_device_passes(batch, material),
            None => (0..)
                .zip(materials)
                .filter(|(_, material)| matches!(&material.passes[..], [pass] if pass.distortion.is_some()))
                .try_for_each(|(material, _)| self.add_device_passes(batch, material)),
        }
    }

    /// Draws a batch with a material's own pipelines, if it has any and is in use.
    fn add_device_passes(&mut self, batch: &DeviceBatch, material: u32) -> Result<(), Error> {
        let Some(Used { first_pass: Some(first), .. }) = self.lists.materials[material as usize] else {
            return Ok(());
        };
        let geometry = Geometry::Device(&batch.source, batch.has_ribbons);
        for pass in 0..self.frame.materials[material as usize].passes.len() {
            let (reading, offset) = (self.reading(material, pass), self.lists.passes[first + pass].offset);
            let draw = Draw {
                pipeline: self.pipeline(geometry, Shading::Own(reading))?,
                offset,
                items: Items::Device(batch.clone()),
            };
            if reading.pass.distortion.is_some() { &mut self.draws.bending } else { &mut self.draws.blended }
                .push(draw);
        }
        Ok(())
    }
}
