//! Protection from a host's floating-point settings.

use std::marker::PhantomData;

/// While this lives, the thread rounds to nearest and keeps denormals.
///
/// Games and audio libraries often flush denormals to zero, which would change results.
#[derive(Debug)]
pub struct StandardFloats {
    hosts: u64,
    /// The mode belongs to a thread, so the guard must stay on it.
    thread: PhantomData<*const ()>,
}

impl StandardFloats {
    /// Switches to the standard mode, if the thread is not in it.
    #[must_use = "the host's mode returns when this is dropped"]
    pub fn enter() -> Self {
        let hosts = control::read();
        if hosts & control::DEPARTURES != 0 {
            control::write(hosts & !control::DEPARTURES);
        }
        Self { hosts, thread: PhantomData }
    }
}

impl Drop for StandardFloats {
    fn drop(&mut self) {
        if self.hosts & control::DEPARTURES != 0 {
            control::write(self.hosts);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    /// MXCSR's flush-to-zero, rounding and denormals-are-zero bits.
    pub const DEPARTURES: u64 = 0xe040;

    pub fn read() -> u64 {
        let mut word = 0u32;
        // SAFETY: the instruction writes four bytes, to `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut word, options(nostack, preserves_flags)) };
        word.into()
    }

    pub fn write(word: u64) {
        // SAFETY: the mode written is the one that Rust assumes, or the one that the host had set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(word as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    /// FPCR's flush-to-zero and rounding bits.
    pub const DEPARTURES: u64 = 0b111 << 22;

    pub fn read() -> u64 {
        let word;
        // SAFETY: reading the register has no effect.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nomem, nostack, preserves_flags)) };
        word
    }

    pub fn write(word: u64) {
        // SAFETY: the mode written is the one that Rust assumes, or the one that the host had set.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub const DEPARTURES: u64 = 0;

    pub fn read() -> u64 {
        0
    }

    pub fn write(_: u64) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn a_flushing_host_changes_nothing_and_gets_its_mode_back() {
        let half_of_smallest = || black_box(black_box(f32::MIN_POSITIVE) * black_box(0.5)).to_bits();
        let original = control::read();
        control::write(original | control::DEPARTURES);
        let guard = StandardFloats::enter();
        let guarded = half_of_smallest();
        drop(guard);
        let hosts = half_of_smallest();
        control::write(original);
        assert_eq!((guarded, hosts), (1 << 22, 0));
    }
}
