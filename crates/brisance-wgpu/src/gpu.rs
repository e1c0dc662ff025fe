//! A device, for programs that have none of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Stage};

/// An open GPU.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// What the adapter was found with.
    pub instance: wgpu::Instance,
    /// The card and its driver.
    pub adapter: wgpu::Adapter,
    /// With timestamp queries and [`Stage::FEATURES`], as far as the adapter has them.
    pub device: wgpu::Device,
    /// The device's.
    pub queue: wgpu::Queue,
    is_lost: Arc<AtomicBool>,
}

impl Gpu {
    /// Opens the fastest adapter, with its own limits.
    ///
    /// `WGPU_BACKEND`, `WGPU_ADAPTER_NAME`, `WGPU_POWER_PREF` and wgpu's other environment variables are honoured.
    pub fn open() -> Result<Self, Error> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::open_with(wgpu::Instance::new(descriptor), None, None)
    }

    /// The same among an instance's adapters: one that can present to `surface`, and with other limits, if given.
    pub fn open_with(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        limits: Option<wgpu::Limits>,
    ) -> Result<Self, Error> {
        use wgpu::Features;

        let adapter = pollster::block_on(choose(&instance, surface)).map_err(Error::NoAdapter)?;
        let timestamps = Features::TIMESTAMP_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
            | Features::TIMESTAMP_QUERY_INSIDE_PASSES;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & (timestamps | Stage::FEATURES),
            required_limits: limits.unwrap_or_else(|| adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Self { instance, adapter, device, queue, is_lost })
    }

    /// Gives [`Error::Lost`] once the device has reported its loss.
    pub fn check(&self) -> Result<(), Error> {
        if self.is_lost.load(Ordering::Relaxed) { Err(Error::Lost) } else { Ok(()) }
    }
}

/// wgpu's own helper for this panics if no adapter has the name.
async fn choose(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, String> {
    if let Ok(name) = std::env::var("WGPU_ADAPTER_NAME") {
        let suits = |adapter: &wgpu::Adapter| {
            adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())
                && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        };
        let found = instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter().find(suits);
        return found.ok_or_else(|| format!("no adapter is called {name:?}, as WGPU_ADAPTER_NAME asks"));
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        force_fallback_adapter: false,
        compatible_surface: surface,
    };
    instance.request_adapter(&options).await.map_err(|error| error.to_string())
}
