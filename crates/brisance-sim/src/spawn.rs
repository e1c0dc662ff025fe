//! How an instance starts.

use brisance_kernel::hash;
use smallvec::SmallVec;

use crate::runtime::StateHasher;

/// Where and how to start an instance. Building one allocates nothing, up to eight parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub(crate) position: [f64; 3],
    pub(crate) rotation: [f32; 4],
    pub(crate) scale: f32,
    pub(crate) velocity: [f32; 3],
    seed: Option<u64>,
    /// Names are kept as hashes, so that they need be neither copied nor borrowed.
    params: SmallVec<[(u64, ParamValue); 8]>,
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
            rotation: UNTURNED,
            scale: 1.0,
            velocity: [0.0; 3],
            seed: None,
            params: SmallVec::new(),
        }
    }

    /// Turns the emitters by a quaternion (x, y, z, w). Forces keep the world's axes.
    pub fn rotation(self, quaternion: impl Into<[f32; 4]>) -> Self {
        Self { rotation: unit_quaternion(quaternion.into()), ..self }
    }

    /// Turns the emitters the shortest way, so that their +Y lies along a surface's normal.
    pub fn normal(self, normal: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = normal.into();
        let half_way = [z, 0.0, -x, (x * x + y * y + z * z).sqrt() + y];
        self.rotation(if y < 0.0 && x.abs().max(z.abs()) < -y * 1e-4 {
            [1.0, 0.0, 0.0, 0.0]
        } else {
            half_way
        })
    }

    /// The velocity of what exploded, for particles to inherit. It does not move the instance.
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { velocity: velocity.into().map(|part| if part.is_finite() { part } else { 0.0 }), ..self }
    }

    /// Enlarges the whole effect: its sizes, distances, speeds and forces, but not its times.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: if scale.is_nan() { 1.0 } else { scale.clamp(1e-9, 1e9) }, ..self }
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

    pub(crate) fn param_or(&self, name: &str, default: [f32; 4]) -> [f32; 4] {
        let given = self.params.iter().filter(|param| param.0 == name_hash(name));
        given.fold(default, |value, param| param.1.over(value))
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
