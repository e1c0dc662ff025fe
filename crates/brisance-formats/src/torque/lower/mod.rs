//! From datablocks to effects.
//!
//! An explosion is an invisible particle, which carries the emitters of everything that it starts. Each
//! datablock becomes one layer, however many others use it. Torque's (x, y, z) is the model's (x, z, -y).

mod debris;
mod drive;
mod explosion;
mod keys;
mod launch;
mod particles;
mod props;
mod sprite;
mod timeline;
mod write;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use brisance_effect::{ColorSpace, Effect, Emitter, IndexMap, Layer};

use super::data::{Block, Class, Store};
use super::limits;
use super::paths::Wanted;
use super::run::Machine;
use super::run::objects::{Assignment, ObjectId};
use crate::lowering::text::Sharing;
use crate::{Diagnostic, Entry, File, Location};

/// The step that Torque's results are taken at, in seconds.
const TICK: f64 = 0.016;
const GRAVITY: f32 = 9.81;

/// A limit was reached, so the effect does not play.
type Built<T> = Result<T, Box<Diagnostic>>;

pub struct Lowering<'a> {
    machine: Machine<'a>,
    store: Store,
    /// Room for the layers of the effect in the making. They are too large to be moved whenever a table grows.
    workbench: IndexMap<String, Layer>,
    /// Of all effects so far.
    emitters: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(machine: Machine<'a>, store: Store) -> Self {
        Self { machine, store, workbench: IndexMap::new(), emitters: 0 }
    }

    /// Checks every datablock of the set, and adds those that can play by themselves.
    pub fn add_all(mut self) {
        let _sharing = Sharing::begin();
        for id in 0..self.machine.objects.all.len() {
            let object = &self.machine.objects.all[id];
            let Some(class) = object.class.filter(|_| object.is_listed) else { continue };
            // A game's other sounds are none of its effects' concern.
            if matches!(class, Class::Sound | Class::SoundDescription) {
                continue;
            }
            let block = self.store.get(id, &mut self.machine);
            if matches!(class, Class::Explosion | Class::Emitter | Class::Splash | Class::Node)
                && self.machine.context.has_room(&block.definition)
            {
                let entry = Builder::new(&mut self).entry(&block);
                self.machine.context.add(entry);
            }
        }
    }
}

/// What makes two uses of a datablock need different layers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Explosion(ObjectId, explosion::Setting),
    Debris(ObjectId),
    Particles(particles::Kind),
}

/// One effect in the making.
struct Builder<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    effect: Effect,
    /// In seconds.
    tick: f32,
    emitters: usize,
    names: HashMap<Role, String>,
    /// For a layer of explosions or debris, how many of those each of its particles leads to, with itself.
    offspring: HashMap<String, f32>,
    /// The explosions and debris that are being built, outermost first.
    causes: Vec<ObjectId>,
    used: HashSet<ObjectId>,
    uses: Vec<Location>,
}

impl<'l, 'a> Builder<'l, 'a> {
    fn new(lowering: &'l mut Lowering<'a>) -> Self {
        let tick = lowering.machine.context.tick().unwrap_or(TICK);
        let layers = std::mem::take(&mut lowering.workbench);
        let effect = Effect { tick, layers, color_space: ColorSpace::Stored, ..Effect::default() };
        let (names, offspring, causes, used, uses) = Default::default();
        Self { lowering, effect, tick: tick as f32, emitters: 0, names, offspring, causes, used, uses }
    }

    fn entry(mut self, block: &Block) -> Entry {
        self.block(block.id);
        let built = match block.class {
            Class::Explosion => self.lone_explosion(block),
            Class::Splash => self.splash(block),
            Class::Node => self.node(block),
            _ => self.drive(block.id, &drive::Owner::instance()),
        };
        let built = built.map_err(|error| self.report(*error));
        let name = if block.name.is_empty() { block.class.name() } else { &block.name };
        let mut workbench = std::mem::take(&mut self.effect.layers);
        let mut layers = IndexMap::with_capacity(workbench.len());
        layers.extend(workbench.drain(..));
        self.lowering.workbench = workbench;
        let effect = built.ok().map(|()| finish(Effect { layers, ..self.effect }));
        Entry::new(name, block.class.name(), block.definition.clone(), effect).using(self.uses)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.lowering.machine.context.report(diagnostic);
    }

    /// A datablock, noted with its ancestors as a part of this effect.
    fn block(&mut self, id: ObjectId) -> Rc<Block> {
        const MOST_NOTED: usize = 256;
        let Lowering { machine, store, .. } = &mut *self.lowering;
        let mut ancestor = Some(id);
        while let Some(id) = ancestor.filter(|&id| self.uses.len() < 4 * MOST_NOTED && self.used.insert(id)) {
            let object = &machine.objects.all[id];
            self.uses
                .extend([&object.definition].into_iter().chain(&object.additions).take(MOST_NOTED).cloned());
            ancestor = store.parent_of(id, machine);
        }
        store.get(id, machine)
    }

    fn file(&mut self, path: &Assignment, wanted: Wanted) -> Option<File> {
        let machine = &mut self.lowering.machine;
        machine.paths.find(&path.text, wanted, &path.file, machine.context)
    }

    /// Counts one more emitter, of a new layer or of an old one.
    fn count_emitter(&mut self, block: &Block) -> Built<()> {
        use brisance_effect::limits::{EMITTERS, LAYERS};
        (self.emitters, self.lowering.emitters) = (self.emitters + 1, self.lowering.emitters + 1);
        for (count, limit, what) in [
            (self.effect.layers.len(), LAYERS, "this effect has more layers"),
            (self.emitters, EMITTERS, "this effect has more emitters"),
            (
                self.lowering.emitters,
                limits::TOTAL_LAYERS,
                "the effects together have more layers and emitters",
            ),
        ] {
            if count > limit {
                let message = format!("{what} than the limit of {limit}");
                return Err(Box::new(Diagnostic::error("limit", block.header(), message)));
            }
        }
        Ok(())
    }

    /// Adds a layer under a name like the one wished for, and returns that.
    fn add_layer(&mut self, wish: &str, layer: Layer, block: &Block) -> Built<String> {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let stem: String = wish.chars().take(100).map(plain).collect();
        let stem = if stem.is_empty() { block.class.name().into() } else { stem };
        let mut name = stem.clone();
        for number in 2.. {
            if !self.effect.layers.contains_key(&name) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        self.effect.layers.insert(name.clone(), layer);
        self.count_emitter(block).map(|()| name)
    }

    fn add_emitter(&mut self, layer: &str, emitter: Emitter, block: &Block) -> Built<()> {
        let emitters = &mut self.effect.layers[layer].emitters;
        emitters.push(emitter);
        // The first was counted with its layer.
        if emitters.len() > 1 { self.count_emitter(block) } else { Ok(()) }
    }
}

fn finish(mut effect: Effect) -> Effect {
    for layer in effect.layers.values_mut().filter(|layer| layer.emitters.len() == 1) {
        let emitters = std::mem::take(&mut layer.emitters);
        layer.set_emitters(emitters);
    }
    effect
}
