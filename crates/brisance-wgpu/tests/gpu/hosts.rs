//! Drawing into a host's own targets and passes.

use brisance::effect::{Blend, ColorSpace};
use brisance::{Camera, Image};
use brisance_wgpu::wgpu::{self, TextureFormat, TextureUsages, TextureView};
use brisance_wgpu::{Attachments, Error, Film, Gpu, Options, Renderer, Target, ToneMap, View};
use glam::{Mat4, Vec3};

use crate::compare::Tolerance;
use crate::features::{by_color, everything, scatter, sketch, textured};
use crate::sketch::{Stage as Sketch, pixel};
use crate::{gpu, gpu_with};

/// For targets that round to 8 bits after every blend, and before the first.
const EIGHT_BITS: Tolerance = Tolerance { mean: 0.3, outliers: 0.005 };
const SIZE: [u32; 2] = [160, 128];

/// A game's attachments.
struct Host<'a> {
    gpu: &'a Gpu,
    target: Target,
    color: TextureView,
    resolve: Option<TextureView>,
    depth: Option<TextureView>,
}

fn texture(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat, samples: u32) -> TextureView {
    let usage = match samples {
        _ if format.has_depth_aspect() => TextureUsages::TEXTURE_BINDING,
        1 => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        _ => TextureUsages::empty(),
    };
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
    fn new(gpu: &'a Gpu, target: Target, size: [u32; 2]) -> Self {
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
    fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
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

    fn attachments(&self) -> Attachments<'_> {
        Attachments { color: &self.color, resolve: self.resolve.as_ref(), depth: self.depth.as_ref() }
    }

    fn shown(&self) -> &TextureView {
        self.resolve.as_ref().unwrap_or(&self.color)
    }

    /// Through [`Renderer::render`], which must not have to compile anything.
    fn picture(&self, sketch: &Sketch, options: &Options) -> Image {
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

    fn read(&self, mut encoder: wgpu::CommandEncoder, view: &TextureView) -> Image {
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

fn with_depth(format: TextureFormat) -> Target {
    Target { depth: Some(TextureFormat::Depth32Float), ..Target::new(format) }
}

/// As the software renderer shows what a host's target would hold.
fn plain(mut sketch: Sketch) -> Sketch {
    (sketch.scene.smooth_thin, sketch.scene.film) =
        (false, Film { tone_map: Some(ToneMap::Clip), ..Film::CRISP });
    sketch
}

/// An 8-bit target cuts off light that the software renderer keeps, so this has none above white.
fn dim(space: ColorSpace) -> Sketch {
    let mut sketch = plain(everything(space));
    sketch.lights.iter_mut().for_each(|light| light.color = light.color.map(|channel| channel * 0.1));
    sketch.sprites[..4].iter_mut().for_each(|added| added.color[3] = half::f16::from_f32(0.2).to_bits());
    sketch
}

#[test]
fn formats_and_depths_within_the_limits_of_webgl2() {
    let gpu = gpu_with(wgpu::Limits::downlevel_webgl2_defaults());
    let stencilled = Some(TextureFormat::Depth24PlusStencil8);
    for (name, target, tolerance) in [
        ("hdr", with_depth(TextureFormat::Rgba16Float), Tolerance::TIGHT),
        (
            "reversed",
            Target { reversed_depth: true, ..with_depth(TextureFormat::Rgba16Float) },
            Tolerance::TIGHT,
        ),
        ("srgb", Target { depth: stencilled, ..Target::new(TextureFormat::Bgra8UnormSrgb) }, EIGHT_BITS),
        ("stored", with_depth(TextureFormat::Rgba8Unorm), EIGHT_BITS),
    ] {
        let mut sketch = dim(target.color_space);
        sketch.camera.far = if target.reversed_depth { 50.0 } else { f32::INFINITY };
        tolerance.assert(
            name,
            &Host::new(&gpu, target, SIZE).picture(&sketch, &Options::default()),
            &sketch.draw(),
        );
    }
}

#[test]
fn a_stage_needs_no_feature_and_no_more_than_webgl2() {
    let gpu = gpu();
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: wgpu::Limits::downlevel_webgl2_defaults(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    let mut stage = brisance_wgpu::Stage::new(&device, &queue);
    for (name, space) in [("plain linear", ColorSpace::Linear), ("plain stored", ColorSpace::Stored)] {
        let mut sketch = everything(space);
        sketch.scene.film = Film::default();
        sketch.material([textured(by_color(), "waves")]);
        scatter(&mut sketch, 3, 2.0);
        stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
        EIGHT_BITS.assert(name, stage.read().unwrap(), &sketch.draw());
    }
}

#[test]
fn several_samples_smooth_edges_and_change_nothing_else() {
    let (gpu, sketch) = (gpu(), dim(ColorSpace::Linear));
    let [single, smooth] = [1, 4].map(|samples| {
        let target = Target { samples, reversed_depth: true, ..with_depth(TextureFormat::Rgba16Float) };
        Host::new(&gpu, target, SIZE).picture(&sketch, &Options::default())
    });
    // What an edge passes through takes a colour between its neighbours'.
    let is_between = |x: u32, y: u32| {
        let around = || {
            (x - 1..=x + 1)
                .flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y)))
                .map(|(x, y)| pixel(&single, x, y))
        };
        (0..3).all(|at| {
            let own = pixel(&smooth, x, y)[at];
            around().any(|other| other[at] <= own.saturating_add(3))
                && around().any(|other| other[at].saturating_add(3) >= own)
        })
    };
    let strays = (1..SIZE[0] - 1)
        .flat_map(|x| (1..SIZE[1] - 1).map(move |y| (x, y)))
        .filter(|&(x, y)| !is_between(x, y))
        .count();
    let changed =
        single.pixels().iter().zip(smooth.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 2).count();
    assert!(strays < 40 && (500..3000).contains(&changed), "{strays} strays, {changed} changed");
}

#[test]
fn a_hosts_own_matrix_prepass_and_pass_give_the_same_picture() {
    let (gpu, sketch) = (gpu(), dim(ColorSpace::Linear));
    for samples in [1, 4] {
        let target = Target {
            samples,
            reversed_depth: true,
            multisampled_scene_depth: samples > 1,
            ..with_depth(TextureFormat::Rgba16Float)
        };
        let [host, prepass] = [(); 2].map(|()| Host::new(&gpu, target, SIZE));
        let Camera { forward, up, .. } = sketch.camera;
        let matrix = Mat4::perspective_infinite_reverse_rh(60f32.to_radians(), 1.25, 0.5)
            * Mat4::look_to_rh(Vec3::ZERO, forward.into(), up.into());
        let options = Options { clip_from_frame: Some(matrix.to_cols_array_2d()), ..Options::default() };
        let (mut renderer, [mut solid, mut view]) =
            (Renderer::new(&gpu.device, &gpu.queue), [target; 2].map(View::new));
        renderer.upload(&mut solid, sketch.frame(), &options, &sketch).unwrap();
        renderer
            .upload(
                &mut view,
                sketch.frame(),
                &Options { scene_depth: prepass.depth.as_ref(), ..options },
                &sketch,
            )
            .unwrap();
        assert!(view.is_soft() && view.distorts());

        let (mut encoder, bent) =
            (gpu.device.create_command_encoder(&Default::default()), texture(&gpu, SIZE, target.format, 1));
        solid.draw_solid(&mut prepass.begin(&mut encoder));
        view.draw(&mut host.begin(&mut encoder));
        renderer.distort(&mut view, &mut encoder, host.depth.as_ref(), host.shown(), &bent).unwrap();
        let found = host.read(encoder, &bent);
        Tolerance::TIGHT.assert(
            &format!("own pass {samples}"),
            &found,
            &host.picture(&sketch, &Options::default()),
        );
    }
}

#[test]
fn two_cameras_share_a_target_and_a_submit() {
    let (gpu, mut sketches) = (gpu(), [dim(ColorSpace::Linear), dim(ColorSpace::Linear)]);
    sketches[1].camera = Camera { viewport: SIZE, ..Camera::look_at([0.0; 3], [2.0, 1.0, -10.0]) };
    // It makes the atlas grow after the first view has been uploaded.
    sketches[1]
        .images
        .insert("odd", Image::from_fn(600, 600, |x, y| [(x / 3) as u8, (y / 3) as u8, 0, 255]).into());
    let host = Host::new(&gpu, with_depth(TextureFormat::Rgba16Float), [SIZE[0] * 2, SIZE[1]]);
    let (mut renderer, mut views) = (Renderer::new(&gpu.device, &gpu.queue), [host.target; 2].map(View::new));
    for ((view, sketch), left) in views.iter_mut().zip(&sketches).zip([0, SIZE[0]]) {
        renderer
            .upload(view, sketch.frame(), &Options { origin: [left, 0], ..Options::default() }, sketch)
            .unwrap();
    }
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    drop(host.begin(&mut encoder));
    views.iter_mut().for_each(|view| renderer.render(view, &mut encoder, &host.attachments()).unwrap());
    let halves = sketches.map(|sketch| sketch.draw());
    let expected =
        Image::from_fn(SIZE[0] * 2, SIZE[1], |x, y| pixel(&halves[(x / SIZE[0]) as usize], x % SIZE[0], y));
    Tolerance::TIGHT.assert("two cameras", &host.read(encoder, host.shown()), &expected);
}

#[test]
fn sprites_need_no_depth_buffer() {
    let (gpu, mut sketch) = (gpu(), plain(sketch(ColorSpace::Stored)));
    sketch.material([brisance::effect::Pass { soft: 1.0, ..textured(Blend::Alpha, "waves") }]);
    scatter(&mut sketch, 10, 2.0);
    let host = Host::new(&gpu, Target::new(TextureFormat::Rgba8Unorm), SIZE);
    EIGHT_BITS.assert("no depth", &host.picture(&sketch, &Options::default()), &sketch.draw());
}

#[test]
fn a_fragment_can_roll_off_as_film_would() {
    let (gpu, mut sketch) = (gpu(), Sketch::linear(8, 8));
    sketch.cover(crate::sketch::pass(Blend::Alpha), [6.0, 0.9, 0.1, 1.0]);
    let host =
        Host::new(&gpu, Target { roll_off: true, ..Target::new(TextureFormat::Rgba8UnormSrgb) }, [8, 8]);
    let expected = sketch.first_pixel().map(|byte| f32::from(byte) / 255.0);
    crate::sketch::assert_rgb(
        pixel(&host.picture(&sketch, &Options::default()), 0, 0),
        [expected[0], expected[1], expected[2]],
    );
}

#[test]
fn attachments_that_do_not_fit_are_refused() {
    let (gpu, sketch) = (gpu(), dim(ColorSpace::Linear));
    let target = with_depth(TextureFormat::Rgba16Float);
    let (mut renderer, mut view) = (Renderer::new(&gpu.device, &gpu.queue), View::new(target));
    renderer.upload(&mut view, sketch.frame(), &Options::default(), &sketch).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for host in [Host::new(&gpu, target, [16, 16]), Host::new(&gpu, Target::new(target.format), SIZE)] {
        assert!(matches!(
            renderer.render(&mut view, &mut encoder, &host.attachments()),
            Err(Error::Usage(_))
        ));
    }
}
