//! Explosions by name: as effects of their own, and as layers of ships.

use std::collections::HashMap;

use brisance_effect::Layer;

use super::Detail;
use super::catalog::Catalog;
use super::cloud::{self, Cloud};
use super::lower::{self, Builtin, Sizing};
use super::packs::Script;
use super::plist::quoted;
use super::textures::Textures;
use crate::{Context, Diagnostic, Entry, Location};

/// Advice for a name that may be the game's own.
pub const ADD_THE_GAME: &str = "if it is the game's or another pack's, add that with `--assets DIR`";

pub struct Explosions<'a> {
    catalog: &'a Catalog<'a>,
    textures: Textures,
    pub detail: Detail,
    /// Thousands of ships share a few explosions.
    layers: HashMap<Meaning, Layer>,
}

/// What a name in a ship's list stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Builtin(Builtin),
    /// The catalog's entry of this number.
    Defined(usize),
    /// The default explosion, where the game's data is absent.
    OfTheGame,
    Undefined,
}

impl<'a> Explosions<'a> {
    pub fn new(catalog: &'a Catalog<'a>, textures: Textures, detail: Detail) -> Self {
        Self { catalog, textures, detail, layers: HashMap::new() }
    }

    /// Adds an effect for each of the set's entries.
    pub fn add_entries(&self, context: &mut Context) {
        let own = self.catalog.iter().enumerate().filter(|(_, definition)| definition.script.is_in_set);
        for (index, definition) in own {
            if !context.has_room(&definition.pair.key_at) {
                break;
            }
            let (pair, builtin) = (&definition.pair, Builtin::from_name(&definition.pair.key));
            if builtin.is_some() && pair.keys().is_some_and(|keys| !keys.is_empty()) {
                let message = format!("`{}` is built into the game, so these keys are ignored", pair.key);
                context.report(
                    Diagnostic::warning("ignored", pair.key_at.clone(), message)
                        .with_help("choose another name"),
                );
            }
            let (meaning, name, sizing) = match builtin {
                Some(builtin) => (Meaning::Builtin(builtin), builtin.name(), Sizing::ByRadius),
                None => (Meaning::Defined(index), "cloud", Sizing::ByRadiusOrDamage),
            };
            let effect = (!pair.is_broken()).then(|| {
                let layer = self.lower(meaning, sizing, &pair.key_at, context);
                lower::effect([(name.into(), layer)].into(), sizing, context.tick())
            });
            context.add(Entry::new(&pair.key, "explosion", pair.extent(), effect));
        }
    }

    /// The layer for a name that is written, or implied, at a place in a ship; and its definition if it has one.
    pub fn member(
        &mut self,
        name: &str,
        at: &Location,
        from: &'a Script,
        context: &mut Context,
    ) -> (Layer, Option<Location>) {
        let found = self.catalog.find(name, from);
        let meaning =
            match (Builtin::from_name(name), found.filter(|&index| !self.catalog[index].pair.is_broken())) {
                (Some(builtin), _) => Meaning::Builtin(builtin),
                (_, Some(index)) => Meaning::Defined(index),
                _ if name == cloud::DEFAULT_NAME => Meaning::OfTheGame,
                _ => {
                    self.warn_of_undefined(name, found, at, context);
                    Meaning::Undefined
                }
            };
        let mut layer = match self.layers.get(&meaning) {
            Some(layer) => layer.clone(),
            None => {
                let layer = self.lower(meaning, Sizing::ByRadius, at, context);
                self.layers.entry(meaning).or_insert(layer).clone()
            }
        };
        // The assets note each place that uses them, and here that is the ship.
        let implied = match meaning {
            Meaning::Defined(index) => return (layer, Some(self.catalog[index].pair.extent())),
            Meaning::Builtin(builtin) => builtin.texture(),
            Meaning::OfTheGame | Meaning::Undefined => cloud::DEFAULT_TEXTURE,
        };
        layer.sprite.get_or_insert_default().texture = Some(self.textures.resolve(implied, at, context));
        (layer, None)
    }

    fn lower(&self, meaning: Meaning, sizing: Sizing, at: &Location, context: &mut Context) -> Layer {
        let (cloud, at) = match meaning {
            Meaning::Builtin(builtin) => {
                return builtin.layer(self.detail, self.textures.resolve(builtin.texture(), at, context));
            }
            Meaning::Defined(index) => {
                let pair = &self.catalog[index].pair;
                (Cloud::read(pair, self.detail, context), &pair.key_at)
            }
            Meaning::OfTheGame => (Cloud::of_the_game(self.detail), at),
            Meaning::Undefined => (Cloud::new(self.detail), at),
        };
        let (texture, at) =
            cloud.texture.as_ref().map_or((cloud::DEFAULT_TEXTURE, at), |(name, at)| (name, at));
        lower::cloud(&cloud, sizing, self.textures.resolve(texture, at, context))
    }

    fn warn_of_undefined(&self, name: &str, broken: Option<usize>, at: &Location, context: &mut Context) {
        let cause = match broken {
            Some(index) => {
                format!("the explosion {} at {} has an error", quoted(name), self.catalog[index].pair.key_at)
            }
            None => format!("there is no explosion {}", quoted(name)),
        };
        let warning = Diagnostic::warning(
            "unknown-explosion",
            at.clone(),
            format!("{cause}, so a cloud with every default plays"),
        );
        let known = self.catalog.names().chain(Builtin::ALL.map(Builtin::name)).chain([cloud::DEFAULT_NAME]);
        match broken {
            Some(_) => context.report(warning),
            None => context.report_unresolved(
                warning.with_help(ADD_THE_GAME).suggesting(name, context.affordable(known)),
            ),
        }
    }
}
