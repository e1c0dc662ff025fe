//! An effect's pools and emitters, numbered, with the facts about them that formulas need.

use std::cell::{Cell, RefCell};

use brisance_effect::{Effect, Emitter, Expression, FieldPath, Layer, Problem, Space, Spawn};
use indexmap::IndexMap;

use crate::language::{Context, Input, Particle, Row, Scope, Slot};

/// The pool that holds one particle for each emitting instance. It carries the top-level emitters.
pub const ROOT: usize = 0;

/// Names with a meaning of their own in some field.
const RESERVED: [&str; 22] = [
    "wind",
    "normal",
    "along",
    "hit",
    "hit_fraction",
    "hit_normal",
    "pi",
    "tick",
    "time",
    "dt",
    "index",
    "count",
    "serial",
    "lag",
    "offset",
    "direction",
    "size",
    "color",
    "rotation",
    "parent",
    "effect",
    "camera",
];

pub struct Plan<'e> {
    /// The root, then a pool for each layer.
    pub pools: Vec<PoolPlan<'e>>,
    pub emitters: Vec<EmitterPlan>,
    /// Whether a variable has turned out wider than it was taken to be.
    pub widened: Cell<bool>,
}

pub struct PoolPlan<'e> {
    /// `None` for the root.
    pub layer: Option<&'e Layer>,
    pub path: FieldPath,
    pub space: Space,
    /// The width of each variable. They start at 1, and grow as births are lowered.
    pub widths: RefCell<IndexMap<String, usize>>,
    /// The emitters that fill it.
    pub own: Vec<usize>,
    /// The emitters that its particles carry.
    pub carried: Vec<usize>,
}

pub struct EmitterPlan {
    pub pool: usize,
    pub source: usize,
    /// Completed with the layer's fields.
    pub fields: Emitter,
    pub spawn: Spawn,
    /// The emitter as written, and its path.
    written: Option<(Emitter, FieldPath)>,
    layer_path: FieldPath,
}

impl PoolPlan<'_> {
    /// Gives a scope this pool's defined names.
    pub fn adopt<'g>(&'g self, scope: Scope<'g>) -> Scope<'g> {
        match self.layer {
            Some(layer) => scope.in_layer(layer, &self.path),
            None => scope,
        }
    }
}

impl EmitterPlan {
    /// The table that a field was written in: the emitter's if it `has` it, otherwise the layer's.
    pub fn table(&self, has: impl Fn(&Emitter) -> bool) -> &FieldPath {
        self.written.as_ref().filter(|(emitter, _)| has(emitter)).map_or(&self.layer_path, |(_, path)| path)
    }

    pub fn spawn_path(&self) -> FieldPath {
        self.table(|emitter| emitter.spawn.is_some()).join("spawn")
    }

    pub fn var_path(&self, name: &str) -> FieldPath {
        self.table(|emitter| emitter.vars.contains_key(name)).join("vars").join(name)
    }
}

/// The variable in which particles keep their parent's `color` or `size`. No expression can spell it.
pub fn inherited(look: &str) -> String {
    format!("inherited {look}")
}

fn keep_inherited_looks(emitters: &mut [Emitter]) {
    for look in ["color", "size"] {
        let takes = |emitter: &Emitter| {
            let has_parent = emitter.spawn.as_ref().is_some_and(|spawn| spawn.from.is_some());
            has_parent
                && emitter
                    .inherit
                    .as_ref()
                    .is_some_and(|own| if look == "color" { own.color } else { own.size })
        };
        if emitters.iter().any(takes) {
            for emitter in &mut *emitters {
                let parents = Expression::parse(&format!("parent.{look}")).ok().filter(|_| takes(emitter));
                emitter.vars.insert(inherited(look), parents.map_or(1.0.into(), Into::into));
            }
        }
    }
}

