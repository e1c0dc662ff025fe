//! Random valid effects, as native files.

use std::fmt;

use brisance::{Library, Source};
use proptest::prelude::*;

use super::dice::Dice;
use super::values::Scope::{self, Birth, Look, Motion, Spawn, Sprite};

pub const NAME: &str = "random";

const PYRAMID: &str = "surfaces.pyramid = { positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], \
                       triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] }";

/// A file with one effect.
#[derive(Clone)]
pub struct Script(String);

impl Script {
    pub fn load(&self) -> Library {
        let library =
            Library::loader().source(Source::memory("random.fx.toml", self.0.as_str())).load_anyway();
        assert!(library.get(NAME).is_ok(), "{:#?}", library.diagnostics());
        library
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}\n", self.0)
    }
}

/// Effects of which a share have extreme numbers. A failing one shrinks by losing keys.
pub fn scripts(extreme: f64) -> impl Strategy<Value = Script> {
    let choices = (any::<[u8; 16]>(), prop::bool::weighted(extreme)).no_shrink();
    (choices, prop::collection::vec(prop::bool::weighted(1.0), 200))
        .prop_map(|((seed, extreme), kept)| Script(effect(&mut Dice::new(seed, kept, extreme))))
}

/// The keys of a table as it is written.
struct Table<'a> {
    dice: &'a mut Dice,
    scope: Scope,
    keys: Vec<String>,
}

const ALWAYS: f64 = 1.0;

impl<'a> Table<'a> {
    fn new(dice: &'a mut Dice, scope: Scope) -> Self {
        Self { dice, scope, keys: Vec::new() }
    }

    fn scope(&mut self, scope: Scope) -> &mut Self {
        self.scope = scope;
        self
    }

    fn fixed(&mut self, keys: impl Into<String>) -> &mut Self {
        self.keys.extend(Some(keys.into()).filter(|keys| !keys.is_empty()));
        self
    }

    fn with(&mut self, chance: f64, key: &str, write: impl FnOnce(&mut Dice) -> String) -> &mut Self {
        let value = if chance == ALWAYS { Some(write(self.dice)) } else { self.dice.optional(chance, write) };
        self.fixed(value.map(|value| format!("{key} = {value}")).unwrap_or_default())
    }

    fn value(&mut self, chance: f64, key: &str, width: usize, range: [f32; 2]) -> &mut Self {
        let scope = self.scope;
        self.with(chance, key, |dice| dice.value(scope, width, range))
    }

    fn script(&mut self, chance: f64, key: &str, form: &str) -> &mut Self {
        let scope = self.scope;
        self.with(chance, key, |dice| dice.script(form, scope))
    }

    fn one_of(&mut self, chance: f64, key: &str, values: &[&str]) -> &mut Self {
        self.with(chance, key, |dice| dice.pick(values).into())
    }

    fn flag(&mut self, chance: f64, key: &str) -> &mut Self {
        self.one_of(chance, key, &["true"])
    }

    fn table(&mut self, chance: f64, key: &str, fill: impl FnOnce(&mut Table)) -> &mut Self {
        let scope = self.scope;
        self.with(chance, key, |dice| inline(dice, scope, fill))
    }

    /// Up to so many tables, each of which is told its number.
    fn list(&mut self, chance: f64, key: &str, most: usize, fill: impl Fn(&mut Table, usize)) -> &mut Self {
        let scope = self.scope;
        self.with(chance, key, |dice| {
            let item = |index| dice.optional(0.7, |dice| inline(dice, scope, |table| fill(table, index)));
            format!("[\n  {}\n]", (0..most).filter_map(item).collect::<Vec<_>>().join(",\n  "))
        })
    }
}

fn inline(dice: &mut Dice, scope: Scope, fill: impl FnOnce(&mut Table)) -> String {
    let mut table = Table::new(dice, scope);
    fill(&mut table);
    format!("{{ {} }}", table.keys.join(", "))
}

