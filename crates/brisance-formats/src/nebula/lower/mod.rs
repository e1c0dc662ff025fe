//! From what a scene says to an effect that does the same.

mod checks;
mod clock;
mod draft;
mod first;
mod material;
mod second;
mod site;
mod stretch;

use brisance_effect::{ColorSpace, DEFAULT_TICK, Effect, FieldPath, IndexMap};

use super::commands::{Class, Key};
use super::placement::Placement;
use super::scene::{Node, Scene};
use super::{Project, limits};
use crate::Location;
use clock::Clocks;
use draft::Draft;
use site::Meshes;

/// The wind of Nebula2's viewer and game framework, which real effects lean on.
const WIND: [f32; 3] = [0.5, 0.0, 0.0];

/// A scene's effect, unless it has an error, and the node that each layer came from.
pub fn lower(scene: &Scene, project: &mut Project) -> (Option<Effect>, Vec<(FieldPath, Location)>) {
    let placed = scene.nodes.iter().zip(Placement::of_all(scene));
    let shown = |(node, placement): &(&Node, Placement)| {
        node.class.emits()
            && placement.is_active
            && node.flag(Key::EffectActive)
            && !node.flag(Key::Invisible)
    };
    let emitters: Vec<_> = placed.filter(shown).collect();
    if let Some((extra, _)) = emitters.get(limits::EMITTERS) {
        let message = format!("the scene has more emitters than the limit of {}", limits::EMITTERS);
        project.context.report(extra.at.error("limit", message));
        return (None, Vec::new());
    }

    let tick = project.context.tick().unwrap_or(DEFAULT_TICK);
    let mut effect = Effect { tick, color_space: ColorSpace::Stored, ..Effect::default() };
    let mut clocks = Clocks::new(emitters.iter().map(|(node, _)| *node));
    let (mut meshes, mut origins, mut is_whole) = (Meshes::default(), Vec::new(), true);
    for (node, placement) in emitters {
        checks::check(node, project.context);
        let mut draft = Draft::new(node, placement, unused_name(&node.name, &effect.layers));
        let sprite = material::sprite(node, project);
        let Some(facing) = site::lower(&mut draft, &mut meshes, &mut effect.surfaces, project) else {
            is_whole = false;
            continue;
        };
        origins.push((FieldPath::layer(&draft.name), node.at.location.clone()));
        if draft.curve(Key::AirResistance).constant() != Some(0.0) {
            effect.default_wind = Some(WIND);
        }
        match node.class {
            Class::First => first::lower(draft, &facing, sprite, &clocks, &mut effect),
            _ => second::lower(draft, &facing, sprite, &mut clocks, &mut effect),
        }
    }
    clocks.finish(&mut effect);
    (is_whole.then_some(effect), origins)
}

/// `stem`, with a number after it if it is taken.
fn unused_name<T>(stem: &str, taken: &IndexMap<String, T>) -> String {
    let numbered = (2..taken.len() + 3).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.to_owned())
        .chain(numbered)
        .find(|name| !taken.contains_key(name))
        .unwrap_or_default()
}
