//! The menus at the top of the window, and the status at its bottom.

use eframe::egui::{Align, Button, Label, Layout, MenuBar, ProgressBar, RichText, Ui};

use super::Studio;
use super::command::{Command, MENUS};

impl Studio {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        MenuBar::new().ui(ui, |ui| {
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| {
                    ui.set_min_width(220.0);
                    for (index, group) in groups.iter().enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        commands.extend(group.iter().filter(|&&command| self.menu_item(ui, command)));
                    }
                });
            }
        });
    }

    fn menu_item(&self, ui: &mut Ui, command: Command) -> bool {
        let keys = command.shortcut().map(|shortcut| ui.format_shortcut(&shortcut)).unwrap_or_default();
        ui.add_enabled(self.allows(command), Button::new(command.label()).shortcut_text(keys)).clicked()
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some(names) = self.workspace.opening() {
                ui.spinner();
                ui.label(format!("Opening {names}"));
                if ui.small_button("Cancel opening").clicked() {
                    self.workspace.cancel_opening();
                }
            }
            if let Some(export) = &self.export {
                ui.add(ProgressBar::new(export.share_done()).desired_width(160.0).desired_height(8.0));
                ui.label(format!("Exporting {}", export.name));
                if ui.small_button("Cancel export").clicked() {
                    export.cancel();
                }
            } else if self.workspace.opening().is_none() {
                ui.label(&self.status);
            }
            let file = self.editor.file(&self.workspace).unwrap_or_default();
            let place = match self.workspace.document(&file).map(|document| document.home()) {
                Some(None) => "It has no file yet: saving asks for one",
                _ => &file,
            };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(place).weak()).truncate());
            });
        });
    }
}
