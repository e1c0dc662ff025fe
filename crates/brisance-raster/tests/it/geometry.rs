//! Which pixels are covered, and by what part of a quad.

use std::sync::Arc;

use brisance_effect::{Blend, Compare, Cull, Facing, Image, Mipmaps, Pass, TextureStage};
use brisance_raster::{DrawError, Renderer};
use brisance_sim::Projection;
use glam::{DMat3, DVec3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::stage::{Stage, assert_rgb, pass, pixel, texture};

const WHITE: [f32; 4] = [1.0; 4];

fn total_red(image: &Image) -> f32 {
    image.pixels().iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[test]
fn edges_through_pixel_centres_belong_to_the_top_and_left() {
    let mut stage = Stage::new(8, 8);
    stage.material([pass(Blend::Add)]);
    stage.sprite([0.0, 0.0, -1.0], [3.0, 3.0], WHITE);
    let expected = Image::from_fn(8, 8, |x, y| {
        let value = if (2..5).contains(&x) && (2..5).contains(&y) { 255 } else { 0 };
        [value, value, value, 255]
    });
    assert_eq!(stage.draw(), expected);
}

#[test]
fn neighbours_neither_overlap_nor_leave_gaps() {
    let mut stage = Stage::new(150, 150);
    for pivot in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        stage.material([pass(Blend::Add)]).pivot = pivot;
        stage.sprite([0.5, 0.5, -1.0], [256.0; 2], [0.25; 4]).rotation = 8192;
    }
    assert!(stage.draw().pixels().iter().all(|pixel| pixel[0] == 16));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Many of these quads reach behind the eye, or past the far plane.
    #[test]
    fn quads_match_a_ray_caster(
        position in [-3.0f32..3.0, -3.0f32..3.0, -8.0f32..1.0],
        axis in [-1.0f32..1.0, -1.0f32..1.0, 0.01f32..1.0],
        size in [0.5f32..14.0, 0.5f32..14.0],
        rotation: u16,
        is_orthographic: bool,
    ) {
        let mut stage = Stage::new(100, 70);
        stage.scene.smooth_thin = false;
        stage.camera.far = 9.0;
        stage.camera.projection =
            if is_orthographic { Projection::Orthographic { height: 8.0 } } else { Projection::Perspective { fov: 90.0 } };
        stage.images.insert("uv", Arc::new(Image::from_fn(256, 256, |x, y| [x as u8, y as u8, 255, 255])));
        let textures = vec![TextureStage { mipmaps: Mipmaps::None, ..texture("uv") }];
        let style = stage.material([Pass { textures, ..Pass::default() }]);
        (style.facing, style.axis) = (Facing::Across, Some(Vec3::from(axis).normalize().into()));
        let sprite = stage.sprite(position, size, WHITE);
        sprite.rotation = rotation;
        let sprite = sprite.unpack();
        let [corner, right, _, down] = stage.frame().quad(&sprite).corners.map(|corner| Vec3::from(corner).as_dvec3());

        let image = stage.draw();
        for (x, y) in (0..70).flat_map(|y| (0..100).map(move |x| (x, y))) {
            let offset = DVec3::new(f64::from(x) - 49.5, 34.5 - f64::from(y), 0.0) / 35.0;
            let (eye, ray) = if is_orthographic { (offset * 4.0, DVec3::NEG_Z) } else { (DVec3::ZERO, offset - DVec3::Z) };
            let hit = DMat3::from_cols(right - corner, down - corner, -ray).inverse() * (eye - corner);
            let margin = hit.x.min(1.0 - hit.x).min(hit.y).min(1.0 - hit.y).min(hit.z - 0.1).min(9.0 - hit.z);
            let found = pixel(&image, x, y);
            if margin > 1e-3 {
                let [u, v] = [hit.x, hit.y].map(|place| ((place * 256.0 - 0.5) / 255.0).clamp(0.0, 1.0) as f32);
                assert_rgb(found, [u, v, 1.0]);
            } else if margin < -1e-3 {
                prop_assert_eq!(found, [0, 0, 0, 255]);
            }
        }
    }

    #[test]
    fn any_bits_in_a_record_can_be_drawn(
        position in proptest::array::uniform3(prop_oneof![proptest::num::f32::ANY, -9.0f32..9.0]),
        (size, color, rotation, axis_and_cell) in any::<([u16; 2], [u16; 4], u16, u32)>(),
        facing in proptest::sample::select(vec![Facing::Camera, Facing::Along, Facing::Across]),
    ) {
        let mut stage = Stage::new(70, 9);
        stage.camera.projection = Projection::Perspective { fov: 60.0 };
        stage.images.insert("dot", Arc::new(Image::from_fn(3, 5, |_, _| [200; 4])));
        stage.material([Pass { textures: vec![texture("dot")], ..Pass::default() }]).facing = facing;
        let sprite = stage.sprite(position, [1.0; 2], WHITE);
        (sprite.size, sprite.color, sprite.rotation, sprite.axis_and_cell) = (size, color, rotation, axis_and_cell);
        stage.material([Pass { depth_test: Compare::Always, ..pass(Blend::Alpha) }]);
        stage.sprite([0.0, 0.0, -1.0], [1e9; 2], [0.0, 1.0, 0.0, 1.0]);
        prop_assert!(stage.draw().pixels().iter().all(|pixel| *pixel == [0, 255, 0, 255]));
    }

    #[test]
    fn thin_sprites_keep_their_light_wherever_they_are(
        [x, y] in [-2.0f32..2.0, -2.0f32..2.0],
        size in [0.5f32..1.9, 0.5f32..30.0],
    ) {
        let mut stage = Stage::new(128, 128);
        stage.material([pass(Blend::Add)]);
        let [width, height] = stage.sprite([x, y, -1.0], size, WHITE).unpack().size;
        let light = total_red(&stage.draw());
        prop_assert!((light / (width * height) - 1.0).abs() < 0.03, "{light} for {width} by {height}");
    }
}

#[test]
fn culling_drops_one_side() {
    for (cull, normal, is_drawn) in [
        (Cull::Back, 1.0, true),
        (Cull::Back, -1.0, false),
        (Cull::Front, 1.0, false),
        (Cull::Front, -1.0, true),
    ] {
        for size in [[4.0; 2], [4.0, 1.0], [1.0, 4.0]] {
            let mut stage = Stage::new(4, 4);
            let style = stage.material([Pass { cull, ..Pass::default() }]);
            (style.facing, style.axis) = (Facing::Across, Some([0.0, 0.0, normal]));
            stage.sprite([0.0, 0.0, -1.0], size, WHITE);
            assert_eq!(total_red(&stage.draw()) > 1.0, is_drawn, "{cull:?} {normal} {size:?}");
        }
    }
}

#[test]
fn absurd_frames_are_refused() {
    let refusal = |stage: &Stage| stage.draw_on(&mut Renderer::new()).err();
    assert_eq!(refusal(&Stage::new(0, 5)), Some(DrawError::Size([0, 5])));
    assert_eq!(refusal(&Stage::new(5, 100_000)), Some(DrawError::Size([5, 100_000])));
    let mut stage = Stage::new(4096, 4096);
    stage.material([pass(Blend::Add)]);
    for _ in 0..2000 {
        stage.sprite([0.0, 0.0, -1.0], [1e6; 2], WHITE);
    }
    assert_eq!(refusal(&stage), Some(DrawError::Overdraw));
}
