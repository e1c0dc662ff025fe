//! The GPU's particles are drawn in the CPU's order, among the CPU's own.

use brisance::{Backend, Camera, Filter, Image, Library, Spawn};
use brisance_wgpu::{Gpu, GpuSprites, Options, Renderer, Scene, Stage, Target, View, wgpu};

use super::twins::Twins;
use super::{Rig, effect};
use crate::compare::Tolerance;
use crate::gpu;

/// Both pictures come from the same renderer, so only the rounding of the simulation may show.
const SAME: Tolerance = Tolerance { mean: 0.01, outliers: 0.0005 };

/// Nearly opaque sprites of all colours that overlap, with continual deaths: any swap shows.
fn cloud(name: &str, sprite: &str) -> String {
    format!(
        r#"
        [layers.{name}]
        spawn = {{ burst = 100, rate = 600 }}
        lifetime = {{ min = 0.1, max = 0.6 }}
        shape = {{ sphere = 1.5 }}
        add_velocity = "on_sphere()"
        color = "[rand(), rand(), rand(), 0.9]"
        size = 0.5
        sprite = {{ {sprite} }}
        "#
    )
}

fn camera(z: f64) -> Camera {
    Camera { viewport: [96, 96], ..Camera::look_at([0.0, 0.0, z], [0.0; 3]) }
}

struct Studio {
    stage: Stage,
    library: Library,
    sprites: GpuSprites,
}

impl Studio {
    fn new(gpu: &Gpu) -> Self {
        Self {
            stage: Stage::new(&gpu.device, &gpu.queue),
            library: Library::builtin(),
            sprites: GpuSprites::default(),
        }
    }

    /// Expects both twins to look alike, and returns the picture.
    #[track_caller]
    fn compare(&mut self, name: &str, twins: &mut Twins, camera: &Camera, filter: &Filter) -> Image {
        let [cpu, gpu] = &mut twins.worlds;
        assert!(gpu.has_gpu_particles());
        self.stage.draw(cpu.frame_with(camera, filter), &Scene::default(), &self.library).unwrap();
        let expected = self.stage.read().unwrap().clone();
        let frame = twins.simulator.frame_with(gpu, camera, filter, &mut self.sprites).unwrap();
        self.stage.draw(frame, &Scene::default(), &self.library).unwrap();
        SAME.assert(name, self.stage.read().unwrap(), &expected);
        expected
    }
}

#[test]
fn every_order_and_ribbon_is_the_cpus() {
    let grouped = |order: &str, other: &str| {
        cloud("a", &format!("group = 'g', order = '{order}'")) + &cloud("b", &format!("group = 'g', {other}"))
    };
    let cases = [
        cloud("a", ""),
        cloud("a", "blend = 'add'"),
        cloud("a", "order = 'newest_first'"),
        cloud("a", "order = 'depth'"),
        cloud("a", "order = 'distance'"),
        cloud("a", "blend = 'multiply'")
            + &cloud("b", "")
            + &cloud("c", "distortion = 0.1, texture = 'builtin:haze'"),
        cloud("a", "passes = [{ blend = 'alpha' }, { blend = 'multiply' }]"),
        grouped("oldest_first", "blend = 'add'"),
        grouped("depth", "soft = 1, lit = true"),
        cloud("a", "ribbon = {}"),
        cloud("a", "").replace("burst = 100, rate = 600", "burst = 9")
            + &cloud("b", "ribbon = {}").replace("burst = 100, rate = 600", "from = 'a', rate = 20"),
        cloud("a", "ribbon = { ring = 0.1, segments = 5 }, order = 'depth'"),
        cloud("a", "ribbon = { ring = 0.1, segments = 5 }, order = 'newest_first'"),
    ];
    let gpu = gpu();
    let (mut studio, mut twins) = (Studio::new(&gpu), Twins::new(&gpu, Backend::Gpu));
    let (bystander, scene) = (twins.add(&effect(&cloud("a", "order = 'depth'"))), Filter::default());
    twins.both(|world| world.set_backend(bystander, Backend::Cpu));
    for (index, text) in cases.iter().enumerate() {
        let effect = twins.add(&effect(text));
        for place in [-1.0, 1.0, 0.0] {
            twins.spawn(effect, Spawn::at([place, 0.0, place]).mask(if place == 0.0 { 2 } else { 1 }));
        }
        twins.run(20);
        studio.compare(&format!("order {index}"), &mut twins, &camera(6.0), &scene);
        studio.compare(
            &format!("order {index} masked"),
            &mut twins,
            &camera(6.0),
            &Filter { mask: 1, ..Filter::default() },
        );
        let others =
            [-2.0, 0.5, 2.0].map(|z| twins.spawn(bystander, Spawn::at([0.0, z / 2.0, z]).scale(0.5)));
        twins.run(2);
        studio.compare(&format!("order {index} among others"), &mut twins, &camera(6.0), &scene);
        others.into_iter().for_each(|other| twins.both(|world| world.kill(other)));
        twins.both(|world| world.remove(effect));
    }
}

