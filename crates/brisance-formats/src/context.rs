//! What a reader is lent.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::mem::{replace, take};

use crate::allowance::Allowance;
use crate::files::file_name;
use crate::load::Script;
use crate::text::check_encoding;
use crate::{Assets, Bitmap, Diagnostic, Diagnostics, Entry, File, Files, Location, ReadError, Text};
use crate::{Options, limits, texture_stand_in, weight};

/// References that could not be followed. Fewer makes a better root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unresolved {
    // Compared first, since finding a material can bring more missing textures to light.
    definitions: usize,
    assets: usize,
}

/// A reader's access to files, and the place for its results.
pub struct Context {
    pub(crate) files: Files,
    pub(crate) options: Options,
    /// The files of the set.
    pub(crate) scripts: Vec<Script>,
    pub(crate) dialect: &'static str,
    pub(crate) entries: Vec<Entry>,
    pub(crate) set_aside: Vec<Location>,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) assets: Assets,
    pub(crate) unresolved: Unresolved,
    texts: HashMap<File, Result<Text, ReadError>>,
    text_bytes: Allowance,
    words: usize,
    /// Texts whose words are not in that count yet.
    uncounted: Vec<Text>,
    effect_bytes: Allowance,
    comparisons: Cell<usize>,
    reported: HashSet<File>,
}

pub(crate) const BACKSLASH: &str = r"write `/` between folders: in these quotes, `\` starts an escape";
const LOOK_ELSEWHERE: &str = "name the project's folder with `--root DIR`, or add one with `--assets DIR`";

impl Context {
    pub(crate) fn new(files: Files, options: &Options) -> Self {
        Self {
            files,
            options: options.clone(),
            scripts: Vec::new(),
            dialect: "",
            entries: Vec::new(),
            set_aside: Vec::new(),
            diagnostics: Diagnostics::default(),
            assets: Assets::default(),
            unresolved: Unresolved::default(),
            texts: HashMap::new(),
            text_bytes: Allowance::new("the scripts together", limits::TOTAL_SCRIPT_BYTES),
            words: 0,
            uncounted: Vec::new(),
            effect_bytes: Allowance::new("the effects together", limits::TOTAL_EFFECT_BYTES),
            comparisons: Cell::new(0),
            reported: HashSet::new(),
        }
    }

    /// Every file that a script may name.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Whether a file was found under the `--root` or an `--assets` folder, which add no effects.
    pub fn is_only_searched(&self, file: &File) -> bool {
        self.options.root.iter().chain(&self.options.assets).any(|folder| file.is_under_root(folder))
    }

    /// The tick that the user asked for, in seconds. The reader applies it.
    pub fn tick(&self) -> Option<f64> {
        self.options.tick
    }

    /// A script's text. If it cannot be read, that is reported as an error.
    pub fn text(&mut self, file: &File) -> Option<Text> {
        let text = self.try_text(file);
        if let Err(error) = &text
            && self.reported.insert(file.clone())
        {
            self.report(error.diagnose(file.name()));
        }
        text.ok()
    }

    /// A script's text, for searching files that the user did not name: a failure is not reported.
    pub fn try_text(&mut self, file: &File) -> Result<Text, ReadError> {
        if let Some(known) = self.texts.get(file) {
            return known.clone();
        }
        let text = self.read_text(file);
        self.texts.insert(file.clone(), text.clone());
        text
    }

    fn read_text(&mut self, file: &File) -> Result<Text, ReadError> {
        // A word takes at least a byte, so usual loads need never count theirs.
        if self.words + self.text_bytes.spent() as usize > limits::TOTAL_WORDS {
            take(&mut self.uncounted)
                .iter()
                .for_each(|text| self.count_words(count_words(text.as_str().as_bytes())));
        }
        if self.words > limits::TOTAL_WORDS {
            return Err(ReadError::TooMany("the words and symbols of all scripts", limits::TOTAL_WORDS));
        }
        let text = match self.options.unsaved.get(file.name()) {
            Some(unsaved) => Text::decode(file.name(), unsaved),
            None => {
                let bytes = self.text_bytes.read(file, limits::SCRIPT_BYTES)?;
                check_encoding(&bytes).map(|()| Text::decode(file.name(), &bytes))?
            }
        };
        self.uncounted.push(text.clone());
        Ok(text)
    }

    /// Counts those of one script. Readers parse no more than so many of one, whatever it has.
    pub(crate) fn count_words(&mut self, words: usize) {
        self.words += words.min(limits::TOTAL_WORDS / 8);
    }

    /// Adds an effect to the set.
    pub fn add(&mut self, mut entry: Entry) {
        if self.has_room(&entry.definition) {
            entry.effect.iter_mut().for_each(weight::trim);
            self.spend(entry.effect.as_ref().map_or(0, weight::of_effect) + size_of_val(&entry.uses[..]));
            entry.dialect = self.dialect;
            self.entries.push(entry);
        }
    }

    /// Whether the effect that is defined at a place is worth building. If not, that is reported.
    pub(crate) fn has_room(&mut self, definition: &Location) -> bool {
        if self.entries.len() >= limits::EFFECTS {
            let message = format!("the set has more effects than the limit of {}", limits::EFFECTS);
            self.report(Diagnostic::error("limit", definition.clone(), message));
            return false;
        }
        self.has_room_for(0, definition)
    }

    /// Likewise, whether effects may take this many more bytes.
    pub(crate) fn has_room_for(&mut self, bytes: usize, at: &Location) -> bool {
        let room = self.effect_bytes.check(bytes as u64);
        room.map_err(|error| self.report(Diagnostic::error("limit", at.clone(), error.to_string()))).is_ok()
    }

