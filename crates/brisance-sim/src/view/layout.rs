//! Where each instance's sprites go in a frame.

use std::ops::Range;

use brisance_effect::Order;

use super::batches::{Paint, Run};
use super::effect::EffectView;
use super::sort::Sorter;
use crate::compile::program::{Group, Joints};
use crate::offload::RemoteLayer;
use crate::runtime::System;

/// The cursor of an instance that is not shown. However far it counts, either way, it stays beyond any frame.
const HIDDEN: u32 = RemoteLayer::HIDDEN;

/// The sprites of one group of one instance, which need more work once they are in place.
#[derive(Clone, Debug)]
pub struct Arrangement {
    pub sprites: Range<usize>,
    /// Whether they must be sorted by key.
    pub keyed: bool,
    pub joints: Joints,
}

/// Where a layer's records go.
#[derive(Debug, Default)]
pub struct Destination {
    /// Where they start if they stay together, in the pool's order.
    pub together: Option<usize>,
    /// Otherwise, for each slot, where its next one goes or, on the GPU, the number of its run there.
    pub cursors: Vec<u32>,
    /// Whether each goes before the last, rather than after it.
    pub backwards: bool,
}

/// A shown instance. All that the walk from far to near reads of most is here, since that walk jumps among effects.
#[derive(Clone, Copy, Debug)]
struct Entry {
    effect: u32,
    slot: u32,
    /// How many records it has and, after the walk, where they start.
    records: u32,
    /// That of all of them, if they need not be told apart, and whether it is common.
    paint: Paint,
    mixes: bool,
}

#[derive(Debug, Default)]
pub struct Layout {
    /// How many sprites the frame has.
    pub len: usize,
    /// In the frame's order. None is empty, unless it is on the GPU.
    pub runs: Vec<Run>,
    pub arrangements: Vec<Arrangement>,
    /// For each effect, for each of its sprite layers.
    pub destinations: Vec<Vec<Destination>>,
    /// Effect by effect.
    entries: Vec<Entry>,
    keys: Vec<u32>,
    sorter: Sorter,
    pub ordered: bool,
    /// See [`RemoteFrame`](crate::offload::RemoteFrame).
    pub remote_runs: Vec<u32>,
}

impl Layout {
    pub fn plan(&mut self, effects: &[EffectView], systems: &[System]) {
        self.len = 0;
        self.runs.clear();
        self.arrangements.clear();
        self.remote_runs.clear();
        self.entries.clear();
        self.keys.clear();
        self.destinations.resize_with(effects.len(), Vec::new);
        self.ordered = effects.iter().any(|effect| !effect.unordered && !effect.shown.is_empty());
        let shown =
            effects.iter().zip(systems).enumerate().filter(|(_, (effect, _))| !effect.shown.is_empty());
        for (index, (effect, system)) in shown.clone() {
            self.clear_destinations(index, effect, system);
            match self.ordered {
                true => self.enter(index, effect, system),
                false => self.plan_by_layer(index, effect, system),
            }
        }
        if self.ordered {
            self.walk_far_to_near(effects, systems);
            shown.fold(0, |first, (index, (effect, system))| {
                self.plan_by_instance(index, effect, system, first)
            });
        }
    }

    fn clear_destinations(&mut self, index: usize, effect: &EffectView, system: &System) {
        self.destinations[index].resize_with(effect.styles.len(), Destination::default);
        for (destination, sprite) in self.destinations[index].iter_mut().zip(&system.programs.sprites) {
            (destination.together, destination.backwards) = (None, false);
            destination.cursors.clear();
            let is_scattered = (self.ordered || effect.partly_hidden) && system.pools[sprite.pool].len > 0;
            if is_scattered || system.remote.is_some() {
                destination.cursors.resize(system.instances.slots.len(), HIDDEN);
            }
        }
    }

    fn plan_by_layer(&mut self, index: usize, effect: &EffectView, system: &System) {
        for ((sprite, style), destination) in
            system.programs.sprites.iter().zip(&effect.styles).zip(&mut self.destinations[index])
        {
            let (pool, start) = (&system.pools[sprite.pool], self.len);
            if (effect.partly_hidden && pool.len > 0) || system.is_resident(sprite.pool) {
                for &slot in &effect.shown {
                    destination.cursors[slot as usize] = self.len as u32;
                    self.len += pool.live[slot as usize] as usize;
                }
            } else {
                destination.together = Some(start);
                self.len += pool.len;
            }
            let run =
                Run { len: (self.len - start) as u32, paint: Paint::One(style.material), remote: false };
            if run.len > 0 {
                self.runs.push(run);
            }
        }
    }

