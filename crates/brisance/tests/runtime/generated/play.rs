//! One scripted second in the life of an instance, and everything that a host sees of it.

use brisance::{
    Camera, CompiledEffect, EffectId, Filter, Frame, InstanceId, Material, MeshInstance, PointLight,
    Settings, Spawn, SpriteRecord, Style, World,
};

/// The lengths of a host's frames: uneven, and both shorter and longer than a tick.
pub const FRAMES: [f64; 10] = [0.016, 0.004, 0.05, 1.0 / 60.0, 0.11, 0.03, 0.0, 0.2, 0.009, 0.3];

/// The mask of the instance that is watched, which others lack.
pub const WATCHED: u32 = 1;

pub fn camera() -> Camera {
    Camera::look_at([3.0, 4.0, 12.0], [0.0, 1.0, 0.0])
}

pub struct Stage {
    pub world: World,
    pub effect: EffectId,
    pub instance: InstanceId,
}

impl Stage {
    pub fn new(effect: &CompiledEffect, settings: Settings) -> Self {
        let mut world = World::with_settings(settings);
        let effect = world.add_compiled(effect);
        let spawn = Spawn::at([0.5, 1.0, 0.0]).normal([0.3, 1.0, -0.2]).velocity([1.0, 0.0, 0.5]).scale(1.5);
        let instance = world.spawn(effect, spawn.seed(7).mask(WATCHED));
        Self { world, effect, instance }
    }

    /// Does to the instance what a game might in one of the [`FRAMES`], and lets that pass.
    pub fn play(&mut self, frame: usize) {
        let Self { world, instance, .. } = self;
        match frame {
            2..=4 => world.move_to(*instance, [frame as f64 * 0.4, 1.0, 0.3]),
            5 => world.set_rotation(*instance, [0.1, 0.5, 0.0, 0.8]),
            6 => world.set_param(*instance, "power", 0.7),
            // Far enough for its particles to be measured from another anchor.
            8 => world.teleport(*instance, [0.0, 2.0, -90.0]),
            9 => world.stop(*instance),
            _ => {}
        }
        world.update(FRAMES[frame]);
    }

    pub fn picture(&mut self, mask: u32) -> Picture {
        Picture::of(&self.world.frame_with(&camera(), &Filter { mask, ..Filter::default() }))
    }
}

/// A frame, without the numbers that its styles and materials happen to have.
#[derive(Debug, PartialEq)]
pub struct Picture {
    pub sprites: Vec<(SpriteRecord, Style, std::sync::Arc<Material>)>,
    pub meshes: Vec<MeshInstance>,
    pub lights: Vec<PointLight>,
}

impl Picture {
    fn of(frame: &Frame) -> Self {
        let sprite = |record: &SpriteRecord| {
            let style = frame.styles[usize::from(record.style)];
            let material = frame.materials[style.material as usize].clone();
            (SpriteRecord { style: 0, ..*record }, Style { material: 0, ..style }, material)
        };
        Self {
            sprites: frame.sprites.iter().map(sprite).collect(),
            meshes: frame.meshes.iter().map(|mesh| MeshInstance { model: 0, ..*mesh }).collect(),
            lights: frame.lights.to_vec(),
        }
    }

    /// Panics with the first difference, since a whole picture is too long to read.
    #[track_caller]
    pub fn assert_same(&self, other: &Self, what: &str) {
        assert_eq!(self.sprites.len(), other.sprites.len(), "{what}");
        self.sprites.iter().zip(&other.sprites).for_each(|(own, other)| assert_eq!(own, other, "{what}"));
        assert_eq!((&self.meshes, &self.lights), (&other.meshes, &other.lights), "{what}");
    }
}
