//! The component that plays an effect.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::camera::visibility::NoCpuCulling;
use bevy::prelude::*;
use brisance::{Override, ParamValue};

use crate::EffectAsset;

/// Plays an effect, which follows the entity's place, rotation and largest scale, its visibility and its
/// `RenderLayers`. It starts once its asset has loaded. Any change takes effect in the same frame.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone, Default)]
// Brisance culls effects itself, by where their particles are.
#[require(Transform, Visibility, NoCpuCulling)]
pub struct EffectPlayer {
    /// What it plays. Changing this starts the other effect, and lets this one die away.
    pub effect: Handle<EffectAsset>,
    /// Multiplies the colours of its sprites, meshes and lights. Its alpha fades them.
    pub tint: Color,
    /// How fast its clock runs, as a factor on `Time<Virtual>`.
    pub speed: f32,
    /// Whether its clock stands still.
    pub paused: bool,
    /// The velocity of what exploded, for particles to inherit. It does not move the entity.
    pub velocity: Vec3,
    /// The distance from a camera beyond which it is not drawn.
    pub cull_distance: f32,
    /// Its claim on the particle budget, if the world has one.
    pub importance: f32,
    /// Fixes its random numbers from the next start on. By default each start differs.
    pub seed: Option<u64>,
    /// How many seconds old it is when it starts, so that a fire is already burning. Negative is a delay.
    pub start_age: f64,
    /// Whether the entity is despawned when the effect has finished.
    pub despawn_when_finished: bool,
    /// Whether its particles die away after the entity has gone, as a rocket's smoke should, or go with it.
    pub linger: bool,
    #[reflect(ignore, clone)]
    pub(crate) params: Named<ParamValue>,
    #[reflect(ignore, clone)]
    pub(crate) overrides: Named<Override>,
    pub(crate) is_stopped: bool,
    /// Differs for each start.
    #[reflect(ignore, clone)]
    pub(crate) run: u64,
    #[reflect(ignore, clone)]
    pub(crate) teleports: u32,
}

pub(crate) type Named<T> = Vec<(Cow<'static, str>, T)>;

/// Later entries win, as one for a single layer does over an earlier one for all.
fn set<T>(list: &mut Named<T>, name: Cow<'static, str>, value: T) {
    list.retain(|(known, _)| *known != name);
    list.push((name, value));
}

fn new_run() -> u64 {
    static RUNS: AtomicU64 = AtomicU64::new(1);
    RUNS.fetch_add(1, Ordering::Relaxed)
}

impl Default for EffectPlayer {
    fn default() -> Self {
        Self::new(Handle::default())
    }
}

impl From<Handle<EffectAsset>> for EffectPlayer {
    fn from(effect: Handle<EffectAsset>) -> Self {
        Self::new(effect)
    }
}

impl From<&Handle<EffectAsset>> for EffectPlayer {
    fn from(effect: &Handle<EffectAsset>) -> Self {
        Self::new(effect.clone())
    }
}

impl EffectPlayer {
    /// Plays an effect as it was written.
    pub fn new(effect: Handle<EffectAsset>) -> Self {
        Self {
            effect,
            tint: Color::WHITE,
            speed: 1.0,
            paused: false,
            velocity: Vec3::ZERO,
            cull_distance: f32::INFINITY,
            importance: 1.0,
            seed: None,
            start_age: 0.0,
            despawn_when_finished: false,
            linger: false,
            params: Vec::new(),
            overrides: Vec::new(),
            is_stopped: false,
            run: new_run(),
            teleports: 0,
        }
    }

    /// See [`Self::set_param`].
    pub fn with_param(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<ParamValue>) -> Self {
        self.set_param(name, value);
        self
    }

    /// See [`Self::set_override`].
    pub fn with_override(mut self, layer: impl Into<Cow<'static, str>>, with: Override) -> Self {
        self.set_override(layer, with);
        self
    }

    /// Sets [`Self::tint`].
    pub fn with_tint(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Sets [`Self::speed`].
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`Self::velocity`].
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`Self::seed`].
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets [`Self::start_age`].
    pub fn with_start_age(self, start_age: f64) -> Self {
        Self { start_age, ..self }
    }

    /// Sets [`Self::despawn_when_finished`].
    pub fn then_despawn(self) -> Self {
        Self { despawn_when_finished: true, ..self }
    }

    /// Sets [`Self::linger`].
    pub fn lingering(self) -> Self {
        Self { linger: true, ..self }
    }

    /// Sets one of the effect's parameters. An effect that has none of this name ignores it.
    pub fn set_param(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<ParamValue>) {
        set(&mut self.params, name.into(), value.into());
    }

    /// Changes a layer's direction, speed, lifetime, colour or rate, or switches it off. `"*"` is every
    /// visible layer, and `Override::default()` undoes it.
    pub fn set_override(&mut self, layer: impl Into<Cow<'static, str>>, with: Override) {
        set(&mut self.overrides, layer.into(), with);
    }

    /// Ends its emission. Its particles live on, and then it finishes.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Whether it has been [stopped](Self::stop) since it started.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Starts it again, whether it is playing, stopped or finished. Living particles die away.
    pub fn restart(&mut self) {
        (self.run, self.is_stopped) = (new_run(), false);
    }

    /// Makes this frame's change of place a jump, which leaves no trail and gives no velocity.
    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }
}

/// Fire and forget, on [`Commands`].
pub trait PlayEffect {
    /// Plays an effect, or an [`EffectPlayer`], at a point. Its entity is despawned when it has finished.
    fn play_effect(&mut self, effect: impl Into<EffectPlayer>, at: Vec3) -> EntityCommands<'_> {
        self.play_effect_with(effect, Transform::from_translation(at))
    }

    /// Like [`PlayEffect::play_effect`], turned or scaled too.
    fn play_effect_with(
        &mut self,
        effect: impl Into<EffectPlayer>,
        transform: Transform,
    ) -> EntityCommands<'_>;
}

impl PlayEffect for Commands<'_, '_> {
    fn play_effect_with(
        &mut self,
        effect: impl Into<EffectPlayer>,
        transform: Transform,
    ) -> EntityCommands<'_> {
        self.spawn((effect.into().then_despawn(), transform))
    }
}
