//! The window, and why there may be none.

use std::sync::Arc;

use brisance_wgpu::Stage;
use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::WgpuSetup;

use crate::{Studio, Workspace};

/// Why the studio could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No window can be opened.
    #[error("the studio needs a display, and found none")]
    NoDisplay,
    /// Nothing can draw in it.
    #[error("the studio needs a GPU, and found none that it can use ({0})")]
    NoGpu(String),
    /// The window failed in some other way.
    #[error("the studio's window failed: {0}")]
    Window(String),
}

/// Shows a workspace in a window, until that is closed. Call it on the main thread.
pub fn run(workspace: Workspace) -> Result<(), Error> {
    let viewport = ViewportBuilder::default()
        .with_app_id("brisance")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([1000.0, 560.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        let usual = setup.device_descriptor.clone();
        setup.device_descriptor = Arc::new(move |adapter| {
            let mut descriptor = usual(adapter);
            descriptor.required_features |= adapter.features() & Stage::FEATURES;
            descriptor
        });
    }
    let create: eframe::AppCreator = Box::new(|context| Ok(Box::new(Studio::new(context, workspace))));
    eframe::run_native("Brisance Studio", options, create).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => Error::NoDisplay,
        eframe::Error::Wgpu(error) => Error::NoGpu(error.to_string().trim_end_matches(": {}").into()),
        other => Error::Window(other.to_string()),
    })
}
