//! The gallery's HTML. Whatever comes from a file or a user goes through [`text`].

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use brisance_effect::IndexMap;
use brisance_formats::{Diagnostic, Entry, Location};

use super::Gallery;
use crate::Library;
use crate::render::Error;

/// A card lists so many diagnostics, and each quotes so many bytes. Since many effects may share one fault,
/// the page would otherwise grow faster than its sources.
const LISTED: usize = 8;
const QUOTED: usize = 400;

pub enum Picture {
    Drawn { animation: String, still: String, remark: Option<&'static str> },
    Undrawn(Error),
    Unplayable,
}

pub struct Card<'a> {
    pub entry: &'a Entry,
    pub picture: Picture,
}

pub struct Page<'a> {
    pub gallery: &'a Gallery,
    pub library: &'a Library,
    pub cards: &'a [Card<'a>],
    pub diagnostics: &'a [Diagnostic],
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (title, [width, height]) = (text(&self.gallery.title), self.gallery.view.size);
        let (version, style) = (env!("CARGO_PKG_VERSION"), include_str!("page.css"));
        let (effects, faults) = (counted(self.cards.len(), "effect"), tally(self.diagnostics));
        let faults =
            if faults.is_empty() { faults } else { format!(r##" · <a href="#diagnostics">{faults}</a>"##) };
        write!(
            f,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Brisance {version}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ --width: {width}px; --shape: {width} / {height}; }}
{style}</style>
<header>
<h1>{title}</h1>
<p><output id="count"></output>{effects}{faults}</p>
<input id="search" type="search" placeholder="Search names, files and diagnostics" aria-label="Search" autofocus>
<select id="filter" aria-label="Show">
<option value="">All effects</option><option value="warning error">With diagnostics</option>
<option value="error">With errors</option><option value="clean">Clean</option>
</select>
</header>
<main>
"#
        )?;
        let places = self.cards.iter().map(|card| &card.entry.definition);
        let folder = common_folder(
            places.chain(self.diagnostics.iter().map(|found| &found.location)).map(Location::file),
        );
        self.cards.iter().try_for_each(|card| self.card(f, card, folder))?;
        writeln!(f, "</main>\n<p id=\"none\" hidden>No effect matches.</p>")?;
        self.all_diagnostics(f, folder)?;
        writeln!(f, "<script type=\"module\">\n{}</script>\n</html>", include_str!("search.js"))
    }
}

