//! The option that chooses between the CPU and a GPU.

use brisance::{Backend, World};
use brisance_wgpu::{Gpu, Simulator};

use crate::failure::{Failure, Outcome};
use crate::report;

#[derive(clap::Args)]
pub struct Choice {
    /// What does the work; WGPU_BACKEND and WGPU_ADAPTER_NAME choose among GPUs
    #[arg(long, value_name = "WHERE", default_value = "cpu", help_heading = "Playing")]
    backend: Kind,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// Needs no driver, and gives the same bits on every machine
    Cpu,
    /// Agrees with the CPU within rounding
    Gpu,
}

impl Choice {
    /// Where layers are simulated.
    pub fn placement(&self) -> Backend {
        if self.backend == Kind::Gpu { Backend::Gpu } else { Backend::Cpu }
    }

    /// A simulator, if the GPU was chosen, with its device.
    pub fn simulator(&self, world: &mut World) -> Outcome<Option<(Simulator, Gpu)>> {
        self.open()?.map(|gpu| Ok((Simulator::new(&gpu.device, &gpu.queue, world)?, gpu))).transpose()
    }

    /// Opens the GPU, if it was chosen, and says which it is.
    pub fn open(&self) -> Outcome<Option<Gpu>> {
        if self.backend == Kind::Cpu {
            return Ok(None);
        }
        let gpu =
            Gpu::open().map_err(|error| Failure::Failed(format!("{error}; `--backend cpu` needs none")))?;
        let adapter = gpu.adapter.get_info();
        report::note(&format!("using {}, through {}", adapter.name, adapter.backend));
        Ok(Some(gpu))
    }
}
