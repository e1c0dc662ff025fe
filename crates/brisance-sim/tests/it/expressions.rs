//! What expressions compute, and how their faults are reported.

use brisance_effect::Problem;
use brisance_sim::compile;

use crate::{Scene, assert_near, effect, layer, mean};

/// The expression's value, once folded while compiling and once computed by a kernel.
#[track_caller]
fn assert_gives(expression: &str, expected: &[f64]) {
    let padding = ", 0".repeat(4 - expected.len());
    for (params, vars) in [("", "vars.one = 1"), ("params.one = 1", "")] {
        let text = format!(
            "{params}\n{}",
            layer(&format!("spawn = {{ burst = 1 }}\n{vars}\ncolor = '[({expression}){padding}]'"))
        );
        assert_near(&Scene::new(&text).run(1)[0].color[..expected.len()], expected, 2e-5);
    }
}

#[test]
fn operators() {
    assert_gives("one + 2 * 3 - 8 / 4 / 2", &[6.0]);
    assert_gives("[-7 * one % 3, 7 % -3, one / 0]", &[2.0, -2.0, 0.0]);
    assert_gives("[one < 2, one >= 2, !one || one == 1 && 5, one != 1]", &[1.0, 0.0, 1.0, 0.0]);
    assert_gives("[one, 0] ? [1, 2] : 7", &[1.0, 7.0]);
    assert_gives("let v = [one, 2, 3]; v.zx += 10; [v.zy, (let v = 5; v), v.r]", &[13.0, 2.0, 5.0, 11.0]);
    assert_gives("#ff800080 * one", &[1.0, 0.215_860_5, 0.0, 128.0 / 255.0]);
}

#[test]
fn functions() {
    assert_gives("[sin(30 * one), cos(one * 120), tan(one * 45), atan2(one, -1)]", &[0.5, -0.5, 1.0, 135.0]);
    assert_gives(
        "[asin(one / 2), acos(-one), exp(one), log(one * 10)]",
        &[30.0, 180.0, 1f64.exp(), 10f64.ln()],
    );
    assert_gives(
        "[floor(-one / 2), ceil(one / 2), round(2.5 * one), trunc(-2.5 * one)]",
        &[-1.0, 1.0, 3.0, -2.0],
    );
    assert_gives("[fract(-one / 4), sign(-one), abs(-one), pow(9 * one, 1.5)]", &[0.75, -1.0, 1.0, 27.0]);
    assert_gives(
        "[clamp(one, 2, 3), saturate(one * 2), mix(2, 4, one / 4), smoothstep(0, 4, one)]",
        &[2.0, 1.0, 2.5, 0.15625],
    );
    assert_gives(
        "[normalize([3, 4] * one), length([one, 2, 2]), dot([one, 2], [3, 4])]",
        &[0.6, 0.8, 3.0, 11.0],
    );
    assert_gives("cross([one, 0, 0], [0, 1, 0]) + rotate([2, 0, 0], [0, one, 0], 90)", &[0.0, 0.0, -1.0]);
    assert_gives("let v = [one, 2, 3]; [dot(perpendicular(v), v), length(perpendicular(v))]", &[0.0, 1.0]);
}

#[test]
fn curves_and_picks_short_and_long() {
    let short = |x: f32| format!("curve({x} * one, 0, 5, 2, 1, 2, 7, 4, 8)");
    assert_gives(
        &format!("[{}, {}, {}, {}]", short(-1.0), short(1.5), short(2.0), short(9.0)),
        &[5.0, 2.0, 7.0, 8.0],
    );
    let keys: Vec<_> = (0..40).map(|key| format!("{}, {}", f64::from(key) / 39.0, key * key % 7)).collect();
    let long = |x: f32| format!("curve({x} * one / 39, {})", keys.join(", "));
    assert_gives(&format!("[{}, {}, {}]", long(-3.0), long(2.25), long(50.0)), &[0.0, 3.5, 2.0]);
    assert_gives(
        "[pick(one * 1.9, 5, 6, 7), pick(-one, 5, 6), pick(one * 99, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 3)]",
        &[6.0, 5.0, 3.0],
    );
}

