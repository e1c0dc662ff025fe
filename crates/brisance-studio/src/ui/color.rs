//! Showing and picking colours, which may be brighter than white.

use brisance::effect::ColorSpace;
use eframe::egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{Color32, Popup, PopupCloseBehavior, Rect, Response, Slider, Stroke, StrokeKind, Ui};

use super::theme;

/// Red, green, blue and perhaps alpha, with what they mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    pub components: Vec<f32>,
    pub space: ColorSpace,
    /// Whether components above 1 can be written.
    pub can_glow: bool,
}

impl Paint {
    /// Its hue, and how many times brighter than a display it is.
    fn split(&self) -> (Hsva, f32) {
        let glow = self.components[..3].iter().copied().fold(1.0, f32::max);
        let [r, g, b] =
            [0, 1, 2].map(|index| (self.components[index] / glow).max(0.0)).map(|part| match self.space {
                ColorSpace::Linear => part,
                ColorSpace::Stored => ColorSpace::decode_srgb(part),
            });
        (Hsva::from_rgba_unmultiplied(r, g, b, self.alpha().clamp(0.0, 1.0)), glow)
    }

    fn join(&mut self, hue: Hsva, glow: f32) {
        let rgb = hue.to_rgb().map(|part| match self.space {
            ColorSpace::Linear => part * glow,
            ColorSpace::Stored => ColorSpace::encode_srgb(part) * glow,
        });
        // An alpha beyond the picker's range stays until it is picked.
        let alpha = if hue.a == self.alpha().clamp(0.0, 1.0) { self.alpha() } else { hue.a };
        self.components = rgb.into_iter().chain([alpha]).take(self.components.len()).collect();
    }

    pub fn alpha(&self) -> f32 {
        self.components.get(3).copied().unwrap_or(1.0)
    }

    /// As near as a display gets.
    pub fn shown(&self) -> Color32 {
        let [r, g, b, a] = self.split().0.to_srgba_unmultiplied();
        Color32::from_rgba_unmultiplied(r, g, b, a)
    }

    pub fn opaque(&self) -> Color32 {
        self.split().0.to_opaque().into()
    }

    pub fn paint(&self, ui: &Ui, rect: Rect) {
        show_color_at(ui.painter(), self.shown(), rect);
        ui.painter().rect_filled(rect.split_left_right_at_fraction(0.5).0, 0, self.opaque());
        ui.painter().rect_stroke(rect, 2, Stroke::new(1.0, theme::LINE), StrokeKind::Outside);
    }

    /// Opens a picker when the response is clicked. Returns whether the colour has changed.
    pub fn pick(&mut self, response: &Response) -> bool {
        let popup = Popup::menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| self.picker(ui)).is_some_and(|shown| shown.inner)
    }

    pub fn picker(&mut self, ui: &mut Ui) -> bool {
        // A grey has no hue of its own, and what is written is rounded, so the picker remembers its state.
        let is_same = |last: &[f32]| last.iter().zip(&self.components).all(|(a, b)| (a - b).abs() < 3e-3);
        let remembered = ui.data(|data| data.get_temp::<(Vec<f32>, Hsva, f32)>(ui.id()));
        let (mut hue, mut glow) = remembered
            .filter(|(last, ..)| is_same(last))
            .map_or_else(|| self.split(), |(_, hue, glow)| (hue, glow));
        ui.spacing_mut().slider_width = 250.0;
        let alpha = if self.components.len() == 4 { Alpha::OnlyBlend } else { Alpha::Opaque };
        let mut has_changed = color_picker_hsva_2d(ui, &mut hue, alpha);
        if self.can_glow {
            ui.spacing_mut().slider_width = 160.0;
            let slider = Slider::new(&mut glow, 1.0..=32.0).logarithmic(true).text("Glow");
            let slider = slider.clamping(eframe::egui::SliderClamping::Edits);
            has_changed |=
                ui.add(slider).on_hover_text("How many times brighter than white it may be").changed();
        }
        if has_changed {
            self.join(hue, glow);
            ui.data_mut(|data| data.insert_temp(ui.id(), (self.components.clone(), hue, glow)));
        }
        has_changed
    }
}
