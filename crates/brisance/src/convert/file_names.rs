//! Names for output files that are safe, and distinct, on every file system.

use std::collections::HashMap;

use brisance_formats::native;

const LONGEST_STEM: usize = 100;

/// The names given out so far, in lower case, each with the last number that was put after it.
#[derive(Default)]
pub(crate) struct FileNames(HashMap<String, usize>);

impl FileNames {
    /// A new path in `folder`, named after the last part of `source`. The extension may be empty.
    pub fn claim(&mut self, folder: &str, source: &str, extension: &str) -> String {
        let stem = [folder, &safe_stem(source)].join("/").trim_start_matches('/').to_owned();
        let extension = if extension.is_empty() { String::new() } else { format!(".{extension}") };
        let plain = format!("{stem}{extension}");
        let (mut path, mut number) = (plain.clone(), self.0.get(&plain.to_lowercase()).copied().unwrap_or(1));
        while self.0.contains_key(&path.to_lowercase()) {
            number += 1;
            path = format!("{stem}-{number}{extension}");
        }
        self.0.extend([(path.to_lowercase(), 1), (plain.to_lowercase(), number)]);
        path
    }
}

fn safe_stem(source: &str) -> String {
    let name = source.rsplit(['/', '\\']).next().unwrap_or(source);
    let without_native = name.strip_suffix(native::EXTENSION).and_then(|stem| stem.strip_suffix('.'));
    let stem = without_native.or(name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(name);
    let stem = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
    let stem = stem.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'), "_");
    let first = stem.split('.').next().unwrap_or_default().to_lowercase();
    let is_device =
        matches!(first.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    if first.is_empty() || first.starts_with('-') || is_device { format!("_{stem}") } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_harmless_and_distinct_without_case() {
        let mut names = FileNames::default();
        let cases = [
            ("media/Fire.particle", "Fire.png"),
            ("other\\fire.fx.toml", "fire-2.png"),
            ("fire-2.x", "fire-2-2.png"),
            ("FIRE", "FIRE-3.png"),
            ("a b:$(c)\n.x", "a_b___c__.png"),
            ("../..", "_..png"),
            (".hidden.x", "_.hidden.png"),
            ("-rf", "_-rf.png"),
            ("COM1.tar.x", "_COM1.tar.png"),
        ];
        for (source, expected) in cases {
            assert_eq!(names.claim("", source, "png"), expected);
        }
        assert_eq!(
            names.claim("textures", &"é".repeat(500), "png").len(),
            "textures/.png".len() + LONGEST_STEM
        );
    }
}
