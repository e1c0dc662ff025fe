//! Figures that describe an effect's particles at given moments, for tests and for comparing engines.

use brisance_sim::{Bounds, Camera, CompiledEffect, Particle, Settings, Spawn, World};

/// What the arrays of [`Spread`] hold. Colour is from 0 to 1; rotation is in radians, and not wrapped.
pub const CHANNELS: [&str; 13] =
    ["px", "py", "pz", "vx", "vy", "vz", "r", "g", "b", "a", "width", "height", "rotation"];

const SHORTEST_FRAME: f64 = 1e-6;

/// How to play an effect in order to measure it. Each run is one instance, alone in a new world.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The moments to measure, in seconds and in any order.
    pub times: Vec<f64>,
    /// The number of runs.
    pub runs: u64,
    /// The first run's seed. Each further run takes the next.
    pub seed: u64,
    /// The host's frames a second. A last, shorter frame reaches each moment exactly.
    pub fps: f64,
    /// The instance, apart from its seed.
    pub spawn: Spawn,
    /// The worlds' settings.
    pub settings: Settings,
}

impl Default for Survey {
    fn default() -> Self {
        let (spawn, settings) = (Spawn::at([0.0; 3]), Settings::default());
        Self { times: vec![1.0], runs: 1, seed: 1, fps: 60.0, spawn, settings }
    }
}

/// An average over runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The average.
    pub value: f64,
    /// Its standard error; 0 for a single run.
    pub error: f64,
}

/// How each of the [`CHANNELS`] is distributed over one run's particles, averaged over the runs that had any.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    /// The mean.
    pub mean: [Estimate; 13],
    /// The population's standard deviation.
    pub deviation: [Estimate; 13],
}

/// The figures of one moment, over all sprites. Carriers are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// Seconds since the start.
    pub time: f64,
    /// The live particles.
    pub count: Estimate,
    /// The runs that had any.
    pub live_runs: u64,
    /// Their distribution, unless there were none.
    pub spread: Option<Spread>,
    /// A hash of every run's exact state. For a single run it is [`World::state_hash`].
    pub hash: u64,
    /// The box around every run's quads, as seen from +Z.
    pub bounds: Option<Bounds>,
}

impl Survey {
    /// The figures for each of the `times`, in their order.
    pub fn measure(&self, effect: &CompiledEffect) -> Vec<Moment> {
        self.measure_with_progress(effect, || {})
    }

    /// Like [`Survey::measure`], with a call whenever a run has reached one of the `times`.
    pub fn measure_with_progress(&self, effect: &CompiledEffect, progress: impl FnMut()) -> Vec<Moment> {
        let Ok(moments) = self.play(effect, progress, |_, _| Ok::<_, std::convert::Infallible>(()));
        moments
    }

    /// Like [`Survey::measure_with_progress`], with the layers that the settings' `backend` picks on a GPU.
    #[cfg(feature = "gpu")]
    pub fn measure_on_gpu(
        &self,
        effect: &CompiledEffect,
        simulator: &mut crate::gpu::Simulator,
        progress: impl FnMut(),
    ) -> Result<Vec<Moment>, crate::gpu::Error> {
        self.play(effect, progress, |world, is_measured| {
            if is_measured { simulator.bring_back(world) } else { simulator.wait(world) }
        })
    }

