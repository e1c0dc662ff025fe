//! The choices of an export.

use std::ops::RangeInclusive;

use eframe::egui::{DragValue, Grid, Ui};

use crate::export::{Choices, Kind};
use crate::ui::widgets;

fn whole(ui: &mut Ui, label: &str, value: &mut u32, range: RangeInclusive<u32>) {
    let field = ui.add(DragValue::new(value).range(range));
    widgets::name(ui, field.id, label);
}

fn row(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.weak(title);
    ui.horizontal(contents);
    ui.end_row();
}

pub fn show(ui: &mut Ui, choices: &mut Choices) {
    ui.heading("Export");
    ui.horizontal(|ui| {
        for (kind, name) in
            [(Kind::Picture, "Picture"), (Kind::Animation, "Animation"), (Kind::Sheet, "Sprite sheet")]
        {
            ui.selectable_value(&mut choices.kind, kind, name);
        }
    });
    ui.label(match choices.kind {
        Kind::Picture => "The moment at the playhead, as .png or .exr.",
        Kind::Animation => "The whole timeline, as .gif, .apng, .mp4 or frames/%04d.png.",
        Kind::Sheet => "A .png of frames, with a .json beside it for 2D engines.",
    });
    let is_sheet = choices.kind == Kind::Sheet;
    Grid::new("export").spacing([16.0, 6.0]).show(ui, |ui| {
        let [width, height] = if is_sheet { &mut choices.cell } else { &mut choices.size };
        row(ui, if is_sheet { "Cell" } else { "Size" }, |ui| {
            whole(ui, "Width", width, 1..=8192);
            ui.weak("×");
            whole(ui, "Height", height, 1..=8192);
        });
        row(ui, "Camera", |ui| {
            ui.radio_value(&mut choices.as_in_viewport, true, "The viewport's");
            ui.radio_value(&mut choices.as_in_viewport, false, "Fitted to the effect");
        });
        if choices.kind == Kind::Animation {
            row(ui, "Rate", |ui| {
                _ = ui.add(DragValue::new(&mut choices.fps).range(1..=240).suffix(" frames a second"))
            });
        }
        if !is_sheet {
            return row(ui, "Background", |ui| _ = ui.checkbox(&mut choices.transparent, "Transparent"));
        }
        row(ui, "Frames", |ui| {
            whole(ui, "Frame count", &mut choices.frames, 1..=1024);
            ui.checkbox(&mut choices.looping, "Seamless loop");
        });
        row(ui, "Supersampling", |ui| whole(ui, "Samples each way", &mut choices.supersample, 1..=8));
        row(ui, "Layout", |ui| _ = ui.checkbox(&mut choices.packed, "Trim and pack"));
        row(ui, "Alpha", |ui| {
            ui.radio_value(&mut choices.premultiplied, false, "Straight");
            ui.radio_value(&mut choices.premultiplied, true, "Premultiplied");
        });
    });
}
