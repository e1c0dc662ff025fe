//! Layers, and how their particles start.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{
    ColorSpace, Direction, Expression, Light, Mesh, Motion, Shake, Shape, Sound, Spawn, Sprite, Value,
};

/// The capacity of a layer that names none.
pub const DEFAULT_CAPACITY: u32 = 1_000_000;

/// Defines a struct that starts with the fields that describe births. Serde's `flatten` would do the
/// same, but cannot reject unknown keys or locate errors.
macro_rules! with_birth_fields {
    ($(#[$meta:meta])* pub struct $name:ident { $($rest:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            /// When particles are born, and from what. Default: never.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub spawn: Option<Spawn>,
            /// Seconds that a particle lives. Default 1.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub lifetime: Option<Value>,
            /// The figure in which particles appear. Default: a point.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub shape: Option<Shape>,
            /// A vector that moves the place of birth, in the instance's axes. Default 0.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub offset: Option<Value>,
            /// The direction of launch: a vector of any length, or a cone. Default +Y.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub direction: Option<Direction>,
            /// The speed of launch, in units a second. Default 0.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub speed: Option<Value>,
            /// Whether `shape`, `offset` and `direction` ignore the instance's rotation.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub world_axes: Option<bool>,
            /// A vector added to the launch velocity, such as `parent.velocity * 0.5`. Default 0.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub add_velocity: Option<Value>,
            /// What is taken from the parent. Default: its position.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub inherit: Option<Inherit>,
            /// Named numbers or vectors that each particle keeps, with their values at birth.
            #[serde(skip_serializing_if = "IndexMap::is_empty")]
            pub vars: IndexMap<String, Value>,
            /// A script that runs once at birth, after the other keys of birth.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub start: Option<Expression>,
            $($rest)*
        }
    };
}

with_birth_fields! {
    /// One of several sources of a layer's particles. What it leaves out comes from the layer.
    pub struct Emitter {}
}

with_birth_fields! {
    /// Particles that move and look alike.
    pub struct Layer {
        /// The most particles alive in one instance. Default 1,000,000.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub capacity: Option<u32>,
        /// The name of the effect's budget that this layer draws on.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub budget: Option<String>,
        /// Marks particles that exist to carry other layers' emitters. Their births are cut by the
        /// budget, but they do not use it up, and statistics leave them out.
        #[serde(skip_serializing_if = "is_default")]
        pub carrier: bool,
        /// Marks a flash that is meant to outgrow the picture. Automatic framing looks past it.
        #[serde(skip_serializing_if = "is_default")]
        pub glare: bool,
        /// Whether particles stay behind when the instance moves.
        #[serde(skip_serializing_if = "is_default")]
        pub space: Space,
        /// Names for values, which are worked out wherever this layer uses them.
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        pub define: IndexMap<String, Value>,
        /// A factor on the time that its particles age and move by. It does not affect births. Default 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time_scale: Option<Value>,
        /// What acts on each particle in every tick, in order, before it moves.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub motion: Vec<Motion>,
        /// The velocity with which the position advances. Default `velocity`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub travel: Option<Value>,
        /// The full width and height, in units, or one number for both. Default 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub size: Option<Value>,
        /// Red, green, blue and optionally alpha. In linear light, more than 1 glows. Default: opaque white.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub color: Option<Value>,
        /// What this layer's colours mean. Default: the effect's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub color_space: Option<ColorSpace>,
        /// How far the particle is turned, in degrees anticlockwise. Default 0.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rotation: Option<Value>,
        /// Shows each particle as a quad. Without this, a `mesh` or a `light`, the layer is invisible.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sprite: Option<Sprite>,
        /// Shows each particle as a model.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mesh: Option<Mesh>,
        /// Makes each particle a light.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub light: Option<Light>,
        /// Plays a sound at each birth.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sound: Option<Sound>,
        /// Makes each particle shake the camera.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub shake: Option<Shake>,
        /// Several sources in place of the layer's single one. What one leaves out comes from the layer.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub emitters: Vec<Emitter>,
    }
}

impl Layer {
    /// The layer's sources, each completed with the layer's own fields.
    ///
    /// A layer with neither `emitters` nor `spawn` has none.
    pub fn resolved_emitters(&self) -> Vec<Emitter> {
        let complete = |own: Emitter| Emitter {
            spawn: own.spawn.or_else(|| self.spawn.clone()),
            lifetime: own.lifetime.or_else(|| self.lifetime.clone()),
            shape: own.shape.or_else(|| self.shape.clone()),
            offset: own.offset.or_else(|| self.offset.clone()),
            direction: own.direction.or_else(|| self.direction.clone()),
            speed: own.speed.or_else(|| self.speed.clone()),
            world_axes: own.world_axes.or(self.world_axes),
            add_velocity: own.add_velocity.or_else(|| self.add_velocity.clone()),
            inherit: own.inherit.or_else(|| self.inherit.clone()),
            vars: self.vars.clone().into_iter().chain(own.vars).collect(),
            start: own.start.or_else(|| self.start.clone()),
        };
        if self.emitters.is_empty() {
            self.spawn.iter().map(|_| complete(Emitter::default())).collect()
        } else {
            self.emitters.iter().cloned().map(complete).collect()
        }
    }

    /// About the bytes that [`Layer::resolved_emitters`] copies for each emitter after the first, as text.
    pub(crate) fn shared_bytes(&self) -> usize {
        if self.emitters.len() <= 1 {
            return 0;
        }
        let Self {
            spawn, lifetime, shape, offset, direction, speed, add_velocity, inherit, vars, start, ..
        } = self;
        let shared = (spawn, lifetime, shape, offset, direction, speed, add_velocity, inherit, vars, start);
        format!("{shared:?}").len().saturating_mul(self.emitters.len() - 1)
    }

    /// Gives the layer these sources. A single one is written on the layer itself.
    pub fn set_emitters(&mut self, emitters: Vec<Emitter>) {
        self.emitters = emitters;
        if self.emitters.len() <= 1
            && let [only] = &self.resolved_emitters()[..]
        {
            Emitter {
                spawn: self.spawn,
                lifetime: self.lifetime,
                shape: self.shape,
                offset: self.offset,
                direction: self.direction,
                speed: self.speed,
                world_axes: self.world_axes,
                add_velocity: self.add_velocity,
                inherit: self.inherit,
                vars: self.vars,
                start: self.start,
            } = only.clone();
            self.emitters.clear();
        }
    }
}

/// The space in which a layer is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Space {
    /// Once born, particles ignore the instance's movement.
    #[default]
    World,
    /// Particles are drawn through the instance's current position, rotation and scale.
    Local,
}

/// What a child takes from its parent at birth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Inherit {
    /// Whether it is born at the parent rather than at the instance. Default `true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<bool>,
    /// The share of the parent's velocity that is added to its own. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub velocity: Option<Value>,
    /// Whether its colour is multiplied by the parent's.
    #[serde(skip_serializing_if = "is_default")]
    pub color: bool,
    /// Whether its size is multiplied by the parent's.
    #[serde(skip_serializing_if = "is_default")]
    pub size: bool,
}
