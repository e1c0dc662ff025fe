//! What the host has chosen for an instance, and what else its ticks and frames seldom read.

/// Kept beside the instances, so that it takes no room in their passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub tag: u64,
    pub time_scale: f64,
    /// Seconds that a cold instance has to make up, or to wait if they are negative.
    pub head_start: Option<f64>,
    /// The last tick whose sounds are not heard, if that is after the warm-up.
    pub quiet_until: u64,
    /// A bit for each parameter that the host has set. The last stands for all from there on.
    pub given_params: u64,
    pub group: u32,
    pub mask: u32,
    /// In the host's units.
    pub cull_distance: f32,
    pub importance: f32,
    /// The share of its births that the budget allows.
    pub ration: f32,
    pub is_paused: bool,
    pub keep: bool,
    pub is_finished: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tag: 0,
            time_scale: 1.0,
            head_start: None,
            quiet_until: 0,
            given_params: 0,
            group: 0,
            mask: u32::MAX,
            cull_distance: f32::INFINITY,
            importance: 1.0,
            ration: 1.0,
            is_paused: false,
            keep: false,
            is_finished: false,
        }
    }
}

impl Options {
    /// How fast the instance's clock runs, given its group's time scale.
    pub fn pace(&self, group_scale: f64) -> f64 {
        if self.is_paused { 0.0 } else { self.time_scale * group_scale }
    }

    pub fn param_bit(index: usize) -> u64 {
        1 << index.min(63)
    }
}
