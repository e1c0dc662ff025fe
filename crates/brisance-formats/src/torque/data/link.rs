//! Follows names to objects: in the same file, then in the set, then under the root.

use std::rc::Rc;

use super::block::Block;
use super::field::{Class, Field, Type};
use super::{Machine, Store};
use crate::torque::run::objects::{Assignment, ObjectId, Unit};
use crate::{Diagnostic, File, Location};

/// More than fit in the 255 characters that Torque allows a list.
const LONGEST_LIST: usize = 128;

/// A use of a name.
pub struct Mention<'a> {
    pub name: &'a str,
    pub at: &'a Location,
    pub file: &'a File,
    pub unit: Unit,
    /// The objects numbered below this had been declared.
    pub horizon: ObjectId,
    /// An object that cannot be meant.
    pub except: Option<ObjectId>,
}

impl Store {
    pub(super) fn link(&mut self, block: &mut Block, machine: &mut Machine) {
        let is_reference = |field: &&Field| matches!(field.kind, Type::Reference(_) | Type::References(_));
        let mut fields: Vec<_> = block.class.fields().iter().filter(is_reference).collect();
        fields.sort_by_key(|field| field.name);
        for field in fields {
            for index in 0..field.greatest_length() {
                let Some(origin) = block.origin(field.name, index) else { continue };
                let targets = self.targets(origin, field.kind, machine);
                block.links.push(((field.name, index), targets));
            }
        }
        if let Some(first) = &block.first_particles {
            block.blends_like =
                self.targets(first, Type::References(Class::Particle), machine).first().copied();
        }
    }

    fn targets(&mut self, origin: &Rc<Assignment>, kind: Type, machine: &mut Machine) -> Rc<[ObjectId]> {
        if let Some(targets) = self.targets.get(&Rc::as_ptr(origin)) {
            return targets.clone();
        }
        let (class, names): (_, Vec<_>) = match kind {
            Type::References(class) => (class, origin.text.split_whitespace().take(LONGEST_LIST).collect()),
            Type::Reference(class) => (class, vec![origin.text.trim()]),
            _ => return Rc::default(),
        };
        if origin.text.len() > 255 && names.len() > 1 {
            let message = "this list has more than 255 characters, so Torque refuses the datablock";
            self.notes.push(Diagnostic::warning("invalid-value", origin.at.clone(), message));
        }
        let (at, file, unit, horizon) = (&origin.at, &origin.file, origin.unit, origin.horizon);
        let names = names.into_iter().filter(|name| !matches!(*name, "" | "0" | "-1"));
        let find = |name| self.find(&Mention { name, at, file, unit, horizon, except: None }, class, machine);
        let targets: Rc<[_]> = names.filter_map(find).collect();
        self.targets.insert(Rc::as_ptr(origin), targets.clone());
        targets
    }

    /// The object of a class that a name means. If there is none, that is reported.
    pub(super) fn find(
        &mut self,
        mention: &Mention,
        class: Class,
        machine: &mut Machine,
    ) -> Option<ObjectId> {
        let Mention { name, at, file, .. } = *mention;
        if let Some(id) = machine.objects.in_unit(name, mention.unit).filter(|&id| Some(id) != mention.except)
        {
            let object = &machine.objects.all[id];
            if object.class != Some(class) {
                let message = format!("`{name}` is a {}, not a {}", object.class_name, class.name());
                self.notes.push(Diagnostic::warning("wrong-class", at.clone(), message));
                return None;
            }
            if id >= mention.horizon {
                let message = format!("`{name}` is used before it is declared");
                let warning = Diagnostic::warning("forward-reference", at.clone(), message);
                self.notes
                    .push(warning.with_help("it plays here, but Torque would find nothing: move it up"));
            }
            return Some(id);
        }
        loop {
            let objects = &machine.objects;
            let fits = |id: ObjectId| objects.all[id].class == Some(class) && Some(id) != mention.except;
            let found = objects.nearest(name, file, fits);
            if found.is_some() || self.is_provisional {
                return found;
            }
            if !machine.borrow(name, file) {
                break;
            }
        }
        let message = format!("the {} `{name}` was not found", class.name());
        let recent =
            machine.context.affordable(machine.objects.all[..mention.horizon].iter().rev().take(500));
        let known = recent.filter(|object| object.class == Some(class)).map(|object| &*object.name);
        let warning = Diagnostic::warning("missing-datablock", at.clone(), message).suggesting(name, known);
        machine.context.report_unresolved(warning);
        None
    }
}
