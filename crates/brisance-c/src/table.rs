//! What handles stand for.
//!
//! A handle looks like a pointer, so that C checks its type, but it is a serial number and is never followed.
//! Finding its object takes one lock that no other object shares.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, TryLockError};

use crate::Status;
use crate::status::Outcome;

/// The most objects of one kind.
const PLACES: usize = 1 << 14;

/// Shared by all kinds, so that a handle of the wrong kind misses too.
static NEXT_SERIAL: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Calls the host. Until it returns, this thread waits for no handle, since it may hold that one itself.
pub fn call_back<T>(callback: impl FnOnce() -> T) -> T {
    let outer = IN_CALLBACK.replace(true);
    let result = callback();
    IN_CALLBACK.set(outer);
    result
}

type Place<T> = Option<Box<(usize, T)>>;

pub struct Table<T>([Mutex<Place<T>>; PLACES]);

/// A type of handle.
pub(crate) trait Handle: Sized {
    type State: 'static;
    const NOUN: &'static str;

    fn table() -> &'static Table<Self::State>;
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self([const { Mutex::new(None) }; PLACES])
    }
}

pub(crate) fn insert<H: Handle>(state: H::State) -> Outcome<*mut H> {
    for _ in 0..4 * PLACES {
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        if let Ok(mut place) = H::table().0[serial % PLACES].try_lock()
            && place.is_none()
            && serial != 0
        {
            *place = Some(Box::new((serial, state)));
            return Ok(std::ptr::without_provenance_mut(serial));
        }
    }
    Err(Status::Exhausted.because(format_args!("a {} is over the limit of {PLACES} at once", H::NOUN)))
}

/// The handle's place, which holds its object, and whether a panic has left that half changed.
#[inline]
fn find<H: Handle>(handle: *mut H) -> Outcome<(MutexGuard<'static, Place<H::State>>, bool)> {
    if handle.is_null() {
        return Err(Status::NullPointer.because(format_args!("the {} is null", H::NOUN)));
    }
    let mutex = &H::table().0[handle.addr() % PLACES];
    let locked = match mutex.try_lock() {
        Ok(place) => Ok(place),
        Err(TryLockError::Poisoned(poisoned)) => Err(poisoned),
        Err(TryLockError::WouldBlock) if IN_CALLBACK.get() => {
            return Err(
                Status::Busy.because(format_args!("a callback cannot use a {} that is in use", H::NOUN))
            );
        }
        Err(TryLockError::WouldBlock) => mutex.lock(),
    };
    let is_damaged = locked.is_err();
    let place = locked.unwrap_or_else(|poisoned| poisoned.into_inner());
    match place.as_deref() {
        Some((serial, _)) if *serial == handle.addr() => Ok((place, is_damaged)),
        _ => Err(Status::DeadHandle.because(format_args!("the {} has been destroyed, or is none", H::NOUN))),
    }
}

/// Where several are needed, the world comes first, so that no two threads wait for each other.
#[inline]
pub(crate) fn with<H: Handle, T>(
    handle: *mut H,
    act: impl FnOnce(&mut H::State) -> Outcome<T>,
) -> Outcome<T> {
    let (mut place, is_damaged) = find(handle)?;
    match place.as_deref_mut() {
        Some((_, state)) if !is_damaged => act(state),
        _ => Err(Status::Internal.because(format_args!("an earlier bug has damaged the {}", H::NOUN))),
    }
}

/// Like `free`, it accepts null.
pub(crate) fn remove<H: Handle>(handle: *mut H) -> Outcome {
    if !handle.is_null() {
        let (mut place, _) = find(handle)?;
        H::table().0[handle.addr() % PLACES].clear_poison();
        *place = None;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::call;
    use crate::{Snapshot, brisance_snapshot_destroy};

    #[test]
    fn a_panic_is_an_error_and_leaves_its_handle_fit_only_to_be_destroyed() {
        let Ok(handle) = insert::<Snapshot>(Default::default()) else { panic!("the table is full") };
        assert_eq!(call(|| with(handle, |_| panic!("on purpose"))), Status::Internal);
        assert_eq!(call(|| with(handle, |_| Ok(()))), Status::Internal);
        assert_eq!(brisance_snapshot_destroy(handle), Status::Ok);
    }
}
