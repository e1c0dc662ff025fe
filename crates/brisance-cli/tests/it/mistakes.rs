//! What people get wrong in native files is located, and comes with advice.

use brisance::{Library, Source};

/// Checks that each text, put after `start`, has one fault: at what is marked, and explained with some words.
#[track_caller]
pub fn assert_faults(start: &str, cases: &[(&str, &str, &str)]) {
    let mut misses = String::new();
    for (text, marked, words) in cases {
        let source = Source::memory("test.fx.toml", format!("format = 1\n{start}{text}\n"));
        let found = Library::loader().source(source).load_anyway().diagnostics();
        if !matches!(&found[..], [fault] if fault.location.as_str() == *marked && fault.to_string().contains(words))
        {
            misses += &format!("{text}\n");
            found.iter().for_each(|fault| misses += &format!("  `{}`: {fault}\n", fault.location.as_str()));
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn mistakes_in_a_layer() {
    let cases = [
        ("lifetime = '500ms'", "500ms", "write `0.5`"),
        ("lifetime = 500ms", "500ms", "times are in seconds"),
        ("lifetime = [0.5, 1]", "[0.5, 1]", "{ min = 1, max = 2 }"),
        ("lifetime = { min = 1 }", "{ min = 1 }", "both `min` and `max`"),
        ("speed = rand(1, 2)", "", "in quotes"),
        ("speed = [0, 5, 0]", "[0, 5, 0]", "give `direction` the vector"),
        ("speed = 'rnd(1, 2)'", "rnd(1, 2)", "did you mean `rand`?"),
        ("size = .5", "", "a `0` before the point"),
        ("size = [[0, 1], [1, 2]]", "[0, 1]", "over_life"),
        ("size = { over_life = [1, 2] }", "1", "[position, value]"),
        (
            "size = { over_speed = [[0, 1]], interpolaton = 'step' }",
            "interpolaton",
            "did you mean `interpolation`?",
        ),
        (
            "size = { over_speed = [[0, 1]], steps = 3 }",
            "{ over_speed = [[0, 1]], steps = 3 }",
            "a curve has",
        ),
        ("colour = 1", "colour", "did you mean `color`?"),
        ("color = #ff0000", "", "put a colour in quotes"),
        ("color = '#f00'", "#f00", "#rrggbb"),
        ("color = [255, 128, 0]", "[255, 128, 0]", "from 0 to 1"),
        ("velocity = 3", "velocity", "did you mean `speed`?"),
        ("gravity = [0, -9.8, 0]", "gravity", "`motion = [{ gravity = ... }]`"),
        ("texture = 'smoke.png'", "texture", "`sprite = { texture = ... }`"),
        ("rate = 5", "rate", "`spawn = { rate = ... }`"),
        ("sprite.color_space = 'linear'", "color_space", "belongs to a layer"),
        ("motion = [{ gravity = [0, -9.8, 0] }]", "[0, -9.8, 0]", "give `accelerate` the vector"),
        ("motion = { gravity = 9.8 }", "{ gravity = 9.8 }", "a list of steps"),
        ("motion = [{ gravity = 9.8, drag = 1 }]", "{ gravity = 9.8, drag = 1 }", "a table of its own"),
        ("motion = [{ damping = 1 }]", "damping", "did you mean `drag`?"),
        ("direction = 30", "30", "{ cone = 30 }"),
        ("direction = { angle = 30 }", "angle", "did you mean `cone`?"),
        ("offset = [0, 'power', 0]", "'power'", "all of it in quotes"),
        ("offset = [1, 2]", "[1, 2]", "[x, y, z]"),
        ("shape = 'sphere'", "'sphere'", "{ sphere = 1 }"),
        ("sprite = 'smoke.png'", "'smoke.png'", "texture ="),
        ("sprite.blend = 'additive'", "'additive'", "did you mean `add`?"),
        ("sprite.soft = '1m'", "'1m'", "no quotes and no unit"),
        ("sprite.sheet = 4", "4", "[columns, rows]"),
        ("spawn.from = 'bb'", "'bb'", "did you mean `b`?"),
        ("spawn.from = 'b'", "'b'", "a cycle that nothing starts"),
        ("emitters = [{}, { spawn = { from = 'b', burst = 2 } }]", "spawn", "at once causes another"),
        ("vars = { x = 'y', y = 'x' }", "x", "depends on itself"),
    ];
    assert_faults("[a.layers.b]\nspawn.burst = 1\n", &cases);
}

#[test]
fn mistakes_in_an_effect() {
    let cases = [
        ("[a]\nlifetime = 1", "lifetime", "[NAME.layers.LAYER]"),
        ("[a.layer.b]", "layer", "did you mean `layers`?"),
        ("[a]\nextend = 'b'", "extend", "did you mean `extends`?"),
        ("[a]\ninclude = ['b']", "['b']", "give each part a name"),
        ("[a]\ntick = '1/60'", "'1/60'", "no quotes"),
        ("[[a.layers]]\nsize = 1", "[[a.layers]]", "[NAME.layers.LAYER]"),
        ("[a.layers.b]\nsize = 1", "b", "has no `spawn`"),
    ];
    assert_faults("", &cases);
}
