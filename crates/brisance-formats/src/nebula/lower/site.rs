//! Where particles start: on one group of a mesh, seen through the node's matrix.

use std::collections::HashMap;

use brisance_effect::{IndexMap, Shape, Surface, SurfacePoints, limits::SURFACE_TRIANGLES};
use glam::Vec3;

use super::draft::{Draft, total};
use super::unused_name;
use crate::lowering::text::{formula, number, vector};
use crate::nebula::commands::{Class, Key};
use crate::nebula::mesh::{Corner, Mesh};
use crate::nebula::scene::Node;
use crate::nebula::{Project, limits};
use crate::{Diagnostic, File};

/// A scene's meshes, or what is wrong with each.
pub type Meshes = HashMap<File, Result<Mesh, String>>;

/// The normal at a particle's birthplace.
pub struct Facing {
    /// The unit vector, if it is the same everywhere.
    pub fixed: Option<Vec3>,
    /// Its length, which multiplies the speed of launch.
    pub length: String,
}

impl Facing {
    pub fn unit(&self) -> String {
        self.fixed.map_or("normalize(normal)".into(), |axis| vector(axis.to_array()).to_string())
    }
}

/// Sets the layer's `shape` and `offset`. If there is an error, it is reported.
pub fn lower(
    draft: &mut Draft,
    meshes: &mut Meshes,
    surfaces: &mut IndexMap<String, Surface>,
    project: &mut Project,
) -> Option<Facing> {
    let (node, placement) = (draft.node, draft.placement);
    let triangles = triangles(node, meshes, project).map_err(|error| project.context.report(error)).ok()?;
    let place = |Corner { position, normal }: &Corner| Corner {
        position: placement.point(*position),
        normal: placement.vector(*normal),
    };
    let corners: Vec<_> = triangles.as_flattened().iter().map(place).collect();
    let points = match node.class {
        Class::First => SurfacePoints::Corners,
        _ if node.flag(Key::EmitOnSurface) => SurfacePoints::Triangles,
        _ => SurfacePoints::CornersButLast,
    };

    let (first, is_point) = (corners[0], corners.iter().all(|corner| *corner == corners[0]));
    let is_flat = corners.iter().all(|corner| corner.normal == first.normal);
    if !is_point {
        let (surface, name) = (surface(&corners, is_flat), unused_name(&draft.name, surfaces));
        let twin = surfaces.iter().find(|(_, other)| **other == surface).map(|(name, _)| name.clone());
        let name = twin.unwrap_or(name);
        surfaces.insert(name.clone(), surface);
        draft.layer.shape = Some(Shape { surface: Some(name), points, ..Shape::default() });
    }
    let point = (is_point && first.position != Vec3::ZERO).then(|| vector(first.position.to_array()));
    draft.layer.offset = if placement.follows_viewer {
        let viewer = "turned(effect.viewer, effect.rotation * [-1, -1, -1, 1]) * effect.watched";
        Some(formula(&total(&[viewer, &point.map_or("0".into(), |point| point.to_string())])))
    } else {
        point
    };

    // Exporters print six decimals, so unit normals differ a little in length.
    let length = |corner: &Corner| corner.normal.as_dvec3().length();
    let is_even = corners.iter().all(|corner| (length(corner) / length(&first) - 1.0).abs() < 1e-5);
    let length = match length(&first) {
        _ if !is_flat && (!is_even || points == SurfacePoints::Triangles) => "length(normal)".into(),
        nearly_one if (nearly_one - 1.0).abs() < 1e-5 => "1".into(),
        length => number(length as f32).to_string(),
    };
    Some(Facing {
        fixed: is_flat.then(|| first.normal.as_dvec3().normalize_or(glam::DVec3::Y).as_vec3()),
        length,
    })
}

/// The triangles of an emitter's group, of which there is at least one.
fn triangles(
    node: &Node,
    meshes: &mut Meshes,
    project: &mut Project,
) -> Result<Vec<[Corner; 3]>, Diagnostic> {
    const STAND_IN: &str = "it emits from a point, along +Y";
    let point = Ok(vec![[Corner { position: Vec3::ZERO, normal: Vec3::Y }; 3]]);
    let at = node.place(Key::Mesh);
    let Some(written) = node.setting(Key::Mesh).map(|setting| &setting.strings[0]) else {
        project
            .context
            .report(at.warning("missing-mesh", format!("this emitter has no `setmesh`; {STAND_IN}")));
        return point;
    };
    let Some(file) = project.find(written) else {
        let warning = at.warning("missing-mesh", format!("the mesh `{written}` was not found; {STAND_IN}"));
        project.context.report_missing_asset(warning);
        return point;
    };
    let mesh = meshes.entry(file.clone()).or_insert_with(|| {
        Mesh::decode(&project.bytes.read(&file, limits::MESH_BYTES).map_err(|error| error.to_string())?)
    });
    let name = file.name();
    let mesh = mesh
        .as_ref()
        .map_err(|fault| at.error("bad-mesh", format!("cannot read the mesh `{name}`: {fault}")))?;

    let (index, at_group) =
        (node.number(Key::Group), node.setting(Key::Group).map_or(at, |setting| &setting.at));
    let Some(group) = mesh.group(index as usize).filter(|_| index >= 0.0) else {
        let (count, plural) = (mesh.group_count(), if mesh.group_count() == 1 { "" } else { "s" });
        let error = at_group
            .error("bad-mesh", format!("there is no group {index}: `{name}` has {count} group{plural}"));
        return Err(error.with_help("groups are numbered from 0"));
    };
    if group.len() == 0 {
        return Err(at_group.error("bad-mesh", format!("group {index} of `{name}` has no triangles")));
    }
    for (left, limit, whose) in [
        (SURFACE_TRIANGLES, SURFACE_TRIANGLES, "one emitter"),
        (*project.triangles, limits::TOTAL_TRIANGLES, "all emitters together"),
    ] {
        if group.len() > left {
            return Err(
                at.error("limit", format!("`{name}` exceeds the limit of {limit} triangles for {whose}"))
            );
        }
    }
    *project.triangles -= group.len();
    if !mesh.has_normals() {
        let message = format!("`{name}` has no normals, so particles leave at right angles to its triangles");
        project.context.report(at.warning("missing-normals", message));
    }
    Ok(group.collect())
}

/// A surface in which equal corners are one vertex. A flat one needs no normals.
fn surface(corners: &[Corner], is_flat: bool) -> Surface {
    let mut vertices = IndexMap::new();
    let mut index = |corner: Corner| {
        let bits = [corner.position, corner.normal].map(|vector| vector.to_array().map(f32::to_bits));
        vertices.insert_full(bits, corner).0 as u32
    };
    Surface {
        triangles: corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(&mut index)).collect(),
        positions: vertices.values().map(|corner| corner.position.into()).collect(),
        normals: vertices.values().filter(|_| !is_flat).map(|corner| corner.normal.into()).collect(),
    }
}