#[test]
fn smoke_at_one_depth_never_swaps_and_each_camera_sees_the_nearer_on_top() {
    let smoke = |color: &str| {
        let flat = cloud("a", "order = 'depth'")
            .replace("shape = { sphere = 1.5 }", "offset = '[rand(-0.2, 0.2), rand(-0.2, 0.2), 0]'");
        effect(&flat.replace("on_sphere()", "[0, 0, 0]").replace("[rand(), rand(), rand(), 0.9]", color))
    };
    let gpu = gpu();
    let (mut studio, mut twins) = (Studio::new(&gpu), Twins::new(&gpu, Backend::Gpu));
    for (color, z) in [("[1, rand(), 0, 1]", 1.0), ("[0, rand(), 1, 1]", -1.0)] {
        let effect = twins.add(&smoke(color));
        twins.spawn(effect, Spawn::at([0.0, 0.0, z]));
    }
    twins.run(10);
    for frame in 0..30 {
        twins.run(1);
        for (z, nearer, farther) in [(3.0, 0, 2), (-3.0, 2, 0)] {
            let picture =
                studio.compare(&format!("smoke {frame}"), &mut twins, &camera(z), &Filter::default());
            let middle = picture.pixels()[48 * 96 + 48];
            assert!(middle[nearer] > 200 && middle[farther] < 50, "{middle:?}");
        }
    }
}

#[test]
fn a_large_frame_is_sorted_across_groups_of_threads() {
    let gpu = gpu();
    let (mut studio, mut twins) = (Studio::new(&gpu), Twins::new(&gpu, Backend::Auto));
    let effect = twins.add(&effect(&cloud("a", "order = 'depth'").replace("size = 0.5", "size = 0.15")));
    for index in 0..300 {
        twins.spawn(
            effect,
            Spawn::at([f64::from(index % 7 - 3), f64::from(index % 5 - 2), f64::from(index % 11) * -0.3]),
        );
    }
    twins.run(12);
    studio.compare("large", &mut twins, &camera(6.0), &Filter::default());
}

#[test]
fn ten_thousand_instances_take_the_draws_of_ten() {
    let gpu = gpu();
    let (mut renderer, library) = (Renderer::new(&gpu.device, &gpu.queue), Library::builtin());
    let layers = ["blend = 'add'", "", "soft = 1", "distortion = 0.1"].map(|sprite| (sprite.len(), sprite));
    let layers =
        layers.map(|(name, sprite)| format!("[layers.l{name}]\nspawn.burst = 1\nsprite = {{ {sprite} }}\n"));
    for (text, draws) in [(layers[0].clone(), 1), (layers.concat(), 2)] {
        for instances in [10, 10_000] {
            let (mut rig, mut sprites) = (Rig::new(&gpu, Backend::Gpu), GpuSprites::default());
            let mut view = View::new(Target::new(wgpu::TextureFormat::Rgba16Float));
            let effect = rig.world.add(&effect(&text)).unwrap();
            renderer.prepare(&view.target(), rig.world.materials(), &[], &library).unwrap();
            rig.simulator.prepare_drawing(&rig.world, effect, &mut renderer, &view.target()).unwrap();
            (0..instances)
                .for_each(|index| _ = rig.world.spawn(effect, Spawn::at([0.0, 0.0, -f64::from(index)])));
            rig.run(1);
            let frame = rig.simulator.frame(&mut rig.world, &Camera::default(), &mut sprites).unwrap();
            assert!(frame.frame.sprites.is_empty());
            renderer.upload(&mut view, frame, &Options::default(), &library).unwrap();
            assert_eq!((view.statistics().draws, view.statistics().pipelines_compiled), (draws, 0));
        }
    }
}

#[test]
fn translucent_meshes_lie_among_the_sprites_as_on_the_cpu() {
    let gpu = gpu();
    let (mut studio, mut twins) = (Studio::new(&gpu), Twins::new(&gpu, Backend::Gpu));
    let glass = "[layers.a]\nspawn.burst = 1\ncolor = [0, 1, 0, 0.7]\nmesh = { model = 'builtin:chunk', scale = 0.6 }";
    let glass = twins.add(&effect(glass));
    [-3.5, -1.0, 1.0, 3.5].into_iter().for_each(|z| _ = twins.spawn(glass, Spawn::at([z / 8.0, 0.0, z])));
    // The GPU takes a mesh's depth from its origin and the CPU from its faces, so no sprite lies between the two.
    let cloud = |name, sprite| {
        let sheets = "offset = '[rand(-1, 1), rand(-1, 1), choose(1, -2, 1, 0, 1, 2)]'";
        cloud(name, sprite).replace("shape = { sphere = 1.5 }", sheets).replace("on_sphere()", "[0, 0, 0]")
    };
    let bystander = twins.add(&effect(&cloud("a", "order = 'depth'")));
    twins.both(|world| world.set_backend(bystander, Backend::Cpu));
    twins.spawn(bystander, Spawn::at([0.0, 1.0, -0.1]));
    let cases =
        [cloud("a", "order = 'depth'"), cloud("a", "ribbon = {}") + &cloud("b", "blend = 'multiply'")];
    for (index, text) in cases.iter().enumerate() {
        let effect = twins.add(&effect(text));
        twins.spawn(effect, Spawn::default());
        twins.run(10);
        for z in [6.0, -6.0] {
            studio.compare(&format!("among glass {index} {z}"), &mut twins, &camera(z), &Filter::default());
        }
        twins.both(|world| world.remove(effect));
    }
}
