//! The work that framing may do. It is counted, never timed, so every machine chooses the same shot.

/// In [units of a playback's work](crate::render::show::Playback::work): for choosing the times and a
/// first camera, and what is kept back for the last camera.
const PLAYING: u64 = 320_000_000;
const RESERVE: u64 = 160_000_000;
/// The pixels that sprites may fill in all trial pictures, and the share of what is left that one look may use.
const FILLING: f64 = 300e6;
const SHARE: f64 = 1.0 / 3.0;
/// The longer side of a coarse trial picture, in pixels.
const SIDE: u32 = 192;
/// How many times over sprites may fill one picture.
const MOST_LAYERS: f64 = 64.0;

/// What is left.
pub struct Budget {
    playing: u64,
    filling: f64,
    /// Of a coarse trial picture.
    pub side: u32,
}

impl Budget {
    pub fn new() -> Self {
        Self { playing: PLAYING, filling: FILLING, side: SIDE }
    }

    /// For small pictures, which would otherwise cost less than their framing.
    pub fn small() -> Self {
        Self { playing: PLAYING, filling: FILLING / 4.0, side: SIDE / 2 }
    }

    pub fn release_reserve(&mut self) {
        self.playing += RESERVE;
    }

    /// Whether a playback that has done this much may go on.
    pub fn allows(&self, work: u64) -> bool {
        work < self.playing
    }

    pub fn pay_for_playing(&mut self, work: u64) {
        self.playing = self.playing.saturating_sub(work);
    }

    /// How many times over each picture of a look may be filled, given the pixels in all of them.
    pub fn layers(&self, pixels: f64) -> f64 {
        (self.filling * SHARE / pixels).clamp(1.0, MOST_LAYERS)
    }

    pub fn pay_for_filling(&mut self, pixels: f64) {
        self.filling -= pixels;
    }
}
