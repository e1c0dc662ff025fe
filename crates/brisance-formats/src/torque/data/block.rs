//! The values of one object's fields, each with the assignment that it came from.

use std::rc::Rc;

use glam::Vec3;

use super::field::{Class, Field};
use super::slots::{Key, Slot, Slots};
use crate::torque::run::objects::{Assignment, ObjectId};
use crate::torque::script::value::print;
use crate::torque::{Profile, limits};
use crate::{Diagnostic, Location};

#[derive(Clone)]
pub struct Block {
    pub id: ObjectId,
    pub name: Rc<str>,
    pub class: Class,
    pub profile: Profile,
    pub definition: Location,
    pub parent: Option<ObjectId>,
    /// What is absent has its default.
    pub(super) slots: Slots,
    /// What its references lead to, once the load is complete.
    pub(super) links: Vec<(Key, Rc<[ObjectId]>)>,
    /// An emitter's `particles` when it or an ancestor was first checked, which fixed its blending.
    pub(super) first_particles: Option<Rc<Assignment>>,
    /// The particle that those start with.
    pub blends_like: Option<ObjectId>,
}

impl Block {
    /// The reader asks only for names that its tables have.
    pub(super) fn field(&self, name: &str) -> &'static Field {
        self.class.field(name).expect("the class has the field")
    }

    pub(super) fn slot(&mut self, field: &Field, index: usize) -> &mut Slot {
        let unset = || Slot { numbers: field.default_numbers(self.profile, index), ..Slot::default() };
        self.slots.get_or_insert_with((field.name, index), unset)
    }

    pub fn numbers(&self, name: &'static str, index: usize) -> [f64; 4] {
        let default = || self.field(name).default_numbers(self.profile, index);
        self.slots.get((name, index)).map_or_else(default, |slot| slot.numbers)
    }

    /// The same, for a field that has been looked up.
    pub(super) fn numbers_of(&self, field: &Field, index: usize) -> [f64; 4] {
        let default = || field.default_numbers(self.profile, index);
        self.slots.get((field.name, index)).map_or_else(default, |slot| slot.numbers)
    }

    pub fn length(&self, name: &'static str) -> usize {
        self.field(name).length(self.profile)
    }

    pub fn number_at(&self, name: &'static str, index: usize) -> f32 {
        self.numbers(name, index)[0] as f32
    }

    pub fn number(&self, name: &'static str) -> f32 {
        self.number_at(name, 0)
    }

    pub fn flag(&self, name: &'static str) -> bool {
        self.number(name) != 0.0
    }

    pub fn vector_at(&self, name: &'static str, index: usize) -> Vec3 {
        Vec3::from_slice(&self.numbers(name, index).map(|number| number as f32))
    }

    pub fn vector(&self, name: &'static str) -> Vec3 {
        self.vector_at(name, 0)
    }

    /// The assignment that set a slot, here or in an ancestor.
    pub fn origin(&self, name: &'static str, index: usize) -> Option<&Rc<Assignment>> {
        self.slots.get((name, index))?.origin.as_ref()
    }

    /// The same, unless its text is empty.
    pub fn text(&self, name: &'static str, index: usize) -> Option<&Assignment> {
        self.origin(name, index).map(Rc::as_ref).filter(|origin| !origin.text.trim().is_empty())
    }

    /// What an array of references leads to, each with its index.
    pub fn links(&self, name: &'static str) -> impl Iterator<Item = (usize, ObjectId)> {
        let slots = self.links.iter().filter(move |(key, _)| key.0 == name);
        slots.flat_map(|&((_, index), ref targets)| targets.iter().map(move |&id| (index, id)))
    }

    pub fn link(&self, name: &'static str) -> Option<ObjectId> {
        self.links(name).next().map(|(_, id)| id)
    }

    /// Where a slot's value is written, or else the start of the block.
    pub fn at(&self, name: &'static str, index: usize) -> Location {
        self.origin(name, index).map_or_else(|| self.header(), |origin| origin.at.clone())
    }

    /// The declaration, up to its fields.
    pub fn header(&self) -> Location {
        let (start, text) = (self.definition.span().start, self.definition.as_str());
        let text = &text[..text.floor_char_boundary(limits::NAME_BYTES)];
        self.definition.text().at(start..start + text.find(['{', '\r', '\n']).unwrap_or(text.len()))
    }

    /// For keeping until the end of the load.
    pub(super) fn into_shared(mut self) -> Rc<Self> {
        self.slots.shrink_to_fit();
        Rc::new(self)
    }

    /// Names a slot in a message.
    pub(super) fn label(&self, field: &Field, index: usize) -> String {
        let index = if field.length(self.profile) > 1 { format!("[{index}]") } else { String::new() };
        format!("`{}{index}` of `{}`", field.name, self.name)
    }

    /// A warning that a slot plays with other numbers than it had, and why.
    pub(super) fn changed(
        &self,
        code: &'static str,
        (field, index): (&Field, usize),
        before: [f64; 4],
        reason: &str,
    ) -> Diagnostic {
        let (was, is) = (show(field, before), show(field, self.numbers(field.name, index)));
        let message = format!("{} is {was}, {reason}; it plays as {is}", self.label(field, index));
        Diagnostic::warning(code, self.at(field.name, index), message)
    }
}

/// A value as a script would read it.
pub(super) fn show(field: &Field, numbers: [f64; 4]) -> String {
    let show = |&number: &f64| match number.fract() == 0.0 && number.abs() < 1e10 {
        true => (number + 0.0).to_string(),
        false => print(number),
    };
    numbers[..field.kind.width()].iter().map(show).collect::<Vec<_>>().join(" ")
}
