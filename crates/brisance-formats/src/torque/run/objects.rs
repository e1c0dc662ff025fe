//! What the scripts said about each object, in order and with its places. Nothing here is interpreted.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::lowering::namesakes::Namesakes;
use crate::torque::data::Class;
use crate::{File, Location};

/// Objects are numbered in the order of their declarations.
pub type ObjectId = usize;

/// A script and those that it runs with `exec`. Within one, a name means one object.
pub type Unit = usize;

pub struct Object {
    pub name: Rc<str>,
    pub class_name: Rc<str>,
    /// `None` for the classes that have nothing to do with effects.
    pub class: Option<Class>,
    pub file: File,
    pub unit: Unit,
    /// Its first declaration.
    pub definition: Location,
    /// Whether it belongs to the set, rather than to a script that was only read to find a name.
    pub is_listed: bool,
    pub parent: Option<Parent>,
    pub steps: Vec<Step>,
    /// Its further declarations and later assignments.
    pub additions: Vec<Location>,
}

pub struct Parent {
    pub name: Location,
    /// The parent and its count of steps, if it had been declared by then.
    pub known: Option<(ObjectId, usize)>,
}

pub enum Step {
    Assign(Rc<Assignment>),
    /// The end of a declaration, where the engine validates.
    Check,
}

pub struct Assignment {
    pub field: Location,
    /// Several indices are joined by `_`. Empty if there is none.
    pub index: Rc<str>,
    pub text: Rc<str>,
    /// The value as written.
    pub at: Location,
    pub file: File,
    pub unit: Unit,
    /// The objects numbered below this had been declared.
    pub horizon: ObjectId,
    /// What gave empty text while the value was worked out.
    pub blank: Option<Box<Blank>>,
}

/// Something that has no value outside the game.
#[derive(Clone)]
pub enum Blank {
    Variable(Rc<str>, Location),
    Call(Rc<str>, Location),
}

#[derive(Default)]
pub struct Objects {
    pub all: Vec<Object>,
    /// By unit and name in lower case.
    in_unit: HashMap<(Unit, String), ObjectId>,
    namesakes: HashMap<String, Namesakes<ObjectId>>,
    /// The names that have been given as parents, in lower case.
    parents: HashSet<String>,
}

impl Objects {
    pub fn add(&mut self, object: Object) -> ObjectId {
        let (id, unit) = (self.all.len(), object.unit);
        self.parents.extend(object.parent.iter().map(|parent| parent.name.as_str().to_ascii_lowercase()));
        self.all.push(object);
        if !self.all[id].name.is_empty() && self.share(id, unit) {
            self.namesakes
                .entry(self.all[id].name.to_ascii_lowercase())
                .or_default()
                .push(&self.all[id].file, id);
        }
        id
    }

    /// Makes an object known in a unit, unless its name is taken there.
    pub fn share(&mut self, id: ObjectId, unit: Unit) -> bool {
        *self.in_unit.entry((unit, self.all[id].name.to_ascii_lowercase())).or_insert(id) == id
    }

    /// Whether any object so far might inherit from this one.
    pub fn may_have_children(&self, id: ObjectId) -> bool {
        self.parents.contains(&self.all[id].name.to_ascii_lowercase())
    }

    pub fn in_unit(&self, name: &str, unit: Unit) -> Option<ObjectId> {
        self.in_unit.get(&(unit, name.to_ascii_lowercase())).copied()
    }

    /// The accepted object of that name that is nearest to a file. Those of the set go first.
    pub fn nearest(&self, name: &str, from: &File, accept: impl Fn(ObjectId) -> bool) -> Option<ObjectId> {
        let namesakes = self.namesakes.get(&name.to_ascii_lowercase())?.near(from).map(|(_, id)| *id);
        let remoteness = |&id: &ObjectId| (!self.all[id].is_listed, remoteness(from, &self.all[id].file));
        namesakes.filter(|&id| accept(id)).min_by_key(remoteness)
    }
}

/// Orders files by folder and then by likeness of name, so that `gun.red.cs` prefers `gun.cs` to `axe.cs`.
pub fn remoteness(from: &File, to: &File) -> impl Ord + use<> {
    let shared = from.file_name().bytes().zip(to.file_name().bytes()).take_while(|(a, b)| a == b).count();
    (from.distance_to(to), std::cmp::Reverse(shared))
}
