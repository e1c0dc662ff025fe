//! Colours: one alone, and a gradient whose stops can be dragged and picked.

use brisance::effect::ColorSpace;
use eframe::egui::color_picker::show_color_at;
use eframe::egui::{
    Color32, Mesh, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, emath::remap_clamp,
    pos2, vec2,
};
use serde_json::Value;

use super::curve::{self, Handles, Keys, rounded};
use crate::native::number;
use crate::syntax::{parse_hex, to_hex};
use crate::ui::color::Paint;
use crate::ui::theme;

/// A colour that is written as numbers or as `#rrggbb`. It always has alpha.
fn read(value: &Value, space: ColorSpace) -> Option<Paint> {
    let (mut components, space) = match value {
        Value::String(text) => (parse_hex(text)?, ColorSpace::Stored),
        _ => (value.as_array()?.iter().map(curve::plotted).collect::<Option<_>>()?, space),
    };
    (3..=4).contains(&components.len()).then(|| {
        components.resize(4, 1.0);
        Paint { components, space, can_glow: value.is_array() }
    })
}

/// Writes a colour as it was written before, with alpha only if it had or needs it.
fn write(paint: &Paint, value: &mut Value) {
    let had = value.as_str().map_or(value.as_array().map_or(0, Vec::len), |text| text.len() / 2);
    let parts = &paint.components[..if paint.alpha() == 1.0 { had.clamp(3, 4) } else { 4 }];
    let part = |(index, &new): (usize, &f32)| match value[index].as_f64() {
        Some(old) if (old - f64::from(new)).abs() < 5e-4 => number(old),
        _ => number((f64::from(new) * 1e3).round() / 1e3),
    };
    *value =
        if value.is_string() { to_hex(parts).into() } else { parts.iter().enumerate().map(part).collect() };
}

fn pick(response: &Response, value: &mut Value, space: ColorSpace) {
    if let Some(mut paint) = read(value, space)
        && paint.pick(response)
    {
        write(&paint, value);
    }
}

/// A swatch that opens a picker, if the value is a colour.
pub fn color_button(ui: &mut Ui, label: &str, value: &mut Value, space: ColorSpace) {
    let Some(paint) = read(value, space) else { return };
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, true, label));
    paint.paint(ui, rect.shrink(1.0));
    pick(&response, value, space);
}

/// The same colour in the effect's space, in which keys are mixed.
fn converted(mut paint: Paint, space: ColorSpace) -> Paint {
    if paint.space != space {
        let convert =
            if space == ColorSpace::Linear { ColorSpace::decode_srgb } else { ColorSpace::encode_srgb };
        paint.components[..3].iter_mut().for_each(|part| *part = convert(*part));
    }
    Paint { space, ..paint }
}

/// Returns whether all keys are plain colours, and so could be shown.
pub fn show(ui: &mut Ui, label: &str, keys: &mut Keys, space: ColorSpace) -> bool {
    let stops = (0..keys.len()).map(|key| Some(converted(read(keys.value(key), space)?, space)));
    let Some(stops): Option<Vec<Paint>> = stops.collect() else { return false };
    let (rect, area) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::CLICK);
    area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{label} gradient")));
    let (bar, [first, last]) = (rect.shrink2(vec2(7.0, 0.0)).with_max_y(rect.top() + 30.0), keys.extent());
    let position_at = |x: f32| remap_clamp(x, bar.x_range(), first..=last);
    let color_at = |keys: &Keys, x: f32| {
        let components =
            (0..4).map(|part| keys.sample(|key| stops[key].components[part], position_at(x))).collect();
        Paint { components, space, can_glow: true }
    };
    ribbon(ui, bar, |x| color_at(keys, x));

    let (mut handles, had_alpha) = (Handles::load(ui, keys), count_alphas(keys));
    for (key, stop) in stops.iter().enumerate() {
        let tip = pos2(remap_clamp(keys.position(key), first..=last, bar.x_range()), bar.bottom());
        let handle = handles.handle(ui, label, tip + vec2(0.0, 9.0), key, 0);
        let outline =
            [[0.0, 0.0], [6.0, 6.0], [6.0, 16.0], [-6.0, 16.0], [-6.0, 6.0]].map(|[x, y]| tip + vec2(x, y));
        let rim = if handles.selected == key || handle.hovered() { Color32::WHITE } else { theme::FAINT };
        ui.painter().add(Shape::convex_polygon(outline.into(), stop.opaque(), Stroke::new(1.2, rim)));
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            keys.set_position(key, rounded(position_at(pointer.x).into(), (last - first).into()));
        }
        pick(&handle, keys.value(key), space);
    }
    if let Some(pointer) = area.interact_pointer_pos().filter(|_| area.double_clicked()) {
        let mut value = keys.value(0).clone();
        let written_space = if value.is_string() { ColorSpace::Stored } else { space };
        write(&converted(color_at(keys, pointer.x), written_space), &mut value);
        handles.selected = keys.insert(position_at(pointer.x), value);
    }
    area.on_hover_text(
        "Click a stop to pick its colour. Double-click to add one, and right-click one to remove it.",
    );
    handles.store(ui);
    keys.details(ui, label, handles.selected, handles.is_doomed, |ui, value| {
        color_button(ui, &format!("Pick {label} key"), value, space);
        curve::numbers(ui, label, value);
    });
    // Keys must all have alpha once one has.
    if count_alphas(keys) > had_alpha {
        for key in 0..keys.len() {
            keys.value(key).as_array_mut().into_iter().for_each(|parts| parts.resize(4, number(1)));
        }
    }
    true
}

fn count_alphas(keys: &mut Keys) -> usize {
    (0..keys.len()).filter(|&key| keys.value(key).get(3).is_some()).count()
}

/// The colours alone above, and with their alpha over a chequer below.
fn ribbon(ui: &Ui, bar: Rect, color_at: impl Fn(f32) -> Paint) {
    let (above, below) = bar.split_top_bottom_at_fraction(0.4);
    show_color_at(ui.painter(), Color32::TRANSPARENT, below);
    let (mut mesh, slices) = (Mesh::default(), (bar.width() / 2.0).ceil());
    for slice in 0..slices as usize {
        let [left, right] = [slice, slice + 1].map(|edge| bar.left() + bar.width() * edge as f32 / slices);
        let paint = color_at(left.midpoint(right));
        mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, above.y_range()), paint.opaque());
        mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, below.y_range()), paint.shown());
    }
    ui.painter().add(mesh);
}
