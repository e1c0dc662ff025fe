//! The selected effect in time. Nothing here knows of a window.

mod run;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use brisance::{CompiledEffect, Sound, World};
use glam::{DQuat, DVec3};

use crate::workspace::Playable;
use run::{Run, STEPS_A_SECOND};
pub use survey::Course;
use survey::Survey;

/// The longest timeline, in seconds.
pub const MAX_LENGTH: f64 = 600.0;
/// In seconds: how much of an endless effect the timeline shows at first.
const USUAL_HORIZON: f64 = 10.0;
/// What one frame may spend on reaching the playhead, and on the layers' bars. The rest waits for the next.
const SEEK_BUDGET: Duration = Duration::from_millis(80);
const SURVEY_BUDGET: Duration = Duration::from_millis(4);

/// Which of the effect's axes is shown as up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// As in the model, and for Torque, whose axes are converted.
    #[default]
    Y,
    /// For scripts that were written for a world with Z up.
    Z,
}

impl Up {
    /// Turns +Y to this axis.
    pub fn rotation(self) -> DQuat {
        DQuat::from_rotation_x(if self == Self::Z { std::f64::consts::FRAC_PI_2 } else { 0.0 })
    }
}

/// How the emitter moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    /// Not at all.
    #[default]
    Still,
    /// Around the origin.
    Circle,
    /// From side to side.
    Shuttle,
}

/// All that decides what is seen at a moment, apart from the effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// Of all randomness.
    pub seed: u64,
    /// The parameters that are not at their defaults.
    pub params: BTreeMap<String, Vec<f32>>,
    /// Layers that are neither seen nor heard. They still bear their children.
    pub muted: BTreeSet<String>,
    /// If there are any, all other layers are muted.
    pub soloed: BTreeSet<String>,
    /// The up axis.
    pub up: Up,
    /// How the emitter moves.
    pub route: Route,
    /// How far it goes from the origin.
    pub reach: f64,
    /// How long it takes to come round.
    pub lap_seconds: f64,
    /// When and where further copies start, in order.
    pub firings: Vec<(f64, DVec3)>,
}

impl Default for Setup {
    fn default() -> Self {
        let (params, muted, soloed, up, route, firings) = Default::default();
        Self { seed: 1, params, muted, soloed, up, route, reach: 3.0, lap_seconds: 3.0, firings }
    }
}

/// A clock, and the effect as it is at the clock's time.
pub struct Player {
    /// Changes to it are taken up by the next [`Player::update`].
    pub setup: Setup,
    /// Whether the clock runs.
    pub is_playing: bool,
    /// Whether it starts again at the end.
    pub is_looping: bool,
    /// How fast it runs.
    pub speed: f64,
    /// The length of the timeline, if the user has chosen one.
    pub length: Option<f64>,
    /// How long to wait for the effect's end otherwise.
    pub horizon: f64,
    time: f64,
    playable: Option<Arc<Playable>>,
    run: Option<Run>,
    survey: Option<Survey>,
    needs_survey: bool,
    surveyed_to: f64,
    course: Course,
    is_there: bool,
    cost: Duration,
    revision: u64,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            setup: Setup::default(),
            is_playing: true,
            is_looping: true,
            speed: 1.0,
            length: None,
            horizon: USUAL_HORIZON,
            time: 0.0,
            playable: None,
            run: None,
            survey: None,
            needs_survey: false,
            surveyed_to: 0.0,
            course: Course::default(),
            is_there: true,
            cost: Duration::ZERO,
            revision: 0,
        }
    }
}

impl Player {
    /// Forgets all that belongs to one effect, and plays from the start.
    pub fn reset(&mut self) {
        let Setup { seed, up, route, reach, lap_seconds, .. } = self.setup;
        let setup = Setup { seed, up, route, reach, lap_seconds, ..Setup::default() };
        *self = Self {
            setup,
            is_looping: self.is_looping,
            speed: self.speed,
            revision: self.revision,
            ..Self::default()
        };
    }

    /// Plays another version of the effect, from the same moment.
    pub fn follow(&mut self, playable: Option<&Arc<Playable>>) {
        match (&self.playable, playable) {
            (Some(old), Some(new)) if Arc::ptr_eq(old, new) || old.effect == new.effect => {}
            (_, new) => {
                let has_layer = |name: &String| new.is_some_and(|new| new.effect.layers.contains_key(name));
                self.setup.soloed.retain(has_layer);
                self.run = None;
            }
        }
        let generation = |playable: &Arc<Playable>| playable.generation;
        self.revision += u64::from(self.playable.as_ref().map(generation) != playable.map(generation));
        self.playable = playable.cloned();
    }

    /// What is playing.
    pub fn playable(&self) -> Option<&Arc<Playable>> {
        self.playable.as_ref()
    }

    /// The playhead, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The length of one playing of the effect.
    pub fn duration(&self) -> f64 {
        self.length
            .or(self.course.end.map(|end| ((end + 0.1) * 10.0).ceil().max(5.0) / 10.0))
            .unwrap_or(self.horizon)
    }

    /// Where the timeline ends: late enough for the last copy that was fired.
    pub fn end(&self) -> f64 {
        (self.duration() + self.setup.last_start()).min(MAX_LENGTH)
    }

