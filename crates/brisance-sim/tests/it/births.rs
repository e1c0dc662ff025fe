//! When particles are born, how many, and how they start.

use brisance_sim::{Settings, Spawn};

use crate::{Scene, TICK, assert_near, effect, layer};

fn births(spawn: &str, ticks: usize) -> Vec<u64> {
    Scene::new(&format!("tick = {TICK}\n{}", layer(&format!("spawn = {spawn}")))).births(ticks)
}

#[test]
fn schedules() {
    assert_eq!(births("{ rate = 90 }", 6), [1, 2, 1, 2, 1, 2]);
    assert_eq!(births("{ burst = 7.9, delay = 0.05 }", 6), [0, 0, 0, 7, 0, 0]);
    assert_eq!(births("{ burst = 5, rate = 60, duration = 0.05 }", 5), [6, 1, 1, 0, 0]);
    assert_eq!(
        births("{ burst = 5, rate = 60, duration = 0.03, pause = 0.05 }", 8),
        [6, 1, 0, 0, 0, 6, 1, 0]
    );
    assert_eq!(births("{ burst = 3, when = \"time > 0.04\" }", 5), [0, 0, 3, 0, 0]);
    assert_eq!(births("{ burst = 3, chance = 0 }", 2), [0, 0]);
    assert_eq!(
        births("{ state = { n = 0 }, count = \"n += 1; n * n\", until = \"n >= 3\" }", 5),
        [1, 4, 9, 0, 0]
    );
}

#[test]
fn a_burst_range_is_drawn_for_each_cycle() {
    let counts = births("{ burst = { min = 1, max = 9 }, pause = 0.01 }", 400);
    assert!((1..9).all(|count| counts.contains(&count)));
}

#[test]
fn a_long_frame_releases_no_backlog() {
    let mut scene = Scene::new(&layer("spawn = { rate = 50 }\nlifetime = 2"));
    for seconds in [60.0, 1e6, 1e300] {
        let before = scene.world.counters(scene.effect).born;
        scene.world.update(seconds);
        let particles = scene.run(0);
        assert!((99..=101).contains(&particles.len()), "{}", particles.len());
        assert!(particles.windows(2).all(|pair| (pair[0].age - pair[1].age - 0.02).abs() < 1e-3));
        assert!(scene.world.counters(scene.effect).born - before <= 252, "five seconds are simulated");
    }
}

#[test]
fn capacities_are_exact_and_spare_the_neighbour() {
    let neighbour = layer("spawn = { rate = 500 }\nspeed = { min = 1, max = 2 }");
    let alone = Scene::new(&neighbour).run(4);
    for capacity in [1, 7, 63, 64, 65, 129, 255, 256, 257, 1000] {
        let mut scene = Scene::new(&neighbour);
        let text = layer(&format!("spawn = {{ burst = 10000, pause = 0.01 }}\ncapacity = {capacity}"));
        let crowded = scene.world.add(&effect(&text)).unwrap();
        let instance = scene.world.spawn(crowded, Spawn::default());
        assert_eq!(scene.run(4), alone);
        assert_eq!(scene.world.particles(instance).len(), capacity);
        let counters = scene.world.counters(crowded);
        assert_eq!((counters.alive, counters.dropped), (capacity, 20_000 - capacity as u64));
    }
}

#[test]
fn the_world_has_a_limit() {
    let settings = Settings { max_particles: 1500, ..Settings::default() };
    let mut scene = Scene::with(&layer("spawn = { burst = 1e30, rate = 1e30 }"), Spawn::default(), settings);
    assert_eq!(scene.run(3).len(), 1500);
}

#[test]
fn budgets_are_shared_in_order_or_in_proportion() {
    let counts = |share: &str| {
        let layer = |name, burst| {
            format!("[layers.{name}]\nspawn = {{ burst = {burst} }}\nbudget = 'b'\nsprite = {{}}\n")
        };
        let text =
            format!("budgets.b = {{ limit = 10, share = '{share}' }}\n{}{}", layer("a", 8), layer("z", 24));
        let particles = Scene::new(&text).run(1);
        ["a", "z"].map(|name| particles.iter().filter(|particle| &*particle.layer == name).count())
    };
    assert_eq!(counts("first_come"), [8, 2]);
    assert_eq!(counts("proportional"), [2, 7]);
}

