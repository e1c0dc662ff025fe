//! Saving files while their effects play.

use std::fs;
use std::time::{Duration, SystemTime};

use brisance::{InstanceId, Library, Reload, Spawn, World};
use tempfile::TempDir;

use crate::{dot, native};

struct Game {
    folder: TempDir,
    library: Library,
    world: World,
    instances: Vec<InstanceId>,
    saves: u64,
}

impl Game {
    /// Each effect has one running instance.
    fn new(file: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(file), text).unwrap();
        fs::write(folder.path().join("dot.tga"), dot([1, 0, 0])).unwrap();
        let (library, mut world) = (Library::load(folder.path()).unwrap(), World::new());
        let instances = library.entries().iter().map(|entry| {
            let effect = world.add(library.get(&entry.name).unwrap()).unwrap();
            world.spawn(effect, Spawn::default())
        });
        let instances = instances.collect();
        world.update(0.5);
        Self { folder, library, world, instances, saves: 0 }
    }

    fn save(&mut self, file: &str, bytes: impl AsRef<[u8]>) -> Reload {
        assert!(!self.library.has_changed());
        let path = self.folder.path().join(file);
        fs::write(&path, bytes).unwrap();
        // Saves follow each other faster here than a file system's clock ticks.
        self.saves += 1;
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(self.saves * 10);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        assert!(self.library.has_changed());
        let reload = self.library.reload();
        reload.apply(&mut self.world);
        reload
    }

    fn counts(&self) -> Vec<usize> {
        self.instances.iter().map(|&id| self.world.particles(id).len()).collect()
    }

    fn texture(&self) -> (String, [u8; 4]) {
        let name = self.library.get("a").unwrap().layers[0].sprite.as_ref().unwrap().texture.clone().unwrap();
        (name.clone(), self.library.texture(&name).unwrap().pixels()[0])
    }
}

#[test]
fn instances_follow_a_change_and_a_broken_file_leaves_the_last_good_effect() {
    const FILE: &str = "a.fx.toml";
    let mut game = Game::new(FILE, &native(&[("a", 3), ("b", 4)]));
    assert_eq!(game.save(FILE, native(&[("a", 7), ("b", 4)])).changed, ["a"]);
    assert_eq!(game.counts(), [7, 4]);

    let good = native(&[("a", 1), ("b", 4)]);
    for broken in
        [good.replace("[a.", "[[[a."), good.replace("burst = 1", "burst = 'nonsense'"), "format = ".into()]
    {
        let reload = game.save(FILE, broken);
        assert!(reload.kept.contains(&"a".into()) && !reload.errors.is_empty(), "{reload:?}");
        assert_eq!((game.counts(), game.texture().1), (vec![7, 4], [1, 0, 0, 255]));
    }
    assert_eq!(game.save(FILE, "").kept, ["a", "b"]);

    let reload = game.save(FILE, native(&[("a", 2), ("c", 1)]));
    assert_eq!([reload.changed, reload.removed, reload.added, reload.kept].concat(), ["a", "b", "c"]);
    assert_eq!((game.counts(), game.world.age(game.instances[0])), (vec![2, 4], Some(0.5)));

    fs::remove_file(game.folder.path().join(FILE)).unwrap();
    assert_eq!(game.library.reload().removed, ["a", "c"]);
}

#[test]
fn a_script_that_a_lenient_reader_half_understands_counts_as_broken() {
    let script = |period: &str| {
        format!(
            "datablock ParticleData(Bit) {{ lifetimeMS = 5000; }};
             datablock ParticleEmitterData(Jet) {{ periodVarianceMS = 0; particles = Bit; ejectionPeriodMS = {period}; }};"
        )
    };
    let mut game = Game::new("jet.cs", &script("100"));
    game.save("jet.cs", script("50"));
    assert_eq!(game.counts(), [10]);
    assert_eq!(game.save("jet.cs", script("(10")).kept, ["Jet"]);
    assert_eq!(game.counts(), [10]);
}

#[test]
fn a_changed_texture_is_named_and_a_damaged_one_keeps_its_pixels() {
    let mut game = Game::new("a.fx.toml", &native(&[("a", 1)]));
    let (name, _) = game.texture();
    assert_eq!(game.save("dot.tga", dot([2, 0, 0])).assets, [name]);
    assert!(game.save("dot.tga", "half a file").assets.is_empty());
    assert_eq!(game.texture().1, [2, 0, 0, 255]);
}
