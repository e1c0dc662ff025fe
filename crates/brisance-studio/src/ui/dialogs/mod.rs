//! Questions that must be answered before anything else happens.

mod export;
mod path;

use std::path::PathBuf;

use eframe::egui::{Align, Button, Color32, Context, Frame, Grid, Id, Layout, Modal, RichText, Ui};

use super::theme;
use crate::export::Choices;
use crate::workspace::short_name;
pub use path::{PathChooser, Purpose};

/// What would lose unsaved edits.
#[derive(Clone, Copy, Debug)]
pub enum Leave {
    Close(usize),
    Quit,
}

impl Leave {
    pub fn set(self) -> Option<usize> {
        if let Self::Close(set) = self { Some(set) } else { None }
    }
}

pub enum Dialog {
    Path(PathChooser),
    Unsaved { files: Vec<String>, leave: Leave },
    Overwrite(String),
    Export,
    Failure { title: String, message: String },
    Help,
}

pub enum Answer {
    Cancel,
    Path(Purpose, PathBuf),
    SaveAnd(Leave),
    Discard(Leave),
    Overwrite(String),
    Export,
}

const GESTURES: [(&str, &str); 12] = [
    ("Drag in the viewport", "Orbit"),
    ("Right-, middle- or Shift-drag there", "Pan"),
    ("Scroll there", "Zoom"),
    ("Click there", "Fire another copy"),
    ("Drag on the timeline", "Scrub"),
    ("Drag a number in any text", "Change it; finely with Shift"),
    ("Click a swatch", "Pick a colour"),
    ("Double-click a curve or a gradient", "Add a key"),
    ("Right-click a key", "Remove it"),
    ("Drop files on the window", "Open them"),
    ("Ctrl+Enter", "Play or pause, even while typing"),
    ("Ctrl+Plus, Ctrl+Minus", "Make everything larger or smaller"),
];

impl Dialog {
    pub fn show(&mut self, context: &Context, choices: &mut Choices) -> Option<Answer> {
        let frame = Frame::popup(&context.global_style()).inner_margin(16);
        // Each kind has its own size, and so its own identity.
        let modal = Modal::new(Id::new(std::mem::discriminant(self))).frame(frame).show(context, |ui| {
            ui.set_width(if matches!(self, Self::Path(_) | Self::Help) { 520.0 } else { 400.0 });
            ui.spacing_mut().item_spacing.y = 8.0;
            self.contents(ui, choices)
        });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Cancel))
    }

    fn contents(&mut self, ui: &mut Ui, choices: &mut Choices) -> Option<Answer> {
        match self {
            Self::Path(chooser) => chooser.show(ui),
            Self::Unsaved { files, leave } => {
                ui.heading("Save your changes?");
                files
                    .iter()
                    .for_each(|file| _ = ui.label(format!("• {}", short_name(file))).on_hover_text(file));
                buttons(ui, [("Save", Answer::SaveAnd(*leave)), ("Discard", Answer::Discard(*leave)), CANCEL])
            }
            Self::Overwrite(file) => {
                ui.heading(format!("Overwrite {}?", short_name(file)));
                ui.label(
                    "Another program has changed it since it was opened here. Saving loses that change.",
                );
                buttons(ui, [("Overwrite", Answer::Overwrite(file.clone())), CANCEL])
            }
            Self::Export => {
                export::show(ui, choices);
                buttons(ui, [("Choose a file…", Answer::Export), CANCEL])
            }
            Self::Failure { title, message } => {
                ui.heading(title.as_str());
                ui.label(message.as_str());
                buttons(ui, [("OK", Answer::Cancel)])
            }
            Self::Help => {
                ui.heading("Mouse and keys");
                Grid::new("gestures").spacing([24.0, 4.0]).show(ui, |ui| {
                    for (gesture, meaning) in GESTURES {
                        ui.weak(gesture);
                        ui.label(meaning);
                        ui.end_row();
                    }
                });
                ui.weak("The menus show the other keys.");
                buttons(ui, [("OK", Answer::Cancel)])
            }
        }
    }
}

const CANCEL: (&str, Answer) = ("Cancel", Answer::Cancel);

/// A row of answers, from the right. The first is the usual one.
fn buttons<T>(ui: &mut Ui, answers: impl IntoIterator<Item = (&'static str, T)>) -> Option<T> {
    ui.add_space(4.0);
    let row = ui.allocate_ui_with_layout(
        [ui.available_width(), 26.0].into(),
        Layout::right_to_left(Align::Center),
        |ui| {
            let clicked = answers.into_iter().enumerate().filter(|(index, (text, _))| {
                let button = match index {
                    0 => Button::new(RichText::new(*text).color(Color32::BLACK)).fill(theme::ACCENT),
                    _ => Button::new(*text),
                };
                ui.add(button.min_size([0.0, 26.0].into())).clicked()
            });
            clicked.last().map(|(_, (_, answer))| answer)
        },
    );
    row.inner
}
