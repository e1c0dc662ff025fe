//! What holds for every valid effect, on random ones. `PROPTEST_CASES` asks for more of them.

pub mod dice;
mod effects;
mod play;
mod values;

use brisance::convert::Conversion;
use brisance::{ALL_LAYERS, Amount, Geometry, Library, Override, Settings, Simd, Spawn, World};
use effects::{NAME, Script, scripts};
use play::{FRAMES, Stage, WATCHED, camera};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ALL: u32 = u32::MAX;

fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { cases };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 400,
        ..usual
    }
}

fn stage(script: &Script, settings: Settings) -> Stage {
    Stage::new(script.load().compiled(NAME).unwrap(), settings)
}

/// Plays both from a frame on, and compares their exact state and their pictures after each.
#[track_caller]
fn assert_play_alike(first_frame: usize, stages: &mut [Stage]) {
    for frame in first_frame..FRAMES.len() {
        let mut seen = stages.iter_mut().map(|stage| {
            stage.play(frame);
            (stage.world.state_hash(), stage.world.sounds().to_vec(), stage.picture(ALL))
        });
        let (hash, sounds, picture) = seen.next().unwrap();
        for (index, other) in seen.enumerate() {
            let what = format!("stage {} in frame {frame}", index + 1);
            assert_eq!((hash, &sounds), (other.0, &other.1), "{what}");
            picture.assert_same(&other.2, &what);
        }
    }
}

/// The neighbours share the instance's pools, tick out of step with it, and die.
fn assert_neighbours_change_nothing(script: &Script, steered: bool) {
    let library = script.load();
    // Bounds are shared by an effect's instances, so neighbours may keep one from being culled.
    let settings = Settings { culling: false, ..Settings::default() };
    let [mut alone, mut among] =
        [(); 2].map(|()| Stage::new(library.compiled(NAME).unwrap(), settings.clone()));
    let mut others = Vec::new();
    for frame in 0..FRAMES.len() {
        let mut spawn =
            Spawn::at([frame as f64, 0.0, 1.0]).time_scale([1.0, 0.6, 0.0][frame % 3]).mask(!WATCHED);
        if steered && frame == 4 {
            let faster = Override { speed: Some(Amount::Times(2.0)), ..Override::default() };
            spawn = spawn.tint([0.5; 4]).layer(ALL_LAYERS, faster);
        }
        others.push(among.world.spawn(among.effect, spawn.param("power", 3.0)));
        if frame % 4 == 3 {
            among.world.kill(others[frame - 3]);
        }
        alone.play(frame);
        among.play(frame);
        alone.picture(WATCHED).assert_same(&among.picture(WATCHED), &format!("frame {frame}"));
    }
}

#[track_caller]
fn assert_finite<T: std::fmt::Debug>(items: &[T], numbers: impl Fn(&T) -> Vec<f32>) {
    items.iter().for_each(|item| assert!(numbers(item).iter().all(|number| number.is_finite()), "{item:?}"));
}

