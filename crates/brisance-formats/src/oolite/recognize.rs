//! Which property lists hold explosions or ships.

use super::cloud::KEYS;
use super::plist::{BINARY_MAGIC, Pair, Plist};
use crate::{Confidence, File, Sample, Text};

/// What a file's entries are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Explosions,
    Ships,
    Overrides,
}

/// Keys that only a ship has.
const SHIP_KEYS: [&str; 4] = ["explosion_type", "like_ship", "max_flight_speed", "roles"];

/// The game's other files, some of which have keys like an explosion's or a ship's.
const OTHER_FILES: [&str; 12] = [
    "demoships",
    "descriptions",
    "effectdata",
    "equipment",
    "gui-settings",
    "hud",
    "hud-small",
    "manifest",
    "material-defaults",
    "missiontext",
    "planetinfo",
    "screenbackgrounds",
];

impl Role {
    /// The role of a file that has one of the names that the game looks for.
    pub fn by_name(file: &File) -> Option<Self> {
        let roles = [
            ("explosions", Self::Explosions),
            ("shipdata", Self::Ships),
            ("shipdata-overrides", Self::Overrides),
        ];
        roles.into_iter().find(|(stem, _)| is_called(file, stem)).map(|(_, role)| role)
    }

    /// The role that the entries' keys show.
    pub fn by_content(entries: &[Pair]) -> Option<Self> {
        let keys = || entries.iter().filter_map(Pair::keys).flatten().map(|pair| pair.key.as_str());
        if keys().any(|key| SHIP_KEYS.contains(&key)) {
            return Some(Self::Ships);
        }
        let dictionaries = entries.iter().filter_map(Pair::keys).count();
        let is_mostly = |part: usize, whole: usize| 2 * part >= whole;
        let fits = is_mostly(dictionaries, entries.len())
            && is_mostly(keys().filter(|key| KEYS.contains(key)).count(), keys().count());
        (fits && dictionaries > 0).then_some(Self::Explosions)
    }
}

fn is_called(file: &File, stem: &str) -> bool {
    file.has_extension("plist")
        && file.file_name().rsplit_once('.').is_some_and(|(own, _)| own.eq_ignore_ascii_case(stem))
}

pub fn confidence(&Sample { file, head, text }: &Sample) -> Confidence {
    if Role::by_name(file).is_some() {
        return Confidence::ByContent;
    }
    let (is_binary, is_plist) = (head.starts_with(BINARY_MAGIC), file.has_extension("plist"));
    let has_key = KEYS.iter().chain(&SHIP_KEYS).any(|key| mentions(text, key));
    if OTHER_FILES.iter().any(|stem| is_called(file, stem)) || !(is_binary || is_plist || has_key) {
        return Confidence::No;
    }
    let plist = match is_binary {
        true => Plist::from_binary(file).unwrap_or_default(),
        false => Plist::from_text(&Text::new("", text)),
    };
    let is_blank = head.trim_ascii().is_empty();
    match (Role::by_content(&plist.entries), plist.has_errors()) {
        (Some(_), false) => Confidence::ByContent,
        (Some(_), true) => Confidence::ByName,
        (None, true) if is_plist && (has_key || is_binary || is_blank) => Confidence::ByName,
        _ => Confidence::No,
    }
}

/// Whether a word stands as a key somewhere, in OpenStep or in XML.
fn mentions(text: &str, key: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), key).any(|start| {
        let after = &text[start + key.len()..];
        after.starts_with("</key>") || after.trim_start_matches(['"', ' ', '\t']).starts_with('=')
    })
}
