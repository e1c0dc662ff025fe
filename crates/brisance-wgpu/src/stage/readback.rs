//! Reading textures back.

use std::sync::mpsc;

use crate::Error;
use crate::link::Link;

/// A larger texture is read in bands of at most this many bytes.
const BAND: u64 = 1 << 26;

#[derive(Default)]
pub struct Readback(Option<wgpu::Buffer>);

impl Readback {
    /// Waits for what has been submitted, and hands over each row of a texture in turn.
    pub fn rows(
        &mut self,
        link: &mut Link,
        texture: &wgpu::Texture,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let used = texture.width() * texture.format().block_copy_size(None).unwrap_or(0);
        let stride = used.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows = (BAND.min(link.limits.max_buffer_size) as u32 / stride).max(1);
        for y in (0..texture.height()).step_by(rows as usize) {
            link.check()?;
            let height = rows.min(texture.height() - y);
            let size = stride * height;
            let buffer = link.reserve(
                &mut self.0,
                "reading the picture back",
                size as usize,
                wgpu::BufferUsages::MAP_READ,
            )?;
            let mut encoder = link.device.create_command_encoder(&Default::default());
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            link.queue.submit([encoder.finish()]);

            let (sender, outcome) = mpsc::channel();
            buffer.map_async(wgpu::MapMode::Read, ..u64::from(size), move |mapped| _ = sender.send(mapped));
            link.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| Error::Lost)?;
            outcome.recv().ok().and_then(Result::ok).ok_or(Error::Lost)?;
            buffer
                .get_mapped_range(..u64::from(size))
                .chunks(stride as usize)
                .for_each(|row| take(&row[..used as usize]));
            buffer.unmap();
        }
        Ok(())
    }
}
