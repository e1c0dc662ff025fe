//! How a field is described: its type, default, checks and precision, each by profile.

use std::sync::LazyLock;

use super::check::Rule;
use super::network::Net;
use super::tables;
use crate::torque::Profile;

/// A set of profiles, with a bit for each.
pub type Mask = u8;

pub const TGE: Mask = 1 << Profile::Tge as u8;
pub const T3D: Mask = 1 << Profile::T3d as u8;
pub const T3D4: Mask = 1 << Profile::T3d4 as u8;
pub const TSE: Mask = 1 << Profile::Tse as u8;
/// The engines before Torque 3D, and those from it on.
pub const OLD: Mask = TGE | TSE;
pub const NEW: Mask = T3D | T3D4;
pub const ALL: Mask = OLD | NEW;

/// Entries, each for some profiles.
pub type ByProfile<T> = &'static [(Mask, T)];

/// The entries that apply to a profile, in order.
pub fn applying<T>(entries: ByProfile<T>, profile: Profile) -> impl Iterator<Item = &'static T> {
    entries.iter().filter(move |(mask, _)| mask >> profile as u8 & 1 == 1).map(|(_, entry)| entry)
}

/// The classes that effects are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Particle,
    Emitter,
    NodeData,
    Node,
    Explosion,
    Debris,
    Splash,
    /// A profile or a play list.
    Sound,
    SoundDescription,
}

const NAMES: [(&str, Class); 14] = [
    ("ParticleData", Class::Particle),
    ("ParticleEmitterData", Class::Emitter),
    ("ParticleEmitterNodeData", Class::NodeData),
    ("ParticleEmitterNode", Class::Node),
    ("ExplosionData", Class::Explosion),
    ("DebrisData", Class::Debris),
    ("SplashData", Class::Splash),
    ("SFXProfile", Class::Sound),
    ("SFXPlayList", Class::Sound),
    ("AudioProfile", Class::Sound),
    ("SFXDescription", Class::SoundDescription),
    ("AudioDescription", Class::SoundDescription),
    // What Tribes 2 calls nodes.
    ("ParticleEmissionDummyData", Class::NodeData),
    ("ParticleEmissionDummy", Class::Node),
];

/// The names of one class's fields, grouped by their lengths.
type Directory = Vec<Vec<(&'static str, &'static Field)>>;

/// By class. Fields are looked up for every value that is written or read.
static DIRECTORIES: LazyLock<Vec<Directory>> = LazyLock::new(|| {
    let mut directories = vec![Directory::new(); NAMES.len()];
    for (_, class) in NAMES.into_iter().filter(|(name, class)| class.name() == *name) {
        let directory = &mut directories[class as usize];
        for field in class.fields() {
            for name in field.names() {
                directory.resize(directory.len().max(name.len() + 1), Vec::new());
                directory[name.len()].push((name, field));
            }
        }
    }
    directories
});

impl Class {
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, class)| class)
    }

    /// The class whose name is a slip away.
    pub fn resembling(name: &str) -> Option<Self> {
        Self::from_name(brisance_effect::nearest_name(name, NAMES.map(|(name, _)| name))?)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, class)| *class == self).map_or("", |(name, _)| name)
    }

    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Particle => tables::PARTICLE,
            Self::Emitter => tables::EMITTER,
            Self::NodeData => tables::NODE_DATA,
            Self::Node => tables::NODE,
            Self::Explosion => tables::EXPLOSION,
            Self::Debris => tables::DEBRIS,
            Self::Splash => tables::SPLASH,
            Self::Sound => tables::SOUND,
            Self::SoundDescription => tables::SOUND_DESCRIPTION,
        }
    }

    /// The field that a script means by a name, in any profile.
    pub fn field(self, written: &str) -> Option<&'static Field> {
        let alike = DIRECTORIES[self as usize].get(written.len())?;
        let exact = alike.iter().find(|(name, _)| *name == written);
        let found = exact.or_else(|| alike.iter().find(|(name, _)| name.eq_ignore_ascii_case(written)));
        found.map(|&(_, field)| field)
    }

    /// Whether its table has all of the engine's fields, so that any other is a mistake.
    pub fn is_described_in_full(self) -> bool {
        !matches!(self, Self::Node | Self::Sound | Self::SoundDescription)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    Float,
    Bool,
    /// With this many components.
    Vector(usize),
    /// With this many components that count.
    Color(usize),
    /// One of these words, numbered from 1. 0 is unset.
    Choice(&'static [&'static str]),
    /// Text or a path.
    Text,
    Reference(Class),
    References(Class),
    /// Accepted, and of no consequence for how the effect looks.
    Inert,
    /// Accepted with a warning.
    NotDrawn,
}

impl Type {
    /// The numbers in one value.
    pub fn width(self) -> usize {
        match self {
            Self::Int | Self::Float | Self::Bool | Self::Choice(_) => 1,
            Self::Vector(width) | Self::Color(width) => width,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub kind: Type,
    /// The profiles that have it.
    profiles: Mask,
    /// Whether writing it shows which engine a script is for.
    is_marker: bool,
    lengths: ByProfile<usize>,
    /// The numbers of all its slots in a row, repeated as often as needed. Default: zeros.
    defaults: ByProfile<&'static [f64]>,
    pub rules: ByProfile<Rule>,
    pub net: ByProfile<Net>,
}

pub const fn field(name: &'static str, kind: Type) -> Field {
    let (profiles, is_marker) = (ALL, false);
    Field { name, aliases: &[], kind, profiles, is_marker, lengths: &[], defaults: &[], rules: &[], net: &[] }
}

impl Field {
    pub const fn alias(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn only(self, profiles: Mask) -> Self {
        Self { profiles, ..self }
    }

    /// Like [`Field::only`], for a field that shows a script to be for the first of those profiles.
    pub const fn marker_of(self, profiles: Mask) -> Self {
        Self { profiles, is_marker: true, ..self }
    }

    pub const fn array(self, lengths: ByProfile<usize>) -> Self {
        Self { lengths, ..self }
    }

    pub const fn default(self, defaults: ByProfile<&'static [f64]>) -> Self {
        Self { defaults, ..self }
    }

    pub const fn check(self, rules: ByProfile<Rule>) -> Self {
        Self { rules, ..self }
    }

    pub const fn net(self, net: ByProfile<Net>) -> Self {
        Self { net, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn exists_in(&self, profile: Profile) -> bool {
        self.profiles >> profile as u8 & 1 == 1
    }

    pub fn first_profile(&self) -> Profile {
        Profile::ALL[self.profiles.trailing_zeros() as usize]
    }

    pub fn marks(&self) -> Option<Profile> {
        self.is_marker.then(|| self.first_profile())
    }

    pub fn length(&self, profile: Profile) -> usize {
        applying(self.lengths, profile).next().map_or(1, |length| *length)
    }

    /// Its length in the profile where it is longest, from which a child in another may inherit.
    pub fn greatest_length(&self) -> usize {
        self.lengths.iter().map(|&(_, length)| length).fold(1, usize::max)
    }

    pub fn default_numbers(&self, profile: Profile, index: usize) -> [f64; 4] {
        let Some(numbers) = applying(self.defaults, profile).next() else { return [0.0; 4] };
        std::array::from_fn(|component| numbers[(index * self.kind.width() + component) % numbers.len()])
    }
}
