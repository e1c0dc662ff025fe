//! The seed and the parameters: what a game chooses as it starts an effect. They are not saved.

use eframe::egui::{DragValue, Label, ScrollArea, Ui};

use super::widgets;
use crate::player::Player;

pub fn show(ui: &mut Ui, player: &mut Player) {
    widgets::caption(ui, "Try it with")
        .on_hover_text("What a game chooses as it starts the effect. None of it is saved.");
    let playable = player.playable().cloned();
    let setup = &mut player.setup;
    ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).auto_shrink([false, true]).show(
        ui,
        |ui| {
            ui.horizontal(|ui| {
                title(ui, "seed");
                let seed = ui.add(DragValue::new(&mut setup.seed).speed(0.1));
                widgets::name(ui, seed.id, "Seed");
                if widgets::icon(ui, "🎲", "Another seed", false).clicked() {
                    setup.seed = setup.seed.wrapping_add(1);
                }
            });
            let params = playable.iter().flat_map(|playable| &playable.effect.params);
            for (name, default) in params.filter_map(|(name, default)| Some((name, default.as_constant()?))) {
                let given = setup.params.get(name).filter(|given| given.len() == default.len());
                let mut value = given.map_or(default, Vec::as_slice).to_vec();
                ui.horizontal_wrapped(|ui| {
                    title(ui, name);
                    for part in &mut value {
                        let mut number = f64::from(*part);
                        if widgets::number(ui, &format!("Parameter {name}"), &mut number, None).changed() {
                            *part = number as f32;
                        }
                    }
                    if value != default && widgets::icon(ui, "⟲", &format!("Reset {name}"), false).clicked()
                    {
                        value = default.to_vec();
                    }
                });
                if value == default {
                    setup.params.remove(name)
                } else {
                    setup.params.insert(name.clone(), value)
                };
            }
        },
    );
}

fn title(ui: &mut Ui, text: &str) {
    ui.allocate_ui([54.0, 20.0].into(), |ui| {
        ui.set_min_width(54.0);
        ui.add(Label::new(text).truncate());
    });
}
