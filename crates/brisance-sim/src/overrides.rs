//! What a host may change of an effect, for one instance.

use crate::HostSpace;

/// The name that stands for every layer that has a sprite or a mesh.
pub const ALL_LAYERS: &str = "*";

/// The controls that an effect's kernels are able to obey.
///
/// An effect starts with none, so that it pays for none. The first use of one compiles other kernels,
/// unless [`World::prepare`](crate::World::prepare) has done so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// A tint for each instance.
    pub tint: bool,
    /// An [`Override`] for each layer of each instance.
    pub overrides: bool,
}

impl Controls {
    /// All of them.
    pub const ALL: Self = Self { tint: true, overrides: true };

    pub(crate) fn with(self, other: Self) -> Self {
        Self { tint: self.tint | other.tint, overrides: self.overrides | other.overrides }
    }
}

/// A number in place of a layer's own. One that is not finite changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// This.
    Fixed(f32),
    /// A random one from the first to the second.
    Between(f32, f32),
    /// The layer's own, times this.
    Times(f32),
}

impl From<f32> for Amount {
    fn from(number: f32) -> Self {
        Self::Fixed(number)
    }
}

/// Changes to one layer of one instance. The default changes nothing.
///
/// `hidden` and `color` act on all of its particles, and the rest on those born from now on.
///
/// ```
/// # use brisance_sim::{Amount, Override};
/// let jet = Override { direction: Some([1.0, 0.0, 0.0]), speed: Some(Amount::Times(3.0)), ..Override::default() };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Override {
    /// Whether its births stop.
    pub off: bool,
    /// Whether it goes unseen, though it is simulated as ever.
    pub hidden: bool,
    /// The axis of launch, in the instance's axes. A cone keeps its angle. A formula is turned as if from up to this.
    pub direction: Option<[f32; 3]>,
    /// In place of the layer's own pattern, an even cone of so many degrees about `direction`, or else about up.
    pub spread: Option<f32>,
    /// The speed of launch, in units a second.
    pub speed: Option<Amount>,
    /// Seconds that a particle lives.
    pub lifetime: Option<Amount>,
    /// Births a second of each emitter that flows. [`Amount::Times`] also multiplies bursts.
    pub rate: Option<Amount>,
    /// Red, green and blue in place of its own, and a factor on its alpha. Where a layer adds light, they are
    /// multiplied by its own brightest channel, so that it still fades.
    pub color: Option<[f32; 4]>,
}

/// The rows in which kernels find a layer's override. All 0 is none.
#[derive(Clone, Copy)]
pub(crate) enum OverrideRow {
    /// Each 1 or 0: off, hidden, coloured. Then the spread in turns, plus 1.
    Switches,
    /// A unit vector, and 1 if it is given.
    Direction,
    /// Each: 1 for a factor or 2 for a number, then the factor, the least number and the span above it.
    Speed,
    Lifetime,
    Rate,
    Color,
}

impl OverrideRow {
    pub const COUNT: usize = 6;
}

impl Override {
    /// Stops the layer's births.
    pub const OFF: Self = Self {
        off: true,
        hidden: false,
        direction: None,
        spread: None,
        speed: None,
        lifetime: None,
        rate: None,
        color: None,
    };

    /// Its values, in the order of [`OverrideRow`]. `scale` is the instance's, which speeds are stored without.
    pub(crate) fn rows(&self, space: &HostSpace, scale: f32) -> [[f32; 4]; OverrideRow::COUNT] {
        let finite = |row: &[f32; 4]| row.iter().all(|part| part.is_finite());
        let amount = |amount: Option<Amount>, unit: f32| {
            let row = amount.map(|amount| match amount {
                Amount::Times(factor) => [1.0, factor, 0.0, 0.0],
                Amount::Fixed(number) => [2.0, 0.0, number / unit, 0.0],
                Amount::Between(least, most) => [2.0, 0.0, least / unit, (most - least) / unit],
            });
            row.filter(finite).unwrap_or_default()
        };
        let direction = self.direction.map(|direction| {
            let [x, y, z] = space.axes_in(direction);
            let length = (x * x + y * y + z * z).sqrt();
            [x / length, y / length, z / length, 1.0]
        });
        let color = self.color.filter(finite).map(|color| color.map(|channel| channel.max(0.0)));
        let spread = self.spread.filter(|degrees| degrees.is_finite());
        let spread = spread.map_or(0.0, |degrees| 1.0 + degrees.abs().min(180.0) / 360.0);
        [
            [self.off.into(), self.hidden.into(), color.is_some().into(), spread],
            direction.filter(finite).unwrap_or_default(),
            amount(self.speed, space.units_per_metre * scale),
            amount(self.lifetime, 1.0),
            amount(self.rate, 1.0),
            color.unwrap_or_default(),
        ]
    }
}

/// A tint as kernels read it. A channel that is not finite is left as it is.
pub(crate) fn tint_row(rgba: [f32; 4]) -> [u32; 4] {
    rgba.map(|channel| if channel.is_finite() { channel.max(0.0) } else { 1.0 }).map(f32::to_bits)
}