impl<'e> Plan<'e> {
    /// `effect` has passed its own validation.
    pub fn new(effect: &'e Effect) -> Self {
        let pool = |layer: Option<&'e Layer>, path| {
            let (widths, own, carried) = Default::default();
            PoolPlan {
                layer,
                path,
                space: layer.map_or(Space::World, |layer| layer.space),
                widths,
                own,
                carried,
            }
        };
        let layers = effect.layers.iter().map(|(name, layer)| pool(Some(layer), FieldPath::layer(name)));
        let mut pools: Vec<_> = std::iter::once(pool(None, FieldPath::default())).chain(layers).collect();
        let mut emitters = Vec::new();
        for (index, layer) in (1..).zip(effect.layers.values()) {
            let mut resolved = layer.resolved_emitters();
            if resolved.is_empty() {
                // It is never filled, but its fields are checked like any other's.
                let spawn = Some(Spawn { burst: Some(0.0.into()), ..Spawn::default() });
                resolved = Layer { spawn, ..layer.clone() }.resolved_emitters();
            }
            keep_inherited_looks(&mut resolved);
            for (number, fields) in resolved.into_iter().enumerate() {
                let spawn = fields.spawn.clone().unwrap_or_default();
                let source = spawn
                    .from
                    .as_ref()
                    .and_then(|from| effect.layers.get_index_of(from))
                    .map_or(ROOT, |i| i + 1);
                let layer_path = pools[index].path.clone();
                let written = layer
                    .emitters
                    .get(number)
                    .map(|own| (own.clone(), layer_path.join("emitters").join(number)));
                pools[index].widths.get_mut().extend(fields.vars.keys().map(|name| (name.clone(), 1)));
                pools[index].own.push(emitters.len());
                pools[source].carried.push(emitters.len());
                emitters.push(EmitterPlan { pool: index, source, fields, spawn, written, layer_path });
            }
        }
        Self { pools, emitters, widened: Cell::new(false) }
    }

    /// The names of parameters, variables and state that would hide another meaning.
    pub fn clashes(&self, effect: &Effect) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut check = |name: &String, path: FieldPath, taken: bool| {
            if taken || RESERVED.contains(&name.as_str()) || Particle::NAMES.contains(&name.as_str()) {
                problems.push(
                    Problem::new(path, format!("`{name}` already has a meaning"))
                        .with_help("choose another name"),
                );
            }
        };
        let tables = [("params", &effect.params), ("state", &effect.state), ("define", &effect.define)];
        let in_tables =
            |name: &String, count: usize| tables[..count].iter().any(|(_, table)| table.contains_key(name));
        for (earlier, (key, table)) in tables.into_iter().enumerate() {
            table.keys().for_each(|name| {
                check(name, FieldPath::default().join(key).join(name), in_tables(name, earlier))
            });
        }
        for (layer, path) in self.pools.iter().filter_map(|pool| Some((pool.layer?, &pool.path))) {
            layer
                .define
                .keys()
                .for_each(|name| check(name, path.join("define").join(name), in_tables(name, tables.len())));
        }
        for emitter in &self.emitters {
            let (widths, layer) = (self.pools[emitter.pool].widths.borrow(), self.pools[emitter.pool].layer);
            let declared = |name| {
                in_tables(name, tables.len()) || layer.is_some_and(|layer| layer.define.contains_key(name))
            };
            for name in emitter.fields.vars.keys() {
                check(name, emitter.var_path(name), declared(name));
            }
            for name in emitter.spawn.state.keys() {
                let taken = declared(name) || widths.contains_key(name);
                check(name, emitter.spawn_path().join("state").join(name), taken);
            }
        }
        problems
    }

    /// A pool's particle as a kernel finds it. The root's is the instance itself.
    pub fn particle<'g>(&self, cx: &Context<'g>, pool: usize, input: fn(Slot) -> Input) -> Particle<'g> {
        let plan = &self.pools[pool];
        let stored = Particle::from_inputs(cx, input, plan.space, &plan.widths.borrow());
        if pool != ROOT {
            return stored;
        }
        Particle {
            seed: cx.instance(Row::Origin, 3),
            age: cx.instance(Row::Clock, 1) / cx.tick,
            lifetime: cx.number(0.0),
            position: cx.origin(Space::World),
            velocity: cx.instance_velocity(),
            ..stored
        }
    }
}
