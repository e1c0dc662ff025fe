//! Samples in memory: what decoders make and mixers read.

/// A recording with one or two channels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    /// Samples of each channel in a second.
    pub rate: u32,
    /// Whether left and right samples alternate. Otherwise there is one channel.
    pub is_stereo: bool,
    /// From -1 to 1.
    pub samples: Vec<f32>,
}

impl Audio {
    /// The number of samples in each channel.
    pub fn frames(&self) -> usize {
        self.samples.len() >> usize::from(self.is_stereo)
    }

    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate.max(1))
    }

    /// The left and the right sample at an index. Past the end there is silence.
    pub fn frame(&self, index: usize) -> [f32; 2] {
        if self.is_stereo {
            self.samples.as_chunks().0.get(index).copied().unwrap_or_default()
        } else {
            [self.samples.get(index).copied().unwrap_or_default(); 2]
        }
    }
}
