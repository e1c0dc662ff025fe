//! Ogre's `.particle` and `.material` scripts.

use crate::{Confidence, Context, Dialect, File, Sample};

/// The reader of Ogre scripts, with its settings.
#[derive(Clone, Default)]
pub struct Ogre {}

impl Dialect for Ogre {
    fn name(&self) -> &'static str {
        "ogre"
    }

    fn recognize(&self, _sample: &Sample) -> Confidence {
        Confidence::No
    }

    fn read(&self, _files: &[File], _context: &mut Context) {}
}
