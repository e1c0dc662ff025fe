//! How an instance starts.

use brisance_kernel::hash;
use smallvec::SmallVec;

use crate::runtime::{Options, StateHasher};
use crate::{Controls, HostSpace, Override};

/// Where and how to start an instance. Building one allocates nothing, up to eight parameters and no override.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub(crate) position: [f64; 3],
    aim: Aim,
    pub(crate) scale: f32,
    pub(crate) velocity: [f32; 3],
    seed: Option<u64>,
    /// Names are kept as hashes, so that they need be neither copied nor borrowed.
    params: SmallVec<[(u64, ParamValue); 8]>,
    pub(crate) options: Options,
    pub(crate) tint: Option<[f32; 4]>,
    pub(crate) overrides: Vec<(String, Override)>,
}

/// How an instance is turned, in the host's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    Rotation([f32; 4]),
    Normal([f32; 3]),
}

/// A number, or a vector of up to four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParamValue {
    components: [f32; 4],
    len: usize,
}

impl ParamValue {
    /// `current` with the given components replaced. Ones that are not finite are ignored.
    pub(crate) fn over(self, current: [f32; 4]) -> [f32; 4] {
        let given = |index: usize| Some(self.components[index]).filter(|x| index < self.len && x.is_finite());
        std::array::from_fn(|index| given(index).unwrap_or(current[index]))
    }
}

/// A number sets every component.
impl From<f32> for ParamValue {
    fn from(number: f32) -> Self {
        [number; 4].into()
    }
}

impl From<&[f32]> for ParamValue {
    fn from(numbers: &[f32]) -> Self {
        match *numbers {
            [number] => number.into(),
            _ => Self {
                components: std::array::from_fn(|i| numbers.get(i).map_or(0.0, |&x| x)),
                len: numbers.len(),
            },
        }
    }
}

