//! Figures that were measured on the game's simulation with scripted random numbers.

use brisance::effect::{Effect, Expression, Value};
use brisance::formats::oolite::Detail;
use brisance::{Camera, Library, Particle, Spawn, builtin_source};
use glam::DVec3;

use crate::{cloud, load_texts, play};

const DEFAULT: &str =
    "alpha = 0.85; color_order = rgb; count = 25; duration = 1.5; growth_rate = 1.5; size = 2.5;";
const DRAWS: [f32; 3] = [0.875, 0.5, 0.25];
/// The first moment at which there is anything to look at.
const START: f64 = 1.0 / 60.0 * 0.002;

/// The effect with these numbers in place of the colours' draws, and 0.5 for all others but the direction's.
fn scripted(mut effect: Effect, color_draws: &[f32]) -> Effect {
    let script = |value: &mut Value, draws: &[f32]| {
        let text = value.to_string().replace("rand([0.95, 0.95, 0.95], 1.05)", "[1, 1, 1]");
        let text = draws.iter().fold(text, |text, draw| text.replacen("rand()", &draw.to_string(), 1));
        *value = Expression::parse(&text.replace("rand()", "0.5")).unwrap().into();
    };
    for layer in effect.layers.values_mut() {
        layer.vars.values_mut().for_each(|value| script(value, color_draws));
        let state = layer.spawn.iter_mut().flat_map(|spawn| spawn.state.values_mut());
        state.chain(&mut layer.speed).for_each(|value| script(value, &[]));
    }
    effect
}

fn builtin(name: &str) -> Effect {
    let library = Library::load(builtin_source(name).unwrap()).unwrap();
    assert_eq!(library.diagnostics(), []);
    library.get(name).unwrap().clone()
}

fn radius(radius: f32) -> Spawn {
    Spawn::default().param("radius", radius)
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let is_close =
        |(found, expected): (&f32, &f32)| (found - expected).abs() <= 1e-4 * expected.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} is not {expected:?}"
    );
}

/// The offset from a centre on the X axis, the half-width, and the colour.
fn figures(sprite: &Particle, centre: f64) -> Vec<f32> {
    let offset = DVec3::from(sprite.position).distance(DVec3::X * centre) as f32;
    [offset, sprite.size[0] / 2.0].into_iter().chain(sprite.color).collect()
}

/// Each row is a time and then the `figures` of every sprite. At time 0 they are extrapolated from just after it.
#[track_caller]
fn assert_rows(effect: &Effect, spawn: &Spawn, count: usize, rows: &[[f32; 7]]) {
    let at = |time: f64| {
        let sprites = play(effect, spawn.clone(), time).1;
        assert_eq!(sprites.len(), count, "at {time}");
        sprites.iter().map(|sprite| figures(sprite, 0.0)).collect::<Vec<_>>()
    };
    for [time, expected @ ..] in rows {
        if *time > 0.0 {
            at((*time).into()).iter().for_each(|found| assert_close(found, expected));
        } else {
            let (first, second) = (at(0.05).remove(0), at(0.1).remove(0));
            assert_close(
                &first.iter().zip(second).map(|(first, second)| 2.0 * first - second).collect::<Vec<_>>(),
                expected,
            );
        }
    }
}

#[test]
fn the_default_explosion() {
    assert_eq!(builtin("oolite-default-ship-explosion"), cloud(DEFAULT));
    let rows = [
        [0.0, 0.0, 100.0, 0.875, 0.5, 0.25, 0.85],
        [0.25, 25.0, 137.5, 0.875, 0.5, 0.125, 0.70833],
        [0.75, 75.0, 212.5, 0.875, 0.25, 0.0, 0.425],
        [1.25, 125.0, 287.5, 0.375, 0.0, 0.0, 0.14167],
        [1.5, 150.0, 325.0, 0.0, 0.0, 0.0, 0.0],
    ];
    assert_rows(&scripted(cloud(DEFAULT), &DRAWS), &Spawn::default(), 25, &rows);
    assert_eq!(play(&cloud(DEFAULT), Spawn::default(), 1.501).1, []);
}

#[test]
fn fewer_sprites_fade_more_slowly() {
    let library = load_texts(&[("explosions.plist", &format!("{{ e = {{ {DEFAULT} }}; }}"))], Detail::Normal);
    let rows = [
        [0.5, 50.0, 175.0, 0.875, 0.5, 0.15, 0.56667],
        [1.0, 100.0, 250.0, 0.875, 0.5, 0.05, 0.28333],
        [1.5, 150.0, 325.0, 0.875, 0.4, 0.0, 0.0],
    ];
    assert_rows(&scripted(library.get("e").unwrap().clone(), &DRAWS), &Spawn::default(), 10, &rows);
}

