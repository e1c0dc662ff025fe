//! Times the software renderer beside this one on Mesa's software Vulkan, and checks that their pictures agree:
//! `cargo bench -p brisance-wgpu --bench software`.
//!
//! Both have all the cores that the process has; `taskset -c 0` before the command leaves them one.

mod scenes;

use std::error::Error;
use std::time::Instant;

use brisance_effect::ColorSpace;
use brisance_sim::Frame;
use brisance_wgpu::wgpu::{self, TextureFormat, TextureUsages};
use brisance_wgpu::{Gpu, Options, Renderer, Target, View};
use scenes::{Pattern, SIZE};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The best of so many frames counts. The first also warms the pipelines and the textures.
const ROUNDS: usize = 6;
/// The mean difference allowed, in 255ths. The device rounds to 8 bits after every blend.
const TOLERANCE: f64 = 1.0;

/// The cheapest way to these pictures: straight into an 8-bit target, with the lean shader and no depth buffer.
struct Device<'a> {
    gpu: &'a Gpu,
    renderer: Renderer,
    view: View,
    target: wgpu::TextureView,
}

impl<'a> Device<'a> {
    fn new(gpu: &'a Gpu, space: ColorSpace) -> Self {
        let format = match space {
            ColorSpace::Stored => TextureFormat::Rgba8Unorm,
            ColorSpace::Linear => TextureFormat::Rgba8UnormSrgb,
        };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self {
            gpu,
            renderer: Renderer::new(&gpu.device, &gpu.queue),
            view: View::new(Target::new(format)),
            target: texture.create_view(&Default::default()),
        }
    }

    /// Returns when the pixels are in the target. Reading them back is not counted against it.
    fn draw(&mut self, frame: Frame, pattern: &Pattern) -> Outcome<()> {
        self.renderer.upload(&mut self.view, frame, &Options::default(), pattern)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let ops = wgpu::Operations::default();
        let color = wgpu::RenderPassColorAttachment {
            view: &self.target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        self.view.draw(&mut encoder.begin_render_pass(&pass));
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// The mean difference of the target's colours from a picture's, in 255ths.
    fn difference(&self, rgba: &[u8]) -> Outcome<f64> {
        let buffer = &self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: rgba.len() as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE[0] * 4), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (source, copy) = (self.target.texture(), wgpu::TexelCopyBufferInfo { buffer, layout });
        encoder.copy_texture_to_buffer(source.as_image_copy(), copy, source.size());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let found = buffer.get_mapped_range(..);
        let colors = found.iter().zip(rgba).enumerate().filter(|(index, _)| index % 4 != 3);
        Ok(colors.map(|(_, (a, b))| f64::from(a.abs_diff(*b))).sum::<f64>() / (rgba.len() / 4 * 3) as f64)
    }
}

fn open() -> Outcome<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let gpu = Gpu::open_with(instance, None, None)?;
    match gpu.adapter.get_info().device_type {
        wgpu::DeviceType::Cpu => Ok(gpu),
        _ => Err("this is a real GPU; set WGPU_ADAPTER_NAME=llvmpipe for Mesa's software Vulkan".into()),
    }
}

fn milliseconds(work: impl FnOnce() -> Outcome<()>) -> Outcome<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Outcome<()> {
    let (gpu, pattern, threads) = (open()?, Pattern::new(), std::thread::available_parallelism()?.get());
    let (mut software, adapter) = (brisance_raster::Renderer::with_threads(threads), gpu.adapter.get_info());
    println!("{}x{}, {}, {}. Cores: {threads}\n", SIZE[0], SIZE[1], adapter.name, adapter.driver_info);
    println!("| Sprites | Pixels wide | Blend | Software, ms | wgpu, ms | Ratio | Mean difference |");
    println!("|--:|--:|---|--:|--:|--:|--:|");
    for case in scenes::cases() {
        let ((mut world, camera), scene) = (case.world(), case.scene());
        let (frame, mut device) = (world.frame(&camera), Device::new(&gpu, case.space));
        let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            ours = ours.min(milliseconds(|| Ok(software.draw(&frame, &scene, &pattern).map(drop)?))?);
            theirs = theirs.min(milliseconds(|| device.draw(frame, &pattern))?);
        }
        let difference = device.difference(&software.draw(&frame, &scene, &pattern)?.rgba)?;
        let ([least, most], count, ratio) = (case.sides, frame.sprites.len(), theirs / ours);
        println!(
            "| {count} | {least} to {most} | {}, {} | {ours:.1} | {theirs:.1} | {ratio:.1}x | {difference:.2}/255 |",
            case.blend,
            case.space_name()
        );
        if difference > TOLERANCE {
            return Err("the two pictures differ".into());
        }
    }
    Ok(())
}