    fn enter(&mut self, index: usize, effect: &EffectView, system: &System) {
        let (paint, mixes) = match (effect.common_paint, &effect.group_paints[..]) {
            _ if system.remote.is_some() => (Paint::Unknown, false),
            (Paint::Unknown, &[only]) => (only, false),
            (paint, _) => (paint, paint != Paint::Unknown),
        };
        let entry = |&slot: &u32| Entry {
            effect: index as u32,
            slot,
            records: effect.counts[slot as usize],
            paint,
            mixes,
        };
        self.entries.extend(effect.shown.iter().map(entry));
        self.keys.extend_from_slice(&effect.keys);
    }

    /// Finds where each instance starts, and the frame's runs.
    fn walk_far_to_near(&mut self, effects: &[EffectView], systems: &[System]) {
        let mut last_mixes = false;
        for at in self.sorter.order(&self.keys) {
            let Entry { effect: index, slot, records, paint, mixes } = self.entries[at];
            self.entries[at].records = self.len as u32;
            let joins_last = std::mem::replace(&mut last_mixes, mixes) && mixes;
            if paint != Paint::Unknown {
                match self.runs.last_mut().filter(|_| joins_last) {
                    Some(last) if last.paint == paint => last.len += records,
                    Some(last) => (last.len, last.paint) = (last.len + records, Paint::Mixed),
                    None => self.runs.push(Run { len: records, paint, remote: false }),
                }
                self.len += records as usize;
                continue;
            }
            let (index, slot) = (index as usize, slot as usize);
            let system = &systems[index];
            for (group, &paint) in system.programs.groups.iter().zip(&effects[index].group_paints) {
                let (len, is_resident) = (system.group_records(group, slot), system.has_on_gpu(group));
                let remote = is_resident && system.is_remote(slot);
                if remote {
                    let (number, destinations) =
                        (self.remote_runs.len() as u32, &mut self.destinations[index]);
                    group.sprites.iter().for_each(|&sprite| destinations[sprite].cursors[slot] = number);
                    self.remote_runs.push(self.len as u32);
                }
                if len > 0 || remote {
                    self.runs.push(Run { len, paint, remote });
                }
                self.len += len as usize;
            }
        }
    }

    /// Shares out the room of each of an effect's instances, whose entries start at `first`. Returns where they end.
    fn plan_by_instance(
        &mut self,
        index: usize,
        effect: &EffectView,
        system: &System,
        first: usize,
    ) -> usize {
        let entries = &mut self.entries[first..first + effect.shown.len()];
        for group in &system.programs.groups {
            let keyed = group.is_keyed() && !effect.unordered;
            let backwards = group.order == Order::NewestFirst && !keyed && !effect.unordered;
            if keyed || group.joints != Joints::None {
                for &Entry { slot, records: start, .. } in &*entries {
                    let sprites =
                        start as usize..(start + system.group_records(group, slot as usize)) as usize;
                    let keyed = keyed && (sprites.len() > 1 || group.joints != Joints::None);
                    if keyed || group.joints != Joints::None {
                        self.arrangements.push(Arrangement { sprites, keyed, joints: group.joints });
                    }
                }
            }
            for &sprite in &group.sprites {
                let (destination, sprite) =
                    (&mut self.destinations[index][sprite], &system.programs.sprites[sprite]);
                let pool = &system.pools[sprite.pool];
                destination.backwards = backwards;
                if pool.len == 0 {
                    continue;
                }
                destination.together = (entries.len() == 1 && !effect.partly_hidden && !backwards)
                    .then_some(entries[0].records as usize);
                for Entry { slot, records: start, .. } in &mut *entries {
                    let records = pool.live[*slot as usize] * sprite.records as u32;
                    destination.cursors[*slot as usize] =
                        *start + if backwards { records.saturating_sub(1) } else { 0 };
                    *start += records;
                }
            }
        }
        first + entries.len()
    }
}

impl System {
    /// A shown instance's, which fit in a frame.
    #[inline]
    fn group_records(&self, group: &Group, slot: usize) -> u32 {
        let sprites = group.sprites.iter().map(|&sprite| &self.programs.sprites[sprite]);
        sprites.map(|sprite| self.pools[sprite.pool].live[slot] * sprite.records as u32).sum()
    }

    fn has_on_gpu(&self, group: &Group) -> bool {
        self.remote.is_some() && self.is_resident(self.programs.sprites[group.sprites[0]].pool)
    }
}