#[test]
fn an_empty_entry_on_a_fast_ship() {
    let effect = scripted(cloud(""), &[0.25, 0.75, 0.5]);
    for fast in
        [radius(10.0).param("ship_velocity", [2000.0, 0.0, 0.0]), radius(10.0).velocity([2000.0, 0.0, 0.0])]
    {
        assert_close(
            &figures(&play(&effect, fast, 0.5).1[0], 500.0),
            &[12.5, 43.75, 0.25, 0.25, 0.0, 0.37778],
        );
    }
    assert_eq!([0.9, 0.901].map(|time| play(&effect, radius(10.0), time).1.len()), [25, 0]);
}

#[test]
fn an_unrecognised_order() {
    let rows = [
        [0.0, 0.0, 25.0, 0.57735, 0.57735, 0.57735, 0.85],
        [0.5, 12.5, 43.75, 0.57735, 0.57735, 0.32735, 0.37778],
    ];
    assert_rows(&scripted(cloud("color_order = RGB;"), &[]), &radius(10.0), 25, &rows);
}

#[test]
fn a_bright_green_burst() {
    let keys = "color_order = gbr; brightness = 2; duration = 2; spread = 0.5; size = 2; growth_rate = 1; alpha = 0.5;";
    let rows = [
        [0.0, 0.0, 10.0, 0.5, 1.75, 1.0, 0.5],
        [0.75, 7.5, 25.0, 0.0, 1.75, 0.5, 0.3125],
        [1.25, 12.5, 35.0, 0.0, 0.75, 0.0, 0.1875],
    ];
    assert_rows(&scripted(cloud(keys), &DRAWS), &radius(10.0), 25, &rows);
}

#[test]
fn a_white_cloud() {
    let keys = "color_order = white; count = 10; duration = 1.2; growth_rate = 1.6; size = 1.6;";
    let rows = [[0.5, 40.0, 144.0, 0.75, 0.75, 0.75, 0.49583], [1.0, 80.0, 208.0, 0.75, 0.75, 0.75, 0.14167]];
    assert_rows(&scripted(cloud(keys), &[0.75]), &radius(50.0), 10, &rows);
}

#[test]
fn the_built_in_bursts() {
    let cases = [
        (
            "oolite-builtin-fastspark",
            50.0,
            [125.0, 12.8, 0.72139, 0.69253, 0.0],
            [0.66667, 0.2381],
            [12, 12, 28, 28, 44, 44, 64],
        ),
        (
            "oolite-builtin-slowcloud",
            42.5,
            [26.25, 120.0, 0.66667, 0.66667, 0.33333],
            [0.0, 0.66667],
            [3, 3, 11, 11, 16, 16, 16],
        ),
    ];
    for (name, centre, shared, alphas, counts) in cases {
        let effect = scripted(builtin(name), &[]);
        let sprites = play(&effect, radius(40.0).param("ship_velocity", [100.0, 0.0, 0.0]), 0.5).1;
        sprites.iter().for_each(|sprite| assert_close(&figures(sprite, centre)[..5], &shared));
        assert_close(&[sprites[0].color[3], sprites[sprites.len() - 1].color[3]], &alphas);
        let radii = [1.0, 10.0, 40.0, 50.0, 80.0, 100.0, 200.0];
        assert_eq!(radii.map(|size| play(&effect, radius(size), 0.1).1.len()), counts);
    }
}

#[test]
fn the_built_in_bursts_keep_their_oddities() {
    let alphas = |name, time| {
        play(&builtin(name), radius(200.0), time).1.iter().map(|sprite| sprite.color[3]).collect::<Vec<_>>()
    };
    assert_eq!(alphas("oolite-builtin-fastspark", START)[48], 0.0);
    assert_eq!(alphas("oolite-builtin-fastspark", 1.5)[49..], [1.0; 15]);
    assert_close(&alphas("oolite-builtin-slowcloud", 1.0)[15..], &[0.33333]);
    assert_eq!(alphas("oolite-builtin-slowcloud", 1.001).len(), 0);
}

