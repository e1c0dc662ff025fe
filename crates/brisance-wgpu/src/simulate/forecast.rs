//! How long a pool can be, given its last report and what has been asked of it since.
//!
//! A frame never waits for the true count, so room is made for a bound on it.

/// The most unreported births from the GPU's own particles that room is made for, unless the pool has more already.
pub const SURGE: u64 = 4_000_000;

/// What may be born in a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inflow {
    /// Asked for by the CPU.
    pub fed: u64,
    /// The most that particles on the GPU ask for in this tick, and that they can ask for once in their lives.
    pub recurring: u64,
    pub standing: u64,
    /// The living that those particles are likely to be.
    pub likely_parents: u64,
    /// The most that all instances together may have.
    pub most_alive: u64,
}

/// Running totals, as they were when a report was asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    fed: u64,
    recurring: u64,
    packings: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    now: Mark,
    /// At the last report: the totals, the pool's length, and its living.
    then: Mark,
    len: u64,
    alive: u64,
    /// The newest tick's.
    inflow: Inflow,
    /// What the CPU asked for both in it and in the one before.
    steady: u64,
    /// The pool is no longer than this.
    longest: u64,
}

impl Forecast {
    pub fn new(alive: usize) -> Self {
        let alive = alive as u64;
        Self { len: alive, alive, longest: alive, ..Self::default() }
    }

    pub fn mark(&self) -> Mark {
        self.now
    }

    pub fn report(&mut self, then: Mark, len: u32, alive: u32) {
        (self.then, self.len, self.alive) = (then, len.into(), alive.into());
    }

    pub fn alive(&self) -> u64 {
        self.alive
    }

    fn unreported_fed(&self) -> u64 {
        self.now.fed.wrapping_sub(self.then.fed)
    }

    /// All that have been alive since the last report, at most.
    pub fn seen(&self) -> u64 {
        let from_gpu =
            self.now.recurring.wrapping_sub(self.then.recurring).saturating_add(self.inflow.standing);
        self.alive + self.unreported_fed() + from_gpu.min(SURGE.max(self.alive))
    }

    /// The most births of the newest tick.
    pub fn births(&self) -> u64 {
        let Inflow { fed, recurring, standing, most_alive, .. } = self.inflow;
        (fed + recurring).saturating_add(standing).min(most_alive)
    }

    pub fn start_tick(&mut self, inflow: Inflow) {
        self.steady = inflow.fed.min(self.inflow.fed);
        self.inflow = Inflow { recurring: inflow.recurring.min(SURGE.max(self.alive)), ..inflow };
        self.now.fed = self.now.fed.wrapping_add(inflow.fed.min(inflow.most_alive));
        self.now.recurring = self.now.recurring.wrapping_add(self.inflow.recurring);
        self.longest = (self.longest + self.births()).min(self.seen() + self.known_dead());
    }

    fn known_dead(&self) -> u64 {
        if self.now.packings == self.then.packings { self.len.saturating_sub(self.alive) } else { 0 }
    }

    pub fn longest(&self) -> u64 {
        self.longest
    }

    /// The longest that it is at the end of this tick, if it is packed first.
    pub fn longest_packed(&self) -> u64 {
        self.longest.min(self.seen()).min(self.inflow.most_alive + self.births())
    }

    /// The room that its living are known to need now, and the room that they will soon if the CPU keeps asking.
    pub fn needed(&self) -> [u64; 2] {
        const SOON: u64 = 16;
        let soon = self.unreported_fed() + SOON * self.steady;
        [self.inflow.fed, soon].map(|births| (self.alive + births).min(self.inflow.most_alive))
    }

    /// A guess at its length, which decides only how many threads are started.
    pub fn likely(&self) -> u64 {
        let from_gpu =
            if self.inflow.likely_parents > 0 { self.alive + self.inflow.likely_parents + 1024 } else { 0 };
        self.longest.min(self.alive + self.known_dead() + self.unreported_fed() + from_gpu)
    }

    /// Whether most of its length is wasted on the dead.
    pub fn is_sparse(&self) -> bool {
        self.known_dead() > self.alive + 1024
    }

    pub fn pack(&mut self) {
        self.longest = self.longest_packed();
        self.now.packings += 1;
    }
}
