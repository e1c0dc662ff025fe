//! What an `affector` block says.

use brisance_effect::Layer;
use glam::Vec3;

use super::Attributes;
use super::emitter::Interval;
use super::lower::{Clock, Ramp, effective_rate};
use super::plugins::Custom;
use super::script::Word;
use crate::{Context, Diagnostic, File};

/// The standard affector types. The last is Ogre-Next's.
pub const TYPES: [&str; 11] = [
    "LinearForce",
    "ColourFader",
    "ColourFader2",
    "ColourInterpolator",
    "ColourImage",
    "Scaler",
    "Rotator",
    "DeflectorPlane",
    "DirectionRandomiser",
    "TextureAnimator",
    "ScaleInterpolator",
];

pub enum Affector {
    Force(Vec3),
    /// Closes half the gap to this velocity in each step.
    AverageForce(Vec3),
    Deflector(Deflector),
    Randomiser(Randomiser),
    Fader(Fader),
    ColorRamp(Ramp),
    Scaler {
        rate: f32,
        scale: Interval,
    },
    ScaleRamp(Ramp),
    Rotator {
        angle: Interval,
        spin: Interval,
    },
    Animator(Animator),
    Custom(Box<Custom<Layer>>),
}

pub struct Deflector {
    pub point: Vec3,
    /// As written: its length counts.
    pub normal: Vec3,
    pub bounce: f32,
}

pub struct Randomiser {
    pub randomness: f32,
    /// The chance that a particle is moved in a step.
    pub scope: f32,
    pub keep_speed: bool,
}

#[derive(Clone, Copy)]
pub struct Fader {
    /// Each channel's change in a second.
    pub rates: [f32; 4],
    /// The last seconds of a life, and the rates in them.
    pub ending: Option<(f32, [f32; 4])>,
}

pub struct Animator {
    pub start: u8,
    pub count: u8,
    /// Seconds for all the cells. At 0 they fill a particle's life; below it they stand still.
    pub duration: f32,
    pub random_offset: bool,
}

impl Affector {
    /// Reads an affector of one of the standard [`TYPES`]. There is none if its image is missing.
    pub fn read(
        kind: &str,
        attributes: &mut Attributes,
        clock: Clock,
        context: &mut Context,
        file: &File,
    ) -> Option<Self> {
        let mut vector = |name, default| attributes.vector(name).map_or(default, Vec3::from);
        Some(match kind {
            "LinearForce" => {
                let force = vector("force_vector", Vec3::new(0.0, -100.0, 0.0));
                match attributes.choice("force_application", &[("add", false), ("average", true)]) {
                    Some(true) => Self::AverageForce(force),
                    _ => Self::Force(force),
                }
            }
            "DeflectorPlane" => Self::Deflector(Deflector {
                point: vector("plane_point", Vec3::ZERO),
                normal: vector("plane_normal", Vec3::Y),
                bounce: attributes.real("bounce").unwrap_or(1.0),
            }),
            "DirectionRandomiser" => Self::Randomiser(Randomiser {
                randomness: attributes.real("randomness").unwrap_or(1.0),
                scope: attributes.real("scope").unwrap_or(1.0),
                keep_speed: attributes.flag("keep_velocity").unwrap_or(false),
            }),
            "ColourFader" => Self::Fader(Fader { rates: fader_rates(attributes, "", clock), ending: None }),
            "ColourFader2" => Self::Fader(Fader {
                rates: fader_rates(attributes, "1", clock),
                ending: Some((
                    attributes.real("state_change").unwrap_or(1.0),
                    fader_rates(attributes, "2", clock),
                )),
            }),
            "ColourInterpolator" => Self::ColorRamp(stages(attributes, |attributes, stage| {
                let color = attributes.color(&format!("colour{stage}")).unwrap_or([0.5, 0.5, 0.5, 0.0]);
                color.into()
            })),
            "ScaleInterpolator" => Self::ScaleRamp(stages(attributes, |attributes, stage| {
                vec![attributes.real(&format!("scale{stage}")).unwrap_or(1.0)]
            })),
            "ColourImage" => Self::ColorRamp(image_ramp(&attributes.word("image")?, context, file)?),
            "Scaler" => {
                let [min, max] = attributes.vector("scale_range").unwrap_or([1.0; 2]);
                Self::Scaler { rate: attributes.real("rate").unwrap_or(0.0), scale: Interval { min, max } }
            }
            "Rotator" => {
                let [angle, spin] = ["rotation_range", "rotation_speed_range"].map(|name| {
                    let [min, max] =
                        ["start", "end"].map(|end| attributes.real(&format!("{name}_{end}")).unwrap_or(0.0));
                    Interval { min, max }
                });
                Self::Rotator { angle, spin }
            }
            _ => Self::Animator(Animator::read(attributes)),
        })
    }
}

impl Animator {
    fn read(attributes: &mut Attributes) -> Self {
        let [start, count] = ["texcoord_start", "texcoord_count"].map(|name| {
            let written = attributes.whole(name).unwrap_or(0);
            if written > 255 {
                let message = format!("a `{name}` of {written} wraps round to {}", written as u8);
                attributes.warn(&[name], "clamped", message, "it runs from 0 to 255");
            }
            written as u8
        });
        if count == 0 {
            let message = "with no cells to play, the affector does nothing";
            attributes.warn(&["texcoord_count"], "ignored", message, "Ogre divides by this count");
        }
        let duration = attributes.real("duration").unwrap_or(0.0);
        Self { start, count, duration, random_offset: attributes.flag("random_offset").unwrap_or(false) }
    }
}

fn fader_rates(attributes: &mut Attributes, suffix: &str, clock: Clock) -> [f32; 4] {
    /// The share by which a rate may be off without a warning.
    const UNNOTICED: f32 = 0.25;
    ["red", "green", "blue", "alpha"].map(|channel| {
        let name = format!("{channel}{suffix}");
        let rate = attributes.real(&name).unwrap_or(0.0);
        let effective = effective_rate(rate, clock);
        if (effective - rate).abs() > UNNOTICED * rate.abs() {
            let help = "Ogre 14 rounds each channel down to a byte after every step";
            attributes.warn(&[&name], "rounded", format!("a fade of {rate} acts as {effective:.3}"), help);
        }
        rate
    })
}

fn stages(attributes: &mut Attributes, value: fn(&mut Attributes, usize) -> Vec<f32>) -> Ramp {
    Ramp::from_stages(&std::array::from_fn(|stage| {
        (attributes.real(&format!("time{stage}")).unwrap_or(1.0), value(attributes, stage))
    }))
}

fn image_ramp(name: &Word, context: &mut Context, script: &File) -> Option<Ramp> {
    let Some(file) = context.files().by_name(&name.text, script) else {
        let message = format!("the image `{}` was not found, so the affector is skipped", name.text);
        context.report_missing_asset(Diagnostic::warning("missing-texture", name.at.clone(), message));
        return None;
    };
    const COST_OF_A_RAMP: usize = 1 << 16;
    context.spend(COST_OF_A_RAMP);
    Ramp::from_image(&context.image(&file, &name.at)?.image)
}
