//! From what a system says to an effect that does the same.
//!
//! Ogre steps every attribute of every particle. Here, whatever one affector alone decides becomes a
//! formula of the particle's age, and only what has history is stored.

mod birth;
mod color;
mod family;
mod looks;
mod motion;
mod ramp;
mod sprite;
mod timing;

use brisance_effect::{
    Budget, ColorSpace, DEFAULT_CAPACITY, Effect, Emitter, IndexMap, Layer, Share, Space, Value,
};
pub use color::{effective_rate, stored_byte};
pub use ramp::Ramp;
pub use timing::Clock;

use super::affector::Affector;
use super::emitter::{EmitterSettings, Volume};
use super::material::Material;
use super::system::System;
use crate::lowering::text;
use crate::{Context, Diagnostic, Location, weight};
use family::{Family, PARTICLES};

const QUOTA: &str = "quota";

/// Ogre cuts a request of n to the F that are free as `n * (F / n)`, which is exact in `f32` up to here.
const LARGEST_EXACT_CUT: f32 = 21.0;

/// The effect of a system. There is none if a plugin refuses, or if it would be too large.
pub fn lower(system: &System, material: &Material, at: &Location, context: &mut Context) -> Option<Effect> {
    let family = Family::of(system, context);
    let Draft { layer: template, emitters, clock, .. } = Draft::of(system, &family, material, context)?;

    context.has_room_for(weight::of_layer(&template) * (1 + family.carriers.len()), at).then_some(())?;
    let alone =
        matches!(&family.members[..], [only] if clock.most_births(only.settings) <= LARGEST_EXACT_CUT);
    let shares_quota = !alone && !family.members.is_empty();
    let mut layers = IndexMap::new();
    for name in family.carriers.iter().map(String::as_str).chain([PARTICLES]) {
        let mut layer = template.clone();
        layer.carrier = name != PARTICLES;
        layer.budget = shares_quota.then(|| QUOTA.into());
        layer.capacity = match layer.carrier {
            true => Some(family.copies),
            false => (!shares_quota || system.quota > DEFAULT_CAPACITY).then_some(system.quota),
        };
        if let Some(sprite) = layer.sprite.as_mut().filter(|_| !family.carriers.is_empty()) {
            sprite.group = Some(PARTICLES.into());
        }
        let own = family.members.iter().zip(&emitters).filter(|(member, _)| member.into == name);
        layer.set_emitters(own.map(|(_, emitter)| emitter.clone()).collect());
        layers.insert(name.to_owned(), layer);
    }

    let quota = Budget { limit: system.quota, share: Share::Proportional };
    Some(Effect {
        tick: system.tick,
        interpolate: !system.has_interval,
        color_space: ColorSpace::Stored,
        freeze_unseen_after: system.unseen_timeout,
        budgets: shares_quota.then(|| (QUOTA.into(), quota)).into_iter().collect(),
        layers,
        ..Effect::default()
    })
}

/// What all of a system's layers have in common, and all its emitters.
struct Draft<'a> {
    layer: Layer,
    emitters: Vec<Emitter>,
    /// What each of the emitters was made from.
    settings: Vec<&'a EmitterSettings>,
    clock: Clock,
}

impl<'a> Draft<'a> {
    fn of(system: &System, family: &Family<'a>, material: &Material, context: &mut Context) -> Option<Self> {
        let (clock, affectors) = (system.clock(), &system.affectors[..]);
        let space = if system.local_space { Space::Local } else { Space::World };
        let members = family.members.iter();
        let mut draft = Self {
            layer: Layer { space, ..Layer::default() },
            emitters: members
                .clone()
                .map(|member| birth::lower(member.settings, member.from.clone(), clock))
                .collect(),
            settings: members.map(|member| member.settings).collect(),
            clock,
        };
        let mut born_at_rest = false;
        for (settings, emitter) in draft.settings.iter().zip(&mut draft.emitters) {
            if let Volume::Custom(custom) = &settings.volume {
                custom.apply(emitter, context)?;
            }
            born_at_rest |= emitter.speed.is_none()
                || settings.reference.is_some()
                || matches!(settings.volume, Volume::Custom(_));
        }

        color::lower(&mut draft, affectors);
        looks::size(&mut draft, affectors, system.size);
        looks::rotation(&mut draft, affectors);
        let frame = looks::frame(&mut draft, affectors);
        let mut mover = motion::Mover::new(space, affectors, born_at_rest);
        for affector in affectors {
            draft.layer.motion.extend(mover.lower(affector));
            if let Affector::Custom(custom) = affector {
                custom.apply(&mut draft.layer, context)?;
            }
        }

        if let Some(name) =
            system.material.as_ref().filter(|_| draft.layer.color.is_some() && material.ignores_color())
        {
            let message =
                format!("`{}` has lighting on, so the particles' colours have no effect", name.text);
            let warning = Diagnostic::warning("ignored", name.at.clone(), message);
            context.report(warning.with_help("put `lighting off` in the material's pass"));
        }
        draft.layer.sprite = Some(sprite::lower(system, material, &draft.layer, frame));
        system.renderer.iter().try_for_each(|custom| custom.apply(&mut draft.layer, context))?;
        Some(draft)
    }

    /// A value for each emitter.
    fn each(&self, value: impl Fn(&EmitterSettings) -> Value) -> Vec<Value> {
        self.settings.iter().map(|settings| value(settings)).collect()
    }

    /// Makes a variable that each emitter starts at its own value.
    fn store(&mut self, name: &str, values: Vec<Value>) {
        if let Some(value) = common(&values) {
            self.layer.vars.insert(name.into(), value);
        } else {
            for (emitter, value) in self.emitters.iter_mut().zip(values) {
                emitter.vars.insert(name.into(), value);
            }
        }
    }

    /// How to refer to a value that is drawn at birth: a constant stands for itself.
    fn kept(&mut self, name: &str, value: Value) -> Value {
        if value.as_constant().is_some() {
            return value;
        }
        self.layer.vars.insert(name.into(), value);
        text::formula(name)
    }

    /// Like [`Draft::kept`], for a value that each emitter gives.
    fn shared(&mut self, name: &str, values: Vec<Value>) -> Value {
        if let Some(value) = common(&values) {
            return self.kept(name, value);
        }
        self.store(name, values);
        text::formula(name)
    }

    /// A name that no emitter's variable has yet.
    fn unused_name(&self, stem: &str) -> String {
        let taken = self
            .emitters
            .first()
            .map_or(0, |first| first.vars.keys().filter(|n| n.starts_with(stem)).count());
        if taken == 0 { stem.into() } else { format!("{stem}{}", taken + 1) }
    }
}

/// The value that all emitters agree on. With no emitters any value will do.
fn common(values: &[Value]) -> Option<Value> {
    match values {
        [] => Some(Value::from([1.0; 4])),
        [first, rest @ ..] => rest.iter().all(|value| value == first).then(|| first.clone()),
    }
}
