//! A campfire, a torch that is carried round it, and explosions that light the pillars and shake the camera.
//!
//!     cargo run --example scene_3d

use std::f32::consts::TAU;
use std::time::Duration;

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_brisance::prelude::*;

/// Holding the handle keeps the effect loaded between explosions.
#[derive(Resource)]
struct Explosion(Handle<EffectAsset>);

#[derive(Component)]
struct Circling;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, BrisancePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.08)))
        .insert_resource(EffectSettings {
            wind: Some(vec3(0.6, 0.0, 0.0)),
            ambient: Color::srgb(0.5, 0.5, 0.6),
            ..default()
        })
        .add_systems(Startup, (build_the_scene, light_the_fires))
        .add_systems(Update, (circle, explode.run_if(on_timer(Duration::from_secs(4)))))
        .run()
}

fn build_the_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let view = Transform::from_xyz(0.0, 2.5, 9.0).looking_at(vec3(0.0, 1.8, 0.0), Vec3::Y);
    commands.spawn((Camera3d::default(), Hdr, view, EffectShake::default()));
    let moon = DirectionalLight { illuminance: 150.0, color: Color::srgb(0.7, 0.8, 1.0), ..default() };
    commands.spawn((moon, Transform::default().looking_to(vec3(1.0, -2.0, -1.0), Vec3::Y)));

    let stone = MeshMaterial3d(
        materials.add(StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb(0.55, 0.53, 0.5).into() }),
    );
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(60.0)))), stone.clone()));
    let pillar = Mesh3d(meshes.add(Cuboid::new(0.6, 3.0, 0.6)));
    for index in 0..6 {
        let place = 4.0 * Vec2::from_angle(index as f32 * TAU / 6.0);
        commands.spawn((pillar.clone(), stone.clone(), Transform::from_xyz(place.x, 1.5, place.y)));
    }
}

fn light_the_fires(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Explosion(assets.load(builtin("explosion"))));
    commands.spawn(EffectPlayer::new(assets.load(builtin("fire"))).with_start_age(3.0));
    let torch = EffectPlayer::new(assets.load(builtin("torch"))).with_param("tint", [0.1, 0.4, 1.0]);
    commands.spawn((torch, Transform::from_xyz(2.5, 1.2, 0.0).with_scale(Vec3::splat(2.0)), Circling));
}

fn circle(time: Res<Time>, mut carried: Query<&mut Transform, With<Circling>>) {
    for mut transform in &mut carried {
        transform.translate_around(Vec3::ZERO, Quat::from_rotation_y(0.8 * time.delta_secs()));
    }
}

fn explode(mut commands: Commands, explosion: Res<Explosion>, time: Res<Time>) {
    commands.play_effect(&explosion.0, vec3(6.0 * time.elapsed_secs().sin(), 0.0, -10.0));
}
