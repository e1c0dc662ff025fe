//! Plays the effects' sounds through Bevy's audio.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source};
use bevy::math::DVec3;
use bevy::prelude::*;
use brisance::{Audio, InstanceId, Sound};

use crate::reports::Reports;
use crate::{EffectSound, EffectSystems};

/// More at once would be noise, and could starve the audio thread.
const MOST_VOICES: usize = 32;
/// How far a sound that is straight to one side leans towards that ear, from 0 to 1.
const WIDTH: f32 = 0.7;
const STEREO: ChannelCount = NonZero::new(2).unwrap();

pub fn plugin(app: &mut App) {
    if app.is_plugin_added::<bevy::audio::AudioPlugin>() {
        app.add_audio_source::<Voice>()
            .add_systems(PreUpdate, (end_voices, play).chain().after(EffectSystems::Report));
    }
}

/// One sound as the listener hears it.
#[derive(Asset, TypePath, Clone)]
struct Voice {
    audio: Arc<Audio>,
    /// For the left and the right ear.
    gains: [f32; 2],
    /// The samples that are left, two for each frame. A loop's run past the end of its audio.
    samples: std::ops::Range<usize>,
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample = self.samples.next()?;
        let (frame, ear) = ((sample / 2).checked_rem(self.audio.frames())?, sample % 2);
        Some(self.audio.samples[if self.audio.is_stereo { 2 * frame + ear } else { frame }] * self.gains[ear])
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        NonZero::new(self.audio.rate).unwrap_or(SampleRate::MIN)
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Voice {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}

/// On a voice's entity: the instance whose end cuts it short, if it loops.
#[derive(Component)]
struct LoopOf(Option<InstanceId>);

/// Bevy gives a voice its sink in the frame of its spawning, or, without an audio device, never.
fn end_voices(
    voices: Query<(Entity, &LoopOf, Option<&AudioSink>)>,
    reports: Res<Reports>,
    mut commands: Commands,
) {
    for (entity, LoopOf(instance), sink) in &voices {
        if sink.is_none() || instance.is_some_and(|instance| !reports.looping.contains(&instance)) {
            sink.inspect(|sink| sink.stop());
            commands.entity(entity).despawn();
        }
    }
}

fn play(
    mut sounds: MessageReader<EffectSound>,
    listeners: Query<&GlobalTransform, With<SpatialListener>>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    playing: Query<(), With<AudioPlayer<Voice>>>,
    mut voices: ResMut<Assets<Voice>>,
    mut commands: Commands,
) {
    let first_camera =
        cameras.iter().filter(|(camera, _)| camera.is_active).min_by_key(|(camera, _)| camera.order);
    let listener = listeners.iter().next().or(first_camera.map(|(_, transform)| transform));
    let mut room = MOST_VOICES.saturating_sub(playing.count());
    for EffectSound { sound, audio, .. } in sounds.read() {
        let gains = gains(sound, listener.unwrap_or(&GlobalTransform::IDENTITY));
        if room > 0 && gains.max_element() > 0.0 && sound.pitch > 0.0 {
            room -= 1;
            let looped = |seconds: f32| (seconds * sound.pitch * audio.rate as f32) as usize;
            let samples = 0..sound.looping.map_or(audio.frames(), looped).saturating_mul(2);
            let voice = voices.add(Voice { audio: audio.clone(), gains: gains.into(), samples });
            // A file may ask for any pitch; the resampler's work grows with it.
            commands.spawn((
                AudioPlayer(voice),
                LoopOf(sound.looping.map(|_| sound.instance)),
                PlaybackSettings::DESPAWN.with_speed(sound.pitch.clamp(0.01, 16.0)),
            ));
        }
    }
}

/// Bevy's spatial audio has a falloff of its own, which would ignore the range that the effect gives.
fn gains(sound: &Sound, listener: &GlobalTransform) -> Vec2 {
    let volume = Vec2::splat(sound.volume.clamp(0.0, 4.0));
    let Some([full, silent]) = sound.range else { return volume };
    let offset = (DVec3::from(sound.position) - listener.translation().as_dvec3()).as_vec3();
    let nearness = if offset.length() <= full {
        1.0
    } else {
        (silent - offset.length()).max(0.0) / (silent - full).max(f32::EPSILON)
    };
    let side = offset.normalize_or_zero().dot(*listener.right()) * WIDTH;
    volume * nearness * Vec2::from_angle((1.0 + side) * FRAC_PI_4) * SQRT_2
}
