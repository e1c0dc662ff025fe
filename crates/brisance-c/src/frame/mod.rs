//! What a camera sees, as records or as vertices.

use std::mem::MaybeUninit;

use brisance::Projection;
use brisance::effect::ColorSpace;
use brisance::effect::model::Pose;

use crate::basics::refill;
use crate::status::{Outcome, given};
use crate::world::{WorldState, ask_world};
use crate::{Color, Material, MeshRun, Point, Quaternion, Status, Vector, World};

mod records;

pub use records::*;

#[derive(Default)]
pub(crate) struct FrameLists {
    batches: Vec<Batch>,
    styles: Vec<Style>,
    meshes: Vec<Mesh>,
    lights: Vec<Light>,
    draws: Vec<Draw>,
    geometry: brisance::Geometry,
    /// What posing the last frame's meshes needs, and gives.
    pub posable: Vec<brisance::MeshInstance>,
    pub camera: brisance::Camera,
    pub pose: Pose,
    pub runs: Vec<MeshRun>,
    /// The name of each of the world's models.
    model_names: Vec<*const std::ffi::c_char>,
}

/// Where a frame is seen from. Start from brisance_camera_look_at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Camera {
    /// The eye.
    pub position: Point,
    /// The unit vector along which it looks.
    pub forward: Vector,
    /// The unit vector towards the top of the picture, at right angles to `forward`.
    pub up: Vector,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// If above 0, the camera is orthographic, and this is the height of its view.
    pub orthographic_height: f32,
    /// The picture's width, in pixels.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Nothing nearer than this depth is seen.
    pub near_depth: f32,
    /// Nothing beyond this depth is seen. It may be infinite.
    pub far_depth: f32,
}

impl From<brisance::Camera> for Camera {
    fn from(camera: brisance::Camera) -> Self {
        let (fov, orthographic_height) = match camera.projection {
            Projection::Perspective { fov } => (fov, 0.0),
            Projection::Orthographic { height } => (0.0, height),
        };
        Self {
            position: camera.position.into(),
            forward: camera.forward.into(),
            up: camera.up.into(),
            fov,
            orthographic_height,
            width: camera.viewport[0],
            height: camera.viewport[1],
            near_depth: camera.near,
            far_depth: camera.far,
        }
    }
}

impl Camera {
    #[inline]
    pub(crate) fn checked(&self) -> Outcome<brisance::Camera> {
        let projection = match (self.orthographic_height, self.fov) {
            (height, _) if height > 0.0 => Projection::Orthographic { height },
            (_, fov) if fov > 0.0 => Projection::Perspective { fov },
            _ => {
                let advice = "the camera has no field of view: start from brisance_camera_look_at()";
                return Err(Status::InvalidArgument.because(advice));
            }
        };
        Ok(brisance::Camera {
            position: self.position.into(),
            forward: self.forward.into(),
            up: self.up.into(),
            projection,
            viewport: [self.width, self.height],
            near: self.near_depth,
            far: self.far_depth,
        })
    }
}

/// A camera that is upright in the world's space, with a field of 60 degrees, 1920 by 1080 pixels and no far limit.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_camera_look_at(
    world: *mut World,
    position: Point,
    target: Point,
    out: Option<&mut MaybeUninit<Camera>>,
) -> Status {
    ask_world(world, out, |state| {
        Ok(state.world.settings().space.look_at(position.into(), target.into()).into())
    })
}

/// Which instances a frame has.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Filter {
    /// Those whose mask shares a bit with this.
    pub mask: u32,
    /// Unless both are 0, only the sprites and meshes of those whose own depth is from the first up to the second.
    pub depths: [f32; 2],
}

/// A model to draw: scaled, then turned, then placed. brisance_world_pose_mesh gives its triangles.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Mesh {
    /// The model's name. It lasts as long as the world.
    pub model: *const std::ffi::c_char,
    /// Measured from the camera.
    pub position: Vector,
    /// From the model's own axes, which are right-handed with +Y up.
    pub orientation: Quaternion,
    /// Along those axes. In a left-handed space its z is negative.
    pub scale: Vector,
    /// Multiplies the model's colour and alpha.
    pub color: Color,
    /// Seconds into its animation.
    pub animation_time: f32,
}

/// A light that fades to nothing at its radius.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Light {
    /// Measured from the camera.
    pub position: Vector,
    /// Red, green and blue, times its intensity.
    pub color: [f32; 3],
    /// How far it reaches.
    pub radius: f32,
    /// Whether its colour is linear light. Otherwise it is as a picture stores it.
    pub is_linear: bool,
}

/// A corner of a quad.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Vertex {
    /// Measured from the camera, so draw it with a view matrix that has no translation.
    pub position: Vector,
    /// With (0, 0) at the image's top left.
    pub uv: [f32; 2],
    /// With straight alpha, in the material's colour space.
    pub color: Color,
    /// That of its draw, for renderers that join draws and choose the texture in a shader.
    pub material: u32,
}

/// Triangles that one call can draw, once for each pass of their material.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Draw {
    /// Where they start in the frame's indices.
    pub first_index: u32,
    /// How many indices they have.
    pub index_count: u32,
    /// An index into the frame's materials.
    pub material: u32,
    /// Which image a stage shows that picks its images by frame.
    pub image: u32,
}

