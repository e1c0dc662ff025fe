//! Blends, tests, lighting and combiners.

use std::sync::Arc;

use brisance_effect::{
    AlphaTest, Blend, BlendFactor, BlendOperation, BlendRule, ColorSource, Combine, CombineInput,
    CombineOperation, Compare, CustomBlend, Image, Lighting, Pass, TextureStage,
};
use brisance_sim::{Camera, Projection};

use crate::stage::{Stage, assert_rgb, pass, pixel, texture};

const SOURCE: [f32; 4] = [1.0, 0.5, 0.25, 0.75];
const BEHIND: [f32; 3] = [0.2, 0.4, 0.8];

fn stage() -> Stage {
    let mut stage = Stage::new(4, 4);
    stage.scene.background = Some(BEHIND);
    stage
}

fn rule(source: BlendFactor, destination: BlendFactor, operation: BlendOperation) -> BlendRule {
    BlendRule { source, destination, operation }
}

#[test]
fn blends_follow_their_equations() {
    use BlendFactor::*;
    use BlendOperation::*;
    let custom = |source, destination, operation| Blend::from_rule(rule(source, destination, operation));
    for (blend, expected) in [
        (Blend::Alpha, [0.8, 0.475, 0.3875]),
        (Blend::Add, [0.95, 0.775, 0.9875]),
        (Blend::AddColor, [1.0, 0.9, 1.0]),
        (Blend::Premultiplied, [1.0, 0.6, 0.45]),
        (Blend::Multiply, [0.2, 0.2, 0.2]),
        (Blend::Opaque, [1.0, 0.5, 0.25]),
        (custom(SourceColor, OneMinusSourceColor, Add), [1.0, 0.45, 0.6625]),
        (custom(OneMinusDestinationColor, Zero, Add), [0.8, 0.3, 0.05]),
        (custom(DestinationAlpha, OneMinusDestinationAlpha, Add), [1.0, 0.5, 0.25]),
        (custom(SourceAlphaSaturated, One, Add), BEHIND),
        (custom(One, One, Subtract), [0.8, 0.1, 0.0]),
        (custom(One, One, ReverseSubtract), [0.0, 0.0, 0.55]),
        (custom(Zero, Zero, Min), [0.2, 0.4, 0.25]),
        (custom(Zero, Zero, Max), [1.0, 0.5, 0.8]),
    ] {
        assert_rgb(stage().cover(pass(blend), SOURCE).first_pixel(), expected);
        let general = Pass { depth_write: true, ..pass(blend) };
        assert_rgb(stage().cover(general, SOURCE).first_pixel(), expected);
    }
}

#[test]
fn the_targets_alpha_is_kept_for_those_who_read_it() {
    use BlendFactor::*;
    let add = |source, destination| rule(source, destination, BlendOperation::Add);
    let reveal = pass(Blend::from_rule(add(DestinationAlpha, Zero)));
    let stamp = pass(Blend::Custom(CustomBlend { color: add(Zero, One), alpha: Some(add(One, Zero)) }));
    assert_rgb(stage().cover(stamp, SOURCE).cover(reveal.clone(), [1.0; 4]).first_pixel(), [0.75; 3]);
    assert_rgb(stage().cover(pass(Blend::Alpha), SOURCE).cover(reveal, [1.0; 4]).first_pixel(), [0.8125; 3]);
}

#[test]
fn stored_values_clamp_after_every_blend() {
    let mut stage = stage();
    stage.cover(pass(Blend::AddColor), [1.0; 4]).cover(pass(Blend::Alpha), [0.0, 0.0, 0.0, 0.75]);
    assert_rgb(stage.first_pixel(), [0.25; 3]);
}

#[test]
fn each_pass_draws_the_whole_batch_in_turn() {
    let mut stage = stage();
    stage.material([pass(Blend::Opaque), pass(Blend::Multiply)]);
    stage.sprite([0.0, 0.0, -1.0], [4.0; 2], [0.5; 4]);
    stage.sprite([0.0, 0.0, -1.0], [4.0; 2], SOURCE);
    assert_rgb(stage.first_pixel(), [0.5, 0.125, 0.03125]);
}

const COMPARISONS: [(Compare, [bool; 3]); 8] = [
    (Compare::Never, [false, false, false]),
    (Compare::Less, [true, false, false]),
    (Compare::LessEqual, [true, true, false]),
    (Compare::Equal, [false, true, false]),
    (Compare::NotEqual, [true, false, true]),
    (Compare::GreaterEqual, [false, true, true]),
    (Compare::Greater, [false, false, true]),
    (Compare::Always, [true, true, true]),
];

#[test]
fn alpha_tests_compare_as_bytes() {
    for (keep, expected) in COMPARISONS {
        let kept = [199.0, 200.0, 201.0].map(|alpha| {
            let test =
                Pass { alpha_test: Some(AlphaTest { keep, value: 200.0 / 255.0 }), ..pass(Blend::Opaque) };
            stage().cover(test, [1.0, 1.0, 1.0, alpha / 255.0]).first_pixel()[0] == 255
        });
        assert_eq!(kept, expected, "{keep:?}");
    }
}

