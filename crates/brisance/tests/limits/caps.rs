//! Caps on a test's memory, stack and time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// This tells a hang from a slow machine, and nothing finer.
const PATIENCE: Duration = Duration::from_secs(300);
/// What the main thread has on Windows.
const STACK_BYTES: usize = 1 << 20;
/// No thread is given more, so that a failing test ends the run rather than the machine.
const HARD_CAP: isize = 2_000_000_000;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Capped;

#[global_allocator]
static ALLOCATOR: Capped = Capped;

/// Counts a change in what this thread holds, and makes it if it is within the cap.
fn counted(change: isize, make: impl FnOnce() -> *mut u8) -> *mut u8 {
    let held = HELD.get().saturating_add(change);
    if held > HARD_CAP {
        return std::ptr::null_mut();
    }
    HELD.set(held);
    PEAK.set(PEAK.get().max(held));
    make()
}

// SAFETY: every request is passed to the system's allocator unchanged, or refused with a null pointer.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        counted(layout.size() as isize, || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        counted(layout.size() as isize, || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above, and the block came from the system's allocator.
        counted(size as isize - layout.size() as isize, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: likewise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The most bytes that some work holds at once. It fails if it hangs.
pub fn peak_of(work: impl FnOnce() + Send + 'static) -> usize {
    let (sender, receiver) = channel();
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let thread = std::thread::Builder::new().name(name).stack_size(STACK_BYTES).spawn(move || {
        work();
        sender.send(PEAK.get() as usize).unwrap();
    });
    match receiver.recv_timeout(PATIENCE) {
        Ok(peak) => peak,
        Err(RecvTimeoutError::Timeout) => panic!("it has not ended in {PATIENCE:?}"),
        Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(thread.unwrap().join().unwrap_err()),
    }
}

/// Runs a test that may hold some MiB at once, its input included.
#[track_caller]
pub fn within(mib: usize, test: impl FnOnce() + Send + 'static) {
    let held = peak_of(test).div_ceil(1 << 20);
    assert!(held <= mib, "it held {held} MiB");
}
