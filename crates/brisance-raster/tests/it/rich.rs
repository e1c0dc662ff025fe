//! Sprites that animate, are soft or lit, or bend the picture.

use std::sync::Arc;

use brisance_effect::{
    Blend, ColorSource, ColorSpace, Combine, CombineOperation, Filter, Image, Lighting, Pass, TextureStage,
};
use brisance_raster::{Ground, Renderer};
use brisance_sim::{Camera, PointLight, Projection, RibbonStyle};

use crate::stage::{Stage, assert_rgb, pass, pixel, texture};

const STRIP: RibbonStyle = RibbonStyle { has_axis: false, ring: false, repeats: true, fade_ends: false };

fn row(texels: &[[u8; 4]]) -> Arc<Image> {
    Arc::new(Image::from_fn(texels.len() as u32, 1, |x, _| texels[x as usize]))
}

/// A stage by itself, and followed by one that changes nothing but takes the general path.
fn both_ways(stage: TextureStage) -> [Vec<TextureStage>; 2] {
    let color = Combine { operation: CombineOperation::MultiplyBy(1.0), ..Combine::default() };
    [vec![stage.clone()], vec![stage, TextureStage { color, ..TextureStage::default() }]]
}

/// A ribbon straight down through the middle of the picture.
fn ribbon(stage: &mut Stage, pass: Pass, color: [f32; 4]) {
    stage.material([pass]).ribbon = Some(STRIP);
    stage.sprite([0.0, 100.0, -10.0], [100.0, 0.0], color).rotation = 1;
    stage.sprite([0.0, -100.0, -10.0], [100.0, 0.0], color);
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 2e-3 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[test]
fn each_sprites_frame_picks_its_image_and_fades_into_the_next() {
    let images = ["red", "green", "blue"];
    let stage =
        TextureStage { images: images.map(Into::into).into(), by_frame: true, ..TextureStage::default() };
    for textures in both_ways(stage) {
        for (cell, expected) in
            [(0, [1.0, 0.0, 0.0]), (4, [0.0, 1.0, 0.0]), (5, [0.0, 0.75, 0.25]), (11, [0.75, 0.0, 0.25])]
        {
            let mut stage = Stage::new(4, 4);
            let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
            stage.images.extend(images.into_iter().zip(colors.map(|color| row(&[color]))));
            stage.cover(Pass { textures: textures.clone(), ..Pass::default() }, [1.0; 4]);
            // Without a fraction the style has no steps either.
            let (steps, cell) = if cell % 4 == 0 { (1, cell / 4) } else { (4, cell) };
            (stage.styles[0].frame_steps, stage.sprites[0].axis_and_cell) = (steps, cell << 22);
            assert_rgb(stage.first_pixel(), expected);
        }
    }
}

#[test]
fn a_clear_texel_lends_no_colour_to_the_frame_that_it_fades_with() {
    for textures in both_ways(TextureStage { filter: Filter::Nearest, ..texture("sheet") }) {
        // A premultiplied texel without alpha is light, which does count.
        for (blend, expected) in
            [(Blend::Alpha, [0.75, 0.0, 0.25]), (Blend::Premultiplied, [0.75, 0.25, 0.25])]
        {
            let mut stage = Stage::new(4, 4);
            stage.scene.background = Some([0.0, 0.0, 1.0]);
            stage.images.insert("sheet", row(&[[255, 0, 0, 255], [0, 255, 0, 0]]));
            stage.cover(Pass { textures: textures.clone(), ..pass(blend) }, [1.0; 4]);
            (stage.styles[0].sheet, stage.styles[0].frame_steps, stage.sprites[0].axis_and_cell) =
                ([2, 1], 4, 1 << 22);
            assert_rgb(stage.first_pixel(), expected);
        }
    }
}

#[test]
fn a_soft_pass_fades_with_the_gap_behind_it_under_any_blend() {
    for blend in [Blend::Alpha, Blend::AddColor, Blend::Opaque] {
        for (gap, expected) in [(None, 1.0), (Some(9.0), 1.0), (Some(1.0), 0.25), (Some(-1.0), 0.0)] {
            let mut stage = Stage::new(4, 4);
            if let Some(gap) = gap {
                stage.cover(Pass { depth_write: true, ..Pass::default() }, [0.0, 0.0, 0.0, 1.0]);
                stage.sprites[0].position[2] -= gap;
            }
            assert_rgb(stage.cover(Pass { soft: 4.0, ..pass(blend) }, [1.0; 4]).first_pixel(), [expected; 3]);
        }
    }
}

#[test]
fn the_ground_is_behind_soft_sprites_and_ribbons() {
    for is_ribbon in [false, true] {
        let mut stage = Stage::new(4, 4);
        let Camera { viewport, projection, .. } = stage.camera;
        // The ground is 5 below an eye that looks down at 3 in 5, so it is 8⅓ away; row 1 sees it ⅔ farther.
        stage.camera = Camera { viewport, projection, ..Camera::look_at([0.0; 3], [0.0, -3.0, -4.0]) };
        (stage.scene.ground, stage.scene.ambient) =
            (Some(Ground { centre: [0.0, -5.0, 0.0], radius: 99.0, square: 1.0 }), [0.0; 3]);
        stage.material([Pass { soft: 10.0, ..Pass::default() }]).ribbon = is_ribbon.then_some(STRIP);
        if is_ribbon {
            stage.sprite([-9.0, -3.0, -4.0], [8.0; 2], [1.0; 4]).rotation = 1;
        }
        stage.sprite([if is_ribbon { 9.0 } else { 0.0 }, -3.0, -4.0], [8.0; 2], [1.0; 4]);
        assert_rgb(pixel(&stage.draw(), 1, 1), [0.401; 3]);
    }
}

fn lit() -> Pass {
    let (own, none) = (ColorSource::Particle, ColorSource::Fixed([0.0; 4]));
    Pass { lighting: Some(Lighting { ambient: own, diffuse: own, emissive: none }), ..Pass::default() }
}

/// A red light of 40 that is 30 to the right of the middle, and reaches 50.
fn lamp_lit(mut stage: Stage) -> Stage {
    let color_space = stage.color_space;
    stage.lights.push(PointLight {
        position: [30.0, 0.0, -10.0],
        color: [40.0, 0.0, 0.0],
        radius: 50.0,
        color_space,
    });
    stage.scene.ambient = [0.25, 0.25, 4.0];
    stage
}

#[test]
fn a_puff_is_brighter_on_the_side_of_a_light_and_is_not_clamped() {
    let mut stage = lamp_lit(Stage::linear(41, 41));
    stage.material([lit()]);
    stage.sprite([0.0, 0.0, -10.0], [40.0; 2], [0.5, 0.5, 0.5, 1.0]);
    let light = stage.light();
    // (1 - (distance / 50)²)² times (1 + offset / 20) / 2.
    for (column, share) in [(10, 0.1296 * 0.25), (20, 0.4096 * 0.5), (30, 0.7056 * 0.75)] {
        let [red, green, blue, _] = light[20 * 41 + column];
        assert_near(red, 0.5 * (0.25 + 40.0 * share));
        assert_near(green, 0.125);
        assert_near(blue, 2.0);
    }
}

#[test]
fn a_ribbon_takes_half_of_a_light_from_any_side() {
    let mut stage = lamp_lit(Stage::linear(41, 41));
    ribbon(&mut stage, lit(), [0.5, 0.5, 0.5, 1.0]);
    assert_near(stage.light()[20 * 41 + 30][0], 0.5 * (0.25 + 40.0 * 0.7056 / 2.0));
}

#[test]
fn lit_stored_colours_stop_at_white_before_they_are_textured() {
    let mut stage = lamp_lit(Stage::new(41, 41));
    stage.images.insert("grey", row(&[[102, 102, 102, 255]]));
    stage.cover(Pass { textures: vec![texture("grey")], ..lit() }, [1.0; 4]);
    assert_rgb(pixel(&stage.draw(), 20, 20), [0.4, 0.1, 0.4]);
}

/// Its red is its column's number, and its green its row's.
fn chart(projection: Option<Projection>) -> Stage {
    let mut stage = Stage::linear(80, 80);
    stage.material([pass(Blend::Add)]);
    stage.camera.projection = projection.unwrap_or(stage.camera.projection);
    let pixel = if projection.is_some() { 0.5 } else { 1.0 };
    for index in 0..80 {
        let (value, place) = (index as f32, (index as f32 - 39.5) * pixel);
        stage.sprite([place, 0.0, -20.0], [pixel, 200.0], [value, 0.0, 0.0, 1.0]);
        stage.sprite([0.0, -place, -20.0], [200.0, pixel], [0.0, value, 0.0, 1.0]);
    }
    stage.scene.smooth_thin = false;
    // A push of 0.6 to the right and 0.2 upwards, which decoding from sRGB would spoil.
    stage.images.insert("push", row(&[[204, 102, 0, 255]]));
    stage
}

fn haze() -> Pass {
    Pass { distortion: Some(10.0), textures: vec![texture("push")], ..Pass::default() }
}

/// Where the pixel at (62, 40), next to the edge of its tile, is fetched from.
#[track_caller]
fn assert_shift(stage: &Stage, [right, down]: [f32; 2]) {
    let [column, row, ..] = stage.light()[40 * 80 + 62];
    assert_near(column - 62.0, right);
    assert_near(row - 40.0, down);
}

#[test]
fn distortion_fetches_from_along_the_images_axes_whatever_the_colour() {
    let mut stage = chart(None);
    stage.color_space = ColorSpace::Stored;
    assert_shift(stage.cover(haze(), [0.1, 0.7, 0.3, 0.5]), [3.0, -1.0]);
    stage.styles[1].mirror = true;
    assert_shift(&stage, [-3.0, -1.0]);
    assert_shift(stage.cover(haze(), [1.0; 4]), [3.0, -3.0]);
}

#[test]
fn distortion_shrinks_with_distance_and_works_on_ribbons() {
    // At 10 from the eye a unit is four pixels.
    let mut stage = chart(Some(Projection::Perspective { fov: 90.0 }));
    ribbon(&mut stage, haze(), [1.0, 1.0, 1.0, 0.25]);
    assert_shift(&stage, [6.0, -2.0]);
}

#[test]
fn what_is_in_front_of_a_distortion_is_not_bent() {
    let mut stage = chart(None);
    stage
        .cover(Pass { depth_write: true, ..pass(Blend::Add) }, [0.0; 4])
        .sprites
        .last_mut()
        .unwrap()
        .position[2] = -5.0;
    assert_shift(stage.cover(haze(), [1.0; 4]), [0.0; 2]);
}

#[test]
fn the_pixels_depend_on_neither_threads_nor_instructions() {
    let mut stage = lamp_lit(chart(Some(Projection::Perspective { fov: 90.0 })));
    (stage.scene.background, stage.scene.film.exposure) = (None, -6.0);
    stage.cover(Pass { soft: 1.0, ..lit() }, [0.7, 0.7, 0.7, 0.5]);
    stage.cover(Pass { distortion: Some(3e38), ..haze() }, [1.0; 4]).sprites.last_mut().unwrap().position
        [0] = 45.0;
    stage.cover(haze(), [0.3; 4]).sprites.last_mut().unwrap().rotation = 99;
    let expected = stage.draw();
    for mut renderer in [Renderer::with_threads(3), Renderer::new().without_dispatch()] {
        assert!(stage.draw_on(&mut renderer).unwrap() == &expected);
    }
}