    /// `settle` is given the world before each update, and before each measurement, which it is told of.
    fn play<E>(
        &self,
        effect: &CompiledEffect,
        mut progress: impl FnMut(),
        mut settle: impl FnMut(&mut World, bool) -> Result<(), E>,
    ) -> Result<Vec<Moment>, E> {
        let mut tallies = vec![Tally::default(); self.times.len()];
        let mut in_order: Vec<_> = self.times.iter().copied().zip(&mut tallies).collect();
        in_order.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A frame longer than the world will catch up on would lose time.
        let frame = (1.0 / self.fps).min(self.settings.max_catch_up / 2.0).max(SHORTEST_FRAME);
        for run in 0..self.runs {
            let mut world = World::with_settings(self.settings.clone());
            let effect = world.add_compiled(effect);
            let instance = world.spawn(effect, self.spawn.clone().seed(self.seed.wrapping_add(run)));
            settle(&mut world, false)?;
            // At time 0, a warm-up has already run.
            world.update(0.0);
            let (mut now, mut frames) = (0.0, 0.0);
            for (time, tally) in &mut in_order {
                while now < *time {
                    let next = ((frames + 1.0) * frame).min(*time);
                    frames += f64::from(next == (frames + 1.0) * frame);
                    settle(&mut world, false)?;
                    world.update(next - now);
                    now = next;
                }
                settle(&mut world, true)?;
                let bounds = world.exact_bounds(instance, &Camera::default());
                let mut particles = [Moments::default(); 13];
                world.visit_particles(instance, |particle| {
                    if !particle.carrier {
                        particles
                            .iter_mut()
                            .zip(channels(&particle))
                            .for_each(|(moments, value)| moments.add(value));
                    }
                });
                tally.add(particles, world.state_hash(), bounds);
                progress();
            }
        }
        Ok(self.times.iter().zip(tallies).map(|(&time, tally)| tally.moment(time)).collect())
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        let step = value - self.mean;
        self.count += 1.0;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
    }

    fn deviation(self) -> f64 {
        (self.squares / self.count).sqrt()
    }

    fn estimate(self) -> Estimate {
        Estimate {
            value: self.mean,
            error: (self.squares / (self.count * (self.count - 1.0)).max(1.0)).sqrt(),
        }
    }
}

/// One moment's figures over the runs so far.
#[derive(Clone, Default)]
struct Tally {
    count: Moments,
    live_runs: u64,
    means: [Moments; 13],
    deviations: [Moments; 13],
    hash: u64,
    bounds: Option<Bounds>,
}

impl Tally {
    fn add(&mut self, run: [Moments; 13], hash: u64, bounds: Option<Bounds>) {
        self.count.add(run[0].count);
        if run[0].count > 0.0 {
            self.live_runs += 1;
            for (channel, moments) in run.into_iter().enumerate() {
                self.means[channel].add(moments.mean);
                self.deviations[channel].add(moments.deviation());
            }
        }
        self.hash = self.hash.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ hash;
        self.bounds = self.bounds.into_iter().chain(bounds).reduce(|a, b| Bounds {
            min: std::array::from_fn(|axis| a.min[axis].min(b.min[axis])),
            max: std::array::from_fn(|axis| a.max[axis].max(b.max[axis])),
        });
    }

    fn moment(self, time: f64) -> Moment {
        let Self { count, live_runs, means, deviations, hash, bounds } = self;
        let spread =
            Spread { mean: means.map(Moments::estimate), deviation: deviations.map(Moments::estimate) };
        Moment {
            time,
            count: count.estimate(),
            live_runs,
            spread: (live_runs > 0).then_some(spread),
            hash,
            bounds,
        }
    }
}

fn channels(particle: &Particle) -> impl Iterator<Item = f64> {
    let narrow = particle.velocity.into_iter().chain(particle.color).chain(particle.size).map(f64::from);
    particle.position.into_iter().chain(narrow).chain([f64::from(particle.rotation).to_radians()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Library, Source};

    #[test]
    fn a_small_spread_far_from_the_origin_keeps_its_precision() {
        let text = "format = 1\n[e.layers.a]\nspawn.burst = 10000\nlifetime = 5\noffset = '[index, 0, 0]'\nsprite = {}";
        let library = Library::load(Source::memory("e.fx.toml", text)).unwrap();
        let survey = Survey { spawn: Spawn::at([1e11, 0.0, 0.0]), ..Survey::default() };
        let moment = survey.measure(&brisance_sim::compile(library.get("e").unwrap()).unwrap()).remove(0);
        let spread = moment.spread.unwrap();
        assert_eq!(moment.count.value, 1e4);
        assert!((spread.mean[0].value - 1e11 - 4999.5).abs() < 0.01);
        assert!((spread.deviation[0].value - ((1e8 - 1.0) / 12.0_f64).sqrt()).abs() < 0.01);
    }
}
