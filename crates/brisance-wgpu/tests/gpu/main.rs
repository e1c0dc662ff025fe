//! Tests that need a GPU: `cargo test -p brisance-wgpu --test gpu`. Mesa's software Vulkan will do.

mod builtins;
mod checked;
mod compare;
mod costs;
mod features;
mod host;
mod hosts;
mod pictures;
mod samples;
mod shots;
mod simulation;
#[path = "../../../brisance-raster/tests/it/stage.rs"]
mod sketch;

use checked::{gpu, gpu_with};
