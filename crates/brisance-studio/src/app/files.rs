//! Opening, saving, converting and exporting, and the questions that keep work from being lost.

use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use brisance::convert::Conversion;
use eframe::egui::{Context, ViewportCommand};
use glam::DVec3;

use super::Studio;
use crate::document::{Document, Home, SaveError};
use crate::export::{Export, Kind, Outcome, View};
use crate::native::Editor;
use crate::ui::dialogs::{Answer, Dialog, Leave, PathChooser, Purpose};
use crate::workspace::{NEW_FOLDER, short_name};

/// An effect's name as part of a file's.
fn harmless(name: &str) -> String {
    name.replace(|character: char| !character.is_alphanumeric() && character != '-', "_")
}

/// Gives a new effect that is still untitled the name of its file.
fn name_after(document: &mut Document, path: &Path) -> Option<()> {
    let (name, mut editor) = (path.file_prefix()?.to_str()?, Editor::new(document.text()).ok()?);
    editor.rename(&["untitled".into()], name).ok()?;
    editor.into_splices().iter().for_each(|splice| document.edit(splice));
    Some(())
}

impl Studio {
    /// Shows a failure. Returns whether there was none.
    pub(super) fn report(&mut self, title: &str, outcome: Result<(), impl Display>) -> bool {
        let failure =
            |error: &dyn Display| Dialog::Failure { title: title.into(), message: error.to_string() };
        outcome.map_err(|error| (self.dialog, self.leaving) = (Some(failure(&error)), None)).is_ok()
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let target = self.workspace.focus().map(|focus| focus.target.clone()).unwrap_or_default();
        let file = if let Purpose::SaveAs(file) = &purpose { file } else { &target.file };
        let home = self.workspace.document(file).and_then(Document::home);
        let beside = home.map(Home::path).and_then(Path::parent).map(Path::to_owned);
        let folder = beside.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let effect = harmless(&target.name);
        let name = match (&purpose, self.export_choices.kind) {
            (Purpose::Open, _) => String::new(),
            (Purpose::SaveAs(file), _)
                if home.is_none() && *file == target.file && file.ends_with(".toml") =>
            {
                format!("{effect}.fx.toml")
            }
            (Purpose::SaveAs(file), _) => short_name(file).into(),
            (Purpose::Convert, _) => format!("{effect}-native"),
            (Purpose::Export, Kind::Picture) => format!("{effect}.png"),
            (Purpose::Export, Kind::Animation) => format!("{effect}.gif"),
            (Purpose::Export, Kind::Sheet) => format!("{effect}-sheet.png"),
        };
        self.dialog = Some(Dialog::Path(PathChooser::new(purpose, &folder, &name)));
    }

    /// Saves the script that is shown, and the selected effect's others that have been edited.
    pub(super) fn save_effect(&mut self) {
        let (shown, unsaved) = (self.editor.file(&self.workspace), self.workspace.unsaved(None));
        let mut files = self.workspace.focus().map(|focus| focus.files.clone()).unwrap_or_default();
        files.retain(|file| unsaved.contains(file) || Some(file) == shown.as_ref());
        _ = files.iter().all(|file| self.save(file, Document::save));
    }

    /// Returns whether the document is saved. If not, the user is being asked or told something.
    fn save(&mut self, file: &str, write: fn(&mut Document) -> Result<(), SaveError>) -> bool {
        match self.workspace.edit(file).map_or(Ok(()), |(document, _)| write(document)) {
            Ok(()) => {
                self.status = format!("Saved {}", short_name(file));
                return true;
            }
            Err(SaveError::Homeless) => self.ask_for_path(Purpose::SaveAs(file.into())),
            Err(SaveError::ChangedOutside) => self.dialog = Some(Dialog::Overwrite(file.into())),
            Err(error) => _ = self.report(&format!("Cannot save {}", short_name(file)), Err(error)),
        }
        false
    }

    /// Closes a set or the window, after a question if that would lose edits.
    pub(super) fn leave(&mut self, context: &Context, leave: Leave) {
        match self.workspace.unsaved(leave.set()) {
            files if files.is_empty() => self.leave_anyway(context, leave),
            files => self.dialog = Some(Dialog::Unsaved { files, leave }),
        }
    }

