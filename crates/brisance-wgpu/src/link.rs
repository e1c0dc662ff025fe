//! The host's device and queue, and the making of things on them within their limits.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

use crate::Error;

/// What some work cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Draw calls of sprites and meshes.
    pub draws: usize,
    /// Pipelines that had not been prepared.
    pub pipelines_compiled: usize,
    /// Bytes written to buffers and textures.
    pub bytes_uploaded: u64,
    /// Buffers and textures that were made, or made larger.
    pub buffers_created: usize,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// There wgpu takes a texture of one layer for a plain one, and several samples can only be drawn to.
    pub is_opengl: bool,
    /// Since it was last taken.
    pub spent: Statistics,
    probe: wgpu::Buffer,
}

impl Link {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let probe = device.create_buffer(&buffer_descriptor("probe", 4, wgpu::BufferUsages::empty()));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            is_opengl: device.adapter_info().backend == wgpu::Backend::Gl,
            spent: Statistics::default(),
            probe,
        }
    }

    /// A device's one callback for its loss is the host's, but a lost device also refuses every write.
    pub fn check(&self) -> Result<(), Error> {
        let _scope = self.device.push_error_scope(ErrorFilter::Validation);
        let write = self.queue.write_buffer_with(&self.probe, 0, const { wgpu::BufferSize::new(4).unwrap() });
        write.map(drop).ok_or(Error::Lost)
    }

    /// A buffer that can be written to.
    pub fn buffer(
        &mut self,
        what: &str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, Error> {
        Error::check_limit(what, "max_buffer_size", size, self.limits.max_buffer_size)?;
        self.allocate(|device| device.create_buffer(&buffer_descriptor(what, size, usage)))
    }

    /// Makes sure that a buffer has at least this size. What it held may be lost.
    pub fn reserve<'a>(
        &mut self,
        buffer: &'a mut Option<wgpu::Buffer>,
        what: &str,
        size: usize,
        usage: wgpu::BufferUsages,
    ) -> Result<&'a wgpu::Buffer, Error> {
        let size = size as u64;
        let kept = match buffer.take().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => self.buffer(
                what,
                size.next_power_of_two().max(1 << 12).min(self.limits.max_buffer_size & !3).max(size),
                usage,
            )?,
        };
        Ok(buffer.insert(kept))
    }

    pub fn write(&mut self, buffer: &wgpu::Buffer, offset: usize, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.queue.write_buffer(buffer, offset as u64, bytes);
            self.spent.bytes_uploaded += bytes.len() as u64;
        }
    }

    /// Writes whole rows of a rectangle of one layer.
    pub fn write_texels(
        &mut self,
        texture: &wgpu::Texture,
        origin: wgpu::Origin3d,
        [width, height]: [u32; 2],
        bytes: &[u8],
    ) {
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            bytes,
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(bytes.len() as u32 / height),
                ..Default::default()
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        self.spent.bytes_uploaded += bytes.len() as u64;
    }

    pub fn texture(&mut self, what: &str, shape: Shape) -> Result<wgpu::TextureView, Error> {
        let Shape { size: [width, height], layers, format, samples, usage } = shape;
        let (most, most_layers) =
            (self.limits.max_texture_dimension_2d, self.limits.max_texture_array_layers);
        Error::check_limit(what, "max_texture_dimension_2d", width.max(height).into(), most.into())?;
        Error::check_limit(what, "max_texture_array_layers", layers.unwrap_or(1).into(), most_layers.into())?;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(what),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers.unwrap_or(1) },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        let dimension = layers.map(|_| wgpu::TextureViewDimension::D2Array);
        let texture = self.allocate(|device| device.create_texture(&descriptor))?;
        Ok(texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
    }

    /// Makes sure that a texture has this shape, and is of use to nothing else. What it held may be lost.
    pub fn fit(
        &mut self,
        view: &mut Option<wgpu::TextureView>,
        what: &str,
        shape: Shape,
    ) -> Result<wgpu::TextureView, Error> {
        let fits = |view: &wgpu::TextureView| {
            let texture = view.texture();
            (size_of_view(view), texture.format(), texture.sample_count())
                == (shape.size, shape.format, shape.samples)
        };
        let kept = view.take().filter(fits).map_or_else(|| self.texture(what, shape), Ok)?;
        Ok(view.insert(kept).clone())
    }

    fn allocate<T>(&mut self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T, Error> {
        self.spent.buffers_created += 1;
        self.attempt(make)
    }

    /// Runs some work, and returns the first of the device's faults, on which wgpu would panic, in place of its result.
    pub fn attempt<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> Result<T, Error> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let mut scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work(&self.device);
        scopes.reverse();
        // Only a browser answers later, and it never panics.
        let faults =
            scopes.map(|scope| match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(fault) => fault,
                Poll::Pending => None,
            });
        match faults.into_iter().flatten().next() {
            None => Ok(result),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
            Some(fault) => self.check().and(Err(Error::Refused(fault.to_string()))),
        }
    }

    /// The same for work that can fail by itself, which is not begun on a lost device.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.check()?;
        self.attempt(|_| work())?
    }
}

/// What a texture is like.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub size: [u32; 2],
    /// Set if it is an array.
    pub layers: Option<u32>,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub usage: wgpu::TextureUsages,
}

impl Shape {
    /// For drawing to and reading in shaders.
    pub fn new(size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        Self { size, layers: None, format, samples: 1, usage }
    }

    /// For copying to and reading in shaders.
    pub fn written(size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        Self {
            usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
            ..Self::new(size, format)
        }
    }

    /// The same, and for copying from.
    pub fn copied(self) -> Self {
        Self { usage: self.usage | wgpu::TextureUsages::COPY_SRC, ..self }
    }
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

pub(crate) fn allows(view: &wgpu::TextureView, usage: wgpu::TextureUsages) -> bool {
    view.texture().usage().contains(usage)
}

fn buffer_descriptor(what: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::BufferDescriptor<'_> {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    wgpu::BufferDescriptor { label: Some(what), size, usage, mapped_at_creation: false }
}
