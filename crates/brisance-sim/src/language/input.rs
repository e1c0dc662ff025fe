//! Everything that a kernel can read.

/// A 32-bit part of a particle's state. Only those that something needs later become columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Seed,
    /// In ticks, so that it is counted exactly.
    Age,
    Lifetime,
    Position(usize),
    Velocity(usize),
    /// The normal and the fraction that the particle's ray hit at.
    Hit(usize),
    /// What the particles of one strip of a ribbon share: a float that orders strips.
    Strand,
    /// A variable's index, and its component.
    Var(usize, usize),
    /// State of an emitter that the particle carries: the emitter, the variable and its component.
    Emitter(usize, usize, usize),
    /// A result of this tick that the emitter's births need.
    Request(usize, Transient),
}

/// What a source tells its births.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Transient {
    /// How many it asks for, as an integer.
    Asked,
    /// The same as a float, before it is rounded down or silenced.
    Wanted,
    /// How many it asked for before, as an integer.
    Serial,
    /// Birth `i` happens at the fraction `Lead + i * Gap` of the source's step.
    Lead,
    Gap,
    /// The length of that step, in seconds.
    Span,
    /// How far the source moved in it.
    Path(usize),
    /// A component of a state variable, before `each_birth` ran in this tick.
    WalkStart(usize, usize),
}

/// Four values of an instance, which kernels fetch together.
///
/// Lengths other than `View` and `Anchor` are divided by the instance's scale, as particles' are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    /// Whether it is ticking (a mask), its age in seconds and in ticks (an integer), and whether it emits (a mask).
    Clock,
    /// From the camera to the anchor, and how many ticks the frame looks back.
    View,
    /// The anchor's place in the world, and the scale.
    Anchor,
    /// From the anchor to the instance at the end of its last tick, and its seed (an integer).
    Origin,
    /// From the anchor to where the host last put the instance, and the first of its styles (an integer).
    Drawn,
    /// How far it moved in its last tick.
    Path,
    /// Its X, Y or Z axis.
    Axis(usize),
    /// Its rotation, as a quaternion.
    Rotation,
    /// The velocity that the host gave it, besides that of its movement.
    Velocity,
    /// From it to the viewer, and 1 if there is a viewer.
    Viewer,
    /// A parameter or, numbered after those, a state variable of the effect.
    Param(usize),
}

impl Row {
    pub fn index(self) -> usize {
        match self {
            Self::Clock => 0,
            Self::View => 1,
            Self::Anchor => 2,
            Self::Origin => 3,
            Self::Drawn => 4,
            Self::Path => 5,
            Self::Axis(axis) => 6 + axis,
            Self::Rotation => 9,
            Self::Velocity => 10,
            Self::Viewer => 11,
            Self::Param(param) => 12 + param,
        }
    }
}

/// Where each value that is the same for a whole pass starts.
#[derive(Clone, Copy, Debug)]
pub enum Uniform {
    Forward = 0,
    Right = 3,
    Up = 6,
    Viewport = 9,
    /// A pixel's size is the first plus the second times the depth.
    Pixel = 11,
    /// The first of the effect's styles, as an integer.
    Style = 13,
    /// Stands for [`Row::View`]'s look-back when one instance is inspected.
    LookBack = 14,
    Wind = 15,
    /// Which joint of each particle's ribbon a run is for, from 0 to 1.
    Along = 18,
}

impl Uniform {
    #[inline(always)]
    pub fn set(self, uniforms: &mut [u32; Self::COUNT], values: &[f32]) {
        uniforms[self as usize..][..values.len()].copy_from_slice(bytemuck::cast_slice(values));
    }

    pub const COUNT: usize = 19;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// Of the particle, before this tick.
    State(Slot),
    /// Of a newborn's source, after this tick.
    Parent(Slot),
    /// A newborn's place among its source's births of this tick, as an integer.
    Index,
    /// How many those are, as an integer.
    Count,
    Instance(Row, usize),
    Uniform(usize),
}