    fn leave_anyway(&mut self, context: &Context, leave: Leave) {
        match leave {
            Leave::Close(set) => self.workspace.close(set),
            Leave::Quit => {
                self.may_quit = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Shows the dialog, if there is one, and acts on its answer.
    pub(super) fn converse(&mut self, context: &Context) {
        let Some(answer) =
            self.dialog.as_mut().and_then(|dialog| dialog.show(context, &mut self.export_choices))
        else {
            return;
        };
        self.dialog = None;
        match answer {
            Answer::Cancel => self.leaving = None,
            Answer::Discard(leave) => self.leave_anyway(context, leave),
            Answer::SaveAnd(leave) => self.leaving = Some(leave),
            Answer::Overwrite(file) => _ = self.save(&file, Document::overwrite),
            Answer::Export => self.ask_for_path(Purpose::Export),
            Answer::Path(Purpose::Open, path) => self.workspace.start_opening([path]),
            Answer::Path(Purpose::SaveAs(file), path) => self.save_as(&file, &path),
            Answer::Path(Purpose::Convert, folder) => {
                let converted = self.convert(&folder);
                self.report("Cannot convert the effect", converted);
            }
            Answer::Path(Purpose::Export, path) => self.start_export(path),
        }
        if let Some(leave) = self.leaving.filter(|_| self.dialog.is_none())
            && self.workspace.unsaved(leave.set()).iter().all(|file| self.save(file, Document::save))
        {
            self.leaving = None;
            self.leave_anyway(context, leave);
        }
        context.request_repaint();
    }

    fn save_as(&mut self, file: &str, path: &Path) {
        let was_shown = self.workspace.focus().is_some_and(|focus| focus.target.file == file);
        if let Some((document, _)) = self.workspace.edit(file).filter(|_| file.starts_with(NEW_FOLDER)) {
            name_after(document, path);
        }
        self.workspace.refresh();
        let saved = self.workspace.save_as(file, path);
        if self.report("Cannot save there", saved) {
            self.status = format!("Saved {}", path.file_name().unwrap_or_default().display());
            // It is the same effect, so the camera and the playhead stay.
            if was_shown {
                self.selections = self.workspace.selections();
            }
            // A new effect's set gives way to its file's, which leaves nothing to close.
            self.leaving.take_if(|leave| leave.set().is_some() && file.starts_with(NEW_FOLDER));
        }
    }

    fn convert(&mut self, folder: &Path) -> Result<(), Box<dyn Error>> {
        let playable = self.player.playable().cloned().ok_or("it has errors")?;
        let written =
            Conversion::new(&playable.library, [playable.library.entry(&playable.name)?]).write(folder)?;
        let file = written.effects.first().ok_or("it has errors")?;
        self.workspace.open_written(file)?;
        self.selections = self.workspace.selections();
        self.editor.tab = crate::ui::editor::Tab::Inspector;
        self.status = format!("Converted to {}", file.file_name().unwrap_or_default().display());
        Ok(())
    }

    fn start_export(&mut self, path: PathBuf) {
        let Some(playable) = self.player.playable().cloned() else { return };
        let look = &self.viewport.look;
        let view = View {
            playable,
            spawn: self.player.setup.spawn(DVec3::ZERO, 0),
            viewpoint: self.viewpoint(),
            time: self.player.time(),
            duration: self.player.duration(),
            background: look.background,
            ground: look.ground,
            shake: look.shake,
            film: look.film(),
        };
        self.export = Some(Export::start(self.export_choices.clone(), view, path, &self.wake));
    }

    /// Takes up what other threads have opened or exported. That waits while the user is being asked something.
    pub(super) fn finish_jobs(&mut self) {
        if self.dialog.is_none() {
            let opened = self.workspace.finish_opening();
            self.report("Cannot open that", opened);
        }
        if self.dialog.is_none()
            && let Some(outcome) = self.export.as_mut().and_then(Export::finish)
            && let Some(export) = self.export.take()
        {
            self.status = match outcome {
                Outcome::Written => format!("Exported {}", export.name),
                Outcome::Cancelled => format!("Cancelled the export of {}", export.name),
                Outcome::Failed(reason) => {
                    self.report("Cannot export", Err(reason));
                    String::new()
                }
            };
        }
    }
}
