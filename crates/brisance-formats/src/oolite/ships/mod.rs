//! The ships of `shipdata.plist`, each as an effect that plays its list of explosions.

mod inherit;
mod keys;

use brisance_effect::{Effect, IndexMap};

use super::catalog::{Catalogs, Definition};
use super::explosions::Explosions;
use super::lower::{self, Builtin, Sizing};
use super::plist::quoted;
use super::{Detail, cloud, limits};
use crate::{Context, Diagnostic, Entry, Location};
use keys::{List, Overrides, Ship};

pub fn add_entries<'a>(catalogs: &'a Catalogs<'a>, explosions: &mut Explosions<'a>, context: &mut Context) {
    let overrides = Overrides::merge(&catalogs.overrides, context);
    let ships: Vec<_> =
        catalogs.ships.iter().map(|definition| Ship::read(definition, &overrides, context)).collect();
    let lists = inherit::resolve(&catalogs.ships, &ships, context);
    let mut builder = Builder { explosions, members: 0 };
    for ((definition, ship), list) in catalogs.ships.iter().zip(&ships).zip(lists) {
        let Definition { pair, script } = definition;
        let is_template = ship.as_ref().is_some_and(|ship| ship.is_template);
        match list.filter(|_| !is_template) {
            _ if !script.is_in_set => {}
            Some(_) if !context.has_room(&pair.key_at) => {}
            Some(list) => {
                let mut uses: Vec<_> = list.iter().flat_map(|list| &list.written).cloned().collect();
                let effect = builder.effect(definition, list, &mut uses, context);
                context.add(Entry::new(&pair.key, "ship", pair.extent(), effect).using(uses));
            }
            None if pair.is_broken() => context.add(Entry::new(&pair.key, "ship", pair.extent(), None)),
            None => context.set_aside(pair.extent()),
        }
    }
}

struct Builder<'a, 'b> {
    explosions: &'b mut Explosions<'a>,
    /// Of all ships so far.
    members: usize,
}

impl<'a> Builder<'a, '_> {
    fn effect(
        &mut self,
        ship: &Definition<'a>,
        list: Option<&List>,
        uses: &mut Vec<Location>,
        context: &mut Context,
    ) -> Option<Effect> {
        let implied = |names: &[&'static str]| names.iter().map(|&name| (name, &ship.pair.key_at)).collect();
        let members: Vec<_> = match list.and_then(|list| list.members.as_ref()) {
            _ if self.explosions.detail == Detail::Minimum => implied(&Builtin::ALL.map(Builtin::name)),
            Some(members) => {
                members.iter().take(limits::LIST + 1).map(|(name, at)| (name.as_str(), at)).collect()
            }
            None => implied(&[cloud::DEFAULT_NAME, Builtin::Flash.name()]),
        };
        self.members += members.len();
        let excess = if members.len() > limits::LIST {
            Some(format!("{} has more explosions than the limit of {}", quoted(&ship.pair.key), limits::LIST))
        } else {
            (self.members > limits::TOTAL_LIST).then(|| {
                format!("the ships together have more explosions than the limit of {}", limits::TOTAL_LIST)
            })
        };
        if let Some(message) = excess {
            context.report(Diagnostic::error("limit", ship.pair.key_at.clone(), message));
            return None;
        }
        let mut layers = IndexMap::new();
        for (name, at) in members {
            let (layer, definition) = self.explosions.member(name, at, ship.script, context);
            uses.extend(definition);
            // Random numbers follow a layer's name, so a repeat is a cloud of its own.
            let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
            let mut names =
                std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
            layers.insert(names.find(|name| !layers.contains_key(name))?, layer);
        }
        Some(lower::effect(layers, Sizing::ByRadius, context.tick()))
    }
}

/// In bytes. Every ship that inherits a list has its own copy of the names.
const LONGEST_NAME: usize = 200;
