//! One effect, the effects within it, and its particles.

use brisance::effect::limits;
use brisance::formats::limits as loading;
use brisance::{Camera, Spawn, World, limits as playing};

use crate::*;

#[track_caller]
fn assert_refused(text: &str, limit: impl Display) {
    let library = load([file("a.fx.toml", format!("{FINE}{text}"))]);
    assert_among(&library.diagnostics_of(library.entries().last()), limit);
    library.get("fine").unwrap();
}

fn layer(fields: &str) -> String {
    format!("[a.layers.a]\nspawn.burst = 1\n{fields}\n")
}

/// A world in which the effect `a` of some text has been started.
fn started(text: &str, spawn: Spawn) -> (World, brisance::EffectId) {
    let mut world = World::new();
    let effect =
        world.add(load([file("a.fx.toml", format!("format = 1\n{text}"))]).get("a").unwrap()).unwrap();
    world.spawn(effect, spawn);
    world.update(1.0 / 60.0);
    (world, effect)
}

#[test]
fn the_parts_of_an_effect() {
    within(100, || {
        let one_more = |limit: usize, text: fn(usize) -> String| each(limit + 1, text);
        assert_refused("a.tick = 1e9", limits::TICK.end());
        assert_refused("a.warm_up = 1e9", limits::WARM_UP_TICKS);
        assert_refused(
            &one_more(limits::LAYERS, |n| format!("a.layers.l{n}.spawn.burst = 1\n")),
            limits::LAYERS,
        );
        assert_refused(&one_more(limits::LAYERS, |n| format!("a.budgets.b{n}.limit = 1\n")), limits::LAYERS);
        assert_refused(&one_more(limits::NAMES, |n| format!("a.params.p{n} = 1\n")), limits::NAMES);
        assert_refused(
            &format!("a.layers.{}.spawn.burst = 1", "a".repeat(limits::LAYER_NAME + 1)),
            limits::LAYER_NAME,
        );
        for (key, limit) in [("emitters", limits::EMITTERS), ("sprite.passes", limits::PASSES)] {
            assert_refused(&layer(&format!("{key} = [{}]", "{},".repeat(limit + 1))), limit);
        }
        assert_refused(&layer("sprite.sheet = [65535, 65535]"), limits::SHEET_CELLS);
        assert_refused(&layer("sprite.ribbon.segments = 65535"), limits::RIBBON_SEGMENTS);
    });
}

#[test]
fn the_triangles_of_a_surface() {
    within(200, || {
        let triangles = "[0,0,0],".repeat(limits::SURFACE_TRIANGLES + 1);
        let surface = format!("a.surfaces.s = {{ positions = [[0, 0, 0]], triangles = [{triangles}] }}");
        assert_refused(&surface, limits::SURFACE_TRIANGLES);
    });
}

#[test]
fn a_large_field_that_many_emitters_or_heirs_share() {
    within(100, || {
        let large = format!("lifetime.choice = [{}]", "1,".repeat(50_000));
        let shared = layer(&format!("{large}\nemitters = [{}]", "{},".repeat(2000)));
        let limit = mib(limits::SHARED_BYTES as u64);
        assert_refused(&shared, &limit);
        assert_refused(&(shared + "[b]\ninclude.a = { effect = 'a', delay = 1 }"), limit);
        let commas = format!("base.tick = 0.01\n# {}\nbase.hdr = true\n", ",".repeat(1 << 20));
        assert_refused(
            &(commas + &each(20, |n| format!("e{n}.extends = 'base'\n"))),
            mib(loading::TOTAL_REUSED_BYTES),
        );
    });
}

#[test]
fn expressions() {
    within(300, || {
        assert_refused(&layer(&format!("size = '{}'", "(".repeat(100_000))), limits::EXPRESSION_DEPTH);
        let chain = each(250, |n| format!("vars.v{n} = 'abs(abs(v{}))'\n", n + 1));
        assert_refused(&layer(&format!("{chain}vars.v250 = 1\nsize = 'v0'")), limits::EXPRESSION_DEPTH);
        let locals = each(playing::LOCALS + 1, |n| format!("let k{n} = 1;"));
        assert_refused(&layer(&format!("size = '{locals} 1'")), playing::LOCALS);
        let script = "velocity = acos(velocity);".repeat(20_000);
        assert_refused(&layer(&format!("motion = [{{ script = '{script}' }}]")), playing::OPERATIONS);
    });
}

