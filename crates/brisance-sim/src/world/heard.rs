//! Sounds on their way to the host, which hears none twice however often it rolls back.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

use super::World;
use crate::Sound;

/// Far more than start within any rollback.
const REMEMBERED: usize = 4096;

/// The sounds that have started since the first snapshot.
#[derive(Debug, Default)]
pub struct Heard {
    pub is_listening: bool,
    recent: VecDeque<Start>,
    /// The time of the latest sound that `recent` has had to drop.
    forgotten_until: Option<f64>,
    /// Those of `recent` that a restore has put in the future again, and that have not come round yet, in order of time.
    undone: VecDeque<Start>,
}

#[derive(Clone, Debug)]
struct Start {
    effect: u32,
    file: Arc<str>,
    time: f64,
}

impl Heard {
    pub fn go_back_to(&mut self, time: f64) {
        self.undone.clear();
        self.undone.extend(self.recent.iter().filter(|start| start.time >= time).cloned());
        self.undone.make_contiguous().sort_unstable_by(|a, b| a.time.total_cmp(&b.time));
    }

    /// Handles play no part: a corrected past may give the same explosion another, or move it by a `tick`.
    fn is_new(&mut self, sound: &Sound, tick: f64) -> bool {
        if self.forgotten_until.is_some_and(|until| sound.time <= until) {
            return false;
        }
        let first = self.undone.partition_point(|start| start.time < sound.time - tick);
        let mut near = self.undone.range(first..).take_while(|start| start.time <= sound.time + tick);
        if let Some(at) =
            near.position(|start| start.effect == sound.instance.effect && start.file == sound.file)
        {
            self.undone.remove(first + at);
            return false;
        }
        if self.recent.len() == REMEMBERED
            && let Some(oldest) = self.recent.pop_front()
        {
            // One that starts in this very update must not silence those beside it.
            let until = oldest.time.min(sound.time - 2.0 * tick);
            self.forgotten_until = Some(self.forgotten_until.map_or(until, |known| known.max(until)));
        }
        self.recent.push_back(Start {
            effect: sound.instance.effect,
            file: sound.file.clone(),
            time: sound.time,
        });
        true
    }
}

impl World {
    /// The sounds that started in the last update.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds
    }

    /// Lets the sounds after a [restored](World::restore) snapshot be started again, as a replay wants.
    pub fn forget_sounds(&mut self) {
        self.heard = Heard { is_listening: self.heard.is_listening, ..Heard::default() };
    }

    pub(super) fn deliver_sounds(&mut self) {
        if self.heard.is_listening {
            let (mut sounds, mut heard) = (take(&mut self.sounds), take(&mut self.heard));
            let tick = |sound: &Sound| {
                self.system(sound.instance.effect()).map_or(0.0, |system| system.programs.tick)
            };
            sounds.retain(|sound| heard.is_new(sound, tick(sound) * 1.001));
            (self.sounds, self.heard) = (sounds, heard);
        }
        let space = self.settings.space;
        for sound in &mut self.sounds {
            sound.position = space.point_out(sound.position.into());
            sound.range = sound.range.map(|range| range.map(|distance| distance * space.units_per_metre));
        }
    }
}
