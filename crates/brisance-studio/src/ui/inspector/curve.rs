//! A curve whose keys can be dragged, and the list of keys that it shares with the gradient.

use brisance::effect::Interpolation;
use eframe::egui::{
    Align2, Color32, FontId, Pos2, Rect, Response, RichText, Sense, Shape, Stroke, Ui, WidgetInfo,
    WidgetType, emath::RectTransform, pos2, vec2,
};
use serde_json::Value;

use crate::native::number;
use crate::syntax::{decimal, step_for};
use crate::ui::{theme, widgets};

/// A curve's graph is this much taller than the curve, so that keys can be dragged up.
const HEADROOM: f32 = 1.25;

/// `[position, value]` pairs, or values that are evenly spaced.
pub struct Keys<'a> {
    items: &'a mut Vec<Value>,
    is_even: bool,
    way: Interpolation,
    pub is_over_life: bool,
}

/// A number that a graph can hold.
pub fn plotted(value: &Value) -> Option<f32> {
    value.as_f64().filter(|number| number.abs() < 1e9).map(|number| number as f32)
}

/// A number as short as its size calls for.
pub fn rounded(value: f64, scale: f64) -> Value {
    let steps = (1.0 / step_for(scale / 5.0)).round().max(1.0);
    number((value * steps).round() / steps + 0.0)
}

impl<'a> Keys<'a> {
    pub fn new(keys: &'a mut Value, is_even: bool, way: Interpolation) -> Option<Self> {
        let is_pair =
            |key: &Value| key.as_array().is_some_and(|pair| pair.len() == 2) && plotted(&key[0]).is_some();
        let items = keys
            .as_array_mut()
            .filter(|items| (1..=256).contains(&items.len()) && (is_even || items.iter().all(is_pair)))?;
        Some(Self { items, is_even, way, is_over_life: false })
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn position(&self, key: usize) -> f32 {
        if self.is_even {
            key as f32 / (self.len().max(2) - 1) as f32
        } else {
            self.items[key][0].as_f64().unwrap_or(0.0) as f32
        }
    }

    pub fn value(&mut self, key: usize) -> &mut Value {
        if self.is_even { &mut self.items[key] } else { &mut self.items[key][1] }
    }

    /// The positions that are shown.
    pub fn extent(&self) -> [f32; 2] {
        let last = self.position(self.len() - 1);
        [self.position(0).min(0.0), if self.is_over_life || last <= 1.0 { last.max(1.0) } else { last * 1.2 }]
    }

    /// Moves a key, but not past its neighbours.
    pub fn set_position(&mut self, key: usize, position: Value) {
        if !self.is_even {
            let at = |key: Option<usize>| self.items.get(key?).and_then(|key| key[0].as_f64());
            let (least, most) =
                (at(key.checked_sub(1)).unwrap_or(f64::MIN), at(Some(key + 1)).unwrap_or(f64::MAX));
            self.items[key][0] = number(position.as_f64().unwrap_or(0.0).min(most).max(least));
        }
    }

    /// Returns its place.
    pub fn insert(&mut self, position: f32, value: Value) -> usize {
        let at = (0..self.len()).take_while(|&key| self.position(key) <= position).count();
        let position = rounded(position.into(), self.extent()[1].into());
        self.items.insert(at, if self.is_even { value } else { vec![number(0), value].into() });
        self.set_position(at, position);
        at
    }

    /// What one component comes to between keys, as the simulation has it.
    pub fn sample(&self, component: impl Fn(usize) -> f32, x: f32) -> f32 {
        let next = (0..self.len()).take_while(|&key| self.position(key) <= x).count();
        if next == 0 || next == self.len() {
            return component(next.saturating_sub(1));
        }
        let slope =
            |to: usize| (component(to) - component(to - 1)) / (self.position(to) - self.position(to - 1));
        let tangent =
            |key: usize| match (key > 0 && key + 1 < self.len()).then(|| (slope(key), slope(key + 1))) {
                Some((before, after)) if (before * after).is_normal() && before * after > 0.0 => {
                    2.0 * before * after / (before + after)
                }
                _ => 0.0,
            };
        let (length, rise) =
            (self.position(next) - self.position(next - 1), component(next) - component(next - 1));
        let (part, start, end) =
            ((x - self.position(next - 1)) / length, tangent(next - 1) * length, tangent(next) * length);
        let cubic = start + end - 2.0 * rise;
        component(next - 1)
            + match self.way {
                Interpolation::Step => 0.0,
                Interpolation::Linear => rise * part,
                Interpolation::Smooth => ((cubic * part + rise - start - cubic) * part + start) * part,
            }
    }

    /// The row under a graph: the selected key's position, its value, and a button that removes it.
    pub fn details(
        &mut self,
        ui: &mut Ui,
        label: &str,
        key: usize,
        is_doomed: bool,
        value: impl FnOnce(&mut Ui, &mut Value),
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.weak("at");
            let mut position = if self.is_even {
                self.position(key).into()
            } else {
                self.items[key][0].as_f64().unwrap_or(0.0)
            };
            let field = ui.add_enabled_ui(!self.is_even, |ui| {
                widgets::number(ui, &format!("{label} key position"), &mut position, None)
            });
            if field.inner.changed() {
                self.set_position(key, number(position));
            }
            ui.weak("is");
            value(ui, self.value(key));
            if self.len() > 1
                && (widgets::icon(ui, RichText::new("🗑").weak(), &format!("Remove {label} key"), false)
                    .clicked()
                    || is_doomed)
            {
                self.items.remove(key);
            }
        });
    }
}

/// The handles of a graph's keys, of which one is selected.
pub struct Handles {
    pub selected: usize,
    /// Whether the selected one is to be removed.
    pub is_doomed: bool,
}