#[test]
fn the_operations_of_a_file() {
    within(300, || {
        let script = "velocity = acos(velocity);".repeat(500);
        let heirs = each(500, |n| format!("e{n}.extends = 'a'\n"));
        let text = format!("format = 1\n{heirs}{}", layer(&format!("motion = [{{ script = '{script}' }}]")));
        let library = load([file("a.fx.toml", text), file("b.fx.toml", FINE)]);
        assert_among(&library.diagnostics(), playing::FILE_OPERATIONS);
        assert!(library.get("e0").is_ok() && library.get("e499").is_err());
        library.get("fine").unwrap();
    });
}

#[test]
fn effects_within_effects() {
    within(50, || {
        let chain = each(50, |n| format!("e{}.extends = 'e{n}'\n", n + 1));
        assert_refused(&format!("e0 = {{}}\n{chain}"), loading::REUSE_DEPTH);
        let doubling =
            each(12, |n| format!("e{}.include = {{ a.effect = 'e{n}', b.effect = 'e{n}' }}\n", n + 1));
        assert_refused(&format!("e0 = {{}}\n{doubling}"), loading::REUSES);
        let name = "a".repeat(loading::PART_NAME + 1);
        assert_refused(&format!("a.include.{name}.effect = 'fine'"), loading::PART_NAME);
        assert_refused("a.include.a = { effect = 'fine', delay = 1e9 }", loading::PART_DELAY);
        let base = format!("base.tick = 0.01\n# {}\nbase.hdr = true\n", "x".repeat(2 << 20));
        let heirs = each(300, |n| format!("e{n}.extends = 'base'\n"));
        assert_refused(&(base + &heirs), mib(loading::TOTAL_REUSED_BYTES));
    });
}

#[test]
fn births_in_one_tick() {
    within(400, || {
        let born = |fields: &str| {
            let (world, effect) = started(&format!("[a.layers.a]\nlifetime = 9\n{fields}"), Spawn::default());
            world.layer_counts(effect).map(|(_, count)| count).sum::<usize>()
        };
        assert_eq!(born("spawn.burst = 1e30"), brisance::effect::DEFAULT_CAPACITY as usize);
        assert_eq!(born("spawn.burst = 1e30\ncapacity = 4000000000"), playing::PARTICLES);
        assert_eq!(
            born("emitters = [{ spawn.burst = 1 }, { spawn = { from = 'a', burst = 1 } }]"),
            playing::GENERATIONS
        );
        assert_eq!(born("spawn.interval = { min = 1e-9, max = 2e-9 }"), playing::INTERVAL_BIRTHS as usize);
    });
}

#[test]
fn sounds_in_one_update() {
    within(100, || {
        let (world, _) =
            started("a.layers.a = { spawn.burst = 2e5, sound.file = 'builtin:explosion' }", Spawn::default());
        assert_eq!(world.sounds().len(), playing::SOUNDS);
    });
}

#[test]
fn sprites_in_one_frame() {
    within(100, || {
        let shows = |count: usize| {
            let ribbons =
                format!("a.layers.a = {{ spawn.burst = {count}, speed = 1, sprite.ribbon.segments = 64 }}");
            let (mut world, _) = started(&ribbons, Spawn::default());
            !world.frame(&Camera::look_at([0.0, 0.0, 10.0], [0.0; 3])).batches.is_empty()
        };
        assert_eq!([100, playing::SPRITES / 64 + 1].map(shows), [true, false]);
    });
}

#[test]
fn time_that_is_replayed() {
    within(50, || {
        let text = "a.layers.a = { spawn.rate = 1, lifetime = 1e9 }";
        let (mut world, effect) = started(text, Spawn::default().age(1e6));
        let alive = |world: &World| world.layer_counts(effect).map(|(_, count)| count as f64).sum::<f64>();
        assert!((alive(&world) - f64::from(playing::REPLAY_TICKS) / 60.0).abs() < 7.0, "{}", alive(&world));
        let same = world.compiled(effect).unwrap().clone();
        world.replace_compiled(effect, &same);
        assert!((alive(&world) - playing::RELOAD_SECONDS).abs() < 7.0, "{}", alive(&world));
    });
}

#[test]
fn a_crowded_warm_up() {
    within(100, || {
        let crowd = 400_000;
        let layers = format!(
            "crowd = {{ spawn.burst = {crowd}, lifetime = 1e6 }}\nticks = {{ spawn.rate = 60, lifetime = 1e6 }}"
        );
        let (world, effect) = started(&format!("a.warm_up = 1600\n[a.layers]\n{layers}"), Spawn::default());
        let (_, ticks) = world.layer_counts(effect).find(|(name, _)| *name == "ticks").unwrap();
        assert!(ticks.abs_diff(playing::PARTICLE_TICKS / crowd) < 10, "{ticks}");
    });
}
