//! An instance's time, in ticks.

use crate::compile::TICK_SLACK;

/// How far an instance has run, and by how much that is ahead of the host.
///
/// Only the difference is a float, so precision does not wear off with age.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub ticks: u64,
    /// In ticks: from 0 to 1 when interpolating, from −1 to 0 when not.
    ahead: f64,
}

/// The ticks that an update calls for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Due {
    pub ticks: u32,
    /// How far through the update the first of them ends, and each one after, as fractions.
    first: f64,
    each: f64,
}

impl Due {
    /// How far through the update its tick `index` ends; above 1 for one that runs ahead of the host.
    pub fn fraction(&self, index: u32) -> f64 {
        (self.first + self.each * f64::from(index)).max(0.0)
    }

    /// Adds ticks that come before the update.
    pub fn after_warm_up(self, ticks: u32) -> Self {
        Self {
            ticks: self.ticks.saturating_add(ticks),
            first: self.first - self.each * f64::from(ticks),
            ..self
        }
    }
}

impl Clock {
    /// Beyond this many ticks in one update, a float could not tell the fraction of the last.
    const LONGEST_UPDATE: f64 = 1e11;

    /// Lets `elapsed` ticks of the host's time pass. Of those due, all but the last `most` are skipped.
    #[inline]
    pub fn advance(&mut self, elapsed: f64, interpolate: bool, most: u32) -> Due {
        let (elapsed, slack) = (elapsed.min(Self::LONGEST_UPDATE), f64::from(TICK_SLACK));
        let behind = elapsed - self.ahead;
        // Casts round down without the library call that `floor` needs on the oldest processors.
        let due = match interpolate {
            true => ((behind - slack) as i64) + i64::from(((behind - slack) as i64 as f64) < behind - slack),
            false => (behind + slack) as i64,
        }
        .max(0);
        let skipped = (due - i64::from(most)).max(0);
        let each = if elapsed > 0.0 { 1.0 / elapsed } else { 0.0 };
        let first = (self.ahead + skipped as f64 + 1.0) * each;
        self.ticks = self.ticks.wrapping_add_signed(skipped);
        self.ahead = due as f64 - behind;
        Due { ticks: (due - skipped) as u32, first, each }
    }

    /// Has the next advance make up so many ticks, or wait for them if they are negative.
    pub fn fall_behind(&mut self, ticks: f64) {
        self.ahead -= ticks.min(Self::LONGEST_UPDATE);
    }

    /// The host's time, in ticks.
    pub fn now(&self) -> f64 {
        self.ticks as f64 - self.ahead
    }

    /// How many ticks before the newest the host's time lies.
    pub fn look_back(&self) -> f32 {
        if self.ahead < f64::from(TICK_SLACK) { 0.0 } else { self.ahead as f32 }
    }
}
