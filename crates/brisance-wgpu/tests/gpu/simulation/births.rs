//! Capacities, budgets, and layers born from the GPU's particles.

use brisance::{Backend, Spawn};

use super::twins::Twins;
use super::{Rig, effect};
use crate::gpu;

/// Plays several instances, and expects exactly the CPU's particles and counts.
#[track_caller]
fn assert_exact(text: &str, instances: u64, frames: usize) -> brisance::Counters {
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Gpu);
    let effect = twins.add(&effect(text));
    for seed in 0..instances {
        twins.spawn(effect, Spawn::at([seed as f64, 0.0, 0.0]).seed(seed));
        twins.run(usize::from(seed < 3));
    }
    twins.run(frames);
    let verdict = twins.compare();
    assert!(verdict.in_order && verdict.from_gpu > 0 && verdict.agreeing == verdict.compared, "{verdict:?}");
    let [expected, found] = twins.worlds.each_ref().map(|world| world.counters(effect));
    assert_eq!(found, expected);
    found
}

#[test]
fn capacities_hold_at_their_edges_and_the_excess_is_counted() {
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let (neighbour, calm) =
        rig.start("[layers.a]\nspawn.burst = 40\nlifetime = 99\nshape.sphere = 1\nsprite = {}");
    rig.run(1);
    let positions =
        |rig: &mut Rig| rig.particles(calm).iter().map(|particle| particle.position).collect::<Vec<_>>();
    let before = positions(&mut rig);
    for capacity in [1, 7, 63, 64, 65, 129, 1000] {
        let spawn = "{ burst = 10000, every = 0.05, cycles = 2 }";
        let (effect, _) = rig.start(&format!(
            "[layers.a]\nspawn = {spawn}\nlifetime = 99\ncapacity = {capacity}\nsprite = {{}}"
        ));
        rig.run(8);
        let counters = rig.world.counters(effect);
        assert_eq!(rig.on_gpu(effect), ["a"]);
        assert_eq!(
            (counters.alive, counters.born, counters.dropped),
            (capacity, capacity as u64, 20_000 - capacity as u64)
        );
    }
    assert_eq!((rig.world.counters(neighbour).alive, positions(&mut rig)), (40, before));
}

#[test]
fn children_are_born_at_every_kind_of_moment() {
    let text = r#"
        [layers.shells]
        spawn = { burst = 5, rate = 30 }
        lifetime = { min = 0.2, max = 0.5 }
        offset = [0, 0.3, 0]
        direction = { cone = 180 }
        speed = 4
        motion = [{ gravity = 9.8 }, { bounce = { elasticity = 0.5 } }]
        [layers.flash]
        spawn = { from = "shells", burst = 2 }
        sprite = {}
        [layers.glint]
        spawn = { from = "flash", burst = 3 }
        add_velocity = "on_sphere()"
        sprite = {}
        [layers.trail]
        spawn = { from = "shells", per_distance = 7 }
        lifetime = 0.2
        sprite = {}
        [layers.dust]
        spawn = { from = "shells", on = "collision", burst = 2 }
        sprite = {}
        [layers.stars]
        spawn = { from = "shells", on = "death", burst = "rand(3, 9)" }
        inherit = { velocity = 0.5 }
        sprite = {}
        [layers.smoke]
        spawn = { from = "stars", at_life = 0.1, chance = 0.5 }
        sprite = {}
    "#;
    assert!(assert_exact(text, 4, 45).born > 2000);
}

#[test]
fn a_full_layer_serves_its_parents_in_order() {
    let text = r#"
        [layers.parents]
        spawn = { burst = 300, rate = 600 }
        lifetime = { min = 0.1, max = 0.6 }
        shape = { sphere = 1 }
        [layers.children]
        spawn = { from = "parents", count = "rand(0, 3)" }
        capacity = 500
        lifetime = { min = 0.03, max = 0.1 }
        sprite = {}
    "#;
    assert!(assert_exact(text, 5, 20).dropped > 1000);
}

#[test]
fn budgets_are_shared_as_on_the_cpu() {
    for share in ["", ", share = 'proportional'"] {
        let text = format!(
            r#"
            budgets.shared = {{ limit = 333{share} }}
            [layers.a]
            spawn = {{ burst = 100, rate = 2000 }}
            budget = "shared"
            lifetime = {{ min = 0.1, max = 0.3 }}
            sprite = {{}}
            [layers.b]
            spawn = {{ rate = 900 }}
            budget = "shared"
            lifetime = 0.15
            sprite = {{}}
            [layers.c]
            spawn = {{ from = "b", on = "death", burst = 4 }}
            budget = "shared"
            lifetime = 0.1
            sprite = {{}}
            "#
        );
        assert!(assert_exact(&text, 70, 30).dropped > 1000);
    }
}

#[test]
fn a_layer_can_feed_itself() {
    let text = r#"
        [layers.cells]
        emitters = [{ spawn = { burst = 3 } }, { spawn = { from = "cells", on = "death", burst = 2 } }]
        capacity = 700
        lifetime = { min = 0.03, max = 0.08 }
        add_velocity = "on_sphere()"
        sprite = {}
    "#;
    assert!(assert_exact(text, 2, 45).dropped > 0);
}

#[test]
fn room_is_made_for_a_sudden_brood_before_any_report() {
    let text = r#"
        params = { power = 1 }
        [layers.shells]
        spawn = { burst = 400 }
        lifetime = 0.1
        [layers.stars]
        spawn = { from = "shells", on = "death", burst = "power * 20" }
        sprite = {}
    "#;
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let effect = rig.world.add(&effect(text)).unwrap();
    rig.world.spawn(effect, Spawn::default().param("power", 15.0));
    rig.world.update(0.5);
    rig.run(0);
    let counters = rig.world.counters(effect);
    assert_eq!((counters.alive, counters.dropped), (120_000, 0));
}
