//! Oolite's `explosions.plist` and `shipdata.plist`, alone or in expansion packs.
//!
//! The files are put in the order in which the game would read them, and their entries merged into catalogs.
//! Each explosion is then an effect of one layer, and each ship an effect with a layer for each of its explosions.

mod catalog;
mod cloud;
mod coerce;
mod explosions;
pub mod limits;
mod lower;
mod packs;
mod plist;
mod recognize;
mod ships;
mod textures;

use brisance_effect::DEFAULT_CAPACITY;

use crate::{Confidence, Context, Dialect, File, Sample, Source};
use catalog::Catalogs;
use explosions::Explosions;
use lower::Builtin;
use packs::Packs;
use textures::Textures;

/// The reader of Oolite's files, with its settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Oolite {
    /// The game's graphics setting to play them at.
    pub detail: Detail,
}

/// The game's detail levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// At most 10 sprites to a cloud. Every ship plays the three built-in explosions, whatever it asks for.
    Minimum,
    /// At most 10 sprites to a cloud. The game's Shaders level is the same.
    Normal,
    /// At most 25 sprites to a cloud.
    #[default]
    Extra,
    /// As many sprites as `count` asks for, which the game never gives.
    Unlimited,
}

impl Detail {
    fn most_sprites(self) -> u32 {
        match self {
            Self::Minimum | Self::Normal => 10,
            Self::Extra => 25,
            Self::Unlimited => DEFAULT_CAPACITY,
        }
    }
}

impl Dialect for Oolite {
    fn name(&self) -> &'static str {
        "oolite"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        recognize::confidence(sample)
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let packs = Packs::survey(files, context);
        let catalogs = Catalogs::read(&packs.scripts, context);
        let mut explosions =
            Explosions::new(&catalogs.explosions, Textures::new(&packs, context), self.detail);
        explosions.add_entries(context);
        ships::add_entries(&catalogs, &mut explosions, context);
    }
}

/// A source that holds one of the explosions that play without the game's data: `oolite-builtin-flash`,
/// `oolite-builtin-slowcloud`, `oolite-builtin-fastspark` or `oolite-default-ship-explosion`.
pub fn builtin_source(name: &str) -> Option<Source> {
    let keys = match Builtin::from_name(name) {
        Some(_) => String::new(),
        None if name == cloud::DEFAULT_NAME => format!("duration = {};", cloud::DEFAULT_SECONDS),
        None => return None,
    };
    Some(Source::memory(format!("<builtin>/{name}.plist"), format!("{{ {name} = {{ {keys} }}; }}")))
}
