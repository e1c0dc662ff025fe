//! A field of coloured text, in which numbers can be dragged and colours picked.

mod places;

use std::ops::Range;
use std::sync::Arc;

use brisance::effect::ColorSpace;
use eframe::egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    self, CursorIcon, Frame, Id, Rect, Sense, Stroke, TextBuffer, TextEdit, TextStyle, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::color::Paint;
use super::{theme, widgets};
use crate::document::Splice;
use crate::syntax::{self, Kind, Language, Swatch, Token};
pub use places::Places;

/// The room that is left before a colour for its swatch.
const SWATCH: f32 = 16.0;
const LINE_HEIGHT: f32 = 16.0;

/// What is known of one text. It is kept until the text changes.
struct Analysis {
    hash: u64,
    numbers: Vec<Range<usize>>,
    swatches: Vec<Swatch>,
    job: LayoutJob,
}

pub struct Code<'a> {
    pub id: Id,
    pub label: &'a str,
    pub language: Language,
    /// What the numbers of a colour mean.
    pub space: ColorSpace,
    /// Whether the whole text is the value of a colour.
    pub is_color: bool,
}

/// The characters before some byte.
pub fn cursor_at(text: &str, offset: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(offset)].chars().count())
}

/// Selects some bytes in a field.
pub fn select(ui: &Ui, id: Id, text: &str, range: &Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state
        .cursor
        .set_char_range(Some(CCursorRange::two(cursor_at(text, range.start), cursor_at(text, range.end))));
    state.store(ui.ctx(), id);
}

fn splice(buffer: &mut dyn TextBuffer, Splice { range, text }: &Splice) {
    let [start, end] = [range.start, range.end].map(|offset| cursor_at(buffer.as_str(), offset).index);
    buffer.delete_char_range(start..end);
    buffer.insert_text(text, start);
}

