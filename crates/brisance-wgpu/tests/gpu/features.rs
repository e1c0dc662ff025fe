//! Each thing that a frame can hold, drawn as the software renderer draws it.

use brisance::effect::{
    AlphaTest, Blend, BlendFactor, BlendOperation, BlendRule, ColorSpace, Combine, CombineInput,
    CombineOperation, Compare, Cull, Facing, Filter, Mipmaps, Pass, Spin, TextureStage, UvTransform, Wrap,
};
use brisance::{Model, PointLight, RibbonStyle};
use brisance_wgpu::{Film, Ground, Stage, ToneMap};

use crate::compare::Tolerance;
use crate::gpu;
use crate::samples::{LIT, by_color, everything, rock, scatter, sketch, spread, textured, unmipped};
use crate::sketch::{Stage as Sketch, pass, texture};

/// Draws each case on one stage, and fails with all that differ.
fn agree(cases: impl IntoIterator<Item = (String, Sketch)>) {
    let gpu = gpu();
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    let faults: Vec<_> = (cases.into_iter())
        .filter_map(|(name, sketch)| {
            let expected = sketch.draw();
            assert!(!crate::compare::is_blank(&expected), "{name} shows nothing");
            stage.draw(sketch.frame(), &sketch.scene, &sketch).unwrap();
            Tolerance::TIGHT.fault(&name, stage.read().unwrap(), &expected)
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn of_passes(name: String, passes: impl Into<Vec<Pass>>) -> (String, Sketch) {
    let mut sketch = sketch(ColorSpace::Stored);
    sketch.scene.smooth_thin = false;
    sketch.material(passes);
    scatter(&mut sketch, 10, 2.5);
    (name, sketch)
}

#[test]
fn facings_pivots_spins_and_sheets() {
    let facings = [Facing::Camera, Facing::Along, Facing::Across];
    agree(facings.into_iter().flat_map(|facing| {
        (0..4).map(move |variant| {
            let mut sketch = sketch(ColorSpace::Linear);
            sketch.scene.smooth_thin = variant % 2 == 0;
            let style = sketch.material([unmipped("waves")]);
            style.facing = facing;
            match variant {
                0 => (style.toward_eye, style.sheet) = (true, [3, 2]),
                1 => (style.pivot, style.mirror, style.sheet) = ([0.2, 1.0], true, [2, 2]),
                2 => (style.spin, style.up) = (Spin::Texture, Some([0.6, 0.8, 0.0])),
                _ => style.axis = Some([0.48, 0.6, 0.64]),
            }
            scatter(&mut sketch, 14, 2.0);
            (format!("{facing:?} {variant}"), sketch)
        })
    }));
}

#[test]
fn wraps_filters_and_mipmaps() {
    let wraps = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror, Wrap::Border];
    let wrapped = (0..4).map(|index| {
        let (wrap, transform) =
            ([wraps[index], wraps[(index + 1) % 4]], UvTransform { scale: [0.4, 0.6], ..Default::default() });
        let stage = TextureStage { wrap, transform, border: [1.0, 0.0, 1.0, 0.5], ..texture("odd") };
        of_passes(format!("{wrap:?}"), [Pass { textures: vec![stage], ..pass(Blend::Alpha) }])
    });
    let filters = [
        (Filter::Nearest, Mipmaps::Nearest, 0.0),
        (Filter::Linear, Mipmaps::None, 0.0),
        (Filter::Linear, Mipmaps::Linear, 0.0),
        (Filter::Linear, Mipmaps::Nearest, -1.0),
        (Filter::Linear, Mipmaps::Linear, 4.5),
    ];
    let filtered = filters.map(|(filter, mipmaps, mip_bias)| {
        let image = if mipmaps == Mipmaps::None || filter == Filter::Nearest { "waves" } else { "checks" };
        let stage = TextureStage { filter, mipmaps, mip_bias, srgb: mip_bias < 0.0, ..texture(image) };
        of_passes(
            format!("{filter:?} {mipmaps:?} {mip_bias}"),
            [Pass { textures: vec![stage], ..pass(Blend::Alpha) }],
        )
    });
    agree(wrapped.chain(filtered));
}

#[test]
fn blends() {
    use {BlendFactor::*, BlendOperation::*};

    let custom = [
        (SourceColor, OneMinusSourceColor, Add),
        (OneMinusDestinationColor, SourceAlpha, Add),
        (SourceAlpha, One, ReverseSubtract),
        (One, OneMinusSourceAlpha, Subtract),
        (DestinationAlpha, OneMinusDestinationAlpha, Add),
        (Zero, Zero, Min),
        (SourceAlphaSaturated, One, Max),
    ];
    let custom = custom.map(|(source, destination, operation)| {
        Blend::from_rule(BlendRule { source, destination, operation })
    });
    let named =
        [Blend::Alpha, Blend::Add, Blend::AddColor, Blend::Premultiplied, Blend::Multiply, Blend::Opaque];
    let blends = named.into_iter().chain(custom).enumerate();
    agree(blends.map(|(index, blend)| of_passes(format!("blend {index}"), [textured(blend, "waves")])));
}

#[test]
fn stages_and_passes() {
    use {CombineInput::*, CombineOperation::*};

    let tint = Fixed([0.9, 0.3, 0.6, 0.7]);
    let transform = UvTransform { shift_rate: [0.3, 0.1], turn: 20.0, turn_rate: 15.0, ..Default::default() };
    let chains = [
        [MultiplyBy(2.0), AddSigned, MixByAlpha(Texture)],
        [Subtract, Screen, MixByColor(tint)],
        [Replace, Dot, Add],
    ];
    let staged = chains.map(|[first, second, third]| {
        let formula = |operation, a, b| Combine { operation, a, b };
        let animated = vec!["odd".into(), "waves".into(), "missing".into()];
        let textures = vec![
            TextureStage {
                color: formula(first, Texture, Base),
                images: animated,
                loop_seconds: 3.0,
                ..Default::default()
            },
            TextureStage {
                color: formula(second, Current, tint),
                alpha: formula(Multiply, Current, tint),
                ..texture("odd")
            },
            TextureStage {
                color: formula(third, Texture, Current),
                transform,
                wrap: [Wrap::Mirror; 2],
                ..texture("waves")
            },
        ];
        of_passes(format!("{first:?} and on"), [Pass { textures, ..pass(Blend::Alpha) }])
    });
    let cut = Pass {
        alpha_test: Some(AlphaTest { keep: Compare::Greater, value: 0.4 }),
        ..textured(Blend::Alpha, "waves")
    };
    let glow = Pass { depth_test: Compare::Equal, ..textured(Blend::Add, "odd") };
    let mut culled = of_passes("culled".into(), [Pass { cull: Cull::Front, ..unmipped("odd") }]);
    culled.1.styles[0].facing = Facing::Across;
    agree(
        staged
            .into_iter()
            .chain([of_passes("two passes".into(), [Pass { depth_write: true, ..cut }, glow]), culled]),
    );
}

#[test]
fn frames_fade_into_each_other() {
    agree([Blend::Alpha, Blend::Premultiplied, Blend::Multiply].into_iter().flat_map(|blend| {
        [false, true].map(|by_frame| {
            let stage =
                TextureStage { by_frame, images: vec!["waves".into(), "odd".into()], ..Default::default() };
            let (name, mut sketch) = of_passes(
                format!("frames {blend:?} {by_frame}"),
                [Pass { textures: vec![stage], ..pass(blend) }],
            );
            (sketch.styles[0].frame_steps, sketch.styles[0].sheet) =
                (64, if by_frame { [1, 1] } else { [4, 4] });
            (name, sketch)
        })
    }));
}

#[test]
fn ribbons_and_thin_things() {
    let ribbons = (0..6).map(|variant| {
        let mut sketch = sketch(ColorSpace::Linear);
        let stage = TextureStage { wrap: [Wrap::Repeat; 2], mipmaps: Mipmaps::Linear, ..texture("waves") };
        let style = sketch.material([Pass {
            textures: vec![stage],
            lighting: (variant == 0).then_some(LIT),
            ..pass(Blend::Alpha)
        }]);
        style.ribbon = Some(RibbonStyle {
            has_axis: variant == 1,
            ring: variant == 2,
            repeats: variant == 3,
            fade_ends: variant == 4,
        });
        style.mirror = variant == 3;
        sketch.lights.push(PointLight {
            position: [0.0, 0.0, -8.0],
            color: [2.0; 3],
            radius: 6.0,
            color_space: ColorSpace::Linear,
        });
        for index in 0..24 {
            let (along, strip) = ((index % 12) as f32, (index / 12) as f32);
            let position = [along - 5.5, (along * 0.6).sin() + strip * 4.0 - 2.5, along * 0.1 - 10.0];
            let width = if variant == 5 { 0.08 } else { 0.8 + along * 0.05 };
            let joint = sketch.sprite(position, [width, along * 0.2], [1.0, along / 12.0, strip, 0.9]);
            (joint.rotation, joint.axis_and_cell) =
                ((index % 12 == 0).into(), if variant == 1 { 1900 | 1100 << 11 } else { 1100 | 1900 << 11 });
        }
        (format!("ribbon {variant}"), sketch)
    });
    let specks = [Blend::Add, Blend::Multiply, Blend::Opaque, by_color()].map(|blend| {
        let mut sketch = sketch(ColorSpace::Stored);
        sketch.material([textured(blend, "waves")]);
        scatter(&mut sketch, 300, 0.09);
        (format!("specks {blend:?}"), sketch)
    });
    agree(ribbons.chain(specks));
}

#[test]
fn meshes_lights_softness_distortion_and_ground() {
    let spaces = [ColorSpace::Linear, ColorSpace::Stored];
    agree(spaces.into_iter().flat_map(|own| {
        spaces.map(|space| {
            let mut sketch = everything(own);
            (sketch.scene.color_space, sketch.scene.ambient) = (space, [0.9, 0.7, 0.6]);
            sketch.scene.ground =
                (own == space).then_some(Ground { centre: [0.0, 0.0, -10.0], radius: 12.0, square: 1.0 });
            if space == ColorSpace::Stored {
                sketch.camera.projection = brisance::Projection::Orthographic { height: 11.0 };
            }
            (format!("{own:?} in {space:?}"), sketch)
        })
    }));
}

#[test]
fn meshes_and_sprites_are_turned_and_mirrored_in_a_space_of_either_hand() {
    use brisance::effect::model::{self, ModelData};

    let sphere = brisance::models::builtin("builtin:sphere").unwrap();
    let two_sided = Pass {
        cull: Cull::None,
        textures: unmipped("waves").textures,
        ..sphere.data().materials[0].pass.clone()
    };
    let materials = vec![model::Material { pass: two_sided, color: [1.0, 0.8, 0.6, 1.0] }];
    let textured = ModelData { materials, ..sphere.data().clone() };
    // A part that turns to the viewer keeps a model from being rigid.
    let mut turning = rock().data().clone();
    turning.parts[0].facing = Some(model::Facing::Upright);
    let models = [rock(), Model::new(textured).unwrap(), Model::new(turning).unwrap()];

    let mut sketch = sketch(ColorSpace::Linear);
    for index in 0..12 {
        let position = [(index % 4) as f32 * 3.0 - 4.5, (index / 4) as f32 * 3.0 - 3.5, -10.0];
        let mesh = sketch.mesh(models[index / 4].clone(), position, [0.9, 0.5, 1.0, 1.0]);
        let size = if index / 4 == 1 { 1.0 } else { 4.0 };
        mesh.scale = [if index % 2 == 0 { size } else { -size }, size * 0.5, size * 1.3];
        mesh.orientation = glam::Quat::from_euler(glam::EulerRot::XYZ, index as f32, 1.0, 0.3).into();
    }
    sketch.material([Pass { cull: Cull::Back, ..unmipped("odd") }]).facing = Facing::Across;
    scatter(&mut sketch, 10, 1.5);
    let gpu = gpu();
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    for left_handed in [false, true] {
        let frame = brisance::Frame {
            space: brisance::HostSpace { left_handed, ..Default::default() },
            ..sketch.frame()
        };
        stage.draw(frame, &sketch.scene, &sketch).unwrap();
        let expected =
            brisance::raster::Renderer::new().draw(&frame, &sketch.scene, &sketch).unwrap().clone();
        Tolerance::TIGHT.assert(&format!("left-handed {left_handed}"), stage.read().unwrap(), &expected);
    }
}

#[test]
fn more_lights_than_a_word_has_bits() {
    let mut sketch = everything(ColorSpace::Linear);
    sketch.lights.extend((0..300).map(|index| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|axis| spread(index, axis));
        PointLight {
            position: [a * 12.0 - 6.0, b * 8.0 - 4.0, -8.0 - 3.0 * c],
            color: [d, c, a],
            radius: 1.5,
            color_space: ColorSpace::Linear,
        }
    }));
    agree([("300 lights".into(), sketch)]);
}

