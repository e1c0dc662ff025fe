//! The editor for each form of value.

use eframe::egui::{Checkbox, ComboBox, Id, RichText, Ui};
use serde_json::Value;

use super::fields::{Fields, spoken};
use super::{curve, gradient};
use crate::native::{CURVE_KEYS, Form, Schema, fit_sheet, number, written};
use crate::syntax::Language;
use crate::ui::code::Code;
use crate::ui::widgets;

fn is_short_range(value: &Value) -> bool {
    value.as_object().is_some_and(|table| table.len() == 2)
        && value["min"].is_number()
        && value["max"].is_number()
}

fn is_vector(value: &Value) -> bool {
    value.as_array().is_some_and(|items| (1..=4).contains(&items.len()) && items.iter().all(Value::is_number))
}

/// Faint words, level with the fields beside them.
fn aside(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| ui.weak(text));
}

impl Fields<'_> {
    /// Whether what is being shown is a colour, or part of a value that is one.
    pub fn is_color(&self) -> bool {
        let keys =
            self.path.iter().skip(if self.path.get(1).is_some_and(|key| key == "layers") { 3 } else { 1 });
        keys.into_iter()
            .any(|key| matches!(key.as_str(), "tint" | "border" | "fixed") || key.ends_with("color"))
    }

    fn number(&self, ui: &mut Ui, label: &str, value: &mut Value, whole: Option<[f64; 2]>) {
        let mut shown = value.as_f64().unwrap_or_default();
        if widgets::number(ui, label, &mut shown, whole).changed() {
            *value = number(shown);
        }
    }

    /// What fits in a row.
    pub fn inline(&mut self, ui: &mut Ui, schema: Schema, form: Option<Form>, value: &mut Value) {
        let label = self.label();
        if schema.forms().iter().any(|(form, _)| matches!(form, Form::Word(_))) {
            let current = form.as_ref().map_or_else(|| written(value), |form| spoken(form.name()));
            let choices = ComboBox::from_id_salt("word")
                .selected_text(current)
                .show_ui(ui, |ui| self.forms(ui, schema, value));
            return widgets::name(ui, choices.response.id, &label);
        }
        match (form, value) {
            (Some(Form::Number(whole)), value) => self.number(ui, &label, value, whole),
            (Some(Form::Truth), Value::Bool(truth)) => {
                let checkbox = ui.add(Checkbox::without_text(truth));
                widgets::name(ui, checkbox.id, &label);
            }
            (Some(Form::Text), Value::String(text)) => self.name(ui, text),
            (Some(Form::Expression), Value::String(text)) => {
                let (id, is_color) = (Id::new(("code", &self.path)), self.is_color());
                Code { id, label: &label, language: Language::Expression, space: self.space, is_color }
                    .show_value(ui, text);
            }
            (Some(Form::List { items, lengths }), value) if is_vector(value) && lengths[1] <= 4 => {
                self.vector(ui, items[0], lengths, value);
            }
            (Some(Form::List { items, lengths }), Value::Array(list)) if list.len() < lengths[1] => {
                self.add_item(ui, items[items.len() - 1], list);
            }
            (Some(Form::Table { .. }), value) if is_short_range(value) => {
                self.number(ui, &format!("{label}.min"), &mut value["min"], None);
                aside(ui, "to");
                self.number(ui, &format!("{label}.max"), &mut value["max"], None);
            }
            (Some(ref form @ Form::Table { ref keys, .. }), Value::Object(table)) => {
                if schema.is("Value") {
                    aside(ui, &spoken(form.name()));
                }
                self.add_key(ui, &format!("Add to {label}"), schema, keys, table);
            }
            (Some(Form::Named(inner)), Value::Object(table)) => self.add_name(ui, inner, table),
            (Some(_), _) => {}
            (None, value) => {
                _ = ui.add(
                    eframe::egui::Label::new(RichText::new(written(value)).monospace().weak()).truncate(),
                )
            }
        }
    }

    fn vector(&self, ui: &mut Ui, schema: Schema, lengths: [usize; 2], value: &mut Value) {
        let label = self.label();
        if self.is_color() {
            gradient::color_button(ui, &format!("Pick {label}"), value, self.space);
        }
        let whole = if let Some(Form::Number(whole)) = schema.form_of(&number(0)) { whole } else { None };
        let Value::Array(parts) = value else { return };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.x = 34.0;
            for (index, part) in parts.iter_mut().enumerate() {
                self.number(ui, &format!("{label}.{index}"), part, whole);
            }
            ui.spacing_mut().item_spacing.x = 0.0;
            let icon = |ui: &mut Ui, symbol, verb| {
                widgets::icon(ui, RichText::new(symbol).weak(), &format!("{verb} {label}"), false)
            };
            let is_open = |key: &String| matches!(key.as_str(), "params" | "vars" | "define" | "state");
            let is_free = self.path.iter().any(is_open);
            if is_free && parts.len() > lengths[0].max(2) && icon(ui, "−", "Shorten").clicked() {
                parts.pop();
            }
            if is_free && parts.len() < lengths[1] && icon(ui, "+", "Lengthen").clicked() {
                parts.push(number(0));
            }
        });
    }

    /// What goes under a row.
    pub fn nested(&mut self, ui: &mut Ui, schema: Schema, form: &Form, value: &mut Value) {
        match (form, value) {
            (Form::Table { .. }, value) if is_short_range(value) => {}
            (Form::List { lengths, .. }, value) if is_vector(value) && lengths[1] <= 4 => {}
            (Form::Table { keys, required }, Value::Object(table)) if !table.is_empty() => {
                self.indented(ui, |fields, ui| {
                    let mut rest = keys.clone();
                    if schema.is("Value") {
                        let way =
                            serde_json::from_value(table.get("interpolation").cloned().unwrap_or_default())
                                .unwrap_or_default();
                        rest.retain(|(key, _)| {
                            !table.get_mut(*key).is_some_and(|keys| fields.graph(ui, key, keys, way))
                        });
                    }
                    let texture = table.get("texture").cloned();
                    fields.rows(ui, &rest, required, table);
                    if let Some(old) = texture.filter(|old| {
                        schema.is("Sprite") && table.get("texture").is_some_and(|new| new != old)
                    }) {
                        fit_sheet(table, &old);
                    }
                    fields.unknown(ui, |key| keys.iter().any(|(known, _)| *known == key), table);
                })
            }
            (Form::Named(inner), Value::Object(table)) if !table.is_empty() => {
                self.indented(ui, |fields, ui| fields.named_rows(ui, *inner, table));
            }
            // A mesh's thousands of corners are nothing to edit one by one.
            (Form::List { .. }, Value::Array(list)) if list.len() > 100 => {
                _ = ui.weak(format!("{} items", list.len()))
            }
            (Form::List { items, lengths }, Value::Array(list)) if !list.is_empty() => {
                self.indented(ui, |fields, ui| fields.list_rows(ui, items, *lengths, list));
            }
            _ => {}
        }
    }

    /// Shows a list of constant keys as a curve or a gradient. Returns whether it is one.
    fn graph(&self, ui: &mut Ui, key: &str, keys: &mut Value, way: brisance::effect::Interpolation) -> bool {
        let is_even = key == "gradient";
        let Some(mut keys) =
            curve::Keys::new(keys, is_even, way).filter(|_| is_even || CURVE_KEYS.contains(&key))
        else {
            return false;
        };
        keys.is_over_life = is_even || key == "over_life";
        (self.is_color() && gradient::show(ui, &self.label(), &mut keys, self.space))
            || curve::show(ui, &self.label(), &mut keys)
    }
}
