//! Times what the C interface adds to a frame, a snapshot, ready vertices and the controls.

use std::ffi::CStr;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::time::Instant;

use brisance::{Camera, Controls, EffectId, Geometry, Library, Snapshot, Spawn, World};
use brisance_c as c;

const WORKLOADS: &CStr = c"../../bench/workloads.particle";
const TICK: f64 = 1.0 / 60.0;
const EYE: [f64; 3] = [0.0, 10.0, 120.0];
const TARGET: [f64; 3] = [0.0, 10.0, 0.0];
const WARM_UP: f64 = 4.0;

/// An effect, and how many instances of it there are.
#[derive(Clone, Copy)]
struct Scene(&'static CStr, u32);

const FOUNTAINS: Scene = Scene(c"Bench/Fountain", 10);
const TORCHES: Scene = Scene(c"Bench/Torch", 5000);

fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> c::Status) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), c::Status::Ok);
    // SAFETY: a call that succeeds has written its answer.
    unsafe { out.assume_init() }
}

impl Scene {
    fn places(self) -> impl Iterator<Item = [f64; 3]> {
        (0..self.1).map(|index| [f64::from(index % 100) - 50.0, 0.0, -f64::from(index / 100)])
    }

    fn in_rust(self) -> (World, EffectId) {
        let (library, mut world) = (Library::load(WORKLOADS.to_str().unwrap()).unwrap(), World::new());
        let effect = world.add_compiled(library.compiled(self.0.to_str().unwrap()).unwrap());
        self.places().for_each(|place| _ = world.spawn(effect, Spawn::at(place)));
        world.warm_up(WARM_UP);
        (world, effect)
    }

    /// One frame of the same scene through the C functions, which are called by pointer so that none is inlined.
    fn in_c(self) -> impl FnMut() {
        let library = get(|out| c::brisance_library_load(WORKLOADS.into(), out));
        let world = get(|out| c::brisance_world_create(None, out));
        let effect = get(|out| c::brisance_world_add_effect(world, library, self.0.into(), out));
        for place in self.places() {
            // SAFETY: the spawn has no lists.
            get(|out| unsafe {
                c::brisance_world_spawn(world, effect, Some(&c::brisance_spawn_at(place.into())), out)
            });
        }
        c::brisance_world_warm_up(world, WARM_UP);
        let camera = get(|out| c::brisance_camera_look_at(world, EYE.into(), TARGET.into(), out));
        let update = black_box(c::brisance_world_update as extern "C" fn(_, _) -> _);
        let frame = black_box(
            c::brisance_world_frame as extern "C" fn(_, Option<&_>, Option<&_>, Option<&mut _>) -> _,
        );
        move || {
            update(world, TICK);
            black_box(get(|out| frame(world, Some(&camera), None, out)));
        }
    }

    fn label(self, world: &World) -> String {
        format!("`{}` x{} | {}", self.0.to_string_lossy(), self.1, world.particle_count())
    }
}

fn play(world: &mut World, camera: &Camera) {
    world.update(TICK);
    black_box(world.frame(camera));
}

/// The median milliseconds of each. They take turns, so that a noisy machine slows all alike.
fn medians<const N: usize>(repeats: u32, mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    const ROUNDS: usize = 201;
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..repeats).for_each(|_| rival());
            times.push(start.elapsed().as_secs_f64() * 1e3 / f64::from(repeats));
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}

fn main() {
    let camera = Camera::look_at(EYE, TARGET);
    println!("| Scene | Particles | Frame in Rust, ms | Through C, ms | Added |\n|---|---|---|---|---|");
    let small = [(Scene(FOUNTAINS.0, 1), 10), (Scene(TORCHES.0, 20), 50), (Scene(TORCHES.0, 1), 200)];
    for (scene, repeats) in [(FOUNTAINS, 1), (TORCHES, 1)].into_iter().chain(small) {
        let (mut world, _) = scene.in_rust();
        let [own, through_c] = medians(repeats, [&mut || play(&mut world, &camera), &mut scene.in_c()]);
        println!(
            "| {} | {own:.4} | {through_c:.4} | {:+.1}% |",
            scene.label(&world),
            (through_c / own - 1.0) * 100.0
        );
    }

    println!("\n| Scene | Particles | Snapshot, ms | Restore, ms | Vertices, ms |\n|---|---|---|---|---|");
    for scene in [FOUNTAINS, Scene(TORCHES.0, 2000)] {
        let ((mut world, _), mut snapshot, mut geometry) =
            (scene.in_rust(), Snapshot::default(), Geometry::default());
        let [save] = medians(1, [&mut || world.snapshot_into(&mut snapshot)]);
        let [restore] = medians(1, [&mut || world.restore(&snapshot)]);
        let frame = world.frame(&camera);
        let [expand] = medians(1, [&mut || frame.expand(&mut geometry)]);
        println!("| {} | {save:.3} | {restore:.3} | {expand:.3} |", scene.label(&world));
    }

    println!(
        "\n| Scene | Particles | Frame, ms | With tints | With tints and overrides | With an idle budget |"
    );
    println!("|---|---|---|---|---|---|");
    for scene in [FOUNTAINS, TORCHES] {
        let [mut plain, mut tinted, mut steered, mut rationed] = [(); 4].map(|()| scene.in_rust());
        tinted.0.prepare(tinted.1, Controls { tint: true, overrides: false });
        steered.0.prepare(steered.1, Controls::ALL);
        rationed.0.set_budget(Some(1_000_000));
        let [own, tint, all, budget] = medians(
            1,
            [
                &mut || play(&mut plain.0, &camera),
                &mut || play(&mut tinted.0, &camera),
                &mut || play(&mut steered.0, &camera),
                &mut || play(&mut rationed.0, &camera),
            ],
        );
        println!("| {} | {own:.3} | {tint:.3} | {all:.3} | {budget:.3} |", scene.label(&plain.0));
    }
}
