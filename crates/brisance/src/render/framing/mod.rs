//! Chooses the times and the camera that show effects well.
//!
//! Particle counts give a first span of time, and the sprites' places a first camera. Both are then
//! corrected from small trial pictures, since only pixels tell what textures and blends leave visible.
//! Corrections end when a budget of work is spent.

mod aim;
mod budget;
mod cloud;
mod probe;
mod schedule;
mod thinning;

use super::{Error, Film, Request, Shot, Show, Times, Viewpoint, When};
pub(super) use budget::Budget;
use probe::Ink;
pub(super) use thinning::{Thinned, thin_out};

/// The most moments that are looked at, and the most sprites in all of them.
const TRIAL_MOMENTS: u32 = 32;
const TRIAL_SPRITES: usize = 200_000;
/// An effect is over when it shows less than this share of its most.
const FADED: f32 = 0.004;

pub(super) fn plan(show: &mut Show, request: &Request, budget: &mut Budget) -> Result<Shot, Error> {
    let ground = request.ground || show.is_only_light();
    let shot = |times| Shot {
        size: request.size,
        times,
        viewpoint: Viewpoint { position: [0.0, 0.0, 10.0], look_at: [0.0; 3] },
        lens: request.lens,
        background: request.background.color(),
        ambient: request.ambient,
        ground,
        shake: request.shake,
        // The framing is the same for every exposure, and takes no account of the glow.
        film: Film::CRISP,
    };
    let times = match request.when {
        When::Still { at: Some(at) } => Times::still(at),
        When::Animation { start, duration: Some(duration), fps } => {
            Times { start: start.unwrap_or(0.0), duration, fps }
        }
        When::Still { at: None } => {
            let schedule = schedule::survey(show, budget);
            let (trial, ink) = try_out(show, budget, request, shot(schedule.times(None, 60.0)))?;
            Times::still(best_moment(trial.times, &ink))
        }
        When::Animation { start, duration: None, fps } => {
            let schedule = schedule::survey(show, budget);
            let mut times = schedule.times(start, fps);
            if schedule.ends {
                let (trial, ink) = try_out(show, budget, request, shot(times))?;
                times.duration =
                    last_visible(trial.times, &ink).map_or(times.duration, |end| end - times.start);
                times.duration = (times.duration * 20.0).ceil().max(1.0) / 20.0;
                return Ok(Shot { times, ..trial });
            }
            times
        }
    };
    budget.release_reserve();
    Ok(Shot { times, ..aim::aim(show, budget, request, shot(times))? })
}

/// The span that is worth showing, as far as counts of particles tell.
pub(super) fn survey(show: &Show) -> schedule::Schedule {
    schedule::survey(show, &mut Budget::new())
}

/// The second at which the span that is worth showing ends.
pub(super) fn end_of_action(show: &Show) -> f64 {
    let times = survey(show).times(None, 1.0);
    times.start + times.duration
}

/// Aims a shot, and tells what is seen at some of its moments.
fn try_out(
    show: &mut Show,
    budget: &mut Budget,
    request: &Request,
    shot: Shot,
) -> Result<(Shot, Ink), Error> {
    let trial = aim::aim(show, budget, request, shot)?;
    let ink = probe::look(show, budget, &trial, &[trial.viewpoint])?.remove(0);
    Ok((trial, ink))
}

/// The moment with the most to see, if that lasts to the next: a flash hides more than it shows.
fn best_moment(times: Times, ink: &Ink) -> f64 {
    let following = ink.interest.iter().skip(1).chain(ink.interest.last());
    let scores = ink.interest.iter().zip(following).map(|(now, next)| now.min(*next) + now * 0.05);
    let best = times.moments().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1));
    let time = best.map_or(times.start + times.duration / 3.0, |(time, _)| time);
    (time * 1000.0).round() / 1000.0
}

/// A moment just after the last in which anything is seen.
fn last_visible(times: Times, ink: &Ink) -> Option<f64> {
    let most = ink.coverage.iter().copied().fold(0.0, f32::max);
    let last = ink.coverage.iter().rposition(|&coverage| coverage > most * FADED)?;
    Some(times.start + (last + 1) as f64 / times.fps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Library, Settings, Source, Spawn};

    #[test]
    fn a_look_ends_with_the_budget() {
        let text = "format = 1\n[e.layers.a]\nspawn.burst = 100\nlifetime = 100\nsprite = {}";
        let library = Library::load(Source::memory("e.fx.toml", text)).unwrap();
        let mut show = Show::new(&library, Settings::default());
        show.add("e", Spawn::at([0.0; 3])).unwrap();
        let request = Request { size: [8, 8], when: When::Still { at: Some(50.0) }, ..Request::default() };
        let (shot, mut budget) = (show.plan(&request).unwrap(), Budget::new());
        let mut sees = |budget: &mut Budget| {
            probe::look(&mut show, budget, &shot, &[shot.viewpoint]).unwrap()[0].total() > 0.0
        };
        assert!(sees(&mut budget));
        // Getting there takes 100 particles through 3000 ticks.
        while budget.allows(200_000) {
            budget.pay_for_playing(100_000);
        }
        assert!(!sees(&mut budget));
        assert!(!budget.allows(0));
        budget.release_reserve();
        assert!(sees(&mut budget));
    }
}
