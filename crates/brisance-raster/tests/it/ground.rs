//! The ground.

use brisance_effect::{Blend, ColorSpace};
use brisance_raster::Ground;
use brisance_sim::{Camera, PointLight, Projection};

use crate::stage::{Stage, assert_rgb, pass, pixel};

const SHADE: [f32; 3] = [0.27, 0.27, 0.28];

/// Looks down from a height of 10, with the point (0.5, 0, 0.5) in pixel (50, 50).
fn from_above(radius: f32) -> Stage {
    let mut stage = Stage::new(100, 100);
    let Camera { position, forward, up, .. } = Camera::look_at([0.0, 10.0, 0.0], [0.0; 3]);
    stage.camera = Camera { position, forward, up, ..stage.camera };
    stage.scene.ground = Some(Ground { centre: [0.5, 0.0, 0.5], radius, square: 20.0 });
    stage
}

#[test]
fn it_has_a_grid_and_fades_into_the_background() {
    let image = from_above(1e6).draw();
    assert_rgb(pixel(&image, 60, 60), SHADE);
    // Half a pixel from a line, which is faded because the squares are only 20 pixels.
    assert_rgb(pixel(&image, 70, 60), SHADE.map(|shade| shade * (1.0 - 0.14 * 0.5 * 0.75)));
    let image = from_above(20.0).draw();
    assert_rgb(pixel(&image, 56, 58), SHADE.map(|shade| shade * 0.75 * 0.75));
    assert_rgb(pixel(&image, 65, 65), [0.0; 3]);
}

#[test]
fn a_light_that_lies_on_it_makes_a_pool_which_alone_shows_without_a_background() {
    let mut stage = from_above(1e6);
    stage.lights.push(PointLight {
        position: [0.5, -10.0, 0.5],
        color: [1.0, 0.0, 0.0],
        radius: 20.0,
        color_space: ColorSpace::Stored,
    });
    let light = 0.8 * 0.75 * 0.75 / 2.0;
    assert_rgb(pixel(&stage.draw(), 56, 58), [SHADE[0] + light, SHADE[1], SHADE[2]]);
    stage.scene.background = None;
    let image = stage.draw();
    assert_eq!([pixel(&image, 56, 58), pixel(&image, 65, 65)], [[255, 0, 0, 57], [0; 4]]);
}

#[test]
fn it_hides_what_is_beneath_and_shows_what_lies_on_it() {
    for (y, expected) in [(-10.0, [1.0; 3]), (-10.1, SHADE)] {
        let mut stage = from_above(1e6);
        stage.material([pass(Blend::Alpha)]);
        stage.sprite([0.0, y, 0.0], [40.0; 2], [1.0; 4]);
        assert_rgb(pixel(&stage.draw(), 60, 60), expected);
    }
}

#[test]
fn upright_sprites_fade_into_it_unless_the_eye_is_below() {
    let mut stage = Stage::new(100, 100);
    stage.camera.projection = Projection::Perspective { fov: 90.0 };
    stage.scene.ambient = [0.0; 3];
    stage.material([pass(Blend::Add)]);
    stage.sprite([0.0, 0.0, -50.0], [80.0; 2], [1.0; 4]);
    let mut red = |level: f64, row: u32| {
        stage.scene.ground = Some(Ground { centre: [0.0, level, 0.0], radius: 100.0, square: 1.0 });
        pixel(&stage.draw(), 50, row)[0]
    };
    // The fade spans 15% of the sprite's height, and row 64 is half of that above the ground.
    assert_eq!([57, 64, 71].map(|row| red(-20.5, row)), [255, 191, 0]);
    assert_eq!(red(5.0, 71), 255);
}
