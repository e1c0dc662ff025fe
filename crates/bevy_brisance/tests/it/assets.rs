use bevy::asset::AssetLoadFailedEvent;
use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};

use super::*;

const OGRE: &str = "particle_system Fx/Smoke
{
    material Fx/Puff
    particle_width 3
    emitter Point
    {
        emission_rate 20
    }
}
particle_system Fx/Other
{
    emitter Point
    {
    }
}";
const MATERIAL: &str =
    "material Fx/Puff\n{\ntechnique\n{\npass\n{\ntexture_unit\n{\ntexture Puff.PNG\n}\n}\n}\n}";

fn png(shade: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, [shade; 4].into())
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

impl Game {
    fn textures(&self, effect: &Handle<EffectAsset>) -> Vec<String> {
        let assets = self.app.world().resource::<Assets<EffectAsset>>();
        let mut names = Vec::new();
        assets.get(effect).unwrap().effect().unwrap().clone().visit_textures(|name| names.push(name.clone()));
        names
    }

    fn plays(&mut self, effect: &Handle<EffectAsset>) -> bool {
        let entity = self.spawn(EffectPlayer::from(effect));
        self.play(0.3);
        let has_particles = !self.particles().is_empty();
        self.app.world_mut().despawn(entity);
        has_particles
    }
}

#[test]
fn an_ogre_script_finds_its_material_and_texture_and_follows_changes_to_them() {
    let files = [("fx/smoke.particle", OGRE), ("materials/all.material", MATERIAL)];
    let mut game = Game::new(&files);
    game.write("textures/puff.png", png(100));
    let smoke = game.load("fx/smoke.particle#Fx/Smoke");
    let first = game.textures(&smoke);
    assert!(first[0].starts_with("textures/puff.png"), "{first:?}");
    assert!(game.plays(&smoke));

    game.write("textures/puff.png", png(200));
    game.wait_until(|game| game.textures(&smoke) != first);
    game.write("materials/all.material", MATERIAL.replace("texture Puff.PNG", "texture lost_smoke.png"));
    game.wait_until(|game| game.textures(&smoke) == ["builtin:smoke"]);
}

#[test]
fn a_torque_script_runs_those_that_it_execs() {
    let main = r#"exec("./parts/dust.cs");
        datablock ParticleEmitterData(Kick) { ejectionPeriodMS = 20; particles = "Dust"; };"#;
    let dust = r#"datablock ParticleData(Dust) { textureName = "./grain"; lifetimeMS = 800; };"#;
    let mut game = Game::new(&[("game/main.cs", main), ("game/parts/dust.cs", dust)]);
    game.write("game/parts/grain.png", png(1));
    let kick = game.load("game/main.cs#Kick");
    assert!(game.textures(&kick)[0].starts_with("game/parts/grain.png"));
    assert!(game.plays(&kick));
}

#[test]
fn oolite_and_nebula_files_and_built_in_effects_play() {
    let plist = r#"{ "boom" = { count = 12; texture = "puff.png"; }; }"#;
    let scene = "# $parser:ntclserver$ $class:ntransformnode$
        new nparticleshapenode fire
        sel fire
        .setemissionduration 10
        .setloop true
        .setemissionfrequency 30 30 30 30 0.3 0.7 0 0 0
        .setparticlelifetime 1 1 1 1 0.3 0.7 0 0 0
        sel ..
        ";
    let mut game = Game::new(&[("pack.oxp/Config/explosions.plist", plist), ("gfxlib/fire.n2", scene)]);
    game.write("pack.oxp/Textures/puff.png", png(1));
    let boom = game.load("pack.oxp/Config/explosions.plist#boom");
    assert!(game.textures(&boom).iter().any(|name| name.starts_with("pack.oxp/Textures/puff.png")));
    assert!(game.plays(&boom));
    for path in ["gfxlib/fire.n2".into(), builtin("explosion"), builtin("spirit_flame")] {
        let effect = game.load(path.clone());
        assert!(game.plays(&effect), "{path}");
    }
}

#[test]
fn namesakes_in_two_asset_sources_stay_apart() {
    let script = POP.replace("sprite = {}", "sprite = { texture = 'bit.png' }");
    let root = Dir::default();
    root.insert_asset_text("pop.fx.toml".as_ref(), &script);
    root.insert_asset("bit.png".as_ref(), png(1));
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let mut game =
        Game::with(&[("pop.fx.toml", &script)], |app| _ = app.register_asset_source("mod", source));
    game.write("bit.png", png(2));
    let names = ["pop.fx.toml", "mod://pop.fx.toml"].map(|path| {
        let effect = game.load(path);
        game.textures(&effect).remove(0)
    });
    assert!(names.iter().all(|name| name.starts_with("bit.png")) && names[0] != names[1], "{names:?}");
}

