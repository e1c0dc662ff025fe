//! The scenes, and all that both engines must agree on.

use bevy::math::Vec3;

pub const TICK: f64 = 1.0 / 60.0;
/// Longer than the longest life, so that the population has levelled off.
pub const WARM_UP_FRAMES: usize = 270;

pub const CONE_DEGREES: f32 = 30.0;
pub const SPEED: [f32; 2] = [8.0, 12.0];
pub const GRAVITY: f32 = 9.8;
pub const DRAG: f32 = 0.2;
pub const COLORS: [(f32, [f32; 4]); 3] =
    [(0.0, [1.0, 0.9, 0.5, 0.1]), (0.5, [1.0, 0.4, 0.1, 0.1]), (1.0, [0.3, 0.1, 0.6, 0.0])];
/// At birth and at death. 0.092 units are two pixels at 1080p.
pub const SIZES: [f32; 2] = [0.75 * 0.092, 1.25 * 0.092];

pub const EYE: Vec3 = Vec3::new(0.0, -12.0, 60.0);
pub const FOV_DEGREES: f32 = 45.0;

pub const PARTICLES_IN_A_SMALL_INSTANCE: u32 = 100;
const SWARM_EXTENT: Vec3 = Vec3::new(28.0, 5.0, 5.0);

#[derive(Clone, Copy)]
pub enum Population {
    /// One instance of so many particles.
    Single(u32),
    /// So many small instances.
    Swarm(u32),
    /// So many new small instances in each frame.
    Bursts(u32),
}

/// What is timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// The whole frame by the wall clock, until the GPU has drained.
    Frame,
    /// The simulation, by the GPU's clock.
    Simulation,
    /// The pass that draws the particles, by the GPU's clock.
    Draw,
}

#[derive(Clone, Copy)]
pub struct Scene {
    pub name: &'static str,
    pub population: Population,
    pub is_drawn: bool,
    pub span: Span,
    /// At full scale, on an NVIDIA H100.
    pub target_ms: f64,
}

pub const SCENES: [Scene; 6] = [
    Scene::new("10m-simulated", Population::Single(10_000_000), false, Span::Simulation, 0.5),
    Scene::new("swarm-10k-simulated", Population::Swarm(10_000), false, Span::Frame, 1.0),
    Scene::new("swarm-1k-drawn", Population::Swarm(1_000), true, Span::Frame, 2.0),
    Scene::new("swarm-10k-drawn", Population::Swarm(10_000), true, Span::Frame, 8.5),
    Scene::new("bursts-drawn", Population::Bursts(100), true, Span::Frame, 4.5),
    Scene::new("1m-drawn", Population::Single(1_000_000), true, Span::Draw, 7.0),
];

impl Scene {
    const fn new(
        name: &'static str,
        population: Population,
        is_drawn: bool,
        span: Span,
        target_ms: f64,
    ) -> Self {
        Self { name, population, is_drawn, span, target_ms }
    }

    pub fn scaled(self, scale: f64) -> Self {
        let scaled = |count: u32| (f64::from(count) * scale).round().max(1.0) as u32;
        let population = match self.population {
            Population::Single(particles) => Population::Single(scaled(particles)),
            Population::Swarm(instances) => Population::Swarm(scaled(instances)),
            Population::Bursts(instances) => Population::Bursts(scaled(instances)),
        };
        Self { population, ..self }
    }
}

impl Population {
    pub fn lifetime(self) -> [f32; 2] {
        if matches!(self, Self::Bursts(_)) { [0.5, 1.0] } else { [2.0, 4.0] }
    }

    /// Births a second in each instance, or `None` for one burst.
    pub fn rate(self) -> Option<f32> {
        let [shortest, longest] = self.lifetime();
        let mean_life = (shortest + longest) / 2.0;
        match self {
            Self::Single(particles) => Some(particles as f32 / mean_life),
            Self::Swarm(_) => Some(PARTICLES_IN_A_SMALL_INSTANCE as f32 / mean_life),
            Self::Bursts(_) => None,
        }
    }

    /// Room for an instance's particles, and for chance.
    pub fn capacity(self) -> u32 {
        match self {
            Self::Single(particles) => particles + particles / 50 + 256,
            Self::Swarm(_) | Self::Bursts(_) => 128,
        }
    }

    /// The serial number and the place of each instance that starts in a frame.
    pub fn starts(self, frame: u32) -> impl Iterator<Item = (u32, Vec3)> {
        let serials = match self {
            Self::Single(_) if frame == 0 => 0..1,
            Self::Swarm(instances) if frame == 0 => 0..instances,
            Self::Bursts(instances) => frame * instances..(frame + 1) * instances,
            _ => 0..0,
        };
        serials.map(|serial| (serial, place(serial)))
    }
}

/// An even scatter that starts at the origin: multiples of the powers of the root of x⁴ = x + 1.
fn place(serial: u32) -> Vec3 {
    let part = |power| (0.5 + f64::from(serial) / 1.220_744_084_605_759_5_f64.powi(power)).fract() as f32;
    (Vec3::new(part(1), part(2), part(3)) * 2.0 - 1.0) * SWARM_EXTENT
}

pub const TEXTURE_SIDE: u32 = 32;

/// A white disc that fades towards its rim.
pub fn texture() -> brisance::Image {
    brisance::Image::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| {
        let [x, y] = [x, y].map(|texel| (texel as f32 + 0.5) / TEXTURE_SIDE as f32 * 2.0 - 1.0);
        [255, 255, 255, (255.0 * (1.0 - x * x - y * y)) as u8]
    })
}
