//! An effect's layers, to pick, add, remove, rename and reorder.

use eframe::egui::{Align, Button, Id, Layout, RichText, ScrollArea, TextEdit, Ui};
use serde_json::{Map, Value};

use super::Rearrangement;
use super::fields::Fields;
use crate::native::new_layer;
use crate::ui::widgets;

type Table = Map<String, Value>;

pub fn table_of(effect: &mut Table) -> Option<&mut Table> {
    effect.entry("layers").or_insert_with(|| Table::new().into()).as_object_mut()
}

fn unused(stem: &str, names: &[String]) -> String {
    let stem = stem.trim_end_matches(|character: char| character.is_ascii_digit() || character == '_');
    let numbered = (2..=names.len() + 2).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.to_owned())
        .chain(numbered)
        .find(|name| !name.is_empty() && !names.contains(name))
        .unwrap_or_default()
}

pub fn show(ui: &mut Ui, effect: &mut Table, selected: &mut Option<String>, fields: &mut Fields) {
    let keys = |layers: Option<&Value>| {
        layers.and_then(Value::as_object).into_iter().flat_map(Map::keys).cloned().collect()
    };
    let (written, inherited): (Vec<_>, Vec<_>) =
        (keys(effect.get("layers")), keys(fields.inherited.get("layers")));
    let mut names: Vec<_> = inherited.into_iter().filter(|name| !name.contains('/')).collect();
    names.extend(written.iter().filter(|name| !names.contains(name)).cloned().collect::<Vec<_>>());

    ScrollArea::vertical().id_salt("layers").max_height(120.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for name in std::iter::once(None).chain(names.iter().map(Some)) {
                let text = match name {
                    Some(name) if written.contains(name) => RichText::new(name),
                    Some(name) => RichText::new(name).weak(),
                    None => RichText::new("Whole effect").italics(),
                };
                let chip = ui.add(
                    Button::new(text)
                        .selected(selected.as_ref() == name)
                        .wrap_mode(eframe::egui::TextWrapMode::Extend),
                );
                name.iter().for_each(|name| widgets::name(ui, chip.id, &format!("Layer {name}")));
                if chip.clicked() {
                    *selected = name.cloned();
                }
            }
            if ui
                .add(
                    Button::new("+ Add layer")
                        .frame_when_inactive(false)
                        .wrap_mode(eframe::egui::TextWrapMode::Extend),
                )
                .clicked()
            {
                *selected = add(effect, unused("layer", &names), new_layer());
            }
        });
    });
    ui.add_space(4.0);
    ui.horizontal(|ui| match selected.clone() {
        Some(name) if names.contains(&name) => {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                tools(ui, effect, selected, &name, [&names, &written], fields);
            });
        }
        Some(_) => {}
        None => {
            let new = name_field(ui, "Effect name", &fields.path[0]);
            fields.rearrangements.extend(new.map(|new| Rearrangement::Rename(fields.path.clone(), new)));
        }
    });
}

fn add(effect: &mut Table, name: String, layer: Value) -> Option<String> {
    table_of(effect)?.insert(name.clone(), layer);
    Some(name)
}

fn tools(
    ui: &mut Ui,
    effect: &mut Table,
    selected: &mut Option<String>,
    name: &str,
    [names, written]: [&[String]; 2],
    fields: &mut Fields,
) {
    let (path, at) =
        ([&fields.path[..], &["layers".into()]].concat(), written.iter().position(|own| own == name));
    let can_go = names.len() > 1 || effect.contains_key("include");
    if ui.add_enabled_ui(can_go, |ui| widgets::icon(ui, "🗑", "Remove layer", false)).inner.clicked() {
        remove(effect, name, at.is_some());
        let place = names.iter().position(|other| other == name).unwrap_or(0);
        *selected = names.get(place + 1).or(names[..place].last()).cloned();
    }
    let Some(at) = at else { return };
    if widgets::icon(ui, "🗐", "Duplicate layer", false).clicked() {
        *selected = add(effect, unused(name, names), effect["layers"][name].clone());
    }
    for (symbol, label, other) in
        [("⏵", "Draw later", written.get(at + 1)), ("⏴", "Draw earlier", written[..at].last())]
    {
        let button = ui.add_enabled_ui(other.is_some(), |ui| widgets::icon(ui, symbol, label, false)).inner;
        let other = other.filter(|_| button.clicked());
        fields
            .rearrangements
            .extend(other.map(|other| Rearrangement::Swap(path.clone(), [name.into(), other.clone()])));
    }
    let field = ui.with_layout(Layout::left_to_right(Align::Center), |ui| name_field(ui, "Layer name", name));
    if let Some(new) = field.inner.filter(|new| !names.contains(new)) {
        effect.values_mut().for_each(|value| follow_rename(value, name, &new));
        fields.rearrangements.push(Rearrangement::Rename([&path[..], &[name.into()]].concat(), new.clone()));
        *selected = Some(new);
    }
}

/// An inherited layer is taken out by the effect's `remove`.
fn remove(effect: &mut Table, name: &str, is_written: bool) {
    if !is_written {
        let removed = effect.entry("remove").or_insert(Value::Array(Vec::new()));
        removed.as_array_mut().into_iter().for_each(|paths| paths.push(format!("layers.{name}").into()));
    } else if let Some(layers) = table_of(effect) {
        layers.shift_remove(name);
    }
}

/// Keeps the layers that are born from a renamed one with it.
fn follow_rename(value: &mut Value, old: &str, new: &str) {
    if let Some(from) = value.pointer_mut("/spawn/from").filter(|from| *from == old) {
        *from = new.into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| follow_rename(item, old, new)),
        Value::Object(table) => table.values_mut().for_each(|inner| follow_rename(inner, old, new)),
        _ => {}
    }
}

/// A name that is changed once it has been typed in full.
fn name_field(ui: &mut Ui, label: &str, name: &str) -> Option<String> {
    let id = Id::new((label, name));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(name.into());
    let field = ui.add(
        TextEdit::singleline(&mut text)
            .id(id)
            .desired_width(f32::INFINITY)
            .margin(eframe::egui::vec2(6.0, 3.0)),
    );
    widgets::name(ui, id, label);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_done = field.lost_focus() && !ui.input(|input| input.key_pressed(eframe::egui::Key::Escape));
    Some(text.trim().to_owned()).filter(|new| is_done && !new.is_empty() && new != name)
}
