//! Instances whose particles are on the GPU: moving, pausing, killing and finishing.

use brisance::{Backend, Event, Spawn};

use super::twins::Twins;
use super::{Rig, TICK, effect};
use crate::gpu;

const TRAIL: &str = r#"
    params = { power = 1 }
    [layers.a]
    spawn = { rate = 300 }
    lifetime = 0.5
    direction = { cone = 20 }
    speed = "2 * power"
    motion = [{ accelerate = "wind * power" }]
    sprite = { ribbon = {} }
"#;

#[test]
fn every_control_of_an_instance_reaches_the_gpu() {
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Gpu);
    let effect = twins.add(&effect(TRAIL));
    let [flying, slow, stopped, killed] =
        [0, 1, 2, 3].map(|seed| twins.spawn(effect, Spawn::default().seed(seed)));
    twins.both(|world| world.set_time_scale(slow, 0.3));
    for frame in 0..40 {
        twins.both(|world| world.move_to(flying, [f64::from(frame) * 9.0, 0.0, 0.0]));
        match frame {
            10 => twins.both(|world| world.set_wind([1.0, 0.0, 2.0])),
            15 => twins.both(|world| world.set_param(slow, "power", 3.0)),
            20 => twins.both(|world| world.kill(killed)),
            // More instances than the tables first had room for.
            22 => (0..100).for_each(|seed| _ = twins.spawn(effect, Spawn::default().seed(seed))),
            30 => twins.both(|world| world.stop(stopped)),
            35 => twins.both(|world| world.shift_origin([1e6, 0.0, 0.0])),
            _ => {}
        }
        twins.run(1);
    }
    let verdict = twins.compare();
    assert!(
        verdict.in_order && verdict.from_gpu > 5000 && verdict.agreeing == verdict.compared,
        "{verdict:?}"
    );
}

#[test]
fn an_instance_finishes_once_after_its_last_child() {
    let text = "[layers.a]\nspawn.burst = 20\nlifetime = 0.1\n[layers.b]\nspawn = { from = 'a', on = 'death' }\nlifetime = 0.2\nsprite = {}";
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let ((effect, instance), mut finished) = (rig.start(text), Vec::new());
    for frame in 0..40 {
        rig.run(1);
        finished.extend(rig.world.events().iter().map(|&event| (frame, event)));
    }
    assert!(matches!(finished[..], [(19..=22, Event::Finished(own))] if own == instance), "{finished:?}");
    assert_eq!((rig.world.counters(effect).born, rig.world.particle_count()), (40, 0));
    assert!(rig.simulator.statistics().bytes < 1 << 16);
}

#[test]
fn bounds_come_back_and_hold_every_particle() {
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let (_, instance) = rig.start(
        "[layers.a]\nspawn.burst = 3000\noffset = [5, -7, 0]\nshape.sphere = 2\nsize = 0.1\nsprite = {}",
    );
    rig.run(2);
    assert_eq!(rig.world.bounds(instance), None);
    rig.run(0);
    let bounds = rig.world.bounds(instance).unwrap();
    assert!((0..3).all(|axis| bounds.max[axis] - bounds.min[axis] < 4.5), "{bounds:?}");
    let particles = rig.particles(instance);
    let holds = |position: [f64; 3]| {
        (0..3).all(|axis| (bounds.min[axis]..bounds.max[axis]).contains(&position[axis]))
    };
    assert!(particles.len() == 3000 && particles.iter().all(|particle| holds(particle.position)));
}

#[test]
fn zero_vectors_and_zero_times_leave_everything_finite() {
    let text = r#"
        [layers.a]
        spawn = { burst = 10 }
        direction = "[0, 0, 0]"
        speed = 3
        size = 0
        motion = [{ attractor = { position = [0, 0, 0], strength = 5 } }, { speed_limit = 1 }, { vortex = { strength = 2 } }]
        sprite = { facing = "along" }
    "#;
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let (_, instance) = rig.start(text);
    rig.run(5);
    let before = rig.particles(instance);
    let is_finite = |particle: &brisance::Particle| {
        particle.position.iter().all(|x| x.is_finite())
            && particle.velocity.iter().chain(&particle.size).all(|x| x.is_finite())
    };
    assert!(before.len() == 10 && before.iter().all(is_finite));
    // A second instance keeps the pool on the GPU, and ticking.
    let other = rig.world.spawn(instance.effect(), Spawn::default());
    rig.world.update(0.0);
    rig.world.set_time_scale(instance, 0.0);
    rig.run(5);
    assert!(rig.world.has_gpu_particles());
    assert_eq!((rig.particles(instance), rig.particles(other).len()), (before, 10));
}

#[test]
fn a_ribbon_is_untouched_by_a_thousand_frames_of_spawning_and_killing() {
    let gpu = gpu();
    let [alone, crowded] = [false, true].map(|crowded| {
        let mut rig = Rig::new(&gpu, Backend::Gpu);
        let ((effect, survivor), mut others, mut peaks) = (rig.start(TRAIL), Vec::new(), [0; 2]);
        for frame in 0..1000 {
            if crowded {
                others.push(rig.world.spawn(effect, Spawn::default()));
                if let Some(&old) = others.iter().nth_back(10) {
                    rig.world.kill(old);
                    rig.world.set_param(old, "power", 9.0);
                    rig.world.move_to(others[frame / 2], [9.0; 3]);
                }
            }
            rig.world.update(TICK);
            rig.simulator.step(&mut rig.world).unwrap();
            if frame % 4 == 0 {
                rig.run(0);
            }
            peaks[frame / 500] = peaks[frame / 500].max(rig.simulator.statistics().bytes);
        }
        assert!(peaks[1] <= peaks[0] + peaks[0] / 10, "{peaks:?}");
        rig.particles(survivor)
    });
    assert!(alone.len() > 100 && alone == crowded);
}
