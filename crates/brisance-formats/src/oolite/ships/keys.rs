//! The few keys of a ship that bear on its explosion, after `shipdata-overrides.plist`.

use std::collections::HashMap;
use std::rc::Rc;

use brisance_effect::nearest_name;

use crate::oolite::catalog::Definition;
use crate::oolite::coerce;
use crate::oolite::plist::{self, Node, Pair, Value, quoted};
use crate::{Context, Diagnostic, Location};

const LIST_KEY: &str = "explosion_type";

pub struct Ship<'a> {
    /// Its own `explosion_type`.
    pub list: Option<Rc<List>>,
    /// What it is `like_ship`, and where that is said.
    pub parent: Option<(String, &'a Location)>,
    pub is_template: bool,
    /// Whether its parent is in a pack that need not be there.
    pub is_external_dependency: bool,
}

/// An `explosion_type`.
pub struct List {
    /// `None` if it is no array, which brings the default list back.
    pub members: Option<Vec<(String, Location)>>,
    /// The values that it was read from.
    pub written: Vec<Location>,
}

/// For each ship's name, what all the files set.
pub struct Overrides<'a>(HashMap<&'a str, Override<'a>>);

#[derive(Default)]
struct Override<'a> {
    keys: HashMap<&'a str, &'a Node>,
    list: Option<Rc<List>>,
}

impl<'a> Overrides<'a> {
    pub fn merge(entries: &'a [Pair], context: &mut Context) -> Self {
        let mut merged = HashMap::<_, Override>::new();
        // Within one file, a repeated name replaces the earlier entry rather than adding to it.
        let last: HashMap<_, _> = entries
            .iter()
            .enumerate()
            .map(|(index, entry)| ((entry.key_at.file(), &entry.key), index))
            .collect();
        for (index, entry) in entries.iter().enumerate() {
            let Some(pairs) = entry.keys().filter(|_| last[&(entry.key_at.file(), &entry.key)] == index)
            else {
                continue;
            };
            let known = merged.entry(entry.key.as_str()).or_default();
            known.keys.extend(pairs.iter().map(|pair| (pair.key.as_str(), &pair.node)));
            if let Some(later) = List::read(pairs, context) {
                let earlier = known.list.take().and_then(Rc::into_inner);
                known.list = Some(match earlier {
                    Some(earlier) => earlier.joined(later).into(),
                    None => later.into(),
                });
            }
        }
        Self(merged)
    }
}

impl List {
    fn read(pairs: &[Pair], context: &mut Context) -> Option<Self> {
        for pair in pairs.iter().filter(|pair| pair.key != LIST_KEY && pair.key.starts_with(['e', 'E'])) {
            if nearest_name(&pair.key, [LIST_KEY]).is_some() {
                let message = format!("a ship has no key {}, so it is ignored", quoted(&pair.key));
                context.report(
                    Diagnostic::warning("unknown-key", pair.key_at.clone(), message)
                        .suggesting(&pair.key, [LIST_KEY]),
                );
            }
        }
        let node = plist::find(pairs, LIST_KEY)?;
        let written = vec![node.at.clone()];
        let Value::Array(items) = &node.value else {
            let message = format!(
                "`{LIST_KEY}` is {} rather than an array, so the default explosion plays",
                node.describe()
            );
            context.report(
                Diagnostic::warning("bad-value", node.at.clone(), message)
                    .with_help("write the names in brackets: `(\"name\")`"),
            );
            return Some(Self { members: None, written });
        };
        let members = items.iter().filter_map(|item| {
            let name = coerce::string(item);
            if name.is_none() {
                let message = format!("{} names no explosion, and is skipped", item.describe());
                context.report(Diagnostic::warning("bad-value", item.at.clone(), message));
            }
            Some((name?, item.at.clone()))
        });
        Some(Self { members: Some(members.collect()), written })
    }

    /// Two different arrays are joined. Anything else is replaced.
    fn joined(mut self, later: Self) -> Self {
        let (Some(first), Some(second)) = (&mut self.members, &later.members) else { return later };
        if !first.iter().map(|(name, _)| name).eq(second.iter().map(|(name, _)| name)) {
            first.extend_from_slice(second);
            self.written.extend(later.written);
        }
        self
    }
}

impl<'a> Ship<'a> {
    /// `None` for an entry that is no dictionary.
    pub fn read(
        Definition { pair, script }: &'a Definition,
        overrides: &Overrides<'a>,
        context: &mut Context,
    ) -> Option<Self> {
        let Some(pairs) = pair.keys() else {
            if script.is_in_set && !pair.is_broken() {
                let message = format!("{} is not a dictionary, so it is no ship", quoted(&pair.key));
                context.report(Diagnostic::warning("bad-value", pair.node.at.clone(), message));
            }
            return None;
        };
        let changes = overrides.0.get(pair.key.as_str());
        let get = |key| {
            changes.and_then(|changes| changes.keys.get(key).copied()).or_else(|| plist::find(pairs, key))
        };
        Some(Self {
            list: changes
                .and_then(|changes| changes.list.clone())
                .or_else(|| List::read(pairs, context).map(Into::into)),
            parent: get("like_ship").and_then(|node| Some((coerce::string(node)?, &node.at))),
            is_template: get("is_template").is_some_and(coerce::is_true),
            is_external_dependency: get("is_external_dependency").is_some_and(coerce::is_true),
        })
    }
}
