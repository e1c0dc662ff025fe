//! Torque scripts from text to particles, against values worked out from the engine's rules.

mod debris;
mod drawing;
mod enhanced;
mod explosions;
mod fields;
mod hostile;
mod language;
mod particles;
mod projects;

use brisance::formats::torque::{Profile, Torque};
use brisance::{Camera, EffectId, InstanceId, Library, Loader, Particle, Source, Spawn, World};

/// How a test's scripts are read.
#[derive(Clone, Copy)]
struct Reading {
    torque: Torque,
    tick_ms: u32,
}

/// Values as written, at a tick of 10 ms.
fn exact(profile: Profile) -> Reading {
    Reading { torque: Torque { profile: Some(profile), exact: true }, tick_ms: 10 }
}

/// As a user gets it.
fn usual(profile: impl Into<Option<Profile>>) -> Reading {
    Reading { torque: Torque { profile: profile.into(), exact: false }, tick_ms: 16 }
}

impl Reading {
    fn tick(self, tick_ms: u32) -> Self {
        Self { tick_ms, ..self }
    }

    fn loader(self) -> Loader {
        Library::loader().reader(self.torque).tick(f64::from(self.tick_ms) / 1000.0)
    }

    fn load(self, script: &str) -> Library {
        self.loader().source(Source::memory("test.cs", script)).dialect("torque").load_anyway()
    }

    /// Plays the effect `name` of a script.
    fn play(self, script: &str, name: &str) -> Scene {
        Scene::new(&self.load(script), name, Spawn::default())
    }

    /// Plays an emitter with these fields, of a particle with those.
    fn emit(self, particle: &str, emitter: &str) -> Scene {
        self.play(&pair(particle, emitter), "E")
    }

    /// Plays an explosion `X` with these fields, which may use an emitter `E` of still particles.
    fn explode(self, explosion: &str) -> Scene {
        self.play(&format!("{} datablock ExplosionData(X) {{ {explosion} }};", pair("", "")), "X")
    }
}

/// A particle `P` and its emitter `E`, which by default throws nothing anywhere.
fn pair(particle: &str, emitter: &str) -> String {
    format!(
        "datablock ParticleData(P) {{ {particle} }};
         datablock ParticleEmitterData(E) {{
            particles = P; ejectionVelocity = 0; velocityVariance = 0; thetaMax = 0; phiVariance = 0;
            overrideAdvance = true; {emitter}
         }};"
    )
}

fn load_files(files: &[(&str, &str)]) -> Library {
    Library::loader().sources(files.iter().map(|(name, text)| Source::memory(*name, text))).load_anyway()
}

fn names(library: &Library) -> Vec<&str> {
    library.entries().iter().map(|entry| &*entry.name).collect()
}

fn codes(library: &Library) -> Vec<&'static str> {
    library.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

/// One instance in a world of its own.
struct Scene {
    world: World,
    effect: EffectId,
    instance: InstanceId,
    now_ms: u32,
}

impl Scene {
    #[track_caller]
    fn new(library: &Library, name: &str, spawn: Spawn) -> Self {
        let mut world = World::new();
        let effect = world.add_compiled(library.compiled(name).unwrap());
        Self { instance: world.spawn(effect, spawn), world, effect, now_ms: 0 }
    }

    /// Runs on to a time, and gives the sprites that are then alive, oldest first within a layer.
    fn at(&mut self, milliseconds: u32) -> Vec<Particle> {
        while self.now_ms < milliseconds {
            let step = (milliseconds - self.now_ms).min(1000);
            self.world.update(f64::from(step) / 1000.0);
            self.now_ms += step;
        }
        self.world.particles(self.instance)
    }

    /// The births of all layers so far, visible or not.
    fn born(&mut self, milliseconds: u32) -> u64 {
        self.at(milliseconds);
        self.world.counters(self.effect).born
    }
}

/// From 10 in front of the origin. With a level camera, the model's X is right and its Y is up.
fn camera() -> Camera {
    Camera::look_at([0.0, 0.0, 10.0], [0.0; 3])
}

/// A vector of the model in Torque's axes.
fn torque<T: Into<f64> + Copy>([x, y, z]: [T; 3]) -> [f64; 3] {
    [x.into(), -z.into(), y.into()]
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

#[track_caller]
fn assert_near<T: Into<f64> + Copy + std::fmt::Debug>(actual: &[T], expected: &[f64]) {
    let is_near =
        actual.iter().zip(expected).all(|(&actual, expected)| (actual.into() - expected).abs() <= 1e-4);
    assert!(is_near && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

/// The values lie within a range, and come within a fifth of its width of both ends.
#[track_caller]
fn assert_fills(values: impl IntoIterator<Item = f64>, low: f64, high: f64) {
    let (least, most) =
        values.into_iter().fold((f64::MAX, f64::MIN), |(a, b), value| (a.min(value), b.max(value)));
    let margin = (high - low) / 5.0;
    let fills = (low - 1e-4..low + margin).contains(&least) && (high - margin..high + 1e-4).contains(&most);
    assert!(fills, "{least} to {most} does not fill {low} to {high}");
}
