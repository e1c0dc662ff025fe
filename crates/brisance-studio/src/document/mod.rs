//! A file that is being edited. Nothing here knows of a window.

mod buffer;
mod history;
mod home;

use std::io;
use std::ops::Range;

use brisance::Location;

pub use buffer::Buffer;
use history::History;
pub(crate) use history::shared_ends;
pub use home::Home;

/// A replacement of some text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    /// The bytes of the text that go.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}

impl Splice {
    /// Replaces a range.
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

/// Why a document was not saved. Its file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// It is new or built in.
    #[error("it has no file yet")]
    Homeless,
    /// Saving would overwrite another program's change.
    #[error("another program has changed it")]
    ChangedOutside,
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A file's bytes, with their history and their home.
#[derive(Debug)]
pub struct Document {
    buffer: Buffer,
    home: Option<Home>,
    /// What was last read or written.
    saved: Vec<u8>,
    /// What another program has written since, if taking it would lose edits.
    conflict: Option<Vec<u8>>,
    history: History,
    revision: u64,
}

impl Document {
    /// One that has no file yet.
    pub fn new(bytes: Vec<u8>) -> Self {
        let (saved, buffer) = (bytes.clone(), Buffer::new(bytes));
        Self { buffer, home: None, saved, conflict: None, history: History::default(), revision: 0 }
    }

    /// Reads one.
    pub fn open(home: Home) -> io::Result<Self> {
        let bytes = home.read()?;
        Ok(Self { home: Some(home), ..Self::new(bytes) })
    }

    /// Where it is kept.
    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    /// What saving would write.
    pub fn bytes(&self) -> &[u8] {
        self.buffer.bytes()
    }

    /// Its text, as a [`Buffer`] gives it.
    pub fn text(&self) -> &str {
        self.buffer.text()
    }

    /// Whether it is text at all, unlike a binary property list or scene.
    pub fn is_text(&self) -> bool {
        self.text().bytes().take(512).filter(|&byte| byte < b'\t').count() < 8
    }

    /// A number that grows with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether it differs from what was last read or written.
    pub fn is_modified(&self) -> bool {
        self.bytes() != self.saved
    }

    /// Where a reader's location lies in the text. Readers keep the `\r` of a line end.
    pub fn range_of(&self, location: &Location) -> Range<usize> {
        let [start, end] = [location.span().start, location.span().end].map(|offset| {
            let returns = location.text().as_str()[..offset].matches('\r').count();
            self.text().floor_char_boundary(offset - returns)
        });
        start..end
    }

    /// Changes a range that the text has. Edits are undone together until the [step is ended](Self::end_step).
    pub fn edit(&mut self, splice: &Splice) {
        if self.text().get(splice.range.clone()).is_some_and(|old| old != splice.text) {
            self.history.before_edit(self.buffer.bytes());
            self.buffer.replace(splice.range.clone(), &splice.text);
            self.revision += 1;
        }
    }

    /// Makes the edits so far one step of the history.
    pub fn end_step(&mut self) {
        self.history.end_step(self.buffer.bytes());
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Takes back the last step. Returns where in the text the change ends.
    pub fn undo(&mut self) -> Option<usize> {
        self.travel(History::undo)
    }

    /// Repeats the last step that was undone, and likewise returns where.
    pub fn redo(&mut self) -> Option<usize> {
        self.travel(History::redo)
    }

    fn travel(&mut self, go: fn(&mut History, &mut Vec<u8>)) -> Option<usize> {
        let mut bytes = self.bytes().to_vec();
        go(&mut self.history, &mut bytes);
        (bytes != self.bytes()).then(|| {
            let before = std::mem::replace(&mut self.buffer, Buffer::new(bytes));
            self.revision += 1;
            let (_, end) = shared_ends(before.text().as_bytes(), self.text().as_bytes());
            self.text().ceil_char_boundary(self.text().len() - end)
        })
    }

    /// Writes it, unless that would overwrite a change made elsewhere.
    pub fn save(&mut self) -> Result<(), SaveError> {
        match self.home.as_ref().ok_or(SaveError::Homeless)?.read() {
            Ok(there) if there == self.bytes() => {
                self.note_saved();
                Ok(())
            }
            Ok(there) if there != self.saved => Err(SaveError::ChangedOutside),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => self.overwrite(),
        }
    }

    /// Writes it, whatever is there.
    pub fn overwrite(&mut self) -> Result<(), SaveError> {
        self.home.as_ref().ok_or(SaveError::Homeless)?.write(self.buffer.bytes())?;
        self.note_saved();
        Ok(())
    }

    /// Writes it to a new home, whatever is there.
    pub fn save_as(&mut self, home: Home) -> io::Result<()> {
        home.write(self.bytes())?;
        self.home = Some(home);
        self.note_saved();
        Ok(())
    }

    fn note_saved(&mut self) {
        self.end_step();
        (self.saved, self.conflict) = (self.bytes().to_vec(), None);
    }

    /// Follows a change that another program has made, unless there are unsaved edits: that is a conflict.
    pub fn look_outside(&mut self) {
        let Some(there) = self.home.as_ref().and_then(|home| home.read().ok()) else { return };
        let is_harmless = !self.is_modified() || there == self.bytes();
        self.conflict = Some(there).filter(|there| *there != self.saved);
        if self.conflict.is_some() && is_harmless {
            self.revert();
        }
    }

    /// Whether both this and its file have changed.
    pub fn has_conflict(&self) -> bool {
        self.conflict.is_some()
    }

    /// Goes back to the file as it was last seen. This can be undone.
    pub fn revert(&mut self) {
        if let Some(there) = self.conflict.take() {
            self.saved = there;
        }
        self.end_step();
        self.history.before_edit(self.buffer.bytes());
        self.buffer = Buffer::new(self.saved.clone());
        self.revision += 1;
        self.end_step();
    }
}
