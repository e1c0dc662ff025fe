//! Turns what wgpu would panic on into errors.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter;

use crate::Error;
use crate::link::Link;

/// Runs some work, and returns the first of the device's faults in place of its result.
pub fn guarded<T>(link: &Link, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    link.check()?;
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let mut scopes = filters.map(|filter| link.device.push_error_scope(filter));
    let result = work();
    scopes.reverse();
    // Only a browser answers later, and it never panics.
    let faults = scopes.map(|scope| match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(fault) => fault,
        Poll::Pending => None,
    });
    match faults.into_iter().flatten().next() {
        None => result,
        Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
        Some(fault) => link.check().and(Err(Error::Refused(fault.to_string()))),
    }
}