fn glowing(space: ColorSpace, film: Film) -> Sketch {
    let mut sketch = sketch(space);
    sketch.scene.film = film;
    sketch.material([textured(Blend::Alpha, "waves")]);
    scatter(&mut sketch, 6, 3.0);
    sketch.material([textured(Blend::Add, "odd")]);
    sketch.sprite([1.0, 0.0, -9.0], [3.0, 2.0], [12.0, 5.0, 1.0, 1.0]);
    sketch
}

#[test]
fn exposure_bloom_tone_maps_and_transparency() {
    let tone_maps =
        [None, Some(ToneMap::RollOff), Some(ToneMap::Aces), Some(ToneMap::Reinhard), Some(ToneMap::Clip)];
    agree(tone_maps.into_iter().enumerate().flat_map(|(index, tone_map)| {
        [(ColorSpace::Linear, false), (ColorSpace::Stored, false), (ColorSpace::Stored, true)].map(
            |(space, hdr)| {
                let mut sketch =
                    glowing(space, Film { exposure: index as f32 * 0.5 - 1.0, bloom: Some(0.4), tone_map });
                sketch.scene.hdr = hdr;
                sketch.scene.background.take_if(|_| index % 2 == 0);
                (format!("film {tone_map:?} {space:?} {hdr}"), sketch)
            },
        )
    }));
}

#[test]
fn light_is_read_back_before_tone_mapping() {
    let gpu = gpu();
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    let mut sketch = glowing(ColorSpace::Linear, Film { exposure: 1.0, ..Film::default() });
    sketch.scene.background = None;
    let (expected, light) =
        (sketch.light(), stage.draw_light(sketch.frame(), &sketch.scene, &sketch).unwrap());
    let differs = |&(at, expected): &(usize, &[f32; 4])| {
        light
            .pixel(at % 160, at / 160)
            .iter()
            .zip(expected)
            .any(|(found, expected)| (found - expected).abs() > 0.004 + expected * 0.01)
    };
    assert!(expected.iter().any(|pixel| pixel[0] > 4.0) && expected.iter().any(|pixel| pixel[3] < 0.01));
    let wrong = expected.iter().enumerate().filter(differs).count();
    assert!(wrong * 500 < expected.len(), "{wrong} pixels differ");
}
