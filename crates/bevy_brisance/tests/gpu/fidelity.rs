//! Bevy shows what the effect says, wherever, whenever and however it is simulated.

use bevy::camera::{CompositingSpace, ScalingMode};
use bevy::math::DVec3;
use brisance::render::{Background, Request, Show, When};
use brisance::{Backend, Settings, Spawn};

use super::*;

fn plugin(backend: Backend) -> BrisancePlugin {
    BrisancePlugin { settings: Settings { backend, ..default() }, ..default() }
}

/// The mean and the largest difference of a channel, of 255.
fn difference(a: &brisance::Image, b: &brisance::Image) -> (f64, u8) {
    let channels = a.rgba.iter().zip(&b.rgba).enumerate().filter(|(index, _)| index % 4 < 3);
    let apart: Vec<_> = channels.map(|(_, (a, b))| a.abs_diff(*b)).collect();
    (
        apart.iter().map(|&apart| f64::from(apart)).sum::<f64>() / apart.len() as f64,
        *apart.iter().max().unwrap(),
    )
}

#[test]
fn smoke_is_placed_within_a_millimetre_far_away_late_and_across_an_origin_shift() {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut scene = Offscreen::new(plugin(backend), [SIDE; 2]);
        let smoke = scene.effect(
            "spawn.burst = 1\nlifetime = 10\ndirection = [1, 0, 0]\nspeed = 0.05\nsize = 0.02\nsprite.texture = 'builtin:disc'",
        );
        // A pixel is 2 mm.
        let scaling_mode = ScalingMode::FixedVertical { viewport_height: 0.002 * SIDE as f32 };
        let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
        let camera = scene.spawn_camera((Camera3d::default(), PLAIN, Msaa::Off, Projection::from(lens)));
        let far = Vec3::splat(1e6);
        for (what, start, shift, wait) in [
            ("at the origin", Vec3::ZERO, Vec3::ZERO, 0.0),
            ("far away", far, Vec3::ZERO, 0.0),
            ("shifted", far, -far, 0.0),
            ("after 30 days", Vec3::ZERO, Vec3::ZERO, 30.0 * 86_400.0),
        ] {
            scene.advance(wait);
            let effect = scene.spawn((EffectPlayer::from(&smoke), Transform::from_translation(start)));
            scene.app.world_mut().entity_mut(camera).insert(Transform::from_translation(start + Vec3::Z));
            (0..7).for_each(|_| scene.advance(1.0 / 7.0));
            let world = scene.app.world_mut();
            world.resource_mut::<EffectWorld>().shift_origin(DVec3::from(shift));
            [effect, camera]
                .into_iter()
                .for_each(|entity| world.get_mut::<Transform>(entity).unwrap().translation += shift);
            (0..7).for_each(|_| scene.advance(1.0 / 7.0));

            let picture = scene.picture();
            let pixels = (0..SIDE * SIDE).map(|index| uvec2(index % SIDE, index / SIDE));
            let weighted =
                pixels.map(|at| (at.as_vec2() + 0.5).extend(1.0) * f32::from(pixel(&picture, at.x, at.y)[0]));
            let sum: Vec3 = weighted.sum();
            let place = (sum.xy() / sum.z - SIDE as f32 / 2.0) * 0.002;
            assert!(place.distance(vec2(0.1, 0.0)) < 0.001, "{backend:?}, {what}: it is at {place}");
            scene.despawn([effect]);
        }
    }
}

#[test]
fn the_gpu_simulates_what_the_cpu_does_and_reports_the_finish() {
    let pictures = [Backend::Cpu, Backend::Gpu].map(|backend| {
        let mut scene = Offscreen::new(plugin(backend), [SIDE; 2]);
        scene.spawn_camera((Camera3d::default(), PLAIN, Transform::from_xyz(0.0, 0.0, 10.0)));
        let sparks = scene.effect(
            "spawn.burst = 300\nlifetime = 1\ndirection.cone = 180\nspeed = 'rand(1, 6)'\nsize = 0.5\ncolor = [1, 0.5, 0.1, 0.5]
            sprite = { texture = 'builtin:disc', blend = 'add' }",
        );
        let shot = scene.spawn(EffectPlayer::from(&sparks).with_seed(1).then_despawn());
        scene.spawn((EffectPlayer::from(&sparks), Visibility::Hidden));
        (0..5).for_each(|_| scene.advance(0.1));
        let picture = scene.picture();
        let is_on_gpu = move |world: &mut brisance::World| assert_eq!(world.has_gpu_particles(), backend == Backend::Gpu);
        scene.app.world_mut().resource_mut::<EffectWorld>().queue(is_on_gpu);
        (0..10).for_each(|_| _ = scene.next_picture(0.15));
        assert!(scene.app.world().get_entity(shot).is_err(), "{backend:?}");
        picture
    });
    assert!(pixel(&pictures[0], SIDE / 2, SIDE / 2)[0] > 100);
    let (mean, _) = difference(&pictures[0], &pictures[1]);
    assert!(mean < 0.2, "{mean}");
}

