//! The plugin in an app that does not render, with a real asset folder.

mod assets;
mod players;
mod props;

use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::asset::{AssetPath, LoadState};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_brisance::brisance::Particle;
use bevy_brisance::prelude::*;

/// Ten still particles a second, which live for just under one.
const DRIP: &str = "format = 1
[drip]
params = { bulk = 1 }
[drip.layers.drops]
spawn = { rate = 10 }
lifetime = 0.95
size = 'bulk'
sprite = {}";

/// Twenty particles that live for half a second.
const POP: &str = "format = 1
[pop.layers.bits]
spawn = { burst = 20 }
lifetime = 0.5
sprite = {}";

struct Game {
    app: App,
    folder: tempfile::TempDir,
}

#[derive(Resource, Default)]
struct Finishes(Vec<Entity>);

impl Game {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, |_| ())
    }

    fn with(files: &[(&str, &str)], before_plugins: impl FnOnce(&mut App)) -> Self {
        let mut game = Self { app: App::new(), folder: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(path, text)| game.write(path, text));
        before_plugins(&mut game.app);
        let file_path = game.folder.path().canonicalize().unwrap().to_string_lossy().into();
        let record = |mut messages: MessageReader<EffectFinished>, mut finishes: ResMut<Finishes>| {
            finishes.0.extend(messages.read().map(|finished| finished.entity));
        };
        game.app
            .add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin { file_path, ..default() }))
            .add_plugins((bevy::mesh::MeshPlugin, bevy::camera::CameraPlugin, BrisancePlugin::default()))
            .init_resource::<Finishes>()
            .add_systems(Update, record);
        game.frame(0.0);
        game
    }

    /// A game with one effect loaded.
    fn of(text: &str) -> (Self, Handle<EffectAsset>) {
        let mut game = Self::new(&[("effect.fx.toml", text)]);
        let effect = game.load("effect.fx.toml");
        (game, effect)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn server(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    fn try_load(&mut self, path: impl Into<AssetPath<'static>>) -> Result<Handle<EffectAsset>, String> {
        let effect = self.server().load(path);
        self.wait_until(|game| !game.server().load_state(&effect).is_loading());
        match self.server().load_state(&effect) {
            LoadState::Failed(error) => Err(error.to_string()),
            _ => Ok(effect),
        }
    }

    fn load(&mut self, path: impl Into<AssetPath<'static>>) -> Handle<EffectAsset> {
        self.try_load(path).unwrap()
    }

    /// For other threads, while the game's clock stands still.
    fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.frame(0.0);
        }
    }

    fn frame(&mut self, seconds: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.app.update();
    }

    fn play(&mut self, seconds: f64) {
        (0..(seconds * 10.0).round() as u32).for_each(|_| self.frame(0.1));
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn get<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    fn finishes(&mut self) -> Vec<Entity> {
        self.frame(0.0);
        std::mem::take(&mut self.app.world_mut().resource_mut::<Finishes>().0)
    }

    /// Looks at Brisance's world once all changes have reached it.
    fn look<T: Send + 'static>(
        &mut self,
        look: impl FnOnce(&mut brisance::World) -> T + Send + Sync + 'static,
    ) -> T {
        self.frame(0.0);
        let (sender, seen) = mpsc::channel();
        self.app.world_mut().resource_mut::<EffectWorld>().queue(move |world| _ = sender.send(look(world)));
        self.frame(0.0);
        seen.try_recv().unwrap()
    }

    fn particles(&mut self) -> Vec<Particle> {
        self.look(|world| {
            let instances = world.effects().flat_map(|effect| world.instances(effect));
            instances.flat_map(|id| world.particles(id)).collect()
        })
    }

    fn sprites(&mut self) -> Vec<brisance::Sprite> {
        self.look(|world| world.frame(&default()).sprites.iter().map(|record| record.unpack()).collect())
    }
}
