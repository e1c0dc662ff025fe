//! The source pane: a document's text, with line numbers and its diagnostics in place.

use std::any::TypeId;
use std::ops::Range;

use brisance::Diagnostic;
use brisance::effect::ColorSpace;
use eframe::egui::text::CharIndex;
use eframe::egui::{
    Align, Align2, FontId, Id, Key, Rect, ScrollArea, Shape, Stroke, TextBuffer, TextEdit, Ui, pos2,
};

use super::code::{self, Code, Places};
use super::{theme, widgets};
use crate::document::{Document, Splice};
use crate::syntax::Language;
use crate::workspace::Focus;

const GUTTER: f32 = 42.0;

/// Each edit reaches the document as what it is, never as a whole new text.
impl TextBuffer for Document {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        self.text()
    }

    fn insert_text(&mut self, text: &str, at: CharIndex) -> usize {
        let at = self.byte_index_from_char_index(at).0;
        // Enter keeps the line's indentation.
        let line = self.text()[..at].rsplit('\n').next().unwrap_or_default();
        let indent = if text == "\n" { &line[..line.len() - line.trim_start().len()] } else { "" };
        let text = text.replace("\r\n", "\n") + indent;
        self.edit(&Splice::new(at..at, &*text));
        text.chars().count()
    }

    fn delete_char_range(&mut self, range: Range<CharIndex>) {
        let [start, end] = [range.start, range.end].map(|at| self.byte_index_from_char_index(at).0);
        self.edit(&Splice::new(start..end, ""));
    }

    fn type_id(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}

/// Bytes to select and bring into view, at the top or wherever is nearest.
struct Jump(Range<usize>, Option<Align>);

#[derive(Default)]
pub struct SourcePane {
    jump: Option<Jump>,
    /// What is being looked for, while the field for that is shown.
    sought: Option<String>,
    wants_focus: bool,
    /// Where the search goes on from.
    cursor: usize,
}

impl SourcePane {
    pub fn put_cursor(&mut self, offset: Option<usize>) {
        self.jump = offset.map(|offset| Jump(offset..offset, None));
    }

    pub fn reveal(&mut self, range: Range<usize>, align: Align) {
        self.jump = Some(Jump(range, Some(align)));
    }

    pub fn start_finding(&mut self) {
        self.sought.get_or_insert_default();
        self.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, file: &str, document: &mut Document, focus: &Focus) {
        if !document.is_text() {
            ui.weak("This is a binary file. It plays, and once it is converted it can be edited.");
            return;
        }
        let matches = self.find_bar(ui, document.text());
        let space =
            focus.playable.as_ref().map_or(ColorSpace::Linear, |playable| playable.effect.color_space);
        let dialect = focus.dialect_of(file);
        let code = Code {
            id: Id::new(("source", file)),
            label: "Source text",
            language: Language::of(dialect, document.text()),
            space: if dialect == "native" { space } else { ColorSpace::Stored },
            is_color: false,
        };
        theme::well().show(ui, |ui| {
            let rows = (ui.available_height() / 15.0) as usize;
            ScrollArea::vertical().id_salt(file).auto_shrink(false).animated(false).show(ui, |ui| {
                let (left, jump) = (ui.cursor().left(), self.jump.take());
                jump.iter().for_each(|Jump(range, _)| code::select(ui, code.id, document.text(), range));
                let (output, places) = ui
                    .horizontal_top(|ui| {
                        ui.add_space(GUTTER);
                        code.show_file(ui, document, rows)
                    })
                    .inner;
                if let Some(cursor) = output.cursor_range {
                    self.cursor = document.byte_index_from_char_index(cursor.primary.index).0;
                }
                if let Some(Jump(range, align)) = jump {
                    let place = output.galley.pos_from_cursor(code::cursor_at(document.text(), range.start));
                    ui.scroll_to_rect(place.translate(output.galley_pos.to_vec2()).expand(30.0), align);
                    self.cursor = range.start;
                    ui.request_repaint();
                }
                for (found, rect) in matches.iter().filter_map(|found| Some((found, places.rect(found)?))) {
                    let strength = if found.start == self.cursor { 0.45 } else { 0.15 };
                    ui.painter().rect_filled(rect, 2, theme::ACCENT.gamma_multiply(strength));
                }
                for (row, line) in places.rows.iter().filter_map(|row| Some((row, row.line?))) {
                    let (at, font) =
                        (pos2(left + GUTTER - 10.0, row.rect.center().y - 1.0), FontId::monospace(10.5));
                    ui.painter().text(at, Align2::RIGHT_CENTER, line, font, theme::FAINT.gamma_multiply(0.6));
                }
                focus.diagnostics_in(file).for_each(|found| mark(ui, found, document, &places, left));
            });
        });
    }

