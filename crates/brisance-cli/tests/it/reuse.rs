//! Effects that extend and include others.

use brisance::effect::{ColorSpace, Effect};
use brisance::{Camera, Library, Particle, Source, Spawn, World};

use crate::mistakes::assert_faults;
use crate::{Project, image, textured};

const TORCH: &str = "particle_system Torch {
  emitter Point {
    emission_rate 60
    velocity 2
    colour 0.5 0.5 0.5
  }
}
particle_system Jerky {
  iteration_interval 0.05
  emitter Point { }
}
particle_system Faulty {
  qouta 5
}";

/// Reads its clock and its place in every way that an effect can, and draws no random numbers.
const PROBE: &str = r#"
[probe]
params = { power = 2, tint = [1, 1, 1] }
state = { beats = 0 }
each_tick = "beats += 1"
define = { height = "position.y" }
budgets.all.limit = 90

[probe.layers.shells]
spawn = { rate = 20, delay = 0.05, until = "time > 0.51" }
offset = [1, 2, 0]
speed = "power + offset.x + parent.age + position.y"
vars = { seen = "effect.position.x + parent.position.x" }
budget = "all"
motion = [
  { attractor = { strength = 4 } }, { gravity = 30 }, { bounce = {} }, { kill_outside = { sphere = 2.5 } },
  { script = "let offset = 0.9; position.x *= offset; position.z = beats * 0.01; position.y += dt" },
]
size = "[1 + time, height]"
color = "[tint * seen, 1]"
sprite = { group = "both" }

[probe.layers.trail]
lifetime = 0.3
size = "1 + parent_height"
vars = { parent_height = "parent.position.y" }
sprite = { group = "both" }
emitters = [
  { spawn = { from = "shells", at_life = 0.11 } },
  { spawn = { when = "time >= 0", burst = 2 }, world_axes = true, offset = [0, 1, 0] },
  { spawn = { state = { n = 0 }, count = "n += 1; n % 7 == 1", until = "n > 30" }, speed = "n" },
]
"#;

fn library(text: &str) -> Library {
    let sources = [
        Source::memory("test.fx.toml", format!("format = 1\n{text}")),
        Source::memory("torch.particle", TORCH),
    ];
    Library::loader().sources(sources).load().unwrap()
}

fn particles(effect: &Effect, spawn: Spawn, ticks: u32) -> Vec<Particle> {
    let mut world = World::new();
    let id = world.add(effect).unwrap();
    let instance = world.spawn(id, spawn);
    (0..ticks).for_each(|_| world.update(effect.tick));
    world.particles(instance)
}

#[track_caller]
fn assert_alike(actual: &[Particle], expected: &[Particle]) {
    let numbers =
        |p: &Particle| [&p.position.map(|x| x as f32)[..], &p.velocity, &p.color, &p.size, &[p.age]].concat();
    assert_eq!(actual.len(), expected.len());
    for (a, b) in actual.iter().zip(expected) {
        assert!(numbers(a).iter().zip(numbers(b)).all(|(a, b)| (a - b).abs() < 1e-3), "{a:?}\nis not\n{b:?}");
    }
}

#[test]
fn extending_changes_only_what_is_written() {
    let library = library(
        "[child]
        extends = 'base'
        remove = ['layers.gone', 'layers.ring.spawn.burst', 'layers.ring.motion.0']
        params.b = 3
        layers.disc.spawn.burst = 4
        [child.layers.ring]
        spawn.rate = 5
        lifetime.max = 9
        shape.box = 1
        size.over_life = [[0, 1], [1, 2]]
        motion.0.drag = 7
        motion.1.gravity = 2

        [base]
        params = { a = 1, b = 2 }
        layers.gone.spawn.burst = 1
        [base.layers.ring]
        spawn = { burst = 1, delay = 0.1 }
        lifetime = { min = 1, max = 2 }
        shape = { sphere = 1, fill = 'surface' }
        size = { min = 1, max = 2 }
        motion = [{ gravity = 1 }, { drag = 1 }]
        [base.layers.after]
        spawn.burst = 1

        [expected]
        params = { a = 1, b = 3 }
        [expected.layers.ring]
        spawn = { rate = 5, delay = 0.1 }
        lifetime = { min = 1, max = 9 }
        shape = { box = 1, fill = 'surface' }
        size.over_life = [[0, 1], [1, 2]]
        motion = [{ drag = 7 }, { gravity = 2 }]
        [expected.layers]
        after.spawn.burst = 1
        disc.spawn.burst = 4",
    );
    assert_eq!(library.get("child").unwrap(), library.get("expected").unwrap());
    assert!(library.get("child").unwrap().layers.keys().eq(["ring", "after", "disc"]));
}

