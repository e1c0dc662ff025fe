//! What drawing costs, and what it does at a device's limits.

use std::sync::Arc;

use brisance::effect::{Blend, ColorSpace};
use brisance::{Camera, Image, Library, Source, Spawn, World};
use brisance_wgpu::{Error, Options, Renderer, Scene, Stage, Statistics, Target, View, wgpu};

use crate::compare::Tolerance;
use crate::samples::{everything, scatter, sketch, textured};
use crate::sketch::{Stage as Sketch, assert_rgb, pass, pixel};
use crate::{gpu, gpu_with};

const BLAST: &str = r#"
    format = 1

    [blast.layers.fire]
    spawn = { burst = 2 }
    sprite = { texture = "builtin:fire", blend = "add" }

    [blast.layers.smoke]
    spawn = { burst = 2 }
    sprite = { texture = "builtin:smoke", wrap = "mirror" }

    [blast.layers.glow]
    spawn = { burst = 1 }
    sprite = { texture = "builtin:flare", blend = "premultiplied" }

    [rich.layers.smoke]
    spawn = { burst = 2 }
    sprite = { texture = "builtin:puffs", sheet = [4, 4], frame = 1.5, frame_blend = true, soft = 1, lit = true }

    [rich.layers.haze]
    spawn = { burst = 1 }
    sprite = { texture = "builtin:haze", distortion = 0.2 }

    [rich.layers.ring]
    spawn = { burst = 1 }
    sprite = { blend = "add", ribbon = { ring = 0.1, segments = 4 } }

    [rich.layers.debris]
    spawn = { burst = 1 }
    mesh = { model = "builtin:chunk" }
"#;

fn crowd(library: &Library, names: &[&str], count: usize) -> World {
    let mut world = World::new();
    let effects: Vec<_> = names.iter().map(|name| world.add(library.get(name).unwrap()).unwrap()).collect();
    for (index, &effect) in effects.iter().cycle().take(count).enumerate() {
        world.spawn(effect, Spawn::at([0.0, 0.0, index as f64 * -0.01]));
    }
    world.update(0.05);
    world
}

#[test]
fn draws_do_not_grow_with_instances() {
    let (gpu, library) = (gpu(), Library::load(Source::memory("blast.fx.toml", BLAST)).unwrap());
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let mut view = View::new(Target::new(wgpu::TextureFormat::Rgba16Float));
    // The second has a draw each for its meshes, its distortion and the rest.
    for (names, draws) in [(&["blast"][..], 1), (&["blast", "rich"], 3)] {
        for count in [10, 10_000] {
            let mut world = crowd(&library, names, count);
            let frame = world.frame(&Camera::default());
            assert!(frame.sprites.len() >= count * 5);
            renderer.upload(&mut view, frame, &Options::default(), &library).unwrap();
            assert_eq!(view.statistics().draws, draws, "{count} of {names:?}");
        }
    }
}

#[test]
fn a_steady_frame_makes_nothing_and_uploads_little_but_its_records() {
    let (gpu, library) = (gpu(), Library::load(Source::memory("blast.fx.toml", BLAST)).unwrap());
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let mut view = View::new(Target::new(wgpu::TextureFormat::Rgba16Float));
    let allocations = [10, 2000].map(|count| {
        let mut world = crowd(&library, &["blast"], count);
        let frame = world.frame(&Camera::default());
        let mut upload = || {
            let counted = allocation_counter::measure(|| {
                renderer.upload(&mut view, frame, &Options::default(), &library).unwrap()
            });
            gpu.queue.submit([]);
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            counted.count_total
        };
        let fewest = (0..4).map(|_| upload()).min();
        let Statistics { pipelines_compiled, buffers_created, bytes_uploaded, .. } = view.statistics();
        assert_eq!((pipelines_compiled, buffers_created), (0, 0));
        assert!((0..2000).contains(&(bytes_uploaded - frame.sprites.len() as u64 * 32)));
        fewest.unwrap()
    });
    // They are wgpu's, for its staging.
    assert!(allocations[0] == allocations[1] && allocations[0] < 100, "{allocations:?}");
}

