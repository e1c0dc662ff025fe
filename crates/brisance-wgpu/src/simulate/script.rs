//! Work for the device, noted first and encoded once the sizes of its shared buffers are known.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;

use super::memory::{Buffer, Memory, STORAGE, UNIFORM, bytes};
use super::params::{LANES, Packed, Params};
use crate::Error;

/// More groups than this keep no GPU busier.
const MOST_GROUPS: usize = 8192;

/// A buffer for a command to use.
#[derive(Clone, Debug, Default)]
pub enum Use {
    #[default]
    Nothing,
    Own(wgpu::Buffer),
    /// Holds what [`Script::upload`] was given.
    Upload,
    /// Holds what [`Script::need_scratch`] asked for, until the script is submitted.
    Scratch,
}

impl From<&Buffer> for Use {
    fn from(buffer: &Buffer) -> Self {
        Self::Own(buffer.raw.clone())
    }
}

/// The storage buffers of `common.wgsl`.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub control: Use,
    pub pool: Use,
    pub source: Use,
    pub rows: Use,
    pub tables: Use,
    pub scratch: Use,
}

/// For each of the [`Bindings`], whether shaders only read it.
const READ_ONLY: [bool; 6] = [false, false, true, true, true, false];

/// Set once a buffer can be read, or has failed to map.
pub type Mapped = Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>;

#[derive(Debug)]
enum Command {
    Dispatch { pipeline: wgpu::ComputePipeline, bindings: Bindings, params: usize, groups: u32 },
    Copy { from: Use, words: Range<usize>, to: wgpu::Buffer, at: usize },
    Clear(wgpu::Buffer, Range<usize>),
    Map(wgpu::Buffer, Mapped),
    Timestamp(wgpu::QuerySet, u32),
}

#[derive(Debug)]
pub struct Script {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub memory: Memory,
    pub layout: wgpu::BindGroupLayout,
    /// How many there have been.
    pub dispatches: u64,
    most_groups: usize,
    commands: Vec<Command>,
    params: Vec<Packed>,
    words: Vec<u32>,
    scratch_words: usize,
    /// The buffers of parameters, of uploads and for scratch.
    shared: [Option<Buffer>; 3],
    /// What unused bindings get. They differ, since no buffer may be bound for writing twice.
    blanks: Vec<Buffer>,
    /// Emptied when [`Memory::releases`] has changed, so that it keeps no buffer alive.
    groups: (u64, HashMap<[wgpu::Buffer; 7], wgpu::BindGroup>),
}

/// Parameters at a dynamic offset, and then storage buffers, each read-only or not.
pub fn group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    read_only: &[bool],
) -> wgpu::BindGroupLayout {
    let storage = read_only.iter().map(|&read_only| wgpu::BufferBindingType::Storage { read_only });
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 0, min_binding_size: None },
        count: None,
    };
    let entries: Vec<_> =
        (0..).zip([wgpu::BufferBindingType::Uniform].into_iter().chain(storage)).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("brisance"),
        entries: &entries,
    })
}

/// For a layout from [`group_layout`].
pub fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffers: &[wgpu::Buffer],
) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| {
        let size = wgpu::BufferSize::new(if binding == 0 { size_of::<Packed>() as u64 } else { 0 });
        wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
        }
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("brisance"),
        layout,
        entries: &entries,
    })
}

