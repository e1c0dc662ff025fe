//! Tables and lists as rows of fields, whatever the schema says that they hold.

use brisance::effect::ColorSpace;
use brisance::{Diagnostic, Effect};
use eframe::egui::{self, Align, Label, Layout, Popup, RichText, Stroke, Ui, vec2};
use serde_json::{Map, Value};

use super::Rearrangement;
use crate::native::{Form, Path, Schema, recast};
use crate::ui::{theme, widgets};

pub type Table = Map<String, Value>;

/// The width of a top row's name, and how much of it each level of nesting takes.
const NAME: f32 = 112.0;
const INDENT: f32 = 12.0;

/// The parts of a layer, each with the key that starts it in the schema's order.
const SECTIONS: [(&str, &str); 3] = [("spawn", "Birth"), ("time_scale", "Motion"), ("size", "Look")];

/// What the fields of one frame share.
pub struct Fields<'a> {
    /// Of what is being shown.
    pub path: Path,
    pub space: ColorSpace,
    /// The effect as it plays.
    pub resolved: Option<&'a Effect>,
    /// The same as data, if the effect extends another.
    pub inherited: Value,
    pub problems: Vec<(Path, &'a Diagnostic)>,
    pub rearrangements: Vec<Rearrangement>,
}

/// What a row's own buttons can do to it.
#[derive(Clone, Copy, Default)]
struct Buttons {
    can_remove: bool,
    /// Its place in its list, and the list's length.
    place: Option<(usize, usize)>,
}

/// `add_velocity` as `add velocity`.
pub fn spoken(key: &str) -> String {
    key.replace('_', " ")
}