    /// The layers' counts over time.
    pub fn course(&self) -> &Course {
        &self.course
    }

    /// Moves the playhead.
    pub fn seek(&mut self, time: f64) {
        self.time = time.clamp(0.0, MAX_LENGTH);
    }

    /// Pauses, and moves by some sixtieths of a second.
    pub fn step(&mut self, steps: f64) {
        self.is_playing = false;
        self.seek(((self.time * STEPS_A_SECOND + steps).round() / STEPS_A_SECOND).min(self.end()));
    }

    /// Goes back to the start, without the copies that were fired.
    pub fn rewind(&mut self) {
        self.setup.firings.clear();
        self.seek(0.0);
    }

    /// Plays or pauses.
    pub fn toggle(&mut self) {
        self.is_playing ^= true;
        if self.is_playing && self.time >= self.end() {
            self.rewind();
        }
    }

    /// Starts another copy now, and plays.
    pub fn fire(&mut self, position: DVec3) {
        let time = (self.time * STEPS_A_SECOND).ceil() / STEPS_A_SECOND;
        self.setup.firings.retain(|(at, _)| *at <= time);
        self.setup.firings.push((time, position));
        self.is_playing = true;
    }

    /// Lets some seconds of the user's time pass, and brings the world to the playhead. Returns the
    /// sounds that started meanwhile.
    pub fn update(&mut self, seconds: f64) -> Vec<Sound> {
        let before = self.time;
        if self.is_playing && self.is_there {
            match (self.time >= self.end(), self.is_looping) {
                (true, true) => self.rewind(),
                (true, false) => self.is_playing = false,
                (false, _) => self.seek((self.time + seconds * self.speed).min(self.end())),
            }
        }
        let Some(playable) = &self.playable else {
            (self.needs_survey, self.is_there, self.revision) = (false, true, self.revision + 1);
            return Vec::new();
        };
        let (mut sounds, horizon) = (Vec::new(), self.length.unwrap_or(self.horizon));
        self.run.take_if(|run| run.setup != self.setup);
        if self.run.is_none() || self.surveyed_to != horizon {
            (self.survey, self.needs_survey, self.surveyed_to) = (None, true, horizon);
        }
        let started = Instant::now();
        self.revision += u64::from(self.run.as_ref().is_none_or(|run| run.time != self.time));
        let start = || Run::new(&audible(playable, &self.setup), self.setup.clone());
        let run = self.run.get_or_insert_with(start);
        let is_continuing = run.time == before && self.time > before;
        self.is_there = run.go_to(self.time, started + SEEK_BUDGET, &mut sounds);
        if is_continuing {
            self.cost = self.cost.mul_f64(0.9) + started.elapsed() / 10;
        }
        // The bars never hold up the picture of an edit or a seek that has been costly already.
        if self.needs_survey && (is_continuing || started.elapsed() < SURVEY_BUDGET) {
            let start = || Survey::new(Run::new(&playable.compiled, self.setup.clone()), horizon);
            let survey = self.survey.get_or_insert_with(start);
            if survey.go_on(Instant::now() + SURVEY_BUDGET) {
                self.course = std::mem::take(&mut survey.course);
                (self.survey, self.needs_survey) = (None, false);
            }
        }
        sounds.retain(|sound| self.time > before && sound.time >= before);
        sounds
    }

    /// A number that changes whenever the world or its assets do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the world is at the playhead. That takes several updates if the effect is very heavy.
    pub fn is_there(&self) -> bool {
        self.is_there
    }

    /// Whether more updates would change anything, even with the clock stopped.
    pub fn is_busy(&self) -> bool {
        !self.is_there || self.needs_survey
    }

    /// What simulating a frame has lately cost.
    pub fn cost(&self) -> Duration {
        self.cost
    }

    /// The world at the playhead.
    pub fn world(&mut self) -> Option<&mut World> {
        self.run.as_mut().map(|run| &mut run.world)
    }

    /// Each layer, with its living particles.
    pub fn counts(&self) -> Vec<(String, usize)> {
        let counts = self.run.iter().flat_map(|run| run.world.layer_counts(run.effect));
        counts.map(|(layer, count)| (layer.into(), count)).collect()
    }
}

impl Setup {
    /// When the last copy starts.
    fn last_start(&self) -> f64 {
        self.firings.last().map_or(0.0, |(time, _)| *time)
    }

    /// Whether a layer is seen and heard.
    pub fn shows(&self, layer: &str) -> bool {
        if self.soloed.is_empty() { !self.muted.contains(layer) } else { self.soloed.contains(layer) }
    }
}

/// Random numbers follow the names of layers, so the other layers play exactly as they did.
fn audible(playable: &Playable, setup: &Setup) -> CompiledEffect {
    let muted = (!playable.effect.layers.keys().all(|name| setup.shows(name))).then(|| {
        let mut effect = playable.effect.clone();
        for (_, layer) in effect.layers.iter_mut().filter(|(name, _)| !setup.shows(name)) {
            (layer.sprite, layer.mesh, layer.light, layer.sound, layer.shake) =
                (None, None, None, None, None);
        }
        brisance::compile(&effect).ok()
    });
    muted.flatten().unwrap_or_else(|| playable.compiled.clone())
}
