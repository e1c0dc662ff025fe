//! The geometry of ribbons.
//!
//! A joint is a sprite record whose style has a [`RibbonStyle`]. Its second size is the image's v, and
//! its rotation is 1 if it starts a strip and 0 if it continues the record before it.

use glam::{Vec2, Vec3};

use crate::{Frame, Quad};

/// What the joints of a layer's ribbons share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RibbonStyle {
    /// Whether the direction at a joint is the style's or the record's axis, rather than its neighbours' line.
    pub has_axis: bool,
    /// Whether the record's axis is the joint's own line across the strip, which then does not turn to the viewer.
    pub ring: bool,
    /// Whether each quad shows the whole image, rather than the part between its joints' v.
    pub repeats: bool,
    /// Whether a strip's first and last joints are transparent.
    pub fade_ends: bool,
}

/// The part of a ribbon between two joints. It need be neither flat nor a parallelogram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RibbonQuad {
    /// The earlier joint's edge at u = 0 and at u = 1, then the later joint's at u = 1 and at u = 0.
    pub quad: Quad,
    /// The colour of each corner, with straight alpha.
    pub colors: [[f32; 4]; 4],
}

impl Frame<'_> {
    /// The quad that ends at this sprite; `None` if that is not a ribbon's joint, or is a strip's first.
    pub fn ribbon_quad(&self, index: usize) -> Option<RibbonQuad> {
        let style = &self.styles[usize::from(self.sprites.get(index)?.style)];
        let continues = |index: usize| {
            self.sprites.get(index).is_some_and(|record| {
                record.rotation == 0 && self.styles[usize::from(record.style)].ribbon.is_some()
            })
        };
        let ribbon = style.ribbon.filter(|_| index > 0 && continues(index))?;
        let [earlier, later] = [0, 1].map(|end| {
            let at = index - 1 + end;
            let (joint, is_first, is_last) =
                (self.sprites[at].unpack(), at == 0 || !continues(at), !continues(at + 1));
            let position = |index: usize| Vec3::from(self.sprites[index].position);
            let direction = match ribbon.has_axis {
                true => style.axis.unwrap_or(joint.axis).into(),
                false => position(at - usize::from(!is_first)) - position(at + usize::from(!is_last)),
            };
            let side = if ribbon.ring {
                joint.axis.into()
            } else {
                self.cross(self.sight(style, joint.position), direction).normalize_or(self.right().into())
            };
            let (v, half) =
                (if ribbon.repeats { end as f32 } else { joint.size[1] }, side * (joint.size[0] / 2.0));
            let (cell, cell_size) = style.cell(style.frame(&joint));
            let [r, g, b, a] = joint.color;
            let color = [r, g, b, if ribbon.fade_ends && (is_first || is_last) { 0.0 } else { a }];
            [(-half, 0.0), (half, 1.0)].map(|(offset, u)| {
                (
                    position(at) + offset,
                    (cell + Vec2::new(if style.mirror { 1.0 - u } else { u }, v)) * cell_size,
                    color,
                )
            })
        });
        let corners = [earlier[0], earlier[1], later[1], later[0]];
        let quad = Quad {
            corners: corners.map(|corner| corner.0.into()),
            uvs: corners.map(|corner| corner.1.into()),
        };
        Some(RibbonQuad { quad, colors: corners.map(|corner| corner.2) })
    }
}
