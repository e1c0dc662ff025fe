//! The device, target and instruments that both engines share.

use anyhow::{Result, ensure};
use bevy::render::renderer::initialize_renderer;
use bevy::render::settings::{RenderResources, WgpuSettings};
use bevy::tasks::block_on;
use brisance::Image;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

#[derive(Clone, bevy::prelude::Resource)]
pub struct Rig {
    pub resources: RenderResources,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub size: [u32; 2],
    pub target: wgpu::Texture,
    /// The start and the end of what is timed.
    pub timestamps: wgpu::QuerySet,
    /// How many triangles were drawn.
    pub triangles: wgpu::QuerySet,
}

impl Rig {
    pub fn open(size: [u32; 2]) -> Result<Self> {
        // Neither engine should pay for the checks of a debug build.
        let instance_flags = wgpu::InstanceFlags::empty().with_env();
        let settings = WgpuSettings { instance_flags, ..WgpuSettings::default() };
        let resources = block_on(initialize_renderer(settings.backends.unwrap_or_default(), None, &settings));
        let (device, queue) = (resources.0.wgpu_device().clone(), wgpu::Queue::clone(&resources.1));
        let needed = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | wgpu::Features::PIPELINE_STATISTICS_QUERY;
        let missing = needed - device.features();
        ensure!(missing.is_empty(), "{} lacks {missing}; use Vulkan or Direct3D 12", resources.2.name);
        let most = device.limits().max_texture_dimension_2d;
        ensure!(size.iter().all(|side| (1..=most).contains(side)), "each side must be from 1 to {most}");

        let queries =
            |ty, count| device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
        let clipped = wgpu::PipelineStatisticsTypes::CLIPPER_INVOCATIONS;
        Ok(Self {
            timestamps: queries(wgpu::QueryType::Timestamp, 2),
            triangles: queries(wgpu::QueryType::PipelineStatistics(clipped), 1),
            target: attachment(&device, size, FORMAT),
            resources,
            device,
            queue,
            size,
        })
    }

    pub fn drain(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub fn ms_between_timestamps(&self) -> Result<f64> {
        let [start, end] = self.resolve(&self.timestamps)?;
        Ok(end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period()) / 1e6)
    }

    pub fn triangle_count(&self) -> Result<u64> {
        self.resolve(&self.triangles).map(|[count]| count)
    }

    pub fn picture(&self) -> Result<Image> {
        let [width, height] = self.size;
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = self.read(u64::from(row) * u64::from(height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(self.target.as_image_copy(), into, self.target.size());
        })?;
        Ok(Image::from_fn(width, height, |x, y| {
            let pixel = &bytes[(y * row + x * 4) as usize..];
            [pixel[0], pixel[1], pixel[2], 255]
        }))
    }

    fn resolve<const N: usize>(&self, queries: &wgpu::QuerySet) -> Result<[u64; N]> {
        let size = 8 * N as u64;
        let resolved = self.buffer(size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let bytes = self.read(size, |encoder, buffer| {
            encoder.resolve_query_set(queries, 0..N as u32, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size);
        })?;
        Ok(std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index])))
    }

    fn read(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        let buffer = self.buffer(size, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        fill(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.drain()?;
        mapped.recv()??;
        Ok(buffer.get_mapped_range(..).to_vec())
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}

pub fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}
