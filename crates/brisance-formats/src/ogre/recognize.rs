//! Telling Ogre scripts from other files.

use super::script::SYSTEM;
use crate::{Confidence, Sample};

pub fn confidence(sample: &Sample) -> Confidence {
    let mut lines = sample.text.split(['\r', '\n']).map(code).filter(|line| !line.is_empty()).peekable();
    let mut previous = None;
    while let Some(line) = lines.next() {
        let (header, opens_here) = line.split_once('{').map_or((line, false), |(header, _)| (header, true));
        if !opens_here && !lines.peek().is_some_and(|next| next.starts_with('{')) {
            continue;
        }
        let mut words = header.split_whitespace().skip_while(|word| *word == "abstract");
        let Some(class) = words.next() else { continue };
        // Source code has names such as `emitter` too, but follows them with punctuation.
        let named = words.next().is_some_and(|name| !name.contains(['=', '(', ')', ';']));
        let is = |keyword: &str| class.eq_ignore_ascii_case(keyword);
        let is_part = is("emitter") && named && words.next().is_none() && previous.is_some();
        if (is(SYSTEM) && named) || is_part || (class == "technique" && previous == Some("material")) {
            return Confidence::ByContent;
        }
        previous = Some(class);
    }
    let named = ["particle", "material"].iter().any(|extension| sample.file.has_extension(extension));
    if named { Confidence::ByName } else { Confidence::No }
}

fn code(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim()
}
