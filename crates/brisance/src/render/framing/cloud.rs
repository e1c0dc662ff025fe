//! Where the sprites and meshes are, leaving out strays and those that cannot be seen.

use brisance_effect::model::Pose;
use brisance_effect::{BlendFactor, Pass};
use brisance_sim::{Frame, MeshInstance, Sprite};
use glam::{DVec3, Vec3, Vec4, Vec4Swizzles};

use super::budget::Budget;
use crate::Library;
use crate::render::{Shot, Show};

/// The most sprites that are measured at one moment.
const SAMPLE: usize = 400;
/// Meshes are left out once those measured at one moment are this large together.
const MESH_SAMPLE_SIZE: usize = 200_000;
/// The share of the sprites' weight that may lie beyond each face of the box.
const STRAYS: f64 = 0.02;

/// The sprites of all of a shot's moments.
pub struct Cloud {
    /// The middle of a box that holds nearly all.
    pub centre: DVec3,
    /// Half that box's diagonal.
    pub radius: f64,
    /// The width and height of a typical sprite.
    pub grain: f64,
    /// The most at any one moment.
    pub peak_count: usize,
    specks: Vec<Speck>,
}

impl Cloud {
    /// How far most of it reaches from a point, along a unit vector.
    pub fn depth(&self, from: DVec3, along: DVec3) -> f64 {
        quantile(&self.specks, 0.9, |speck| (speck.centre - from).dot(along)).unwrap_or(0.0)
    }
}

impl Default for Cloud {
    /// What stands in when nothing can be seen.
    fn default() -> Self {
        Self { centre: DVec3::ZERO, radius: 4.0, grain: 1.0, peak_count: 0, specks: Vec::new() }
    }
}

struct Speck {
    centre: DVec3,
    /// Half the longer side.
    reach: f64,
    /// The root of the area.
    side: f64,
    weight: f64,
}

/// There is none if nothing can be seen. With `may_stop`, later moments are left out once the budget is spent.
pub fn measure(show: &Show, budget: &mut Budget, shot: &Shot, may_stop: bool) -> Option<Cloud> {
    let (mut playback, camera) = (show.start_unculled(), shot.camera());
    let (mut specks, mut peak_count) = (Vec::new(), 0);
    for time in shot.times.moments() {
        playback.advance_to(time);
        let frame = playback.frame(&camera);
        peak_count = peak_count.max(frame.sprites.len() + frame.meshes.len());
        specks.extend(mesh_specks(&frame, show.library));
        if show.is_only_light() {
            let lights = frame.lights.iter().step_by(frame.lights.len() / SAMPLE + 1);
            specks.extend(lights.filter_map(|light| {
                let strength = Vec3::from(light.color).max_element().min(1.0);
                Speck::ball(&frame, light.position.into(), light.radius, strength)
            }));
        }
        let stride = frame.sprites.len() / SAMPLE + 1;
        specks.extend(
            frame.sprites.iter().step_by(stride).filter_map(|record| speck(&frame, &record.unpack(), stride)),
        );
        if may_stop && !budget.allows(playback.work()) {
            break;
        }
    }
    budget.pay_for_playing(playback.work());
    let face = |axis: usize, sign: f64| {
        quantile(&specks, 1.0 - STRAYS, |speck| speck.centre[axis] * sign + speck.reach)
            .map(|place| place * sign)
    };
    let corner = |sign| Some(DVec3::new(face(0, sign)?, face(1, sign)?, face(2, sign)?));
    let (low, high) = (corner(-1.0)?, corner(1.0)?);
    let grain = quantile(&specks, 0.5, |speck| speck.side)?;
    Some(Cloud {
        centre: low.midpoint(high),
        radius: (low.distance(high) / 2.0).max(grain),
        grain,
        peak_count,
        specks,
    })
}

fn speck(frame: &Frame, sprite: &Sprite, stands_for: usize) -> Option<Speck> {
    let style = &frame.styles[usize::from(sprite.style)];
    let material = &frame.materials[style.material as usize];
    let strength = material.passes.iter().map(|pass| strength(pass, sprite.color.into())).fold(0.0, f32::max);
    if style.ribbon.is_some() {
        return Speck::ball(
            frame,
            sprite.position.into(),
            sprite.size[0] / 2.0,
            strength * stands_for as f32,
        );
    }
    let [top_left, _, bottom_right, _] =
        frame.quad(sprite).corners.map(|corner| Vec3::from(corner).as_dvec3());
    let centre = DVec3::from(frame.camera.position) + top_left.midpoint(bottom_right);
    let [width, height] = sprite.size.map(f64::from);
    let side = (width * height).sqrt();
    let weight = side * f64::from(strength) * stands_for as f64;
    (weight > 0.0 && centre.abs().cmplt(DVec3::splat(1e12)).all()).then_some(Speck {
        centre,
        reach: width.max(height) / 2.0,
        side,
        weight,
    })
}

impl Speck {
    fn ball(frame: &Frame, position: Vec3, radius: f32, strength: f32) -> Option<Self> {
        let (centre, reach) = (DVec3::from(frame.camera.position) + position.as_dvec3(), f64::from(radius));
        let (side, weight) = (2.0 * reach, 2.0 * reach * f64::from(strength));
        (weight > 0.0 && (centre.abs() + reach).cmplt(DVec3::splat(1e12)).all()).then_some(Self {
            centre,
            reach,
            side,
            weight,
        })
    }
}

fn mesh_specks(frame: &Frame, library: &Library) -> Vec<Speck> {
    let (stride, mut pose, mut size) = (frame.meshes.len() / SAMPLE + 1, Pose::default(), 0);
    let speck = |instance: &MeshInstance| {
        let model =
            library.model(&frame.models[instance.model as usize].name).filter(|_| size < MESH_SAMPLE_SIZE)?;
        size += model.size();
        model.pose(&frame.placement(instance, &model), &mut pose);
        let points = pose.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let (low, high) = (points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?);
        let opacity =
            pose.vertices.iter().map(|vertex| vertex.color[3]).fold(0.0, f32::max) * instance.color[3];
        Speck::ball(
            frame,
            low.midpoint(high),
            (high - low).max_element() / 2.0,
            opacity.min(1.0) * stride as f32,
        )
    };
    frame.meshes.iter().step_by(stride).filter_map(speck).collect()
}

/// From 0 to 1: how much a pass can change the picture with a particle of this colour.
fn strength(pass: &Pass, color: Vec4) -> f32 {
    if pass.lighting.is_some()
        || pass.textures.iter().any(|stage| (stage.color, stage.alpha) != Default::default())
    {
        return 1.0;
    }
    let (rule, light) = (pass.blend.color_rule(), color.xyz().max_element());
    let added = if rule.source == BlendFactor::SourceAlpha { light * color.w } else { light };
    let hidden = match rule.destination {
        BlendFactor::One => 0.0,
        BlendFactor::OneMinusSourceAlpha => color.w,
        _ => 1.0,
    };
    added.max(hidden).min(1.0)
}

/// The value that this share of the weight does not exceed.
fn quantile(specks: &[Speck], share: f64, value: impl Fn(&Speck) -> f64) -> Option<f64> {
    let mut values: Vec<_> = specks.iter().map(|speck| (value(speck), speck.weight)).collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = share * specks.iter().map(|speck| speck.weight).sum::<f64>();
    let reached = values.iter().find(|(_, weight)| {
        rest -= weight;
        rest <= 0.0
    });
    reached.or(values.last()).map(|(value, _)| *value)
}
