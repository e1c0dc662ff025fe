//! The transport, a ruler to scrub, and a bar for each layer that shows its particles over time.

use eframe::egui::{
    Align, Align2, Button, Color32, ComboBox, CursorIcon, DragValue, FontId, Layout, Mesh, Rangef, Rect,
    Response, RichText, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{theme, widgets};
use crate::app::command::Command;
use crate::player::{MAX_LENGTH, Player};
use crate::syntax::decimal;

/// The width of a layer's switches and count, and the height of its row.
const TRIMMINGS: f32 = 96.0;
const ROW: f32 = 20.0;

pub fn show(ui: &mut Ui, player: &mut Player, selected: &mut Option<String>, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| transport(ui, player, commands));
    let layers: Vec<_> =
        player.playable().iter().flat_map(|playable| playable.effect.layers.keys()).cloned().collect();
    let longest = layers.iter().map(|layer| layer.chars().count()).fold(12, usize::max);
    let whole = ui.available_rect_before_wrap();
    let across = Rangef::new(
        whole.left() + (TRIMMINGS + 20.0 + 7.2 * longest as f32).min(whole.width() * 0.45),
        whole.right() - 10.0,
    );
    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    let (_, strip) = ui.allocate_space(vec2(whole.width(), ROW));
    let ruler = Rect::from_x_y_ranges(across, strip.y_range());
    let response = ui.interact(ruler.expand2(vec2(6.0, 0.0)), ui.id().with("ruler"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, player.time(), "Timeline"));
    scrub(&response, across, player);
    ticks(ui, ruler, whole.bottom(), player.end());

    let counts = player.counts();
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
        ui,
        ROW,
        layers.len(),
        |ui, shown| {
            for (index, layer) in layers.iter().enumerate().take(shown.end).skip(shown.start) {
                let row = ui.horizontal(|ui| {
                    switches(ui, layer, across.min - whole.left() - TRIMMINGS, player, selected)
                });
                let bar = Rect::from_x_y_ranges(across, row.response.rect.y_range());
                let count = counts.iter().find(|(name, _)| name == layer).map_or(0, |(_, count)| *count);
                let (at, font) = (bar.left_center() - vec2(8.0, 0.0), FontId::proportional(11.5));
                ui.painter().text(at, Align2::RIGHT_CENTER, widgets::grouped(count), font, theme::FAINT);
                scrub(
                    &ui.interact(bar, ui.id().with(("bar", index)), Sense::CLICK | Sense::DRAG),
                    across,
                    player,
                );
                let color = if player.setup.shows(layer) { theme::series(index) } else { theme::LINE };
                population(ui, bar.shrink2(vec2(0.0, 2.0)), layer, color, player);
            }
        },
    );
    let x = across.min + across.span() * (player.time() / player.end()).min(1.0) as f32;
    ui.painter().vline(x, ruler.top() + 4.0..=whole.bottom(), Stroke::new(1.5, Color32::WHITE));
    ui.painter().circle_filled(pos2(x, ruler.top() + 6.0), 4.5, Color32::WHITE);
}

fn transport(ui: &mut Ui, player: &mut Player, commands: &mut Vec<Command>) {
    for (symbol, command, is_on) in [
        ("⏮", Command::Restart, false),
        ("⏪", Command::StepBack, false),
        (if player.is_playing { "⏸" } else { "▶" }, Command::TogglePlay, false),
        ("⏩", Command::StepForward, false),
        ("🔁", Command::ToggleLoop, player.is_looping),
    ] {
        widgets::command_icon(ui, symbol, command, is_on, commands);
    }
    ui.add_space(6.0);
    let (mut time, mut length) = (player.time(), player.duration());

    let field = ui.add_sized([58.0, 20.0], seconds(&mut time));
    widgets::name(ui, field.id, "Time");
    player.is_playing &= !field.has_focus();
    if field.changed() {
        player.seek(time.min(player.end()));
        player.is_playing = false;
    }
    ui.weak("of");
    let field = ui.add(seconds(&mut length).range(0.1..=MAX_LENGTH).clamp_existing_to_range(false));
    widgets::name(ui, field.id, "Length");
    if field.on_hover_text("The length of the timeline").changed() {
        player.length = Some(length);
    }
    if player.length.is_some() && widgets::icon(ui, "⟲", "Fit the length to the effect", false).clicked() {
        player.length = None;
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let text = |speed| format!("{speed}×");
        let speeds =
            ComboBox::from_id_salt("speed").width(60.0).selected_text(text(player.speed)).show_ui(ui, |ui| {
                for speed in [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0] {
                    ui.selectable_value(&mut player.speed, speed, text(speed));
                }
            });
        widgets::name(ui, speeds.response.on_hover_text("Speed").id, "Speed");
    });
}

