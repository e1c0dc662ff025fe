//! The choice of instruction set.

use fearless_simd::Level;

/// An instruction set that this processor has. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct Simd {
    pub(crate) level: Level,
    name: &'static str,
}

impl Simd {
    /// The fastest.
    pub fn auto() -> Self {
        Self::each().last().unwrap_or_else(Self::baseline)
    }

    /// The one that the program was compiled for.
    pub fn baseline() -> Self {
        Self { level: Level::baseline(), name: "baseline" }
    }

    /// All that can run here, slowest first.
    pub fn available() -> Vec<Self> {
        std::iter::once(Self::baseline()).chain(Self::each()).collect()
    }

    /// Looks up `auto`, or the name of one that is [available](Simd::available).
    pub fn from_name(name: &str) -> Option<Self> {
        if name == "auto" {
            Some(Self::auto())
        } else {
            Self::available().into_iter().find(|s| s.name == name)
        }
    }

    /// Such as `baseline`, `sse2`, `sse4.2`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether vectors are compressed in one instruction.
    pub(crate) fn compresses_quickly(self) -> bool {
        matches!(self.name, "avx2" | "avx512")
    }

    fn each() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("sse2", best.as_sse2().map(Level::Sse2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("avx512", best.as_avx512().map(Level::Avx512)),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("neon", best.as_neon().map(Level::Neon))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels = [("native", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { level: level?, name }))
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::auto()
    }
}
