//! Which dialect a file is in.

use crate::allowance::Allowance;
use crate::text::{check_encoding, decode, without_padding};
use crate::{Confidence, Diagnostic, Dialect, File, Location, Options, ReadError, Sample, limits};

/// Enough of a file to tell an archive, or text from binary.
pub(super) const HEAD_BYTES: u64 = 4096;

/// A file of the set, and the name of the dialect that will read it.
#[derive(Clone)]
pub(crate) struct Script {
    pub file: File,
    pub dialect: &'static str,
}

/// Offers files to the readers.
pub(crate) struct Recognizer {
    /// A small archive can hold gigabytes of text.
    archived_text: Allowance,
    /// About the first file of which only the head was offered for that reason.
    pub overrun: Option<Diagnostic>,
}

impl Default for Recognizer {
    fn default() -> Self {
        Self {
            archived_text: Allowance::new("all text in archives", limits::ARCHIVED_TEXT_BYTES),
            overrun: None,
        }
    }
}

impl Recognizer {
    /// A file that was met in a folder, if one of some readers claims it.
    pub fn found<'a>(
        &mut self,
        file: &File,
        readers: impl Iterator<Item = &'a dyn Dialect>,
    ) -> Option<Script> {
        // These quote scripts without being any.
        if ["md", "rst", "html", "htm", "log"].iter().any(|extension| file.has_extension(extension)) {
            return None;
        }
        Some(Script { file: file.clone(), dialect: self.surest(file, readers).0? })
    }

    /// The dialect of a file that the user named, which must have one.
    pub fn named(&mut self, file: &File, options: &Options) -> Result<&'static str, Diagnostic> {
        if let Some(forced) = options.dialect.as_ref().and_then(|_| options.chosen_readers().next()) {
            return Ok(forced.name());
        }
        match self.surest(file, options.readers()) {
            (Some(dialect), _) => Ok(dialect),
            (None, Some(error)) => Err(error.diagnose(file.name())),
            (None, None) => Err(unknown_dialect(file, options)),
        }
    }

    /// A file that cannot be read may still be claimed by its name.
    fn surest<'a>(
        &mut self,
        file: &File,
        readers: impl Iterator<Item = &'a dyn Dialect>,
    ) -> (Option<&'static str>, Option<ReadError>) {
        let sample = self.sample(file);
        let (head, text) = sample.as_ref().map_or((&[][..], ""), |(head, text)| (head, text));
        let claims = readers.map(|reader| (reader.recognize(&Sample { file, head, text }), reader.name()));
        let claims = claims.filter(|claim| claim.0 > Confidence::No);
        (claims.min_by_key(|claim| std::cmp::Reverse(claim.0)).map(|claim| claim.1), sample.err())
    }

    /// A file's first bytes, and all its text unless it is binary.
    fn sample(&mut self, file: &File) -> Result<(Vec<u8>, String), ReadError> {
        let head = file.head(HEAD_BYTES)?;
        check_encoding(&head)?;
        let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
        let is_whole = (head.len() as u64) < HEAD_BYTES;
        let is_binary = |bytes: &[u8]| {
            let bytes = if is_whole { without_padding(bytes) } else { bytes };
            // A few stray bytes in a comment do not make a script binary.
            bytes.iter().filter(is_control).count() > 4 + head.len() / 50
        };
        // UTF-16 is full of zeros until it is decoded. Decoding images to find that out is slow.
        let is_marked = encoding_rs::Encoding::for_bom(&head).is_some();
        let text = if is_binary(&head) && (!is_marked || is_binary(decode(&head).as_bytes())) {
            String::new()
        } else if is_whole || !self.may_expand(file) {
            decode(&head)
        } else {
            decode(&file.head(limits::SCRIPT_BYTES)?)
        };
        Ok((head, text))
    }

    fn may_expand(&mut self, file: &File) -> bool {
        let size = file.is_archived().then(|| file.size()).flatten().unwrap_or(0);
        let Err(error) = self.archived_text.take(size.min(limits::SCRIPT_BYTES)) else { return true };
        self.overrun.get_or_insert_with(|| {
            let message =
                format!("{error}, so further scripts are known only by their names and first lines");
            Diagnostic::warning("limit", Location::of_file(file.name()), message)
                .with_help("unpack the archive")
        });
        false
    }
}

fn unknown_dialect(file: &File, options: &Options) -> Diagnostic {
    let names: Vec<_> = options.readers().map(|reader| reader.name()).collect();
    let message = format!("`{}` is not an effect script in a known dialect", file.name());
    Diagnostic::error("unknown-dialect", Location::of_file(file.name()), message)
        .with_help(format!("to read it anyway, give `--dialect` one of: {}", names.join(", ")))
}
