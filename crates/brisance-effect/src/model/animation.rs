//! Keys over time.

use glam::{Quat, Vec4};

/// A movement of a model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// What effects call it.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// Whether it starts again at its end. Otherwise it holds its last pose.
    pub looping: bool,
    /// What it changes. All else is at rest.
    pub tracks: Vec<Track>,
}

impl Animation {
    /// Where it is, some seconds after it began.
    pub(super) fn position(&self, seconds: f32) -> f32 {
        if self.looping && self.seconds > 0.0 {
            seconds.rem_euclid(self.seconds)
        } else {
            seconds.max(0.0).min(self.seconds)
        }
    }
}

/// The keys of one property. Before the first and after the last, that key holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What it changes.
    pub property: Property,
    /// The index of the node, part or material that has the property.
    pub target: usize,
    /// What lies between keys.
    pub interpolation: Interpolation,
    /// Rising seconds. Where two are equal, the value jumps.
    pub times: Vec<f32>,
    /// One for each time. A number or a vector takes the first places.
    pub values: Vec<[f32; 4]>,
    /// A cycle of its own within the animation.
    pub repeat: Option<Repeat>,
}

/// The keys are read at the animation's time plus `start`, wrapped to `seconds`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repeat {
    /// Seconds into the cycle at which the animation begins.
    pub start: f32,
    /// The cycle's length.
    pub seconds: f32,
}

/// What a [`Track`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Of a node.
    Translation,
    /// Of a node.
    Rotation,
    /// Of a node.
    Scale,
    /// Of a node: the rotation of the axes along which it is scaled.
    ScaleAxes,
    /// Of a part.
    Visibility,
    /// Of a part.
    VertexFrame,
    /// Of a part.
    UvFrame,
    /// Of a part: the weight of the morph with this index.
    Morph(usize),
    /// Of a material: the index of the one that is used in its place, as for the frames of a texture.
    Material,
}

/// What lies between two keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Interpolation {
    /// The earlier one.
    Step,
    /// A straight line. Rotations take the shorter way, and are normalised.
    Linear,
    /// For rotations: the shorter arc, at an even speed.
    Spherical,
    /// A Hermite spline with these slopes per second, into and out of each key.
    Cubic(Vec<[[f32; 4]; 2]>),
}

impl Track {
    /// A track without a cycle of its own, from pairs of a time and a value.
    pub fn new(
        property: Property,
        target: usize,
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (f32, [f32; 4])>,
    ) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self { property, target, interpolation, times, values, repeat: None }
    }

    pub(super) fn sample(&self, time: f32) -> Vec4 {
        let time = self.repeat.map_or(time, |repeat| (time + repeat.start).rem_euclid(repeat.seconds));
        let next = self.times.partition_point(|&key| key <= time);
        let previous = next.saturating_sub(1);
        let from = Vec4::from(self.values[previous]);
        if next == 0 || next == self.times.len() {
            return from;
        }
        let to = Vec4::from(self.values[next]);
        let span = self.times[next] - self.times[previous];
        let u = (time - self.times[previous]) / span;
        let is_rotation = matches!(self.property, Property::Rotation | Property::ScaleAxes);
        match &self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if is_rotation && from.dot(to) < 0.0 => from.lerp(-to, u),
            Interpolation::Linear => from.lerp(to, u),
            Interpolation::Spherical => rotation(from).slerp(rotation(to), u).into(),
            Interpolation::Cubic(slopes) => {
                let (leaving, arriving) = (Vec4::from(slopes[previous][1]), Vec4::from(slopes[next][0]));
                let bend = (leaving * (1.0 - u) - arriving * u) * (span * u * (1.0 - u));
                from.lerp(to, u * u * (3.0 - 2.0 * u)) + bend
            }
        }
    }
}

/// A unit quaternion. One without a length is no rotation.
pub(super) fn rotation(quaternion: impl Into<Vec4>) -> Quat {
    Quat::from_vec4(quaternion.into().normalize_or(Vec4::W))
}
