//! Torque's effect datablocks, in TorqueScript.
//!
//! Scripts are parsed (`script`) and their top level is run (`run`), which records what was said about each
//! object. From that, `data` works out typed values by the engine's rules, and `lower` builds the effects.

mod data;
pub mod limits;
mod lower;
mod paths;
mod profile;
mod recognize;
mod run;
mod script;
#[cfg(test)]
mod tests;

pub use profile::Profile;

use crate::{Confidence, Context, Dialect, File, Sample};
use data::Store;
use lower::Lowering;
use profile::Profiles;
use run::Machine;

/// The reader of Torque scripts, with its settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Torque {
    /// Whose behaviour to follow. Default: told from the fields that the scripts use.
    pub profile: Option<Profile>,
    /// Plays values as they are written, rather than rounded and wrapped as the game's network code has them.
    pub exact: bool,
}

impl Dialect for Torque {
    fn name(&self) -> &'static str {
        "torque"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        recognize::confidence(sample)
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let mut machine = Machine::new(files, Profiles::new(self.profile), context);
        machine.run_set();
        Lowering::new(machine, Store::new(self.exact)).add_all();
    }
}