#[test]
fn emitters_share_a_layer_and_its_fields() {
    let text = layer(
        "speed = 2\nvars = { tint = [1, 0, 0] }\ncolor = 'tint'\nspawn = { burst = 1 }
         emitters = [{}, { spawn = { burst = 2 }, speed = 5, vars = { tint = [0, 1, 0, 0.5] } }]",
    );
    let seen: Vec<_> =
        Scene::new(&text).run(1).iter().map(|particle| (particle.velocity[1], particle.color)).collect();
    assert_eq!(seen, [(2.0, [1.0, 0.0, 0.0, 1.0]), (5.0, [0.0, 1.0, 0.0, 0.5]), (5.0, [0.0, 1.0, 0.0, 0.5])]);
}

const ROCKET: &str = "
[layers.rocket]
spawn = { burst = 1 }
lifetime = 0.5
speed = 6
vars = { tint = [0.25, 0.5, 1] }
size = { over_life = [[0, 0], [1, 10]] }
";

fn children(fields: &str) -> Scene {
    Scene::new(&format!("{}\nlifetime = 9\n{ROCKET}", layer(fields)))
}

#[test]
fn children_are_born_at_an_age_or_at_death() {
    let mut scene = children(
        "spawn = { from = 'rocket', at_life = 0.5 }\nvars = { c = 'parent.tint', s = 'parent.size' }\ncolor = 'c.bgr'\nsize = 's'",
    );
    assert!(scene.run(14).is_empty());
    let [child] = &scene.run(40)[..] else { panic!("one child") };
    assert_near(&child.position, &[0.0, 1.5, 0.0], 1e-5);
    assert_near(&child.size, &[5.0, 5.0], 1e-5);
    assert_eq!(child.color, [1.0, 0.5, 0.25, 1.0]);

    let mut scene = children(
        "spawn = { from = 'rocket', on = 'death', burst = 4 }\nadd_velocity = 'parent.velocity / 2'",
    );
    assert!(scene.run(30).is_empty());
    let burst = scene.run(1);
    assert_eq!((burst.len(), burst[3].velocity), (4, [0.0, 3.0, 0.0]));
}

#[test]
fn a_trail_is_evenly_spaced_from_its_parents_birth() {
    let trail = children("spawn = { from = 'rocket', burst = 1, rate = 150 }").run(60);
    let heights: Vec<_> = trail.iter().map(|particle| particle.position[1]).collect();
    assert_near(&heights, &(0..=75).map(|index| f64::from(index) * 0.04).collect::<Vec<_>>(), 1e-4);
}

#[test]
fn a_layer_that_bears_itself_is_bounded() {
    let text = layer("emitters = [{ spawn = { burst = 1 } }, { spawn = { from = 'a', burst = 1 } }]");
    assert_eq!(Scene::new(&text).run(3).len(), brisance_sim::limits::GENERATIONS);
}

#[test]
fn birth_fields_see_each_other() {
    let text = layer(
        "spawn = { burst = 3, spread = 'none' }\nspeed = 'serial + k'\nvars = { k = 'count', v = 'velocity * 2' }
         lifetime = 'v.y'\nstart = 'position += velocity * index / count'",
    );
    let last = &Scene::new(&text).run(1)[2];
    assert_near(&[last.lifetime.into(), last.position[1]], &[10.0, 10.0 / 3.0], 1e-6);
}

#[test]
fn intervals_carry_their_remainder_and_may_be_random() {
    assert_eq!(births("{ interval = 0.05, burst = 2 }", 7), [2, 0, 1, 0, 0, 1, 0]);
    assert_eq!(births("{ interval = 0.00625, delay = 0.01, duration = 0.05 }", 5), [0, 2, 3, 3, 0]);
    assert_eq!(births("{ interval = 0.01, until = 'serial >= 4' }", 5), [1, 2, 2, 0, 0]);
    assert_eq!(births("{ rate = 'n * 60', state.n = 0, each_tick = 'n += 1' }", 3), [1, 2, 3]);

    let ages: Vec<_> =
        Scene::new(&layer("spawn = { interval = { min = 0.002, max = 0.03 } }\nlifetime = 99"))
            .run(3600)
            .iter()
            .map(|p| p.age)
            .collect();
    let gaps: Vec<_> = ages.windows(2).map(|pair| pair[0] - pair[1]).collect();
    assert_near(&[60.0 / ages.len() as f64], &[0.016], 4e-4);
    assert!(gaps.iter().all(|gap| (0.0019..0.0301).contains(gap)));
    assert_near(
        &[gaps.iter().filter(|&&gap| gap > 0.023).count() as f64 / gaps.len() as f64],
        &[0.25],
        0.025,
    );
}

