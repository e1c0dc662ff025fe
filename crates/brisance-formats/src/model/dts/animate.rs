//! Sequences to animations.

use brisance_effect::model::{Animation, Interpolation, Node, Property, Repeat, Track};
use glam::{Quat, Vec3};

use super::lower::Lowering;
use super::sequence::{ALIGNED_SCALE, ARBITRARY_SCALE, BLEND, CYCLIC, Channel, Sequence, Set, UNIFORM_SCALE};
use super::stream::{Word, float, link, slice};
use super::{rotation, vector};
use crate::model::{ModelError, Result};

/// Visibility that changes by more than this between two keys is switched, not faded.
const SWITCH: f32 = 0.995;

type Key = (f32, [f32; 4]);

impl Lowering<'_, '_> {
    pub fn animation(&mut self, sequence: &Sequence) -> Result<Animation> {
        if !(0.0..f32::INFINITY).contains(&sequence.seconds) {
            return Err(ModelError::damaged(format!(
                "one of its animations lasts {} seconds",
                sequence.seconds
            )));
        }
        self.import.spend_records(2)?;
        let mut tracks = Vec::new();
        if sequence.keys > 0 {
            self.node_tracks(sequence, &mut tracks)?;
            self.object_tracks(sequence, &mut tracks)?;
        }
        self.texture_tracks(sequence, &mut tracks)?;
        let name = self.shape.name(sequence.name)?;
        Ok(Animation { name, seconds: sequence.seconds, looping: sequence.has(CYCLIC), tracks })
    }

    fn node_tracks(&mut self, sequence: &Sequence, tracks: &mut Vec<Track>) -> Result<()> {
        let (keys, first) = (&self.shape.keys, tracks.len());
        let Sequence { translations, rotations, scales, .. } = *sequence;
        let translation = |key: &_| Vec3::from(vector(key)).extend(0.0).into();
        let factors = |&[x, y, z]: &[Word; 3]| [float(x), float(z), float(y), 0.0];
        tracks.extend(self.channel(
            sequence,
            translations,
            Property::Translation,
            keys.translations,
            translation,
        )?);
        tracks.extend(self.channel(sequence, rotations, Property::Rotation, keys.rotations, rotation)?);
        if sequence.has(BLEND) {
            tracks[first..].iter_mut().for_each(|track| put_on_top(track, &self.data.nodes[track.target]));
        }
        if sequence.has(ARBITRARY_SCALE) {
            tracks.extend(self.channel(sequence, scales, Property::Scale, keys.arbitrary_scales, factors)?);
            tracks.extend(self.channel(sequence, scales, Property::ScaleAxes, keys.scale_axes, rotation)?);
        } else if sequence.has(ALIGNED_SCALE) {
            tracks.extend(self.channel(sequence, scales, Property::Scale, keys.aligned_scales, factors)?);
        } else if sequence.has(UNIFORM_SCALE) {
            tracks.extend(
                self.channel(sequence, scales, Property::Scale, keys.uniform_scales, |&key| [float(key); 4])?,
            );
        }
        Ok(())
    }

    fn channel<T>(
        &mut self,
        sequence: &Sequence,
        channel: Channel,
        property: Property,
        table: &[T],
        value: impl Fn(&T) -> [f32; 4],
    ) -> Result<Vec<Track>> {
        let nodes = Set::union([channel.members], self.shape.nodes.len()).enumerate();
        let track = |(rank, node)| {
            let keys = self.keys(sequence, table, channel.base, rank, &value)?;
            Ok(Track::new(property, node, Interpolation::Linear, keys))
        };
        nodes.map(track).collect()
    }

    /// The keys of the member with a rank, counting from 0. A cycle ends on its first key again.
    fn keys<T>(
        &mut self,
        sequence: &Sequence,
        table: &[T],
        base: usize,
        rank: usize,
        value: impl Fn(&T) -> [f32; 4],
    ) -> Result<Vec<Key>> {
        let own =
            slice(table, base.saturating_add(rank.saturating_mul(sequence.keys)), sequence.keys, "keys")?;
        self.import.spend_records(1)?;
        self.import.spend(own.len())?;
        let intervals = own.len() - 1 + usize::from(sequence.has(CYCLIC));
        let time = |key: usize| sequence.seconds * key as f32 / intervals.max(1) as f32;
        Ok((0..=intervals).map(|key| (time(key), value(&own[key % own.len()]))).collect())
    }

    fn object_tracks(&mut self, sequence: &Sequence, tracks: &mut Vec<Track>) -> Result<()> {
        let properties = [Property::Visibility, Property::VertexFrame, Property::UvFrame];
        for (rank, object) in Set::union(sequence.objects, self.shape.objects.len()).enumerate() {
            let Some(&part) = self.part_of.get(&object) else { continue };
            for field in (0..properties.len()).filter(|&field| sequence.objects[field].contains(object)) {
                let fades = properties[field] == Property::Visibility;
                let value = |state: &[Word; 3]| {
                    [if fades { float(state[field]) } else { link(state[field]).unwrap_or(0) as f32 }; 4]
                };
                let keys =
                    self.keys(sequence, self.shape.object_states, sequence.object_base, rank, value)?;
                let keys = switch_midway(&keys, if fades { SWITCH } else { 0.0 });
                let interpolation = if fades { Interpolation::Linear } else { Interpolation::Step };
                tracks.push(Track::new(properties[field], part, interpolation, keys));
            }
        }
        Ok(())
    }

    fn texture_tracks(&mut self, sequence: &Sequence, tracks: &mut Vec<Track>) -> Result<()> {
        self.import.spend(self.palette.reels.len())?;
        for reel in self.palette.reels.iter().filter(|reel| sequence.image_lists.contains(reel.list)) {
            self.import.spend_records(reel.frames.len())?;
            // A frame still shows at the very moment that it ends.
            let starts = std::iter::once(0.0).chain(reel.frames.iter().map(|(end, _)| end.next_up()));
            let keys = starts.zip(reel.frames.iter().map(|&(_, material)| [material as f32; 4]));
            let repeat =
                reel.frames.last().map(|&(seconds, _)| Repeat { start: sequence.tool_start, seconds });
            tracks.push(Track {
                repeat,
                ..Track::new(Property::Material, reel.frames[0].1, Interpolation::Step, keys)
            });
        }
        Ok(())
    }
}

/// Makes keys that are relative to a node's rest pose absolute.
fn put_on_top(track: &mut Track, rest: &Node) {
    let turn = Quat::from_array(rest.rotation);
    for value in &mut track.values {
        *value = match track.property {
            Property::Rotation => (turn * Quat::from_array(*value)).into(),
            _ => (Vec3::from(rest.translation) + turn * Vec3::from_slice(value)).extend(0.0).into(),
        };
    }
}

/// Adds a jump halfway between neighbours that differ by more than `tolerance`.
fn switch_midway(keys: &[Key], tolerance: f32) -> Vec<Key> {
    let mut switched = vec![keys[0]];
    for &[(start, from), (end, to)] in keys.array_windows() {
        if (to[0] - from[0]).abs() > tolerance {
            switched.extend([from, to].map(|value| (start.midpoint(end), value)));
        }
        switched.push((end, to));
    }
    switched
}
