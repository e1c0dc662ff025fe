//! Effects among sprites, sorted by z. Click for an explosion.
//!
//!     cargo run --example scene_2d

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy_brisance::prelude::*;

/// Effects are written in metres, and a 2D camera counts pixels.
const METRE: Vec3 = Vec3::splat(60.0);
const FLOOR: f32 = -200.0;

#[derive(Resource)]
struct Grenade(Handle<EffectAsset>);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, BrisancePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.1, 0.12, 0.2)))
        .insert_resource(EffectSettings { ground: Some(FLOOR.into()), max_lights: 0, ..default() })
        .add_systems(Startup, setup)
        .add_systems(Update, throw)
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Grenade(assets.load(builtin("grenade"))));
    commands.spawn((Camera2d, Hdr, EffectShake { strength: 0.5 }));
    let floor = Sprite::from_color(Color::srgb(0.2, 0.25, 0.2), vec2(4000.0, 1000.0));
    commands.spawn((floor, Transform::from_xyz(0.0, FLOOR - 500.0, 0.0)));
    for post in -12..=12 {
        let post_sprite = Sprite::from_color(Color::srgb(0.4, 0.3, 0.22), vec2(18.0, 110.0));
        commands.spawn((post_sprite, Transform::from_xyz(post as f32 * 44.0, FLOOR + 55.0, 2.0)));
    }
    // The fence, at a z of 2, lies between these.
    for (name, x, z) in [("fire", -330.0, 1.0), ("fire", -110.0, 3.0), ("fountain", 250.0, 1.0)] {
        let player = EffectPlayer::new(assets.load(builtin(name))).with_start_age(3.0);
        commands.spawn((player, Transform::from_xyz(x, FLOOR, z).with_scale(METRE * 1.5)));
    }
}

fn throw(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    grenade: Res<Grenade>,
) {
    if buttons.just_pressed(MouseButton::Left)
        && let Some(Ok(point)) =
            window.cursor_position().map(|at| camera.0.viewport_to_world_2d(camera.1, at))
    {
        commands
            .play_effect_with(&grenade.0, Transform::from_translation(point.extend(4.0)).with_scale(METRE));
    }
}
