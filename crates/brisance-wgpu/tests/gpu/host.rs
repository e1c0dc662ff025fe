//! Stands in for a game that has targets and passes of its own.

use brisance::Image;
use brisance::effect::ColorSpace;
use brisance_wgpu::wgpu::{self, TextureFormat, TextureUsages, TextureView};
use brisance_wgpu::{Attachments, Gpu, Options, Renderer, Target, View};

use crate::sketch::Stage as Sketch;

/// A game's attachments.
pub struct Host<'a> {
    gpu: &'a Gpu,
    pub target: Target,
    pub color: TextureView,
    resolve: Option<TextureView>,
    pub depth: Option<TextureView>,
}

pub fn texture(gpu: &Gpu, size: [u32; 2], format: TextureFormat, samples: u32) -> TextureView {
    let usage = match samples {
        2.. if gpu.adapter.get_info().backend == wgpu::Backend::Gl => TextureUsages::empty(),
        _ if format.has_depth_aspect() => TextureUsages::TEXTURE_BINDING,
        1 => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        _ => TextureUsages::empty(),
    };
    texture_for(gpu, size, format, samples, usage)
}

/// For drawing to, and these other uses.
pub fn texture_for(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    samples: u32,
    usage: TextureUsages,
) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

impl<'a> Host<'a> {
    pub fn new(gpu: &'a Gpu, target: Target, size: [u32; 2]) -> Self {
        let Target { format, samples, .. } = target;
        Self {
            gpu,
            target,
            color: texture(gpu, size, format, samples),
            resolve: (samples > 1).then(|| texture(gpu, size, format, 1)),
            depth: target.depth.map(|format| texture(gpu, size, format, samples)),
        }
    }

    /// A pass that starts from the sketches' background.
    pub fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let decode = |value| {
            if self.target.color_space == ColorSpace::Linear { ColorSpace::decode_srgb(value) } else { value }
        };
        let ([r, g, b], store) = ([0.2, 0.4, 0.6].map(|value| decode(value).into()), wgpu::StoreOp::Store);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store };
        let far = wgpu::Operations { load: wgpu::LoadOp::Clear((!self.target.reversed_depth).into()), store };
        let color = wgpu::RenderPassColorAttachment {
            view: &self.color,
            depth_slice: None,
            resolve_target: self.resolve.as_ref(),
            ops,
        };
        let depth =
            |view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(far), stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: self.depth.as_ref().map(depth),
            ..Default::default()
        })
    }

    pub fn attachments(&self) -> Attachments<'_> {
        Attachments { color: &self.color, resolve: self.resolve.as_ref(), depth: self.depth.as_ref() }
    }

    pub fn shown(&self) -> &TextureView {
        self.resolve.as_ref().unwrap_or(&self.color)
    }

    /// Through [`Renderer::render`], which must not have to compile anything.
    pub fn picture(&self, sketch: &Sketch, options: &Options) -> Image {
        let (mut renderer, mut view) =
            (Renderer::new(&self.gpu.device, &self.gpu.queue), View::new(self.target));
        renderer.prepare(&self.target, sketch.frame().materials, sketch.frame().models, sketch).unwrap();
        let prepared = renderer.pipelines_compiled();
        renderer.upload(&mut view, sketch.frame(), options, sketch).unwrap();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(self.begin(&mut encoder));
        renderer.render(&mut view, &mut encoder, &self.attachments()).unwrap();
        assert_eq!(renderer.pipelines_compiled(), prepared);
        self.read(encoder, self.shown())
    }

    pub fn read(&self, mut encoder: wgpu::CommandEncoder, view: &TextureView) -> Image {
        let (texture, device) = (view.texture(), &self.gpu.device);
        let bytes = texture.format().block_copy_size(None).unwrap();
        let stride = (texture.width() * bytes).next_multiple_of(256);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let size = u64::from(stride * texture.height());
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let data = buffer.get_mapped_range(..);
        Image::from_fn(texture.width(), texture.height(), |x, y| {
            let texel = &data[(y * stride + x * bytes) as usize..];
            let light = |at: usize| half::f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32();
            match texture.format() {
                TextureFormat::Rgba16Float => {
                    [0, 2, 4, 6].map(|at| (ColorSpace::encode_srgb(light(at)) * 255.0 + 0.5) as u8)
                }
                TextureFormat::Bgra8UnormSrgb => [texel[2], texel[1], texel[0], texel[3]],
                _ => [texel[0], texel[1], texel[2], texel[3]],
            }
        })
    }
}

pub fn with_depth(format: TextureFormat) -> Target {
    Target { depth: Some(TextureFormat::Depth32Float), ..Target::new(format) }
}