#[test]
fn depth_tests_compare_with_what_was_written() {
    for (depth_test, expected) in COMPARISONS {
        let kept = [9.99, 10.0, 10.01].map(|depth| {
            let mut stage = stage();
            stage.cover(Pass { depth_write: true, ..pass(Blend::Opaque) }, [0.0; 4]);
            stage.material([Pass { depth_test, ..Pass::default() }]);
            stage.sprite([0.0, 0.0, -depth], [9.0; 2], [1.0; 4]);
            stage.first_pixel()[0] == 255
        });
        assert_eq!(kept, expected, "{depth_test:?}");
    }
}

#[test]
fn sprites_in_one_plane_do_not_fight() {
    let mut stage = Stage::new(200, 200);
    stage.camera = Camera { viewport: [200; 2], ..Camera::look_at([3.0, 4.0, 8.0], [0.0; 3]) };
    assert!(matches!(stage.camera.projection, Projection::Perspective { .. }));
    stage.material([Pass { depth_write: true, ..pass(Blend::Opaque) }]);
    for (index, size) in [31.0, 17.3, 23.9, 19.7].into_iter().enumerate() {
        stage.sprite([-3.0, -4.0, -8.0], [size; 2], [index as f32 / 3.0; 4]).rotation = index as u16 * 999;
    }
    assert!(stage.draw().pixels().iter().all(|pixel| pixel[0] == 255));
}

#[test]
fn rejected_fragments_write_no_depth() {
    let mut stage = stage();
    stage
        .images
        .insert("half", Arc::new(Image::from_fn(4, 4, |x, _| [0, 0, 0, if x < 2 { 0 } else { 255 }])));
    let alpha_test = Some(AlphaTest { keep: Compare::Greater, value: 0.5 });
    stage.cover(
        Pass { alpha_test, depth_write: true, textures: vec![texture("half")], ..Pass::default() },
        [1.0; 4],
    );
    stage.material([Pass::default()]);
    stage.sprite([0.0, 0.0, -20.0], [4.0; 2], [1.0; 4]);
    let image = stage.draw();
    assert_eq!([pixel(&image, 1, 0)[0], pixel(&image, 2, 0)[0]], [255, 0]);
}

#[test]
fn lighting_replaces_the_particles_colour() {
    let mut stage = Stage::new(4, 4);
    stage.scene.ambient = [0.5; 3];
    let lighting = Lighting {
        ambient: ColorSource::Particle,
        diffuse: ColorSource::Fixed([0.0, 0.0, 0.0, 0.8]),
        emissive: ColorSource::Fixed([0.75, 0.25, 0.0, 1.0]),
    };
    stage.cover(Pass { lighting: Some(lighting), ..Pass::default() }, SOURCE);
    assert_rgb(stage.first_pixel(), [0.8, 0.4, 0.1]);
}

#[test]
fn combiners_follow_their_formulas() {
    use CombineInput::*;
    use CombineOperation::*;
    for (operation, expected) in [
        (Replace, [0.2, 0.4, 0.8]),
        (Multiply, [0.2, 0.2, 0.2]),
        (MultiplyBy(4.0), [0.8; 3]),
        (Add, [1.0, 0.9, 1.0]),
        (AddSigned, [0.7, 0.4, 0.55]),
        (Screen, [1.0, 0.7, 0.85]),
        (Subtract, [0.0, 0.0, 0.55]),
        (Dot, [0.0; 3]),
        (MixByAlpha(Texture), [0.52, 0.44, 0.58]),
        (MixByAlpha(Fixed([0.25; 4])), [0.8, 0.475, 0.3875]),
        (MixByColor(Current), [0.2, 0.45, 0.3875]),
    ] {
        let mut stage = stage();
        stage.images.insert("flat", Arc::new(Image::from_fn(1, 1, |_, _| [51, 102, 204, 153])));
        let textures =
            vec![TextureStage { color: Combine { operation, a: Texture, b: Base }, ..texture("flat") }];
        assert_rgb(stage.cover(Pass { textures, ..pass(Blend::Opaque) }, SOURCE).first_pixel(), expected);
    }
}

#[test]
fn stages_apply_in_order_and_alpha_has_its_own_formula() {
    let mut stage = Stage::new(4, 4);
    let dot = Combine {
        operation: CombineOperation::Dot,
        a: CombineInput::Current,
        b: CombineInput::Fixed([0.75; 4]),
    };
    let half = Combine { operation: CombineOperation::Replace, a: CombineInput::Fixed([0.5; 4]), ..dot };
    stage.images.insert("red", Arc::new(Image::from_fn(1, 1, |_, _| [255, 0, 0, 255])));
    let textures = vec![TextureStage { color: dot, alpha: half, ..TextureStage::default() }, texture("red")];
    assert_rgb(stage.cover(Pass { textures, ..Pass::default() }, SOURCE).first_pixel(), [0.125, 0.0, 0.0]);
}