#[test]
fn a_burst_of_sparks_has_one_hue() {
    let effect = builtin("oolite-builtin-fastspark");
    let range_of_hues = |seed| {
        let sprites = play(&effect, Spawn::default().seed(seed), 0.1).1;
        let hues = sprites.iter().map(|sprite| sprite.color[1] / sprite.color[0]);
        (hues.clone().fold(f32::MAX, f32::min), hues.fold(0.0, f32::max))
    };
    let ranges: Vec<_> = (0..40).map(range_of_hues).collect();
    assert!(ranges.iter().all(|(least, most)| most / least <= (1.05f32 / 0.95).powi(2)));
    assert!(ranges.iter().any(|(_, most)| *most < 0.9) && ranges.iter().any(|(least, _)| *least > 1.05));
}

#[test]
fn the_flash() {
    let flash = builtin("oolite-builtin-flash");
    for (time, alpha, large, small) in
        [(0.125, 0.23426, 790.0, 77.0), (0.25, 0.46852, 1540.0, 152.0), (0.375, 0.09384, 2290.0, 227.0)]
    {
        for (size, half_width) in [(40.0, large), (2.0, small)] {
            assert_close(
                &figures(&play(&flash, radius(size), time).1[0], 0.0),
                &[0.0, half_width, 1.0, 1.0, 1.0, alpha],
            );
        }
    }
    assert_eq!(play(&flash, radius(2.0), 0.401).1, []);
}

#[test]
fn the_flash_comes_towards_the_viewer_and_fades_with_distance() {
    let seen = |flash: &Effect, distance| {
        let mut world = play(flash, radius(2.0), 0.25).0;
        world.frame(&Camera::look_at([distance, 0.0, 0.0], [0.0; 3])).sprites[0].unpack()
    };
    let flash = builtin("oolite-builtin-flash");
    let halfway = seen(&flash, 3072.0);
    assert_close(&halfway.position, &[152.0 / 2.0 - 3072.0, 0.0, 0.0]);
    // A frame's colours are half floats.
    assert!((halfway.color[3] / 0.46852 - 0.75).abs() < 1e-3, "{halfway:?}");
    assert_eq!(seen(&flash, 6145.0).color[3], 0.0);

    let minimum = load_texts(&[("explosions.plist", "{ oolite-builtin-flash = {}; }")], Detail::Minimum);
    let dimmer = seen(minimum.get("oolite-builtin-flash").unwrap(), 3072.0);
    assert!((dimmer.color[3] / 0.46852 - 0.25).abs() < 1e-3, "{dimmer:?}");
}

#[test]
fn a_damage_radius_takes_the_place_of_the_size() {
    let effect = scripted(cloud(DEFAULT), &DRAWS);
    for (range, blast) in [(50.0, 150.0), (10_000.0, 19_200.0), (0.0, 100.0)] {
        let sprites = play(&effect, Spawn::default().param("damage_radius", range), 1.0).1;
        assert_close(&figures(&sprites[0], 0.0)[..2], &[blast, 2.5 * blast]);
    }
}

#[test]
fn the_draws_have_the_games_distributions() {
    for order in ["rgb", "rbg", "grb", "gbr", "brg", "bgr"] {
        let effect = cloud(&format!("color_order = {order};"));
        let (mut world, _) = play(&effect, Spawn::default(), 0.0);
        let id = world.add(&effect).unwrap();
        let instances: Vec<_> = (0..400).map(|seed| world.spawn(id, Spawn::default().seed(seed))).collect();
        world.update(START);
        let sprites: Vec<_> = instances.into_iter().flat_map(|instance| world.particles(instance)).collect();
        let mean =
            |value: &dyn Fn(&Particle) -> f32| sprites.iter().map(value).sum::<f32>() / sprites.len() as f32;
        for (letter, expected) in order.chars().zip([1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0]) {
            let channel = "rgb".find(letter).unwrap();
            assert!((mean(&|sprite| sprite.color[channel]) - expected).abs() < 0.01, "{letter} of {order}");
        }
        let speed = |sprite: &Particle| glam::Vec3::from(sprite.velocity).length();
        assert!(sprites.iter().all(|sprite| (80.0..=120.0).contains(&speed(sprite))));
        // Triangular: an even spread would have twice the variance.
        assert!((mean(&|sprite| (speed(sprite) - 100.0).powi(2)) - 400.0 / 6.0).abs() < 3.0);
        for axis in 0..3 {
            assert!(mean(&|sprite| sprite.velocity[axis]).abs() < 2.0);
            assert!(
                (mean(&|sprite| (sprite.velocity[axis] / speed(sprite)).powi(2)) - 1.0 / 3.0).abs() < 0.01
            );
        }
    }
}
