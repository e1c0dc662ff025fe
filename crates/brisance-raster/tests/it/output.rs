//! Colour spaces, transparency and repeatability.

use std::sync::Arc;

use brisance_effect::{Blend, ColorSpace, Image, Pass, TextureStage};
use brisance_raster::Renderer;
use brisance_sim::Projection;

use crate::stage::{Stage, assert_rgb, pass, texture};

#[test]
fn light_is_blended_then_encoded() {
    assert_rgb(
        Stage::linear(4, 4).cover(pass(Blend::Alpha), [1.0, 0.25, 0.004, 0.5]).first_pixel(),
        [0.7354, 0.3886, 0.0258],
    );
}

#[test]
fn highlights_roll_off_through_yellow_to_white() {
    let glow = |power: f32| {
        Stage::linear(4, 4).cover(pass(Blend::Add), [power, power * 0.25, power * 0.02, 1.0]).first_pixel()
    };
    let [dim, bright, blinding] = [1.0, 6.0, 500.0].map(glow);
    assert!(dim[0] < bright[0] && bright[0] < 255, "{dim:?} {bright:?}");
    assert!(dim[1] < 150 && bright[1] > 235 && bright[2] < 160, "{dim:?} {bright:?}");
    assert!(blinding.iter().all(|channel| *channel >= 253), "{blinding:?}");
}

#[test]
fn every_background_keeps_its_colour() {
    for byte in 0..=255u8 {
        let mut stage = Stage::linear(4, 4);
        stage.scene.background = Some([f32::from(byte) / 255.0, f32::from(byte / 2) / 255.0, 0.0]);
        assert_eq!(stage.cover(pass(Blend::Add), [0.0; 4]).first_pixel(), [byte, byte / 2, 0, 255]);
    }
}

#[test]
fn an_opaque_colour_looks_the_same_in_a_target_of_either_space() {
    for target in [ColorSpace::Linear, ColorSpace::Stored] {
        for (space, red) in [(ColorSpace::Stored, 0.5), (ColorSpace::Linear, 0.214)] {
            let mut stage = Stage::new(4, 4);
            (stage.scene.color_space, stage.color_space) = (target, space);
            stage.images.insert("green", Arc::new(Image::from_fn(1, 1, |_, _| [255, 102, 0, 255])));
            stage.cover(Pass { textures: vec![texture("green")], ..Pass::default() }, [red, 1.0, 1.0, 1.0]);
            assert_rgb(stage.first_pixel(), [0.5, 0.4, 0.0]);
        }
    }
}

#[test]
fn a_stored_effect_may_ask_for_decoded_texels() {
    let mut stage = Stage::new(4, 4);
    stage.images.insert("grey", Arc::new(Image::from_fn(1, 1, |_, _| [188, 188, 188, 255])));
    stage.cover(
        Pass { textures: vec![TextureStage { srgb: true, ..texture("grey") }], ..Pass::default() },
        [1.0; 4],
    );
    assert_rgb(stage.first_pixel(), [0.5029; 3]);
}

#[test]
fn transparent_pictures_have_straight_alpha_under_any_blend() {
    for (blend, color, expected) in [
        (Blend::Alpha, [1.0, 0.2, 0.0, 0.6], [255, 51, 0, 153]),
        (Blend::AddColor, [0.4, 0.1, 0.0, 1.0], [255, 64, 0, 102]),
        (Blend::Multiply, [0.2, 0.2, 0.2, 1.0], [0, 0, 0, 204]),
        (Blend::Opaque, [0.2, 0.4, 0.6, 0.0], [51, 102, 153, 255]),
        (Blend::Alpha, [1.0, 1.0, 1.0, 0.0], [0; 4]),
    ] {
        let mut stage = Stage::new(4, 4);
        stage.scene.background = None;
        assert_eq!(stage.first_pixel(), [0; 4]);
        assert_eq!(stage.cover(pass(blend), color).first_pixel(), expected, "{blend:?}");
    }
}

#[test]
fn pixels_depend_on_neither_threads_nor_instructions_nor_earlier_frames() {
    let mut stage = Stage::new(203, 141);
    stage.scene.color_space = ColorSpace::Linear;
    stage.camera.projection = Projection::Perspective { fov: 60.0 };
    stage.images.insert(
        "noise",
        Arc::new(Image::from_fn(37, 20, |x, y| (x * 7919 + y * y).wrapping_mul(0x9e37_79b9).to_le_bytes())),
    );
    let textured = |blend, depth_write| Pass { textures: vec![texture("noise")], depth_write, ..pass(blend) };
    for passes in [vec![textured(Blend::Alpha, true), pass(Blend::Add)], vec![textured(Blend::Alpha, false)]]
    {
        stage.material(passes).toward_eye = true;
        for index in 0..150 {
            let wave = |rate: f32| (index as f32 * rate).sin();
            let size = [wave(5.0).powi(4) * 3.0, wave(7.0).abs()];
            stage
                .sprite([wave(1.1) * 5.0, wave(2.3) * 3.0, wave(3.7) * 4.0 - 6.0], size, [0.7; 4])
                .rotation = index * 431;
        }
    }
    let expected = stage.draw();
    assert!(expected.pixels().iter().filter(|pixel| pixel[0] > 0).count() > 10_000);
    for mut renderer in
        [Renderer::with_threads(2), Renderer::with_threads(7), Renderer::new().without_dispatch()]
    {
        Stage::new(300, 70)
            .cover(Pass { depth_write: true, ..Pass::default() }, [1.0; 4])
            .draw_on(&mut renderer)
            .unwrap();
        assert!(stage.draw_on(&mut renderer).unwrap() == &expected);
    }
}