const FIRE_AND_SMOKE: &str = "
datablock ParticleData(Smoke) {
    textureName = \"smoke\"; useInvAlpha = true; lifetimeMS = 2000; gravityCoefficient = -0.1;
    colors[0] = \"0.9 0.6 0.3 0.6\"; colors[1] = \"0.5 0.5 0.5 0.4\"; colors[2] = \"0.3 0.3 0.3 0\";
    sizes[0] = 1; sizes[1] = 2; sizes[2] = 3; times[1] = 0.3; times[2] = 1;
};
datablock ParticleData(Flame) {
    textureName = \"fire\"; lifetimeMS = 900;
    colors[0] = \"0.8 0.4 0.1 0.8\"; colors[1] = \"0.6 0.1 0 0\"; sizes[0] = 1.5; sizes[1] = 1; times[1] = 1;
};
datablock ParticleEmitterData(Plume) { ejectionPeriodMS = 50; ejectionVelocity = 1.5; thetaMax = 30; particles = Smoke; };
datablock ParticleEmitterData(Flames) { ejectionPeriodMS = 40; ejectionVelocity = 2; thetaMax = 70; particles = Flame; };
datablock ExplosionData(Blaze) { lifetimeMS = 3000; emitter[0] = Plume; emitter[1] = Flames; };";

#[test]
fn a_dialects_effect_looks_as_in_the_software_renderer() {
    let (size, eye, at, background) = ([256; 2], vec3(0.0, 1.5, 8.0), 1.6, [0.16, 0.18, 0.22]);
    let library = Library::load(Source::memory("blaze.cs", FIRE_AND_SMOKE)).unwrap();
    let mut show = Show::new(&library, Settings::default());
    show.add("Blaze", Spawn::default().seed(1)).unwrap();
    let request = Request {
        size,
        when: When::Still { at: Some(at) },
        camera: Some(eye.as_dvec3().into()),
        look_at: Some(eye.with_z(0.0).as_dvec3().into()),
        background: Background::Color(background),
        ..default()
    };
    let (shot, mut references) = (show.plan(&request).unwrap(), Vec::new());
    show.play::<brisance::render::Error>(&shot, |picture| {
        references.push(picture.clone());
        Ok(())
    })
    .unwrap();

    let mut scene = Offscreen::new(BrisancePlugin::default(), size);
    scene.app.insert_resource(ClearColor(Color::srgb_from_array(background)));
    let blaze = scene.app.world_mut().add_asset(EffectAsset::new(&library, "Blaze").unwrap());
    scene.spawn(EffectPlayer::new(blaze).with_seed(1).with_start_age(at));
    let [stored, linear] = [CompositingSpace::Srgb, CompositingSpace::Linear].map(|space| {
        let camera =
            scene.spawn_camera((Camera3d::default(), PLAIN, space, Transform::from_translation(eye)));
        let picture = scene.picture();
        scene.despawn([camera]);
        if let Some(folder) = std::env::var_os("BRISANCE_PICTURES").map(std::path::PathBuf::from) {
            offscreen::save(&picture, folder.join(format!("bevy-{space:?}.png"))).unwrap();
            offscreen::save(&references[0], folder.join("render.png")).unwrap();
        }
        difference(&picture, &references[0])
    });
    println!("mean and largest differences: blending stored values {stored:?}, blending light {linear:?}");
    assert!(pixel(&references[0], 128, 170)[0] > 200);
    assert!(stored.0 < 0.5 && stored.1 <= 12, "{stored:?}");
    assert!(linear.0 < 6.0, "{linear:?}");
}
