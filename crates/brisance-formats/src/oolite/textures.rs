//! Textures, which share one name space among all packs.

use std::collections::HashMap;

use super::packs::{Packs, folders_of};
use super::plist::quoted;
use crate::files::file_name;
use crate::{Context, Diagnostic, File, Location};

/// The game's own textures, and the built-in ones that replace them when its data is absent.
const STAND_INS: [(&str, &str); 6] = [
    ("oolite-particle-blur.png", "builtin:blur"),
    ("oolite-particle-cloud.png", "builtin:grit"),
    ("oolite-particle-cloud2.png", "builtin:cloud"),
    ("oolite-particle-flash.png", "builtin:flash"),
    ("oolite-particle-fragments.png", "builtin:shards"),
    ("oolite-particle-fragments2.png", "builtin:rays"),
];

pub struct Textures {
    /// By the name that a script would write, in lower case.
    files: HashMap<String, (Precedence, File)>,
}

/// The rank of a file's place, and whether it is in that place's `Textures`. An image that lies anywhere
/// else has `None`, and is the last resort.
type Precedence = Option<(usize, bool)>;

impl Textures {
    pub fn new(packs: &Packs, context: &Context) -> Self {
        let mut files = HashMap::<_, (Precedence, File)>::new();
        for file in context.files().all().filter(|file| file.has_extension("png") && !packs.is_skipped(file))
        {
            let placed = folders_of(file.name()).filter_map(|place| {
                let (&rank, path) = (packs.ranks.get(place)?, file.name()[place.len()..].to_lowercase());
                let path = path.trim_start_matches('/');
                let within = path.strip_prefix("textures/");
                Some((within.unwrap_or(path).to_owned(), Some((rank, within.is_some()))))
            });
            for (name, precedence) in placed.chain([(file.file_name().to_lowercase(), None)]) {
                if files.get(&name).is_none_or(|(best, _)| precedence > *best) {
                    files.insert(name, (precedence, file.clone()));
                }
            }
        }
        Self { files }
    }

    /// The name by which an effect refers to the texture that is `written` at a place, or implied there.
    pub fn resolve(&self, written: &str, at: &Location, context: &mut Context) -> String {
        let lower = written.replace('\\', "/").to_lowercase();
        if let Some((_, file)) = self.files.get(&lower) {
            if file.file_name() != file_name(written) {
                let message = format!("the file is called `{}`, in other letter case", file.file_name());
                let warning = Diagnostic::warning("wrong-case", at.clone(), message);
                context.report(warning.with_help("the game would not find it in an .oxz, or on Linux"));
            }
            return context.texture(Some(file.clone()), written, at);
        }
        if let Some(&(_, stand_in)) = STAND_INS.iter().find(|(name, _)| *name == lower) {
            context.stand_in(written, at);
            return stand_in.into();
        }
        if lower.ends_with(".png") {
            return context.texture(None, written, at);
        }
        let stand_in = context.stand_in(file_name(written), at);
        let message =
            format!("the texture {} does not end in `.png`; `{stand_in}` stands in", quoted(written));
        context.report(
            Diagnostic::warning("missing-texture", at.clone(), message).with_help("the game reads only PNG"),
        );
        stand_in
    }
}
