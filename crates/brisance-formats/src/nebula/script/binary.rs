//! The binary form: a header, then records that each start with a four-character code.

use super::builder::Builder;
use super::tag;
use crate::nebula::bytes::Bytes;
use crate::nebula::commands::Class;
use crate::nebula::scene::{Place, Scene};
use crate::{Context, Diagnostic, Location};

/// Codes are stored backwards.
pub const MAGIC: &[u8] = b"0BON";

enum Record<'a> {
    New { class: String, name: String },
    Select(String),
    Command { code: String, body: &'a [u8] },
}

pub fn read(content: &[u8], file: &str, name: &str, context: &mut Context) -> Result<Scene, Diagnostic> {
    let location = Location::of_file(file);
    let place = |byte| Place { location: location.clone(), byte: Some(byte) };
    let cut_short = |at: &Place, part| {
        at.error("truncated", format!("`{file}` ends within {part}, after {} bytes", content.len()))
    };
    let mut bytes = Bytes::new(content);
    let header = bytes.take(MAGIC.len()).and_then(|_| bytes.string());
    let header = header.ok_or_else(|| cut_short(&place(0), "its header"))?;
    let mut builder =
        Builder::new(tag(&header, "class").unwrap_or(Class::Transform.name()), name, place(0), context);
    while !bytes.is_empty() {
        let at = place(bytes.offset());
        match record(&mut bytes).ok_or_else(|| cut_short(&at, "this record"))? {
            Record::New { class, name } => builder.current = builder.create(&class, &name, &at)?,
            Record::Select(path) => builder.current = builder.find(&path, &at)?,
            Record::Command { code, body } => builder.coded(&code, body, at),
        }
    }
    // Exporters always climb back to the root, so only this tells of a cut between two records.
    if let Some(node) = builder.open_node() {
        let message = format!("`{file}` ends within the node `{node}`, and may have been cut short");
        builder.report(place(content.len()).warning("truncated", message));
    }
    Ok(builder.finish())
}

fn record<'a>(bytes: &mut Bytes<'a>) -> Option<Record<'a>> {
    let mut code = bytes.array::<4>()?;
    code.reverse();
    Some(match &code {
        b"_new" => Record::New { class: bytes.string()?, name: bytes.string()? },
        b"_sel" => Record::Select(bytes.string()?),
        _ => Record::Command { code: code.escape_ascii().to_string(), body: bytes.counted()? },
    })
}
