//! Textures, sounds and posed models.

use std::mem::MaybeUninit;

use crate::basics::refill;
use crate::library::{LibraryState, ask_library};
use crate::status::{Failure, out_of_range};
use crate::table::with;
use crate::world::{WorldState, ask_world};
use crate::{Color, Library, Material, Status, Text, Vector, World};

fn missing(noun: &str, name: &str) -> Failure {
    Status::NotFound.because(format_args!("the library has no {noun} `{name}`"))
}

/// Pixels of 8 bits each of red, green, blue and straight alpha.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height * 4` bytes, row by row from the top left.
    pub rgba: *const u8,
}

/// A texture's pixels, by the name that a material has for it. A damaged file gives a stand-in.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_texture(
    library: *mut Library,
    name: Text,
    out: Option<&mut MaybeUninit<Image>>,
) -> Status {
    ask_library(library, out, |LibraryState { library, shown, .. }| {
        let name = name.needed("name")?;
        let image = library.texture(name).ok_or_else(|| missing("texture", name))?;
        let image = shown.textures.entry(name.into()).or_insert(image);
        Ok(Image { width: image.width, height: image.height, rgba: image.rgba.as_ptr() })
    })
}

/// A recording.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Audio {
    /// Samples of each channel in a second.
    pub rate: u32,
    /// 1, or 2 where left and right alternate.
    pub channels: u32,
    /// From -1 to 1.
    pub samples: *const f32,
    /// How many, in all channels.
    pub sample_count: usize,
}

/// A sound's samples, by the name that its event has for it. A damaged file gives a stand-in.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_sound(
    library: *mut Library,
    name: Text,
    out: Option<&mut MaybeUninit<Audio>>,
) -> Status {
    ask_library(library, out, |LibraryState { library, shown, .. }| {
        let name = name.needed("name")?;
        let audio = library.sound(name).ok_or_else(|| missing("sound", name))?;
        let brisance::Audio { rate, is_stereo, samples } =
            &**shown.sounds.entry(name.into()).or_insert(audio);
        let channels = 1 + u32::from(*is_stereo);
        Ok(Audio { rate: *rate, channels, samples: samples.as_ptr(), sample_count: samples.len() })
    })
}

/// A corner of a posed model.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MeshVertex {
    /// Measured from the camera.
    pub position: Vector,
    /// Of unit length, or 0 if the model gives none.
    pub normal: Vector,
    /// With (0, 0) at the image's top left.
    pub uv: [f32; 2],
    /// To be multiplied by the material's colour and the mesh's.
    pub color: Color,
}

const _: () = assert!(size_of::<MeshVertex>() == size_of::<brisance::effect::model::Vertex>());

/// Triangles of a pose that have one material.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MeshRun {
    /// Where they start in the pose's indices.
    pub first_index: u32,
    /// How many indices they have.
    pub index_count: u32,
    /// An index into the pose's materials.
    pub material: u32,
}

/// A model's triangles, ready to draw. They last until the world's next pose, and the materials as the library's data do.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pose {
    /// The corners.
    pub vertices: *const MeshVertex,
    /// How many.
    pub vertex_count: usize,
    /// Three for each triangle, anticlockwise from the front.
    pub indices: *const u32,
    /// How many.
    pub index_count: usize,
    /// The calls that draw them.
    pub runs: *const MeshRun,
    /// How many.
    pub run_count: usize,
    /// The model's materials.
    pub materials: *const Material,
    /// How many.
    pub material_count: usize,
}

/// Animates and places one of the last frame's meshes, counting from 0, with its model from the library.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_pose_mesh(
    world: *mut World,
    library: *mut Library,
    index: usize,
    out: Option<&mut MaybeUninit<Pose>>,
) -> Status {
    ask_world(world, out, |WorldState { world, frame: lists, .. }| {
        let mesh = lists.posable.get(index).ok_or_else(|| out_of_range(index))?;
        let used = &world.models()[mesh.model as usize];
        with(library, |LibraryState { library, shown, .. }| {
            let model = library.model(&used.name).ok_or_else(|| missing("model", &used.name))?;
            model
                .pose(&used.placement(mesh, &model, &lists.camera, &world.settings().space), &mut lists.pose);
            if !shown.model_materials.contains_key(&used.name) {
                let materials = model.data().materials.iter().map(|own| {
                    let material = brisance::Material {
                        passes: vec![own.pass.clone()],
                        color_space: model.data().color_space,
                    };
                    Material::new(&material, own.color, &mut shown.keeper)
                });
                let materials = materials.collect();
                shown.model_materials.insert(used.name.clone(), shown.keeper.list(materials));
            }
            let (pose, (materials, material_count)) = (&lists.pose, shown.model_materials[&used.name]);
            let runs = pose.runs.iter().map(|run| MeshRun {
                first_index: run.triangles.start as u32 * 3,
                index_count: run.triangles.len() as u32 * 3,
                material: run.material as u32,
            });
            let (runs, run_count) = refill(&mut lists.runs, runs);
            Ok(Pose {
                vertices: pose.vertices.as_ptr().cast(),
                vertex_count: pose.vertices.len(),
                indices: pose.triangles.as_flattened().as_ptr(),
                index_count: pose.triangles.len() * 3,
                runs,
                run_count,
                materials,
                material_count,
            })
        })
    })
}
