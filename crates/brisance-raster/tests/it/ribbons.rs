//! Ribbons.

use brisance_effect::Blend;
use brisance_sim::RibbonStyle;

use crate::stage::{Stage, assert_rgb, pass, pixel};

/// A level strip through joints, each with its x, its width and its colour.
fn strip(y: f32, joints: &[(f32, f32, [f32; 4])]) -> Stage {
    let mut stage = Stage::new(160, 40);
    stage.material([pass(Blend::Add)]).ribbon =
        Some(RibbonStyle { has_axis: false, repeats: true, fade_ends: false, ring: false });
    for (index, &(x, width, color)) in joints.iter().enumerate() {
        stage.sprite([x, y, -10.0], [width, 0.0], color).rotation = u16::from(index == 0);
    }
    stage
}

#[test]
fn colour_and_width_vary_along_a_strip_without_seams() {
    let [red, green] = [[0.5, 0.0, 0.0, 1.0], [0.0, 0.5, 0.0, 1.0]];
    let image = strip(0.0, &[(-64.0, 32.0, red), (0.0, 16.0, green), (64.0, 16.0, green)]).draw();
    for column in 16..144 {
        let along = ((column as f32 + 0.5 - 16.0) / 64.0).min(1.0);
        for row in 0..40 {
            let is_inside = (row as f32 + 0.5 - 20.0).abs() < 16.0 - 8.0 * along;
            let expected = if is_inside { [0.5 * (1.0 - along), 0.5 * along, 0.0] } else { [0.0; 3] };
            assert_rgb(pixel(&image, column, row), expected);
        }
    }
    assert_rgb(pixel(&image, 15, 20), [0.0; 3]);
    assert_rgb(pixel(&image, 144, 20), [0.0; 3]);
}

#[test]
fn a_thin_strip_gives_the_same_light_wherever_it_lies() {
    for y in [0.0, 0.2, 0.5, 0.9] {
        let image =
            strip(y, &[(-64.0, 0.25, [1.0; 4]), (0.0, 0.25, [1.0; 4]), (64.0, 0.25, [1.0; 4])]).draw();
        for column in [30, 79, 80] {
            let light: u32 = (0..40).map(|row| u32::from(pixel(&image, column, row)[0])).sum();
            assert!(light.abs_diff(64) <= 1, "{light} at {y}");
        }
    }
}