impl Handles {
    pub fn load(ui: &Ui, keys: &Keys) -> Self {
        Self {
            selected: ui.data(|data| data.get_temp(ui.id())).unwrap_or(0).min(keys.len() - 1),
            is_doomed: false,
        }
    }

    pub fn store(&self, ui: &Ui) {
        ui.data_mut(|data| data.insert_temp(ui.id(), self.selected));
    }

    pub fn handle(&mut self, ui: &Ui, label: &str, centre: Pos2, key: usize, component: usize) -> Response {
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(14.0, 14.0)),
            ui.id().with((key, component)),
            Sense::CLICK | Sense::DRAG,
        );
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{label} key {}", key + 1)));
        if response.is_pointer_button_down_on() || response.clicked() || response.secondary_clicked() {
            (self.selected, self.is_doomed) = (key, response.secondary_clicked());
        }
        response
    }
}

pub fn components(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(parts) => parts,
        number => std::slice::from_mut(number),
    }
}

/// Fields for a number, or for each of a vector's.
pub fn numbers(ui: &mut Ui, label: &str, value: &mut Value) {
    ui.spacing_mut().interact_size.x = 34.0;
    for part in components(value) {
        if let Some(mut shown) = part.as_f64()
            && widgets::number(ui, &format!("{label} key value"), &mut shown, None).changed()
        {
            *part = number(shown);
        }
    }
}

/// Returns whether the keys are numbers, or vectors of one length, and so could be shown.
pub fn show(ui: &mut Ui, label: &str, keys: &mut Keys) -> bool {
    let values = (0..keys.len()).map(|key| components(keys.value(key)).iter().map(plotted).collect());
    let Some(values): Option<Vec<Vec<f32>>> = values.collect() else { return false };
    let width = values[0].len();
    if !(1..=4).contains(&width) || values.iter().any(|value| value.len() != width) {
        return false;
    }
    let (rect, area) = ui.allocate_exact_size(vec2(ui.available_width(), 96.0), Sense::CLICK);
    area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{label} curve")));
    let to_screen = RectTransform::from_to(extent(ui, keys, &values), rect.shrink(9.0));
    grid(ui, rect, &to_screen);
    let (shown, mut handles) = (*to_screen.from(), Handles::load(ui, keys));
    for component in 0..width {
        let steps = (0..=120).map(|step| shown.left() + shown.width() * step as f32 / 120.0);
        let line = steps.map(|x| to_screen * pos2(x, -keys.sample(|key| values[key][component], x)));
        ui.painter_at(rect).add(Shape::line(line.collect(), Stroke::new(1.5, theme::series(component))));
        for (key, value) in values.iter().enumerate() {
            let centre = rect.clamp(to_screen * pos2(keys.position(key), -value[component]));
            let handle = handles.handle(ui, label, centre, key, component);
            let rim = if handles.selected == key { Color32::WHITE } else { theme::WELL };
            ui.painter().circle(
                centre,
                if handle.hovered() { 5.5 } else { 4.0 },
                theme::series(component),
                Stroke::new(1.5, rim),
            );
            if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                let point = to_screen.inverse() * pointer;
                keys.set_position(key, rounded(shown.x_range().clamp(point.x).into(), shown.width().into()));
                components(keys.value(key))[component] = rounded((-point.y).into(), shown.height().into());
            }
        }
    }
    if let Some(pointer) = area.interact_pointer_pos().filter(|_| area.double_clicked()) {
        let point = shown.clamp(to_screen.inverse() * pointer);
        let round = |value: f32| rounded(value.into(), shown.height().into());
        let on_curve = (0..width).map(|component| round(keys.sample(|key| values[key][component], point.x)));
        let value = if width == 1 { round(-point.y) } else { on_curve.collect() };
        handles.selected = keys.insert(point.x, value);
    }
    area.on_hover_text("Drag a key. Double-click to add one, and right-click one to remove it.");
    handles.store(ui);
    keys.details(ui, label, handles.selected, handles.is_doomed, |ui, value| numbers(ui, label, value));
    true
}

/// The positions and the negated values that are shown. They hold still during a drag.
fn extent(ui: &Ui, keys: &Keys, values: &[Vec<f32>]) -> Rect {
    let held = ui.data(|data| data.get_temp(ui.id())).filter(|_| ui.input(|input| input.pointer.any_down()));
    let (least, most) = values
        .iter()
        .flatten()
        .fold((0f32, 0f32), |(least, most), &value| (least.min(value), most.max(value)));
    let ([first, last], most) = (keys.extent(), if most == least { 1.0 } else { most });
    let extent = held.unwrap_or(Rect::from_x_y_ranges(first..=last, -most * HEADROOM..=-least * HEADROOM));
    ui.data_mut(|data| data.insert_temp(ui.id(), extent));
    extent
}

fn grid(ui: &Ui, rect: Rect, to_screen: &RectTransform) {
    let (painter, inner, line) =
        (ui.painter(), to_screen.to(), Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)));
    painter.rect_filled(rect, 4, theme::WELL);
    for quarter in 0..=4 {
        painter.vline(inner.left() + inner.width() * quarter as f32 / 4.0, rect.y_range(), line);
    }
    painter.hline(rect.x_range(), (to_screen * Pos2::ZERO).y, Stroke::new(1.0, theme::LINE));
    let top = to_screen.from().top() / HEADROOM;
    let at = pos2(inner.right() - 4.0, (to_screen * pos2(0.0, top)).y);
    painter.hline(rect.x_range(), at.y, line);
    painter.text(
        at,
        Align2::RIGHT_BOTTOM,
        decimal((-top).into(), 3),
        FontId::proportional(10.0),
        theme::FAINT,
    );
}
