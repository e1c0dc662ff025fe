//! Telling Ogre scripts from other files.

use memchr::{memchr, memchr_iter, memchr2_iter};

use super::script::SYSTEM;
use crate::{Confidence, Sample};

pub fn confidence(sample: &Sample) -> Confidence {
    let mut lines = lines(sample.text)
        .filter(|line| !line.is_empty())
        .map(code)
        .filter(|line| !line.is_empty())
        .peekable();
    let mut previous = None;
    while let Some(line) = lines.next() {
        let brace = memchr(b'{', line.as_bytes());
        let header = &line[..brace.unwrap_or(line.len())];
        if brace.is_none() && !lines.peek().is_some_and(|next| next.starts_with('{')) {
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

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr2_iter(b'\r', b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

fn code(line: &str) -> &str {
    let comment = memchr_iter(b'/', line.as_bytes()).find(|&slash| line[slash + 1..].starts_with('/'));
    line[..comment.unwrap_or(line.len())].trim()
}
