//! What an `emitter` block says.

use brisance_effect::{Emitter, Value};
use glam::{Vec3, Vec4};

use super::lower::{Clock, stored_byte};
use super::plugins::Custom;
use super::script::Word;
use super::{Attributes, Version};

/// The standard emitter types.
pub const TYPES: [&str; 6] = ["Point", "Box", "Cylinder", "Ellipsoid", "HollowEllipsoid", "Ring"];

const DURATIONS: [&str; 3] = ["duration", "duration_min", "duration_max"];

/// A range from which numbers are drawn. `min` may be the greater end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub min: f32,
    pub max: f32,
}

impl Interval {
    /// Reads `name`, which sets both ends, and `name_min` and `name_max`.
    fn read(attributes: &mut Attributes, name: &str, default: f32) -> Self {
        let [min, max] = ["min", "max"].map(|end| {
            let written = attributes.last(&[name, &format!("{name}_{end}")]);
            written.map_or(default, |attribute| attributes.real_of(&attribute))
        });
        Self { min, max }
    }

    pub fn constant(self) -> Option<f32> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn least(self) -> f32 {
        self.min.min(self.max)
    }

    pub fn value(self) -> Value {
        Value::range(self.min + 0.0, self.max + 0.0)
    }
}

/// Where around its position an emitter puts particles. Inner sizes are fractions of the outer ones.
pub enum Volume {
    Point,
    Box,
    Cylinder,
    Ellipsoid,
    HollowEllipsoid { inner: [f32; 3] },
    Ring { inner: [f32; 2] },
    Custom(Box<Custom<Emitter>>),
}

pub struct EmitterSettings {
    pub volume: Volume,
    /// Width, height and depth.
    pub extent: Vec3,
    pub position: Vec3,
    /// A unit vector, or zero.
    pub direction: Vec3,
    /// A unit vector, or zero.
    pub up: Vec3,
    /// The point from which particles fly away, in place of `direction`.
    pub reference: Option<Vec3>,
    pub angle: f32,
    pub speed: Interval,
    pub lifetime: Interval,
    pub color: [[f32; 4]; 2],
    /// Particles a second, or in a burst.
    pub rate: f32,
    pub duration: Interval,
    pub repeat_delay: Interval,
    pub name: Option<Word>,
    /// The name of the emitter that this one emits in place of particles.
    pub emits: Option<Word>,
}

impl EmitterSettings {
    /// Reads an emitter of one of the standard [`TYPES`].
    pub fn read(kind: &str, attributes: &mut Attributes, clock: Clock) -> Self {
        let mut inner = |name| attributes.real(name).unwrap_or(0.5);
        let volume = match kind {
            "Box" => Volume::Box,
            "Cylinder" => Volume::Cylinder,
            "Ellipsoid" => Volume::Ellipsoid,
            "HollowEllipsoid" => Volume::HollowEllipsoid {
                inner: ["inner_width", "inner_height", "inner_depth"].map(&mut inner),
            },
            "Ring" => Volume::Ring { inner: ["inner_width", "inner_height"].map(&mut inner) },
            _ => Volume::Point,
        };
        let (extent, default_direction) = match volume {
            Volume::Point => ([0.0; 3], Vec3::X),
            _ => (["width", "height", "depth"].map(|side| attributes.real(side).unwrap_or(100.0)), Vec3::Z),
        };
        let aimed = attributes.vector("direction").map(unit);
        // `direction` resets `up`.
        let up_is_later = attributes.position(&["up"]) > attributes.position(&["direction"]);
        let up = attributes.vector("up").filter(|_| up_is_later).map(unit);
        let reference = attributes.vector("direction_position_reference").map(Vec4::from);
        let mut name = |name| attributes.word(name).filter(|word| !word.text.is_empty());
        let mut settings = Self {
            name: name("name"),
            emits: name("emit_emitter"),
            volume,
            extent: extent.into(),
            position: attributes.vector("position").unwrap_or_default().into(),
            direction: aimed.unwrap_or(default_direction),
            up: up.or(aimed.map(perpendicular)).unwrap_or(Vec3::Y),
            reference: reference.filter(|point| point.w != 0.0).map(Vec4::truncate),
            angle: attributes.real("angle").unwrap_or(0.0),
            speed: Interval::read(attributes, "velocity", 1.0),
            lifetime: Interval::read(attributes, "time_to_live", 5.0),
            color: ["colour_range_start", "colour_range_end"].map(|end| {
                attributes.last(&["colour", end]).map_or([1.0; 4], |written| attributes.color_of(&written))
            }),
            rate: attributes.real("emission_rate").unwrap_or(10.0),
            duration: Interval::read(attributes, "duration", 0.0),
            repeat_delay: Interval::read(attributes, "repeat_delay", 0.0),
        };
        if !up_is_later {
            attributes.warn(&["up"], "ignored", "a later `direction` resets this `up`", "put `up` after it");
        }
        settings.limit_rate(attributes, clock);
        settings.check_launch(attributes, clock.version);
        settings.check_timing(attributes, clock);
        settings
    }