#[test]
fn an_unchanged_extension_is_its_base_in_any_dialect() {
    let library =
        library("a.extends = 'Torch'\nb.extends = 'torch.particle:Jerky'\nc.extends = 'builtin:explosion'");
    let builtin = Library::builtin();
    for (child, base) in
        [("a", library.get("Torch")), ("b", library.get("Jerky")), ("c", builtin.get("explosion"))]
    {
        assert_eq!(library.get(child).unwrap(), base.unwrap());
    }
}

#[test]
fn a_part_plays_as_an_instance_that_starts_later_and_stands_elsewhere() {
    let text = "[whole]
        params = { seen = 1.5, n = 0 }
        include.p = { effect = 'inner', delay = 0.25, offset = [3, 1, 0] }
        include.unused = { effect = 'probe', delay = 100 }
        [inner]
        params.gain = 3
        include.p = { effect = 'probe', delay = 0.25, offset = [0, 0, -2], params = { power = 'gain', tint = 0.5 } }";
    // A quarter turn about +Y takes (3, 1, -2) to (-2, 1, -3).
    let turned = |at| Spawn::at(at).rotation([0.0, 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()]);
    for space in ["", "space = 'local'\n"] {
        let library = library(
            &(text.to_owned() + &PROBE.replace("budget = ", &format!("{space}budget = ")))
                .replace("\"position.y\"", if space.is_empty() { "\"position.y\"" } else { "1" }),
        );
        let (whole, probe) = (library.get("whole").unwrap(), library.get("probe").unwrap());
        assert_eq!(particles(whole, turned([0.0; 3]), 30), []);
        for ticks in [1, 10, 25, 40] {
            let alone = turned([-2.0, 1.0, -3.0]).param("power", 3.0).param("tint", [0.5; 3]);
            let expected = particles(probe, alone, ticks);
            assert!(!expected.is_empty());
            assert_alike(&particles(whole, turned([0.0; 3]), 30 + ticks), &expected);
        }
        assert!(whole.params.keys().eq(["seen", "n", "p_gain", "unused_power", "unused_tint"]));
    }
}

#[test]
fn each_part_has_its_own_warm_up() {
    let flow = |name: &str, warm_up: f32| {
        format!(
            "[{name}]\nwarm_up = {warm_up}\nlayers.a = {{ spawn.rate = 30, lifetime = 9, size = '9 + time', sprite = {{}} }}\n"
        )
    };
    let parts = "include = { a.effect = 'long', b.effect = 'cold' }\n";
    let library = library(
        &[flow("long", 2.0), flow("cold", 0.0), flow("own", 0.5), flow("whole", 0.5), parts.into()].concat(),
    );
    let play = |name| particles(library.get(name).unwrap(), Spawn::default(), 11);
    assert_alike(&play("whole"), &[play("long"), play("cold"), play("own")].concat());
}

