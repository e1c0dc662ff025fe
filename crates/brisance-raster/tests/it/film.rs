//! Exposure, tone mapping, bloom, and pictures kept as light.

use brisance_effect::{Blend, ColorSpace};
use brisance_raster::{DrawError, Film, Renderer, ToneMap};

use crate::stage::{Stage, assert_rgb, pass, pixel};

const TONE_MAPS: [ToneMap; 4] = [ToneMap::RollOff, ToneMap::Aces, ToneMap::Reinhard, ToneMap::Clip];

fn blooming(share: f32) -> Film {
    Film { bloom: Some(share), ..Film::default() }
}

/// Four pixels of light in the middle of a square picture.
fn star(side: u32, color: [f32; 4], film: Film) -> Stage {
    let mut stage = Stage::linear(side, side);
    stage.scene.film = film;
    stage.material([pass(Blend::Add)]);
    stage.sprite([0.0, 0.0, -10.0], [2.0; 2], color);
    stage
}

#[test]
fn each_tone_map_follows_its_formula() {
    // What each makes of 0.125, 0.5 and 1.
    for (tone_map, expected) in [
        (ToneMap::RollOff, [0.125, 0.5, 0.8]),
        (ToneMap::Aces, [0.1707, 0.6163, 0.8038]),
        (ToneMap::Reinhard, [0.1113, 0.3359, 0.5078]),
        (ToneMap::Clip, [0.125, 0.5, 1.0]),
    ] {
        let mut stage = Stage::linear(4, 4);
        stage.scene.film.tone_map = Some(tone_map);
        stage.cover(pass(Blend::Add), [0.125, 0.5, 1.0, 1.0]);
        assert_rgb(stage.first_pixel(), expected.map(ColorSpace::encode_srgb));
    }
}

#[test]
fn each_stop_doubles_the_light_in_either_space() {
    for (mut stage, grey) in [(Stage::linear(4, 4), 0.1), (Stage::new(4, 4), 0.3492)] {
        stage.cover(pass(Blend::Opaque), [grey, grey, 0.0, 1.0]);
        for (exposure, shown) in [(2.0, 0.6652), (-1.0, 0.2478)] {
            stage.scene.film.exposure = exposure;
            assert_rgb(stage.first_pixel(), [shown, shown, 0.0]);
        }
    }
}

#[test]
fn no_film_changes_the_background() {
    for (tone_map, exposure) in TONE_MAPS.into_iter().flat_map(|map| [(map, -3.0), (map, 0.0), (map, 2.5)]) {
        for (byte, bloom) in [0, 3, 41, 128, 240, 255].into_iter().flat_map(|byte| [(byte, 0.0), (byte, 1.0)])
        {
            let mut stage = Stage::linear(20, 20);
            stage.scene.film = Film { exposure, bloom: Some(bloom), tone_map: Some(tone_map) };
            stage.scene.background = Some([f32::from(byte) / 255.0, f32::from(byte / 2) / 255.0, 0.0]);
            let shown = stage.cover(pass(Blend::Add), [0.0; 4]).first_pixel();
            assert_eq!(shown, [byte, byte / 2, 0, 255], "{:?}", stage.scene.film);
        }
    }
}

#[test]
fn what_is_not_drawn_on_stays_clear_however_dark_the_exposure() {
    for mut stage in [Stage::linear(4, 4), Stage::new(4, 4)] {
        stage.scene.background = None;
        stage.cover(pass(Blend::Add), [0.0; 4]);
        for tone_map in TONE_MAPS {
            stage.scene.film = Film { exposure: -5.0, tone_map: Some(tone_map), ..Film::default() };
            assert_eq!(stage.first_pixel(), [0; 4], "{:?}", stage.scene.film);
        }
    }
}

#[test]
fn bloom_moves_its_share_of_the_light_above_white_and_keeps_the_sum() {
    let light = star(256, [9.0, 3.0, 0.0, 1.0], blooming(0.25)).light();
    for (channel, sum) in [36.0, 12.0, 0.0].into_iter().enumerate() {
        let found: f64 = light.iter().map(|pixel| f64::from(pixel[channel])).sum();
        assert!((found - sum).abs() <= sum * 1e-3, "{found} is not {sum}");
    }
    // A quarter of 8 leaves. Of that, the mean of 4 / (2 pi width²) over widths from 1 to 32 falls back: 0.092.
    let [red, green, ..] = light[128 * 256 + 128];
    assert!((red - 7.184).abs() < 0.05 && (red / green - 3.0).abs() < 1e-4, "{red} {green}");
}

