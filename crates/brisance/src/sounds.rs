//! The built-in sound, `builtin:explosion`: a crack, a thump and a rumble. It stands in for missing files.

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use brisance_effect::Audio;
use brisance_formats::EXPLOSION_SOUND;
use libm::{expf, sinf, tanhf};

use crate::textures::noise::Random;

const RATE: u32 = 44_100;
const SECONDS: f32 = 2.0;

/// The built-in sound with this name. It is generated once, when first asked for.
pub fn builtin(name: &str) -> Option<Arc<Audio>> {
    static GENERATED: OnceLock<Arc<Audio>> = OnceLock::new();
    (name == EXPLOSION_SOUND).then(|| GENERATED.get_or_init(|| Arc::new(explosion())).clone())
}

fn explosion() -> Audio {
    let (mut random, mut filtered, mut phase) = (Random::new(3), [0.0; 2], 0.0);
    let samples = (0..(SECONDS * RATE as f32) as u32).map(|index| {
        let time = index as f32 / RATE as f32;
        // Noise through a low-pass filter that closes, as the high notes of a blast die first.
        let hertz = 110.0 + 900.0 * expf(-time * 5.0) + 6000.0 * expf(-time * 40.0);
        let openness = 1.0 - expf(-TAU * hertz / RATE as f32);
        filtered[0] += (random.between(-1.0, 1.0) - filtered[0]) * openness;
        filtered[1] += (filtered[0] - filtered[1]) * openness;
        let roar = filtered[1] / openness.sqrt() * 3.0 * expf(-time * 2.4);
        phase += TAU * (34.0 + 70.0 * expf(-time * 14.0)) / RATE as f32;
        let thump = sinf(phase) * expf(-time * 6.0);
        let edges = (time / 0.002).min((SECONDS - time) / 0.6).min(1.0);
        0.8 * tanhf(roar + thump) * edges
    });
    Audio { rate: RATE, is_stereo: false, samples: samples.collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_explosion_starts_loud_and_dies_away_without_a_click() {
        let samples = &builtin(EXPLOSION_SOUND).unwrap().samples;
        let loudness = |part: &[f32]| (part.iter().map(|x| x * x).sum::<f32>() / part.len() as f32).sqrt();
        let quarters: Vec<_> = samples.chunks(samples.len() / 4).map(loudness).collect();
        assert!(quarters[0] > 0.3 && quarters.is_sorted_by(|a, b| *a > 1.5 * b), "{quarters:?}");
        assert!(samples[0] == 0.0 && samples.last().unwrap().abs() < 1e-4);
    }
}
