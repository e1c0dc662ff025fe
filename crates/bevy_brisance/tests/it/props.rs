use bevy::camera::visibility::RenderLayers;
use bevy_brisance::EffectLight;

use super::*;

const FLASH: &str = "format = 1
[flash.layers.flash]
spawn = { burst = 1 }
lifetime = 1
space = 'local'
offset = [0, 1, 0]
color = [1, 0.5, 0]
light = { radius = 4, intensity = 2 }
sound = { file = 'builtin:explosion', volume = 0.5 }
shake = { amplitude = 1, radius = 50 }";

fn lights(game: &mut Game) -> Vec<(PointLight, Vec3, RenderLayers)> {
    let world = game.app.world_mut();
    let mut lamps = world.query_filtered::<(&PointLight, &GlobalTransform, &RenderLayers, &InheritedVisibility), With<EffectLight>>();
    let lit = lamps.iter(world).filter(|(.., visibility)| visibility.get());
    lit.map(|(light, transform, layers, _)| (*light, transform.translation(), layers.clone())).collect()
}

#[test]
fn a_light_becomes_a_point_light_that_keeps_up_with_its_entity() {
    let (mut game, flash) = Game::of(FLASH);
    let entity = game.spawn((EffectPlayer::new(flash), RenderLayers::layer(40)));
    game.play(0.2);
    game.get::<Transform>(entity).translation.x = 7.0;
    game.play(0.1);
    let [(light, position, layers)] = &lights(&mut game)[..] else { panic!("there should be one light") };
    assert_eq!((light.color, light.range), (LinearRgba::rgb(1.0, 0.5, 0.0).into(), 4.0));
    assert_eq!((*position, layers), (vec3(7.0, 1.0, 0.0), &RenderLayers::layer(40)));
    game.play(1.0);
    assert!(lights(&mut game).is_empty());
}

#[test]
fn of_too_many_lights_those_near_a_camera_are_kept() {
    let (mut game, flash) = Game::of(FLASH);
    game.app.world_mut().resource_mut::<EffectSettings>().max_lights = 3;
    game.spawn((Camera::default(), Transform::from_xyz(50.0, 0.0, 0.0)));
    (0..10).for_each(|x| {
        _ = game.spawn((EffectPlayer::from(&flash), Transform::from_xyz(10.0 * x as f32, 0.0, 0.0)))
    });
    game.play(0.3);
    let mut places: Vec<_> = lights(&mut game).iter().map(|(_, position, _)| position.x).collect();
    places.sort_by(f32::total_cmp);
    assert_eq!(places, [40.0, 50.0, 60.0]);
}

#[test]
fn a_marked_camera_shakes_unbeknown_to_the_game_and_comes_back_to_rest() {
    let (mut game, flash) = Game::of(FLASH);
    let rest = Transform::from_xyz(0.0, 1.0, 2.0);
    let camera = game.spawn((EffectShake::default(), rest));
    game.app.add_systems(Update, move |seen: Single<&Transform, With<EffectShake>>| assert_eq!(**seen, rest));
    game.spawn(EffectPlayer::new(flash));
    let mut strays = || {
        game.frame(0.03);
        game.get::<GlobalTransform>(camera).translation().distance(rest.translation)
    };
    assert!((0..40).map(|_| strays()).fold(0.0, f32::max) > 0.1);
    assert_eq!(strays(), 0.0);
}

#[test]
fn a_sound_becomes_one_message() {
    let (mut game, flash) = Game::of(FLASH);
    let (sender, heard) = mpsc::channel();
    game.app.add_systems(Update, move |mut sounds: MessageReader<EffectSound>| {
        sounds.read().for_each(|sound| sender.send(sound.clone()).unwrap());
    });
    let entity = game.spawn((EffectPlayer::new(flash), Transform::from_xyz(3.0, 0.0, 0.0)));
    game.play(2.0);
    let [message] = &heard.try_iter().collect::<Vec<_>>()[..] else { panic!("there should be one sound") };
    assert_eq!(
        (message.entity, message.sound.position, message.sound.volume),
        (Some(entity), [3.0, 1.0, 0.0], 0.5)
    );
    assert!(message.audio.frames() > 10_000);
}

#[test]
fn particles_meet_the_ground_or_the_games_own_scene() {
    let falling = "format = 1\n[fall.layers.rock]\nspawn = { burst = 1 }\nlifetime = 9\nmotion = [{ gravity = 10 }, { collide = {} }]\nsprite = {}";
    let (mut game, rock) = Game::of(falling);
    let rests_at = |game: &mut Game| {
        let entity = game.spawn((EffectPlayer::from(&rock), Transform::from_xyz(0.0, 1.0, 0.0)));
        game.play(6.0);
        let height = game.particles()[0].position[1];
        game.app.world_mut().despawn(entity);
        height.round()
    };
    game.app.world_mut().resource_mut::<EffectSettings>().ground = Some(-2.0);
    assert_eq!(rests_at(&mut game), -2.0);
    let caster = Box::new(brisance::Ground(Some(-4.0)));
    game.app.world_mut().resource_mut::<EffectWorld>().set_ray_caster(Some(caster));
    assert_eq!(rests_at(&mut game), -4.0);
}
