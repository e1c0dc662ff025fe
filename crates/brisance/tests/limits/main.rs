//! Every limit on what a file may ask for, met under caps on memory and time.

mod assets;
mod caps;
mod effects;
mod files;
mod growth;
mod manual;
mod nebula;
mod ogre;
mod oolite;
mod torque;

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Cursor, Write};
use std::sync::Arc;

use brisance::{Diagnostic, Library, Source};
use caps::within;

/// A TGA image of one grey pixel.
const IMAGE: &[u8] = &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 90, 90, 90];

/// A native file whose effect `fine` has no fault.
const FINE: &str = "format = 1\nfine.layers.a.spawn.burst = 1\n";

fn file(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Source {
    Source::memory(name, bytes)
}

fn load(sources: impl IntoIterator<Item = Source>) -> Library {
    Library::loader().sources(sources).load_anyway()
}

/// Loads files as a folder, in which those that are no scripts are passed over.
fn load_folder<B: AsRef<[u8]> + Send + Sync + 'static>(
    files: impl IntoIterator<Item = (String, B)>,
) -> Library {
    load([Source::host(Arc::new(files.into_iter().collect::<HashMap<_, _>>()), "")])
}

/// Some text for each number below a count, joined.
fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn zip<N: ToString, B: AsRef<[u8]>>(members: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let quickly = zip::write::SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(name.to_string(), quickly).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn mib(bytes: u64) -> String {
    format!("{} MiB", bytes >> 20)
}

#[track_caller]
fn assert_among(diagnostics: &[Diagnostic], limit: impl Display) {
    let words = format!("limit of {limit}");
    let names = |text: &String| text.split(&words).skip(1).any(|after| !after.starts_with(char::is_numeric));
    let found = diagnostics.iter().any(|found| found.help.iter().chain([&found.message]).any(names));
    assert!(
        found,
        "no {words} in {:#?}",
        diagnostics.iter().take(5).map(ToString::to_string).collect::<Vec<_>>()
    );
}

/// Asserts that a reader has named a limit.
#[track_caller]
fn assert_names(library: &Library, limit: impl Display) {
    assert_among(library.reader_diagnostics(), limit);
}

/// Asserts that too, and that the effect `fine` plays all the same.
#[track_caller]
fn assert_contained(library: &Library, limit: impl Display) {
    assert_names(library, limit);
    library.get("fine").unwrap();
}
