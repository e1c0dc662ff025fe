//! What the declarations mean: typed values, inherited, checked and rounded as the engine does it.

mod assign;
mod block;
mod check;
mod field;
mod link;
mod network;
mod slots;
mod tables;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use block::Block;
pub use field::Class;

use super::run::Machine;
use super::run::objects::{Assignment, ObjectId, Step};
use super::script::value;
use super::{Profile, limits};
use crate::{Diagnostic, File};
use link::Mention;
use slots::Slots;

/// Diagnostics on their way to the user.
#[derive(Default)]
pub struct Notes {
    pending: Vec<Diagnostic>,
    /// The help for each unknown field of a class in a profile. Real files repeat their slips hundreds of times.
    suggestions: HashMap<(Class, Profile, String), Option<String>>,
}

impl Notes {
    fn push(&mut self, diagnostic: Diagnostic) {
        self.pending.push(diagnostic);
    }

    fn extend(&mut self, diagnostic: Option<Diagnostic>) {
        self.pending.extend(diagnostic);
    }
}

/// Works out blocks when they are first wanted.
#[derive(Default)]
pub struct Store {
    is_exact: bool,
    /// Whether scripts are still running, so that names may yet be declared.
    is_provisional: bool,
    /// Objects as they were after some of their steps.
    states: BTreeMap<(ObjectId, usize), Rc<Block>>,
    finished: HashMap<ObjectId, Rc<Block>>,
    /// The children whose parents are being worked out.
    waiting: Vec<ObjectId>,
    targets: HashMap<*const Assignment, Rc<[ObjectId]>>,
    notes: Notes,
    steps_taken: usize,
}

impl Store {
    pub fn new(is_exact: bool) -> Self {
        Self { is_exact, ..Self::default() }
    }

    /// An object as it plays, with all its faults reported. It must be of a [`Class`].
    pub fn get(&mut self, id: ObjectId, machine: &mut Machine) -> Rc<Block> {
        if let Some(block) = self.finished.get(&id) {
            return block.clone();
        }
        let steps = machine.objects.all[id].steps.len();
        let state = self.state(id, steps, machine);
        if !machine.objects.may_have_children(id) {
            self.states.remove(&(id, steps));
        }
        let mut block = Rc::unwrap_or_clone(state);
        self.link(&mut block, machine);
        if !self.is_exact {
            network::send(&mut block, &mut self.notes);
        }
        self.notes.pending.drain(..).for_each(|note| machine.context.report(note));
        self.finished.entry(id).or_insert(block.into_shared()).clone()
    }

    /// The parent that an object was found to have.
    pub fn parent_of(&mut self, id: ObjectId, machine: &mut Machine) -> Option<ObjectId> {
        match self.finished.get(&id) {
            Some(block) => block.parent,
            None => self.state(id, machine.objects.all[id].steps.len(), machine).parent,
        }
    }

    /// An object after some of its steps.
    fn state(&mut self, id: ObjectId, steps: usize, machine: &mut Machine) -> Rc<Block> {
        let (taken, mut block) = match self.states.range((id, 0)..=(id, steps)).next_back() {
            Some((&(_, taken), block)) if taken == steps => return block.clone(),
            Some((&(_, taken), block)) => (taken, Block::clone(block)),
            None => (0, self.inherit(id, machine)),
        };
        for (number, step) in (taken..).zip(&machine.objects.all[id].steps[taken..steps]) {
            self.steps_taken += 1;
            match step {
                Step::Assign(assignment) => assign::assign(&mut block, assignment, &mut self.notes),
                Step::Check => check::check(&mut block, &mut self.notes),
            }
            // So that no child of an object with very many steps has to go through them all again.
            if number % 256 == 255 {
                self.states.insert((id, number + 1), Rc::new(block.clone()));
            }
        }
        self.states.entry((id, steps)).or_insert(block.into_shared()).clone()
    }