#[test]
fn state_may_be_stepped_birth_by_birth() {
    let text = layer(
        "spawn = { interval = 0.004, state = { n = 0, walk = 0 }, each_birth = 'n += 1; walk += rand(1, 2)' }\nvars.seen = '[n, walk, 0]'\ncolor = 'seen'",
    );
    let particles = Scene::new(&text).run(30);
    assert!((1..=125).map(|n| n as f32).eq(particles.iter().map(|particle| particle.color[0])));
    let steps: Vec<_> = particles.windows(2).map(|pair| pair[1].color[1] - pair[0].color[1]).collect();
    assert!(
        steps.iter().all(|step| (0.999..2.001).contains(step))
            && steps.windows(2).all(|pair| pair[0] != pair[1])
    );
}

#[test]
fn a_warm_up_has_run_before_the_first_frame() {
    let text = layer(
        "spawn = { rate = 10 }\nlifetime = 9\nvars.born = 'time - lag'\nrotation = 'born'\nsound.file = 'pop'",
    );
    let mut scene = Scene::new(&format!("warm_up = 7.05\n{text}"));
    let particles = scene.run(1);
    assert_eq!((particles.len(), scene.world.sounds().len()), (70, 0));
    assert_near(&[particles[0].rotation], &[-6.95], 1e-4);

    let mut paused = Scene::new(&format!("warm_up = 7.05\n{text}"));
    paused.world.update(0.0);
    assert_eq!(paused.world.particle_count(), 70);
    assert_eq!(paused.run(1), particles);
}

#[test]
fn cycles_may_have_a_period_and_an_end() {
    assert_eq!(births("{ burst = 2, every = 0.05, cycles = 2 }", 8), [2, 0, 0, 2, 0, 0, 0, 0]);
    assert_eq!(
        births("{ burst = 2, rate = 60, duration = 0.03, every = 0.03, delay = 0.01, cycles = 2 }", 7),
        [0, 3, 1, 3, 1, 0, 0]
    );
}

#[test]
fn births_by_distance_ignore_the_speed() {
    let mut scene = Scene::new(&layer("spawn = { per_distance = 4 }\nlifetime = 9"));
    for x in [0.0, 0.1, 0.1, 2.3, 2.4, 5.1] {
        scene.world.move_to(scene.instance, [x, 0.0, 0.0]);
        scene.run(1);
    }
    let along: Vec<_> = scene.run(9).iter().map(|particle| particle.position[0]).collect();
    assert_near(&along, &(1..=20).map(|index| f64::from(index) / 4.0).collect::<Vec<_>>(), 1e-5);
}

#[test]
fn children_inherit_what_they_ask_for() {
    let rocket = ROCKET.replace("vars", "color = 'tint'\nvars");
    let child = |inherit: &str| {
        let fields = format!(
            "spawn = {{ from = 'rocket', at_life = 0.5 }}\nsize = [1, 2]\ncolor = [2, 2, 2, 0.5]\ninherit = {inherit}"
        );
        Scene::new(&format!("{}\n{rocket}", layer(&fields))).run(15).remove(0)
    };
    let (all, none) = (child("{ velocity = 0.5, color = true, size = true }"), child("{ position = false }"));
    assert_eq!((all.velocity, all.color), ([0.0, 3.0, 0.0], [0.5, 1.0, 2.0, 0.5]));
    assert_near(&[all.size[0].into(), all.size[1].into(), all.position[1]], &[5.0, 10.0, 1.5], 1e-5);
    assert_eq!((none.position, none.velocity, none.size), ([0.0; 3], [0.0; 3], [1.0, 2.0]));
}

#[test]
fn a_crowded_warm_up_is_cut_short() {
    let crowd = "[layers.crowd]\nspawn.burst = 400000\nlifetime = 1e6";
    let mut scene = Scene::new(&format!(
        "warm_up = 1600\n{}\n{crowd}",
        layer("spawn.rate = 60\nlifetime = 1e6\nrotation = 'time'")
    ));
    let particles = scene.run(2);
    assert_near(&[particles.len() as f64], &[1000.0], 3.0);
    assert_near(&[particles[0].rotation], &[2.0 * TICK], 1e-4);
}
