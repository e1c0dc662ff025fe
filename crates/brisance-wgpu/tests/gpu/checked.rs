//! A device whose every complaint fails the test.

use std::cell::RefCell;
use std::ops::Deref;

use brisance_wgpu::{Gpu, wgpu};

thread_local! {
    /// Validation runs on the thread that calls, which is the test's own.
    static COMPLAINTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn || metadata.target() == "wgpu_hal::vulkan::instance"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let text = record.args().to_string();
            // wgpu only mentions it in passing if the validation layers are not installed.
            let is_complaint = record.level() <= log::Level::Warn || text.contains("VALIDATION requested");
            // Layers from before 2023 do not know the number by which debug information names WGSL. And the
            // list of objects that follows a message is logged by itself.
            if is_complaint
                && !text.contains("Invalid source language operand: 10")
                && !text.starts_with("\tobjects:")
            {
                COMPLAINTS.with_borrow_mut(|complaints| complaints.push(text));
            }
        }
    }

    fn flush(&self) {}
}

/// Fails the test, as it is dropped, if anything has logged a warning or an error.
pub struct Checked(Gpu);

impl Checked {
    /// Forgets those so far, which the test has provoked.
    pub fn excuse_complaints(&self) {
        COMPLAINTS.take();
    }
}

impl Deref for Checked {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        &self.0
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            let complaints = COMPLAINTS.take();
            assert!(complaints.is_empty(), "validation failed:\n{}", complaints.join("\n"));
        }
    }
}

/// A fresh device, on Vulkan unless `WGPU_BACKEND` says otherwise, with the validation layers on.
pub fn gpu() -> Checked {
    gpu_with(None)
}

/// The same, with other limits than the adapter's.
pub fn gpu_with(limits: impl Into<Option<wgpu::Limits>>) -> Checked {
    open(wgpu::Backends::VULKAN.with_env(), limits.into())
}

pub fn open(backends: wgpu::Backends, limits: Option<wgpu::Limits>) -> Checked {
    // Only the first test's call takes effect.
    _ = log::set_logger(&Listener);
    log::set_max_level(log::LevelFilter::Debug);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::VALIDATION
            | wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL
            | wgpu::InstanceFlags::DEBUG,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    Checked(Gpu::open_with(instance, None, limits).unwrap())
}
