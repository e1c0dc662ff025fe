//! The quads that emitters give, and their materials.

use brisance::effect::{Blend, Order};
use brisance::{Camera, Quad};
use glam::Vec2;

use crate::*;

const EYE: [f64; 3] = [0.0, 0.0, 20.0];
/// The first particle at one second, which the second generation draws last.
const HEAD: Vec2 = Vec2::new(0.117188, 1.015625);

/// The quads at a time, seen along -Z, with the alpha of each.
fn quads(mut run: Run, time: f64) -> Vec<(Quad, f32)> {
    run.at(time);
    let frame = run.world.frame(&Camera::look_at(EYE, [0.0; 3]));
    let quad = |(index, record): (usize, &brisance::SpriteRecord)| match frame.styles
        [usize::from(record.style)]
    .ribbon
    {
        Some(_) => frame.ribbon_quad(index).map(|part| (part.quad, part.colors[0][3])),
        None => Some((frame.quad(&record.unpack()), record.unpack().color[3])),
    };
    frame.sprites.iter().enumerate().filter_map(quad).collect()
}

/// Asserts where the corner with these texture coordinates is. Records keep 11 bits of sizes and axes.
#[track_caller]
fn assert_corner(quad: &Quad, uv: [f32; 2], expected: Vec2) {
    let corner =
        quad.uvs.iter().position(|own| *own == uv).unwrap_or_else(|| panic!("no {uv:?} in {quad:?}"));
    assert_within(&quad.corners[corner][..2], &expected.as_dvec2().to_array(), 4e-3);
}

fn turned(direction: Vec2, degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians()).rotate(direction.normalize())
}

#[track_caller]
fn assert_stretched(quad: &Quad, tail: Vec2, size: f32) {
    for (uv, end, degrees) in [
        ([0.0, 0.0], HEAD, 45.0),
        ([1.0, 0.0], HEAD, 315.0),
        ([0.0, 1.0], tail, 135.0),
        ([1.0, 1.0], tail, 225.0),
    ] {
        assert_corner(quad, uv, end + turned(HEAD - tail, degrees) * size);
    }
}

#[test]
fn a_plain_quad_turns_anticlockwise() {
    let (quad, _) = quads(Run::of(&scene("gen2-tcl")), 1.0).pop().unwrap();
    assert_corner(&quad, [1.0, 0.0], HEAD + turned(Vec2::ONE, 0.75_f32.to_degrees()) * 2.0);
}

#[test]
fn a_negative_size_turns_the_quad_half_round() {
    let (quad, _) =
        quads(Run::of(&changed(1, &format!(".setparticlescale {}", level(-1.0)))), 0.375).remove(0);
    assert_corner(&quad, [1.0, 0.0], Vec2::NEG_ONE);
}

#[test]
fn a_stretched_quad_reaches_its_tail() {
    assert_stretched(&quads(variant("stretch"), 1.0).pop().unwrap().0, Vec2::new(0.039063, 0.921875), 2.0);
    assert_stretched(&quads(variant("tostart"), 1.0).pop().unwrap().0, Vec2::ZERO, 2.0);
}

#[test]
fn a_ribbon_bends_with_the_flight() {
    let all = quads(variant("smooth"), 1.0);
    assert_eq!(all.len(), 8);
    let last_with =
        |v: f32| all.iter().map(|(quad, _)| quad).rfind(|quad| quad.uvs.contains(&[0.0, v])).unwrap();
    let (front, back) = (last_with(0.0), last_with(1.0));
    for (quad, v, joint, course) in [
        (front, 0.0, HEAD, Vec2::new(0.75, 0.5)),
        (front, 0.5, Vec2::new(0.074219, 0.976563), Vec2::new(0.625, 0.75)),
        (back, 1.0, Vec2::new(0.039063, 0.921875), Vec2::new(0.5, 1.0)),
    ] {
        assert_corner(quad, [0.0, v], joint + turned(course, 90.0) * 2.0);
        assert_corner(quad, [1.0, v], joint + turned(course, 270.0) * 2.0);
    }
}

