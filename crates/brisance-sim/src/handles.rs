//! How a host names effects and instances.

/// An effect that was added to a [`World`](crate::World). A world never gives out the same one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(pub(crate) u32);

impl EffectId {
    /// Names no effect.
    pub const NONE: Self = Self(u32::MAX);

    /// The handle as a number, which is 0 only for [`EffectId::NONE`].
    pub fn to_bits(self) -> u32 {
        self.0.wrapping_add(1)
    }

    /// The inverse of [`EffectId::to_bits`]. Any number is safe to use.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits.wrapping_sub(1))
    }
}

/// An instance in a [`World`](crate::World). Once it has ended, calls with its handle do nothing.
///
/// Worlds that get the same calls give out the same handles, so one from another world may name something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId {
    pub(crate) effect: u32,
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

/// The width of a slot, and of a generation, in a handle's number.
const PART_BITS: u32 = 22;
pub(crate) const PART_MASK: u32 = (1 << PART_BITS) - 1;

impl InstanceId {
    /// Names no instance.
    pub const NONE: Self = Self { effect: EffectId::NONE.0, slot: 0, generation: 0 };

    /// The effect that it plays.
    pub fn effect(self) -> EffectId {
        EffectId(self.effect)
    }

    /// The handle as a number, which is 0 only for [`InstanceId::NONE`].
    pub fn to_bits(self) -> u64 {
        [self.effect().to_bits(), self.slot, self.generation]
            .into_iter()
            .fold(0, |bits, part| bits << PART_BITS | u64::from(part))
    }

    /// The inverse of [`InstanceId::to_bits`]. Any number is safe to use.
    pub fn from_bits(bits: u64) -> Self {
        let part = |index: u32| (bits >> (index * PART_BITS)) as u32 & PART_MASK;
        Self { effect: EffectId::from_bits(part(2)).0, slot: part(1), generation: part(0) }
    }
}
