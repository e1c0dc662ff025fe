//! The affectors that the exempt channels depend on.

use glam::{Vec2, Vec3, Vec4};

use super::{Block, Particle, Random, Rules};

pub enum Affector {
    Force(Vec3),
    Fader(Vec4),
    Interpolator([(f32, Vec4); 6]),
    Scaler { rate: f32, range: [f32; 2] },
    Other,
}

impl Affector {
    pub fn new(block: &Block, rules: Rules) -> Self {
        match &*block.kind {
            "LinearForce" => Self::Force(block.vector("force_vector", Vec3::NEG_Y * 100.0)),
            "ColourFader" => {
                Self::Fader(["red", "green", "blue", "alpha"].map(|name| block.real(&[name], 0.0)).into())
            }
            "ColourInterpolator" => Self::Interpolator(std::array::from_fn(|stage| {
                let color = block.color(&[&format!("colour{stage}")], Vec4::new(0.5, 0.5, 0.5, 0.0));
                (block.real(&[&format!("time{stage}")], 1.0), color)
            })),
            "Scaler" => Self::Scaler {
                rate: block.real(&["rate"], 0.0),
                range: if rules.is_recent() { block.numbers(&["scale_range"], [1.0; 2]) } else { [1.0; 2] },
            },
            _ => Self::Other,
        }
    }

    pub fn birth(&self, particle: &mut Particle, rules: Rules, random: &mut Random) {
        match self {
            Self::Interpolator(stages) if rules.is_recent() => particle.color = rules.stored(stages[0].1),
            Self::Scaler { range: [low, high], .. } => particle.size *= random.between(*low, *high),
            _ => {}
        }
    }

    pub fn step(&self, particle: &mut Particle, step: f32, rules: Rules) {
        match self {
            Self::Force(force) => particle.velocity += *force * step,
            Self::Fader(rates) => {
                particle.color = rules.stored((particle.color + *rates * step).clamp(Vec4::ZERO, Vec4::ONE));
            }
            Self::Interpolator(stages) => {
                let age = 1.0 - particle.life_left / particle.life;
                particle.color =
                    rules.stored(match stages.windows(2).find(|pair| pair[0].0 <= age && age < pair[1].0) {
                        _ if age <= stages[0].0 => stages[0].1,
                        Some(&[(start, from), (end, to)]) if age < stages[5].0 => {
                            from.lerp(to, (age - start) / (end - start))
                        }
                        _ => stages[5].1,
                    });
            }
            Self::Scaler { rate, .. } => {
                particle.size += rate * step;
                if rules.is_recent() {
                    particle.size = particle.size.max(Vec2::ZERO);
                }
            }
            Self::Other => {}
        }
    }
}
