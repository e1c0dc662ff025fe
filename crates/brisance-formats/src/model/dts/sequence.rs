//! An animation as the file has it.

use super::stream::{Stream, Word, float, index};
use crate::model::Result;

pub const UNIFORM_SCALE: u32 = 1;
pub const ALIGNED_SCALE: u32 = 2;
pub const ARBITRARY_SCALE: u32 = 4;
pub const BLEND: u32 = 8;
pub const CYCLIC: u32 = 16;

/// Numbers of nodes, objects or image lists, as bits.
#[derive(Clone, Copy, Default)]
pub struct Set<'a>(&'a [u8]);

impl<'a> Set<'a> {
    fn read(file: &mut Stream<'a>) -> Result<Self> {
        file.word()?;
        Ok(Self(file.list::<1>()?.as_flattened().as_flattened()))
    }

    pub fn contains(self, member: usize) -> bool {
        self.0.get(member / 8).is_some_and(|byte| byte >> (member % 8) & 1 == 1)
    }

    /// The members of any of some sets, counting upwards, that are below `end`.
    pub fn union<const N: usize>(sets: [Self; N], end: usize) -> impl Iterator<Item = usize> {
        let bits = sets.iter().map(|set| set.0.len() * 8).max().unwrap_or(0);
        (0..end.min(bits)).filter(move |&member| sets.iter().any(|set| set.contains(member)))
    }
}

/// The members that some keys are for, and where the first member's keys begin.
#[derive(Clone, Copy, Default)]
pub struct Channel<'a> {
    pub members: Set<'a>,
    pub base: usize,
}

#[derive(Default)]
pub struct Sequence<'a> {
    pub name: Word,
    pub flags: u32,
    pub keys: usize,
    pub seconds: f32,
    pub tool_start: f32,
    pub rotations: Channel<'a>,
    pub translations: Channel<'a>,
    pub scales: Channel<'a>,
    pub image_lists: Set<'a>,
    pub object_base: usize,
    /// The objects whose visibility, vertex frame and UV frame change.
    pub objects: [Set<'a>; 3],
}

impl<'a> Sequence<'a> {
    pub fn read(file: &mut Stream<'a>, version: u16, nodes: usize) -> Result<Self> {
        let mut sequence = Self { name: file.word()?, ..Self::default() };
        if version >= 22 {
            let [flags, keys, seconds, _, _, _, rotations, translations, scales, objects, _] =
                file.record()?;
            (sequence.flags, sequence.keys, sequence.seconds) =
                (index(flags) as u32, index(keys), float(seconds));
            [
                sequence.rotations.base,
                sequence.translations.base,
                sequence.scales.base,
                sequence.object_base,
            ] = [rotations, translations, scales, objects].map(index);
        } else {
            (sequence.keys, sequence.seconds) = (file.count()?, float(file.word()?));
            let switches = [BLEND, CYCLIC].into_iter().zip(file.bytes(3)?);
            sequence.flags = switches.filter(|&(_, &is_on)| is_on != 0).map(|(flag, _)| flag).sum();
            let [_, _, _, node_keys, objects, _] = file.record()?.map(index);
            (sequence.rotations.base, sequence.object_base) = (node_keys.wrapping_sub(nodes), objects);
        }
        sequence.tool_start = float(file.record::<3>()?[2]);
        sequence.rotations.members = Set::read(file)?;
        if version >= 22 {
            (sequence.translations.members, sequence.scales.members) = (Set::read(file)?, Set::read(file)?);
        } else {
            sequence.translations = sequence.rotations;
        }
        let _decals = Set::read(file)?;
        sequence.image_lists = Set::read(file)?;
        sequence.objects = [Set::read(file)?, Set::read(file)?, Set::read(file)?];
        Ok(sequence)
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}
