//! The pipelines of sprites and meshes. Each is compiled once, whichever world or material asks for it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use brisance_effect::{Compare, Cull};
use brisance_sim::SpriteRecord;
use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::Target;
use super::blend::{ADDING, DUAL, blend_state, depth_compare, is_by_color};
use super::list::FaceVertex;
use super::rigid::Instance;
use super::shader::{self, Geometry, Shading};
use super::table::PASS_SIZE;
use crate::Error;
use crate::link::Link;

/// Of the target into which distortions add how far they shift each pixel.
pub const SHIFT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Float;

const RECORDS: [[wgpu::VertexAttribute; 2]; 4] = [
    wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32x4],
    wgpu::vertex_attr_array![2 => Uint32x4, 3 => Uint32x4],
    wgpu::vertex_attr_array![4 => Uint32x4, 5 => Uint32x4],
    wgpu::vertex_attr_array![6 => Uint32x4, 7 => Uint32x4],
];
const FACES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<FaceVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
};
const COPIES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x4, 6 => Float32x3, 7 => Float32x4],
};

/// What a pipeline has besides its shader.
#[derive(Clone, PartialEq)]
struct State {
    color: wgpu::ColorTargetState,
    depth: Option<wgpu::DepthStencilState>,
    samples: u32,
    cull: Option<wgpu::Face>,
    /// Of its fragments.
    entry: &'static str,
}

struct Program {
    /// Of its records, if they are on the device. It goes with their effect.
    source: Option<Weak<str>>,
    module: wgpu::ShaderModule,
    pipelines: Vec<(State, wgpu::RenderPipeline)>,
}

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    /// For scene depths with one sample, and with several.
    pub pass_layouts: [wgpu::BindGroupLayout; 2],
    /// By their shader's heading.
    programs: HashMap<String, Vec<Program>>,
    heading: String,
    compiled: usize,
    has_dual_blending: bool,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = |has_dynamic_offset, size| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: wgpu::BufferSize::new(size),
        };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let layout = |bindings: &[(ShaderStages, BindingType)]| {
            let entry = |(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            };
            let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("effects"),
                entries: &entries,
            })
        };
        let (both, fragment) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT);
        let [plain, filtered] = [false, true].map(|filterable| TextureSampleType::Float { filterable });
        Self {
            frame_layout: layout(&[
                (both, uniform(false, 0)),
                (fragment, uniform(false, 0)),
                (both, texture(TextureSampleType::Uint, TextureViewDimension::D2, false)),
                (fragment, texture(filtered, TextureViewDimension::D2Array, false)),
                (fragment, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ]),
            pass_layouts: [false, true].map(|multisampled| {
                layout(&[
                    (both, uniform(true, PASS_SIZE as u64)),
                    (fragment, texture(plain, TextureViewDimension::D2, multisampled)),
                ])
            }),
            programs: HashMap::new(),
            heading: String::new(),
            compiled: 0,
            has_dual_blending: device.features().contains(wgpu::Features::DUAL_SOURCE_BLENDING),
        }
    }

    pub fn get(
        &mut self,
        link: &mut Link,
        target: &Target,
        geometry: Geometry,
        shading: Shading,
        counts_overdraw: bool,
    ) -> Result<wgpu::RenderPipeline, Error> {
        let is_dual =
            self.has_dual_blending && matches!(shading, Shading::Own(reading) if is_by_color(&reading));
        self.heading.clear();
        if is_dual {
            self.heading
                .push_str(concat!("enable dual_source_blending;\n", include_str!("shaders/dual.wgsl")));
        }
        // Writing to a string cannot fail.
        _ = shader::write_heading(&mut self.heading, target, geometry, shading);
        let source = if let Geometry::Device(source, _) = geometry { Some(source) } else { None };
        let (text, state) = (
            source.map(|source| &source.wgsl),
            State::new(target, geometry, shading, is_dual, counts_overdraw),
        );
        let is_same = |program: &Program| match (&program.source, text) {
            (Some(own), Some(text)) => own.upgrade().as_ref() == Some(text),
            (own, text) => own.is_none() && text.is_none(),
        };
        let known = self
            .programs
            .get(&self.heading)
            .and_then(|programs| programs.iter().find(|known| is_same(known)));
        if let Some((_, pipeline)) =
            known.and_then(|known| known.pipelines.iter().find(|made| made.0 == state))
        {
            return Ok(pipeline.clone());
        }

        let is_wanted =
            |program: &Program| program.source.as_ref().is_none_or(|text| text.strong_count() > 0);
        self.programs.values_mut().for_each(|programs| programs.retain(is_wanted));
        let programs = self.programs.entry(self.heading.clone()).or_default();
        let index = programs.iter().position(is_same).unwrap_or(programs.len());
        if index == programs.len() {
            let source = wgpu::ShaderSource::Wgsl(shader::assemble(&self.heading, geometry, shading).into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some("effects"), source };
            let module = link.attempt(|device| device.create_shader_module(descriptor))?;
            programs.push(Program { source: text.map(Arc::downgrade), module, pipelines: Vec::new() });
        }
        let mut groups = vec![
            Some(&self.frame_layout),
            Some(&self.pass_layouts[usize::from(target.multisampled_scene_depth)]),
        ];
        groups.extend(source.map(|source| Some(&source.layout)));
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let pipeline = link.attempt(|device| {
            state.compile(
                device,
                &programs[index].module,
                &device.create_pipeline_layout(&layout),
                geometry,
                shading,
            )
        })?;
        link.spent.pipelines_compiled += 1;
        self.compiled += 1;
        programs[index].pipelines.push((state, pipeline.clone()));
        Ok(pipeline)
    }

    pub fn compiled(&self) -> usize {
        self.compiled
    }
}

