//! The options that say what to load, and how.

use std::path::{Path, PathBuf};

use brisance::effect::limits::TICK;
use brisance::effect::nearest_name;
use brisance::formats::torque::{Profile, Torque};
use brisance::formats::{BUILTIN_PREFIX, Options, nebula, ogre, oolite};
use brisance::{Builtin, Library, Loader, Source, builtin_source};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::report;

#[derive(clap::Args)]
pub struct Sources {
    /// Files, folders, zip or .oxz archives, or names of built-in effects
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,

    /// The project folder in which materials and assets are looked up [default: searched for]
    #[arg(long, value_name = "DIR", help_heading = "Loading")]
    root: Option<PathBuf>,

    /// One more folder or archive to look in; may be repeated
    #[arg(long, value_name = "DIR", help_heading = "Loading")]
    assets: Vec<PathBuf>,

    /// Read files in this dialect, whatever they look like
    #[arg(long, value_name = "NAME", value_parser = dialects(), help_heading = "Loading")]
    dialect: Option<String>,

    /// The simulation's fixed step, such as 0.01 or 1/30 [default: each effect's own]
    #[arg(long, value_name = "SECONDS", value_parser = tick, help_heading = "Loading")]
    tick: Option<f64>,

    /// What a prefix of Nebula2's paths stands for, such as textures=art/hd; may be repeated
    #[arg(long, value_name = "NAME=DIR", value_parser = assign, help_heading = "Loading")]
    nebula_assign: Vec<(String, String)>,

    /// The Ogre to play scripts as
    #[arg(long, value_name = "VERSION", default_value = "classic", help_heading = "Loading")]
    ogre_version: OgreVersion,

    /// The Oolite graphics setting to play explosions at; `unlimited` lifts the cap on `count`
    #[arg(long, value_name = "LEVEL", default_value = "extra", help_heading = "Loading")]
    oolite_detail: OoliteDetail,

    /// The Torque to play scripts as [default: told from their fields]
    #[arg(long, value_name = "NAME", value_parser = torque_profiles(), help_heading = "Loading")]
    torque_profile: Option<Profile>,

    /// Play Torque's values as written, without the rounding and wrapping of its network code
    #[arg(long, help_heading = "Loading")]
    torque_exact: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OgreVersion {
    Classic,
    #[value(name = "14")]
    V14,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OoliteDetail {
    Minimum,
    #[value(alias = "shaders")]
    Normal,
    Extra,
    Unlimited,
}

impl Sources {
    /// Whether no source was given, which only `list` and `studio` allow.
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// The sources as they were written.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.sources.iter().map(|path| path.display().to_string())
    }

    /// The files, folders, archives and built-in effects that they name.
    pub fn list(&self) -> impl Iterator<Item = Source> {
        self.sources.iter().map(source)
    }

    /// A loader with the options, and no sources yet.
    pub fn options(&self) -> Loader {
        let version = match self.ogre_version {
            OgreVersion::Classic => ogre::Version::Classic,
            OgreVersion::V14 => ogre::Version::V14,
        };
        let detail = match self.oolite_detail {
            OoliteDetail::Minimum => oolite::Detail::Minimum,
            OoliteDetail::Normal => oolite::Detail::Normal,
            OoliteDetail::Extra => oolite::Detail::Extra,
            OoliteDetail::Unlimited => oolite::Detail::Unlimited,
        };
        let mut loader = Library::loader()
            .reader(ogre::Ogre { version, ..Default::default() })
            .reader(oolite::Oolite { detail })
            .reader(Torque { profile: self.torque_profile, exact: self.torque_exact });
        let mut assigns = nebula::Assigns::default();
        for (name, folder) in &self.nebula_assign {
            assigns.set(name, folder);
            if Path::new(folder).is_dir() {
                loader = loader.assets(folder);
            }
        }
        loader = loader.reader(nebula::Nebula { assigns });
        loader = self.root.iter().fold(loader, |loader, root| loader.root(root));
        loader = self.assets.iter().fold(loader, |loader, folder| loader.assets(folder));
        loader = self.dialect.iter().fold(loader, |loader, name| loader.dialect(name));
        self.tick.iter().fold(loader, |loader, &tick| loader.tick(tick))
    }

    /// Loads the set, and says which roots were chosen. Its diagnostics are the caller's to print.
    pub fn load(&self) -> Library {
        let library = self.options().sources(self.list()).load_anyway();
        for root in library.found_roots() {
            report::note(&format!("the root is `{}`", root.display()));
        }
        library
    }
}

/// A file or folder goes before a built-in effect of the same name, which is then `builtin:NAME`.
fn source(path: &PathBuf) -> Source {
    let name = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let name = name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name);
    builtin_source(name).unwrap_or_else(|| {
        let builtins = Builtin::ALL.iter().map(|builtin| builtin.name);
        if let Some(near) = nearest_name(name, builtins).filter(|_| !name.is_empty()) {
            report::note(&format!("there is no `{name}`; did you mean the built-in effect `{near}`?"));
        }
        path.into()
    })
}

fn dialects() -> PossibleValuesParser {
    Options::default().readers().map(|reader| reader.name()).collect::<Vec<_>>().into()
}

fn torque_profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.map(Profile::name))
        .map(|name| Profile::from_name(&name).unwrap_or_default())
}

fn assign(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, folder)| (name.into(), folder.into())).ok_or("expected NAME=DIR")
}

fn tick(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let seconds = above.parse::<f64>().and_then(|above| Ok(above / below.parse::<f64>()?));
    let expected = || format!("expected seconds from {} to {}", TICK.start(), TICK.end());
    seconds.ok().filter(|seconds| TICK.contains(seconds)).ok_or_else(expected)
}
