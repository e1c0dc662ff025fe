//! Colours and spacing: dark and grey, so that only the effect has colour to judge.

use brisance::Severity;
use eframe::egui::{self, Color32, FontId, Frame, Margin, Stroke, TextStyle, vec2};

use crate::syntax::Kind;

pub const ACCENT: Color32 = Color32::from_rgb(255, 158, 66);
pub const TEXT: Color32 = Color32::from_rgb(218, 221, 228);
pub const FAINT: Color32 = Color32::from_rgb(140, 146, 160);
pub const LINE: Color32 = Color32::from_rgb(52, 55, 64);
pub const WELL: Color32 = Color32::from_rgb(20, 21, 25);
pub const SELECTED: Color32 = Color32::from_rgb(88, 60, 36);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 112);
const WARNING: Color32 = Color32::from_rgb(235, 200, 90);
const PANEL: Color32 = Color32::from_rgb(30, 32, 37);

/// For the layers' bars, and the components of a curve.
const SERIES: [Color32; 6] = [
    Color32::from_rgb(232, 152, 84),
    Color32::from_rgb(104, 170, 226),
    Color32::from_rgb(128, 196, 132),
    Color32::from_rgb(190, 146, 222),
    Color32::from_rgb(220, 194, 98),
    Color32::from_rgb(96, 196, 190),
];

pub fn series(index: usize) -> Color32 {
    SERIES[index % SERIES.len()]
}

pub fn of_severity(severity: Severity) -> Color32 {
    if severity == Severity::Error { ERROR } else { WARNING }
}

pub fn of_token(kind: Kind) -> Color32 {
    match kind {
        Kind::Comment => Color32::from_rgb(122, 130, 146),
        Kind::Heading => Color32::from_rgb(204, 160, 240),
        Kind::Key => Color32::from_rgb(132, 190, 240),
        Kind::Word => TEXT,
        Kind::Text => Color32::from_rgb(164, 208, 150),
        Kind::Number | Kind::Hex => Color32::from_rgb(255, 184, 112),
    }
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(8)
}

pub fn bar() -> Frame {
    Frame::new().fill(Color32::from_rgb(24, 25, 30)).inner_margin(Margin::symmetric(8, 3))
}

pub fn well() -> Frame {
    Frame::new().fill(WELL).corner_radius(4).inner_margin(4)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.0),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.tooltip_width = 380.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, Color32::from_rgb(36, 38, 44), WELL);
        (visuals.error_fg_color, visuals.warn_fg_color, visuals.weak_text_color) =
            (ERROR, WARNING, Some(FAINT));
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 208, 160));
        visuals.text_cursor.stroke = Stroke::new(2.0, ACCENT);
        // A blink is a repaint, and an idle window makes none.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        for (state, grey) in [
            (&mut widgets.inactive, 46),
            (&mut widgets.hovered, 62),
            (&mut widgets.active, 72),
            (&mut widgets.open, 62),
        ] {
            let fill = Color32::from_rgb(grey, grey + 3, grey + 11);
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, 4.into());
        }
    });
}
