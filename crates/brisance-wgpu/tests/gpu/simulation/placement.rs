//! Which layers go to the GPU, and what they cost there.

use brisance::limits::GPU_FROM;
use brisance::{Backend, Camera, Spawn};
use brisance_wgpu::GpuSprites;

use super::twins::Twins;
use super::{Rig, TICK, effect};
use crate::gpu;

/// The effect of the GPU benchmark.
fn fountain(rate: u32, blend: &str) -> String {
    format!(
        r#"
        [layers.a]
        spawn = {{ rate = {rate} }}
        lifetime = {{ min = 2, max = 4 }}
        direction = {{ cone = 30 }}
        speed = {{ min = 8, max = 12 }}
        motion = [{{ gravity = 9.8 }}, {{ drag = 0.2 }}]
        color = {{ over_life = [[0, [1, 0.9, 0.5, 0.1]], [0.5, [1, 0.4, 0.1, 0.1]], [1, [0.3, 0.1, 0.6, 0]]] }}
        size = {{ over_life = [[0, 0.069], [1, 0.115]] }}
        sprite = {{ blend = "{blend}" }}
        "#
    )
}

#[test]
fn a_layer_moves_with_its_particles_and_children_once_it_is_large() {
    let text = r#"
        [layers.few]
        spawn = { rate = 100 }
        sprite = {}
        [layers.many]
        spawn = { rate = 60000 }
        lifetime = { min = 0.2, max = 0.6 }
        add_velocity = "on_sphere()"
        sprite = {}
        [layers.children]
        spawn = { from = "many", on = "death", chance = 0.1 }
        sprite = {}
    "#;
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Auto);
    let effect = twins.add(&effect(text));
    twins.spawn(effect, Spawn::default());
    let on_gpu = |twins: &Twins| {
        twins.worlds[1].placement(effect).iter().map(|layer| layer.on_gpu).collect::<Vec<_>>()
    };
    twins.run(15);
    assert_eq!(on_gpu(&twins), [false; 3]);
    twins.run(15);
    assert_eq!(on_gpu(&twins), [false, true, true]);
    let verdict = twins.compare();
    assert!(
        verdict.in_order && verdict.from_gpu > GPU_FROM && verdict.agreeing == verdict.compared,
        "{verdict:?}"
    );
}

#[test]
fn a_large_burst_is_born_on_the_gpu_and_the_layer_returns_when_it_is_over() {
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Auto);
    let (effect, _) = rig.start("[layers.a]\nspawn.burst = 50000\nlifetime = 0.05\nsprite = {}");
    rig.run(1);
    assert_eq!((rig.on_gpu(effect).len(), rig.world.particle_count()), (1, 50_000));
    assert!(rig.world.frame(&Camera::default()).sprites.is_empty());
    rig.run(6);
    assert_eq!((rig.on_gpu(effect).len(), rig.world.particle_count()), (0, 0));
}

#[test]
fn what_the_host_hears_from_stays_on_the_cpu_and_feeds_the_gpu() {
    let text = r#"
        [layers.shell]
        spawn = { burst = 2 }
        [layers.lamp]
        spawn = { from = "shell", burst = 1 }
        light = { radius = 3 }
        [layers.debris]
        spawn = { burst = 3 }
        motion = [{ collide = {} }]
        [layers.sparks]
        spawn = { from = "lamp", burst = 10 }
        sprite = {}
        [layers.chosen]
        spawn = { burst = 4 }
        sprite = {}
    "#;
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let (effect, _) = rig.start(text);
    assert!(rig.world.set_layer_backend(effect, "chosen", Backend::Cpu));
    assert!(!rig.world.set_layer_backend(effect, "missing", Backend::Cpu));
    rig.run(2);
    assert_eq!(rig.on_gpu(effect), ["sparks"]);
    assert_eq!(rig.world.placement(effect)[1].kept_on_cpu, Some("it has lights"));
    let frame = rig.world.frame(&Camera::default());
    assert_eq!((frame.lights.len(), frame.sprites.len()), (2, 4));
    assert_eq!(rig.world.particle_count(), 2 + 2 + 3 + 20 + 4);
}

#[test]
fn ten_thousand_instances_take_the_dispatches_of_ten() {
    let gpu = gpu();
    for blend in ["add", "alpha"] {
        let [few, many] = [10, 10_000].map(|instances| {
            let (mut rig, mut sprites) = (Rig::new(&gpu, Backend::Gpu), GpuSprites::default());
            let effect = rig.world.add(&effect(&fountain(60, blend))).unwrap();
            (0..instances)
                .for_each(|index| _ = rig.world.spawn(effect, Spawn::at([0.0, 0.0, -f64::from(index)])));
            rig.run(3);
            let before = rig.simulator.statistics().dispatches;
            rig.world.update(TICK);
            rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites).unwrap();
            rig.simulator.statistics().dispatches - before
        });
        assert!(few == many && (4..16).contains(&few), "{few} and {many}");
    }
}

#[test]
fn a_particle_of_the_benchmark_takes_at_most_64_bytes() {
    let gpu = gpu();
    let (mut rig, mut sprites) = (Rig::new(&gpu, Backend::Gpu), GpuSprites::default());
    rig.start(&fountain(10_000, "add"));
    for frame in 0..110 {
        rig.run(4);
        rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites).unwrap();
        let each = rig.simulator.statistics().bytes as f64 / rig.world.particle_count() as f64;
        assert!(frame < 60 || each <= 64.0, "{each} bytes in frame {frame}");
    }
    assert!((29_000..31_000).contains(&rig.world.particle_count()));
}

#[test]
fn a_prepared_effect_compiles_nothing_when_it_is_fired() {
    let (gpu, library) = (gpu(), brisance::Library::builtin());
    let (mut rig, mut sprites) = (Rig::new(&gpu, Backend::Gpu), GpuSprites::default());
    let effect = rig.world.add(library.get("explosion").unwrap()).unwrap();
    rig.simulator.prepare(&rig.world, effect).unwrap();
    let prepared = rig.simulator.statistics().pipelines;
    for scale in [1.0, 2.0] {
        rig.world.spawn(effect, Spawn::default().scale(scale));
        rig.run(10);
        rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites).unwrap();
    }
    assert!(rig.world.has_gpu_particles());
    assert_eq!(rig.simulator.statistics().pipelines, prepared);
}