impl Script {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let memory = Memory::new(device);
        let blanks = READ_ONLY.iter().map(|_| memory.allocate("a blank buffer", 4, STORAGE, None));
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: group_layout(device, wgpu::ShaderStages::COMPUTE, &READ_ONLY),
            blanks: blanks.collect::<Result<_, _>>()?,
            memory,
            dispatches: 0,
            most_groups: (device.limits().max_compute_workgroups_per_dimension as usize)
                .clamp(1, MOST_GROUPS),
            commands: Vec::new(),
            params: Vec::new(),
            words: Vec::new(),
            scratch_words: 0,
            shared: Default::default(),
            groups: Default::default(),
        })
    }

    /// Gives a kernel about `lanes` threads.
    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &Bindings,
        params: &Params,
        lanes: usize,
    ) {
        let groups = lanes.div_ceil(LANES).clamp(1, self.most_groups) as u32;
        let (pipeline, bindings) = (pipeline.clone(), bindings.clone());
        self.commands.push(Command::Dispatch { pipeline, bindings, params: self.params.len(), groups });
        self.params.push(params.pack());
        self.dispatches += 1;
    }

    /// Returns where they will be in [`Use::Upload`].
    pub fn upload(&mut self, words: &[u32]) -> Result<usize, Error> {
        let (start, old) = (self.words.len(), self.shared[1].as_ref());
        self.memory.check("one tick's data for the GPU", start + words.len(), old)?;
        self.words.extend_from_slice(words);
        Ok(start)
    }

    /// Writes to a buffer in turn with the other commands, as the queue's own writes would not.
    pub fn write(&mut self, to: &Buffer, at: usize, words: &[u32]) -> Result<(), Error> {
        let start = self.upload(words)?;
        self.copy(Use::Upload, start..start + words.len(), to, at);
        Ok(())
    }

    pub fn copy(&mut self, from: impl Into<Use>, words: Range<usize>, to: &Buffer, at: usize) {
        if !words.is_empty() {
            self.commands.push(Command::Copy { from: from.into(), words, to: to.raw.clone(), at });
        }
    }

    pub fn clear(&mut self, buffer: &wgpu::Buffer, words: Range<usize>) {
        self.commands.push(Command::Clear(buffer.clone(), words));
    }

    /// Maps a buffer for reading once the script has run.
    pub fn map(&mut self, buffer: &Buffer) -> Mapped {
        let mapped = Mapped::default();
        self.commands.push(Command::Map(buffer.raw.clone(), mapped.clone()));
        mapped
    }

    pub fn timestamp(&mut self, queries: &wgpu::QuerySet, index: u32) {
        self.commands.push(Command::Timestamp(queries.clone(), index));
    }

    /// Makes scratch for a prefix sum of `count` values, and for as many masks. Sets their places.
    pub fn need_scratch(&mut self, count: usize, params: &mut Params) {
        params.tiles = count.next_multiple_of(LANES);
        params.masks = params.tiles + count / LANES + 1;
        self.scratch_words = self.scratch_words.max(params.masks + params.tiles);
    }

    /// Submits a long script early, which bounds its buffers.
    pub fn pause(&mut self) -> Result<(), Error> {
        if self.params.len() > 2048 || self.words.len() > 1 << 22 { self.submit() } else { Ok(()) }
    }

    pub fn submit(&mut self) -> Result<(), Error> {
        let submitted = if self.commands.is_empty() { Ok(()) } else { self.encode() };
        self.commands.clear();
        self.params.clear();
        self.words.clear();
        self.scratch_words = 0;
        self.forget_stale_groups();
        submitted
    }

    fn forget_stale_groups(&mut self) {
        if std::mem::replace(&mut self.groups.0, self.memory.releases()) != self.groups.0 {
            self.groups.1.clear();
        }
    }

    fn encode(&mut self) -> Result<(), Error> {
        let (memory, [params, upload, scratch]) = (&self.memory, &mut self.shared);
        let packed: &[u32] = cast_slice(&self.params);
        let params = memory.reserve(params, "the parameters of a step", packed.len(), UNIFORM)?;
        let upload = memory.reserve(upload, "one tick's data for the GPU", self.words.len(), STORAGE)?;
        let scratch = memory.reserve(scratch, "working memory", self.scratch_words, STORAGE)?;
        for (buffer, words) in
            [(&params, packed), (&upload, &self.words)].into_iter().filter(|(_, words)| !words.is_empty())
        {
            self.queue.write_buffer(buffer, 0, cast_slice(words));
        }
        let resolve = |used: &Use, binding: usize| match used {
            Use::Nothing => self.blanks[binding].raw.clone(),
            Use::Own(buffer) => buffer.clone(),
            Use::Upload => upload.clone(),
            Use::Scratch => scratch.clone(),
        };
        let mut encoder =
            self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("brisance") });
        let mut pass = None;
        for command in &self.commands {
            pass.take_if(|_| !matches!(command, Command::Dispatch { .. }));
            match command {
                Command::Dispatch { pipeline, bindings, params: index, groups } => {
                    let Bindings { control, pool, source, rows, tables, scratch } = bindings;
                    let storage = [control, pool, source, rows, tables, scratch];
                    let buffers = std::array::from_fn(|at| {
                        at.checked_sub(1).map_or_else(|| params.clone(), |at| resolve(storage[at], at))
                    });
                    let group = self
                        .groups
                        .1
                        .entry(buffers)
                        .or_insert_with_key(|buffers| bind_group(&self.device, &self.layout, buffers));
                    let pass = pass.get_or_insert_with(|| {
                        encoder.begin_compute_pass(&Default::default()).forget_lifetime()
                    });
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &*group, &[(index * size_of::<Packed>()) as u32]);
                    pass.dispatch_workgroups(*groups, 1, 1);
                }
                Command::Copy { from, words, to, at } => {
                    encoder.copy_buffer_to_buffer(
                        &resolve(from, 0),
                        bytes(words.start),
                        to,
                        bytes(*at),
                        bytes(words.len()),
                    );
                }
                Command::Clear(buffer, words) => {
                    encoder.clear_buffer(buffer, bytes(words.start), Some(bytes(words.len())))
                }
                Command::Map(buffer, mapped) => {
                    let mapped = mapped.clone();
                    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |result| {
                        _ = mapped.set(result)
                    });
                }
                Command::Timestamp(query_set, index) => {
                    let (beginning_of_pass_write_index, end_of_pass_write_index) = (None, Some(*index));
                    let writes = wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index,
                        end_of_pass_write_index,
                    };
                    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                        label: None,
                        timestamp_writes: Some(writes),
                    });
                }
            }
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}
