//! From the world to a frame: culling, ordering and writing records.

mod bounds;
mod layout;
mod sort;
mod write;

use std::sync::Arc;

use brisance_effect::Facing;
use brisance_kernel::{Simd, StandardFloats};
use glam::{DVec3, Quat, Vec3};

pub use bounds::Bounds;
use bounds::Reach;
use layout::Layout;
use write::Writer;

use crate::compile::program::Programs;
use crate::language::Row;
use crate::runtime::{System, Workers};
use crate::{Camera, Frame, Material, Style};

/// Which instances a frame has.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    All,
    InView,
    Only { effect: usize, slot: usize },
}

/// What the view keeps for one effect.
#[derive(Debug, Default)]
struct EffectView {
    /// One for each of its sprite layers.
    styles: Vec<Style>,
    /// Whether all of those only add light.
    additive: bool,
    reach: Reach,
    /// The slots that this frame shows, and whether any with sprites is left out.
    shown: Vec<u32>,
    partly_hidden: bool,
    /// Where this frame's styles for it start.
    first_style: u32,
}

/// The memory of frames, which is reused from each to the next.
#[derive(Debug, Default)]
pub struct View {
    effects: Vec<EffectView>,
    materials: Vec<Arc<Material>>,
    /// For each material, [`Material::is_common`].
    common: Vec<bool>,
    styles: Vec<Style>,
    layout: Layout,
    writer: Writer,
}

/// A record's style is 16 bits.
const MOST_STYLES: usize = 1 << 16;

impl View {
    pub fn add(&mut self, programs: &Programs) {
        let mut style = |style: Style, material: &Arc<Material>| {
            let index = self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
                self.materials.push(material.clone());
                self.common.push(material.is_common());
                self.materials.len() - 1
            });
            Style { material: index as u32, ..style }
        };
        let styles = programs.sprites.iter().map(|sprite| style(sprite.style, &sprite.material)).collect();
        let additive = programs.sprites.iter().all(|sprite| sprite.material.is_additive());
        self.effects.push(EffectView { styles, additive, ..EffectView::default() });
    }

    pub fn bounds(&mut self, effect: usize, system: &System, slot: usize, simd: Simd) -> Option<Bounds> {
        let (anchor, _floats) = (system.instances.slots[slot].anchor, StandardFloats::enter());
        let [min, max] =
            self.effects[effect].reach.of(system, simd).map(|corner| (anchor + corner.as_dvec3()).into());
        has_sprites(system, slot).then_some(Bounds { min, max })
    }

    pub fn frame(
        &mut self,
        systems: &mut [System],
        workers: &mut Workers,
        camera: &Camera,
        time: f64,
        shown: Shown,
    ) -> Frame<'_> {
        let _floats = StandardFloats::enter();
        self.styles.clear();
        for (index, (effect, system)) in self.effects.iter_mut().zip(&mut *systems).enumerate() {
            effect.shown.clear();
            if !system.instances.used.is_empty() {
                system.purge(workers.simd());
                effect.choose(index, system, camera, shown, workers.simd());
                effect.add_styles(system, &mut self.styles);
            }
        }
        self.layout.plan(&self.effects, systems, camera);
        self.writer.write(&self.effects, systems, &mut self.layout, workers, camera);
        let sprites = self.writer.sprites(self.layout.len);
        let batches = self.layout.batches(sprites, &self.styles, &self.materials, &self.common);
        Frame { camera: *camera, time, batches, sprites, styles: &self.styles, materials: &self.materials }
    }
}

fn has_sprites(system: &System, slot: usize) -> bool {
    system.programs.sprites.iter().any(|sprite| system.pools[sprite.pool].live[slot] > 0)
}

impl EffectView {
    /// Decides which instances are shown, and sets the rows that their views read.
    fn choose(&mut self, index: usize, system: &mut System, camera: &Camera, shown: Shown, simd: Simd) {
        let (eye, may_see) = (DVec3::from(camera.position), camera.may_see());
        self.partly_hidden = false;
        for used in 0..system.instances.used.len() {
            let slot = system.instances.used[used] as usize;
            let instance = &system.instances.slots[slot];
            let (anchor, look_back) = ((instance.anchor - eye).as_vec3(), instance.clock.look_back());
            let visible = match shown {
                Shown::All => true,
                Shown::Only { effect, slot: only } => (effect, only) == (index, slot),
                // Bounds are measured only once some instance's own position is out of view.
                Shown::InView if may_see((instance.position - eye).as_vec3(), Vec3::ZERO) => true,
                Shown::InView => {
                    let [min, max] = self.reach.of(system, simd);
                    min.x <= max.x && may_see(anchor + (min + max) / 2.0, (max - min) / 2.0)
                }
            };
            *system.instances.row(Row::View, slot) = anchor.extend(look_back).to_array().map(f32::to_bits);
            if visible && !matches!(shown, Shown::Only { .. }) {
                system.instances.slots[slot].unseen = 0.0;
            }
            if has_sprites(system, slot) {
                self.shown.extend(visible.then_some(slot as u32));
                self.partly_hidden |= !visible;
            }
        }
    }

    /// Adds the effect's styles, and a turned copy for each instance whose rotation they depend on.
    fn add_styles(&mut self, system: &mut System, styles: &mut Vec<Style>) {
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
                styles.extend(self.styles.iter().map(|&style| {
                    let up = style.up.or((style.facing == Facing::Across).then_some([0.0, 1.0, 0.0]));
                    Style { axis: style.axis.map(turn), up: up.map(turn), ..style }
                }));
            }
            system.instances.row(Row::Drawn, slot)[3] = first;
        }
    }
}
