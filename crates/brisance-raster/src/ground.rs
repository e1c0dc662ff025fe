//! A level floor with a grid, which fades into the background.

use brisance_effect::ColorSpace;
use brisance_sim::Camera;
use fearless_simd::prelude::*;
use glam::{DVec3, Vec3, Vec4};

use crate::Scene;
use crate::lanes::{Colors, Floats, LANES, Vectors, lane_numbers, splat, store};
use crate::surroundings::Surroundings;
use crate::tile::{STRIDE, TILE, Tile};

/// In sRGB: what it shows under an ambient light of 1, and what it reflects of point lights.
const SHADE: [f32; 4] = [0.27, 0.27, 0.28, 1.0];
const REFLECTANCE: [f32; 4] = [0.8, 0.78, 0.75, 1.0];
/// The squares between two kinds of line, and how much each kind darkens the ground.
const LINES: [(f32, f32); 2] = [(1.0, 0.14), (5.0, 0.2)];

/// A level floor. It hides what is beneath it, and is not seen from below.
///
/// In a picture without a background, only the light that falls on it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The point of it, in world coordinates, around which it shows.
    pub centre: [f64; 3],
    /// How far from there it has faded into the background.
    pub radius: f32,
    /// The side of its grid's squares, whose lines pass through the world's origin. Every fifth is darker.
    pub square: f32,
}

/// A [`Ground`] as one camera sees it, with its colours in the scene's space.
#[derive(Clone, Copy)]
pub struct Floor {
    /// Measured from the camera. Its height is negative.
    pub centre: Vec3,
    /// What to add to a point of it to get its place in the grid.
    pub grid_shift: Vec3,
    /// What it shows without point lights.
    pub shade: Vec4,
    /// What it reflects of them.
    pub reflectance: Vec4,
    /// For each kind of line, the distance between two and how much they darken.
    pub lines: [[f32; 2]; 2],
}

impl Floor {
    /// It is drawn this much deeper than it is, so that whatever lies on it shows.
    pub const DEPTH_BIAS: f32 = 1.001;
}

impl Ground {
    /// What a camera sees of it, if the eye is above it.
    pub fn floor(&self, scene: &Scene, camera: &Camera) -> Option<Floor> {
        self.level(camera)?;
        let eye = DVec3::from(camera.position);
        let [shade, reflectance] =
            [SHADE, REFLECTANCE].map(|color| Vec4::from(scene.convert(color, ColorSpace::Stored)));
        // Equal steps of light look smaller than equal steps of stored values.
        let contrast = if scene.color_space == ColorSpace::Linear { 2.0 } else { 1.0 };
        Some(Floor {
            centre: (DVec3::from(self.centre) - eye).as_vec3(),
            grid_shift: (eye % f64::from(self.square * LINES[1].0)).as_vec3(),
            shade: shade * Vec3::from(scene.ambient).extend(1.0),
            reflectance,
            lines: LINES.map(|(squares, darkness)| [self.square * squares, darkness * contrast]),
        })
    }

    /// Its height above the eye, if the eye is above it.
    pub(crate) fn level(&self, camera: &Camera) -> Option<f32> {
        Some((self.centre[1] - camera.position[1]) as f32).filter(|&level| level < 0.0)
    }

    /// Draws it in a tile that has just been cleared.
    #[inline(always)]
    pub(crate) fn draw<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile,
        around: &Surroundings,
        scene: &Scene,
        camera: &Camera,
    ) {
        let Some(Floor { centre, grid_shift, shade, reflectance, lines }) = self.floor(scene, camera) else {
            return;
        };
        let (level, centre, shade) =
            (centre.y, Vectors::splat(simd, centre), Colors::splat(simd, shade.into()));
        let window = tile.window;
        for (row, column) in
            (0..TILE).flat_map(|row| window.columns(row).step_by(LANES).map(move |column| (row, column)))
        {
            let (at, columns, row) = (row * STRIDE + column, lane_numbers(simd) + column as f32, row as f32);
            let (depth, point) = around.rays.meet_level(columns, row, level);
            let is_hit = depth.simd_lt(f32::INFINITY);
            store(depth * Floor::DEPTH_BIAS, &mut tile.depths, at);
            let offset = point - centre;
            let nearness = splat(simd, 1.0) - offset.dot(offset) / (self.radius * self.radius);
            let is_shown = is_hit & nearness.simd_gt(0.0);
            if is_shown.all_false() {
                continue;
            }
            let right = around.rays.meet_level(columns + 1.0, row, level).1 - point;
            let below = around.rays.meet_level(columns, row + 1.0, level).1 - point;
            let mut paint = splat(simd, 1.0);
            for [spacing, darkness] in lines {
                let across = line(point.x + grid_shift.x, right.x.abs() + below.x.abs(), spacing);
                let along = line(point.z + grid_shift.z, right.z.abs() + below.z.abs(), spacing);
                paint *= splat(simd, 1.0) - across.max(along) * darkness;
            }
            let behind = tile.colors.load(simd, at);
            let light = around.lamplight(point, Vectors::splat(simd, Vec3::Y))
                * Colors::splat(simd, reflectance.into());
            let color = if scene.background.is_some() {
                (shade + light) * Colors::uniform(paint)
            } else {
                behind + light
            };
            let color = behind.mix(color.clamp(scene.ceiling()), nearness * nearness);
            tile.colors.store_rgb(Colors::select(is_shown, color, behind), at);
        }
        tile.has_depths = true;
    }
}

/// How much of a pixel that is `step` wide the nearest line covers. Lines that would crowd fade away.
#[inline(always)]
fn line<S: Simd>(place: Floats<S>, step: Floats<S>, spacing: f32) -> Floats<S> {
    let (place, step) = (place / spacing, (step / spacing).max(1e-9));
    let distance = (place - (place + 0.5).floor()).abs();
    let one = splat(place.simd, 1.0);
    (one - distance / step).max(0.0) * (one - step * 5.0).max(0.0)
}