#[test]
fn the_glow_is_the_same_sum_of_gaussians_at_every_size() {
    for side in [160, 226, 330, 512] {
        let light = star(side, [10_000.0, 0.0, 0.0, 1.0], blooming(1.0)).light();
        for radius in [1.0 / 24.0, 1.0 / 10.0, 1.0 / 4.0] {
            let from_middle = |pixel: u32| (pixel as f32 + 0.5) / side as f32 - 0.5;
            let within = (0..)
                .zip(&light)
                .filter(|(at, _)| from_middle(at % side).hypot(from_middle(at / side)) < radius);
            let found = within.map(|(_, pixel)| pixel[0]).sum::<f32>() / 40_000.0;
            let widths = (0..100).map(|step| 32f32.powf((step as f32 + 0.5) / 100.0) / 256.0);
            let expected =
                widths.map(|width| 1.0 - (-0.5 * (radius / width).powi(2)).exp()).sum::<f32>() / 100.0;
            assert!(
                (found - expected).abs() < 0.02,
                "{side} pixels, radius {radius}: {found} is not {expected}"
            );
        }
    }
}

#[test]
fn by_default_only_linear_light_above_white_blooms() {
    let differs = |mut stage: Stage| {
        let with_default = stage.draw();
        stage.scene.film = Film::CRISP;
        stage.draw() != with_default
    };
    assert!(differs(star(100, [50.0; 4], Film::default())));
    assert!(!differs(star(100, [1.0; 4], Film::default())));
    for hdr in [false, true] {
        let mut stored = star(100, [50.0; 4], Film::default());
        (stored.scene.color_space, stored.scene.hdr) = (ColorSpace::Stored, hdr);
        assert!(!differs(stored));
    }
}

#[test]
fn clamped_white_glows_on_request_and_stays_white() {
    let mut stage = star(100, [1.0; 4], blooming(0.5));
    stage.scene.color_space = ColorSpace::Stored;
    let added: f32 = stage.light().iter().map(|pixel| pixel[0]).sum::<f32>() - 4.0;
    // Half of four times white from each of four pixels, less the share that is narrower than a pixel.
    assert!((added - 8.0 * 0.687).abs() < 0.05, "{added}");
    assert_eq!(pixel(&stage.draw(), 50, 50), [255; 4]);
}

#[test]
fn a_transparent_picture_carries_its_glow() {
    let mut stage = star(100, [400.0, 100.0, 0.0, 1.0], Film::default());
    let over_black = pixel(&stage.draw(), 56, 50);
    stage.scene.background = None;
    let [red, green, _, alpha] = pixel(&stage.draw(), 56, 50).map(|byte| f32::from(byte) / 255.0);
    assert!(over_black[0] > 40 && alpha < 0.9, "{over_black:?} {alpha}");
    assert_rgb(over_black, [red * alpha, green * alpha, 0.0]);
}

#[test]
fn light_is_premultiplied_and_not_tone_mapped() {
    for (space, blend, color, expected) in [
        (ColorSpace::Linear, Blend::Alpha, [40.0, 1.0, 0.0, 0.25], [20.0, 0.5, 0.0, 0.25]),
        (ColorSpace::Linear, Blend::Add, [40.0, 1.0, 0.0, 0.25], [20.0, 0.5, 0.0, 0.0]),
        (ColorSpace::Stored, Blend::Alpha, [1.0, 0.0, 0.0, 0.5], [0.4281, 0.0, 0.0, 0.5]),
    ] {
        let mut stage = Stage::new(4, 4);
        (stage.color_space, stage.scene.color_space, stage.scene.background) = (space, space, None);
        stage.scene.film = Film { exposure: 1.0, tone_map: Some(ToneMap::Aces), ..Film::CRISP };
        let found = stage.cover(pass(blend), color).light()[0];
        assert!((0..4).all(|channel| (found[channel] - expected[channel]).abs() < 1e-3), "{found:?}");
    }
}

#[test]
fn bloom_fits_any_shape_and_depends_on_neither_threads_nor_earlier_frames() {
    let mut renderers = [Renderer::with_threads(3), Renderer::new().without_dispatch()];
    for viewport in [[131, 150], [1, 1], [1, 200], [200, 1], [2, 11], [65, 64]] {
        let mut stage = star(viewport[1], [90.0, 20.0, 4.0, 1.0], Film::default());
        stage.camera.viewport = viewport;
        let expected = stage.draw();
        assert!(renderers.iter_mut().all(|renderer| stage.draw_on(renderer).unwrap() == &expected));
    }
    let huge = star(16_384, [1.0; 4], Film::default());
    assert_eq!(huge.draw_on(&mut renderers[0]).err(), Some(DrawError::Canvas));
}
