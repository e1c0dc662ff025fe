//! Rendered frames against Ogre's own.

use brisance::effect::ColorSpace;
use brisance::formats::Bitmap;
use brisance::formats::ogre::{Ogre, Version};
use brisance::raster::{Renderer, Scene};
use brisance::{Camera, Image, Library, Source, Spawn, World};

use crate::data;

const SIDE: u32 = 256;
const BACKGROUND: [u8; 3] = [51, 102, 102];

fn draw(library: &Library, name: &str, steps: usize, eye: [f64; 3]) -> Image {
    let mut world = World::new();
    let effect = world.add(library.get(name).unwrap()).unwrap();
    world.spawn(effect, Spawn::at([0.0; 3]));
    (0..steps).for_each(|_| world.update(1.0 / 60.0));
    let camera = Camera { viewport: [SIDE; 2], ..Camera::look_at(eye, [0.0; 3]) };
    let background = Some(BACKGROUND.map(|channel| f32::from(channel) / 255.0));
    let scene = Scene { color_space: ColorSpace::Stored, background, ambient: [0.5; 3], ..Scene::default() };
    Renderer::new().draw(&world.frame(&camera), &scene, library).unwrap().clone()
}

fn colors(image: &Image) -> impl Iterator<Item = &[u8]> {
    image.rgba.chunks_exact(4).map(|pixel| &pixel[..3])
}

fn covered(image: &Image) -> usize {
    colors(image).filter(|color| *color != BACKGROUND).count()
}

#[test]
fn reference_frames_match_in_both_versions() {
    for version in [Version::Classic, Version::V14] {
        let library = Library::loader()
            .source(data("frames"))
            .reader(Ogre { version, ..Ogre::default() })
            .load()
            .unwrap();
        assert_eq!(library.entries().len(), 22);
        let differing = library.entries().iter().map(|entry| {
            let png = std::fs::read(data(&format!("frames/expected/{}.png", entry.name))).unwrap();
            let (expected, own) =
                (Bitmap::decode(&png).unwrap().image, draw(&library, &entry.name, 6, [3.0, 4.0, 8.0]));
            let differs =
                |(own, expected): &(&[u8], &[u8])| own.iter().zip(*expected).any(|(a, b)| a.abs_diff(*b) > 3);
            (&entry.name, colors(&own).zip(colors(&expected)).filter(differs).count())
        });
        let differing: Vec<_> = differing.collect();
        assert!(
            differing.iter().all(|(_, pixels)| *pixels <= (SIDE * SIDE / 200) as usize),
            "{version:?}: {differing:?}"
        );
    }
}

#[test]
fn a_script_damaged_in_translation_renders_with_a_stand_in() {
    let script = "Particle_system Demo/geyser\n\n{\n\nMaterial Demo/glow\n\nQuota 500\n\nBillboard_type oriented_self\n\n\
        Emitter Point\n\n{\n\nEmission_rate 40\n\n}\n\nAffector Linearforce\n\n{\n\nForce_vector 0-80 0\n\n}\n\n}\n";
    let library = Library::load(Source::memory("pasted.txt", script)).unwrap();
    assert!(covered(&draw(&library, "Demo/geyser", 120, [0.0, 0.0, 500.0])) > 500);
}

#[test]
fn hardware_points_have_a_size_in_pixels() {
    let pixels = |pass: &str, distance: f64| {
        let script = format!(
            "material Dot {{ technique {{ pass {{\n lighting off\n {pass}\n }} }} }}
             particle_system Dot {{\n material Dot\n point_rendering true
                 emitter Point {{\n duration -1\n emission_rate 1\n velocity 0\n }} }}"
        );
        let library = Library::load(Source::memory("dot.particle", script)).unwrap();
        covered(&draw(&library, "Dot", 2, [0.0, 0.0, distance]))
    };
    assert_eq!([10.0, 1000.0].map(|distance| pixels("point_size 8", distance)), [8 * 8; 2]);
    // The size times the viewport's height, over the root of the distance.
    let shrinking = "point_size 0.5\n point_size_attenuation on";
    assert_eq!([16.0, 64.0].map(|distance| pixels(shrinking, distance)), [32 * 32, 16 * 16]);
}