    pub fn is_burst(&self) -> bool {
        self.duration.max < 0.0
    }

    /// Ogre counts a step's particles in 16 bits.
    fn limit_rate(&mut self, attributes: &mut Attributes, clock: Clock) {
        let most = (f32::from(u16::MAX) / if self.is_burst() { 1.0 } else { clock.step }).floor();
        if !(0.0..=most).contains(&self.rate) {
            let message =
                format!("an `emission_rate` of {} acts as {}", self.rate, self.rate.clamp(0.0, most));
            attributes.warn(&["emission_rate"], "clamped", message, "a step emits from 0 to 65535 particles");
            self.rate = self.rate.clamp(0.0, most);
        }
    }

    fn check_launch(&self, attributes: &mut Attributes, version: Version) {
        if self.angle > 180.0 {
            let effect = if version == Version::V14 { "acts as 180" } else { "wraps round past 180" };
            let message = format!("an `angle` of {} {effect}", self.angle);
            attributes.warn(
                &["angle"],
                "clamped",
                message,
                "it is half the cone's width: 180 is every direction",
            );
        }
        let matters =
            self.extent != Vec3::ZERO || (self.speed.constant() != Some(0.0) && self.reference.is_none());
        if self.direction == Vec3::ZERO && matters {
            let message = "with no direction, particles get no velocity and the emitter's shape collapses";
            attributes.warn(
                &["direction"],
                "ignored",
                message,
                "give it a direction, and `velocity 0` for no motion",
            );
        }
        for (color, end) in self.color.iter().zip(["colour_range_start", "colour_range_end"]) {
            let Some(&channel) = color.iter().find(|channel| !(0.0..=1.0).contains(*channel)) else {
                continue;
            };
            let message = match version {
                Version::Classic => format!("the colour channel {channel} is out of range"),
                Version::V14 => {
                    format!(
                        "the colour channel {channel} wraps round to {:.3}",
                        f32::from(stored_byte(channel)) / 255.0
                    )
                }
            };
            attributes.warn(&["colour", end], "clamped", message, "channels run from 0 to 1");
        }
    }

    fn check_timing(&self, attributes: &mut Attributes, clock: Clock) {
        if self.duration.max == 0.0 && self.duration.min != 0.0 {
            let message = "the emitter never stops, since `duration_max` is 0";
            attributes.warn(&["duration_min"], "ignored", message, "set `duration_max` too");
        }
        let once = self.duration.max > 0.0 && self.repeat_delay.max == 0.0 && self.rate > 0.0;
        let Some(steps) = once.then(|| clock.phase_steps(self.duration.max.max(self.duration.min))).flatten()
        else {
            return;
        };
        let emits_in = |steps: usize| (0..steps).map(|_| self.rate * clock.step).sum::<f32>() >= 1.0;
        if !emits_in(steps) {
            let message = "the emitter stops before its first particle is due, and so emits nothing";
            attributes.warn(&DURATIONS, "emits-nothing", message, "raise `emission_rate` or `duration`");
        } else if clock.version == Version::V14 && !emits_in(steps - 1) {
            let message = "the emitter emits nothing, since Ogre 14 loses the share of its last step";
            let help =
                "lengthen `duration`, or write `duration -1` to emit `emission_rate` particles at once";
            attributes.warn(&DURATIONS, "emits-nothing", message, help);
        }
    }
}

fn unit(vector: [f32; 3]) -> Vec3 {
    Vec3::from(vector).normalize_or_zero()
}

/// The `up` that Ogre gives a direction.
fn perpendicular(d: Vec3) -> Vec3 {
    unit(if d.x.abs() > d.z.abs() { [-d.y, d.x, 0.0] } else { [0.0, -d.z, d.y] })
}
