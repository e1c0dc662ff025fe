//! What every built-in effect must live up to.

use super::Builtin;
use crate::{InstanceId, Library, Settings, Spawn, World};

const STEPS_A_SECOND: u32 = 10;
/// The most particles that one instance may have alive.
const AFFORDABLE: usize = 5000;

struct Playing {
    world: World,
    instance: InstanceId,
}

impl Playing {
    fn new(library: &Library, name: &str) -> Self {
        let mut world =
            World::with_settings(Settings { threads: 1, ground: Some(0.0), ..Settings::default() });
        let effect = world.add_compiled(library.compiled(name).unwrap());
        let instance = world.spawn(effect, Spawn::at([0.0; 3]));
        Self { world, instance }
    }

    /// Plays on while the instance flies along +X, and gives the most particles that were alive.
    fn peak(&mut self, seconds: u32, speed: f64) -> usize {
        let step = 1.0 / f64::from(STEPS_A_SECOND);
        let counts = (0..seconds * STEPS_A_SECOND).map(|_| {
            self.world.move_to(self.instance, [speed * (self.world.time() + step), 0.0, 0.0]);
            self.world.update(step);
            self.world.particle_count()
        });
        counts.max().unwrap()
    }

    fn is_alive(&self) -> bool {
        self.world.is_alive(self.instance)
    }
}

#[test]
fn each_loads_without_a_warning_and_is_described() {
    let library = Library::builtin();
    assert_eq!(library.diagnostics(), []);
    for builtin in Builtin::ALL {
        assert!(builtin.description().ends_with('.'), "{}", builtin.name);
        assert!(!library.get(builtin.name).unwrap().params.is_empty(), "{}", builtin.name);
    }
}

#[test]
fn each_finishes_or_levels_off_and_ends_when_stopped() {
    let library = Library::builtin();
    for &Builtin { name, .. } in Builtin::ALL {
        let mut playing = Playing::new(&library, name);
        let early = playing.peak(12, 0.0);
        assert!((1..=AFFORDABLE).contains(&early), "{name} has {early} particles");
        if playing.is_alive() {
            let late = playing.peak(12, 0.0);
            assert!(late > 0 && late <= early * 3 / 2, "{name} goes from {early} to {late} particles");
            playing.world.stop(playing.instance);
            playing.peak(8, 0.0);
            assert!(!playing.is_alive(), "{name}");
        }
    }
}

#[test]
fn each_stays_affordable_at_the_speed_of_a_rocket() {
    let library = Library::builtin();
    for &Builtin { name, .. } in Builtin::ALL {
        let peak = Playing::new(&library, name).peak(6, 300.0);
        assert!(peak <= AFFORDABLE, "{name} has {peak} particles");
    }
}

#[cfg(feature = "render")]
#[test]
fn each_shows_something() {
    use crate::render::{Background, Error, Request, Show, When};

    let library = Library::builtin();
    let (when, background) = (When::Still { at: Some(0.42) }, Background::Color([0.0; 3]));
    let request = Request { size: [160, 100], when, background, ..Request::default() };
    for &Builtin { name, .. } in Builtin::ALL {
        let mut show = Show::new(&library, Settings { threads: 1, ..Settings::default() });
        show.add(name, Spawn::at([0.0; 3])).unwrap();
        let (shot, mut seen) = (show.plan(&request).unwrap(), 0);
        let count = |image: &crate::Image| {
            seen +=
                image.pixels().iter().filter(|pixel| pixel[..3].iter().any(|&channel| channel > 32)).count();
            Ok::<_, Error>(())
        };
        show.play(&shot, count).unwrap();
        assert!(seen >= 20, "{name} lights {seen} pixels");
    }
}
