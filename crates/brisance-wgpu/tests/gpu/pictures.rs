//! Faults that other engines have had, as pictures.

use brisance::{Camera, Library, Source, Spawn};
use brisance_wgpu::Scene;

use crate::compare::{Tolerance, is_blank};
use crate::gpu;
use crate::shots::{Rig, Twins};
use crate::sketch::pixel;

fn camera(position: [f64; 3], target: [f64; 3]) -> Camera {
    Camera { viewport: [96, 96], ..Camera::look_at(position, target) }
}

fn library(text: &str) -> Library {
    Library::load(Source::memory("test.fx.toml", format!("format = 1\n{text}"))).unwrap()
}

#[test]
fn the_first_explosion_looks_like_a_later_one_and_compiles_nothing_if_prepared() {
    let (library, camera) = (Library::builtin(), camera([0.0, 3.0, 10.0], [0.0, 2.0, 0.0]));
    let pictures = [false, true].map(|is_prepared| {
        let gpu = gpu();
        let mut rig = Rig::new(&gpu);
        let mut twins = Twins::new(&mut rig, &library, Scene::default());
        let (Rig { stage, simulator }, world) = (&mut *twins.rig, &mut twins.on_gpu);
        let target = stage.target(&Scene::default());
        let effect = world.add(library.get("explosion").unwrap()).unwrap();
        if is_prepared {
            stage.prepare(&Scene::default(), world.materials(), world.models(), &library).unwrap();
            simulator.prepare(world, effect).unwrap();
            simulator.prepare_drawing(world, effect, stage.renderer(), &target).unwrap();
        }
        let before = (stage.renderer().pipelines_compiled(), simulator.statistics().pipelines);
        let [first, later] = [(); 2].map(|()| {
            let instance = twins.on_gpu.spawn(effect, Spawn::at([0.0; 3]).seed(7));
            twins.on_gpu.update(0.1);
            twins.rig.simulator.step(&mut twins.on_gpu).unwrap();
            let picture = twins.simulated(&camera);
            twins.advance(12.0);
            assert!(!twins.on_gpu.is_alive(instance));
            picture
        });
        assert!(!is_blank(&first) && first == later);
        let after =
            (twins.rig.stage.renderer().pipelines_compiled(), twins.rig.simulator.statistics().pipelines);
        assert_eq!(before == after, is_prepared, "{before:?} became {after:?}");
        first
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn zero_vectors_leave_no_mark_and_no_time_changes_nothing() {
    let library = library(
        r#"
        [odd.layers]
        backdrop = { spawn = { burst = 1 }, size = 6, color = [0.2, 0.4, 0.1], sprite = {} }
        resting = { spawn = { burst = 5 }, speed = 0, sprite = { facing = "along" } }
        oncoming = { spawn = { burst = 5 }, direction = [0, 0, 1], speed = 3, sprite = { stretch = 0.1 } }
        edgeways = { spawn = { burst = 5 }, direction = [0, 1, 0], speed = 1, sprite = { facing = "across" } }
        sizeless = { spawn = { burst = 5 }, size = 0, sprite = { lit = true, soft = 1 } }
        aimless = { spawn = { burst = 5 }, direction = [0, 0, 0], speed = 0, size = 0.5, sprite = { blend = "add" } }
        knotted = { spawn = { burst = 5 }, speed = 0, sprite = { ribbon = {} } }
        caught = { spawn = { burst = 5 }, motion = [{ attractor = { strength = 5 } }], size = 0.3, sprite = {} }
        "#,
    );
    let (gpu, camera) = (gpu(), camera([0.0, 0.0, 8.0], [0.0; 3]));
    let scene = Scene { background: Some([0.2, 0.4, 0.6]), ..Scene::default() };
    let mut rig = Rig::new(&gpu);
    let mut twins = Twins::new(&mut rig, &library, scene);
    twins.spawn("odd", &Spawn::at([0.0; 3]));
    twins.advance(0.31);
    let (expected, simulated) = (twins.in_software(&camera), twins.simulated(&camera));
    Tolerance::TIGHT.assert("zero vectors drawn", &twins.drawn(&camera), &expected);
    Tolerance::TIGHT.assert("zero vectors simulated", &simulated, &expected);
    twins.advance(0.0);
    assert!(twins.simulated(&camera) == simulated);
}

#[test]
fn smoke_at_one_depth_keeps_its_order_and_the_nearer_effect_is_on_top() {
    let library = library(
        r#"
        [smoke]
        params = { tint = [1, 1, 1] }

        [smoke.layers.puffs]
        spawn = { rate = 200 }
        lifetime = { min = 0.5, max = 1.5 }
        shape = { box = [2, 2, 0] }
        speed = 0
        size = 1.5
        color = "[tint * rand(0.2, 1), 0.9]"
        sprite = { order = "depth" }
        "#,
    );
    let gpu = gpu();
    let mut rig = Rig::new(&gpu);
    let mut twins = Twins::new(&mut rig, &library, Scene::default());
    twins.spawn("smoke", &Spawn::at([0.0, 0.0, 1.0]).seed(1).param("tint", [1.0, 0.0, 0.0]));
    twins.spawn("smoke", &Spawn::at([0.0, 0.0, -1.0]).seed(2).param("tint", [0.0, 0.0, 1.0]));
    twins.advance(1.5);
    for frame in 0..8 {
        twins.advance(1.0 / 30.0);
        for (z, [near, far]) in [(7.0, [0, 2]), (-7.0, [2, 0])] {
            // The CPU's order is stable, and any swap of two such sprites shows.
            let camera = camera([0.0, 0.0, z], [0.0; 3]);
            let (expected, found) = (twins.in_software(&camera), twins.simulated(&camera));
            Tolerance::EFFECTS.assert(&format!("smoke {frame} from {z}"), &found, &expected);
            let middle = pixel(&found, 48, 48);
            assert!(middle[near] > 100 && middle[far] == 0, "{middle:?} from {z}");
        }
    }
}
