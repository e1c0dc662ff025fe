//! Repairs to systems that were damaged in copying, as by a translator or a word processor.
//!
//! A system whose keyword is in the wrong letter case never ran in Ogre, so there is no behaviour to be
//! faithful to, and what its author meant is all that counts.

use super::number::real_prefix;
use super::script::{Attribute, Block, Word, joined};
use crate::{Context, Diagnostic};

pub fn case_warning(written: &Word, name: &str) -> Diagnostic {
    let message = format!("`{}` is read as `{name}`", written.text);
    Diagnostic::warning("letter-case", written.at.clone(), message)
        .with_help("Ogre needs the exact letter case")
}

/// Splits what lost its spaces, such as `0-100 0`, `red-0.25` and `10//comment`.
pub fn separate_words(block: &mut Block, context: &mut Context) {
    for attribute in &mut block.attributes {
        let written: Vec<Word> = std::iter::once(&attribute.name).chain(&attribute.values).cloned().collect();
        let mut words = Vec::new();
        for (index, word) in written.iter().enumerate() {
            let (code, commented) =
                word.text.split_once("//").map_or((&*word.text, false), |(code, _)| (code, true));
            let pieces = pieces(code, index == 0).into_iter();
            words.extend(pieces.map(|text| Word { text: text.into(), at: word.at.clone() }));
            if commented {
                break;
            }
        }
        if !words.is_empty() && joined(&words) != joined(&written) {
            let message = format!("`{}` is read as `{}`", joined(&written), joined(&words));
            let warning = Diagnostic::warning("missing-space", attribute.value_at.clone(), message);
            context.report(warning.with_help("Ogre needs the spaces"));
            let mut name = words.remove(0);
            name.at = name.at.text().at(name.at.span().start..name.at.span().start + name.text.len());
            *attribute = Attribute::new(name, words);
        }
    }
    block.children.iter_mut().for_each(|child| separate_words(child, context));
}

/// The parts of a word that is a run of numbers, or an attribute's name and such a run.
fn pieces(word: &str, is_name: bool) -> Vec<&str> {
    let (name, mut rest) =
        word.split_at(if is_name { word.find(['-', '+']).unwrap_or(word.len()) } else { 0 });
    let mut pieces: Vec<&str> = Vec::from_iter((!name.is_empty()).then_some(name));
    while let Some((_, after)) = real_prefix(rest).filter(|(_, after)| !after.starts_with('.')) {
        pieces.push(&rest[..rest.len() - after.len()]);
        rest = after;
    }
    if rest.is_empty() { pieces } else { vec![word] }
}
