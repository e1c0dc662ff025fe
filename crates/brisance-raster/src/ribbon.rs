//! The quads of ribbons, as two triangles each.

use brisance_sim::RibbonQuad;
use glam::{Vec2, Vec3, Vec4};

use crate::Scene;
use crate::pipeline::Pipeline;
use crate::primitive::{Band, Plane};
use crate::sprite::{THIN, on_screen, project};
use crate::triangle::{self, Corner, Triangle};
use crate::view::View;

pub const HALVES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

/// The corners of a rectangle of pixels that holds all that is drawn of a quad.
pub fn bounds(ribbon: &RibbonQuad, view: &View) -> Option<[Vec2; 2]> {
    let points = project(view, &ribbon.quad);
    let halves =
        HALVES.into_iter().filter_map(|half| triangle::outline(view, half.map(|corner| points[corner])));
    let [low, high] = halves.map(|half| half.bounds()).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;
    Some([low - THIN, high + THIN])
}

/// Sets a quad up for the tile at `origin`.
pub fn triangles(
    ribbon: &RibbonQuad,
    pipeline: &Pipeline,
    scene: &Scene,
    view: &View,
    origin: Vec2,
) -> [Option<Triangle<'static>>; 2] {
    let points = project(view, &ribbon.quad);
    let widened = on_screen(view, &points).filter(|_| scene.smooth_thin).and_then(Widened::new);
    let corners = [0, 1, 2, 3].map(|corner| Corner {
        point: widened
            .as_ref()
            .map_or(points[corner], |wide| Vec4::from((wide.corners[corner], points[corner].z, 1.0))),
        uv: ribbon.quad.uvs[corner],
        color: pipeline.base_color(ribbon.colors[corner], scene).into(),
    });
    HALVES.map(|half| {
        let mut triangle = Triangle::new(half.map(|corner| corners[corner]), view, origin)?;
        if let Some(Widened { offsets, width, .. }) = widened {
            let endless = Band { offset: Plane(Vec3::ZERO), width: 1.0 };
            let across = Band { offset: triangle.basis.plane(half.map(|corner| offsets[corner])), width };
            triangle.primitive.bands = Some([endless, across]);
        }
        Some(triangle)
    })
}

/// A thin quad at its mean width, grown by half a pixel on either side.
#[derive(Clone, Copy)]
struct Widened {
    corners: [Vec2; 4],
    /// Of each corner from the middle line.
    offsets: [f32; 4],
    /// Before growing.
    width: f32,
}

impl Widened {
    fn new([a, b, c, d]: [Vec2; 4]) -> Option<Self> {
        let (earlier, later) = (b - a, c - d);
        if earlier.length().max(later.length()) >= THIN {
            return None;
        }
        let width = earlier.length().midpoint(later.length());
        let reach = (width + 1.0) / 2.0;
        let either = (earlier + later).try_normalize()?;
        let [earlier, later] = [earlier, later].map(|side| side.normalize_or(either) * reach);
        let (start, end) = (a.midpoint(b), d.midpoint(c));
        let corners = [start - earlier, start + earlier, end + later, end - later];
        Some(Self { corners, offsets: [-reach, reach, reach, -reach], width })
    }
}