    /// Returns the matches, in any letter case.
    fn find_bar(&mut self, ui: &mut Ui, text: &str) -> Vec<Range<usize>> {
        let Some(sought) = &mut self.sought else { return Vec::new() };
        let bar = ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(sought).hint_text("Find").desired_width(200.0));
            widgets::name(ui, field.id, "Find");
            let (haystack, needle) = (text.to_ascii_lowercase(), sought.to_ascii_lowercase());
            let found = haystack.match_indices(&needle).take(if needle.is_empty() { 0 } else { 9999 });
            let matches: Vec<_> = found.map(|(at, found)| at..at + found.len()).collect();
            let (enter, escape, shift) = ui.input(|input| {
                (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape), input.modifiers.shift)
            });
            let enter = enter && field.lost_focus();
            let back = widgets::icon(ui, "⏶", "Previous match", false).clicked() || (enter && shift);
            let on = widgets::icon(ui, "⏷", "Next match", false).clicked() || enter;
            let next = match back {
                true => matches.iter().rfind(|found| found.start < self.cursor).or(matches.last()),
                false => matches
                    .iter()
                    .find(|found| found.start >= self.cursor + usize::from(on))
                    .or(matches.first()),
            };
            if let Some(next) = next.filter(|_| back || on || field.changed()) {
                self.jump = Some(Jump(next.clone(), Some(Align::Center)));
            }
            if std::mem::take(&mut self.wants_focus) || enter {
                field.request_focus();
            }
            ui.weak(format!("{} found", matches.len()));
            (
                matches,
                widgets::icon(ui, "×", "Stop finding", false).clicked() || (escape && field.lost_focus()),
            )
        });
        self.sought.take_if(|_| bar.inner.1);
        bar.inner.0
    }
}

/// Underlines each place of a diagnostic, and explains it under the pointer.
fn mark(ui: &Ui, found: &Diagnostic, document: &Document, places: &Places, left: f32) {
    let color = theme::of_severity(found.severity);
    for rect in found.locations().filter_map(|at| places.rect(&document.range_of(at))) {
        let line = Rect::from_x_y_ranges(left..=ui.clip_rect().right(), rect.y_range());
        ui.painter().rect_filled(line, 0, color.gamma_multiply(0.08));
        ui.painter().rect_filled(line.with_max_x(left + 3.0), 0, color);
        let wave = (0..=(rect.width() / 2.0) as usize)
            .map(|at| pos2(rect.left() + 2.0 * at as f32, rect.bottom() - 2.0 * (at % 2) as f32 + 1.0));
        ui.painter().add(Shape::line(wave.collect(), Stroke::new(1.0, color)));
        let is_pointed_at =
            ui.rect_contains_pointer(rect) || ui.rect_contains_pointer(line.with_max_x(left + GUTTER));
        if is_pointed_at && !ui.input(|input| input.pointer.any_down()) {
            let id = Id::new((&found.message, found.location.span()));
            eframe::egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, rect).show(|ui| {
                ui.colored_label(color, &found.message);
                found.help.iter().for_each(|help| _ = ui.label(help));
            });
        }
    }
}