impl Fields<'_> {
    /// The path from the layer or the effect, by which a screen reader knows a field.
    pub fn label(&self) -> String {
        let skipped = if self.path.get(1).is_some_and(|key| key == "layers") { 3 } else { 1 };
        self.path.iter().skip(skipped).cloned().collect::<Vec<_>>().join(".")
    }

    pub fn within<T>(&mut self, key: impl ToString, show: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.to_string());
        let result = show(self);
        self.path.pop();
        result
    }

    /// All keys of a layer or of the effect.
    pub fn sheet(&mut self, ui: &mut Ui, schema: Schema, table: &mut Table) {
        let Some((Form::Table { mut keys, .. }, _)) = schema.forms().pop() else { return };
        keys.retain(|(key, _)| *key != "layers");
        self.complaints(ui);
        let title_at = |key: &str| SECTIONS.iter().find(|(first, _)| *first == key).map(|(_, title)| *title);
        for section in keys.chunk_by(|_, (next, _)| title_at(next).is_none()) {
            let title = title_at(section[0].0).unwrap_or("Effect");
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                widgets::caption(ui, title);
                self.add_key(ui, &format!("Add to {title}"), schema, section, table);
            });
            self.rows(ui, section, &[], table);
        }
        self.unknown(
            ui,
            |key| key == "layers" && self.path.len() == 1 || keys.iter().any(|(known, _)| *known == key),
            table,
        );
    }

    pub fn rows(&mut self, ui: &mut Ui, keys: &[(&str, Schema)], required: &[&str], table: &mut Table) {
        for &(key, schema) in keys {
            let buttons = Buttons { can_remove: !required.contains(&key), place: None };
            if let Some(value) = table.get_mut(key)
                && self
                    .within(key, |fields| fields.row(ui, &spoken(key), schema.help(), schema, value, buttons))
            {
                table.shift_remove(key);
            }
        }
    }

    /// Keys that the schema lacks can only be removed.
    pub fn unknown(&self, ui: &mut Ui, is_known: impl Fn(&str) -> bool, table: &mut Table) {
        table.retain(|key, _| {
            let row = |ui: &mut Ui| {
                ui.colored_label(theme::ERROR, format!("`{key}` does not belong here"));
                widgets::icon(ui, "×", &format!("Remove {key}"), false).clicked()
            };
            is_known(key) || !ui.horizontal(row).inner
        });
    }

    /// A name, an editor and buttons, and under them whatever does not fit in a line. Returns whether it is to go.
    fn row(
        &mut self,
        ui: &mut Ui,
        name: &str,
        help: &str,
        schema: Schema,
        value: &mut Value,
        buttons: Buttons,
    ) -> bool {
        let scope = egui::UiBuilder::new().id(egui::Id::new(&self.path));
        let row = ui.scope_builder(scope, |ui| {
            let mut is_removed = false;
            let depth = ui.stack().iter().filter(|stack| stack.tags().contains("nested")).count();
            ui.horizontal_top(|ui| {
                let width = (NAME - INDENT * depth as f32).max(50.0);
                ui.allocate_ui_with_layout(vec2(width, 20.0), Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(vec2(width, 20.0));
                    let text = if depth == 0 { RichText::new(name).strong() } else { name.into() };
                    let label = ui.add(Label::new(text).truncate());
                    if !help.is_empty() {
                        label.on_hover_text(help);
                    }
                });
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    is_removed = self.buttons(ui, schema, value, buttons);
                    ui.add_space(3.0);
                    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                        ui.spacing_mut().item_spacing.x = 4.0;
                        self.inline(ui, schema, schema.form_of(value), value);
                    });
                });
            });
            self.complaints(ui);
            if let Some(form) = schema.form_of(value) {
                self.nested(ui, schema, &form, value);
            }
            is_removed
        });
        row.inner
    }

    fn complaints(&self, ui: &mut Ui) {
        for (_, found) in self.problems.iter().filter(|(path, _)| *path == self.path) {
            ui.label(RichText::new(&found.message).size(12.0).color(theme::of_severity(found.severity)));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, schema: Schema, value: &mut Value, buttons: Buttons) -> bool {
        let label = self.label();
        let icon = |ui: &mut Ui, is_shown: bool, symbol: &str, verb: &str| {
            let button = |ui: &mut Ui| {
                widgets::icon(
                    ui,
                    RichText::new(symbol).size(if symbol == "☰" { 11.0 } else { 13.5 }).weak(),
                    &format!("{verb} {label}"),
                    false,
                )
            };
            let scope = if is_shown { egui::UiBuilder::new() } else { egui::UiBuilder::new().invisible() };
            ui.scope_builder(scope, button).inner
        };
        let is_removed = icon(ui, buttons.can_remove, "×", "Remove").clicked();
        let forms = schema.forms();
        let has_forms = forms.len() > 1 && !forms.iter().any(|(form, _)| matches!(form, Form::Word(_)));
        Popup::menu(&icon(ui, has_forms, "☰", "Change the form of")).show(|ui| self.forms(ui, schema, value));
        if let Some((at, length)) = buttons.place {
            for (symbol, verb, other) in [
                ("⏷", "Move down", Some(at + 1).filter(|&next| next < length)),
                ("⏶", "Move up", at.checked_sub(1)),
            ] {
                if let (true, Some(other)) = (icon(ui, other.is_some(), symbol, verb).clicked(), other) {
                    let list = self.path.iter().rposition(|key| *key == at.to_string()).unwrap_or(0);
                    self.rearrangements.push(Rearrangement::Swap(
                        self.path[..list].to_vec(),
                        [at, other].map(|at| at.to_string()),
                    ));
                }
            }
        }
        is_removed
    }

    /// The items of a menu of the ways to write a value.
    pub fn forms(&self, ui: &mut Ui, schema: Schema, value: &mut Value) {
        let current = schema.form_of(value).map(|form| form.name());
        // A colour is never one number.
        let is_apt = |(form, _): &(Form, _)| !(self.is_color() && matches!(form, Form::Number(_)));
        for (form, help) in schema.forms().into_iter().filter(is_apt) {
            let name = if self.is_color() && form.name() == "vector" {
                "colour".into()
            } else {
                spoken(form.name())
            };
            let mut item = ui.selectable_label(current == Some(form.name()), name);
            if !help.is_empty() {
                item = item.on_hover_text(help);
            }
            if item.clicked() && current != Some(form.name()) {
                *value = recast(self.key(), schema, value, &form);
            }
        }
    }

    /// The last key of the path that is no number.
    pub fn key(&self) -> &str {
        self.path.iter().rfind(|key| key.parse::<usize>().is_err()).map_or("", String::as_str)
    }

    pub fn indented(&mut self, ui: &mut Ui, show: impl FnOnce(&mut Self, &mut Ui)) {
        let mut room = ui.available_rect_before_wrap();
        room.min.x += INDENT;
        let info = egui::UiStackInfo::default().with_tag("nested");
        let rect = ui
            .scope_builder(egui::UiBuilder::new().max_rect(room).ui_stack_info(info), |ui| show(self, ui))
            .response
            .rect;
        ui.painter().vline(room.left() - INDENT + 3.0, rect.y_range(), Stroke::new(1.0, theme::LINE));
    }

    pub fn named_rows(&mut self, ui: &mut Ui, schema: Schema, table: &mut Table) {
        let buttons = Buttons { can_remove: true, place: None };
        table.retain(|name, value| {
            !self.within(name, |fields| fields.row(ui, name, "", schema, value, buttons))
        });
    }

    /// An element that is a choice of one key, as a force is, is shown as that key.
    pub fn list_rows(
        &mut self,
        ui: &mut Ui,
        schemas: &[Schema],
        lengths: [usize; 2],
        items: &mut Vec<Value>,
    ) {
        let (length, mut at) = (items.len(), 0);
        items.retain_mut(|item| {
            let schema = schemas[at.min(schemas.len() - 1)];
            let buttons = Buttons {
                can_remove: length > lengths[0],
                place: (lengths[0] < lengths[1]).then_some((at, length)),
            };
            at += 1;
            let choice = schema.forms().into_iter().find_map(|(form, help)| match &form {
                Form::Table { keys, .. } if keys.len() == 1 && form.fits(item) => Some((keys[0], help)),
                _ => None,
            });
            !self.within(at - 1, |fields| match choice {
                Some(((key, inner), help)) => fields
                    .within(key, |fields| fields.row(ui, &spoken(key), help, inner, &mut item[key], buttons)),
                None => fields.row(ui, &at.to_string(), "", schema, item, buttons),
            })
        });
    }
}
