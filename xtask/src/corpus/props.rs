//! Real shapes and sounds: all must decode, and some must give figures that were read from them independently.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use brisance::effect::model::{Placement, Pose};
use brisance::formats::{Recording, dts};
use brisance::{Library, Model, Source};

use super::{Arguments, Report};

const SQUARE: &str = "fr1tz-rotc-ethernet-game/share/shapes/rotc/effects/explosion2_white.dts";
const IMPACT: &str = "fr1tz-rotc-ethernet-game/share/shapes/rotc/weapons/blaster/projectile.impact.red.dts";
const PROJECTILE: &str = "fr1tz-rotc-ethernet-game/share/shapes/rotc/weapons/blaster/projectile.red.dts";
const DEBRIS_BOUNDS: [f32; 6] = [-1.0816, -1.2912, -1.26, 1.0816, 1.2912, 1.26];

/// A path; its version, nodes, objects, meshes, details, positions and triangles; its stored bounds; its materials.
type Expected = (&'static str, [usize; 7], [f32; 6], &'static [(&'static str, u32)]);

const SHAPES: [Expected; 7] = [
    (
        SQUARE,
        [24, 1, 1, 2, 2, 8, 8],
        [-416.6974, -6.6624, -416.6975, 416.6974, 6.6624, 416.6974],
        &[("explosion2_white", 0x6f)],
    ),
    (
        IMPACT,
        [24, 3, 1, 1, 1, 97, 128],
        [-0.4768, -0.1547, -0.4768, 0.4768, -0.0465, 0.4768],
        &[("projectile.impact.red", 0x4f)],
    ),
    (
        "fr1tz-rotc-ethernet-game/share/shapes/rotc/misc/debris2.white.dts",
        [24, 1, 1, 4, 4, 32, 16],
        DEBRIS_BOUNDS,
        &[("debris1.white", 0x6f)],
    ),
    (PROJECTILE, [24, 7, 2, 9, 5, 40, 20], DEBRIS_BOUNDS, &[("projectile.red", 0x6f)]),
    (
        "GarageGames-Torque3D/Templates/Full/game/art/shapes/weapons/shared/rocket.dts",
        [24, 1, 1, 1, 1, 170, 186],
        [-0.025, -0.0416, -0.0249, 0.025, 0.0416, 0.0249],
        &[("w_swarmgun", 0x3)],
    ),
    (
        "Duion-Uebergame/art/shapes/weapons/Grenade/grenadeDebris.dts",
        [26, 7, 1, 1, 1, 114, 168],
        [-0.1138, -0.1048, -0.0331, 0.0877, 0.0891, 0.0611],
        &[("debris", 0x3)],
    ),
    (
        "Duion-Uebergame/art/shapes/vehicles/buggy/buggy.dts",
        [24, 37, 20, 81, 5, 3834, 3603],
        [-1.98, -3.5457, -1.1699, 1.98, 3.0936, 2.4748],
        &[("buggy", 0x3), ("buggy", 0x43), ("mesh", 0x47), ("wheel", 0x43), ("tread", 0x43)],
    ),
];

pub fn check(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let corpus = arguments.shared.folder.join("corpus/torque");
    for file in walkdir::WalkDir::new(&corpus) {
        let path = file?.into_path();
        let subject = path.to_string_lossy();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("dts") => report.add("props: shapes decode, and have faces", &subject, load(&path).err()),
            Some("wav" | "ogg") => {
                report.add("props: sounds decode, and are audible", &subject, hear(&path).err())
            }
            _ => {}
        }
    }
    for expected in SHAPES {
        report.add("props: shapes hold what is expected", expected.0, summarize(&corpus, expected).err());
    }
    report.add("props: shapes pose as expected", "three shapes", poses(&corpus).err());
    Ok(())
}

fn load(path: &Path) -> Result<Arc<Model>> {
    let effect = Source::memory("a.fx.toml", "format = 1\n[a.layers.a]\nmesh.model = 'a.dts'");
    let library =
        Library::loader().sources([effect, Source::memory("a.dts", std::fs::read(path)?)]).load()?;
    let model = library.model("a.dts").with_context(|| format!("{:?}", library.reader_diagnostics()))?;
    ensure!(!pose(&model, None).triangles.is_empty(), "nothing is drawn");
    Ok(model)
}

fn hear(path: &Path) -> Result<()> {
    let audio = Recording::decode(&std::fs::read(path)?)?.audio;
    ensure!(audio.seconds() > 0.1 && audio.samples.iter().any(|sample| sample.abs() > 0.05), "it is silent");
    Ok(())
}

fn near(found: &[f32], expected: &[f32]) -> Result<()> {
    ensure!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
    Ok(())
}

fn summarize(corpus: &Path, (path, counts, bounds, materials): Expected) -> Result<()> {
    let found = dts::Shape::read(&std::fs::read(corpus.join(path))?)?.summary();
    let all = [&[found.version.into()][..], &found.counts, &[found.positions, found.triangles]].concat();
    let named = found.materials.iter().map(|(name, flags)| (name.as_str(), *flags));
    ensure!(all == counts && named.eq(materials.iter().copied()), "it holds {found:?}");
    near(found.stored_bounds.as_flattened(), &bounds)
}

/// At rest, or some share of the way through `ambient`.
fn pose(model: &Model, share: Option<f32>) -> Pose {
    let time = share.zip(model.animation("ambient")).map_or(0.0, |(share, ambient)| share * ambient.seconds);
    let mut pose = Pose::default();
    model.pose(
        &Placement { animation: share.and(model.animation_index("ambient")), time, ..Placement::default() },
        &mut pose,
    );
    pose
}

/// The least and the greatest corner, in the file's axes.
fn bounds(pose: &Pose) -> Vec<f32> {
    let points =
        pose.vertices.iter().map(|vertex| vertex.position).map(|[x, y, z]| glam::Vec3::new(x, -z, y));
    let corners = [points.clone().reduce(glam::Vec3::min), points.reduce(glam::Vec3::max)];
    corners.map(|corner| corner.unwrap_or(glam::Vec3::NAN).to_array()).concat()
}

fn poses(corpus: &Path) -> Result<()> {
    let (square, impact) = (load(&corpus.join(SQUARE))?, load(&corpus.join(IMPACT))?);
    let visibility =
        |model, share| pose(model, Some(share)).vertices.first().map_or(0.0, |vertex| vertex.color[3]);
    let seconds = |model: &Model| model.animation("ambient").map_or(0.0, |ambient| ambient.seconds);
    // Its node is at y = 0.13007, and its own vertices at 0.00032.
    near(&bounds(&pose(&square, None)), &[-16.2, 0.13039, -16.2, 16.2, 0.13039, 16.2])?;
    near(&[seconds(&square), visibility(&square, 0.25), visibility(&square, 1.5)], &[1.0, 0.75, 0.0])?;
    near(&bounds(&pose(&impact, None)), &SHAPES[1].2)?;
    near(
        &[14.0 / 29.0, 0.5, 15.0 / 29.0].map(|share| visibility(&impact, share)),
        &[0.528_256, 0.5, 0.471_744],
    )?;
    near(&[seconds(&impact)], &[1.2])?;
    let projectile = load(&corpus.join(PROJECTILE))?;
    ensure!(
        projectile.data().parts.iter().any(|part| part.facing.is_some()),
        "the projectile has no billboard"
    );
    Ok(())
}
