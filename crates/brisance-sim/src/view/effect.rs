//! One effect's part in a frame: which of its instances are shown, and their styles.

use brisance_effect::Facing;
use brisance_kernel::Simd;
use glam::{Quat, Vec3};

use super::batches::{Paint, Palette};
use super::bounds::Reach;
use super::lens::Lens;
use super::{Admitted, Gate, Shown};
use crate::Style;
use crate::compile::program::Programs;
use crate::language::Row;
use crate::runtime::{System, fetch_ahead};

/// A record's style is 16 bits.
const MOST_STYLES: usize = 1 << 16;

/// What the view keeps for one effect.
#[derive(Debug, Default)]
pub struct EffectView {
    /// One for each of its sprite layers.
    pub styles: Vec<Style>,
    /// Whether their records can come in any order: they only add light, and are not joined.
    pub unordered: bool,
    /// That of each group, and of them all if they are all common.
    pub group_paints: Vec<Paint>,
    pub common_paint: Paint,
    pub reach: Reach,
    /// The slots that this frame shows, and whether any with sprites is left out.
    pub shown: Vec<u32>,
    pub partly_hidden: bool,
    /// Their places in the order of depth, if the frame may need it.
    pub keys: Vec<u32>,
    /// How many records each slot has, and the shown ones in all.
    pub counts: Vec<u32>,
    pub records: usize,
    /// Whether any of its instances is between two ticks.
    pub looks_back: bool,
    /// Where its models start in the world's list.
    pub first_model: u32,
    /// Where this frame's styles for it start.
    pub first_style: u32,
}

/// What decides which instances a frame has.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub lens: &'a Lens,
    pub gate: &'a Gate<'a>,
    pub shown: Shown,
    pub may_be_ordered: bool,
}

/// A style's `up`, with its default spelt out where that is not the camera's.
pub fn explicit_up(style: &Style) -> Option<[f32; 3]> {
    style.up.or((style.facing == Facing::Across).then_some([0.0, 1.0, 0.0]))
}

impl EffectView {
    pub fn new(programs: &Programs, palette: &mut Palette, first_model: u32) -> Self {
        let sprites = programs.sprites.iter();
        let styles: Vec<_> = sprites
            .clone()
            .map(|sprite| Style { material: palette.number(&sprite.material), ..sprite.style })
            .collect();
        let groups =
            programs.groups.iter().map(|group| group.sprites.iter().map(|&sprite| styles[sprite].material));
        let paint = palette.paint(styles.iter().map(|style| style.material));
        Self {
            unordered: sprites
                .clone()
                .all(|sprite| sprite.material.is_additive() && sprite.style.ribbon.is_none()),
            group_paints: groups.map(|materials| palette.paint(materials)).collect(),
            common_paint: if palette.is_common(paint) { paint } else { Paint::Unknown },
            styles,
            first_model,
            ..Self::default()
        }
    }

    /// A count too great for a frame may saturate.
    fn count_records(&mut self, system: &System) {
        self.counts.clear();
        self.counts.resize(system.instances.slots.len(), 0);
        for sprite in system.programs.sprites.iter().filter(|sprite| system.pools[sprite.pool].len > 0) {
            let (counts, each) =
                (self.counts.iter_mut().zip(&system.pools[sprite.pool].live), sprite.records as u32);
            counts.for_each(|(count, live)| *count = count.saturating_add(live.saturating_mul(each)));
        }
    }

    /// Decides which instances are shown, within the `room` left for records, and sets the rows that their views read.
    pub fn choose(&mut self, index: usize, system: &mut System, sight: Sight, room: &mut usize, simd: Simd) {
        let Sight { lens, gate, shown, may_be_ordered } = sight;
        let (mut left, mut look_backs) = (*room, 0);
        let freezes = system.programs.freeze_unseen_after.is_some();
        self.count_records(system);
        self.keys.clear();
        self.partly_hidden = false;
        for used in 0..system.instances.used.len() {
            let slot = system.instances.used[used] as usize;
            fetch_ahead(&system.instances.slots, &system.instances.used, used, |instance| &instance.anchor);
            let instance = &system.instances.slots[slot];
            let (anchor, position) = ((instance.anchor - lens.eye).as_vec3(), instance.position - lens.eye);
            let row = system.instances.row(Row::View, slot);
            row[..3].copy_from_slice(&anchor.to_array().map(f32::to_bits));
            look_backs |= row[3];
            let admitted = gate.admits(&system.instances, slot);
            let visible = match shown {
                Shown::Only { effect, slot: only } => (effect, only) == (index, slot),
                _ if admitted != Admitted::All => {
                    // Distance alone never lets an instance freeze.
                    if admitted == Admitted::TooFar {
                        system.instances.slots[slot].unseen = 0.0;
                    }
                    self.partly_hidden = true;
                    continue;
                }
                Shown::All => true,
                // Bounds are measured only once some instance's own position is out of view.
                Shown::InView if lens.may_see(position.as_vec3(), Vec3::ZERO) => true,
                Shown::InView => {
                    let [min, max] = self.reach.of(system, simd);
                    min.x <= max.x && lens.may_see(anchor + (min + max) / 2.0, (max - min) / 2.0)
                }
            };
            if freezes && visible && !matches!(shown, Shown::Only { .. }) {
                system.instances.slots[slot].unseen = 0.0;
            }
            // The GPU's bounds are some frames old, so they can freeze an instance but must not hide it.
            let is_remote = system.is_remote(slot);
            if let Some(remote) = system.remote.as_mut().filter(|_| is_remote) {
                remote.wants_bounds |= freezes;
            }
            match self.counts[slot] as usize {
                0 if !is_remote => {}
                records if (visible || (is_remote && shown == Shown::InView)) && records <= left => {
                    self.shown.push(slot as u32);
                    if may_be_ordered {
                        self.keys.push(lens.far_to_near(position));
                    }
                    left -= records;
                }
                _ => self.partly_hidden = true,
            }
        }
        (self.records, self.looks_back) = (std::mem::replace(room, left) - left, look_backs != 0);
    }

    /// Adds the effect's styles, and a turned copy for each instance whose rotation they depend on.
    pub fn add_styles(&mut self, system: &mut System, styles: &mut Vec<Style>) {
        let fits = |styles: &Vec<Style>| styles.len() + self.styles.len() <= MOST_STYLES;
        if self.shown.is_empty() || !fits(styles) {
            return self.shown.clear();
        }
        self.first_style = styles.len() as u32;
        styles.extend(&self.styles);
        if !system.programs.sprites.iter().any(|sprite| sprite.turns_with_instance) {
            return;
        }
        for slot in self.shown.iter().map(|&slot| slot as usize) {
            let (rotation, mut first) = (system.instances.slots[slot].rotation, self.first_style);
            if rotation != Quat::IDENTITY && fits(styles) {
                let turn = |vector: [f32; 3]| (rotation * Vec3::from(vector)).to_array();
                first = styles.len() as u32;
                styles.extend(self.styles.iter().map(|&style| Style {
                    axis: style.axis.map(turn),
                    up: explicit_up(&style).map(turn),
                    ..style
                }));
            }
            system.instances.row(Row::Drawn, slot)[3] = first;
        }
    }
}
