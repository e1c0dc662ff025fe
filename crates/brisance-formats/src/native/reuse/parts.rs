//! Joining included effects to the one that includes them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use brisance_effect::expression::is_identifier;
use brisance_effect::{Effect, FieldPath, Problem, Value, limits};
use indexmap::IndexMap;

use super::formulas::parse;
use super::rename::{self, Words};
use super::shift::{self, Start};
use super::{Draft, Locator, field, same_tick};
use crate::limits::{PART_DELAY, PART_NAME};
use crate::native::keys::Part;

type Checked<T = ()> = Result<T, Box<Problem>>;

/// Where a layer, parameter or the like of the whole came from.
enum Origin {
    /// The item of this name in a part.
    Part(Locator, String),
    /// A value that the whole gives to a part's parameter.
    Given(FieldPath),
}

/// The whole effect, as parts are added to it.
struct Whole {
    effect: Effect,
    /// The names that the whole itself gives to all layers.
    taken: HashSet<String>,
    words: Words,
    origins: HashMap<[String; 2], Origin>,
    scripts: Vec<String>,
}

/// One effect that plays a draft's own layers and its `built` parts. A fault's path is in the draft.
pub(super) fn join(mut draft: Draft, mut built: Vec<(Effect, Locator)>) -> Checked<(Effect, Locator)> {
    if let Some(problem) =
        built.iter().map(|(effect, _)| effect).chain([&draft.effect]).find_map(Effect::validate_sharing)
    {
        return Err(Problem { path: field(&["include"]), ..problem }.into());
    }
    let mut words = Words::default();
    words.add(&mut draft.effect);
    draft.parts.values_mut().for_each(|part| words.add_used(&mut part.params));
    built.iter_mut().for_each(|(effect, _)| words.add(effect));
    for (index, (effect, _)) in built.iter().enumerate() {
        check(&draft, index, effect)?;
        draft.effect.default_wind = draft.effect.default_wind.or(effect.default_wind);
        draft.effect.hdr |= effect.hdr && !draft.states("hdr");
    }
    let spaces: HashSet<_> = built.iter().map(|(effect, _)| effect.color_space).collect();
    if spaces.len() == 1 && draft.effect.layers.is_empty() && !draft.states("color_space") {
        draft.effect.color_space = built[0].0.color_space;
    }

    let Draft { effect: mut own, parts, locate, .. } = draft;
    let tick = own.tick;
    let ticks =
        |seconds: f32| (f64::from(seconds) / tick - 0.001).ceil().clamp(0.0, PART_DELAY.into()) as u32;
    let warm_up = built.iter().map(|(effect, _)| effect.warm_up).fold(own.warm_up, f32::max);
    let start = |delay: f32, own: f32| Start {
        wait: ticks(warm_up) - ticks(own) + ticks(delay),
        whole_warm_up: ticks(warm_up),
        warm_up: ticks(own),
    };
    let own_start = start(0.0, own.warm_up);
    shift::delay(&mut own, own_start, &mut words).map_err(|cause| {
        Problem::new(field(&["include"]), format!("the effect cannot wait for its parts to warm up: {cause}"))
    })?;
    let (layers, script) = (std::mem::take(&mut own.layers), own.each_tick.take());
    let taken = rename::shared_names(&own).cloned().collect();
    let mut whole = Whole {
        effect: Effect { warm_up, ..own },
        taken,
        words,
        origins: HashMap::new(),
        scripts: Vec::new(),
    };
    for ((name, part), (effect, locate)) in parts.iter().zip(built) {
        whole.add(name, part, start(part.delay, effect.warm_up), effect, &locate)?;
    }
    let Whole { mut effect, origins, scripts, mut words, .. } = whole;
    if let Some(name) = layers.keys().find(|name| effect.layers.contains_key(*name)) {
        let problem = Problem::new(FieldPath::layer(name), format!("a part already has the layer `{name}`"));
        return Err(problem.with_help("to change a part, include an effect that `extends` it").into());
    }
    effect.layers.extend(layers);
    let (is_rewritten, result) = (own_start.wait > 0, words.fresh("unused"));
    effect.each_tick = match &scripts[..] {
        [] => script,
        _ => {
            let own = script.iter().map(|own| own.term().to_string());
            let blocks: String =
                own.chain(scripts).map(|script| format!("let {result} = ({script}; 0);")).collect();
            Some(parse(&blocks).map_err(|cause| Problem::new(field(&["each_tick"]), cause))?)
        }
    };
    Ok((effect, locator(locate, origins, is_rewritten)))
}

/// Refuses a part that would not play as it does alone.
fn check(draft: &Draft, index: usize, effect: &Effect) -> Checked {
    let (whole, (name, part)) = (&draft.effect, draft.parts.get_index(index).expect("each part was built"));
    let fault = |key: &str, message: String, help: &str| {
        Err(Box::new(Problem::new(field(&["include", name, key]), message).with_help(help)))
    };
    let reference = &part.effect;
    if !is_identifier(name) || name.len() > PART_NAME {
        let help =
            format!("use up to the limit of {PART_NAME} letters, digits and `_`, and start with a letter");
        return fault("", format!("`{name}` cannot be the name of a part"), &help);
    }
    if !(0.0..=f64::from(PART_DELAY)).contains(&(f64::from(part.delay) / whole.tick)) {
        let message = format!("a delay is from 0 to the limit of {PART_DELAY} ticks");
        return fault("delay", message, "to start a part early, give its effect a `warm_up`");
    }
    if !part.offset.iter().all(|number| number.is_finite()) {
        return fault("offset", "the offset must be finite".into(), "write `[x, y, z]`");
    }
    if !same_tick(whole.tick, effect.tick) {
        let (needed, given) = (effect.tick as f32, whole.tick as f32);
        let message = format!("`{reference}` has a tick of {needed} s, and this effect one of {given} s");
        return fault(
            "effect",
            message,
            &format!("an effect has one tick: write `tick = {needed}` in this one"),
        );
    }
    if whole.interpolate && !effect.interpolate && !draft.states("interpolate") {
        let message = format!("`{reference}` is not interpolated between ticks, and this effect is");
        return fault(
            "effect",
            message,
            "choose for both: write `interpolate = false` or `true` in this one",
        );
    }
    if whole.default_wind.zip(effect.default_wind).is_some_and(|(a, b)| a != b)
        && !draft.states("default_wind")
    {
        let message = format!("`{reference}` has another `default_wind` than an earlier part");
        return fault("effect", message, "choose for all: write a `default_wind` in this effect");
    }
    if part.delay > 0.0 && effect.warm_up > 0.0 {
        let message = format!("`{reference}` has a `warm_up`, which would be seen if it started late");
        return fault("delay", message, "include an effect that `extends` it with `warm_up = 0`");
    }
    Ok(())
}