#[test]
fn a_trail_fades_as_it_points_at_the_viewer() {
    let (level_quad, alpha) =
        quads(Run::of(&changed(2, ".setstretchtostart true; .setviewanglefade true")), 1.0).pop().unwrap();
    assert_stretched(&level_quad, Vec2::ZERO, 2.0);
    assert_eq!(alpha, 1.0);

    // Tilted by 30 degrees, half of the direction lies along the view.
    let tilted = changed(2, ".setstretchtostart true; .setviewanglefade true; .seteuler 30 0 0");
    let ((quad, alpha), fade) = (quads(Run::of(&tilted), 0.25).remove(0), 0.5_f32.sqrt());
    assert_within(&[alpha], &[fade.into()], 1e-3);
    assert_corner(&quad, [0.0, 1.0], turned(Vec2::Y, 135.0) * 0.48 * fade);
}

#[test]
fn a_trail_of_no_length_points_right() {
    let still = changed(2, &format!(".setparticlestretch 1; .setparticlestartvelocity {}", level(0.0)));
    assert_corner(&quads(Run::of(&still), 0.25)[0].0, [0.0, 0.0], turned(Vec2::X, 45.0) * 0.48);
}

#[test]
fn tiles_are_stacked_vertically() {
    let all = quads(
        Run::of(&changed(2, &format!(".settiletexture 4; .setemissionfrequency {}", level(400.0)))),
        1.0,
    );
    let span = |quad: &Quad, axis: usize| {
        let [least, _, most] = extent(quad.uvs.map(|uv| uv[axis] * 4.0));
        [least as u8, most as u8]
    };
    let bands: std::collections::BTreeSet<_> =
        all.iter().map(|(quad, _)| (span(quad, 0), span(quad, 1))).collect();
    assert!(bands.into_iter().eq((0..4).map(|tile| ([0, 4], [tile, tile + 1]))));
}

#[test]
fn quads_may_lie_in_the_emitters_plane() {
    let (quad, _) =
        quads(Run::of(&changed(2, ".setbillboardorientation false; .seteuler 0 90 0")), 0.25).remove(0);
    assert_near(&quad.corners.map(|[x, ..]| x), &[0.0; 4]);
    assert_ne!(quad.corners[0], quad.corners[2]);
}

#[test]
fn the_generations_read_the_order_oppositely() {
    let order = |generation, flag| {
        let library = changed(generation, &format!(".setrenderoldestfirst {flag}"));
        effect(&library).layers[0].sprite.as_ref().unwrap().order
    };
    assert_eq!([order(1, true), order(2, false)], [Order::OldestFirst; 2]);
    assert_eq!([order(1, false), order(2, true)], [Order::NewestFirst; 2]);
}

#[test]
fn blends_come_from_the_shader_or_the_pair() {
    let blend = |library: &Library, layer: &str| {
        effect(library).layers[layer].sprite.as_ref().unwrap().passes[0].blend
    };
    let pair = ".setint AlphaSrcBlend 5; .setint AlphaDstBlend 2; .setint CullMode 1";
    assert_eq!(blend(&scene("gen1-tcl"), "e"), Blend::Alpha);
    assert_eq!(blend(&scene("gen2-variants"), "modulate"), Blend::Multiply);
    assert_eq!(blend(&scene("gen2-late-binary"), "e"), Blend::AddColor);
    assert_eq!(blend(&changed(2, pair), "e"), Blend::Add);
    assert_eq!(blend(&changed(2, &format!("{pair}; .setshader particle2_unlit")), "e"), Blend::Alpha);
    let wrong = changed(2, ".setint AlphaSrcBlend 0; .setshader partcle2");
    assert_eq!((blend(&wrong, "e"), codes(&wrong)), (Blend::Alpha, vec!["bad-arguments", "unknown-shader"]));
}

#[test]
fn colours_are_clamped() {
    let library = changed(2, &format!(".setparticlealpha {}", level(1.5)));
    assert_eq!((codes(&library), Run::of(&library).at(1.0)[0].color[3]), (vec!["clamped"], 1.0));
}