fn assert_output_is_finite(world: &mut World) {
    let mut geometry = Geometry::default();
    let narrow = |position: [f64; 3]| position.map(|coordinate| coordinate as f32);
    assert_finite(world.sounds(), |sound| {
        let times = [sound.time as f32, sound.looping.unwrap_or(0.0)];
        [&narrow(sound.position)[..], &[sound.volume, sound.pitch], &times].concat()
    });
    assert_finite(world.lights(), |light| {
        [&narrow(light.position)[..], &light.color, &[light.radius]].concat()
    });
    assert_finite(&[camera().shaken(world.shakes())], |camera| {
        [narrow(camera.position), camera.forward, camera.up].concat()
    });

    let frame = world.frame(&camera());
    assert_finite(frame.sprites, |record| {
        let sprite = record.unpack();
        [&sprite.position[..], &sprite.size, &sprite.color, &sprite.axis].concat()
    });
    assert_finite(frame.styles, |style| [style.axis, style.up].into_iter().flatten().flatten().collect());
    assert_finite(frame.lights, |light| [&light.position[..], &light.color, &[light.radius]].concat());
    assert_finite(frame.meshes, |mesh| {
        [&mesh.position[..], &mesh.orientation, &mesh.scale, &mesh.color, &[mesh.animation_time]].concat()
    });
    frame.expand(&mut geometry);
    assert_finite(geometry.vertices(), |vertex| [&vertex.position[..], &vertex.uv, &vertex.color].concat());
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn all_output_is_finite(script in scripts(0.7)) {
        let mut stage = stage(&script, Settings::default());
        for frame in 0..FRAMES.len() {
            stage.play(frame);
            assert_output_is_finite(&mut stage.world);
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_converted_effect_plays_bit_for_bit_the_same(script in scripts(0.3)) {
        let (library, folder) = (script.load(), tempfile::tempdir().unwrap());
        Conversion::new(&library, library.entries()).write(folder.path()).unwrap();
        let converted = Library::load(folder.path()).unwrap();
        let stage = |library: &Library| Stage::new(library.compiled(NAME).unwrap(), Settings::default());
        assert_play_alike(0, &mut [stage(&library), stage(&converted)]);
    }

    #[test]
    fn instruction_sets_agree(script in scripts(0.3)) {
        let library = script.load();
        let stage = |simd| Stage::new(library.compiled(NAME).unwrap(), Settings { simd, ..Settings::default() });
        assert_play_alike(0, &mut Simd::available().into_iter().map(stage).collect::<Vec<_>>());
    }

    #[test]
    fn a_restored_snapshot_plays_on_the_same(script in scripts(0.3), saved_at in 0..FRAMES.len()) {
        let library = script.load();
        let mut stages = [(); 2].map(|()| Stage::new(library.compiled(NAME).unwrap(), Settings::default()));
        (0..saved_at).for_each(|frame| stages.iter_mut().for_each(|stage| stage.play(frame)));
        let Stage { world, effect, instance } = &mut stages[1];
        let snapshot = world.snapshot();
        world.spawn(*effect, Spawn::default());
        world.update(0.1);
        world.kill(*instance);
        world.restore(&snapshot);
        world.forget_sounds();
        assert_play_alike(saved_at, &mut stages);
    }

    #[test]
    fn the_frame_rate_changes_no_state(script in scripts(0.3)) {
        let library = script.load();
        let hashes = [1, 7, 64].map(|frames| {
            let mut stage = Stage::new(library.compiled(NAME).unwrap(), Settings::default());
            (0..frames).for_each(|_| stage.world.update(0.4375 / f64::from(frames)));
            stage.world.state_hash()
        });
        prop_assert_eq!(hashes, [hashes[0]; 3]);
    }

    #[test]
    fn other_instances_change_nothing(script in scripts(0.3)) {
        assert_neighbours_change_nothing(&script, false);
    }

    /// Kernels that obey controls fold less, so after an overflow they may give NaN where the plain ones give 0.
    #[test]
    fn the_controls_of_other_instances_change_nothing(script in scripts(0.0)) {
        assert_neighbours_change_nothing(&script, true);
    }

    #[test]
    fn bounds_hold_every_quad(script in scripts(0.0)) {
        let mut stage = stage(&script, Settings::default());
        for frame in 0..FRAMES.len() {
            stage.play(frame);
            let exact = stage.world.exact_bounds(stage.instance, &camera());
            // A position that has overflowed is drawn far out of sight, where nothing need hold it.
            let exact = exact.filter(|exact| exact.min.iter().chain(&exact.max).all(|side| side.abs() < 1e17));
            let Some(exact) = exact else { continue };
            let loose = stage.world.bounds(stage.instance).unwrap();
            // A record's size has ten bits of fraction.
            let slack = exact.min.iter().chain(&exact.max).fold(1.0, |most, side| side.abs().max(most)) / 1024.0;
            let overhang = |axis: usize| (loose.min[axis] - exact.min[axis]).max(exact.max[axis] - loose.max[axis]);
            prop_assert!((0..3).all(|axis| overhang(axis) <= slack), "frame {frame}: {exact:?} in {loose:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn threads_agree(script in scripts(0.3)) {
        let library = script.load();
        let crowd = |threads| {
            let mut stage = Stage::new(library.compiled(NAME).unwrap(), Settings { threads, ..Settings::default() });
            // Enough pages to be shared out, of instances that tick at different times and are not all in view.
            for index in 0..120 {
                let spawn = Spawn::at([f64::from(index % 12) * 4.0 - 20.0, 0.0, f64::from(index / -12)]);
                stage.world.spawn(stage.effect, spawn.age(f64::from(index % 5) * 0.003));
            }
            stage
        };
        assert_play_alike(0, &mut [1, 3].map(crowd));
    }
}
