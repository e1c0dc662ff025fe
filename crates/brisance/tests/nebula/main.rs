//! Nebula2 scenes, from their files to what is drawn. The figures were measured on the engine's own classes.
#![cfg(feature = "nebula")]

mod assets;
mod damage;
mod drawing;
mod first;
mod forms;
mod second;
mod tree;

use std::path::{Path, PathBuf};

use brisance::{Effect, InstanceId, Library, Particle, Source, Spawn, World};

const TICK: f64 = 0.125;
const HEADER: &str = "# $parser:ntclserver$ $class:ntransformnode$\n";

fn case(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/nebula/cases").join(path)
}

fn bytes(path: &str) -> Vec<u8> {
    std::fs::read(case(path)).unwrap()
}

/// The meshes and the texture of the cases, around a scene called `test`. Later files replace earlier ones.
fn project(scene: impl AsRef<[u8]>, more: &[(&str, &[u8])], tick: f64) -> Library {
    let usual =
        ["meshes/point.n3d2", "meshes/point.nvx2", "meshes/point-packed.nvx2", "meshes/triangle.n3d2"];
    let usual =
        usual.into_iter().chain(["textures/dot.dds"]).filter(|path| more.iter().all(|own| own.0 != *path));
    let usual = usual.map(|path| Source::memory(path, bytes(&format!("export/{path}"))));
    let more = more.iter().map(|(path, content)| Source::memory(*path, content));
    let scene = Source::memory("gfxlib/test.n2", scene);
    Library::loader().tick(tick).source(scene).sources(usual).sources(more).load_anyway()
}

fn scene(file: &str) -> Library {
    project(bytes(&format!("export/gfxlib/{file}.n2")), &[], TICK)
}

/// The text of `gen1-tcl` or `gen2-tcl`, whose emitter `e` is then given more commands.
fn text(generation: u8, commands: &str) -> String {
    let base = String::from_utf8(bytes(&format!("export/gfxlib/gen{generation}-tcl.n2"))).unwrap();
    format!("{base}\nsel e\n{commands}\n")
}

fn changed(generation: u8, commands: &str) -> Library {
    project(text(generation, commands), &[], TICK)
}

/// The arguments of a level curve.
fn level(value: f32) -> String {
    format!("{value} {value} {value} {value} .25 .75 0 0 0")
}

#[track_caller]
fn effect(library: &Library) -> &Effect {
    library.get("test").unwrap_or_else(|_| panic!("{:#?}", library.diagnostics()))
}

fn codes(library: &Library) -> Vec<&'static str> {
    library.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

/// One emitter of `gen2-variants`, which keeps the whole scene's clocks.
fn variant(name: &str) -> Run {
    let mut effect = effect(&scene("gen2-variants")).clone();
    effect.layers.retain(|own, _| own == name);
    Run::new(&effect, Spawn::at([0.0; 3]))
}

struct Run {
    world: World,
    instance: InstanceId,
    time: f64,
    tick: f64,
}

impl Run {
    #[track_caller]
    fn of(library: &Library) -> Self {
        Self::new(effect(library), Spawn::at([0.0; 3]))
    }

    #[track_caller]
    fn new(effect: &Effect, spawn: Spawn) -> Self {
        let mut world = World::new();
        let added = world.add(effect).unwrap();
        Self { instance: world.spawn(added, spawn), world, time: 0.0, tick: effect.tick }
    }

    /// The visible particles at a time, which is no earlier than the last.
    fn at(&mut self, time: f64) -> Vec<Particle> {
        self.world.update(time - self.time);
        self.time = time;
        self.world.particles(self.instance)
    }

    /// How many there are now, and after each further tick.
    fn counts(&mut self, count: usize) -> Vec<usize> {
        let start = self.time;
        (0..count).map(|ticks| self.at(start + ticks as f64 * self.tick).len()).collect()
    }
}

#[track_caller]
fn assert_within<T: Copy + Into<f64>>(found: &[T], expected: &[f64], tolerance: f64) {
    let found: Vec<f64> = found.iter().map(|&value| value.into()).collect();
    let is_close =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close, "found {found:?}, expected {expected:?}");
}

#[track_caller]
fn assert_near<T: Copy + Into<f64>>(found: &[T], expected: &[f64]) {
    assert_within(found, expected, 1e-4);
}

/// The least, the mean and the greatest.
fn extent(values: impl IntoIterator<Item = f32>) -> [f32; 3] {
    let values: Vec<_> = values.into_iter().collect();
    let [least, most] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
    [least, values.iter().sum::<f32>() / values.len() as f32, most]
}
