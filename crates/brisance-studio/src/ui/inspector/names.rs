//! Fields that name something, with a menu of what there is to name.

use brisance::formats::{BUILTIN_MODELS, BUILTIN_PREFIX, BUILTIN_SOUNDS};
use brisance::{Builtin, textures};
use eframe::egui::{
    Align, Button, Color32, Grid, Id, Image, Layout, Popup, RichText, ScrollArea, TextEdit, TextureHandle,
    Ui, vec2,
};
use serde_json::Value;

use super::fields::Fields;
use crate::canvas::color_image;
use crate::ui::widgets;

impl Fields<'_> {
    fn known_names(&self, key: &str) -> Vec<String> {
        let effect = self.resolved.into_iter();
        match key {
            "texture" | "images" => textures::names().map(Into::into).collect(),
            "model" => BUILTIN_MODELS.map(Into::into).into(),
            "file" => BUILTIN_SOUNDS.map(Into::into).into(),
            "extends" | "effect" => {
                Builtin::ALL.iter().map(|builtin| format!("{BUILTIN_PREFIX}{}", builtin.name)).collect()
            }
            "from" => effect
                .flat_map(|effect| effect.layers.keys())
                .filter(|name| self.path.get(2) != Some(name))
                .cloned()
                .collect(),
            "budget" => effect.flat_map(|effect| effect.budgets.keys()).cloned().collect(),
            "surface" => effect.flat_map(|effect| effect.surfaces.keys()).cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// What a new key that names another part of the effect starts as.
    pub fn first_name(&self, key: &str) -> Option<Value> {
        self.known_names(key).into_iter().find(|name| !name.starts_with(BUILTIN_PREFIX)).map(Into::into)
    }

    pub fn name(&self, ui: &mut Ui, text: &mut String) {
        let (label, known) = (self.label(), self.known_names(self.key()));
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if !known.is_empty() {
                Popup::menu(&widgets::icon(ui, "⏷", &format!("Choose {label}"), false)).show(|ui| match self
                    .key()
                {
                    "texture" | "images" => thumbnails(ui, &known, text),
                    _ => {
                        ScrollArea::vertical()
                            .max_height(400.0)
                            .show(ui, |ui| {
                                known
                                    .iter()
                                    .for_each(|name| _ = ui.selectable_value(text, name.clone(), name));
                            })
                            .inner
                    }
                });
            }
            let field = ui.add(
                TextEdit::singleline(text)
                    .id(Id::new(("name", &self.path)))
                    .desired_width(f32::INFINITY)
                    .margin(vec2(5.0, 2.0)),
            );
            widgets::name(ui, field.id, &label);
        });
    }
}

fn thumbnails(ui: &mut Ui, names: &[String], chosen: &mut String) {
    Grid::new("thumbnails").spacing([4.0, 4.0]).max_col_width(60.0).show(ui, |ui| {
        for row in names.chunks(7) {
            for name in row {
                ui.vertical_centered(|ui| {
                    let Some(texture) = thumbnail(ui, name) else { return };
                    let picture = Image::new((texture.id(), vec2(52.0, 52.0))).bg_fill(Color32::BLACK);
                    let button = ui.add(Button::selectable(name == chosen, picture));
                    widgets::name(ui, button.id, name);
                    ui.label(RichText::new(name.trim_start_matches(BUILTIN_PREFIX)).small());
                    if button.clicked() {
                        chosen.clone_from(name);
                    }
                });
            }
            ui.end_row();
        }
    });
}

fn thumbnail(ui: &Ui, name: &str) -> Option<TextureHandle> {
    let id = Id::new(("thumbnail", name));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let texture = ui.load_texture(name, color_image(&*textures::builtin(name)?), Default::default());
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}