fn seconds(value: &mut f64) -> DragValue<'_> {
    DragValue::new(value).fixed_decimals(2).speed(0.01).suffix(" s").update_while_editing(false)
}

/// Taking hold of the playhead pauses.
fn scrub(response: &Response, across: Rangef, player: &mut Player) {
    if response.hovered() {
        response.ctx.set_cursor_icon(CursorIcon::ResizeColumn);
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        player.seek(f64::from((pointer.x - across.min) / across.span()).clamp(0.0, 1.0) * player.end());
        player.is_playing = false;
    }
}

fn ticks(ui: &Ui, ruler: Rect, bottom: f32, end: f64) {
    let least = end * 56.0 / f64::from(ruler.width().max(56.0));
    let decade = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade);
    for time in (0..).map(|index| f64::from(index) * step).take_while(|&time| time < end - step * 0.35) {
        let x = ruler.left() + ruler.width() * (time / end) as f32;
        ui.painter().vline(x, ruler.top() + 6.0..=bottom, Stroke::new(1.0, theme::LINE));
        let at = pos2(x + 5.0, ruler.center().y);
        ui.painter().text(
            at,
            Align2::LEFT_CENTER,
            decimal(time, 3),
            FontId::proportional(11.0),
            theme::FAINT,
        );
    }
}

fn switches(ui: &mut Ui, layer: &str, name_width: f32, player: &mut Player, selected: &mut Option<String>) {
    let is_shown = player.setup.shows(layer);
    for (letter, verb, layers) in
        [("M", "Mute", &mut player.setup.muted), ("S", "Solo", &mut player.setup.soloed)]
    {
        let is_on = layers.contains(layer);
        let letter = RichText::new(letter).size(11.0).color(if is_on { theme::ACCENT } else { theme::FAINT });
        if widgets::icon(ui, letter, &format!("{verb} {layer}"), is_on).clicked() && !layers.remove(layer) {
            layers.insert(layer.into());
        }
    }
    let name = if is_shown { RichText::new(layer) } else { RichText::new(layer).weak() };
    let button = Button::selectable(selected.as_deref() == Some(layer), name).right_text("").truncate();
    let response = ui.add_sized([name_width.max(20.0), ROW], button);
    widgets::name(ui, response.id, &format!("Track {layer}"));
    if response.clicked() {
        *selected = Some(layer.into());
    }
}

/// A bar wherever the layer has particles, filled as high as their number.
fn population(ui: &Ui, bar: Rect, layer: &str, color: Color32, player: &Player) {
    let (course, end, columns) = (player.course(), player.end(), bar.width().ceil() as u32);
    let (most, mut mesh) = (course.peak(layer, 0.0, end), Mesh::default());
    for column in 0..columns {
        let [from, to] = [column, column + 1].map(|column| f64::from(column) / f64::from(columns));
        if let count @ 1.. = course.peak(layer, from * end, to * end) {
            let [left, right] = [from, to].map(|share| bar.left() + bar.width() * share as f32);
            let slice = Rect::from_x_y_ranges(left..=right, bar.y_range());
            mesh.add_colored_rect(slice, color.gamma_multiply(0.2));
            let top = bar.bottom() - (bar.height() * count as f32 / most as f32).max(1.0);
            mesh.add_colored_rect(slice.with_min_y(top), color.gamma_multiply(0.7));
        }
    }
    ui.painter().add(mesh);
}
