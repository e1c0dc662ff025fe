//! Telling TorqueScript from other files, such as C#, which shares its extension.

use super::script::lexer::{self, Kind};
use crate::{Confidence, Sample};

/// Whether a text might declare an effect, however damaged it is.
pub fn mentions_effects(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["particledata", "particleemitter", "explosiondata", "debrisdata", "splashdata"]
        .iter()
        .any(|class| text.contains(class))
}

pub fn confidence(sample: &Sample) -> Confidence {
    let has_extension = |extensions: &[&str]| extensions.iter().any(|name| sample.file.has_extension(name));
    let is_named = has_extension(&["cs", "tscript"]);
    // The engine's own source code quotes scripts in its comments and strings, which are not tokens.
    if !is_named && !mentions_effects(sample.text) {
        return Confidence::No;
    }
    let (mut recent, mut confidence) = ([(Kind::End, ""); 4], Confidence::No);
    for token in lexer::tokens(sample.text) {
        recent = [recent[1], recent[2], recent[3], (token.kind, token.text)];
        match recent {
            [_, (_, keyword), (Kind::Word, _), (_, "(")]
                if keyword.eq_ignore_ascii_case("datablock") || keyword == "singleton" =>
            {
                return Confidence::ByContent;
            }
            [(_, ";" | "{" | ""), (_, "new"), (_, class), (_, "(")] if mentions_effects(class) => {
                return Confidence::ByContent;
            }
            [(_, ";" | "{" | "}" | ")" | ""), (_, "exec"), (_, "("), (Kind::Text | Kind::Variable, _)]
            | [_, (_, ";" | "}" | ""), (_, "function"), (Kind::Word, _)]
            | [_, (_, ";" | ""), (Kind::Variable, _), (_, "=" | "[")]
            | [(_, ""), (Kind::Word, _), (_, "."), (Kind::Word, _)]
                if is_named =>
            {
                confidence = Confidence::ByName;
            }
            _ => {}
        }
    }
    if sample.file.has_extension("tscript") { Confidence::ByName } else { confidence }
}