#[test]
fn draws_are_uniform_independent_and_fixed_or_fresh() {
    let mut scene =
        Scene::new(&layer("spawn = { burst = 20000 }\ncolor = '[rand(), rand(), jitter(), rand(2, 4)]'"));
    let (first, second) = (scene.run(1), scene.run(1));
    let product =
        |a: usize, b: usize| mean(&first, |particle| f64::from(particle.color[a] * particle.color[b]));
    assert_near(
        &[product(0, 0), product(0, 1), product(1, 2), product(0, 3) / 6.0],
        &[1.0 / 3.0, 0.25, 0.25, 0.25],
        0.006,
    );
    assert!(first.iter().zip(&second).all(|(a, b)| a.color[..2] == b.color[..2]));
    let across_ticks: f32 = first.iter().zip(&second).map(|(a, b)| a.color[2] * b.color[2]).sum();
    assert_near(&[across_ticks / 20000.0], &[0.25], 0.006);
}

#[test]
fn editing_one_field_leaves_the_others_draws() {
    let speeds = |size: &str| -> Vec<_> {
        let text = layer(&format!("spawn = {{ burst = 9 }}\nspeed = 'rand()'\nlifetime = {size}"));
        Scene::new(&text).run(1).iter().map(|particle| particle.velocity).collect()
    };
    assert_eq!(speeds("1"), speeds("'rand(1, 2) + rand()'"));
}

fn problems(fields: &str) -> Vec<Problem> {
    compile(&effect(&layer(&format!("spawn = {{ burst = 1 }}\n{fields}")))).unwrap_err()
}

#[test]
fn faults_are_located_and_explained() {
    let cases = [
        ("speed = '2 * lifetme'", "speed", Some(4..11), "did you mean `lifetime`?"),
        ("speed = 'sine(3)'", "speed", Some(0..7), "did you mean `sin`?"),
        ("speed = 'min(1)'", "speed", Some(0..6), "`min(a, b)`"),
        ("speed = [1, 2]", "speed", None, "expected a number, found a vector of 2"),
        ("speed = nan", "speed", None, "not a number in range"),
        ("speed = { over_life = [[0, 1]] }", "speed", None, "needs a living particle"),
        (
            "size = '1 + ([1, 2] + [1, 2, 3])'",
            "size",
            Some(4..24),
            "a vector of 2 does not go with a vector of 3",
        ),
        ("size = { over_life = [[1, 1], [0, 2]] }", "size", None, "rising order"),
        ("size = { min = 1, max = 'age.y' }", "size.max", Some(0..5), "a number has no `.y`"),
        ("size = 'camera.depth'", "size", Some(0..12), "no meaning in this field"),
        ("vars = { a = 'b', b = 'a + 1' }", "vars.b", Some(0..1), "`a` depends on itself"),
        ("vars = { age = 1 }", "vars.age", None, "already has a meaning"),
        ("define = { a = 'b', b = 'a' }\nsize = 'a'", "define.b", Some(0..1), "`a` depends on itself"),
        (
            "motion = [{ drag = 1 }, { script = 'age = 0' }]",
            "motion.1.script",
            Some(0..3),
            "cannot be assigned",
        ),
        ("motion = [{ script = 'velocity * 2' }]", "motion.0.script", Some(0..12), "is not used"),
        ("emitters = [{}, { speed = 'x' }]", "emitters.1.speed", Some(0..1), "no meaning"),
        (
            "emitters = [{ spawn = { from = 'A', rate = 1 } }]",
            "emitters.0.spawn.from",
            None,
            "did you mean `a`?",
        ),
    ];
    for (fields, path, span, words) in cases {
        let [problem] = &problems(fields)[..] else { panic!("{fields}: {:?}", problems(fields)) };
        assert_eq!(
            (problem.path.to_string(), &problem.span),
            (format!("layers.a.{path}"), &span),
            "{fields}"
        );
        assert!(format!("{} {:?}", problem.message, problem.help).contains(words), "{problem:?}");
    }
}

