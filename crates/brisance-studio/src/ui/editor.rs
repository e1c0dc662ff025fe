//! The panel in which the selected effect is changed: its inspector or its source, and its problems.

use brisance::Diagnostic;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, TextFormat, TextStyle, Ui,
};

use super::inspector::Inspector;
use super::source::SourcePane;
use super::theme;
use crate::app::command::Command;
use crate::workspace::{Focus, Workspace, short_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    /// Other dialects have none, and show their source.
    #[default]
    Inspector,
    Source,
}

#[derive(Default)]
pub struct EditorPane {
    pub tab: Tab,
    /// The layer that is being worked on. Without one, it is the effect's own keys.
    pub layer: Option<String>,
    pub source: SourcePane,
    inspector: Inspector,
    /// Which of the effect's scripts the source pane shows.
    script: usize,
    /// The workspace's count of selections, and the layer, as last shown.
    shown: (u64, Option<String>),
}

impl EditorPane {
    fn is_inspecting(&self, focus: &Focus) -> bool {
        self.tab == Tab::Inspector && focus.dialect == "native"
    }

    /// The script that edits go to.
    pub fn file(&self, workspace: &Workspace) -> Option<String> {
        let focus = workspace.focus()?;
        let script = if self.is_inspecting(focus) { 0 } else { self.script };
        focus.files.get(script).or(focus.files.first()).cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, commands: &mut Vec<Command>) {
        let Some(focus) = workspace.focus() else { return };
        self.follow_selection(workspace, focus);
        self.header(ui, workspace, focus, commands);
        if !focus.diagnostics.is_empty() {
            let frame = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
            Panel::bottom("problems")
                .frame(frame)
                .resizable(false)
                .show(ui, |ui| self.problems(ui, workspace, focus));
        }
        let file = self.file(workspace).unwrap_or_default();
        let Some((document, focus)) = workspace.edit(&file) else {
            ui.weak("The file cannot be read.");
            return;
        };
        if document.has_conflict() {
            theme::well().fill(theme::SELECTED).show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label("Another program has changed this file.");
                    commands.extend(ui.button("Load its version").clicked().then_some(Command::Revert));
                    commands.extend(ui.button("Save mine…").clicked().then_some(Command::Save));
                });
            });
        }
        // Apart, so that banners coming and going leave the fields their identity.
        ui.scope_builder(eframe::egui::UiBuilder::new().id(ui.id().with("body")), |ui| {
            if !self.is_inspecting(focus) {
                self.source.show(ui, &file, document, focus);
            } else if !self.inspector.show(ui, document, focus, &mut self.layer) {
                ui.weak("The inspector needs valid TOML.");
                commands.extend(ui.button("Mend the source").clicked().then_some(Command::ShowSource));
            }
        });
    }

    /// Scrolls the source to an effect or a layer that has just been selected.
    fn follow_selection(&mut self, workspace: &Workspace, focus: &Focus) {
        let Some(document) = workspace.document(&focus.target.file) else { return };
        if self.shown.0 != workspace.selections() {
            let layers = focus.playable.as_ref().map(|playable| &playable.effect.layers);
            if !layers.zip(self.layer.as_ref()).is_some_and(|(layers, layer)| layers.contains_key(layer)) {
                self.layer = layers.and_then(|layers| layers.keys().next()).cloned();
            }
            (self.script, self.inspector) = (0, Inspector::default());
            let place = focus
                .entry()
                .map(|entry| &entry.definition)
                .or(focus.diagnostics.first().map(|first| &first.location));
            let start = place.map_or(0, |place| document.range_of(place).start);
            self.source.reveal(start..start, Align::Min);
        } else if self.shown.1 != self.layer
            && let Some(place) = self.layer.as_ref().and_then(|layer| focus.place_of(layer))
            && let Some(script) = focus.files.iter().position(|file| file == place.file())
            && let Some(document) = workspace.document(place.file())
        {
            let start = document.range_of(&place).start;
            self.script = script;
            self.source.reveal(start..start, Align::Min);
        }
        self.shown = (workspace.selections(), self.layer.clone());
    }

    fn header(&mut self, ui: &mut Ui, workspace: &Workspace, focus: &Focus, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if focus.dialect == "native" {
                    ui.selectable_value(&mut self.tab, Tab::Source, "Source");
                    ui.selectable_value(&mut self.tab, Tab::Inspector, "Inspector");
                } else {
                    let convert = ui.add_enabled(focus.is_current, Button::new("Make native…"));
                    let help = "Writes a native copy that plays the same, and opens it in the inspector";
                    commands.extend(convert.on_hover_text(help).clicked().then_some(Command::Convert));
                }
                let name = if focus.target.name.is_empty() {
                    short_name(&focus.target.file)
                } else {
                    &focus.target.name
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(name).heading().strong()).truncate());
                });
            });
        });
        if !self.is_inspecting(focus) {
            ui.horizontal_wrapped(|ui| {
                for (index, file) in focus.files.iter().enumerate() {
                    let document = workspace.document(file);
                    let mark =
                        if document.is_some_and(|document| document.is_modified()) { " •" } else { "" };
                    let tab =
                        ui.selectable_value(&mut self.script, index, format!("{}{mark}", short_name(file)));
                    let used = focus.entry().and_then(|entry| entry.extents().find(|at| at.file() == file));
                    if let (true, Some((document, used))) =
                        (tab.on_hover_text(file).clicked(), document.zip(used))
                    {
                        let start = document.range_of(used).start;
                        self.source.reveal(start..start, Align::Min);
                    }
                }
            });
        }
        ui.add_space(2.0);
    }

    fn problems(&mut self, ui: &mut Ui, workspace: &Workspace, focus: &Focus) {
        let mut problems: Vec<_> = focus.diagnostics.iter().collect();
        problems.sort_by_key(|found| !found.is_error());
        ScrollArea::vertical().max_height(110.0).min_scrolled_height(110.0).auto_shrink([false, true]).show(
            ui,
            |ui| {
                for found in problems {
                    let row = Button::new(described(ui, found)).frame_when_inactive(false).wrap();
                    let script = focus.files.iter().position(|file| file == found.location.file());
                    if let (true, Some(script), Some(document)) =
                        (ui.add(row).clicked(), script, workspace.document(found.location.file()))
                    {
                        (self.tab, self.script) = (Tab::Source, script);
                        self.source.reveal(document.range_of(&found.location), Align::Center);
                    }
                }
            },
        );
    }
}

fn described(ui: &Ui, found: &Diagnostic) -> LayoutJob {
    let (mut job, font) = (LayoutJob::default(), TextStyle::Body.resolve(ui.style()));
    let place = format!("{}:{}  ", short_name(found.location.file()), found.location.line());
    let help = found.help.as_ref().map(|help| format!(" · {help}")).unwrap_or_default();
    for (text, color) in
        [(&place, theme::of_severity(found.severity)), (&found.message, theme::TEXT), (&help, theme::FAINT)]
    {
        job.append(text, 0.0, TextFormat::simple(eframe::egui::FontId { size: 12.5, ..font.clone() }, color));
    }
    job
}
