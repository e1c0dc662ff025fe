//! A view's buffers, which only ever grow.

use brisance_sim::SpriteRecord;
use wgpu::BufferUsages;

use super::eye::{Eye, Lamps};
use super::flags::TABLE_WIDTH;
use super::list::Lists;
use super::rigid::Instance;
use super::table::PASS_SIZE;
use crate::Error;
use crate::link::{Link, Shape, size_of_view};

/// The vacant records before the first, which a ribbon's joints take for neighbours. One follows the last.
pub const RECORDS_BEFORE: usize = 2;

/// A bind group, with what may change in it.
pub struct Bound<T>(Option<(T, wgpu::BindGroup)>);

impl<T> Default for Bound<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Bound<T> {
    fn update(
        &mut self,
        link: &Link,
        parts: T,
        make: impl FnOnce(&T) -> wgpu::BindGroup,
    ) -> Result<&wgpu::BindGroup, Error> {
        let kept = self.0.take().filter(|(known, _)| *known == parts).map(|(_, group)| group);
        let group = kept.map_or_else(|| link.attempt(|_| make(&parts)), Ok)?;
        Ok(&self.0.insert((parts, group)).1)
    }
}

/// The passes' buffer and the scene's depths.
pub type PassGroup = Bound<(wgpu::Buffer, wgpu::TextureView)>;

impl PassGroup {
    pub fn bind(
        &mut self,
        link: &Link,
        layout: &wgpu::BindGroupLayout,
        passes: &wgpu::Buffer,
        depths: &wgpu::TextureView,
    ) -> Result<&wgpu::BindGroup, Error> {
        self.update(link, (passes.clone(), depths.clone()), |(buffer, depths)| {
            let pass =
                wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(PASS_SIZE as u64) };
            bind_group(
                link,
                layout,
                (0..).zip([wgpu::BindingResource::Buffer(pass), wgpu::BindingResource::TextureView(depths)]),
            )
        })
    }
}

/// What a view's bind groups take from the renderer and the host.
pub struct Borrowed<'a> {
    pub layouts: [&'a wgpu::BindGroupLayout; 2],
    pub atlas: wgpu::TextureView,
    pub sampler: &'a wgpu::Sampler,
    pub depths: wgpu::TextureView,
}

#[derive(Default)]
pub struct Memory {
    pub eye: Option<wgpu::Buffer>,
    pub lamps: Option<wgpu::Buffer>,
    pub passes: Option<wgpu::Buffer>,
    pub records: Option<wgpu::Buffer>,
    pub vertices: Option<wgpu::Buffer>,
    pub copies: Option<wgpu::Buffer>,
    pub has_scene_depth: bool,
    table: Option<wgpu::TextureView>,
    frame_group: Bound<[wgpu::TextureView; 2]>,
    pass_group: PassGroup,
}

impl Memory {
    pub fn groups(&self) -> Option<[&wgpu::BindGroup; 2]> {
        Some([&self.frame_group.0.as_ref()?.1, &self.pass_group.0.as_ref()?.1])
    }

    pub(super) fn write_geometry(
        &mut self,
        link: &mut Link,
        sprites: &[SpriteRecord],
        lists: &Lists,
        copies: &[Instance],
    ) -> Result<(), Error> {
        let (record, sprites) = (size_of::<SpriteRecord>(), bytemuck::cast_slice::<_, u8>(sprites));
        if !sprites.is_empty() {
            let end = RECORDS_BEFORE * record + sprites.len();
            let records =
                link.reserve(&mut self.records, "a frame's sprites", end + record, BufferUsages::VERTEX)?;
            link.write(records, RECORDS_BEFORE * record, sprites);
            link.write(records, end, bytemuck::bytes_of(&SpriteRecord::default()));
        }
        let meshes: [&[u8]; 2] = [bytemuck::cast_slice(&lists.vertices), bytemuck::cast_slice(copies)];
        for (buffer, bytes) in [&mut self.vertices, &mut self.copies]
            .into_iter()
            .zip(meshes)
            .filter(|(_, bytes)| !bytes.is_empty())
        {
            let buffer = link.reserve(buffer, "a frame's meshes", bytes.len(), BufferUsages::VERTEX)?;
            link.write(buffer, 0, bytes);
        }
        Ok(())
    }

    pub(super) fn write_bindings(
        &mut self,
        link: &mut Link,
        eye: &Eye,
        lamps: Option<&Lamps>,
        lists: &mut Lists,
        Borrowed { layouts, atlas, sampler, depths }: Borrowed,
    ) -> Result<(), Error> {
        let table = self.write_table(link, &mut lists.table.entries)?;
        let size = lists.table.passes.len() + PASS_SIZE;
        let passes = link.reserve(&mut self.passes, "a frame's materials", size, BufferUsages::UNIFORM)?;
        link.write(passes, 0, &lists.table.passes);
        self.pass_group.bind(link, layouts[1], passes, &depths)?;

        let eye_buffer = link.reserve(&mut self.eye, "a camera", size_of::<Eye>(), BufferUsages::UNIFORM)?;
        link.write(eye_buffer, 0, bytemuck::bytes_of(eye));
        let lamp_buffer =
            link.reserve(&mut self.lamps, "a frame's lights", size_of::<Lamps>(), BufferUsages::UNIFORM)?;
        link.write(lamp_buffer, 0, lamps.map_or(&[], bytemuck::bytes_of));
        self.frame_group.update(link, [table, atlas], |views| {
            let [table, atlas] = views.each_ref().map(wgpu::BindingResource::TextureView);
            let [eye, lamps] = [eye_buffer, lamp_buffer].map(wgpu::Buffer::as_entire_binding);
            bind_group(
                link,
                layouts[0],
                (0..).zip([eye, lamps, table, atlas, wgpu::BindingResource::Sampler(sampler)]),
            )
        })?;
        Ok(())
    }

    fn write_table(
        &mut self,
        link: &mut Link,
        entries: &mut Vec<[u32; 4]>,
    ) -> Result<wgpu::TextureView, Error> {
        let width = entries.len().clamp(1, TABLE_WIDTH as usize);
        let rows = entries.len().div_ceil(width).max(1) as u32;
        entries.resize(width * rows as usize, [0; 4]);
        let height =
            rows.next_power_of_two().max(self.table.as_ref().map_or(0, |table| size_of_view(table)[1]));
        let shape = Shape::written([TABLE_WIDTH, height], wgpu::TextureFormat::Rgba32Uint);
        let table = link.fit(&mut self.table, "a frame's styles", shape)?;
        link.write_texels(
            table.texture(),
            wgpu::Origin3d::ZERO,
            [width as u32, rows],
            bytemuck::cast_slice(entries),
        );
        Ok(table)
    }
}

pub fn bind_group<'a>(
    link: &Link,
    layout: &wgpu::BindGroupLayout,
    resources: impl Iterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    link.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("effects"),
        layout,
        entries: &entries,
    })
}
