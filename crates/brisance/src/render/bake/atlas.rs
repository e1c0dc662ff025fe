//! The JSON beside a sheet: TexturePacker's "hash" form, with what is known of the animation in `meta`.

use std::hash::{DefaultHasher, Hasher};

use brisance_effect::{ColorSpace, IndexMap};
use brisance_formats::{AssetKind, native};
use brisance_sim::Camera;
use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Alpha, Plan};
use crate::render::Show;

/// It rises when a key is removed or changes its meaning.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Atlas {
    pub frames: IndexMap<String, Entry>,
    pub animations: IndexMap<String, Vec<String>>,
    pub meta: Meta,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub frame: Rect,
    pub rotated: bool,
    pub trimmed: bool,
    pub sprite_source_size: Rect,
    pub source_size: Size,
    pub pivot: Point,
    /// The pivot again, by the name that PixiJS reads.
    pub anchor: Point,
    /// In milliseconds.
    pub duration: f64,
    /// Its number in the whole animation.
    pub index: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    pub app: String,
    pub version: String,
    pub format_version: u32,
    pub image: String,
    pub format: String,
    pub size: Size,
    pub scale: String,
    #[serde(flatten)]
    pub animation: Animation,
}

/// What all parts of a sheet have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Animation {
    pub alpha: Alpha,
    pub blend_space: ColorSpace,
    pub frame_count: u32,
    pub fps: f64,
    #[serde(rename = "loop")]
    pub looping: bool,
    pub cell_size: Size,
    pub pivot: Point,
    pub pixels_per_unit: f64,
    pub job: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub w: u32,
    pub h: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Rect {
    pub fn of(Size { w, h }: Size) -> Self {
        Self { x: 0, y: 0, w, h }
    }

    pub fn size(self) -> Size {
        Size { w: self.w, h: self.h }
    }

    pub fn lies_within(self, size: Size) -> bool {
        self.x.saturating_add(self.w) <= size.w && self.y.saturating_add(self.h) <= size.h
    }
}

impl Animation {
    pub fn new(show: &Show, plan: &Plan) -> Self {
        let ([w, h], camera) = (plan.shot.size, plan.shot.camera());
        // With the origin behind the eye, the middle of the picture must do.
        let (pivot, half_height) = [[0.0; 3], plan.shot.viewpoint.look_at]
            .into_iter()
            .find_map(|point| project(&camera, point))
            .unwrap_or((DVec2::splat(0.5), 1.0));
        Self {
            alpha: plan.alpha,
            blend_space: plan.blend_space,
            frame_count: plan.frames(),
            fps: short(plan.shot.times.fps),
            looping: plan.overlap.is_some(),
            cell_size: Size { w, h },
            pivot: Point { x: short(pivot.x), y: short(pivot.y) },
            pixels_per_unit: short(f64::from(h) / (2.0 * half_height)),
            job: fingerprint(show, plan),
        }
    }

    /// Of one frame, in milliseconds.
    pub fn frame_duration(&self) -> f64 {
        (1e6 / self.fps).round() / 1e3
    }
}

/// Where a point is seen, in shares of the picture from its top left, and half the view's height there.
fn project(camera: &Camera, point: [f64; 3]) -> Option<(DVec2, f64)> {
    let offset = DVec3::from(point) - DVec3::from(camera.position);
    let [x, y, depth] =
        [camera.right(), camera.up, camera.forward].map(|axis| offset.dot(Vec3::from(axis).as_dvec3()));
    let (fixed, slope) = camera.half_height();
    let half_height = f64::from(fixed) + f64::from(slope) * depth;
    let place = DVec2::new(x / f64::from(camera.aspect()), -y) / (2.0 * half_height) + 0.5;
    (half_height > 0.0 && place.is_finite()).then_some((place, half_height))
}

/// With so few digits that any JSON reader gets the same number back.
fn short(number: f64) -> f64 {
    format!("{number:.7e}").parse().unwrap_or(number)
}

/// Tells the parts of one job from those of another. Assets are left out, since their paths follow the machine.
fn fingerprint(show: &Show, plan: &Plan) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(format!("{} {plan:?} {:?}", env!("CARGO_PKG_VERSION"), show.settings.ground).as_bytes());
    for (name, (_, spawn)) in show.names.iter().zip(&show.cast) {
        let mut effect = show.library.get(name).cloned().unwrap_or_default();
        AssetKind::ALL.into_iter().for_each(|kind| kind.visit(&mut effect, String::clear));
        hasher.write(format!("{spawn:?} {}", native::write([("effect", &effect)])).as_bytes());
    }
    format!("{:016x}", hasher.finish())
}