fn effect(dice: &mut Dice) -> String {
    let mut table = Table::new(dice, Spawn);
    table
        .fixed(format!("format = 1\n[{NAME}]\n{PYRAMID}"))
        .with(ALWAYS, "params.power", |dice| dice.number([0.5, 2.0]))
        .with(ALWAYS, "params.aim", |dice| dice.constant(3, [-1.0, 1.0]))
        .fixed("state.phase = 0.25\ndefine.gust = 'sin(time * 300) * power'")
        .one_of(0.5, "each_tick", &["'phase += tick'", "'phase = fract(phase + jitter())'"])
        .one_of(0.3, "tick", &["0.016", "0.005", "0.1"])
        .one_of(0.15, "interpolate", &["false"])
        .one_of(0.3, "color_space", &["'stored'"])
        .one_of(0.15, "warm_up", &["0.2"])
        .with(0.3, "default_wind", |dice| dice.constant(3, [-3.0, 3.0]))
        .one_of(ALWAYS, "budgets.shared", &["{ limit = 90 }", "{ limit = 200, share = 'proportional' }"]);
    let layers = 1 + table.dice.below(3);
    for index in 0..layers {
        layer(table.fixed(format!("\n[{NAME}.layers.l{index}]")), index, layers);
    }
    table.keys.join("\n")
}

fn layer(table: &mut Table, index: usize, layers: usize) {
    // Without a capacity, an extreme rate or a layer that is its own parent would take minutes.
    table.one_of(ALWAYS, "capacity", &["7", "100", "300", "600"]).one_of(0.2, "budget", &["'shared'"]);
    // The first layer is always born of the instance, and any other may be of any layer.
    let parents = if index == 0 { 0 } else { layers };
    table.scope(Birth).value(ALWAYS, "vars.heat", 1, [0.0, 1.0]).value(ALWAYS, "vars.drift", 3, [-1.0, 1.0]);
    emitter(table, parents);
    table
        .list(0.15, "emitters", 3, |table, _| emitter(table, layers))
        .one_of(0.25, "space", &["'local'"])
        .flag(0.05, "carrier")
        .scope(Look)
        .value(0.1, "time_scale", 1, [0.0, 2.0])
        .value(0.7, "rotation", 1, [-400.0, 400.0]);
    let (size, color) = (table.dice.pick(&[1, 2]), table.dice.pick(&[3, 4]));
    table.value(0.7, "size", size, [0.1, 1.5]).value(0.7, "color", color, [0.0, 1.2]);
    table.scope(Motion).list(0.85, "motion", 4, motion).script(0.1, "travel", "velocity + wind * heat * K");
    table.scope(Sprite).table(0.9, "sprite", sprite).table(0.1, "mesh", |mesh| {
        mesh.fixed("model = 'builtin:chunk'").value(0.5, "scale", 3, [0.1, 2.0]);
        mesh.value(0.5, "orientation", 4, [-1.0, 1.0]).value(0.2, "animation_time", 1, [0.0, 2.0]);
    });
    table.scope(Look).table(0.15, "light", |light| {
        light.value(ALWAYS, "radius", 1, [0.5, 9.0]).value(0.5, "intensity", 1, [0.0, 4.0]);
    });
    table.table(0.08, "shake", |shake| {
        shake.value(ALWAYS, "amplitude", 3, [0.0, 0.3]).value(ALWAYS, "radius", 1, [5.0, 50.0]);
        shake.value(0.5, "frequency", 1, [1.0, 20.0]).value(0.5, "turn", 1, [0.0, 5.0]);
    });
    table.table(0.08, "sound", |sound| {
        sound.fixed("file = 'builtin:explosion'").flag(0.3, "looping").one_of(0.5, "range", &["[1, 30]"]);
        sound.value(0.5, "volume", 1, [0.0, 1.0]).value(0.5, "pitch", 1, [0.5, 2.0]);
    });
}

fn emitter(table: &mut Table, parents: usize) {
    let parent = (parents > 0 && table.dice.chance(0.7)).then(|| table.dice.below(parents));
    table.scope(Spawn).table(ALWAYS, "spawn", |table| spawn(table, parent));
    table
        .scope(Birth)
        .value(0.8, "lifetime", 1, [0.05, 0.8])
        .table(0.7, "shape", shape)
        .value(0.3, "offset", 3, [-2.0, 2.0])
        .value(0.8, "speed", 1, [0.0, 9.0])
        .flag(0.1, "world_axes")
        .value(0.2, "add_velocity", 3, [-3.0, 3.0]);
    match table.dice.below(3) {
        0 => table.script(0.8, "direction", "normal + V"),
        _ => table.table(0.9, "direction", |cone| {
            cone.value(ALWAYS, "cone", 1, [0.0, 200.0]).value(0.4, "axis", 3, [-1.0, 1.0]);
            cone.one_of(0.3, "even", &["'angle'"]);
        }),
    };
    table.script(0.15, "start", "velocity += V; heat = N; lifetime *= 0.5 + fract(N)");
    table.table(if parent.is_some() { 0.5 } else { 0.0 }, "inherit", |inherit| {
        inherit.value(0.6, "velocity", 1, [0.0, 1.0]).flag(0.4, "color").flag(0.4, "size");
        inherit.one_of(0.1, "position", &["false"]);
    });
}

