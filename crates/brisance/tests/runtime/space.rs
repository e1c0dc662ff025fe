//! A renderer that sees only the frame draws the same picture in any host's space.

use brisance::raster::{Renderer, Scene};
use brisance::{Camera, HostSpace, Image, Library, Settings, Source, Spawn, UpAxis, World};
use glam::{Mat3, Vec3};

const EFFECT: &str = r#"format = 1
[all.define]
spin = "rand(0, 360)"
[all.layers.flames]
spawn.burst = 5
shape.sphere = 2
rotation = "spin"
sprite = { texture = "builtin:fire", pivot = [0.2, 0.3] }
[all.layers.streaks]
spawn.burst = 5
direction.cone = 80
speed = 4
sprite = { texture = "builtin:smoke", stretch = 0.3, pivot = [0, 0] }
[all.layers.marks]
spawn.burst = 2
shape.disc = 2
space = "local"
sprite = { facing = "across", axis = [0.3, 1, 0.6], pivot = [0, 0], passes = [{ cull = "back" }] }
[all.layers.strip]
spawn.rate = 30
direction.cone = 20
speed = 5
size = 0.3
sprite = { texture = "builtin:smoke", ribbon = {} }
[all.layers.rocks]
spawn.burst = 4
shape.sphere = 2
mesh = { model = "builtin:chunk", scale = [2, 3, 4], orientation = "turn([1, 2, 3], spin)" }
light = { radius = 4, intensity = 0.3 }
"#;

fn picture(library: &Library, space: HostSpace, axes: Mat3) -> Image {
    let mut world = World::with_settings(Settings { space, ..Settings::default() });
    let effect = world.add_compiled(library.compiled("all").unwrap());
    world.spawn(effect, Spawn::default().normal(axes * Vec3::new(0.2, 1.0, 0.1)));
    world.update(0.5);
    let eye = axes * Vec3::new(2.0, 3.0, 6.0) * space.units_per_metre;
    let camera = Camera { viewport: [160, 120], ..space.look_at(eye.as_dvec3().into(), [0.0; 3]) };
    let scene = Scene {
        key_direction: (axes * Vec3::from(Scene::default().key_direction)).into(),
        ..Scene::default()
    };
    Renderer::new().draw(&world.frame(&camera), &scene, library).unwrap().clone()
}

#[test]
fn sprites_ribbons_meshes_and_lights_look_alike() {
    let library = Library::load(Source::memory("all.fx.toml", EFFECT)).unwrap();
    let expected = picture(&library, HostSpace::default(), Mat3::IDENTITY);
    assert!(expected.pixels().iter().filter(|&&pixel| pixel != expected.pixels()[0]).count() > 1000);
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    for (up, left_handed, y, z) in
        [(UpAxis::Y, true, y, -z), (UpAxis::Z, false, z, -y), (UpAxis::Z, true, z, y)]
    {
        let found = picture(
            &library,
            HostSpace { up, left_handed, units_per_metre: 100.0 },
            Mat3::from_cols(x, y, z),
        );
        // Sizes and axes are rounded in each space, which moves a few edges.
        let differing = found.rgba.iter().zip(&expected.rgba).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(differing < 30, "{up:?}, left-handed {left_handed}: {differing}");
    }
}