#[test]
fn a_changed_image_is_noticed_and_dropped_ones_make_room() {
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 1024,
        max_texture_array_layers: 4,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let gpu = gpu_with(limits);
    let (mut stage, mut sketch) = (Stage::new(&gpu.device, &gpu.queue), Sketch::new(4, 4));
    sketch.cover(textured(Blend::Alpha, "changing"), [1.0; 4]);
    // Two of them fill a layer.
    for shade in 0..20 {
        sketch.images.insert("changing", Arc::new(Image::from_fn(500, 400, |_, _| [shade * 10, 0, 0, 255])));
        stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
        assert_eq!(pixel(stage.read().unwrap(), 1, 1), [shade * 10, 0, 0, 255]);
    }
    stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
    assert!(stage.statistics().bytes_uploaded < 2000);
    stage.renderer().forget_assets();
    stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
    assert!(stage.statistics().bytes_uploaded > 500 * 400);
}

#[test]
fn limits_are_errors_that_the_next_frame_recovers_from() {
    let limits = wgpu::Limits {
        max_buffer_size: 1 << 20,
        max_texture_dimension_2d: 1024,
        max_texture_array_layers: 2,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let gpu = gpu_with(limits);
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    let mut passed = |sketch: &Sketch| match stage.draw(sketch.frame(), &sketch.scene, sketch) {
        Err(Error::Limit { limit, needed, allowed, .. }) if needed > allowed => limit,
        other => panic!("{other:?}"),
    };
    let mut many = sketch(ColorSpace::Stored);
    many.material([pass(Blend::Add)]);
    scatter(&mut many, 40_000, 0.1);
    assert_eq!(passed(&many), "max_buffer_size");
    assert_eq!(passed(&Sketch::new(2000, 10)), "max_texture_dimension_2d");
    let mut large = Sketch::new(8, 8);
    for name in ["a", "b", "c"] {
        large.images.insert(name, Arc::new(Image::from_fn(600, 600, |_, _| [255; 4])));
        large.cover(textured(Blend::Alpha, name), [1.0; 4]);
    }
    assert_eq!(passed(&large), "max_texture_array_layers");
    drop(large);

    // An image that is too large for the device is halved.
    let mut sketch = everything(ColorSpace::Linear);
    sketch
        .images
        .insert("odd", Arc::new(Image::from_fn(1500, 40, |x, y| [(x / 6) as u8, y as u8 * 6, 0, 255])));
    stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
    Tolerance::TIGHT.assert("after errors", stage.read().unwrap(), &sketch.draw());
}

#[test]
fn a_lost_device_is_an_error() {
    let (gpu, sketch) = (gpu(), everything(ColorSpace::Linear));
    let (mut stage, empty) = (Stage::new(&gpu.device, &gpu.queue), Sketch::new(4, 4));
    stage.draw(empty.frame(), &empty.scene, &empty).unwrap();
    assert_eq!(gpu.check(), Ok(()));
    gpu.device.destroy();
    assert_eq!(stage.read().err(), Some(Error::Lost));
    for mut stage in [stage, Stage::new(&gpu.device, &gpu.queue)] {
        assert_eq!(
            stage.prepare(&Scene::default(), sketch.frame().materials, &[], &sketch),
            Err(Error::Lost)
        );
        assert_eq!(stage.draw(sketch.frame(), &sketch.scene, &sketch).err(), Some(Error::Lost));
    }
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(gpu.check(), Err(Error::Lost));
}

#[test]
fn overdraw_counts_fragments_whatever_their_colour() {
    let (gpu, mut sketch) = (gpu(), Sketch::linear(4, 4));
    let haze = brisance::effect::Pass { distortion: Some(1.0), ..pass(Blend::Alpha) };
    for pass in [pass(Blend::Alpha), pass(Blend::Multiply), haze] {
        sketch.cover(pass, [0.0; 4]);
    }
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    stage.set_overdraw(true);
    stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
    assert_rgb(pixel(stage.read().unwrap(), 2, 2), [3.0 / 8.0, 3.0 / 32.0, 3.0 / 128.0]);
}

#[test]
fn renderers_and_views_can_move_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Renderer, View, Stage)>();
}

#[test]
fn a_picture_larger_than_any_buffer_is_read_back() {
    let gpu =
        gpu_with(wgpu::Limits { max_buffer_size: 1 << 16, ..wgpu::Limits::downlevel_webgl2_defaults() });
    let (mut stage, mut sketch) = (Stage::new(&gpu.device, &gpu.queue), sketch(ColorSpace::Stored));
    sketch.camera.viewport = [300, 201];
    sketch.material([pass(Blend::Alpha)]);
    scatter(&mut sketch, 20, 2.0);
    stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
    Tolerance::TIGHT.assert("in bands", stage.read().unwrap(), &sketch.draw());
}