fn spawn(table: &mut Table, parent: Option<usize>) {
    table.fixed(parent.map(|parent| format!("from = 'l{parent}'")).unwrap_or_default());
    let (burst, rate) =
        if parent.is_some() { ([1.0, 4.0], [5.0, 60.0]) } else { ([1.0, 400.0], [20.0, 1500.0]) };
    let form = table.dice.below(if parent.is_some() { 10 } else { 7 });
    match form {
        0 => table.value(ALWAYS, "burst", 1, burst),
        1 | 2 => table.value(ALWAYS, "rate", 1, rate).value(0.3, "burst", 1, burst),
        3 => table.value(ALWAYS, "per_distance", 1, [1.0, 40.0]).value(0.5, "rate", 1, rate),
        4 => table.value(ALWAYS, "interval", 1, [0.002, 0.1]).fixed("state.turn = 0").script(
            0.4,
            "each_birth",
            "turn += N",
        ),
        5 => table.fixed("state.owed = 0").script(
            ALWAYS,
            "count",
            "owed += dt * 200 * abs(N); let whole = floor(owed); owed -= whole; whole",
        ),
        6 => table.script(ALWAYS, "when", "time > 0.1 * fract(N)"),
        7 => table.value(ALWAYS, "at_life", 1, [0.0, 1.0]),
        _ => table.one_of(ALWAYS, "on", &["'death'", "'death'", "'collision'"]),
    };
    if form >= 6 {
        table.value(0.6, "burst", 1, burst);
    } else if form < 5 && table.value(0.2, "delay", 1, [0.0, 0.2]).dice.chance(0.35) {
        let repeat = table.dice.pick(&["pause", "every"]);
        table.value(ALWAYS, "duration", 1, [0.02, 0.3]).value(ALWAYS, repeat, 1, [0.0, 0.3]);
        table.value(0.4, "cycles", 1, [1.0, 4.0]);
    }
    table
        .value(if parent.is_some() { 0.3 } else { 0.0 }, "chance", 1, [0.3, 1.0])
        .script(0.1, "until", "time > 0.2 + fract(N)")
        .one_of(0.3, "spread", &["'path'", "'none'"]);
}

fn shape(table: &mut Table) {
    let figures = [
        ("box", 3),
        ("sphere", 1),
        ("sphere", 3),
        ("disc", 1),
        ("line", 3),
        ("ring", 1),
        ("ring", 2),
        ("cylinder", 2),
        ("cone", 2),
        ("torus", 2),
    ];
    if table.dice.chance(0.15) {
        let points = ["'area'", "'triangles'", "'corners'", "'corners_but_last'"];
        table.fixed("surface = 'pyramid'").one_of(0.6, "points", &points);
    } else {
        let (figure, width) = table.dice.pick(&figures);
        table.value(ALWAYS, figure, width, [0.1, 3.0]);
    }
    table.one_of(0.4, "fill", &["'surface'", "'volume'"]);
}

