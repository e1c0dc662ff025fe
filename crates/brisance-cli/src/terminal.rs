//! Output that is safe on a terminal and on a closed pipe.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Outcome;

/// Writes results to standard output. A reader that has left, as `head` does, is no failure.
pub fn print(text: &str) -> Outcome {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes results to standard output as JSON.
pub fn print_json(value: &serde_json::Value) -> Outcome {
    // JSON itself escapes only the controls below a space.
    let mut text = String::new();
    for c in value.to_string().chars() {
        if is_unsafe(c) { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    print(&(text + "\n"))
}

/// Writes a line to standard error, without its colours unless that is a terminal.
pub fn say(line: &str) {
    // There is nowhere left to report a failure.
    _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Characters that steer a terminal, or reorder the text around them.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The user's text, made safe to print.
pub fn harmless(text: &str) -> String {
    text.replace(is_unsafe, "\u{fffd}")
}

/// Like [`harmless`], with the middle of an absurdly long text left out.
pub fn brief(text: &str) -> String {
    const KEPT: usize = 300;
    if text.len() <= 3 * KEPT {
        return harmless(text);
    }
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    harmless(&format!("{}…{}", &text[..head], &text[tail..]))
}

/// `1 effect`, `2 effects`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows in aligned columns. The first `left` columns are flush left, and the rest flush right.
pub fn table(rows: &[Vec<String>], left: usize) -> String {
    const WIDEST: usize = 60;
    let width_of = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<_> = (0..).map_while(width_of).map(|width| width.min(WIDEST)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < left { format!("{:width$}", brief(cell)) } else { format!("{:>width$}", brief(cell)) }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A bar on standard error, if that is a terminal. It vanishes when dropped.
pub fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:40}] {percent}%, {eta} left");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let bar =
        ProgressBar::new(steps).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
