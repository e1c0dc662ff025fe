//! Triangles, over which the colour varies.

use brisance_effect::{ColorSource, Lighting};
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::Scene;
use crate::fill::Paint;
use crate::lanes::{Colors, Vectors, splat};
use crate::outline::Outline;
use crate::painter::Stock;
use crate::primitive::{Basis, Plane, Primitive};
use crate::scan::Group;
use crate::surroundings::Surroundings;
use crate::view::View;

/// What varies over a triangle.
#[derive(Clone, Copy)]
pub struct Corner {
    /// See [`View::project`].
    pub point: Vec4,
    /// Texture coordinates.
    pub uv: [f32; 2],
    /// In the scene's space.
    pub color: Vec4,
}

/// What the view's limits leave of a triangle.
#[inline]
pub fn outline(view: &View, points: [Vec4; 3]) -> Option<Outline> {
    if points.iter().all(|&point| view.holds(point)) {
        Some(Outline::whole(points.map(|point| (point / point.w).xy())))
    } else {
        Outline::clipped(view, &points)
    }
}

/// The corners of a rectangle of pixels around a face.
#[inline]
pub fn bounds(stock: &Stock, face: usize) -> Option<[Vec2; 2]> {
    Some(outline(stock.view, stock.meshes.corners(face).map(|corner| corner.point))?.bounds())
}

/// A triangle, set up for one tile. Its front is the side from which its corners run clockwise.
pub struct Triangle<'a> {
    pub primitive: Primitive,
    pub basis: Basis,
    pub shading: Shading<'a>,
}

/// The base colour of each of a triangle's pixels.
pub struct Shading<'a> {
    colors: [Plane; 4],
    lit: Option<Lit<'a>>,
}

struct Lit<'a> {
    normals: [Plane; 3],
    lighting: Lighting,
    scene: &'a Scene,
    around: &'a Surroundings,
}

impl<'a> Triangle<'a> {
    #[inline]
    pub fn new([a, b, c]: [Corner; 3], view: &View, origin: Vec2) -> Option<Self> {
        let points = [a.point, b.point, c.point];
        let basis = Basis::new(points, origin)?;
        let primitive =
            Primitive::new(outline(view, points)?, &basis, points.map(|point| point.z), [a.uv, b.uv, c.uv]);
        Some(Self { primitive, shading: Shading::new(&basis, [a.color, b.color, c.color]), basis })
    }

    /// Has the scene's lights fall on it. The lighting's fixed colours are in the scene's space.
    #[inline]
    pub fn light(
        &mut self,
        normals: [Vec3; 3],
        lighting: Lighting,
        scene: &'a Scene,
        around: &'a Surroundings,
    ) {
        let side = if self.primitive.clockwise { 1.0 } else { -1.0 };
        let normals = [0, 1, 2].map(|axis| self.basis.plane(normals.map(|normal| normal[axis] * side)));
        self.shading.lit = Some(Lit { normals, lighting, scene, around });
    }
}

impl Shading<'_> {
    /// Between the colours of three corners.
    #[inline]
    pub fn new(basis: &Basis, [a, b, c]: [Vec4; 3]) -> Self {
        Self {
            colors: [0, 1, 2, 3].map(|channel| basis.plane([a[channel], b[channel], c[channel]])),
            lit: None,
        }
    }
}

impl<S: Simd> Paint<S> for Shading<'_> {
    #[inline(always)]
    fn colors(&self, group: &Group<S>, primitive: &Primitive) -> Colors<S> {
        let Group { columns, row, coverage, .. } = *group;
        let simd = columns.simd;
        let [r, g, b, a] = self.colors;
        let mut color = Colors {
            r: r.at(columns, row),
            g: g.at(columns, row),
            b: b.at(columns, row),
            a: a.at(columns, row),
        };
        if let Some(divisor) = primitive.divisor {
            color = color * Colors::uniform(divisor.at(columns, row).recip());
        }
        if let Some(lit) = &self.lit {
            color = lit.shine_on(color, group, primitive);
        }
        // Beyond the outline, planes may give anything.
        let color = Colors { a: color.a.min(1.0), ..color }.clamp(f32::MAX);
        Colors::select(coverage.simd_gt(0.0), color, Colors::uniform(splat(simd, 0.0)))
    }
}

impl Lit<'_> {
    #[inline(always)]
    fn shine_on<S: Simd>(&self, own: Colors<S>, group: &Group<S>, primitive: &Primitive) -> Colors<S> {
        let Group { columns, row, .. } = *group;
        let (simd, [x, y, z]) = (columns.simd, self.normals);
        let normal =
            Vectors { x: x.at(columns, row), y: y.at(columns, row), z: z.at(columns, row) }.normalized();
        let position = self.around.rays.at(columns, row, group.depth(primitive));
        let Scene { ambient: [red, green, blue], key_direction, key_share, .. } = *self.scene;
        let key = normal.dot(Vectors::splat(simd, key_direction.into())).max(0.0) * key_share;
        let daylight = Colors::splat(simd, [red, green, blue, 0.0]);
        let direct = daylight * Colors::uniform(key) + self.around.lamplight(position, normal);
        let ambient = daylight * Colors::uniform(splat(simd, 1.0 - key_share));
        let Lighting { ambient: reflects_ambient, diffuse, emissive } = self.lighting;
        let diffuse = pick(diffuse, own);
        Colors {
            a: diffuse.a,
            ..pick(emissive, own) + pick(reflects_ambient, own) * ambient + diffuse * direct
        }
    }
}

#[inline(always)]
fn pick<S: Simd>(source: ColorSource, own: Colors<S>) -> Colors<S> {
    match source {
        ColorSource::Particle => own,
        ColorSource::Share(share) => own * Colors::splat(own.r.simd, [share, share, share, 1.0]),
        ColorSource::Fixed(color) => Colors::splat(own.r.simd, color),
    }
}