impl Code<'_> {
    /// A whole file, which fills its pane and takes the Tab key.
    pub fn show_file(
        &self,
        ui: &mut Ui,
        buffer: &mut dyn TextBuffer,
        rows: usize,
    ) -> (TextEditOutput, Places) {
        self.show(ui, buffer, |edit| edit.code_editor().frame(Frame::NONE).desired_rows(rows))
    }

    /// One value, which grows as it wraps.
    pub fn show_value(&self, ui: &mut Ui, text: &mut String) {
        let new_line = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, egui::Key::Enter);
        let (output, _) = self.show(ui, text, |edit| {
            edit.font(TextStyle::Monospace).desired_rows(1).return_key(new_line).margin(egui::Margin {
                left: 5,
                right: 5,
                top: 3,
                bottom: 1,
            })
        });
        if ui.input(|input| input.key_pressed(egui::Key::Enter) && !input.modifiers.shift) {
            output.response.surrender_focus();
        }
    }

    fn show(
        &self,
        ui: &mut Ui,
        buffer: &mut dyn TextBuffer,
        configure: impl for<'t> FnOnce(TextEdit<'t>) -> TextEdit<'t>,
    ) -> (TextEditOutput, Places) {
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = self.analyse(ui, text.as_str()).job.clone();
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit =
            TextEdit::multiline(buffer).id(self.id).desired_width(f32::INFINITY).layouter(&mut layouter);
        let output = configure(edit).show(ui);
        widgets::name(ui, self.id, self.label);
        let places = Places::new(&output.galley, output.galley_pos, ui.clip_rect());
        let analysis = self.analyse(ui, buffer.as_str());
        let mut splices = self.swatches(ui, &analysis, &places);
        splices.extend(self.numbers(ui, &analysis, &places, &output).filter(|_| splices.is_empty()));
        for edit in &splices {
            splice(buffer, edit);
            ui.request_repaint();
        }
        (output, places)
    }

    fn analyse(&self, ui: &Ui, text: &str) -> Arc<Analysis> {
        let hash = egui::util::hash((text, self.language, self.is_color));
        if let Some(known) =
            ui.data(|data| data.get_temp::<Arc<Analysis>>(self.id)).filter(|known| known.hash == hash)
        {
            return known;
        }
        let tokens = syntax::tokens(text, self.language);
        let swatches = syntax::swatches(text, &tokens, self.language, self.is_color);
        let job = self.colored(ui, text, &tokens, &swatches);
        let numbers =
            tokens.into_iter().filter(|token| token.kind == Kind::Number).map(|token| token.range).collect();
        let analysis = Arc::new(Analysis { hash, numbers, swatches, job });
        ui.data_mut(|data| data.insert_temp(self.id, analysis.clone()));
        analysis
    }

    fn colored(&self, ui: &Ui, text: &str, tokens: &[Token], swatches: &[Swatch]) -> LayoutJob {
        let font = TextStyle::Monospace.resolve(ui.style());
        let format =
            |color| TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(font.clone(), color) };
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        let (mut swatches, mut done) = (swatches.iter().peekable(), 0);
        for Token { kind, range } in tokens {
            if done < range.start {
                job.append(&text[done..range.start], 0.0, format(theme::FAINT));
            }
            let room = swatches.next_if(|swatch| swatch.parts[0] == *range).map_or(0.0, |_| SWATCH);
            job.append(&text[range.clone()], room, format(theme::of_token(*kind)));
            done = range.end;
        }
        job.append(&text[done..], 0.0, format(theme::FAINT));
        job
    }

    fn swatches(&self, ui: &Ui, analysis: &Analysis, places: &Places) -> Vec<Splice> {
        let mut splices = Vec::new();
        for (index, swatch) in analysis.swatches.iter().enumerate() {
            let Some(first) = places.rect(&swatch.parts[0]) else { continue };
            let rect =
                Rect::from_center_size(first.left_center() - vec2(SWATCH / 2.0, 1.0), vec2(11.0, 10.0));
            let response =
                ui.interact(rect.expand(2.0), self.id.with(("swatch", index)), Sense::CLICK | Sense::DRAG);
            let written = &analysis.job.text[swatch.parts[0].start..swatch.parts[swatch.parts.len() - 1].end];
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::ColorButton, true, format!("Colour {written}"))
            });
            let space = if swatch.is_hex() { ColorSpace::Stored } else { self.space };
            let can_glow = space == ColorSpace::Linear;
            let mut paint = Paint { components: swatch.components.clone(), space, can_glow };
            paint.paint(ui, rect);
            if paint.pick(&response.on_hover_cursor(CursorIcon::PointingHand)) {
                splices = swatch.change_to(&paint.components);
            }
        }
        splices
    }

    /// A handle over each number in view. A click goes through to the text.
    fn numbers(
        &self,
        ui: &Ui,
        analysis: &Analysis,
        places: &Places,
        output: &TextEditOutput,
    ) -> Option<Splice> {
        let (text, mut splice) = (&analysis.job.text, None);
        for (index, range) in analysis.numbers.iter().enumerate() {
            let Some(rect) = places.rect(range) else { continue };
            let (id, written) = (self.id.with(("number", index)), &text[range.clone()]);
            let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
            response
                .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Number {written}")));
            if response.hovered() || response.dragged() {
                ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
                ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, theme::ACCENT));
            }
            if response.drag_started() {
                ui.data_mut(|data| data.insert_temp(id, written.to_owned()));
            }
            let (from, is_fine) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
            let Some(pointer) = response.interact_pointer_pos() else { continue };
            if response.clicked() {
                let at = output.galley.cursor_from_pos(pointer - output.galley_pos).index;
                let at = text.byte_index_from_char_index(at).0;
                select(ui, self.id, text, &if response.double_clicked() { range.clone() } else { at..at });
                ui.memory_mut(|memory| memory.request_focus(self.id));
            } else if let (true, Some(from), Some(first)) =
                (response.dragged(), from, ui.data(|data| data.get_temp::<String>(id)))
            {
                let new = syntax::dragged(&first, pointer.x - from.x, is_fine);
                splice = (new != written).then(|| Splice::new(range.clone(), new));
            }
        }
        splice
    }
}