    /// Counts work towards an effect, by the bytes that it goes through.
    pub(crate) fn spend(&self, bytes: usize) {
        self.effect_bytes.spend(bytes as u64);
    }

    /// As many names from scripts as may still be compared with a misspelt one.
    pub(crate) fn affordable<T>(&self, names: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        let count = |_: &T| self.comparisons.update(|count| count + 1);
        names.take(limits::COMPARISONS.saturating_sub(self.comparisons.get())).inspect(count)
    }

    /// Notes a definition that gives no effect. Its faults then concern only the effects that use it.
    pub fn set_aside(&mut self, definition: Location) {
        self.set_aside.push(definition);
    }

    /// Makes the search for a lone file's root go on upwards, though nothing is reported missing.
    pub fn want_wider_root(&mut self) {
        self.unresolved.definitions += 1;
    }

    /// Reads files that need not be in the set, and keeps what is reported meanwhile out of the set's diagnostics.
    pub(crate) fn aside<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let (diagnostics, reported) = (take(&mut self.diagnostics), take(&mut self.reported));
        let result = read(self);
        self.reported = reported;
        (result, replace(&mut self.diagnostics, diagnostics).into_sorted())
    }

    /// The effects that a dialect finds in some files, given a tick. They are not added to the set.
    pub(crate) fn entries_in(
        &mut self,
        files: &[File],
        dialect: &'static str,
        tick: Option<f64>,
    ) -> Vec<Entry> {
        let (options, entries) = (self.options.clone(), take(&mut self.entries));
        let outer = replace(&mut self.dialect, dialect);
        self.options.tick = tick;
        options
            .readers()
            .filter(|reader| reader.name() == dialect)
            .for_each(|reader| reader.read(files, self));
        (self.options, self.dialect) = (options, outer);
        replace(&mut self.entries, entries)
    }

    /// Reports a fault. Doing so twice for one place is harmless.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports a material, import or other definition that another root might hold, so that the search for
    /// a lone file's root goes on. If it has no help, it suggests `--root`.
    pub fn report_unresolved(&mut self, mut diagnostic: Diagnostic) {
        self.unresolved.definitions += 1;
        diagnostic.help.get_or_insert_with(|| LOOK_ELSEWHERE.into());
        self.report(diagnostic);
    }

    /// Reports an asset that another root might hold, like [`Context::report_unresolved`].
    pub fn report_missing_asset(&mut self, mut diagnostic: Diagnostic) {
        self.unresolved.assets += 1;
        if diagnostic.message.contains(char::is_control) {
            diagnostic.help = Some(BACKSLASH.into());
        }
        diagnostic.help.get_or_insert_with(|| LOOK_ELSEWHERE.into());
        self.report(diagnostic);
    }

    /// The name by which an effect refers to a texture that was `written` at a place, and `found` by the
    /// dialect's own rules. If it was not, this warns and names a stand-in.
    pub fn texture(&mut self, found: Option<File>, written: &str, at: &Location) -> String {
        match found {
            Some(file) => self.assets.add_texture(file, at),
            None => {
                let stand_in = texture_stand_in(file_name(written));
                let message = format!("the texture `{written}` was not found; `{stand_in}` stands in");
                self.report_missing_asset(Diagnostic::warning("missing-texture", at.clone(), message));
                self.stand_in(file_name(written), at)
            }
        }
    }

    /// The built-in texture for something missing that the reader itself reports at a place, such as a
    /// material. It is chosen by `name`, and noted so that a strict conversion can refuse it.
    pub fn stand_in(&mut self, name: &str, at: &Location) -> String {
        self.assets.add_stand_in(at);
        texture_stand_in(name).into()
    }

    /// The `builtin:` textures that native files may name.
    pub(crate) fn builtin_textures(&self) -> Vec<&'static str> {
        self.options.builtin_textures.clone()
    }

    /// Whether a `builtin:` asset is one of those `known`. If not, that is reported as an error.
    pub(crate) fn check_builtin(&mut self, noun: &str, known: &[&str], name: &str, at: &Location) -> bool {
        let exists = known.contains(&name);
        if !exists {
            let message = format!("there is no built-in {noun} `{name}`");
            let error = Diagnostic::error("unknown-builtin", at.clone(), message);
            self.report(error.with_help(format!("the built-in {noun}s are {}", known.join(", "))));
        }
        exists
    }

    /// Decodes an image now, for a reader that needs its pixels. A failure is a warning at the place given.
    pub fn image(&mut self, file: &File, at: &Location) -> Option<Bitmap> {
        let image = self.assets.decode(file);
        image.inspect_err(|error| self.report(error.diagnose(file.name(), at.clone()))).ok()
    }
}

/// Runs of letters and digits, and other marks. What a parsed script takes goes by these, not by its bytes.
fn count_words(text: &[u8]) -> usize {
    let is_letter =
        |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'.') | !byte.is_ascii();
    let starts = |(&before, &byte): (&u8, &u8)| (byte > b' ') & !(is_letter(before) & is_letter(byte));
    // Counted in bytes, for the sake of SIMD.
    let runs = text.chunks(128).zip(text.get(1..).unwrap_or_default().chunks(128));
    runs.map(|(before, run)| {
        before.iter().zip(run).map(starts).fold(0u8, |count, starts| count.wrapping_add(starts.into()))
    })
    .map(usize::from)
    .sum()
}
