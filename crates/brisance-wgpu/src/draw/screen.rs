//! Steps that run one shader over a whole target, and the passes that they run in.

use super::memory::bind_group;
use super::pipelines::depth_state;
use crate::Error;
use crate::link::Link;

/// A pipeline over the whole target.
#[derive(Clone, Copy, PartialEq)]
pub struct Step {
    /// The parts of its shader, besides the vertices'.
    pub wgsl: &'static [&'static str],
    pub entry: &'static str,
    pub color: Option<wgpu::TextureFormat>,
    pub blend: Option<wgpu::BlendState>,
    /// Set if it writes depths.
    pub depth: Option<wgpu::TextureFormat>,
    pub samples: u32,
}

impl Step {
    pub const fn new(wgsl: &'static [&'static str], entry: &'static str, color: wgpu::TextureFormat) -> Self {
        Self { wgsl, entry, color: Some(color), blend: None, depth: None, samples: 1 }
    }

    fn compile(self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        let text = self.wgsl.concat() + include_str!("shaders/screen.wgsl");
        let (label, source) = (Some(self.entry), wgpu::ShaderSource::Wgsl(text.into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let target =
            self.color.map(|format| Some(wgpu::ColorTargetState { blend: self.blend, ..format.into() }));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: self.depth.map(|format| depth_state(format, wgpu::CompareFunction::Always, true)),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: label,
                compilation_options: Default::default(),
                targets: target.as_slice(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

#[derive(Default)]
pub struct Steps(Vec<(Step, wgpu::RenderPipeline)>);

impl Steps {
    pub fn get(&mut self, link: &mut Link, step: Step) -> Result<wgpu::RenderPipeline, Error> {
        if let Some((_, pipeline)) =
            self.0.iter().find(|(known, _)| known.entry == step.entry && *known == step)
        {
            return Ok(pipeline.clone());
        }
        let pipeline = link.attempt(|device| step.compile(device))?;
        link.spent.pipelines_compiled += 1;
        self.0.push((step, pipeline.clone()));
        Ok(pipeline)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// What a step reads at one binding, whose number is its place in a list.
#[derive(Clone, PartialEq)]
pub enum Input {
    Unused,
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl From<&wgpu::TextureView> for Input {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl From<&Option<wgpu::Buffer>> for Input {
    fn from(buffer: &Option<wgpu::Buffer>) -> Self {
        buffer.clone().map_or(Self::Unused, Self::Buffer)
    }
}

struct Known {
    pipeline: wgpu::RenderPipeline,
    inputs: Vec<Input>,
    group: wgpu::BindGroup,
    /// Frames since it was last used.
    age: u32,
}

/// The bind groups of recent frames' steps.
#[derive(Default)]
pub struct Groups(Vec<Known>);

impl Groups {
    /// Lets go of what two frames have not used: a host may take turns between two textures.
    pub fn next_frame(&mut self) {
        self.0.iter_mut().for_each(|known| known.age += 1);
        self.0.retain(|known| known.age <= 2);
    }

    /// Draws a step, for one layer of a picture.
    pub fn run(
        &mut self,
        link: &Link,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        inputs: &[Input],
        layer: u32,
    ) {
        pass.set_pipeline(pipeline);
        if !inputs.is_empty() {
            let known = self.0.iter().position(|known| known.pipeline == *pipeline && known.inputs == inputs);
            let index = known.unwrap_or_else(|| {
                let resources = (0..).zip(inputs).filter_map(|(binding, input)| match input {
                    Input::Unused => None,
                    Input::Buffer(buffer) => Some((binding, buffer.as_entire_binding())),
                    Input::Texture(view) => Some((binding, wgpu::BindingResource::TextureView(view))),
                });
                let group = bind_group(link, &pipeline.get_bind_group_layout(0), resources);
                self.0.push(Known { pipeline: pipeline.clone(), inputs: inputs.into(), group, age: 0 });
                self.0.len() - 1
            });
            self.0[index].age = 0;
            pass.set_bind_group(0, &self.0[index].group, &[]);
        }
        pass.draw(0..3, layer..layer + 1);
    }
}

/// The attachments of a pass. What is not cleared is kept.
#[derive(Clone, Copy, Default)]
pub struct Canvas<'a> {
    pub color: Option<&'a wgpu::TextureView>,
    pub resolve: Option<&'a wgpu::TextureView>,
    pub depth: Option<&'a wgpu::TextureView>,
    /// Depths are then cleared to 0.
    pub clear: Option<[f32; 4]>,
    pub keeps_depth: bool,
}

impl<'a> Canvas<'a> {
    /// For a step that writes every pixel.
    pub fn fresh(color: &'a wgpu::TextureView) -> Self {
        Self { color: Some(color), clear: Some([0.0; 4]), ..Self::default() }
    }

    pub fn begin<'e>(self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let (store, clear) = (wgpu::StoreOp::Store, self.clear.map(|color| color.map(f64::from)));
        let load =
            clear.map_or(wgpu::LoadOp::Load, |[r, g, b, a]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        let color = self.color.map(|view| {
            let ops = wgpu::Operations { load, store };
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: self.resolve,
                ops,
            })
        });
        let load =
            if clear.is_none() || self.keeps_depth { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(0.0) };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("effects"),
            color_attachments: color.as_slice(),
            depth_stencil_attachment: self.depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
