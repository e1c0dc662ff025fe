//! The list of effects, set by set and file by file, with a search.

use std::collections::HashSet;

use eframe::egui::{
    self, Align, Button, Id, Key, Label, Layout, Rect, RichText, ScrollArea, TextEdit, Ui, vec2,
};

use super::{theme, widgets};
use crate::app::command::Command;
use crate::workspace::{Listed, Target, Workspace, short_name};

const ROW: f32 = 20.0;

pub enum Choice {
    Select(usize, Target),
    Close(usize),
}

enum Row<'a> {
    Set(usize),
    File(&'a str),
    Effect(usize, &'a Listed),
}

#[derive(Default)]
pub struct Browser {
    search: String,
    /// The titles of the sets whose effects are hidden.
    folded: HashSet<String>,
    /// The workspace's count of selections when the list last scrolled to one.
    selections: u64,
    /// How many sets there were. A search must not hide one that has just been opened.
    sets: usize,
}

fn search_id() -> Id {
    Id::new("search")
}

fn is_selected(row: &Row, workspace: &Workspace) -> bool {
    matches!((row, workspace.focus()), (Row::Effect(set, listed), Some(focus))
        if *set == focus.set && (&listed.target.file, listed.target.index) == (&focus.target.file, focus.target.index))
}

impl Browser {
    pub fn start_searching(&mut self, context: &egui::Context) {
        self.search.clear();
        context.memory_mut(|memory| memory.request_focus(search_id()));
    }

    /// What was opened last comes first. Each word of the search must be in the name, the kind or the file's name.
    fn rows<'a>(&self, workspace: &'a Workspace) -> Vec<Row<'a>> {
        let search = self.search.to_lowercase();
        let is_found = |Listed { target, kind, .. }: &&Listed| {
            let known = || format!("{} {kind} {}", target.name, short_name(&target.file)).to_lowercase();
            search.split_whitespace().all(|word| known().contains(word))
        };
        let mut rows = Vec::new();
        for (index, set) in workspace.sets().iter().enumerate().rev() {
            let found: Vec<_> = set.listed.iter().filter(is_found).collect();
            if found.is_empty() && !search.is_empty() {
                continue;
            }
            rows.push(Row::Set(index));
            let is_open = !search.is_empty() || !self.folded.contains(&set.title);
            for effects in found.chunk_by(|a, b| a.target.file == b.target.file).filter(|_| is_open) {
                let file = &effects[0].target.file;
                rows.extend((index > 0 && short_name(file) != set.title).then_some(Row::File(file)));
                rows.extend(effects.iter().map(|listed| Row::Effect(index, listed)));
            }
        }
        rows
    }

    /// The effect after or before the selected one, of those that are listed.
    pub fn neighbour(&self, workspace: &Workspace, is_next: bool) -> Option<(usize, Target)> {
        let mut rows = self.rows(workspace);
        if !is_next {
            rows.reverse();
        }
        let from = rows.iter().position(|row| is_selected(row, workspace)).map_or(0, |at| at + 1);
        first_effect(&rows[from..])
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        commands: &mut Vec<Command>,
    ) -> Option<Choice> {
        ui.columns(2, |columns| {
            for (ui, (text, command)) in
                columns.iter_mut().zip([("New", Command::New), ("Open", Command::Open)])
            {
                commands.extend(
                    ui.add_sized([ui.available_width(), 22.0], Button::new(text))
                        .clicked()
                        .then_some(command),
                );
            }
        });
        if std::mem::replace(&mut self.sets, workspace.sets().len()) < workspace.sets().len() {
            self.search.clear();
        }
        let field = TextEdit::singleline(&mut self.search).id(search_id()).hint_text("Search effects");
        let field = ui.add(field.desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)));
        widgets::name(ui, field.id, "Search");
        let (rows, pressed) = (self.rows(workspace), |key| ui.input(|input| input.key_pressed(key)));
        let typed = match field.has_focus() {
            false if field.lost_focus() && pressed(Key::Enter) => first_effect(&rows),
            true if pressed(Key::ArrowDown) || pressed(Key::ArrowUp) => {
                self.neighbour(workspace, pressed(Key::ArrowDown))
            }
            _ => None,
        };
        let mut choice = typed.map(|(set, target)| Choice::Select(set, target));
        if rows.is_empty() {
            ui.weak("No effect matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(4.0);
        let is_new =
            std::mem::replace(&mut self.selections, workspace.selections()) != workspace.selections();
        let unsaved = workspace.unsaved(None);
        ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
            ui,
            ROW,
            rows.len(),
            |ui, shown| {
                if let Some(at) = rows.iter().position(|row| is_selected(row, workspace)).filter(|_| is_new) {
                    let top = ui.cursor().min + vec2(0.0, (at as f32 - shown.start as f32 - 2.0) * ROW);
                    ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, 4.0 * ROW)), None);
                    ui.request_repaint();
                }
                for row in &rows[shown] {
                    ui.allocate_ui_with_layout(
                        vec2(ui.available_width(), ROW),
                        Layout::left_to_right(Align::Center),
                        |ui| {
                            ui.set_min_height(ROW);
                            choice = self.row(ui, row, workspace, &unsaved).or(choice.take());
                        },
                    );
                }
            },
        );
        choice
    }

    fn row(&mut self, ui: &mut Ui, row: &Row, workspace: &Workspace, unsaved: &[String]) -> Option<Choice> {
        match *row {
            Row::Set(index) => {
                let title = &workspace.sets()[index].title;
                let arrow = RichText::new(if self.folded.contains(title) { "⏵" } else { "⏷" }).weak();
                let width = ui.available_width() - widgets::ICON - ui.spacing().item_spacing.x;
                let header = Button::new((arrow, RichText::new(title).strong()))
                    .right_text("")
                    .frame(false)
                    .truncate();
                if ui.add_sized([width, ROW], header).clicked() && !self.folded.remove(title) {
                    self.folded.insert(title.clone());
                }
                let close = index > 0 && widgets::icon(ui, "×", &format!("Close {title}"), false).clicked();
                close.then_some(Choice::Close(index))
            }
            Row::File(file) => {
                ui.add_space(7.0);
                ui.add(Label::new(RichText::new(short_name(file)).size(11.5).weak()).truncate())
                    .on_hover_text(file);
                None
            }
            Row::Effect(set, Listed { target, kind, is_broken }) => {
                ui.add_space(10.0);
                let name = if target.name.is_empty() { short_name(&target.file) } else { &target.name };
                let text = if *is_broken { RichText::new(name).color(theme::ERROR) } else { name.into() };
                let mark =
                    RichText::new(if unsaved.contains(&target.file) { "•" } else { "" }).color(theme::ACCENT);
                let button =
                    Button::selectable(is_selected(row, workspace), text).right_text(mark).truncate();
                let response = ui.add_sized([ui.available_width(), ROW], button);
                widgets::name(ui, response.id, name);
                let about = brisance::Builtin::named(name)
                    .filter(|_| set == 0)
                    .map_or(*kind, |builtin| builtin.description());
                let is_chosen = response.on_hover_text(about).clicked() && !is_selected(row, workspace);
                is_chosen.then(|| Choice::Select(set, target.clone()))
            }
        }
    }
}

fn first_effect(rows: &[Row]) -> Option<(usize, Target)> {
    rows.iter().find_map(|row| {
        if let Row::Effect(set, listed) = row { Some((*set, listed.target.clone())) } else { None }
    })
}
