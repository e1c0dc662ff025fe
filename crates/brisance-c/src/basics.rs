//! Vectors, text and lists, as C passes them.

use std::ffi::{CStr, c_char};

use crate::Status;
use crate::status::{Outcome, given};

/// A place in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the axes")]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A direction, a velocity or an offset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the axes")]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the axes")]
pub struct Quaternion {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Red, green, blue and straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the channels")]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

macro_rules! like_arrays {
    ($($name:ident [$number:ty; $len:literal] { $($field:ident),* })*) => {$(
        impl From<[$number; $len]> for $name {
            fn from([$($field),*]: [$number; $len]) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$name> for [$number; $len] {
            fn from($name { $($field),* }: $name) -> Self {
                [$($field),*]
            }
        }
    )*};
}

like_arrays! {
    Point [f64; 3] { x, y, z }
    Vector [f32; 3] { x, y, z }
    Quaternion [f32; 4] { x, y, z, w }
    Color [f32; 4] { r, g, b, a }
}

/// Text that the caller passes in. It is read during the call, and not kept.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Default for Text {
    fn default() -> Self {
        Self(std::ptr::null())
    }
}

impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}

impl Text {
    pub(crate) fn optional(&self, name: &str) -> Outcome<Option<&str>> {
        // SAFETY: C's callers promise a string that outlasts the call, and Rust's can only give a static one.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| Status::InvalidArgument.because(format_args!("`{name}` is not UTF-8")))
    }

    pub(crate) fn needed(&self, name: &str) -> Outcome<&str> {
        given(self.optional(name)?, name)
    }
}

/// The caller's list, which may be null if it is empty.
///
/// # Safety
/// Unless it is null, `items` points to `count` of them, which outlast `'a`.
pub(crate) unsafe fn list<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    given((!items.is_null()).then_some(()), name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Status::InvalidArgument.because(format_args!("`{name}` cannot be {count} long")));
    }
    // SAFETY: it is not null, and the rest is the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// The variant that a number from C stands for, counting from 0.
pub(crate) fn choice<T: Copy>(number: u32, variants: &[T], name: &str) -> Outcome<T> {
    let unknown = || Status::InvalidArgument.because(format_args!("`{name}` cannot be {number}"));
    variants.get(number as usize).copied().ok_or_else(unknown)
}

/// Refills a list that C is shown, and returns where it now lies.
#[inline]
pub(crate) fn refill<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> (*const T, usize) {
    list.clear();
    list.extend(items);
    (list.as_ptr(), list.len())
}
