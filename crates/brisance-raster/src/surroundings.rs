//! The point lights, the ground, and where each of a tile's pixels looks.

use brisance_sim::Frame;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use crate::Scene;
use crate::lanes::{Colors, Floats, Vectors, splat};
use crate::scan::Group;
use crate::tile::TILE;
use crate::view::{Rays, View};

/// The most point lights that shine in one frame. The strongest are kept.
pub const MAX_LIGHTS: usize = 256;

/// A point light, in the scene's colour space.
#[derive(Clone, Copy)]
pub struct Lamp {
    /// Measured from the camera.
    pub position: Vec3,
    /// At its brightest.
    pub color: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// The corners of a rectangle around the pixels that it can reach.
    pub bounds: [Vec2; 2],
}

/// Replaces `chosen` with the frame's lights that can be seen.
pub fn choose_lamps(frame: &Frame, scene: &Scene, view: &View, chosen: &mut Vec<Lamp>) {
    let lamps = frame.lights.iter().map(|light| {
        let color = Vec3::from(light.color).max(Vec3::ZERO).extend(1.0);
        Lamp {
            position: light.position.into(),
            color: Vec3::from_slice(&scene.convert(color.into(), light.color_space)).min(Vec3::splat(1e6)),
            radius: light.radius,
            bounds: view.ball_bounds(light.position, light.radius).unwrap_or([Vec2::ZERO, view.size]),
        }
    });
    let strength = |lamp: &Lamp| lamp.color.max_element() * lamp.radius;
    let is_seen = |lamp: &Lamp| {
        strength(lamp) > 0.0 && lamp.position.is_finite() && lamp.reaches(Vec2::ZERO, view.size)
    };
    chosen.clear();
    chosen.extend(lamps.filter(is_seen));
    chosen.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    chosen.truncate(MAX_LIGHTS);
}

impl Lamp {
    fn reaches(&self, low: Vec2, high: Vec2) -> bool {
        self.bounds[0].cmplt(high).all() && self.bounds[1].cmpgt(low).all()
    }
}

/// What is around the things in one tile.
pub struct Surroundings {
    pub rays: Rays,
    /// The ground's height above the eye, if it is drawn.
    pub ground_level: Option<f32>,
    lamps: Vec<Lamp>,
}

impl Surroundings {
    pub fn new(view: &View, lamps: &[Lamp], ground_level: Option<f32>, origin: Vec2) -> Self {
        let lamps = lamps.iter().filter(|lamp| lamp.reaches(origin, origin + TILE as f32)).copied().collect();
        Self { rays: view.rays(origin), ground_level, lamps }
    }

    pub fn has_lamps(&self) -> bool {
        !self.lamps.is_empty()
    }

    /// What the point lights add up to on a surface with this unit normal.
    ///
    /// The light wraps around, since a blast is no point: one that lies on the ground still lights it.
    #[inline(always)]
    pub fn lamplight<S: Simd>(&self, position: Vectors<S>, normal: Vectors<S>) -> Colors<S> {
        self.lamplight_within(position, normal, 0.0)
    }

    /// The same in a cloud of this radius, where a light that is inside comes from no one side.
    #[inline(always)]
    pub fn lamplight_within<S: Simd>(
        &self,
        position: Vectors<S>,
        normal: Vectors<S>,
        radius: f32,
    ) -> Colors<S> {
        let simd = position.x.simd;
        let mut sum = Colors::splat(simd, [0.0; 4]);
        for lamp in &self.lamps {
            let to_lamp = Vectors::splat(simd, lamp.position) - position;
            let squared = to_lamp.dot(to_lamp);
            let window = (splat(simd, 1.0) - squared / (lamp.radius * lamp.radius)).max(0.0);
            if window.simd_gt(0.0).any_true() {
                let facing =
                    (to_lamp.dot(normal) / squared.max((radius * radius).max(1e-20)).sqrt() + 1.0) * 0.5;
                sum = sum
                    + Colors::splat(simd, lamp.color.extend(0.0).into())
                        * Colors::uniform(window * window * facing);
            }
        }
        sum
    }

    /// Thins out what is less than `softness` above the ground, so that the ground cuts no hard line in it.
    #[inline(always)]
    pub fn soften<S: Simd>(&self, group: &mut Group<S>, depth: Floats<S>, level: f32, softness: f32) {
        let height = self.rays.at(group.columns, group.row, depth).y - level;
        let share = (height / softness).max(0.0).min(1.0);
        group.coverage *= share * (splat(depth.simd, 2.0) - share);
    }
}