impl Whole {
    fn add(
        &mut self,
        name: &str,
        part: &Part,
        start: Start,
        mut effect: Effect,
        locate: &Locator,
    ) -> Checked {
        let fault = |key: &str, what: &str, cause: String| {
            Problem::new(
                field(&["include", name, key]),
                format!("`{}` cannot be {what}: {cause}", part.effect),
            )
        };
        let given = given_values(name, part, &effect)?;
        let names = rename::prefix(&mut effect, name, &self.taken, &mut self.words)
            .map_err(|cause| fault("effect", "included", cause))?;
        rename::qualify(&mut effect, name);
        shift::delay(&mut effect, start, &mut self.words)
            .map_err(|cause| fault("delay", "delayed", cause))?;
        shift::offset(&mut effect, part.offset).map_err(|cause| fault("offset", "moved", cause))?;

        for (old, new) in &names {
            for table in ["params", "state", "define"] {
                self.origins.insert([table.into(), new.clone()], Origin::Part(locate.clone(), old.clone()));
            }
        }
        let replaced: HashSet<_> = given.keys().map(|&old| &names[old]).collect();
        effect.params.retain(|name, _| !replaced.contains(name));
        for (old, value) in given {
            effect.define.insert(names[old].clone(), value);
            let origin = Origin::Given(field(&["include", name, "params", old]));
            self.origins.insert(["define".into(), names[old].clone()], origin);
        }
        let qualified = effect.layers.keys().map(|new| ("layers", new));
        for (table, new) in qualified.chain(effect.surfaces.keys().map(|new| ("surfaces", new))) {
            let origin = Origin::Part(locate.clone(), new[name.len() + 1..].into());
            self.origins.insert([table.into(), new.clone()], origin);
        }
        if effect.color_space != self.effect.color_space {
            effect
                .layers
                .values_mut()
                .for_each(|layer| _ = layer.color_space.get_or_insert(effect.color_space));
        }
        self.scripts.extend(effect.each_tick.map(|script| script.term().to_string()));
        let whole = &mut self.effect;
        whole.params.extend(effect.params);
        whole.state.extend(effect.state);
        whole.define.extend(effect.define);
        whole.layers.extend(effect.layers);
        // One that the whole has itself under the same name takes its place.
        effect.budgets.into_iter().for_each(|(name, budget)| _ = whole.budgets.entry(name).or_insert(budget));
        effect
            .surfaces
            .into_iter()
            .for_each(|(name, surface)| _ = whole.surfaces.entry(name).or_insert(surface));
        if whole.layers.len() > limits::LAYERS {
            let cause = format!("the layers together exceed the limit of {}", limits::LAYERS);
            return Err(fault("effect", "included", cause).into());
        }
        Ok(())
    }
}

/// The values for a part's parameters, each as wide as its default.
fn given_values<'p>(name: &str, part: &'p Part, effect: &Effect) -> Checked<IndexMap<&'p String, Value>> {
    let mut given = IndexMap::new();
    for (param, value) in &part.params {
        let fault = |message: String| Problem::new(field(&["include", name, "params", param]), message);
        let known = || effect.params.keys().map(String::as_str);
        let Some(default) = effect.params.get(param) else {
            let listed = known().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
            let help = if listed.is_empty() { "it has none".into() } else { format!("it has {listed}") };
            let problem = fault(format!("`{}` has no parameter `{param}`", part.effect));
            return Err(problem.with_help(help).suggesting(param, known()).into());
        };
        let width = default.as_constant().map_or(1, <[f32]>::len);
        let value = match value.as_constant() {
            Some(&[number]) if width > 1 => Value::Vector(vec![number; width]),
            Some(numbers) if numbers.len() != width => {
                return Err(fault(format!("`{param}` takes a value like its default, `{default}`")).into());
            }
            _ => value.clone(),
        };
        given.insert(param, value);
    }
    Ok(given)
}

/// Finds a field of the whole in the part that it came from. Places within rewritten expressions are lost.
fn locator(own: Locator, origins: HashMap<[String; 2], Origin>, own_is_rewritten: bool) -> Locator {
    Arc::new(move |problem| {
        let mut problem = problem.clone();
        let origin = problem.path.0.first_chunk().and_then(|item: &[String; 2]| origins.get(item));
        match origin {
            Some(Origin::Part(locate, name)) => {
                (problem.path.0[1], problem.span) = (name.clone(), None);
                return locate(&problem);
            }
            Some(Origin::Given(path)) => problem.path.0 = [&path.0, &problem.path.0[2..]].concat(),
            None if own_is_rewritten || problem.path.0 == ["each_tick"] => problem.span = None,
            None => {}
        }
        own(&problem)
    })
}
