//! The built-in models, which effects name as `builtin:NAME`.
//!
//! | Name | Shows |
//! |---|---|
//! | `chunk` | a grey rock, about 0.4 across. It stands in for missing debris |
//! | `sphere` | a white ball of radius 1 |
//! | `glow` | a soft ball of added light, of radius 1. It stands in for the missing shape of a blast |

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use brisance_effect::model::{Faces, Facing, Material, ModelData, Part, VertexFrame};
use brisance_effect::{Blend, ColorSpace, Model, Pass, TextureStage};
use brisance_formats::{CHUNK_MODEL, GLOW_MODEL, SPHERE_MODEL};
use glam::Vec3;

use crate::textures::noise::Random;

type Generator = fn() -> (Part, Material);

const MODELS: [(&str, Generator); 3] = [(CHUNK_MODEL, chunk), (SPHERE_MODEL, sphere), (GLOW_MODEL, glow)];

/// The built-in model with this name, such as `builtin:chunk`. Each is generated once, when first asked for.
pub fn builtin(name: &str) -> Option<Arc<Model>> {
    static GENERATED: [OnceLock<Option<Arc<Model>>>; MODELS.len()] = [const { OnceLock::new() }; _];
    let index = MODELS.iter().position(|(known, _)| *known == name)?;
    let generate = || {
        let (part, material) = MODELS[index].1();
        let (parts, materials) = (vec![part], vec![material]);
        Model::new(ModelData { color_space: ColorSpace::Stored, parts, materials, ..ModelData::default() })
    };
    GENERATED[index].get_or_init(|| generate().ok().map(Arc::new)).clone()
}

fn part(positions: Vec<[f32; 3]>, normals: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Part {
    let faces = [Faces { material: 0, triangles }].into();
    Part { vertex_frames: vec![VertexFrame { positions, normals, faces }], ..Part::default() }
}

/// Points on the unit sphere, in rings between its poles, and the triangles that join them.
fn globe(rings: u32, around: u32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let places = || (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step)));
    let on_rings = places().map(|(ring, step)| {
        let (radius, y) = libm::sincosf(PI * (ring + 1) as f32 / (rings + 1) as f32);
        let (x, z) = libm::sincosf(TAU * (step as f32 + ring as f32 / 2.0) / around as f32);
        [x * radius, y, z * radius]
    });
    let (top, bottom) = (rings * around, rings * around + 1);
    let at = |ring: u32, step: u32| ring * around + step % around;
    let triangles = places().flat_map(|(ring, step)| {
        let above = if ring == 0 { top } else { at(ring - 1, step + 1) };
        let below = if ring + 1 == rings { bottom } else { at(ring + 1, step) };
        [[above, at(ring, step), at(ring, step + 1)], [below, at(ring, step + 1), at(ring, step)]]
    });
    (on_rings.chain([[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]).collect(), triangles.collect())
}

fn sphere() -> (Part, Material) {
    let (points, triangles) = globe(15, 32);
    (part(points.clone(), points, triangles), Material::solid([1.0; 4]))
}

/// It has no normals, so each facet is flat.
fn chunk() -> (Part, Material) {
    let ((points, triangles), mut random) = (globe(3, 6), Random::new(7));
    let dented = points.into_iter().map(|point| {
        let dent = Vec3::from([(); 3].map(|()| random.between(-0.2, 0.2)));
        ((Vec3::from(point) + dent) * Vec3::new(0.21, 0.14, 0.17)).into()
    });
    (part(dented.collect(), Vec::new(), triangles), Material::solid([0.55, 0.52, 0.49, 1.0]))
}

fn glow() -> (Part, Material) {
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let corners = uvs.map(|[u, v]| [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0]);
    let square = part(corners.into(), Vec::new(), vec![[0, 1, 2], [0, 2, 3]]);
    let textures = vec![TextureStage { images: vec!["builtin:disc".into()], ..TextureStage::default() }];
    let material =
        Material { pass: Pass { blend: Blend::Add, textures, ..Pass::default() }, color: [1.0; 4] };
    (Part { uv_frames: vec![uvs.into()], facing: Some(Facing::Freely), ..square }, material)
}

#[cfg(test)]
mod tests {
    use brisance_effect::model::{Placement, Pose};

    use super::*;

    /// Positive only if the faces close and wind outwards.
    fn volume(name: &str, position: [f32; 3]) -> f32 {
        let mut pose = Pose::default();
        builtin(name).unwrap().pose(&Placement { position, ..Placement::default() }, &mut pose);
        let corners =
            |triangle: &[u32; 3]| triangle.map(|at| Vec3::from(pose.vertices[at as usize].position));
        pose.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn solids_are_closed_and_of_their_stated_size() {
        assert!(brisance_formats::BUILTIN_MODELS.iter().all(|name| builtin(name).is_some()));
        for position in [[0.0; 3], [1.0, 2.0, 3.0]] {
            assert!((0.97..1.0).contains(&(volume(SPHERE_MODEL, position) / (4.0 / 3.0 * PI))));
            assert!((0.01..0.034).contains(&volume(CHUNK_MODEL, position)));
        }
    }
}
