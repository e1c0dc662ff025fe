//! The `billboard` renderer, as a sprite.

use brisance_effect::{Cull, Facing, Layer, Order, Spin, Sprite, Value};
use glam::Vec3;

use super::text::{compact, formula, number, sum, vector};
use crate::ogre::billboard::{Billboard, BillboardType, CENTER};
use crate::ogre::material::{Material, PointStyle};
use crate::ogre::number::six_digits;
use crate::ogre::system::System;

/// The sprite of a layer whose looks are set. `frame` is what a texture animator gives.
pub fn lower(system: &System, material: &Material, layer: &Layer, frame: Option<Value>) -> Sprite {
    let billboard = &system.billboard;
    let mut passes = material.passes.clone();
    let mut sprite = match material.points.filter(|_| billboard.points) {
        Some(style) => {
            passes.iter_mut().filter(|_| !style.textured).for_each(|pass| pass.textures.clear());
            passes.iter_mut().for_each(|pass| pass.cull = Cull::None);
            Sprite {
                size: Some(point_size(style)),
                rotation: layer.rotation.as_ref().map(|_| number(0.0)),
                ..Sprite::default()
            }
        }
        None => quad(billboard, layer, frame),
    };
    if sprite.facing != Facing::Across {
        // These quads turn their fronts to the viewer.
        passes.iter_mut().filter(|pass| pass.cull == Cull::Back).for_each(|pass| pass.cull = Cull::None);
    }
    let mut images = passes.iter().flat_map(|pass| &pass.textures).flat_map(|stage| &stage.images);
    if images.next().is_some_and(|image| image.starts_with(crate::BUILTIN_PREFIX)) {
        // A stand-in is one picture, not a sheet of them.
        (sprite.sheet, sprite.frame) = (None, None);
    }
    if system.sorted {
        let by_distance = billboard.accurate_facing || sprite.facing == Facing::Across;
        sprite.order = if by_distance { Order::Distance } else { Order::Depth };
    }
    sprite.set_passes(passes);
    sprite
}

fn quad(billboard: &Billboard, layer: &Layer, frame: Option<Value>) -> Sprite {
    use BillboardType::*;
    let facing = match billboard.kind {
        Point => Facing::Camera,
        OrientedCommon | OrientedSelf => Facing::Along,
        PerpendicularCommon | PerpendicularSelf => Facing::Across,
    };
    let common = matches!(billboard.kind, OrientedCommon | PerpendicularCommon);
    let stretch = billboard.stretch().map(six_digits);
    let turns = layer.rotation.is_some();
    let cells = billboard.sheet[0] * billboard.sheet[1];
    let played = billboard.plays_sheet.then(|| formula(&format!("(1 - life) * {}", cells - 1)));
    Sprite {
        sheet: (cells > 1).then_some(billboard.sheet),
        frame: played.or(frame).filter(|_| cells > 1),
        facing,
        axis: common.then(|| vector(billboard.direction.to_array())),
        up: (facing == Facing::Across && billboard.up != Vec3::Y).then(|| billboard.up.into()),
        toward_eye: billboard.accurate_facing && facing != Facing::Across,
        pivot: (billboard.origin != CENTER).then_some(billboard.origin),
        spin: if turns { billboard.spin } else { Spin::default() },
        size: (stretch != [1.0; 2]).then(|| formula(&format!("size * {}", compact(&stretch)))),
        // Ogre turns vertices clockwise, but texture coordinates the other way.
        rotation: (turns && billboard.spin == Spin::Quad).then(|| formula("-rotation")),
        ..Sprite::default()
    }
}

/// A hardware point has a size in pixels, of at least one.
fn point_size(PointStyle { size, attenuation, smallest, largest, .. }: PointStyle) -> Value {
    let pixels = match attenuation {
        None => number(size).to_string(),
        Some([constant, linear, quadratic]) => {
            let terms = [(linear, "camera.distance"), (quadratic, "camera.distance * camera.distance")];
            format!("{} * camera.viewport.y / sqrt({})", number(size), sum(constant, terms))
        }
    };
    // Drivers differ in their largest point, but none draws more than this.
    let largest = if largest > 0.0 { largest } else { 255.0 };
    formula(&format!("clamp({pixels}, {}, {}) * camera.pixel", number(smallest.max(1.0)), number(largest)))
}
