//! Which engine a set of scripts is written for.

use std::collections::HashMap;

use super::data::Class;
use super::script::Script;
use super::script::lexer::{Kind, Token};
use crate::File;

/// A family of Torque engines, which differ in their fields, defaults and limits. Of several that a set of
/// scripts shows signs of, the last is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Profile {
    /// Torque Game Engine, Torque Shader Engine, Tribes 2, Marble Blast and Blockland.
    #[default]
    Tge,
    /// Torque 3D 1.1 to 3.10.
    T3d,
    /// Torque 3D 4.
    T3d4,
    /// [`Profile::Tge`] with the enhanced emitters.
    Tse,
}

impl Profile {
    /// Every profile.
    pub const ALL: [Self; 4] = [Self::Tge, Self::T3d, Self::T3d4, Self::Tse];

    /// `tge`, `t3d`, `t3d4` or `tse`.
    pub fn name(self) -> &'static str {
        ["tge", "t3d", "t3d4", "tse"][self as usize]
    }

    /// The profile with that [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|profile| profile.name() == name)
    }

    pub(super) fn is_3d(self) -> bool {
        matches!(self, Self::T3d | Self::T3d4)
    }
}

/// The profile that a script's fields, or its name, call for.
pub fn marker_in<'a>(file: &File, tokens: impl Iterator<Item = Token<'a>>) -> Option<Profile> {
    let mut marker = file.has_extension("tscript").then_some(Profile::T3d4);
    let (mut recent, mut class) = ([(Kind::End, ""); 4], None);
    for token in tokens {
        recent = [recent[1], recent[2], recent[3], (token.kind, token.text)];
        let sign = match recent {
            [_, (_, "datablock" | "new" | "singleton"), (Kind::Word, name), (_, "(")] => {
                class = Class::from_name(name);
                None
            }
            [_, (_, "{" | ";"), (Kind::Word, name), (_, "=" | "[")] if name.ends_with("Asset") => {
                Some(Profile::T3d4)
            }
            [_, (_, "{" | ";" | "."), (Kind::Word, name), (_, "=" | "[")] => {
                class.and_then(|class| class.field(name)?.marks())
            }
            [(_, name), (_, "["), (Kind::Number, "1" | "2" | "3"), (_, "]")]
                if class == Some(Class::Emitter) =>
            {
                name.eq_ignore_ascii_case("particles").then_some(Profile::Tse)
            }
            _ => None,
        };
        marker = marker.max(sign);
    }
    marker
}

/// The choice of a profile for a load.
pub struct Profiles {
    chosen: Option<Profile>,
    /// The signs in each folder at the top of a root.
    folders: HashMap<String, Profile>,
    whole: Option<Profile>,
    has_3d: bool,
}

impl Profiles {
    pub fn new(chosen: Option<Profile>) -> Self {
        Self { chosen, folders: HashMap::new(), whole: None, has_3d: false }
    }

    /// Takes account of a script of the set.
    pub fn notice(&mut self, script: &Script) {
        if self.chosen.is_none()
            && let Some(marker) = script.marker
        {
            let folder = self.folders.entry(top_folder(&script.file).into()).or_default();
            *folder = marker.max(*folder);
            self.whole = self.whole.max(Some(marker));
            self.has_3d |= marker.is_3d();
        }
    }

    /// Whether nothing has decided the profile yet.
    pub fn is_open(&self) -> bool {
        self.chosen.or(self.whole).is_none()
    }

    pub fn assume(&mut self, profile: Option<Profile>) {
        self.chosen = profile;
    }

    /// A set has one profile, unless no one engine has all its fields. Then each top folder is a game.
    pub fn of(&self, file: &File) -> Profile {
        let detected = match self.whole {
            Some(Profile::Tse) if self.has_3d => self.folders.get(top_folder(file)).copied(),
            whole => whole,
        };
        self.chosen.or(detected).unwrap_or_default()
    }
}

/// The start of a file's name, up to and with the first folder below its root.
fn top_folder(file: &File) -> &str {
    let below = file.path().find('/').map_or(file.path().len(), |end| file.path().len() - end);
    file.name().get(..file.name().len().saturating_sub(below)).unwrap_or_default()
}
