//! A definition, merged into the effect that it extends.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use brisance_effect::{Effect, Layer, Problem, Surface, limits};
use indexmap::IndexMap;

use toml::de::DeTable;

use super::{Builder, Locator, Tick, field, merge, same_tick};
use crate::native::assets;
use crate::native::keys::{Part, Reuse};
use crate::native::outline::Outline;
use crate::native::reader::{Definition, parse};
use crate::native::tree::{Tree, relocated, split_off};
use crate::{Diagnostic, Entry, File, Text};

/// An effect whose parts have not been joined to it yet.
pub(super) struct Draft {
    pub effect: Effect,
    pub parts: IndexMap<String, Part>,
    /// The file in which each part's effect is named.
    pub homes: HashMap<String, File>,
    /// The definitions that it is merged from.
    outlines: Vec<Arc<Outline>>,
    pub locate: Locator,
}

impl Draft {
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let (effect, entry, (parts, homes, outlines)) =
            (entry.effect.clone()?, entry.clone(), Default::default());
        let locate = Arc::new(move |problem: &Problem| entry.diagnose(problem).location);
        Some(Self { effect, parts, homes, outlines, locate })
    }

    /// Whether the author chose the value of one of the effect's own keys.
    pub fn states(&self, key: &str) -> bool {
        self.outlines.iter().any(|outline| outline.has(&[key]))
    }

    /// Its written form, in which a surface is an empty table, since they are large and never merged.
    fn to_toml(&self) -> String {
        let effect = Effect { surfaces: IndexMap::new(), ..self.effect.clone() };
        let mut table = toml::Table::try_from(effect).expect("every part of the model has a TOML form");
        let surfaces = self.effect.surfaces.keys().map(|name| (name.clone(), toml::Table::new().into()));
        table.insert("surfaces".into(), toml::Table::from_iter(surfaces).into());
        table.insert("include".into(), toml::Value::try_from(&self.parts).expect("so has every part"));
        // A table's own printer puts plain keys before tables; inline, all keep their order.
        format!("effect = {}", toml::Value::from(table))
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn draft(&mut self, definition: &Definition<'a>, wanted: Tick) -> Option<Draft> {
        let (Definition { file, extent, .. }, (mut tree, outline)) =
            (definition, definition.written.clone()?);
        let (text, own) = (extent.text().clone(), outline.clone());
        let locate: Locator = Arc::new(move |problem| own.locate(problem, &text));
        let (text, at) = (extent.text(), |key| locate(&Problem::new(field(&[key]), "")));

        let assets_exist = assets::resolve(&mut tree, file, text, self.context);
        let surfaces = self.surfaces(&mut tree, file, text);
        let header = split_off(&mut tree, |key, _| matches!(key, "extends" | "remove"));
        let Reuse { extends, remove, .. } = parse(&header, text, self.context)?;
        let tick = match (wanted, stated_tick(&tree)) {
            (Tick::Own | Tick::UnlessStated(_), Some(stated)) => Tick::Exactly(stated),
            _ => wanted,
        };
        let mut draft = match extends {
            Some(reference) => {
                let base = self.reuse((&reference, &at("extends"), file), tick, |_, base| Some(base))?;
                if stated_tick(&tree).is_some()
                    && self.context.tick().is_none()
                    && !tick.seconds().is_some_and(|tick| same_tick(tick, base.effect.tick))
                {
                    let message =
                        format!("`{reference}` plays only at its own tick of {} s", base.effect.tick as f32);
                    return self.fail(
                        Diagnostic::error("extends", at("tick"), message).with_help("remove this key"),
                    );
                }
                self.extend(base, tree, &remove, text, (&outline, locate.clone()))?
            }
            None if remove.is_empty() => {
                let (mut effect, parts) = self.model(tree, text)?;
                effect.tick =
                    tick.seconds().filter(|_| limits::TICK.contains(&effect.tick)).unwrap_or(effect.tick);
                Draft { effect, parts, homes: HashMap::new(), outlines: Vec::new(), locate: locate.clone() }
            }
            None => {
                return self.fail(Diagnostic::error("extends", at("remove"), "`remove` needs an `extends`"));
            }
        };
        let named_here = draft.parts.keys().filter(|name| outline.has(&["include", name, "effect"]));
        draft.homes.extend(named_here.map(|name| (name.clone(), file.clone())));
        draft.outlines.push(outline);
        draft.effect.surfaces.extend(surfaces?);
        assets_exist.then_some(draft)
    }

    /// Takes the surfaces out of a definition.
    fn surfaces(&mut self, tree: &mut Tree, file: &File, text: &Text) -> Option<Vec<(String, Surface)>> {
        let written = split_off(tree, |key, value| key == "surfaces" && value.get_ref().is_table());
        let written = written.get_ref().get("surfaces").and_then(|surfaces| surfaces.get_ref().as_table());
        let mut surfaces = Vec::new();
        for (name, written) in written.into_iter().flatten() {
            let surface = match written.get_ref().get("model") {
                Some(model) => {
                    self.spend(0)?;
                    let from_model = parse(written, text, self.context)?;
                    let surface = assets::surface(&from_model, file, &text.at(model.span()), self.context)?;
                    self.spend(crate::weight::of_surface(&surface))?;
                    surface
                }
                None => parse(written, text, self.context)?,
            };
            surfaces.push((name.get_ref().to_string(), surface));
        }
        Some(surfaces)
    }

    fn model(&mut self, mut tree: Tree, text: &Text) -> Option<(Effect, IndexMap<String, Part>)> {
        let parts = parse::<Reuse>(&split_off(&mut tree, |key, _| key == "include"), text, self.context);
        let effect = parse(&tree, text, self.context);
        if effect.is_none() {
            // Serde stops at the first fault, but each layer may have one.
            let layers = tree.get_ref().get("layers").and_then(|layers| layers.get_ref().as_table());
            layers.into_iter().flatten().for_each(|(_, layer)| _ = parse::<Layer>(layer, text, self.context));
        }
        Some((effect?, parts?.include))
    }

    fn extend(
        &mut self,
        mut base: Draft,
        changes: Tree,
        remove: &[String],
        text: &Text,
        (outline, locate): (&Arc<Outline>, Locator),
    ) -> Option<Draft> {
        let at = |path: &[&str]| locate(&Problem::new(field(path), ""));
        let (written, reference) = (base.to_toml(), at(&["extends"]));
        let Some(tree) = DeTable::parse(&written).ok().and_then(|table| table.into_inner().remove("effect"))
        else {
            return self.fail(Diagnostic::error(
                "limit",
                reference,
                "the values of this effect nest too deeply",
            ));
        };
        let mut tree = relocated(tree, &|_| reference.span());
        if let Err((index, problem)) = merge::remove(&mut tree, remove) {
            let error = Diagnostic::error("extends", at(&["remove", &index.to_string()]), problem.message);
            return self.fail(Diagnostic { help: problem.help, ..error });
        }
        let inherited = named_items(&tree);
        let is_inherited = |table: &str, name: &str| inherited.contains(&[table.into(), name.into()]);
        base.effect.surfaces.retain(|name, _| is_inherited("surfaces", name));
        split_off(&mut tree, |key, _| key == "surfaces");
        merge::merge(&mut tree, changes);

        let (mut effect, parts) = self.model(tree, text)?;
        effect.surfaces = base.effect.surfaces;
        if limits::TICK.contains(&effect.tick) {
            effect.tick = base.effect.tick;
        }
        // The inherited colours keep their meaning.
        if effect.color_space != base.effect.color_space {
            for (_, layer) in effect.layers.iter_mut().filter(|(name, _)| is_inherited("layers", name)) {
                layer.color_space.get_or_insert(base.effect.color_space);
            }
        }
        let outline = outline.clone();
        let locate: Locator = Arc::new(move |problem| match &problem.path.0[..] {
            [table, name, ..]
                if inherited.contains(&[table.clone(), name.clone()]) && !outline.has(&problem.path.0) =>
            {
                (base.locate)(problem)
            }
            _ => locate(problem),
        });
        Some(Draft { effect, parts, homes: base.homes, outlines: base.outlines, locate })
    }
}

/// The `tick` that a definition has, if that is a usable one.
fn stated_tick(tree: &Tree) -> Option<f64> {
    let written = toml::de::ValueDeserializer::from(tree.get_ref().get("tick")?.clone());
    serde::Deserialize::deserialize(written).ok().filter(|tick| limits::TICK.contains(tick))
}

/// The paths of an effect's layers, parameters and so on.
fn named_items(effect: &Tree) -> HashSet<[String; 2]> {
    let mut items = HashSet::new();
    for (table, names) in effect.get_ref().as_table().into_iter().flatten() {
        let names = names.get_ref().as_table().into_iter().flatten();
        items.extend(names.map(|(name, _)| [table, name].map(|key| key.get_ref().to_string())));
    }
    items
}
