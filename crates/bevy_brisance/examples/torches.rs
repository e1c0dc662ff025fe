//! Measures what 5,000 torches add to the time for which Bevy's main world is busy: its update, and extraction.
//!
//!     cargo run --release --example torches [COUNT]

mod offscreen;

use std::time::Instant;

use bevy::prelude::*;
use bevy_brisance::prelude::*;
use offscreen::Offscreen;

const WARM_UP_FRAMES: usize = 20;
const FRAMES: usize = 60;

#[derive(Component)]
struct Bearer;

#[derive(Resource)]
struct Marching(bool);

fn main() -> Result {
    let count: u32 = std::env::args().nth(1).map_or(Ok(5000), |count| count.parse())?;
    // The CPU is the harder case. The main world's work does not depend on what is drawn, so the camera sees little.
    let settings = brisance::Settings { backend: brisance::Backend::Cpu, ..default() };
    let mut scene = Offscreen::new(BrisancePlugin { settings, ..default() }, [320, 180]);
    scene.app.insert_resource(Marching(false)).add_systems(Update, march);
    scene.spawn_camera((
        Camera3d::default(),
        Msaa::Off,
        Transform::from_xyz(0.0, 8.0, 0.0).looking_to(Vec3::NEG_Y, Vec3::NEG_Z),
    ));
    let torch = scene.load(builtin("torch"));
    let place =
        |index: u32| Transform::from_xyz((index % 100) as f32 - 50.0, 0.0, -((index / 100 % 100) as f32));
    let bearers: Vec<_> = (0..count).map(|index| scene.spawn((Bearer, place(index)))).collect();
    scene.advance(1.0 / 60.0);

    let without = [false, true].map(|is_marching| median_ms(&mut scene.app, is_marching));
    scene.app.world_mut().insert_batch(
        bearers.into_iter().map(|bearer| (bearer, EffectPlayer::from(&torch).with_start_age(1.0))),
    );
    let with = [false, true].map(|is_marching| median_ms(&mut scene.app, is_marching));

    let particles = scene.app.world().resource::<EffectWorld>().particle_count();
    println!("{count} torches, {particles} particles; median ms of {FRAMES} frames, against a target of 1\n");
    println!("| Entities | Without torches | With | Added |\n|---|---|---|---|");
    for ((name, without), with) in ["standing", "all moving"].into_iter().zip(without).zip(with) {
        println!("| {name} | {without:.2} | {with:.2} | {:.2} |", with - without);
    }
    Ok(())
}

fn march(marching: Res<Marching>, time: Res<Time>, mut bearers: Query<&mut Transform, With<Bearer>>) {
    if marching.0 {
        bearers.iter_mut().for_each(|mut transform| transform.translation.x += time.delta_secs());
    }
}

/// Runs frames as `App::update` does. The render world's turn, which a game runs on another thread, is not timed.
fn median_ms(app: &mut App, is_marching: bool) -> f64 {
    app.insert_resource(Marching(is_marching));
    let bevy::app::SubApps { main, sub_apps } = app.sub_apps_mut();
    let frame = |_| {
        let start = Instant::now();
        main.run_default_schedule();
        sub_apps.values_mut().for_each(|sub_app| sub_app.extract(main.world_mut()));
        let ms = start.elapsed().as_secs_f64() * 1e3;
        sub_apps.values_mut().for_each(SubApp::update);
        main.world_mut().clear_trackers();
        // A software GPU would take the cores from the next frame.
        _ = main
            .world()
            .resource::<bevy::render::renderer::RenderDevice>()
            .poll(wgpu::PollType::wait_indefinitely());
        ms
    };
    let mut times: Vec<_> = (0..WARM_UP_FRAMES + FRAMES).map(frame).collect();
    times.drain(..WARM_UP_FRAMES);
    times.sort_by(f64::total_cmp);
    times[FRAMES / 2]
}
