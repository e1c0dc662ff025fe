//! Small widgets that several panels use.

use eframe::egui::{Button, DragValue, Id, Response, RichText, Ui, WidgetInfo, WidgetType, vec2};

use crate::app::command::Command;
use crate::syntax::{decimal, step_for};

pub const ICON: f32 = 20.0;

/// Gives a widget the name by which a screen reader knows it.
pub fn name(ui: &Ui, id: Id, label: &str) {
    ui.accesskit_node_builder(id, |node| node.set_label(label));
}

/// A small square button that shows a symbol, and is called something else.
pub fn icon(ui: &mut Ui, symbol: impl Into<RichText>, label: &str, is_on: bool) -> Response {
    let button = Button::selectable(is_on, symbol.into()).min_size(vec2(ICON, ICON));
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(4.0, 0.0));
    let response = ui.add_sized([ICON, ICON], button);
    ui.spacing_mut().button_padding = padding;
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, label));
    response.on_hover_text(label)
}

/// An [`icon`] that gives a command.
pub fn command_icon(ui: &mut Ui, symbol: &str, command: Command, is_on: bool, commands: &mut Vec<Command>) {
    let keys = command.shortcut().map(|shortcut| ui.format_shortcut(&shortcut)).unwrap_or_default();
    let response = icon(ui, RichText::new(symbol).size(15.0), command.label(), is_on);
    commands.extend(response.on_hover_text(RichText::new(keys).weak()).clicked().then_some(command));
}

/// A number to drag or type, at a pace that suits its size. `whole` gives the limits of a whole one.
pub fn number(ui: &mut Ui, label: &str, value: &mut f64, whole: Option<[f64; 2]>) -> Response {
    // The pace is that of the drag's start, or a number could never be dragged through zero.
    let id = ui.next_auto_id();
    let held = ui.data(|data| data.get_temp::<f64>(id)).filter(|_| ui.is_being_dragged(id));
    let step = held.unwrap_or_else(|| step_for(*value));
    ui.data_mut(|data| data.insert_temp(id, step));
    let drag =
        DragValue::new(value).custom_formatter(|value, _| decimal(value, 6)).clamp_existing_to_range(false);
    let response = ui.add(match whole {
        Some([least, most]) => drag.range(least..=most).speed((step / 2.0).max(0.1)).max_decimals(0),
        None => drag.range(-1e12..=1e12).speed(step / 2.0),
    });
    if whole.is_some() && response.changed() {
        *value = value.round();
    }
    name(ui, response.id, label);
    response
}

/// `12,345`
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// The title of a part of a panel.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text.to_uppercase()).small().weak().extra_letter_spacing(0.8))
}
