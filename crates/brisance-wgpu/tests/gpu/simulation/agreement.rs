//! The same effects give the same particles.

use brisance::{Backend, Library, Spawn};

use super::effect;
use super::twins::Twins;
use crate::gpu;

#[test]
fn every_builtin_agrees_with_the_cpu() {
    let (gpu, library) = (gpu(), Library::builtin());
    let (mut twins, mut faults, mut simulated) = (Twins::new(&gpu, Backend::Gpu), Vec::new(), 0);
    for entry in library.entries() {
        let verdict = twins.audition(library.get(&entry.name).unwrap());
        println!("{}: {verdict:?}", entry.name);
        faults.extend(
            (!verdict.holds() || verdict.compared == 0).then(|| format!("{}: {verdict:?}", entry.name)),
        );
        simulated += usize::from(verdict.from_gpu > 0);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(simulated * 10 >= library.entries().len() * 9, "only {simulated} ran on the GPU");
}

#[test]
fn every_operation_agrees_with_the_cpu() {
    let text = r#"
        [layers.a]
        spawn = { burst = 500 }
        lifetime = 9
        vars = { x = "rand(-4, 4)", y = "rand(0.1, 9)" }
        offset = "[sin(x * 100) + cos(y * 70), atan2(x, y) + exp(x) + log(y), pow(y, x) + sqrt(x) + x / floor(y)]"
        add_velocity = "[clamp(x + y, -2, 2) + x % y, min(x, y) * max(x, y) + abs(x), x < 0 ? fract(y) : noise([x, y, 0])]"
        size = { over_life = [[0, 1], [0.01, 3], [0.02, 2], [0.03, 5], [0.04, 4], [0.1, 7], [1, 0]] }
        color = { over_life = [[0, [1, 0, 0, 1]], [0.02, [0, 1, 0, 0.5]], [1, [0, 0, 1, 0]]] }
        sprite = {}
    "#;
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Gpu);
    let effect = twins.add(&effect(text));
    twins.spawn(effect, Spawn::default());
    twins.run(14);
    let verdict = twins.compare();
    assert_eq!((verdict.agreeing, verdict.from_gpu), (500, 500));
}

#[test]
fn a_long_life_keeps_the_order_through_packing_and_growth() {
    let text = r#"
        [layers.a]
        spawn = { rate = "200 + 3000 * time" }
        lifetime = "rand() < 0.01 ? 100 : rand(0.05, 0.4)"
        direction = { cone = 30 }
        speed = 5
        motion = [{ gravity = 9.8 }]
        sprite = {}
    "#;
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Gpu);
    let effect = twins.add(&effect(text));
    for seed in 0..3 {
        twins.spawn(effect, Spawn::default().seed(seed));
    }
    twins.run(200);
    let verdict = twins.compare();
    assert!(
        verdict.in_order && verdict.from_gpu > 5000 && verdict.agreeing == verdict.compared,
        "{verdict:?}"
    );
}
