//! Cuts a file that is not valid TOML into one document for each effect, so that the sound ones still load.

use std::ops::Range;

use indexmap::IndexMap;
use toml::de::DeTable;

/// Some lines of a file, joined.
#[derive(Default)]
pub(super) struct Document {
    pub text: String,
    /// Where each run of lines starts, here and in the file.
    starts: Vec<(usize, usize)>,
}

impl Document {
    pub fn whole(text: &str) -> Self {
        Self { text: without_controls(text), starts: vec![(0, 0)] }
    }

    /// Where some of this document's bytes are in the file.
    pub fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let run = self.starts.partition_point(|&(here, _)| here <= span.start).saturating_sub(1);
        let (here, there) = self.starts.get(run).copied().unwrap_or_default();
        span.start - here + there..span.end.max(span.start) - here + there
    }
}

/// TOML refuses stray control characters even in comments. Blanks leave every place as it was.
fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_control() && !matches!(c, '\t' | '\r' | '\n'), " ")
}

/// The tables of each effect by its name, after the lines before the first table.
pub(super) fn split(text: &str) -> IndexMap<Option<String>, Document> {
    let mut documents = IndexMap::from([(None, Document::whole(""))]);
    let (mut current, mut offset) = (0, 0);
    for line in text.split_inclusive('\n') {
        if let Some(name) = effect_of_header(line.trim()) {
            let entry = documents.entry(Some(name));
            current = entry.index();
            let document = entry.or_default();
            document.starts.push((document.text.len(), offset));
        }
        documents[current].text.push_str(&without_controls(line));
        offset += line.len();
    }
    documents
}

/// The first key of a table's header, even of one that lacks its closing bracket.
fn effect_of_header(line: &str) -> Option<String> {
    let first_key =
        |header: &str| Some(DeTable::parse(header).ok()?.get_ref().keys().next()?.get_ref().to_string());
    line.starts_with('[').then(|| first_key(line).or_else(|| first_key(&format!("{line}]"))))?
}
