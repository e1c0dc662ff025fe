//! Sprites as primitives.

use brisance_sim::{Frame, Quad, Sprite};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::outline::Outline;
use crate::primitive::{Band, Basis, Primitive};
use crate::tile::TILE;
use crate::view::View;

/// Sprites thinner than this many pixels are widened, and shaded by coverage.
pub const THIN: f32 = 2.0;
/// Up to these ratios between its corners' distances, a sprite is drawn without perspective.
const FLAT_RATIO: f32 = 1.0001;
const THIN_FLAT_RATIO: f32 = 1.1;

/// The corners of a rectangle of pixels that holds all that is drawn of a sprite.
#[inline]
pub fn bounds(frame: &Frame, view: &View, sprite: &Sprite) -> Option<[Vec2; 2]> {
    let pivot = Vec2::from(frame.styles[usize::from(sprite.style)].pivot);
    let radius = (Vec2::from(sprite.size) * pivot.max(1.0 - pivot)).length();
    let [low, high] = match view.ball_bounds(sprite.position, radius) {
        Some([low, high]) if (high - low).max_element() < TILE as f32 / 2.0 => [low, high],
        _ => {
            let corners = project(view, &frame.quad(sprite));
            on_screen(view, &corners)
                .map(Outline::whole)
                .or_else(|| Outline::clipped(view, &corners))?
                .bounds()
        }
    };
    Some([low - THIN, high + THIN])
}

/// The height above the ground within which a quad fades out. One that lies flat does not.
#[inline]
pub fn softness(quad: &Quad) -> f32 {
    const SHARE_OF_HEIGHT: f32 = 0.15;
    let heights = Vec4::from(quad.corners.map(|corner| corner[1]));
    let rise = heights.max_element() - heights.min_element();
    let diagonal = Vec3::from(quad.corners[0]).distance(quad.corners[2].into());
    if rise > diagonal * 0.05 { rise * SHARE_OF_HEIGHT } else { 0.0 }
}

/// Sets a quad up for the tile at `origin`, unless nothing of it can be seen.
#[inline(always)]
pub fn primitive(quad: &Quad, view: &View, origin: Vec2, smooth_thin: bool) -> Option<Primitive> {
    let corners = project(view, quad);
    let [top_left, top_right, bottom_right, bottom_left] = corners;
    let depths = [top_left.z, top_right.z, bottom_left.z];
    let uvs = [quad.uvs[0], quad.uvs[1], quad.uvs[3]];
    let outline = match on_screen(view, &corners) {
        Some(points) => {
            let distances = Vec4::new(top_left.w, top_right.w, bottom_right.w, bottom_left.w);
            let (nearest, farthest) = (distances.min_element(), distances.max_element());
            let widened =
                if smooth_thin && farthest <= nearest * THIN_FLAT_RATIO { widen(points) } else { None };
            if widened.is_some() || farthest <= nearest * FLAT_RATIO {
                let points = widened.as_ref().map_or(points, |widened| widened.corners);
                let flat = |point: Vec2| point.extend(0.0).extend(1.0);
                let basis = Basis::new([flat(points[0]), flat(points[1]), flat(points[3])], origin)?;
                let mut primitive = Primitive::new(Outline::whole(points), &basis, depths, uvs);
                primitive.bands = widened.map(|widened| widened.bands(&basis));
                return Some(primitive);
            }
            Outline::whole(points)
        }
        None => Outline::clipped(view, &corners)?,
    };
    Some(Primitive::new(outline, &Basis::new([top_left, top_right, bottom_left], origin)?, depths, uvs))
}

#[inline(always)]
pub fn project(view: &View, quad: &Quad) -> [Vec4; 4] {
    let [a, b, c, d] = quad.corners;
    [view.project(a), view.project(b), view.project(c), view.project(d)]
}

/// The pixel positions of projected corners, if none needs cutting off.
#[inline(always)]
pub fn on_screen(view: &View, corners: &[Vec4; 4]) -> Option<[Vec2; 4]> {
    let [a, b, c, d] = *corners;
    let whole = view.holds(a) && view.holds(b) && view.holds(c) && view.holds(d);
    whole.then(|| [(a / a.w).xy(), (b / b.w).xy(), (c / c.w).xy(), (d / d.w).xy()])
}

/// A thin sprite as a rectangle of the same area, grown by half a pixel on every side.
struct Widened {
    corners: [Vec2; 4],
    /// The width and height before growing.
    size: Vec2,
}

#[inline(always)]
fn widen([a, b, c, d]: [Vec2; 4]) -> Option<Widened> {
    let (right, down) = ((b - a + (c - d)) / 2.0, (d - a + (c - b)) / 2.0);
    let area = right.perp_dot(down);
    let is_wide = right.length_squared() >= down.length_squared();
    let longer = if is_wide { right } else { down };
    if area * area >= THIN * THIN * longer.length_squared() || area == 0.0 {
        return None;
    }
    let length = longer.length();
    let (along, thickness) = (longer / length, area.abs() / length);
    let across = along.perp() * area.signum();
    let (x, y, size) = if is_wide {
        (along, across, Vec2::new(length, thickness))
    } else {
        (-across, along, Vec2::new(thickness, length))
    };
    let (centre, x, y) = ((a + b + c + d) / 4.0, x * (size.x + 1.0) / 2.0, y * (size.y + 1.0) / 2.0);
    Some(Widened { corners: [centre - x - y, centre + x - y, centre + x + y, centre - x + y], size })
}

impl Widened {
    /// The broader band first.
    #[inline(always)]
    fn bands(&self, basis: &Basis) -> [Band; 2] {
        let Vec2 { x, y } = (self.size + 1.0) / 2.0;
        let width = Band { offset: basis.plane([-x, x, -x]), width: self.size.x };
        let height = Band { offset: basis.plane([-y, -y, y]), width: self.size.y };
        if x >= y { [width, height] } else { [height, width] }
    }
}
