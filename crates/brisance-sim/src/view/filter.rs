//! Which instances a frame may have, whatever its camera sees.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::Camera;
use crate::runtime::Instances;

/// Which instances a frame has. The default is all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// Those whose [mask](crate::World::set_mask) shares a bit with this.
    pub mask: u32,
    /// Only the sprites and meshes of those whose position lies at such a depth along the camera's `forward`.
    /// Frames of neighbouring ranges can be drawn in turn, with a host's own translucent things between.
    pub depths: Range<f32>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: u32::MAX, depths: f32::NEG_INFINITY..f32::INFINITY }
    }
}

/// What a filter lets through of an instance.
#[derive(Clone, Copy, PartialEq)]
pub enum Admitted {
    All,
    Lights,
    /// Nothing, because it is beyond its distance.
    TooFar,
    Nothing,
}

/// A filter at one camera.
pub struct Gate<'a> {
    filter: &'a Filter,
    is_open: bool,
    eye: DVec3,
    forward: Vec3,
    unit: f32,
}

impl<'a> Gate<'a> {
    /// The camera is in the effects' space, and the filter in the host's.
    pub fn new(filter: &'a Filter, camera: &Camera, unit: f32) -> Self {
        let is_open = *filter == Filter::default();
        Self { filter, is_open, eye: camera.position.into(), forward: camera.forward.into(), unit }
    }

    #[inline(always)]
    pub fn admits(&self, instances: &Instances, slot: usize) -> Admitted {
        if self.is_open && !instances.is_selective {
            return Admitted::All;
        }
        let (options, offset) =
            (&instances.options[slot], (instances.slots[slot].position - self.eye).as_vec3() * self.unit);
        if options.mask & self.filter.mask == 0 {
            Admitted::Nothing
        } else if offset.length() > options.cull_distance {
            Admitted::TooFar
        } else if self.filter.depths.contains(&offset.dot(self.forward)) {
            Admitted::All
        } else {
            Admitted::Lights
        }
    }
}