impl State {
    fn new(
        target: &Target,
        geometry: Geometry,
        shading: Shading,
        is_dual: bool,
        counts_overdraw: bool,
    ) -> Self {
        let (mut format, mut blend) = (target.format, wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let (mut test, mut writes_depth, mut cull) = (Compare::LessEqual, false, Cull::None);
        if let Shading::Own(reading) = shading {
            let pass = reading.pass;
            (blend, test, writes_depth, cull) =
                (blend_state(&reading), pass.depth_test, pass.depth_write, pass.cull);
            if pass.distortion.is_some() {
                (format, writes_depth) = (SHIFT_FORMAT, false);
            }
        }
        if let Geometry::Faces(is_solid) = geometry {
            // They were culled as they were posed.
            (writes_depth, cull) = (is_solid, Cull::None);
        }
        let mut entry = "fragment";
        if counts_overdraw {
            (format, blend, entry) = (target.format, ADDING, "count_fragment");
        } else if is_dual {
            (blend, entry) = (DUAL, "dual_fragment");
        }
        Self {
            color: wgpu::ColorTargetState { blend: Some(blend), ..format.into() },
            depth: target
                .depth
                .map(|format| depth_state(format, depth_compare(test, target.reversed_depth), writes_depth)),
            samples: target.samples,
            cull: match cull {
                Cull::None => None,
                Cull::Back => Some(wgpu::Face::Back),
                Cull::Front => Some(wgpu::Face::Front),
            },
            entry,
        }
    }

    fn compile(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        geometry: Geometry,
        shading: Shading,
    ) -> wgpu::RenderPipeline {
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};

        let records = RECORDS.each_ref().map(|attributes| wgpu::VertexBufferLayout {
            array_stride: size_of::<SpriteRecord>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        });
        let (buffers, topology): (&[_], _) = match (geometry, shading) {
            (Geometry::Records, Shading::Lean) => (&records[..1], TriangleStrip),
            (Geometry::Records, _) => (&records, TriangleStrip),
            (Geometry::Device(..), _) => (&[], TriangleStrip),
            (Geometry::Faces(_), _) => (&[FACES], TriangleList),
            (Geometry::Copies, _) => (&[FACES, COPIES], TriangleList),
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("effects"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { topology, cull_mode: self.cull, ..Default::default() },
            depth_stencil: self.depth.clone(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(self.entry),
                compilation_options: Default::default(),
                targets: &[Some(self.color.clone())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn depth_state(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    writes: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
