//! The effects' sounds, on the default output.

use std::num::NonZero;
use std::time::Duration;

use brisance::render::sound_gains;
use brisance::{Camera, Library, Sound};
use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink, Player, Source};

/// More at once are only noise.
const MOST_VOICES: usize = 32;

/// Silent where there is no output.
pub struct Speaker {
    output: Option<MixerDeviceSink>,
    /// Each with whether it loops.
    voices: Vec<(Player, bool)>,
    playhead: f64,
}

impl Speaker {
    pub fn new() -> Self {
        let mut output = DeviceSinkBuilder::open_default_sink().ok();
        output.iter_mut().for_each(|output| output.log_on_drop(false));
        Self { output, voices: Vec::new(), playhead: 0.0 }
    }

    pub fn play(&mut self, sound: &Sound, library: &Library, camera: &Camera, speed: f32) -> Option<()> {
        self.voices.retain(|(voice, _)| !voice.empty());
        let output = self.output.as_ref().filter(|_| self.voices.len() < MOST_VOICES)?;
        let audio = library.sound(&sound.file).filter(|audio| audio.frames() > 0)?;
        let pitch = Some(sound.pitch * speed).filter(|pitch| (0.01..=100.0).contains(pitch))?;
        let gains = sound_gains(sound, camera).map(|gain| gain.min(2.0));
        let samples = (0..audio.frames()).map(|index| audio.frame(index));
        let samples: Vec<_> = samples.flat_map(|[left, right]| [left * gains[0], right * gains[1]]).collect();
        let rate = NonZero::new((audio.rate as f32 * pitch) as u32)?;
        let (source, voice) =
            (SamplesBuffer::new(NonZero::new(2)?, rate, samples), Player::connect_new(output.mixer()));
        match sound.looping {
            Some(seconds) => {
                let length =
                    Duration::try_from_secs_f32(seconds / speed).unwrap_or(Duration::from_secs(3600));
                voice.append(source.repeat_infinite().take_duration(length));
            }
            None => voice.append(source),
        }
        self.voices.push((voice, sound.looping.is_some()));
        Some(())
    }

    /// Ends the loops when the playhead goes back, since their particles are gone. Other sounds ring out.
    pub fn follow(&mut self, playhead: f64) {
        if playhead < std::mem::replace(&mut self.playhead, playhead) {
            self.voices.retain(|(_, loops)| !loops);
        }
    }

    pub fn hush(&mut self) {
        self.voices.clear();
    }
}
