//! Ogre scripts, played and drawn, against what real Ogre does.

mod behaviour;
mod oracle;
mod pictures;
mod recorded;

use std::path::{Path, PathBuf};

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ogre/data").join(path)
}
