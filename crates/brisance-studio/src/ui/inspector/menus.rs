//! The menus that add keys, elements and names.

use eframe::egui::{self, Button, Key, Popup, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};
use serde_json::Value;

use super::fields::{Fields, Table, spoken};
use crate::native::{Schema, blank, rivals, starter};
use crate::ui::{theme, widgets};

impl Fields<'_> {
    /// A menu of the keys that a table lacks, each with its help.
    pub fn add_key(
        &self,
        ui: &mut Ui,
        label: &str,
        of: Schema,
        keys: &[(&'static str, Schema)],
        table: &mut Table,
    ) {
        let lacking: Vec<_> = keys.iter().filter(|(key, _)| !table.contains_key(*key)).collect();
        let Some(at) = offer(ui, label, lacking.iter().map(|(key, schema)| (*key, schema.help()))) else {
            return;
        };
        let (key, schema) = *lacking[at];
        table.retain(|other, _| !rivals(of, key).contains(&other.as_str()));
        // These are events of a parent.
        if let Some(parent) = self.first_name("from").filter(|_| matches!(key, "on" | "at_life")) {
            table.entry("from").or_insert(parent);
        }
        let inherited =
            self.path[1..].iter().fold(&self.inherited, |value, key| &value[key]).get(key).cloned();
        table.insert(
            key.into(),
            inherited.or_else(|| self.first_name(key)).unwrap_or_else(|| starter(key, schema)),
        );
    }

    pub fn add_item(&self, ui: &mut Ui, schema: Schema, items: &mut Vec<Value>) {
        let (label, forms) = (format!("Add to {}", self.label()), schema.forms());
        if forms.len() > 1 && !schema.is("Value") {
            let chosen = offer(ui, &label, forms.iter().map(|(form, help)| (form.name(), *help)));
            items.extend(chosen.map(|at| blank(&forms[at].0)));
        } else if add_button(ui, &label).clicked() {
            items.push(items.last().cloned().unwrap_or_else(|| starter("", schema)));
        }
    }

    pub fn add_name(&self, ui: &mut Ui, schema: Schema, table: &mut Table) {
        let button = add_button(ui, &format!("Add to {}", self.label()));
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let mut name = ui.data_mut(|data| data.remove_temp::<String>(button.id)).unwrap_or_default();
            let field =
                ui.add(TextEdit::singleline(&mut name).hint_text("A name, then Enter").desired_width(160.0));
            widgets::name(ui, field.id, "New name");
            if ui.input(|input| input.key_pressed(Key::Enter)) && !name.trim().is_empty() {
                table.entry(name.trim()).or_insert_with(|| starter("", schema));
                ui.close();
            } else {
                field.request_focus();
                ui.data_mut(|data| data.insert_temp(button.id, name));
            }
        });
    }
}

fn add_button(ui: &mut Ui, label: &str) -> egui::Response {
    let button = ui
        .add(Button::new(RichText::new("+ add").size(12.0).color(theme::ACCENT)).frame_when_inactive(false));
    widgets::name(ui, button.id, label);
    button
}

/// A menu of names with their help. Returns the place of the one that is chosen.
fn offer<'a>(
    ui: &mut Ui,
    label: &str,
    choices: impl ExactSizeIterator<Item = (&'a str, &'a str)>,
) -> Option<usize> {
    if choices.len() == 0 {
        return None;
    }
    let menu = Popup::menu(&add_button(ui, label)).show(|ui| {
        ui.set_width(340.0);
        let list = ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0).show(ui, |ui| {
            let clicked = choices.enumerate().filter(|(_, (name, help))| {
                let mut text = egui::text::LayoutJob::default();
                text.append(
                    &spoken(name),
                    0.0,
                    egui::TextFormat::simple(egui::FontId::proportional(13.5), egui::Color32::WHITE),
                );
                text.append(
                    &format!("\n{help}"),
                    0.0,
                    egui::TextFormat::simple(egui::FontId::proportional(11.5), theme::FAINT),
                );
                let item = ui.add(Button::new(text).wrap());
                widgets::name(ui, item.id, &format!("Add {name}"));
                item.clicked()
            });
            clicked.last().map(|(at, _)| at)
        });
        list.inner
    });
    menu?.inner
}