#[test]
fn a_script_cannot_name_a_file_outside_its_source() {
    let outside = tempfile::tempdir().unwrap();
    let secret = outside.path().join("secret.png");
    std::fs::write(&secret, png(1)).unwrap();
    let beside = format!("../{}/secret.png", outside.path().file_name().unwrap().display());
    for name in [secret.display().to_string(), beside] {
        let (game, effect) =
            Game::of(&POP.replace("sprite = {}", &format!("sprite = {{ texture = '{name}' }}")));
        assert!(game.textures(&effect)[0].starts_with("builtin:"));
    }
}

#[test]
fn faults_are_located_and_spare_the_other_effects_of_a_file() {
    let broken = POP.replace("0.5", "'nothing'");
    let both = format!("{DRIP}\n{}", broken.replace("format = 1", ""));
    let mut game = Game::new(&[("broken.fx.toml", &broken), ("both.fx.toml", &both), ("two.particle", OGRE)]);
    let error = game.try_load("broken.fx.toml").unwrap_err();
    assert!(error.contains("broken.fx.toml:4:13"), "{error}");
    assert!(game.try_load("two.particle#Smoke").unwrap_err().contains("Fx/Smoke"));
    assert!(game.try_load("both.fx.toml#pop").is_err());
    let drip = game.load("both.fx.toml#drip");
    assert!(game.plays(&drip));
}

#[test]
fn a_shot_that_cannot_play_leaves_no_entity_behind() {
    let mut game = Game::new(&[("two.particle", OGRE)]);
    for path in ["missing.fx.toml", "two.particle"] {
        let effect: Handle<EffectAsset> = game.server().load(path);
        for _ in ["while it loads", "afterwards"] {
            let shot = game.app.world_mut().commands().play_effect(&effect, Vec3::ZERO).id();
            game.app.world_mut().flush();
            game.wait_until(|game| !game.exists(shot));
        }
    }
}

#[test]
fn running_instances_follow_a_saved_change_and_outlive_a_broken_one() {
    let (mut game, drip) = Game::of(DRIP);
    game.spawn(EffectPlayer::from(&drip).with_param("bulk", 2.0));
    game.play(2.0);
    let sizes =
        |game: &mut Game| game.particles().iter().map(|particle| particle.size[0]).collect::<Vec<_>>();
    assert_eq!(sizes(&mut game), [2.0; 10]);

    game.write("effect.fx.toml", DRIP.replace("'bulk'", "'3 * bulk'"));
    game.wait_until(|game| sizes(game) == [6.0; 10]);

    game.write("effect.fx.toml", DRIP.replace("'bulk'", "'3 *'"));
    game.wait_until(|game| {
        !game.app.world().resource::<Messages<AssetLoadFailedEvent<EffectAsset>>>().is_empty()
    });
    game.play(2.0);
    assert_eq!(sizes(&mut game), [6.0; 10]);

    game.write("effect.fx.toml", DRIP.replace("'bulk'", "'4 * bulk'"));
    game.wait_until(|game| sizes(game) == [8.0; 10]);
}

#[test]
fn an_effect_leaves_the_world_with_its_last_handle() {
    let (mut game, pop) = Game::of(POP);
    game.spawn(EffectPlayer::new(pop).then_despawn());
    assert_eq!(game.look(|world| world.effects().count()), 1);
    game.play(1.0);
    game.wait_until(|game| game.look(|world| world.effects().count()) == 0);
}

#[test]
fn despawned_players_and_unloaded_assets_leave_nothing_behind() {
    let mut game =
        Game::new(&[("drip.fx.toml", &DRIP.replace("sprite = {}", "sprite = { texture = 'bit.png' }"))]);
    game.write("bit.png", png(1));
    let library = brisance::Library::load(game.folder.path()).unwrap();
    let mut name = String::new();
    library.get("drip").unwrap().clone().visit_textures(|own| name.clone_from(own));
    let texture = std::sync::Arc::downgrade(&library.texture(&name).unwrap());
    let drip = game.app.world_mut().add_asset(EffectAsset::new(&library, "drip").unwrap());
    drop(library);

    for _ in 0..20 {
        let players = [EffectPlayer::from(&drip), EffectPlayer::from(&drip).lingering()];
        let entities = players.map(|player| game.spawn(player));
        game.play(0.2);
        entities.into_iter().for_each(|entity| _ = game.app.world_mut().despawn(entity));
    }
    game.play(1.2);
    assert_eq!(game.look(|world| world.effects().flat_map(|effect| world.instances(effect)).count()), 0);
    assert!(texture.upgrade().is_some());
    drop(drip);
    game.wait_until(|game| game.look(|world| world.effects().count()) == 0 && texture.upgrade().is_none());
}

#[test]
fn a_shot_whose_asset_is_removed_finishes() {
    let (mut game, drip) = Game::of(DRIP);
    let shot = game.spawn(EffectPlayer::from(&drip).then_despawn());
    game.play(0.2);
    game.app.world_mut().resource_mut::<Assets<EffectAsset>>().remove(&drip);
    game.play(0.2);
    assert_eq!((game.finishes(), game.exists(shot)), (vec![shot], false));
}