#[test]
fn layers_keep_their_colour_space() {
    let grey = "layers.grey = { spawn.burst = 1, color = '#808080', sprite = {} }";
    let library = library(&format!(
        "[old]\ncolor_space = 'stored'\n{grey}\n[mixed]\ninclude.a.effect = 'old'\n{grey}
        [changed]\nextends = 'old'\ncolor_space = 'linear'\n{}\n[only]\ninclude.a.effect = 'Torch'",
        grey.replace("grey", "new")
    ));
    assert_eq!(library.get("only").unwrap().color_space, ColorSpace::Stored);
    for name in ["mixed", "changed"] {
        let mut world = World::new();
        let id = world.add(library.get(name).unwrap()).unwrap();
        let instance = world.spawn(id, Spawn::default());
        world.update(0.1);
        assert!(
            world.particles(instance).iter().map(|grey| (grey.color[0] * 1000.0).round()).eq([502.0, 216.0])
        );
        let frame = world.frame(&Camera::look_at([0.0, 0.0, 5.0], [0.0; 3]));
        assert!(
            frame
                .materials
                .iter()
                .map(|material| material.color_space)
                .eq([ColorSpace::Stored, ColorSpace::Linear])
        );
    }
}

#[test]
fn another_dialect_is_read_at_the_tick_that_is_wanted() {
    let library =
        library("a = { extends = 'Torch', tick = 0.1 }\nb = { include.p.effect = 'Torch', tick = 0.1 }");
    let slow = Library::loader().source(Source::memory("torch.particle", TORCH)).tick(0.1).load().unwrap();
    assert_eq!(library.get("a").unwrap(), slow.get("Torch").unwrap());
    let [part, alone] =
        [library.get("b"), slow.get("Torch")].map(|effect| particles(effect.unwrap(), Spawn::default(), 5));
    assert_alike(&part, &alone);

    let library = self::library(
        "a = { extends = 'Jerky', tick = 0.1 }\nb.include.p.effect = 'Jerky'
        c = { include.p.effect = 'Jerky', tick = 0.05 }\nd = { extends = 'c', interpolate = false }",
    );
    for (name, words) in
        [("a", "only at its own tick of 0.05"), ("b", "write `tick = 0.05`"), ("c", "`interpolate = false`")]
    {
        assert!(library.get(name).unwrap_err().to_string().contains(words), "{name}");
    }
    assert!(library.get("d").is_ok());
}

#[test]
fn a_converted_effect_is_not_included_at_another_tick() {
    let converted = brisance::formats::native::write([("old", library("").get("Torch").unwrap())]);
    let library = library(&converted.replace("format = 1", "a = { include.p.effect = 'old', tick = 0.1 }"));
    assert!(library.get("a").unwrap_err().to_string().contains("has a tick of 0.016666668 s"));
}

#[test]
fn faults_are_located() {
    let base = "[base]\nparams.power = 1\nlayers.smoke = { spawn.burst = 'power', speed = 'power' }\n[a]\n";
    let cases = [
        ("extends = 'bse'", "'bse'", "did you mean `base`?"),
        ("extends = 'explosion'", "'explosion'", "did you mean `builtin:explosion`?"),
        ("extends = 'builtin:explosoin'", "'builtin:explosoin'", "did you mean `explosion`?"),
        ("extends = 'test.fx.toml:bas'", "'test.fx.toml:bas'", "did you mean `base`?"),
        ("extends = 'test.fx.toml'", "'test.fx.toml'", "names 2 effects"),
        ("extends = '../other.fx.toml:x'", "'../other.fx.toml:x'", "was not found"),
        ("extends = 'a'", "'a'", "built from itself: a → a"),
        ("extends = 'base'\nremove = ['layers.smok']", "'layers.smok'", "did you mean `smoke`?"),
        ("extends = 'base'\nremove = ['smoke']", "'smoke'", "did you mean `layers.smoke`?"),
        ("extends = 'base'\nlayers.smoke.sise = 1", "sise", "did you mean `size`?"),
        ("extends = 'base'\nlayers.smoke.size = '1 + powr'", "powr", "did you mean `power`?"),
        ("extends = 'base'\nlayers.smok.size = 2", "smok", "has no `spawn`"),
        ("remove = ['x']", "['x']", "needs an `extends`"),
        ("include.p = { effect = 'base', params.powr = 1 }", "1", "did you mean `power`?"),
        ("include.p = { effect = 'base', params.power = [1, 2] }", "[1, 2]", "like its default"),
        ("include.p = { effect = 'base', delay = -1 }", "-1", "from 0"),
        ("include.'p q'.effect = 'base'", "'p q'", "name of a part"),
        ("include.p.effect = 'base'\nlayers.'p/smoke'.size = 1", "'p/smoke'", "already has"),
        ("include.p = { effect = 'base', params.power = '2 * nothing' }", "nothing", "no meaning"),
        ("surfaces.s.model = 'none.glb'", "'none.glb'", "was not found"),
    ];
    assert_faults(base, &cases);
    let library =
        library("a.extends = 'b'\nb.include.p.effect = 'a'\nc.extends = 'b'\nfine.extends = 'Torch'");
    assert!(library.get("c").unwrap_err().to_string().contains("b → a → b") && library.get("fine").is_ok());
}

