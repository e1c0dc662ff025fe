//! What a file said: a tree of nodes, each with the settings that were given to it, and where.

use super::commands::{Class, Key};
use crate::{Diagnostic, Location};

/// Somewhere in a text or a binary file.
#[derive(Clone, Debug)]
pub struct Place {
    pub location: Location,
    /// A binary file has no lines to show, so messages name the byte.
    pub byte: Option<usize>,
}

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        Self { location, byte: None }
    }
}

impl Place {
    pub fn error(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.location.clone(), self.locate(message.into()))
    }

    pub fn warning(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(code, self.location.clone(), self.locate(message.into()))
    }

    fn locate(&self, message: String) -> String {
        match self.byte {
            Some(byte) => format!("at byte {byte}: {message}"),
            None => message,
        }
    }
}

pub struct Scene {
    /// The root, and then every other node, each after its parent.
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub name: String,
    pub class: Class,
    pub parent: Option<usize>,
    pub at: Place,
    /// In the order written. A setting that a later one replaces is gone.
    pub settings: Vec<Setting>,
}

/// A command whose arguments were of the right kinds.
pub struct Setting {
    pub key: Key,
    /// Its numbers, integers and booleans, which are all finite.
    pub numbers: Vec<f32>,
    pub strings: Vec<String>,
    pub at: Place,
}

impl Setting {
    fn slot(&self) -> Option<&str> {
        self.key.has_slot().then(|| self.strings[0].as_str())
    }
}

impl Node {
    pub fn set(&mut self, setting: Setting) {
        self.settings.retain(|old| (old.key, old.slot()) != (setting.key, setting.slot()));
        self.settings.push(setting);
    }

    pub fn setting(&self, key: Key) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key == key)
    }

    /// The setting of one of the shader's parameters.
    pub fn slot(&self, key: Key, slot: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key == key && setting.slot() == Some(slot))
    }

    pub fn number(&self, key: Key) -> f32 {
        self.setting(key).map_or(key.default(self.class), |setting| setting.numbers[0])
    }

    pub fn flag(&self, key: Key) -> bool {
        self.number(key) != 0.0
    }

    /// Where something was set, or else where the node was made.
    pub fn place(&self, key: Key) -> &Place {
        self.setting(key).map_or(&self.at, |setting| &setting.at)
    }
}
