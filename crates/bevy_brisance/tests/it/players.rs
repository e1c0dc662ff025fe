use super::*;

#[test]
fn an_effect_starts_once_it_has_loaded_and_follows_its_parent() {
    let mut game = Game::new(&[("drip.fx.toml", DRIP)]);
    let parent = game.spawn((Transform::from_xyz(5.0, 0.0, 0.0), Visibility::default()));
    let player = EffectPlayer::new(game.server().load("drip.fx.toml"));
    game.spawn((player, Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(parent)));
    game.load("drip.fx.toml");
    game.play(0.5);
    let still = game.particles();
    assert!(still.len() >= 4 && still.iter().all(|drop| drop.position == [5.0, 2.0, 0.0]));

    game.get::<Transform>(parent).translation.x = 15.0;
    game.play(0.3);
    assert_eq!(game.particles().last().unwrap().position, [15.0, 2.0, 0.0]);
}

#[test]
fn moving_leaves_a_trail_and_teleporting_does_not() {
    let (mut game, drip) = Game::of(&DRIP.replace("rate = 10", "rate = 600"));
    let entity = game.spawn(EffectPlayer::new(drip));
    game.play(0.1);
    let between = |game: &mut Game, range: std::ops::Range<f64>| {
        game.particles().iter().filter(|drop| range.contains(&drop.position[0])).count()
    };
    game.get::<Transform>(entity).translation.x = 10.0;
    game.play(0.1);
    assert!(between(&mut game, 1.0..9.0) > 40);

    game.get::<Transform>(entity).translation.x = 50.0;
    game.get::<EffectPlayer>(entity).teleport();
    game.play(0.1);
    assert_eq!(between(&mut game, 10.1..49.9), 0);
    assert!(between(&mut game, 49.9..50.1) > 40);
}

#[test]
fn rotation_and_scale_turn_and_enlarge_it() {
    let (mut game, jet) =
        Game::of(&format!("{DRIP}\n[drip.layers.jet]\nspawn = {{ rate = 10 }}\nspeed = 1\nsprite = {{}}"));
    let entity = game.spawn(EffectPlayer::new(jet));
    game.play(0.1);
    *game.get(entity) =
        Transform::from_rotation(Quat::from_rotation_z(-90_f32.to_radians())).with_scale(Vec3::splat(3.0));
    game.play(0.5);
    let velocity = Vec3::from(game.particles().last().unwrap().velocity);
    assert!(velocity.abs_diff_eq(3.0 * Vec3::X, 1e-4), "{velocity}");
}

#[test]
fn parameters_tint_overrides_and_pause_act_while_it_runs() {
    let (mut game, drip) = Game::of(DRIP);
    let entity = game.spawn(EffectPlayer::new(drip).with_start_age(2.0));
    assert_eq!(game.sprites().len(), 10);

    let mut player = game.get::<EffectPlayer>(entity);
    player.set_param("bulk", 4.0);
    player.tint = LinearRgba::rgb(1.0, 0.5, 0.0).into();
    game.play(1.2);
    assert!(game.sprites().iter().all(|drop| drop.size == [4.0; 2] && drop.color == [1.0, 0.5, 0.0, 1.0]));

    game.get::<EffectPlayer>(entity).set_override("drops", Override::OFF);
    game.get::<EffectPlayer>(entity).paused = true;
    game.play(3.0);
    assert_eq!(game.sprites().len(), 10);
    game.get::<EffectPlayer>(entity).paused = false;
    game.play(0.5);
    assert_eq!(game.sprites().len(), 5);
    game.get::<EffectPlayer>(entity).set_override("drops", Override::default());
    game.play(2.0);
    assert_eq!(game.sprites().len(), 10);
}

#[test]
fn a_hidden_effect_plays_on_unseen() {
    let (mut game, drip) = Game::of(DRIP);
    let parent = game.spawn((Transform::default(), Visibility::Hidden));
    game.spawn((EffectPlayer::new(drip), ChildOf(parent)));
    game.play(2.0);
    assert_eq!((game.sprites().len(), game.particles().len()), (0, 10));
    *game.get(parent) = Visibility::Inherited;
    assert_eq!(game.sprites().len(), 10);
}

#[test]
fn each_shot_finishes_once_and_is_despawned() {
    let (mut game, pop) = Game::of(POP);
    let fire = |game: &mut Game| game.app.world_mut().commands().play_effect(&pop, Vec3::ZERO).id();
    let first = fire(&mut game);
    game.play(0.3);
    let later = [fire(&mut game), fire(&mut game)];
    game.play(0.1);
    assert_eq!((game.particles().len(), game.finishes()), (60, vec![]));
    game.play(0.2);
    assert_eq!(game.finishes(), [first]);
    assert!(!game.exists(first) && game.exists(later[0]));
    game.play(2.0);
    assert_eq!(game.finishes().len(), 2);
    assert!(!later.iter().any(|&shot| game.exists(shot)));
}

#[test]
fn a_stopped_effect_drains_and_can_be_restarted() {
    let (mut game, drip) = Game::of(DRIP);
    let entity = game.spawn(EffectPlayer::new(drip));
    game.play(2.0);
    game.get::<EffectPlayer>(entity).stop();
    game.play(0.5);
    assert_eq!((game.particles().len(), game.finishes()), (5, vec![]));
    game.play(1.0);
    assert_eq!(game.finishes(), [entity]);
    game.get::<EffectPlayer>(entity).restart();
    game.play(2.0);
    assert_eq!(game.particles().len(), 10);
}

#[test]
fn an_observer_that_restarts_it_saves_it_from_despawning() {
    let (mut game, pop) = Game::of(POP);
    let entity = game.spawn(EffectPlayer::new(pop).then_despawn());
    let again = |finished: On<EffectFinished>, mut players: Query<&mut EffectPlayer>| {
        players.get_mut(finished.entity).unwrap().restart();
    };
    game.app.world_mut().entity_mut(entity).observe(again);
    game.play(2.0);
    assert!(game.exists(entity) && game.finishes().len() >= 3);
}

#[test]
fn particles_go_with_their_entity_unless_they_linger() {
    let (mut game, drip) = Game::of(DRIP);
    let entities = [game.spawn(EffectPlayer::from(&drip)), game.spawn(EffectPlayer::new(drip).lingering())];
    game.play(2.0);
    entities.into_iter().for_each(|entity| _ = game.app.world_mut().despawn(entity));
    game.play(0.5);
    assert_eq!(game.particles().len(), 5);
    game.play(1.0);
    assert_eq!((game.particles().len(), game.finishes()), (0, vec![]));
}

#[test]
fn a_player_starts_with_its_tint_velocity_and_overrides() {
    let (mut game, pop) = Game::of(&format!("{POP}\ninherit.velocity = 1"));
    let long_lived = Override { lifetime: Some(7.0.into()), ..default() };
    let player = EffectPlayer::new(pop).with_tint(LinearRgba::RED).with_velocity(Vec3::X * 3.0);
    game.spawn(player.with_override("bits", long_lived));
    game.play(0.1);
    let first = &game.particles()[0];
    assert_eq!((first.color, first.velocity, first.lifetime), ([1.0, 0.0, 0.0, 1.0], [3.0, 0.0, 0.0], 7.0));
}