fn motion(step: &mut Table, index: usize) {
    const NEAR: [f32; 2] = [-2.0, 2.0];
    let solid = |table: &mut Table| {
        let (figure, width) = table.dice.pick(&[("sphere", 1), ("box", 3)]);
        table.value(ALWAYS, figure, width, [1.0, 6.0]).value(0.5, "point", 3, NEAR).flag(0.2, "world");
    };
    let rebound = |table: &mut Table| {
        table.value(0.6, "elasticity", 1, [0.0, 1.0]).value(0.5, "friction", 1, [0.0, 1.0]);
    };
    let field = |table: &mut Table| {
        table.value(ALWAYS, "strength", 1, [-20.0, 20.0]).value(0.5, "position", 3, NEAR);
        table.value(0.5, "radius", 1, [1.0, 6.0]).flag(0.2, "world");
    };
    // A layer casts at most one ray.
    match step.dice.below(if index == 0 { 16 } else { 13 }) {
        0 => step.value(ALWAYS, "gravity", 1, [-5.0, 30.0]),
        1 => step.value(ALWAYS, "accelerate", 3, [-9.0, 9.0]),
        2 => step.value(ALWAYS, "drag", 1, [0.0, 4.0]),
        3 => step.value(ALWAYS, "speed_limit", 1, [0.5, 6.0]),
        4 => step.table(ALWAYS, "attractor", field),
        5 => step.table(ALWAYS, "vortex", |vortex| {
            field(vortex.value(0.5, "pull", 1, [-5.0, 5.0]).value(0.5, "axis", 3, NEAR));
        }),
        6 => step.table(ALWAYS, "turbulence", |eddies| {
            eddies.value(ALWAYS, "strength", 1, [0.0, 20.0]).value(0.5, "scale", 1, [0.3, 4.0]);
            eddies.value(0.3, "change", 1, [0.0, 2.0]).one_of(0.3, "octaves", &["2", "4"]);
        }),
        7 => step.table(ALWAYS, "bounce", |plane| {
            rebound(plane.value(0.5, "normal", 3, NEAR).value(0.5, "point", 3, NEAR).flag(0.2, "world"));
        }),
        8 => step.table(ALWAYS, "bounce", |obstacle| {
            solid(obstacle);
            rebound(obstacle.flag(0.6, "inside"));
        }),
        9 => step.script(ALWAYS, "kill", "life > 0.5 && N > N"),
        10 => {
            let side = step.dice.pick(&["kill_inside", "kill_outside"]);
            step.table(ALWAYS, side, solid)
        }
        11 => step.script(ALWAYS, "script", "velocity += V * dt; heat = N"),
        12 => step.script(ALWAYS, "script", "position.y += N * dt; drift = V; collided = N > 1"),
        13 => step.table(ALWAYS, "cast", |cast| _ = cast.value(ALWAYS, "ray", 3, NEAR)),
        _ => step.table(ALWAYS, "collide", rebound),
    };
}

fn sprite(table: &mut Table) {
    let blends = ["'add'", "'add'", "'add'", "'add_color'", "'premultiplied'", "'multiply'", "'opaque'"];
    table
        .one_of(0.6, "texture", &["'builtin:fire'", "'builtin:smoke'"])
        .one_of(0.7, "blend", &blends)
        .one_of(0.1, "soft", &["0.5"])
        .flag(0.1, "lit")
        .one_of(0.4, "order", &["'newest_first'", "'depth'", "'distance'"])
        .one_of(0.3, "facing", &["'along'", "'across'"])
        .value(0.2, "axis", 3, [-1.0, 1.0])
        .with(0.1, "up", |dice| dice.constant(3, [-1.0, 1.0]))
        .with(0.15, "pivot", |dice| dice.constant(2, [0.0, 1.0]))
        .flag(0.1, "toward_eye")
        .flag(0.1, "mirror")
        .one_of(0.1, "spin", &["'texture'"])
        .value(0.15, "size", 2, [0.1, 2.0])
        .value(0.1, "stretch", 1, [0.0, 0.2])
        .value(0.15, "color", 4, [0.0, 1.0])
        .value(0.1, "rotation", 1, [-400.0, 400.0])
        .value(0.15, "offset", 3, [-1.0, 1.0]);
    if table.dice.chance(0.25) {
        table.fixed("sheet = [4, 2]").value(0.8, "frame", 1, [-2.0, 12.0]).flag(0.4, "frame_blend");
    }
    match table.dice.below(12) {
        0 => table
            .table(0.9, "ribbon", |strip| _ = strip.flag(0.5, "fade_ends").value(0.5, "v", 1, [0.0, 1.0])),
        1 => table.table(0.9, "ribbon", |own| _ = own.fixed("segments = 3").script(0.5, "tint", "along * N")),
        2 => table
            .table(0.9, "ribbon", |ring| _ = ring.fixed("segments = 6").value(ALWAYS, "ring", 1, [0.1, 0.5])),
        _ => table.one_of(0.3, "group", &["'together'"]),
    };
}
