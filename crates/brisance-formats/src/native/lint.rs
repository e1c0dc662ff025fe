//! What is valid in an effect, but surely not meant.

use brisance_effect::{Effect, FieldPath, Problem, Spawn, Value, limits};

/// The parent of each emitter of each layer, and whether every such parent bears a child as it is born.
type Sources = Vec<Vec<(Option<usize>, bool)>>;

/// Warnings, each with its code.
pub(super) fn warnings(effect: &Effect) -> Vec<(&'static str, Problem)> {
    let Some(sources) = sources(effect) else { return Vec::new() };
    let edges = |only_instant: bool| {
        let parents = |own: &Vec<(Option<usize>, bool)>| {
            own.iter().filter(|source| source.1 || !only_instant).filter_map(|source| source.0).collect()
        };
        sources.iter().map(parents).collect::<Vec<Vec<_>>>()
    };
    let (parents, instant_parents) = (edges(false), edges(true));
    let mut found = Vec::new();
    for (index, (name, layer)) in effect.layers.iter().enumerate() {
        let (path, ancestors) = (FieldPath::layer(name), ancestors(&parents, index));
        let from = path.join("spawn").join("from");
        let is_started = |layer: usize| sources[layer].iter().any(|source| source.0.is_none());
        let is_born =
            is_started(index) || (0..sources.len()).any(|other| ancestors[other] && is_started(other));
        if sources[index].is_empty() {
            let problem =
                Problem::new(path.clone(), format!("the layer `{name}` has no `spawn`, so nothing is born"));
            found.push((
                "never-born",
                problem.with_help("add `spawn = { burst = 10 }` or `spawn = { rate = 10 }`"),
            ));
        } else if ancestors[index] && !is_born {
            let problem =
                Problem::new(from, format!("the layer `{name}` is born from a cycle that nothing starts"));
            let help =
                "name another layer here, or start the cycle with one of `emitters` that has no `from`";
            found.push(("cycle", problem.with_help(help)));
        } else if self::ancestors(&instant_parents, index)[index] {
            let problem =
                Problem::new(from, format!("each birth in the layer `{name}` at once causes another"));
            found.push(("cycle", problem.with_help("add a `delay`, an `at_life`, or `on = \"death\"`")));
        }
        if let Some(Value::Vector(channels)) = &layer.color
            && channels.contains(&255.0)
        {
            let problem = Problem::new(path.join("color"), "colours run from 0 to 1, not to 255");
            found.push(("color-range", problem.with_help("divide by 255, or write `\"#rrggbb\"`")));
        }
    }
    found
}

/// `None` if the effect has errors that would be reported in place of these warnings.
fn sources(effect: &Effect) -> Option<Sources> {
    let emitters: usize = effect.layers.values().map(|layer| layer.emitters.len().max(1)).sum();
    if emitters > limits::EMITTERS {
        return None;
    }
    let source = |spawn: &Spawn| match &spawn.from {
        Some(from) => Some((Some(effect.layers.get_index_of(from)?), is_instant(spawn))),
        None => Some((None, false)),
    };
    let of_layer = |layer: &brisance_effect::Layer| match &layer.emitters[..] {
        [] => layer.spawn.iter().map(source).collect(),
        emitters => emitters.iter().map(|own| source(own.spawn.as_ref().or(layer.spawn.as_ref())?)).collect(),
    };
    effect.layers.values().map(of_layer).collect()
}

fn is_instant(spawn: &Spawn) -> bool {
    let waits = spawn.delay.as_ref().is_some_and(|delay| *delay != Value::Number(0.0));
    let is_certain = spawn.chance.is_none() && spawn.until.is_none() && !spawn.is_triggered();
    is_certain && !waits && matches!(spawn.burst, Some(Value::Number(1.0..)))
}

/// For each layer, whether `layer` descends from it.
fn ancestors(parents: &[Vec<usize>], layer: usize) -> Vec<bool> {
    let (mut seen, mut waiting) = (vec![false; parents.len()], parents[layer].clone());
    while let Some(next) = waiting.pop() {
        if !std::mem::replace(&mut seen[next], true) {
            waiting.extend(&parents[next]);
        }
    }
    seen
}
