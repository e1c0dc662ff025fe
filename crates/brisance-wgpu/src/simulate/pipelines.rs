//! Compute pipelines: those that all effects share, and each effect's own, compiled when first wanted.

use std::collections::HashMap;
use std::sync::Arc;

use brisance_sim::offload::Programs;

use super::blueprint::Blueprint;
use super::memory::{Buffer, STORAGE};
use super::script::{Script, Use, group_layout};
use super::shaders::{self, Text};
use crate::Error;
use crate::records::RecordSource;

fn module(script: &Script, wgsl: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    script.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("brisance"), source })
}

fn pipeline(script: &Script, module: &wgpu::ShaderModule, entry_point: &str) -> wgpu::ComputePipeline {
    let layout = script.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&script.layout)],
        immediate_size: 0,
    });
    script.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: Some(&layout),
        module,
        entry_point: Some(entry_point),
        // The kernels write their groups' memory before they read it.
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[],
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    })
}

macro_rules! general {
    ($($kernel:ident),*) => {
        /// A pipeline for each entry point of the shaders that all effects share.
        #[derive(Debug)]
        pub struct General {
            $(pub $kernel: wgpu::ComputePipeline,)*
            pub ordered_source: Arc<RecordSource>,
        }

        impl General {
            pub fn new(script: &Script) -> Self {
                let module = module(script, &shaders::general());
                let layout = group_layout(&script.device, wgpu::ShaderStages::VERTEX, &[true; 2]);
                Self {
                    $($kernel: pipeline(script, &module, stringify!($kernel)),)*
                    ordered_source: Arc::new(RecordSource { wgsl: shaders::ordered_source().into(), layout }),
                }
            }
        }
    };
}

general!(
    advance,
    tally,
    ration,
    cut,
    grant,
    place,
    mark,
    shorten,
    pack,
    purge,
    shift,
    measure,
    census,
    count_digits,
    scatter,
    merge,
    count_behind,
    cut_draws
);

/// One of an effect's own compute shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Update { pool: usize, general: bool },
    Birth { emitter: usize },
    View { sprite: usize },
}

/// An effect's blueprint, and what has been compiled from it.
#[derive(Debug)]
pub struct Kit {
    pub blueprint: Arc<Blueprint>,
    /// Each budget's pools, one list after another.
    pub budget_users: Buffer,
    pipelines: HashMap<Shader, (wgpu::ComputePipeline, Buffer)>,
    direct_sources: HashMap<usize, (Arc<RecordSource>, Buffer)>,
}

fn constant_buffer(script: &Script, words: &[u32]) -> Result<Buffer, Error> {
    let buffer = script.memory.allocate("an effect's tables", words.len(), STORAGE, None)?;
    script.queue.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(words));
    Ok(buffer)
}

impl Kit {
    fn new(programs: &Arc<Programs>, script: &Script) -> Result<Self, Error> {
        let users: Vec<_> =
            programs.budgets.iter().flat_map(|budget| &budget.users).map(|&pool| pool as u32).collect();
        Ok(Self {
            blueprint: Arc::new(Blueprint::new(programs.clone())),
            budget_users: constant_buffer(script, &users)?,
            pipelines: HashMap::new(),
            direct_sources: HashMap::new(),
        })
    }

    /// A shader's pipeline, and its tables.
    pub fn pipeline(
        &mut self,
        shader: Shader,
        script: &Script,
    ) -> Result<(&wgpu::ComputePipeline, Use), Error> {
        if !self.pipelines.contains_key(&shader) {
            let Text { wgsl, tables } = match shader {
                Shader::Update { pool, general } => self.blueprint.update_text(pool, general),
                Shader::Birth { emitter } => self.blueprint.birth_text(emitter),
                Shader::View { sprite } => self.blueprint.view_text(sprite),
            };
            let tables = constant_buffer(script, tables.words())?;
            self.pipelines.insert(shader, (pipeline(script, &module(script, &wgsl), "main"), tables));
        }
        let (pipeline, tables) = &self.pipelines[&shader];
        Ok((pipeline, tables.into()))
    }

    /// How a vertex shader makes a layer's records from its pool, and the tables for that.
    pub fn direct_source(
        &mut self,
        sprite: usize,
        script: &Script,
    ) -> Result<&(Arc<RecordSource>, Buffer), Error> {
        if !self.direct_sources.contains_key(&sprite) {
            let Text { wgsl, tables } = self.blueprint.direct_source_text(sprite);
            let layout = group_layout(&script.device, wgpu::ShaderStages::VERTEX, &[true; 3]);
            let source = Arc::new(RecordSource { wgsl: wgsl.into(), layout });
            self.direct_sources.insert(sprite, (source, constant_buffer(script, tables.words())?));
        }
        Ok(&self.direct_sources[&sprite])
    }
}

/// The kits of the effects that still exist, by the address of their kernels.
#[derive(Debug, Default)]
pub struct Kits(HashMap<usize, Kit>);

impl Kits {
    pub fn get(&mut self, programs: &Arc<Programs>, script: &Script) -> Result<&mut Kit, Error> {
        use std::collections::hash_map::Entry;
        Ok(match self.0.entry(Arc::as_ptr(programs).addr()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Kit::new(programs, script)?),
        })
    }

    /// Drops those whose effects have been dropped.
    pub fn sweep(&mut self) {
        self.0.retain(|_, kit| Arc::strong_count(&kit.blueprint.programs) > 1);
    }

    pub fn pipelines(&self) -> usize {
        self.0.values().map(|kit| kit.pipelines.len()).sum()
    }
}
