//! How calls fail.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Only success is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    /// It did what was asked.
    Ok = 0,
    /// A pointer that is needed was null.
    NullPointer = 1,
    /// A handle is of something that has been destroyed or has ended, or never was.
    DeadHandle = 2,
    /// A number is out of range, or some text is not UTF-8.
    InvalidArgument = 3,
    /// No effect, layer, parameter or asset has that name, or several effects have.
    NotFound = 4,
    /// Errors left no effect at all.
    LoadFailed = 5,
    /// The effect has errors that keep it from playing.
    InvalidEffect = 6,
    /// A callback used a handle that is in use.
    Busy = 7,
    /// There are as many of these as there can be.
    Exhausted = 8,
    /// A bug in Brisance. The handles that the call used can only be destroyed.
    Internal = 9,
}

/// A failure whose message has been left for [`brisance_last_error`].
pub(crate) struct Failure(Status);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

thread_local! {
    static MESSAGE: RefCell<Option<CString>> = const { RefCell::new(None) };
}

impl Status {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        let message = CString::new(message.to_string().replace('\0', "\u{fffd}")).ok();
        // A destructor of the host's may call in after the thread's own have run.
        let _ = MESSAGE.try_with(|last| last.replace(message));
        Failure(self)
    }
}

impl From<brisance::Error> for Failure {
    fn from(error: brisance::Error) -> Self {
        match error {
            brisance::Error::Load { .. } => Status::LoadFailed,
            brisance::Error::Invalid { .. } => Status::InvalidEffect,
            _ => Status::NotFound,
        }
        .because(error)
    }
}

/// Runs the body of a call, so that no panic leaves it.
#[inline]
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Status::Internal.because(format_args!("a bug in Brisance: {}", message.unwrap_or("a panic"))))
    });
    outcome.map_or_else(|failure| failure.0, |()| Status::Ok)
}

#[inline]
pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Status::NullPointer.because(format_args!("`{name}` is null")))
}

/// Writes an answer. Nothing is done to get it if there is nowhere to put it.
#[inline]
pub(crate) fn answer<T>(out: Option<&mut MaybeUninit<T>>, get: impl FnOnce() -> Outcome<T>) -> Outcome {
    let out = given(out, "out")?;
    out.write(get()?);
    Ok(())
}

pub(crate) fn out_of_range(index: usize) -> Failure {
    Status::InvalidArgument.because(format_args!("there is no number {index}"))
}

/// Why this thread's last failed call failed. It is never null, and lasts until another call of this thread fails.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_last_error() -> *const c_char {
    let last = MESSAGE.try_with(|last| last.borrow().as_ref().map(|message| message.as_ptr()));
    last.ok().flatten().unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn brisance_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
