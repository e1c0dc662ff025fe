//! Drawing into a host's own targets and passes.

use brisance::effect::{Blend, ColorSpace};
use brisance::{Camera, Image};
use brisance_wgpu::wgpu::{self, TextureFormat, TextureUsages};
use brisance_wgpu::{Attachments, Error, Film, Options, Renderer, Target, ToneMap, View};
use glam::{Mat4, Vec3};

use crate::compare::Tolerance;
use crate::host::{Host, texture, texture_for, with_depth};
use crate::samples::{by_color, everything, scatter, sketch, textured};
use crate::sketch::{Stage as Sketch, pixel};
use crate::{gpu, gpu_with};

/// For targets that round to 8 bits after every blend, and before the first.
const EIGHT_BITS: Tolerance = Tolerance { mean: 0.3, outliers: 0.005 };
const SIZE: [u32; 2] = [160, 128];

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
    assert_samples_smooth_edges(&gpu(), &Options::default());
}

#[test]
fn on_opengl_several_samples_are_drawn_or_refused_but_never_blank() {
    let (gpu, sketch) = (crate::checked::open(wgpu::Backends::GL, None), dim(ColorSpace::Linear));
    let target = Target { samples: 4, ..with_depth(TextureFormat::Rgba16Float) };
    let (mut renderer, mut view) = (Renderer::new(&gpu.device, &gpu.queue), View::new(target));
    let mut host = Host::new(&gpu, target, SIZE);
    // Its soft particles cannot fade there.
    assert!(!crate::compare::is_blank(&host.picture(&sketch, &Options::default())));

    renderer.upload(&mut view, sketch.frame(), &Options::default(), &sketch).unwrap();
    host.depth =
        target.depth.map(|format| texture_for(&gpu, SIZE, format, 4, TextureUsages::TEXTURE_BINDING));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let refused = renderer.render(&mut view, &mut encoder, &host.attachments()).unwrap_err();
    assert!(refused.to_string().contains("OpenGL"), "{refused}");
    let lending = Target { multisampled_scene_depth: true, ..target };
    assert!(matches!(renderer.prepare(&lending, &[], &[], &sketch), Err(Error::Unsupported(_))));
    // Making that texture was itself an error of OpenGL's.
    gpu.excuse_complaints();

    let nothing_near = texture(&gpu, SIZE, TextureFormat::Depth32Float, 1);
    assert_samples_smooth_edges(&gpu, &Options { scene_depth: Some(&nothing_near), ..Options::default() });
}

fn assert_samples_smooth_edges(gpu: &brisance_wgpu::Gpu, options: &Options) {
    let sketch = dim(ColorSpace::Linear);
    let [single, smooth] = [1, 4].map(|samples| {
        let target = Target { samples, reversed_depth: true, ..with_depth(TextureFormat::Rgba16Float) };
        Host::new(gpu, target, SIZE).picture(&sketch, options)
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
    let (good, large) = (Host::new(&gpu, target, SIZE), Host::new(&gpu, target, [200, 200]));
    let others = [
        Host::new(&gpu, target, [16, 16]),
        Host::new(&gpu, Target::new(target.format), SIZE),
        Host::new(&gpu, with_depth(TextureFormat::Rgba8Unorm), SIZE),
        Host::new(&gpu, Target { samples: 4, ..target }, SIZE),
    ];
    let mixed = [
        Attachments { depth: large.depth.as_ref(), ..good.attachments() },
        Attachments { depth: others[3].depth.as_ref(), ..good.attachments() },
        Attachments { resolve: Some(&others[1].color), ..good.attachments() },
    ];
    for attachments in others.iter().map(Host::attachments).chain(mixed) {
        assert!(matches!(renderer.render(&mut view, &mut encoder, &attachments), Err(Error::Usage(_))));
    }
    let unreadable = texture_for(&gpu, SIZE, target.format, 1, TextureUsages::empty());
    for source in [&good.color, &large.color, &unreadable, &others[3].color] {
        let bent = renderer.distort(&mut view, &mut encoder, good.depth.as_ref(), source, &good.color);
        assert!(matches!(bent, Err(Error::Usage(_))));
    }
    gpu.queue.submit([encoder.finish()]);
}

#[test]
fn a_target_that_the_device_cannot_draw_to_is_an_error() {
    let (gpu, sketch) = (gpu(), dim(ColorSpace::Linear));
    let (device, queue) = pollster::block_on(gpu.adapter.request_device(&Default::default())).unwrap();
    let (mut renderer, good) = (Renderer::new(&device, &queue), with_depth(TextureFormat::Rgba16Float));
    let mut view = View::new(good);
    for target in [
        Target { format: TextureFormat::Rgba32Float, ..good },
        Target { format: TextureFormat::Rgba8Uint, ..good },
        Target { samples: 3, ..good },
        Target { samples: 16, ..good },
        Target { depth: Some(TextureFormat::Stencil8), ..good },
    ] {
        view.set_target(target);
        let prepared = renderer.prepare(&target, sketch.frame().materials, &[], &sketch);
        let uploaded = renderer.upload(&mut view, sketch.frame(), &Options::default(), &sketch);
        assert!(
            matches!((prepared, uploaded), (Err(Error::Refused(_)), Err(Error::Refused(_)))),
            "{target:?}"
        );
        assert!(view.is_empty());
    }
}

#[test]
fn scene_depths_that_a_shader_cannot_read_are_an_error() {
    let (gpu, sketch) = (gpu(), dim(ColorSpace::Linear));
    let (mut renderer, mut view) =
        (Renderer::new(&gpu.device, &gpu.queue), View::new(with_depth(TextureFormat::Rgba16Float)));
    let mut lend = |format, usage| {
        let depths = texture_for(&gpu, SIZE, format, 1, usage);
        renderer.upload(
            &mut view,
            sketch.frame(),
            &Options { scene_depth: Some(&depths), ..Options::default() },
            &sketch,
        )
    };
    assert!(matches!(lend(TextureFormat::Depth32Float, TextureUsages::empty()), Err(Error::Usage(_))));
    // The view has its stencil too.
    assert!(matches!(
        lend(TextureFormat::Depth24PlusStencil8, TextureUsages::TEXTURE_BINDING),
        Err(Error::Refused(_))
    ));
    assert_eq!(lend(TextureFormat::Depth32Float, TextureUsages::TEXTURE_BINDING), Ok(()));
}