#[test]
fn effects_that_multiply_meet_a_limit() {
    let doubling = |leaf: &str| {
        let levels = (1..30)
            .map(|n| format!("e{n}.include = {{ a.effect = 'e{m}', b.effect = 'e{m}' }}\n", m = n - 1));
        format!("e0 = {{ {leaf} }}\n{}", levels.collect::<String>())
    };
    let chain: String = (1..50).map(|n| format!("e{n}.extends = 'e{}'\n", n - 1)).collect();
    for text in [doubling(""), doubling("layers.a.spawn.burst = 1"), format!("e0 = {{}}\n{chain}")] {
        let library = library(&text);
        let last = library.entries().iter().rfind(|entry| entry.dialect == "native").unwrap();
        assert!(library.get(&last.name).unwrap_err().to_string().contains("the limit of"));
        assert!(library.get("e3").is_ok());
    }
}

#[test]
fn files_under_the_root_are_found_and_converted_into_one_that_stands_alone() {
    let show = "format = 1\n[show]\nextends = '../lib/base.fx.toml:base'\nlayers.b = { spawn.burst = 1, sprite.texture = 'x.tga' }
        include.torch = { effect = 'Torch', delay = 0.2 }\ninclude.blast.effect = 'builtin:explosion'
        include.again = { effect = 'builtin:explosion', offset = [5, 0, 0], delay = 0.1, params.power = 2 }";
    let base = textured("base", "x.tga") + "[broken.layers.a]\nnonsense = 1";
    let project = Project::with(&[
        ("game/fx/show.fx.toml", show),
        ("game/lib/base.fx.toml", &base),
        ("game/old/torch.particle", TORCH),
    ]);
    project.put("game/lib/x.tga", image(1));
    project.put("game/fx/x.tga", image(2));
    let check = project.run("check game/fx/show.fx.toml", 0);
    assert!(
        check.says("the root is `game`").out.starts_with("checked 1 effect: 0 errors")
            && !check.err.contains("qouta")
    );
    let converted = project.run("convert game/fx/show.fx.toml -o out", 0);
    converted.says("1 effect, with 2 assets");
    let stats = |source| project.run(&format!("stats {source} --at 0.5 --json"), 0).json();
    let before = stats("game/fx/show.fx.toml");
    std::fs::remove_dir_all(project.path("game")).unwrap();
    assert_eq!(stats("out"), before);
}

#[test]
fn particles_are_born_on_a_model() {
    // One triangle, (0, 0, 0), (1, 0, 0), (0, 1, 0), on a node at z = 3.
    let model = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [0, 0, 3]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "sail.bin"}]}"#;
    let positions = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    let effect = "format = 1\nb.extends = 'a'\n[a]\nsurfaces.sail = { model = 'sail.gltf', scale = 2 }
        layers.a = { spawn.burst = 2000, shape.surface = 'sail', sprite = {} }";
    let project = Project::with(&[("fx/a.fx.toml", effect), ("fx/sail.gltf", model)]);
    project.put("fx/sail.bin", positions.as_flattened());
    project.run("convert fx -o out --strict", 0);
    let stats = project.run("stats out -e b --at 0.1 --json", 0).json();
    for (axis, centroid) in [2.0 / 3.0, 2.0 / 3.0, 6.0].into_iter().enumerate() {
        assert!(
            (stats["effects"]["b"]["at"][0]["mean"][axis].as_f64().unwrap() - centroid).abs() < 0.04,
            "{stats}"
        );
    }
}
