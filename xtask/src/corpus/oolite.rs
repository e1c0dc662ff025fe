//! Oolite's own explosions and ships, at every detail level.

use anyhow::Result;
use brisance::formats::oolite::{Detail, Oolite};
use brisance::{Entry, Library};

use super::{Arguments, Report, project};

const GAME: &str = "corpus/oolite/OoliteProject-oolite";

/// What some of the game's ships play.
const LISTS: [(&str, &[&str]); 5] = [
    ("asteroid", &["oolite-default-asteroid-explosion"]),
    ("barrel", &["oolite-builtin-slowcloud", "oolite-builtin-fastspark"]),
    ("missile", &["oolite-builtin-slowcloud", "oolite-builtin-fastspark", "oolite-builtin-flash"]),
    ("cobra3-player", &["oolite-default-ship-explosion", "oolite-builtin-flash"]),
    ("wreckage-chunk", &["oolite-wreckage-chunk-explosion"]),
];

pub fn check(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let levels = [
        (Detail::Extra, "oolite extra"),
        (Detail::Normal, "oolite normal"),
        (Detail::Minimum, "oolite minimum"),
    ];
    for (detail, label) in levels {
        for folder in arguments.shared.projects("oolite")? {
            // A file of overrides gives no effect of its own.
            project::check(
                label,
                Library::loader().reader(Oolite { detail }),
                &folder,
                None,
                arguments,
                report,
            )?;
        }
    }

    let game = Library::load(arguments.shared.folder.join(GAME))?;
    let mut expect = |subject: &str, found: String, expected: String| {
        let fault = (found != expected).then(|| format!("found {found}, expected {expected}"));
        report.add("oolite: the game's data is read as the game reads it", subject, fault);
    };
    // The other 81 of the 194 entries of shipdata.plist are templates.
    for (kind, count) in [("explosion", 10), ("ship", 113)] {
        let is_of_kind = |entry: &&Entry| entry.kind == kind;
        expect(kind, game.entries().iter().filter(is_of_kind).count().to_string(), count.to_string());
    }
    for (ship, list) in LISTS {
        expect(ship, format!("{:?}", game.get(ship)?.layers.keys()), format!("{list:?}"));
    }
    let codes: Vec<_> = game.diagnostics().iter().map(|found| found.code).collect();
    expect("diagnostics", codes.join(" "), "unknown-explosion".into());
    Ok(())
}
