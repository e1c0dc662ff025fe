//! Addressing, filtering and animation.

use std::sync::Arc;

use brisance_effect::{Facing, Filter, Image, Mipmaps, Pass, TextureStage, UvTransform, Wrap};
use brisance_sim::Projection;

use crate::stage::{Stage, assert_rgb, pixel, texture};

/// The top row's reds, when a texture whose reds are 0, 80, 160 and 240 covers eight pixels.
fn reds(texture: TextureStage, time: f64) -> Vec<u8> {
    let mut stage = Stage::new(8, 8);
    stage.time = time;
    stage.images.insert("ramp", Arc::new(Image::from_fn(4, 4, |x, _| [x as u8 * 80, 0, 0, 255])));
    stage.images.insert("flat", Arc::new(Image::from_fn(1, 1, |_, _| [7, 0, 0, 255])));
    stage.cover(Pass { textures: vec![texture], ..Pass::default() }, [1.0; 4]);
    stage.draw().pixels()[..8].iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn filters_interpolate_or_not() {
    assert_eq!(reds(texture("ramp"), 0.0), [0, 20, 60, 100, 140, 180, 220, 240]);
    let repeating = TextureStage { wrap: [Wrap::Repeat; 2], ..texture("ramp") };
    assert_eq!(reds(repeating, 0.0), [60, 20, 60, 100, 140, 180, 220, 180]);
    let nearest = TextureStage { filter: Filter::Nearest, ..texture("ramp") };
    assert_eq!(reds(nearest, 0.0), [0, 0, 80, 80, 160, 160, 240, 240]);
}

#[test]
fn wraps_say_what_lies_beyond_the_edges() {
    for (wrap, expected) in [
        (Wrap::Clamp, [0, 0, 0, 80, 160, 240, 240, 240]),
        (Wrap::Repeat, [160, 240, 0, 80, 160, 240, 0, 80]),
        (Wrap::Mirror, [80, 0, 0, 80, 160, 240, 240, 160]),
        (Wrap::Border, [51, 51, 0, 80, 160, 240, 51, 51]),
    ] {
        let transform = UvTransform { scale: [0.5, 1.0], ..UvTransform::default() };
        let stage = TextureStage {
            wrap: [wrap, Wrap::Clamp],
            border: [0.2, 0.0, 0.0, 1.0],
            transform,
            ..texture("ramp")
        };
        assert_eq!(reds(stage, 0.0), expected, "{wrap:?}");
    }
}

#[test]
fn textures_move_on_the_worlds_clock() {
    let moved = |transform| TextureStage {
        transform,
        filter: Filter::Nearest,
        wrap: [Wrap::Repeat; 2],
        ..texture("ramp")
    };
    let scroll = UvTransform { shift: [0.25, 0.0], shift_rate: [0.5, 0.0], ..UvTransform::default() };
    assert_eq!(reds(moved(scroll), 1e8 + 0.5), [160, 160, 240, 240, 0, 0, 80, 80]);
    // A quarter turn from u towards v takes the top row, where v is least, to where u is greatest.
    let turn = UvTransform { turn: 30.0, turn_rate: 30.0, ..UvTransform::default() };
    assert_eq!(reds(moved(turn), 2.0), [240; 8]);
    let frames = TextureStage {
        images: vec!["ramp".into(), "flat".into()],
        loop_seconds: 2.0,
        ..TextureStage::default()
    };
    assert_eq!([0.9, 1.1, 2.1].map(|time| reds(frames.clone(), time)[0]), [0, 7, 0]);
}

#[test]
fn unknown_textures_are_white() {
    assert_eq!(reds(texture("missing"), 0.0), [255; 8]);
}

fn stripes(side: u32) -> Arc<Image> {
    Arc::new(Image::from_fn(side, side, |x, _| [if x % 2 == 0 { 255 } else { 0 }, 0, 0, 255]))
}

#[test]
fn mipmaps_follow_the_scale_and_the_bias() {
    for (mipmaps, mip_bias, expected) in [
        (Mipmaps::Nearest, 0.4, 1.0),
        (Mipmaps::Nearest, 0.6, 0.5),
        (Mipmaps::Linear, 0.4, 0.8),
        (Mipmaps::None, 3.0, 1.0),
    ] {
        let mut stage = Stage::new(8, 8);
        stage.images.insert("stripes", stripes(8));
        let textures = vec![TextureStage { mipmaps, mip_bias, ..texture("stripes") }];
        assert_rgb(
            stage.cover(Pass { textures, ..Pass::default() }, [1.0; 4]).first_pixel(),
            [expected, 0.0, 0.0],
        );
    }
}

#[test]
fn a_receding_texture_is_sharp_nearby_and_smooth_far_off() {
    let mut stage = Stage::new(256, 256);
    stage.camera.projection = Projection::Perspective { fov: 90.0 };
    stage.images.insert("stripes", stripes(128));
    let style = stage.material([Pass { textures: vec![texture("stripes")], ..Pass::default() }]);
    (style.facing, style.axis, style.up) = (Facing::Across, Some([0.0, 1.0, 0.0]), Some([0.0, 0.0, -1.0]));
    stage.sprite([0.0, -1.0, -16.0], [32.0; 2], [1.0; 4]);
    let image = stage.draw();
    let contrast = |y| (100..156).map(|x| pixel(&image, x, y)[0].abs_diff(128)).max().unwrap();
    assert!(contrast(250) > 110 && contrast(135) <= 1, "{} {}", contrast(250), contrast(135));
}