impl<const N: usize> From<[f32; N]> for ParamValue {
    fn from(numbers: [f32; N]) -> Self {
        numbers[..].into()
    }
}

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Spawn {
    /// Upright at a point of the world. One that is not finite counts as the origin.
    pub fn at(position: impl Into<[f64; 3]>) -> Self {
        let position =
            position.into().map(|coordinate| if coordinate.is_finite() { coordinate } else { 0.0 });
        Self {
            position,
            aim: Aim::Rotation(UNTURNED),
            scale: 1.0,
            velocity: [0.0; 3],
            seed: None,
            params: SmallVec::new(),
            options: Options::default(),
            tint: None,
            overrides: Vec::new(),
        }
    }

    /// With the translation and the rotation of a matrix, and the largest of its scales.
    pub fn from_matrix(columns: [[f32; 4]; 4]) -> Self {
        let matrix = glam::Mat4::from_cols_array_2d(&columns);
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        let [x, y, _] = axes.map(|axis| axis.normalize_or_zero());
        let [x, y] = if x.cross(y).is_normalized() {
            [x, y]
        } else {
            [y.any_orthogonal_vector().normalize_or_zero(), y]
        };
        let rotation =
            x.cross(y).try_normalize().map(|z| glam::Quat::from_mat3(&glam::Mat3::from_cols(x, y, z)));
        Self::at(matrix.w_axis.truncate().as_dvec3())
            .rotation(rotation.unwrap_or_default())
            .scale(axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max))
    }

    /// Turns the emitters by a quaternion (x, y, z, w). Forces keep the world's axes.
    pub fn rotation(self, quaternion: impl Into<[f32; 4]>) -> Self {
        Self { aim: Aim::Rotation(quaternion.into()), ..self }
    }

    /// Turns the emitters the shortest way, so that their up lies along a surface's normal.
    pub fn normal(self, normal: impl Into<[f32; 3]>) -> Self {
        Self { aim: Aim::Normal(normal.into()), ..self }
    }

    /// The velocity of what exploded, for particles to inherit. It does not move the instance.
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Enlarges the whole effect: its sizes, distances, speeds and forces, but not its times.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: usable_scale(scale), ..self }
    }

    /// Fixes every random number of the instance. By default each instance of a world gets its own,
    /// the same ones in every run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets one of the effect's parameters. An effect that has none of this name ignores it.
    pub fn param(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.params.push((name_hash(name), value.into()));
        self
    }

    /// Starts it as if it had been playing for so many seconds, of which no sound is heard. The next update
    /// catches up, even one of no time. A negative age is a delay.
    pub fn age(mut self, seconds: f64) -> Self {
        self.options.head_start = Some(seconds).filter(|seconds| seconds.is_finite() && *seconds != 0.0);
        self
    }

    /// A number of the host's own, such as its entity's. Default 0.
    pub fn tag(mut self, tag: u64) -> Self {
        self.options.tag = tag;
        self
    }

    /// The group whose [time scale](crate::World::set_group_time_scale) it follows. Default 0.
    pub fn group(mut self, group: u32) -> Self {
        self.options.group = group;
        self
    }

    /// See [`World::set_time_scale`](crate::World::set_time_scale).
    pub fn time_scale(mut self, scale: f64) -> Self {
        self.options.time_scale = usable_time_scale(scale);
        self
    }

    /// See [`World::set_tint`](crate::World::set_tint).
    pub fn tint(self, rgba: impl Into<[f32; 4]>) -> Self {
        Self { tint: Some(rgba.into()), ..self }
    }

    /// See [`World::set_mask`](crate::World::set_mask).
    pub fn mask(mut self, mask: u32) -> Self {
        self.options.mask = mask;
        self
    }

    /// See [`World::set_cull_distance`](crate::World::set_cull_distance).
    pub fn cull_distance(mut self, distance: f32) -> Self {
        self.options.cull_distance = distance;
        self
    }

    /// See [`World::set_importance`](crate::World::set_importance).
    pub fn importance(mut self, importance: f32) -> Self {
        self.options.importance = importance;
        self
    }

    /// See [`World::set_override`](crate::World::set_override).
    pub fn layer(mut self, name: &str, with: Override) -> Self {
        self.overrides.push((name.into(), with));
        self
    }

    /// Keeps the instance after it has finished, until it is killed, so that it can be
    /// [restarted](crate::World::restart) or [sought](crate::World::seek).
    pub fn keep(mut self) -> Self {
        self.options.keep = true;
        self
    }

    pub(crate) fn controls(&self) -> Controls {
        let tint = self.tint.is_some_and(|tint| tint != [1.0; 4]);
        Controls { tint, overrides: !self.overrides.is_empty() }
    }

    /// A unit quaternion in the effects' axes.
    pub(crate) fn rotation_in(&self, space: &HostSpace) -> [f32; 4] {
        unit_quaternion(match self.aim {
            Aim::Rotation(quaternion) => space.rotation_in(quaternion),
            Aim::Normal(normal) => match space.axes_in(normal) {
                [x, y, z] if y < 0.0 && x.abs().max(z.abs()) < -y * 1e-4 => [1.0, 0.0, 0.0, 0.0],
                [x, y, z] => [z, 0.0, -x, (x * x + y * y + z * z).sqrt() + y],
            },
        })
    }

    /// A parameter's value, if any of it was given.
    pub(crate) fn param_over(&self, name: &str, default: [f32; 4]) -> Option<[f32; 4]> {
        let given = self.params.iter().filter(|param| param.0 == name_hash(name));
        given.fold(None, |value, param| Some(param.1.over(value.unwrap_or(default))))
    }

    /// `serial` counts the world's instances.
    pub(crate) fn seed_bits(&self, serial: u64) -> u32 {
        let seed = self.seed.unwrap_or(!serial);
        hash(hash((seed >> 32) as u32, 0x2545_f491), seed as u32)
    }
}

impl Default for Spawn {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

fn name_hash(name: &str) -> u64 {
    let mut hasher = StateHasher::default();
    name.bytes().for_each(|byte| hasher.add(byte.into()));
    hasher.0
}

/// Normalises in a fixed order of operations; what has no direction becomes no rotation.
pub(crate) fn unit_quaternion(quaternion: [f32; 4]) -> [f32; 4] {
    let length = quaternion.iter().map(|part| part * part).sum::<f32>().sqrt();
    if length.is_normal() { quaternion.map(|part| part / length) } else { UNTURNED }
}

pub(crate) fn usable_scale(scale: f32) -> f32 {
    if scale.is_nan() { 1.0 } else { scale.clamp(1e-9, 1e9) }
}

pub(crate) fn usable_time_scale(scale: f64) -> f64 {
    if scale > 0.0 { scale.min(1e30) } else { 0.0 }
}
