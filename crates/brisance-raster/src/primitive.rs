//! A flat convex polygon, set up for one tile.

use fearless_simd::Simd;
use glam::{DVec3, Mat2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::lanes::Floats;
use crate::outline::Outline;

/// A quantity that is linear over a tile's columns and rows: its two slopes, and its value at the first pixel.
#[derive(Clone, Copy)]
pub struct Plane(pub Vec3);

impl Plane {
    #[inline(always)]
    pub fn at<S: Simd>(self, columns: Floats<S>, row: f32) -> Floats<S> {
        columns * self.0.x + (self.0.y * row + self.0.z)
    }
}

/// Interpolates between three corners of a polygon, with perspective.
///
/// It works on homogeneous points, so corners behind the eye need no cutting (Olano and Greer,
/// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997).
pub struct Basis {
    /// The weights of the second and third corner, and 1; each over w.
    planes: [Vec3; 3],
    has_perspective: bool,
    pub clockwise: bool,
}

impl Basis {
    /// From projected corners. There is none if they are seen edge-on.
    #[inline(always)]
    pub fn new(corners: [Vec4; 3], origin: Vec2) -> Option<Self> {
        let first_centre = (origin + 0.5).as_dvec2();
        let local = |corner: Vec4| {
            let corner = corner.as_dvec4();
            (corner.xy() - first_centre * corner.w).extend(corner.w)
        };
        let [a, b, c] = [local(corners[0]), local(corners[1]), local(corners[2])];
        let (to_b, to_c): (DVec3, DVec3) = (b - a, c - a);
        let normal = to_b.cross(to_c);
        let scale = 1.0 / a.dot(normal);
        let planes = [
            (to_c.cross(a) * scale).as_vec3(),
            (a.cross(to_b) * scale).as_vec3(),
            (normal * scale).as_vec3(),
        ];
        let has_perspective = !(a.z == 1.0 && b.z == 1.0 && c.z == 1.0);
        (planes[0] + planes[1] + planes[2]).is_finite().then_some(Self {
            planes,
            has_perspective,
            clockwise: scale > 0.0,
        })
    }

    /// The quantity with these values at the corners, over w.
    #[inline(always)]
    pub fn plane(&self, [a, b, c]: [f32; 3]) -> Plane {
        Plane(self.planes[0] * (b - a) + self.planes[1] * (c - a) + self.planes[2] * a)
    }
}

/// How much of a pixel lies between two parallel edges.
#[derive(Clone, Copy)]
pub struct Band {
    /// The signed distance from the line midway between the edges, in pixels.
    pub offset: Plane,
    pub width: f32,
}

/// A polygon and what varies over it.
#[derive(Clone, Copy)]
pub struct Primitive {
    pub outline: Outline,
    /// Whether its front is seen.
    pub clockwise: bool,
    /// What the other planes are divided by. Without perspective there is no need.
    pub divisor: Option<Plane>,
    pub u: Plane,
    pub v: Plane,
    pub depth: Plane,
    /// The true shape of a polygon whose outline was widened.
    pub bands: Option<[Band; 2]>,
}

impl Primitive {
    /// From three of the polygon's corners.
    #[inline(always)]
    pub fn new(outline: Outline, basis: &Basis, depths: [f32; 3], [a, b, c]: [[f32; 2]; 3]) -> Self {
        Self {
            outline,
            clockwise: basis.clockwise,
            divisor: basis.has_perspective.then_some(Plane(basis.planes[2])),
            u: basis.plane([a[0], b[0], c[0]]),
            v: basis.plane([a[1], b[1], c[1]]),
            depth: basis.plane(depths),
            bands: None,
        }
    }

    /// How texture coordinates change from one column, and one row, to the next, around a pixel.
    #[inline(always)]
    pub fn footprint(&self, column: f32, row: f32) -> Mat2 {
        let (u, v) = (self.u.0, self.v.0);
        let steps = Mat2::from_cols(Vec2::new(u.x, v.x), Vec2::new(u.y, v.y));
        if let Some(Plane(divisor)) = self.divisor {
            let pixel = Vec3::new(column, row, 1.0);
            let w = 1.0 / divisor.dot(pixel);
            let uv = Vec2::new(u.dot(pixel), v.dot(pixel)) * w;
            (steps - Mat2::from_cols(uv * divisor.x, uv * divisor.y)) * w
        } else if let Some([_, across]) = self.bands {
            steps * ((across.width + 1.0) / across.width)
        } else {
            steps
        }
    }
}
