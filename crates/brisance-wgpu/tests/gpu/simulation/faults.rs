//! Devices that are too small, or go away.

use brisance::{Backend, Camera, World};
use brisance_wgpu::{Error, GpuSprites, Simulator, wgpu};

use super::{Rig, TICK};
use crate::{gpu, gpu_with};

const GROWING: &str =
    "[layers.a]\nspawn.rate = 300000\nlifetime = 9\nadd_velocity = 'on_sphere()'\nsprite = {}";

const SMALL: u64 = 4 << 20;

fn small_buffers() -> wgpu::Limits {
    wgpu::Limits { max_storage_buffer_binding_size: SMALL, ..wgpu::Limits::default() }
}

#[test]
fn a_device_without_compute_shaders_is_refused() {
    let gpu = gpu_with(wgpu::Limits::downlevel_webgl2_defaults());
    let error = Simulator::new(&gpu.device, &gpu.queue, &mut World::new()).unwrap_err();
    assert!(error.to_string().contains("compute shaders"), "{error}");
}

#[test]
fn outgrowing_a_buffer_names_the_limit_if_the_gpu_was_insisted_on() {
    let gpu = gpu_with(small_buffers());
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    rig.start(GROWING);
    let error = (0..30).find_map(|_| {
        rig.world.update(TICK);
        rig.simulator.wait(&mut rig.world).err()
    });
    let message = error.unwrap().to_string();
    assert!(
        message.contains("the layer `a`") && message.contains("max_storage_buffer_binding_size"),
        "{message}"
    );
}

#[test]
fn outgrowing_the_device_loses_nothing_if_the_choice_was_left_open() {
    for limit_is_own in [false, true] {
        let gpu = gpu_with((!limit_is_own).then(small_buffers));
        let mut rig = Rig::new(&gpu, Backend::Auto);
        if limit_is_own {
            rig.simulator.set_memory_limit(SMALL);
        }
        let (effect, _) = rig.start(GROWING);
        rig.run(4);
        assert_eq!(rig.on_gpu(effect), ["a"]);
        rig.run(26);
        assert!(rig.on_gpu(effect).is_empty());
        assert_eq!((rig.world.particle_count(), rig.world.counters(effect).dropped), (150_000, 0));
    }
}

#[test]
fn a_frame_too_large_to_sort_on_the_device_is_made_on_the_cpu() {
    let gpu = gpu_with(small_buffers());
    let (mut rig, mut sprites) = (Rig::new(&gpu, Backend::Auto), GpuSprites::default());
    let (effect, _) = rig.start("[layers.a]\nspawn.burst = 17000\nsprite.ribbon.segments = 8");
    rig.run(1);
    assert_eq!(rig.on_gpu(effect), ["a"]);
    let frame = rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites).unwrap();
    assert_eq!(frame.frame.sprites.len(), 17_000 * 9);
}

#[test]
fn a_lost_device_leaves_the_effects_playing_on_the_cpu() {
    for backend in [Backend::Auto, Backend::Gpu] {
        let gpu = gpu();
        let (mut rig, mut sprites) = (Rig::new(&gpu, backend), GpuSprites::default());
        let (effect, _) = rig.start(GROWING);
        rig.run(5);
        assert_eq!(rig.on_gpu(effect), ["a"]);
        gpu.device.destroy();
        for _ in 0..3 {
            rig.world.update(TICK);
            assert_eq!(
                rig.simulator.step(&mut rig.world).err(),
                (backend == Backend::Gpu).then_some(Error::Lost)
            );
        }
        assert_eq!(rig.world.particle_count(), 10_000);
        let frame = rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites);
        assert_eq!(
            frame.map(|frame| frame.frame.sprites.len()).ok(),
            (backend == Backend::Auto).then_some(10_000)
        );
    }
}

#[test]
fn a_world_outlives_its_simulator() {
    let gpu = gpu();
    let mut rig = Rig::new(&gpu, Backend::Gpu);
    let (_, burst) = rig.start("[layers.a]\nspawn.burst = 5\nlifetime = 99\nsprite = {}");
    rig.start(GROWING);
    rig.run(3);
    let Rig { mut world, simulator } = rig;
    drop(simulator);
    world.update(TICK);
    assert_eq!(
        (world.particle_count(), world.is_alive(burst), world.has_gpu_particles()),
        (5000, false, false)
    );
}

#[test]
fn a_device_that_allows_few_groups_of_threads_does_all_the_work() {
    let gpu = gpu_with(wgpu::Limits { max_compute_workgroups_per_dimension: 2, ..wgpu::Limits::default() });
    let mut twins = super::twins::Twins::new(&gpu, Backend::Gpu);
    let effect = twins.add(&super::effect(GROWING));
    twins.spawn(effect, brisance::Spawn::default());
    twins.run(2);
    let verdict = twins.compare();
    assert!(verdict.holds() && verdict.from_gpu == 10_000, "{verdict:?}");
}
