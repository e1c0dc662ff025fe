//! Lines over the viewport's picture: bounds, a grid, and the axes.

use brisance::{Bounds, Camera};
use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, vec2};
use glam::{BVec3, DVec3, Vec3};

use super::theme;

pub struct Overlay<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub camera: Camera,
}

impl Overlay<'_> {
    /// A vector along the camera's right, up and forward.
    fn seen(&self, vector: Vec3) -> Vec3 {
        [self.camera.right(), self.camera.up, self.camera.forward].map(|axis| vector.dot(axis.into())).into()
    }

    fn line(&self, ends: [DVec3; 2], color: Color32) {
        let [a, b] = ends.map(|end| self.seen((end - DVec3::from(self.camera.position)).as_vec3()));
        let near = self.camera.near * 10.0;
        if a.z.max(b.z) > near {
            let clipped =
                |a: Vec3, b: Vec3| if a.z < near { a.lerp(b, (near - a.z) / (b.z - a.z)) } else { a };
            let scale = self.rect.height() / 2.0 / self.camera.half_height().1;
            let points = [clipped(a, b), clipped(b, a)]
                .map(|end| self.rect.center() + vec2(end.x, -end.y) * scale / end.z);
            self.painter.line_segment(points, Stroke::new(1.0, color));
        }
    }

    pub fn bounds(&self, Bounds { min, max }: Bounds) {
        let corner = |bits: u8| {
            DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max.into(), min.into())
        };
        for (bits, axis) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0)
        {
            self.line([corner(bits), corner(bits | axis)], theme::series(1).gamma_multiply(0.8));
        }
    }

    /// Squares in the plane of X and Y, where the renderer has no ground.
    pub fn upright_grid(&self, square: f64) {
        for place in (-10..=10).map(|index| f64::from(index) * square) {
            let ends = [-10.0, 10.0].map(|reach| DVec3::new(place, reach * square, 0.0));
            for ends in [ends, ends.map(|end| DVec3::new(end.y, end.x, 0.0))] {
                self.line(ends, Color32::GRAY.gamma_multiply(0.2));
            }
        }
    }

    pub fn axes(&self) {
        let origin = self.rect.right_bottom() - vec2(40.0, 40.0);
        for (axis, name, color) in
            [(Vec3::X, "X", theme::ERROR), (Vec3::Y, "Y", theme::series(2)), (Vec3::Z, "Z", theme::series(1))]
        {
            let arm = vec2(self.seen(axis).x, -self.seen(axis).y) * 20.0;
            self.painter.line_segment([origin, origin + arm], Stroke::new(1.5, color));
            self.painter.text(
                origin + arm + arm.normalized() * 8.0,
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(10.0),
                color,
            );
        }
    }
}
