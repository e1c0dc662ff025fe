//! Draws an explosion behind a pillar, without a window, and checks from the pixels that the pillar hides it.
//!
//!     cargo run --example occlusion -- occlusion.png

mod offscreen;

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy_brisance::prelude::*;
use offscreen::{Offscreen, pixel, save};

const SIZE: [u32; 2] = [640, 400];

fn main() -> Result {
    let path = std::env::args_os().nth(1).ok_or("usage: occlusion OUT.png")?;
    let mut scene = Offscreen::new(BrisancePlugin::default(), SIZE);
    // Any change in the pillar's pixels would then be the effect's own.
    scene.app.world_mut().resource_mut::<EffectSettings>().max_lights = 0;
    scene.app.insert_resource(ClearColor(Color::srgb(0.1, 0.13, 0.2)));
    let view = Transform::from_xyz(0.0, 3.0, 18.0);
    let camera = scene.spawn_camera((Camera3d::default(), Hdr, view));
    scene.spawn((
        DirectionalLight { illuminance: 1500.0, ..default() },
        Transform::default().looking_to(vec3(1.0, -2.0, -1.5), Vec3::Y),
    ));
    let world = scene.app.world_mut();
    let stone = MeshMaterial3d(world.add_asset::<StandardMaterial>(Color::srgb(0.45, 0.5, 0.55)));
    let ground = world.add_asset::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(40.0)));
    let pillar = world.add_asset::<Mesh>(Cuboid::new(1.0, 6.0, 1.0));
    scene.spawn((Mesh3d(ground), stone.clone()));
    let pillar = scene.spawn((Mesh3d(pillar), stone, Transform::from_xyz(0.5, 3.0, 10.0)));
    let explosion = scene.load(builtin("explosion"));
    let before = scene.picture();

    scene.spawn(EffectPlayer::new(explosion).with_seed(1));
    scene.advance(0.35);
    let during = scene.picture();
    save(&during, &path)?;
    scene.app.world_mut().despawn(pillar);
    let unhidden = scene.picture();

    let lens = scene.app.world().get::<Camera>(camera).ok_or("the camera has gone")?;
    let project = |x, y| lens.world_to_viewport(&view.into(), vec3(x, y, 10.5)).map(|point| point.as_uvec2());
    let face = URect::from_corners(project(0.1, 5.0)?, project(0.9, 1.0)?);
    let pixels = || (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| uvec2(x, y)));
    let is_fire = |picture, at: &UVec2| matches!(pixel(picture, at.x, at.y), [red, _, blue] if red >= 180 && red.saturating_sub(blue) > 40);
    let has_changed = |at: &UVec2| {
        let [then, now] = [&before, &during].map(|picture| pixel(picture, at.x, at.y));
        then.iter().zip(now).any(|(then, now)| then.abs_diff(now) > 2)
    };
    let beside = pixels().filter(|at| !face.contains(*at) && is_fire(&during, at)).count();
    let behind = pixels().filter(|at| face.contains(*at) && is_fire(&unhidden, at)).count();
    let through = pixels().filter(|at| face.contains(*at) && has_changed(at)).count();
    println!("pixels of fire: {beside} beside the pillar, {behind} behind it, {through} showing through it");
    assert!(beside > 1000 && behind > 1000, "the explosion should lie both beside and behind the pillar");
    assert_eq!(through, 0, "the pillar should hide what lies behind it");
    Ok(())
}
