//! `like_ship`: which list each ship ends up with.

use super::keys::{List, Ship};
use crate::oolite::catalog::Catalog;
use crate::oolite::explosions::ADD_THE_GAME;
use crate::oolite::plist::quoted;
use crate::{Context, Diagnostic};

/// The first words in the names of the game's own ships and templates, on which most packs build.
const GAME_FAMILIES: &str = "adder alloy anaconda asp asteroid ballturret barrel boa boulder buoy cobra3 cobramk1
    constrictor coriolis dock dodecahedron ecm escape ferdelance gecko hermit hermitage icosahedron krait mamba missile
    moray morayMED oolite python qbomb rock scarred shuttle sidewinder splinter strut tharglet thargoid transporter
    viper worm wreckage";

fn may_be_the_games(name: &str) -> bool {
    let first_word = name.split(['-', '_']).next();
    GAME_FAMILIES.split_whitespace().any(|family| Some(family) == first_word)
}

/// `None` for a ship that the game drops, and `Some(None)` for one that neither has nor inherits a list.
pub type Resolved<'a> = Option<Option<&'a List>>;

#[derive(Clone, Copy)]
enum State<'a> {
    Untouched,
    /// Its ancestors are being looked at.
    Waiting,
    Done(Resolved<'a>),
}

/// Works without recursion, since a line of descent may be as long as the file.
pub fn resolve<'a>(
    catalog: &'a Catalog<'a>,
    ships: &'a [Option<Ship>],
    context: &mut Context,
) -> Vec<Resolved<'a>> {
    let mut resolver = Resolver { catalog, ships, states: vec![State::Untouched; ships.len()] };
    let mut waiting = Vec::new();
    for first in 0..ships.len() {
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| matches!(resolver.states[index], State::Untouched)) {
            resolver.states[index] = State::Waiting;
            waiting.push(index);
            next = resolver.parent_of(index);
        }
        // If the line ran into itself, those from that ship on are a cycle.
        let cycle_start = waiting.iter().position(|&index| Some(index) == next).unwrap_or(usize::MAX);
        while let Some(index) = waiting.pop() {
            resolver.states[index] =
                State::Done(resolver.finish(index, waiting.len() >= cycle_start, context));
        }
    }
    (0..ships.len()).map(|index| resolver.result(index)).collect()
}

struct Resolver<'a, 'b> {
    catalog: &'a Catalog<'a>,
    ships: &'a [Option<Ship<'b>>],
    states: Vec<State<'a>>,
}

impl<'a> Resolver<'a, '_> {
    fn parent_of(&self, index: usize) -> Option<usize> {
        let (name, _) = self.ships[index].as_ref()?.parent.as_ref()?;
        self.catalog.find(name, self.catalog[index].script)
    }

    fn result(&self, index: usize) -> Resolved<'a> {
        if let State::Done(resolved) = self.states[index] { resolved } else { None }
    }

    /// The result for a ship whose parent has its own, unless they are in a cycle.
    fn finish(&mut self, index: usize, is_in_cycle: bool, context: &mut Context) -> Resolved<'a> {
        let ship = self.ships[index].as_ref()?;
        let own = ship.list.as_deref();
        let Some((parent, at)) = &ship.parent else { return Some(own) };
        let found = self.parent_of(index);
        if let Some(inherited) = found.and_then(|parent| self.result(parent)) {
            return Some(own.or(inherited));
        }
        let definition = &self.catalog[index];
        let (is_reported, at) = (definition.script.is_in_set && !ship.is_external_dependency, (*at).clone());
        if found.is_none() && may_be_the_games(parent) {
            // Nothing that the parent says could matter to a ship with a list of its own.
            if is_reported && own.is_none() {
                let message = format!(
                    "there is no ship {}; it is taken to be the game's, with the default explosion",
                    quoted(parent)
                );
                context.report_unresolved(
                    Diagnostic::warning("missing-base", at, message)
                        .with_help("add the game's `Resources` with `--assets DIR`"),
                );
            }
            return Some(own);
        }
        let dropped = |code, cause: &str| {
            let message = format!(
                "{} is dropped: it is like {}, {cause}",
                quoted(&definition.pair.key),
                quoted(parent)
            );
            Diagnostic::error(code, at, message)
        };
        match found {
            _ if !is_reported => {}
            Some(_) if is_in_cycle => context.report(dropped("inheritance-cycle", "which leads back to it")),
            Some(_) => context.report(dropped("missing-base", "which could not be loaded")),
            None => {
                let error = dropped("missing-base", "and there is no such ship").with_help(ADD_THE_GAME);
                let others = self.catalog.names().filter(|&name| name != definition.pair.key);
                context.report_unresolved(error.suggesting(parent, context.affordable(others)));
            }
        }
        None
    }
}