#[test]
fn huge_effects_meet_a_named_limit() {
    let chain: String = (0..250).map(|i| format!("vars.v{i} = 'abs(abs(v{}))'\n", i + 1)).collect();
    assert!(problems(&format!("{chain}vars.v250 = 1"))[0].message.contains("deeper than the limit"));
    let script = "velocity = acos(velocity);".repeat(20_000);
    assert!(
        problems(&format!("motion = [{{ script = '{script}' }}]"))[0]
            .message
            .contains("limit of 1000000 operations")
    );
}

#[test]
fn rotations() {
    assert_gives(
        "turned([one, 0, 0], compose(turn([2, 0, 0], 90), turn([0, 0, one], 90)))",
        &[0.0, 0.0, 1.0],
    );
    assert_gives("turn([0, 0, 0] * one, 50)", &[0.0, 0.0, 0.0, 1.0]);
    for axis in ["[1, 0.1, 0]", "[0, 1, 0.1]", "[0.1, 0, 1]"] {
        for degrees in [20, 180] {
            let q = format!("let q = turn({axis}, {degrees} * one)");
            assert_gives(
                &format!("{q}; abs(dot(q, basis(turned([1, 0, 0], q), turned([0, 1, 0], q))))"),
                &[1.0],
            );
        }
    }
}

#[test]
fn envelopes_have_four_keys_a_wave_and_steps() {
    let read = |numbers: &str, at: [f32; 4]| {
        format!("[{}]", at.map(|x| format!("envelope({x} * one, {numbers})")).join(", "))
    };
    assert_gives(&read("0, 1, 3, 2, 0.25, 0.75, 0, 0, 0, 0", [-1.0, 0.125, 0.5, 2.0]), &[0.0, 0.5, 2.0, 2.0]);
    assert_gives(&read("0, 1, 3, 2, 0.5, 0.5, 0, 0, 0, 0", [0.25, 0.5, 0.75, 1.0]), &[0.5, 3.0, 2.5, 2.0]);
    assert_gives(
        &read("0.8, 1, 1, 0.8, 1, 0.75, 0, 0, 0, 0", [0.0, 0.5, 0.875, 1.0]),
        &[0.8, 0.9, 0.975, 0.8],
    );
    assert_gives(&read("0, 1, 3, 2, 0, 1, 0, 0, 0, 0", [0.0, 0.25, 0.5, 1.0]), &[1.0, 1.5, 2.0, 3.0]);
    assert_gives(
        &read("1, 1, 1, 1, 0.25, 0.75, 2, 0.5, 90, 0", [0.0, 0.125, 0.25, 1.0]),
        &[1.5, 1.0, 0.5, 1.5],
    );
    assert_gives(
        &read("0, 1, 3, 2, 0.25, 0.75, 0, 0, 0, 100", [0.0, 0.125, 0.5, 1.0]),
        &[0.0, 0.48, 2.0, 2.04],
    );
    let text = layer(
        "spawn = { burst = 1 }\nsize = { envelope = [0, 1, 3, 2], at = [0.25, 0.75], wave = { frequency = 0.5, amplitude = 4 } }",
    );
    assert_near(&Scene::new(&text).run(30)[0].size, &[6.0; 2], 1e-5);
}

#[test]
fn stepped_and_smooth_curves() {
    let read = |name: &str, at: [f32; 4]| {
        format!("[{}]", at.map(|x| format!("{name}({x} * one, 0, 0, 1, 1, 2, 4, 4, 0)")).join(", "))
    };
    assert_gives(&read("step_curve", [0.9, 1.0, 3.9, 4.0]), &[0.0, 1.0, 4.0, 0.0]);
    // The slope at the second key is 1.5, and 0 at the others.
    assert_gives(&read("smooth_curve", [0.5, 1.5, 3.0, 9.0]), &[0.3125, 2.6875, 2.0, 0.0]);
}

#[test]
fn a_choice_follows_its_weights() {
    let text = layer(
        "spawn = { burst = 20000 }\nrotation = { choice = [0, 1, 2, { min = 3, max = 4 }], weights = [2, 0, 1, 1] }",
    );
    let particles = Scene::new(&text).run(1);
    assert_near(
        &[0, 1, 2, 3].map(|value| mean(&particles, |p| f64::from(p.rotation as u8 == value))),
        &[0.5, 0.0, 0.25, 0.25],
        0.01,
    );
}
