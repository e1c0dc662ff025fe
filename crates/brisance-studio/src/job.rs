//! Work on another thread.

use std::sync::{Arc, mpsc};

/// Asks the window to run a frame.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A result that is being worked out. Dropping it drops the result.
pub(crate) struct Job<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(wake: &Wake, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((sender, receiver), wake) = (mpsc::channel(), wake.clone());
        std::thread::spawn(move || {
            _ = sender.send(work());
            wake();
        });
        Self(receiver)
    }

    /// Waits for it to end.
    pub fn join(self) {
        _ = self.0.recv();
    }

    /// Empties the slot once its job has ended, and gives the result.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        match slot.as_ref()?.0.try_recv() {
            Err(mpsc::TryRecvError::Empty) => None,
            result => slot.take().and(result.ok()),
        }
    }
}
