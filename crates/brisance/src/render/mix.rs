//! The sounds of a shot, mixed as its camera hears them.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use brisance_effect::Audio;
use brisance_sim::{Camera, Sound};
use glam::{DVec3, Vec2, Vec3};

use super::error::require;
use super::{Error, Shot, Show, framing};

/// Samples of each channel in a second of a mix.
pub const MIX_RATE: u32 = 48_000;
/// The longest mix, in seconds.
pub const MAX_MIX_SECONDS: f64 = 600.0;
/// The most that the sounds of one mix may last together, in seconds.
pub const MAX_MIXED_SECONDS: f64 = 20_000.0;

/// How far a sound that is straight to one side leans towards that ear, from 0 to 1.
const WIDTH: f32 = 0.7;
/// Seconds over which a loop fades as it stops, so that it does not click.
const RELEASE: f64 = 0.005;

pub(super) fn mix(show: &Show, shot: &Shot) -> Result<Audio, Error> {
    let (start, duration) = match shot.times.duration {
        0.0 => (0.0, framing::end_of_action(show)),
        duration => (shot.times.start, duration),
    };
    require(duration <= MAX_MIX_SECONDS, || {
        format!("sound can last at most the limit of {MAX_MIX_SECONDS} seconds")
    })?;
    let mut tape =
        Tape { start, end: start + duration, frames: vec![Vec2::ZERO; frames(duration)], spent: 0.0 };
    let (mut playback, camera) = (show.start(), shot.camera());
    // Short enough that each step is one update, whose sounds the world then lists.
    for step in 1..=(tape.end * 2.0).ceil() as u32 {
        playback.advance_to(f64::from(step) / 2.0);
        for sound in playback.world.sounds() {
            if let Some(audio) = show.library.sound(&sound.file) {
                tape.add(sound, &audio, gains(sound, &camera))?;
            }
        }
    }
    let peak = tape.frames.iter().map(|frame| frame.abs().max_element()).fold(1.0, f32::max);
    let samples = tape.frames.iter().flat_map(|frame| (frame / peak).to_array()).collect();
    Ok(Audio { rate: MIX_RATE, is_stereo: true, samples })
}

fn frames(seconds: f64) -> usize {
    (seconds * f64::from(MIX_RATE) - 1e-3).ceil() as usize
}

/// How loud a sound is in the left and in the right ear of someone at a camera.
pub fn sound_gains(sound: &Sound, camera: &Camera) -> [f32; 2] {
    gains(sound, camera).into()
}

fn gains(sound: &Sound, camera: &Camera) -> Vec2 {
    let volume = Vec2::splat(sound.volume.clamp(0.0, 1e6));
    let Some([full, silent]) = sound.range else { return volume };
    let offset = (DVec3::from(sound.position) - DVec3::from(camera.position)).as_vec3();
    let distance = offset.length();
    let nearness = if distance <= full { 1.0 } else { (silent - distance).max(0.0) / (silent - full) };
    let side = offset.normalize_or_zero().dot(Vec3::from(camera.right())) * WIDTH;
    let (right, left) = libm::sincosf((1.0 + side) * FRAC_PI_4);
    volume * nearness * Vec2::new(left, right) * SQRT_2
}

struct Tape {
    /// Seconds on the world's clock. Sounds that start before `end` ring out past it.
    start: f64,
    end: f64,
    frames: Vec<Vec2>,
    /// The seconds of all sounds so far.
    spent: f64,
}

impl Tape {
    fn add(&mut self, sound: &Sound, audio: &Audio, gains: Vec2) -> Result<(), Error> {
        let pitch = f64::from(sound.pitch);
        if !(sound.time < self.end && pitch > 0.0 && pitch.is_finite() && gains.max_element() > 0.0) {
            return Ok(());
        }
        let stop = match sound.looping {
            Some(seconds) => (sound.time + f64::from(seconds)).min(self.end),
            None => (sound.time + audio.seconds() / pitch).min(self.start + MAX_MIX_SECONDS),
        };
        let span = frames(sound.time - self.start)..frames(stop - self.start);
        self.spent += span.len() as f64 / f64::from(MIX_RATE);
        require(self.spent <= MAX_MIXED_SECONDS, || {
            format!("the sounds together last longer than the limit of {MAX_MIXED_SECONDS} seconds")
        })?;
        self.frames.resize(self.frames.len().max(span.end), Vec2::ZERO);
        for index in span {
            let now = self.start + index as f64 / f64::from(MIX_RATE);
            let place = (now - sound.time) * pitch * f64::from(audio.rate);
            let fade = if sound.looping.is_some() { ((stop - now) / RELEASE).min(1.0) as f32 } else { 1.0 };
            self.frames[index] += sample(audio, place.max(0.0), sound.looping.is_some()) * gains * fade;
        }
        Ok(())
    }
}

/// A Catmull-Rom spline through the four samples around a place.
fn sample(audio: &Audio, place: f64, is_looping: bool) -> Vec2 {
    let (length, u) = (audio.frames().max(1), place.fract() as f32);
    let whole = if is_looping { place as usize % length + length } else { place as usize };
    let [a, b, c, d] = [whole.saturating_sub(1), whole, whole + 1, whole + 2]
        .map(|index| Vec2::from(audio.frame(if is_looping { index % length } else { index })));
    b + (c - a + (a * 2.0 - b * 5.0 + c * 4.0 - d + ((b - c) * 3.0 + d - a) * u) * u) * (u / 2.0)
}