    /// An object before its first step.
    fn inherit(&mut self, id: ObjectId, machine: &mut Machine) -> Block {
        let object = &machine.objects.all[id];
        let mut block = Block {
            id,
            name: object.name.clone(),
            class: object.class.expect("only objects of effect classes are worked out"),
            profile: machine.profiles.of(&object.file),
            definition: object.definition.clone(),
            parent: None,
            slots: Slots::default(),
            links: Vec::new(),
            first_particles: None,
            blends_like: None,
        };
        let Some(parent) = &object.parent else { return block };
        let (at, known, file, unit) = (parent.name.clone(), parent.known, object.file.clone(), object.unit);
        let mention =
            Mention { name: at.as_str(), at: &at, file: &file, unit, horizon: id, except: Some(id) };
        let Some(parent) = self.find(&mention, block.class, machine) else { return block };
        let steps = known.map_or(machine.objects.all[parent].steps.len(), |(_, steps)| steps);
        if self.waiting.contains(&parent) {
            let message = format!("`{}` and `{}` inherit from each other", block.name, at.as_str());
            self.notes.push(Diagnostic::warning("cycle", at, message).with_help("this parent is ignored"));
        } else if self.waiting.len() >= limits::ANCESTORS {
            let message = format!("the chain of parents is longer than the limit of {}", limits::ANCESTORS);
            self.notes.push(Diagnostic::error("limit", at, message));
        } else {
            self.waiting.push(id);
            let inherited = self.state(parent, steps, machine);
            self.waiting.pop();
            block.parent = Some(parent);
            (block.slots, block.first_particles) =
                (inherited.slots.clone(), inherited.first_particles.clone());
        }
        block
    }
}

/// Whether assigning a field of this name to an unknown object might change an effect.
pub fn is_effect_field(name: &str) -> bool {
    [Class::Particle, Class::Emitter, Class::Explosion, Class::Debris]
        .iter()
        .any(|class| class.field(name).is_some())
}

/// What a running script reads from a field, and the steps that it took to find out.
pub fn read_field(
    machine: &mut Machine,
    id: ObjectId,
    name: &str,
    index: &str,
    from: &File,
) -> (Rc<str>, usize) {
    let object = &machine.objects.all[id];
    let Some(field) = object.class.and_then(|class| class.field(name)).filter(|field| field.kind.width() > 0)
    else {
        return read_text(machine, id, name, index, from);
    };
    let mut store = Store { is_provisional: true, ..Store::default() };

    let block = store.state(id, object.steps.len(), machine);
    let index = (value::integer(index) as usize).min(field.length(block.profile) - 1);
    const COST_OF_A_STEP: usize = 8;
    (block::show(field, block.numbers(field.name, index)).into(), store.steps_taken * COST_OF_A_STEP)
}

/// The text last assigned to a field that has no type, in an object or its ancestors.
fn read_text(machine: &Machine, mut id: ObjectId, name: &str, index: &str, from: &File) -> (Rc<str>, usize) {
    let (objects, mut work) = (&machine.objects, 0);
    let mut steps = objects.all[id].steps.len();
    for _ in 0..limits::ANCESTORS {
        for step in objects.all[id].steps[..steps].iter().rev() {
            work += 1;
            if let Step::Assign(assignment) = step
                && assignment.field.as_str().eq_ignore_ascii_case(name)
                && assignment
                    .index
                    .trim_start_matches('0')
                    .eq_ignore_ascii_case(index.trim_start_matches('0'))
            {
                return (assignment.text.clone(), work);
            }
        }
        let Some(parent) = &objects.all[id].parent else { break };
        let elsewhere = || objects.nearest(parent.name.as_str(), from, |other| other != id);
        let Some(next) = parent.known.or_else(|| elsewhere().map(|id| (id, objects.all[id].steps.len())))
        else {
            break;
        };
        (id, steps) = next;
    }
    ("".into(), work)
}
