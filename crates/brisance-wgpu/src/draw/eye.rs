//! The camera and the lights, as `eye.wgsl` reads them.

use brisance_raster::MAX_LIGHTS;
use brisance_raster::shared::{self, Lamp};
use brisance_sim::{Camera, Frame};
use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec4, Mat4, UVec2, Vec2, Vec3};

use super::{Options, Target};

/// The columns and rows of the grid by which fragments find the lamps near them.
const CELLS: UVec2 = UVec2::new(16, 8);
/// How many heights of its view an orthographic camera without a far limit sees.
const ORTHOGRAPHIC_RANGE: f64 = 4096.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Eye {
    clip_from_frame: [f32; 16],
    frame_from_clip: [f32; 16],
    cell_from_frame: [f32; 16],
    right: [f32; 3],
    chirality: f32,
    up: [f32; 3],
    pixels_per_unit: f32,
    forward: [f32; 3],
    ceiling: f32,
    ambient: [f32; 3],
    key_share: f32,
    key_direction: [f32; 3],
    pub ground_level: f32,
    origin: [f32; 2],
    size: [f32; 2],
    pub texel: [f32; 2],
    far: f32,
    pub lamp_count: u32,
}

impl Eye {
    /// Its public fields are left at zero.
    pub fn new(frame: &Frame, lens: &shared::View, target: &Target, options: &Options) -> Self {
        let camera = &frame.camera;
        let (right, chirality) = (frame.right(), lens.chirality);
        let clip_from_frame = match &options.clip_from_frame {
            Some(columns) => Mat4::from_cols_array_2d(columns).as_dmat4(),
            None => projection(camera, right, target.reversed_depth),
        };
        let rise = clip_from_frame.row(1).truncate().dot(Vec3::from(camera.up).as_dvec3());
        let cell_from_pixel = Mat4::from_scale((CELLS.as_vec2() / lens.size).extend(1.0));
        Self {
            clip_from_frame: clip_from_frame.as_mat4().to_cols_array(),
            frame_from_clip: clip_from_frame.inverse().as_mat4().to_cols_array(),
            cell_from_frame: (cell_from_pixel * lens.matrix).to_cols_array(),
            right,
            chirality,
            up: camera.up,
            pixels_per_unit: rise.abs() as f32 * lens.size.y / 2.0,
            forward: camera.forward,
            ceiling: target.scene().ceiling(),
            ambient: options.ambient,
            key_share: options.key_share,
            key_direction: options.key_direction,
            origin: options.origin.map(|side| side as f32),
            size: lens.size.into(),
            far: if target.reversed_depth { 0.0 } else { 1.0 },
            ..Self::zeroed()
        }
    }
}

fn projection(camera: &Camera, right: [f32; 3], is_reversed: bool) -> DMat4 {
    let [right, up, depth] =
        [right, camera.up, camera.forward].map(|axis| Vec3::from(axis).as_dvec3().extend(0.0));
    let (fixed, slope) = camera.half_height();
    let (near, far, half_height) = (f64::from(camera.near), f64::from(camera.far), f64::from(fixed + slope));
    let (z, w) = if fixed == 0.0 {
        let near = near.max(1e-12);
        let beyond = near / (far - near);
        let reversed = DVec4::W * (near * (1.0 + beyond)) - depth * beyond;
        (if is_reversed { reversed } else { depth - reversed }, depth)
    } else {
        let range = if far.is_finite() { far - near } else { 2.0 * half_height * ORTHOGRAPHIC_RANGE };
        let z = (depth - DVec4::W * near) / range;
        (if is_reversed { DVec4::W - z } else { z }, DVec4::W)
    };
    DMat4::from_cols(right / (half_height * f64::from(camera.aspect())), up / half_height, z, w).transpose()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lamps {
    cells: [[u32; MAX_LIGHTS / 32]; (CELLS.x * CELLS.y) as usize],
    all: [[[f32; 4]; 2]; MAX_LIGHTS],
}

impl Lamps {
    /// For a picture of this size.
    pub fn new(lamps: &[Lamp], size: Vec2) -> Self {
        let mut packed = Self::zeroed();
        for (index, lamp) in lamps.iter().enumerate() {
            packed.all[index] = [lamp.position.extend(lamp.radius).into(), lamp.color.extend(0.0).into()];
            let [low, high] =
                lamp.bounds.map(|corner| (corner / size * CELLS.as_vec2()).as_uvec2().min(CELLS - 1));
            for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| y * CELLS.x + x)) {
                packed.cells[cell as usize][index / 32] |= 1 << (index % 32);
            }
        }
        packed
    }
}
