//! The forms of a `.n2` file, which differ only in how a command is spelt. None is ever executed.

mod arguments;
mod binary;
mod builder;
mod calls;
mod cursor;
mod tcl;

use super::commands::Class;
use super::scene::{Place, Scene};
use crate::allowance::Allowance;
use crate::{Confidence, Context, Diagnostic, File, Location, Sample, Text, limits};
use builder::Builder;
use calls::Language;

/// The engine looks for the header in fewer, but a longer opening comment does no harm.
const HEADER_BYTES: usize = 4096;

pub fn confidence(sample: &Sample) -> Confidence {
    let makes_emitter = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        words.next() == Some("new") && words.next().is_some_and(|class| Class::named(class).emits())
    };
    let is_header = |line: &str| {
        line.starts_with(['#', '-']) && tag(line, "parser").is_some() && tag(line, "class").is_some()
    };
    if sample.head.starts_with(binary::MAGIC)
        || head(sample.text).lines().map(str::trim_start).any(is_header)
        || (sample.text.contains(Class::First.name()) && sample.text.lines().any(makes_emitter))
    {
        Confidence::ByContent
    } else if sample.file.has_extension("n2") {
        Confidence::ByName
    } else {
        Confidence::No
    }
}

/// A file's whole extent, and its nodes unless an error kept them from being read.
pub fn read(
    file: &File,
    name: &str,
    allowance: &Allowance,
    context: &mut Context,
) -> (Location, Option<Scene>) {
    let nowhere = Location::of_file(file.name());
    // An empty file counts as a binary one that was cut short.
    let is_binary = file.head(binary::MAGIC.len() as u64).is_ok_and(|head| binary::MAGIC.starts_with(&head));
    let (extent, scene) = if is_binary {
        let bytes = allowance.read(file, limits::SCRIPT_BYTES).map_err(|error| error.diagnose(file.name()));
        (nowhere, bytes.and_then(|bytes| binary::read(&bytes, file.name(), name, context)))
    } else {
        let Some(text) = context.text(file) else { return (nowhere, None) };
        (text.at(0..text.as_str().len()), read_text(&text, name, context))
    };
    (extent, scene.map_err(|error| context.report(error)).ok())
}

fn read_text(text: &Text, name: &str, context: &mut Context) -> Result<Scene, Diagnostic> {
    let header = head(text.as_str());
    let (parser, class) = (tag(header, "parser"), tag(header, "class"));
    let top = Place::from(text.at(text.line_span(header.find("$parser:").map_or(1, |at| text.line_of(at)))));
    if parser.is_none() || class.is_none() {
        let warning = top.warning("missing-header", "the file has no header, so Nebula2 would refuse it");
        context.report(warning.with_help("start it with `# $parser:ntclserver$ $class:ntransformnode$`"));
    }
    let mut builder = Builder::new(class.unwrap_or(Class::Transform.name()), name, top.clone(), context);
    match parser.unwrap_or("ntclserver") {
        "ntclserver" => tcl::read(text, &mut builder)?,
        "nluaserver" => calls::read(text, Language::Lua, &mut builder)?,
        "npythonserver" => calls::read(text, Language::Python, &mut builder)?,
        other => {
            let error = top.error("unsupported", format!("text for `{other}` cannot be read"));
            return Err(error.with_help("the text forms are `ntclserver`, `nluaserver` and `npythonserver`"));
        }
    }
    Ok(builder.finish())
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(HEADER_BYTES)]
}

/// The value of `$key:value$`.
fn tag<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let (value, _) = header.split_once(&format!("${key}:"))?.1.split_once('$')?;
    (!value.contains('\n')).then_some(value)
}