impl Page<'_> {
    fn card(&self, f: &mut Formatter, Card { entry, picture }: &Card, folder: &str) -> fmt::Result {
        let (found, has_more) = self.library.first_diagnostics_in(entry, LISTED);
        let state = match picture {
            Picture::Drawn { .. } => state(&found),
            _ => "error",
        };
        writeln!(f, r#"<article data-state="{state}">"#)?;
        match picture {
            Picture::Drawn { animation, still, remark } => {
                let (animation, still, [width, height]) =
                    (text(animation), text(still), self.gallery.view.size);
                let caption =
                    remark.map(|remark| format!("<figcaption>{remark}</figcaption>")).unwrap_or_default();
                writeln!(
                    f,
                    r#"<figure><picture><source srcset="{still}" media="(prefers-reduced-motion)"><img src="{animation}" alt="" width="{width}" height="{height}" loading="lazy"></picture>{caption}</figure>"#
                )
            }
            Picture::Undrawn(error) => {
                writeln!(
                    f,
                    "<figure><figcaption>No preview: {}</figcaption></figure>",
                    text(&error.to_string())
                )
            }
            Picture::Unplayable => {
                writeln!(f, "<figure><figcaption>Its errors keep it from playing</figcaption></figure>")
            }
        }?;
        let (name, kind, dialect) = (text(&entry.written_name), text(entry.kind), text(entry.dialect));
        // A namesake's full name has its file in it already.
        let origin = if entry.name == entry.written_name {
            place(&entry.definition, folder)
        } else {
            format!("{}, line {}", text(&entry.name), entry.definition.line())
        };
        writeln!(f, "<h2>{name}</h2>\n<p>{dialect} · {kind}</p>")?;
        writeln!(f, r#"<p title="{origin}"><bdi>{origin}</bdi></p>"#)?;
        if !found.is_empty() {
            let more = if has_more { r##" <a href="#diagnostics">and more</a>"## } else { "" };
            writeln!(f, "<details><summary>{}{more}</summary>", tally(&found))?;
            list(f, &found, folder)?;
            writeln!(f, "</details>")?;
        }
        writeln!(f, "</article>")
    }

    /// File by file, with those that belong to no effect.
    fn all_diagnostics(&self, f: &mut Formatter, folder: &str) -> fmt::Result {
        if self.diagnostics.is_empty() {
            return Ok(());
        }
        let mut files = IndexMap::<_, Vec<_>>::new();
        for found in self.diagnostics {
            files.entry(found.location.file()).or_default().push(found.clone());
        }
        writeln!(f, "<section id=\"diagnostics\">\n<h2>Diagnostics by file</h2>")?;
        for (file, found) in files {
            let (state, file) = (state(&found), text(&file[folder.len()..]));
            writeln!(
                f,
                r#"<details data-state="{state}"><summary><bdi>{file}</bdi> {}</summary>"#,
                tally(&found)
            )?;
            list(f, &found, folder)?;
            writeln!(f, "</details>")?;
        }
        writeln!(f, "</section>")
    }
}

fn list(f: &mut Formatter, diagnostics: &[Diagnostic], folder: &str) -> fmt::Result {
    write!(f, "<ul>")?;
    for Diagnostic { severity, code, message, help, location, repeats } in diagnostics {
        write!(f, r#"<li class="{}"><b>{}</b> {}"#, severity.name(), text(code), quote(message))?;
        let others = match repeats.len() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other place")),
        };
        write!(f, "<p>{}{others}</p>", place(location, folder))?;
        if !location.text().as_str().is_empty() {
            write!(f, "<pre>{}</pre>", quote(excerpt(location)))?;
        }
        if let Some(help) = help {
            write!(f, "<p>{}</p>", quote(help))?;
        }
        writeln!(f, "</li>")?;
    }
    write!(f, "</ul>")
}

/// A place's line; or, in a very long one, from the place on.
fn excerpt(at: &Location) -> &str {
    let line = at.text().line_span(at.line());
    let start = if line.len() > QUOTED { at.span().start.min(line.end) } else { line.start };
    at.text().as_str()[start..line.end].trim()
}

fn place(at: &Location, folder: &str) -> String {
    let file = text(at.file().strip_prefix(folder).unwrap_or(at.file()));
    if at.text().as_str().is_empty() { file.into() } else { format!("{file}:{}", at.line()) }
}

/// It is left out of the page, which may be published: it says nothing of the effects, and may name a home folder.
fn common_folder<'a>(files: impl Iterator<Item = &'a str>) -> &'a str {
    let folder_of = |path: &'a str| &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)];
    let shared = |folder: &'a str, other: &'a str| {
        let alike = folder.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        folder_of(&folder[..folder.floor_char_boundary(alike)])
    };
    files.map(folder_of).reduce(shared).unwrap_or_default()
}

fn state(diagnostics: &[Diagnostic]) -> &'static str {
    match diagnostics {
        [] => "clean",
        _ if diagnostics.iter().any(Diagnostic::is_error) => "error",
        _ => "warning",
    }
}

fn tally(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|found| found.is_error()).count();
    let counts = [(errors, "error"), (diagnostics.len() - errors, "warning")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    let badges: Vec<_> = counts
        .map(|(count, noun)| format!(r#"<span class="{noun}">{}</span>"#, counted(count, noun)))
        .collect();
    badges.join(", ")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Safe within an element, and within a quoted attribute.
fn text(raw: &str) -> Cow<'_, str> {
    html_escape::encode_quoted_attribute(raw)
}

fn quote(raw: &str) -> String {
    let kept = &raw[..raw.floor_char_boundary(QUOTED)];
    format!("{}{}", text(kept), if kept.len() < raw.len() { "…" } else { "" })
}
