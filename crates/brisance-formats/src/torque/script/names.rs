//! What a script offers to others, told from its tokens alone.

use super::lexer::{Kind, Token};

/// The objects that it declares and the global variables that it sets, in lower case.
pub fn provided<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<String> {
    let mut names = Vec::new();
    let mut recent = [Token { kind: Kind::End, text: "", start: 0 }; 4];
    // Braces within a function, whose body never runs.
    let (mut in_function, mut braces) = (false, 0);
    for token in tokens {
        recent = [recent[1], recent[2], recent[3], token];
        let name = match (recent, token.text) {
            (_, "function") => {
                (in_function, braces) = (true, 0);
                continue;
            }
            _ if in_function => {
                braces += i32::from(token.text == "{") - i32::from(token.text == "}");
                in_function = token.text != "}" || braces > 0;
                continue;
            }
            ([keyword, _, open, name], _) if keyword.declares() && open.text == "(" => {
                name.text.trim_matches('"')
            }
            ([.., variable, _], "=" | "[") if variable.text.starts_with('$') => variable.text,
            _ => continue,
        };
        names.push(name.to_ascii_lowercase());
    }
    names
}
