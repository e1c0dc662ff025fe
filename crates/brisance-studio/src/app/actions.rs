//! What each command does.

use eframe::egui::Context;

use super::Studio;
use super::command::Command;
use crate::document::Document;
use crate::ui::dialogs::{Dialog, Leave, Purpose};
use crate::ui::editor::Tab;

impl Studio {
    /// The document that is being shown.
    fn document(&self) -> Option<&Document> {
        self.workspace.document(&self.editor.file(&self.workspace)?)
    }

    pub(super) fn allows(&self, command: Command) -> bool {
        let (focus, document) = (self.workspace.focus(), self.document());
        match command {
            Command::Save | Command::SaveAs | Command::Find => document.is_some(),
            Command::Revert => {
                document.is_some_and(|document| document.is_modified() || document.has_conflict())
            }
            Command::Undo => document.is_some_and(Document::can_undo),
            Command::Redo => document.is_some_and(Document::can_redo),
            Command::Convert => focus.is_some_and(|focus| focus.dialect != "native" && focus.is_current),
            Command::Export => self.player.playable().is_some() && self.export.is_none(),
            Command::Close => focus.is_some_and(|focus| focus.set > 0),
            _ => true,
        }
    }

    pub(super) fn obey(&mut self, context: &Context, command: Command) {
        if !self.allows(command) {
            return;
        }
        let file = self.editor.file(&self.workspace).unwrap_or_default();
        let document = self.workspace.edit(&file).map(|(document, _)| document);
        match command {
            Command::New => {
                let opened = self.workspace.open_new();
                self.report("Cannot make an effect", opened);
                self.editor.tab = Tab::Inspector;
            }
            Command::Open => self.ask_for_path(Purpose::Open),
            Command::Save => self.save_effect(),
            Command::SaveAs => self.ask_for_path(Purpose::SaveAs(file)),
            Command::Revert => document.into_iter().for_each(Document::revert),
            Command::Convert => self.ask_for_path(Purpose::Convert),
            Command::Export => self.dialog = Some(Dialog::Export),
            Command::Close => {
                self.leave(context, Leave::Close(self.workspace.focus().map_or(0, |focus| focus.set)))
            }
            Command::Quit => self.leave(context, Leave::Quit),
            Command::Undo => self.editor.source.put_cursor(document.and_then(Document::undo)),
            Command::Redo => self.editor.source.put_cursor(document.and_then(Document::redo)),
            Command::Find => {
                self.editor.tab = Tab::Source;
                self.editor.source.start_finding();
            }
            Command::Search => self.browser.start_searching(context),
            Command::PreviousEffect | Command::NextEffect => {
                if let Some((set, target)) =
                    self.browser.neighbour(&self.workspace, command == Command::NextEffect)
                {
                    self.workspace.select(set, target);
                }
            }
            Command::ShowInspector => self.editor.tab = Tab::Inspector,
            Command::ShowSource => self.editor.tab = Tab::Source,
            Command::Frame => self.viewport.frame_effect(),
            Command::TogglePlay => self.player.toggle(),
            Command::Restart => self.player.rewind(),
            Command::StepBack => self.player.step(-1.0),
            Command::StepForward => self.player.step(1.0),
            Command::ToggleLoop => self.player.is_looping ^= true,
            Command::Reseed => self.player.setup.seed = self.player.setup.seed.wrapping_add(1),
            Command::Help => self.dialog = Some(Dialog::Help),
        }
        context.request_repaint();
    }
}
