//! The files that are generated from the model: its JSON Schema, and the manual's tables of keys.
//!
//! A page asks for a table with the lines `<!-- keys: TYPE -->` and `<!-- /keys -->`, where TYPE is a
//! definition of the schema. `TYPE without OTHER` leaves out the keys that both have.

mod tables;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use brisance::formats::native::schema::schema;

use tables::Tables;

const SCHEMA_FILE: &str = "docs/fx.schema.json";
const PAGES: [&str; 2] = ["format.md", "reuse.md"];
const OPENING: &str = "<!-- keys: ";
const CLOSING: &str = "<!-- /keys -->";

pub fn run() -> Result<()> {
    generated()?.into_iter().try_for_each(|(path, text)| Ok(fs::write(path, text)?))
}

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn read(path: &Path) -> Result<String> {
    Ok(fs::read_to_string(path)
        .with_context(|| format!("cannot read {}", path.display()))?
        .replace("\r\n", "\n"))
}

/// Each file as it should be.
fn generated() -> Result<Vec<(PathBuf, String)>> {
    let (schema, path) = (schema(), |page| repository().join("docs").join(page));
    let mut tables = Tables::new(&schema);
    for page in PAGES {
        let (mut section, mut heading) = (String::new(), String::new());
        for line in read(&path(page))?.lines() {
            if line.starts_with("## ") {
                section = anchor(line);
            }
            if line.starts_with("##") {
                heading = anchor(line);
            } else if let Some((name, without)) = request(line) {
                // A type that has several tables is described by its whole section.
                tables.place(name, page, if without.is_some() { &section } else { &heading });
            }
        }
    }
    let mut files = vec![(repository().join(SCHEMA_FILE), format!("{schema:#}\n"))];
    for page in PAGES {
        let (mut text, mut is_generated) = (String::new(), false);
        for line in read(&path(page))?.lines() {
            is_generated &= line != CLOSING;
            if !is_generated {
                text += &format!("{line}\n");
            }
            if let Some((name, without)) = request(line) {
                text +=
                    &tables.table(name, without, page).with_context(|| format!("in the table of {name}"))?;
                is_generated = true;
            }
        }
        anyhow::ensure!(!is_generated, "{page} lacks a `{CLOSING}`");
        files.push((path(page), text));
    }
    Ok(files)
}

/// The type whose table a line asks for, and the one whose keys are left out.
fn request(line: &str) -> Option<(&str, Option<&str>)> {
    let words = line.strip_prefix(OPENING)?.strip_suffix(" -->")?;
    Some(words.split_once(" without ").map_or((words, None), |(name, other)| (name, Some(other))))
}

/// What a link calls a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect()
}