/// Everything to draw for one camera, in drawing order. Its lists last until the world's next frame.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Frame {
    /// Seconds on the world's clock, for animated textures.
    pub time: f64,
    /// Every sprite and every joint of a ribbon.
    pub sprites: *const SpriteRecord,
    /// How many.
    pub sprite_count: usize,
    /// Runs of sprites that can each be drawn with one pipeline.
    pub batches: *const Batch,
    /// How many.
    pub batch_count: usize,
    /// What the sprites' `style` refers to.
    pub styles: *const Style,
    /// How many.
    pub style_count: usize,
    /// All of the world's materials. One never changes its index, and what it points to lasts as long as the world.
    pub materials: *const Material,
    /// How many.
    pub material_count: usize,
    /// Every mesh particle. They are not sorted.
    pub meshes: *const Mesh,
    /// How many.
    pub mesh_count: usize,
    /// Every light.
    pub lights: *const Light,
    /// How many.
    pub light_count: usize,
    /// From brisance_world_frame_vertices only: four corners for each quad of the sprites and ribbons.
    pub vertices: *const Vertex,
    /// How many.
    pub vertex_count: usize,
    /// Six for each quad, anticlockwise from the front. They depend on nothing but the number of quads.
    pub indices: *const u32,
    /// How many.
    pub index_count: usize,
    /// The calls that draw those triangles.
    pub draws: *const Draw,
    /// How many.
    pub draw_count: usize,
}

const _: () = assert!(size_of::<Vertex>() == size_of::<brisance::Vertex>());

#[inline]
fn frame(
    state: &mut WorldState,
    camera: Option<&Camera>,
    filter: Option<&Filter>,
    expands: bool,
) -> Outcome<Frame> {
    let WorldState { world, keeper, materials, frame: lists, .. } = state;
    let mut chosen = brisance::Filter::default();
    if let Some(&Filter { mask, depths: [near, far] }) = filter {
        chosen = brisance::Filter {
            mask,
            depths: if [near, far] == [0.0; 2] { chosen.depths } else { near..far },
        };
    }
    let frame = world.frame_with(&given(camera, "camera")?.checked()?, &chosen);
    for material in &frame.materials[materials.len()..] {
        materials.push(Material::new(material, [1.0; 4], keeper));
    }
    for model in &frame.models[lists.model_names.len()..] {
        lists.model_names.push(keeper.text(&model.name));
    }
    let meshes = frame.meshes.iter().map(|mesh| Mesh {
        model: lists.model_names[mesh.model as usize],
        position: mesh.position.into(),
        orientation: mesh.orientation.into(),
        scale: mesh.scale.into(),
        color: mesh.color.into(),
        animation_time: mesh.animation_time,
    });
    let lights = frame.lights.iter().map(|light| Light {
        position: light.position.into(),
        color: light.color,
        radius: light.radius,
        is_linear: light.color_space == ColorSpace::Linear,
    });
    let (batches, batch_count) = refill(&mut lists.batches, frame.batches.iter().map(Batch::from));
    let (styles, style_count) = refill(&mut lists.styles, frame.styles.iter().map(Style::from));
    let (meshes, mesh_count) = refill(&mut lists.meshes, meshes);
    let (lights, light_count) = refill(&mut lists.lights, lights);
    refill(&mut lists.posable, frame.meshes.iter().copied());
    lists.camera = frame.camera;
    let (vertices, indices, draws) = if expands {
        frame.expand(&mut lists.geometry);
        (lists.geometry.vertices(), lists.geometry.indices(), lists.geometry.draws())
    } else {
        Default::default()
    };
    let draws = draws.iter().map(|draw| Draw {
        first_index: draw.indices.start,
        index_count: draw.indices.end - draw.indices.start,
        material: draw.material,
        image: draw.image.into(),
    });
    let (draws, draw_count) = refill(&mut lists.draws, draws);
    Ok(Frame {
        time: frame.time,
        sprites: frame.sprites.as_ptr().cast(),
        sprite_count: frame.sprites.len(),
        batches,
        batch_count,
        styles,
        style_count,
        materials: materials.as_ptr(),
        material_count: materials.len(),
        meshes,
        mesh_count,
        lights,
        light_count,
        vertices: vertices.as_ptr().cast(),
        vertex_count: vertices.len(),
        indices: indices.as_ptr(),
        index_count: indices.len(),
        draws,
        draw_count,
    })
}

/// What a camera sees now, as records to upload. Call it for each camera: it does not change the simulation.
/// `filter` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_frame(
    world: *mut World,
    camera: Option<&Camera>,
    filter: Option<&Filter>,
    out: Option<&mut MaybeUninit<Frame>>,
) -> Status {
    ask_world(world, out, |state| frame(state, camera, filter, false))
}

/// Like brisance_world_frame, and also as vertices and indices that any renderer can draw.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_frame_vertices(
    world: *mut World,
    camera: Option<&Camera>,
    filter: Option<&Filter>,
    out: Option<&mut MaybeUninit<Frame>>,
) -> Status {
    ask_world(world, out, |state| frame(state, camera, filter, true))
}
