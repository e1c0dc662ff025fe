//! The inspector of a native effect. Its fields come from the model's schema.

mod curve;
mod fields;
mod gradient;
mod layers;
mod menus;
mod names;
mod values;

use std::sync::Arc;

use brisance::effect::ColorSpace;
use eframe::egui::{ScrollArea, Ui};
use serde_json::{Map, Value};

use super::theme;
use crate::document::Document;
use crate::native::{Editor, Outline, Path, Schema, Unwritable, to_data};
use crate::workspace::Focus;
use fields::Fields;

/// What cannot be said by changing a copy of the data, whose tables are equal in any order.
enum Rearrangement {
    Swap(Path, [String; 2]),
    Rename(Path, String),
}

#[derive(Default)]
pub struct Inspector {
    /// With the document's revision.
    outline: Option<(u64, Option<Arc<Outline>>)>,
    refusal: Option<Unwritable>,
}

/// The key of the effect's table.
fn key_of(outline: &Outline, document: &Document, focus: &Focus) -> Option<String> {
    let name = &focus.target.name;
    let written = || outline.path_at(document.range_of(&focus.entry()?.definition).start)?.first().cloned();
    outline
        .get(std::slice::from_ref(name))
        .filter(|effect| effect.is_object())
        .map(|_| name.clone())
        .or_else(written)
}

impl Inspector {
    fn outline(&mut self, document: &Document) -> Option<Arc<Outline>> {
        self.outline.take_if(|(revision, _)| *revision != document.revision());
        self.outline
            .get_or_insert_with(|| (document.revision(), Outline::parse(document.text()).map(Arc::new)))
            .1
            .clone()
    }

    /// Returns whether the document could be shown.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        focus: &Focus,
        layer: &mut Option<String>,
    ) -> bool {
        let Some(outline) = self.outline(document) else { return false };
        let path: Path = key_of(&outline, document, focus).into_iter().collect();
        let Some(Value::Object(written)) = outline.get(&path).filter(|_| !path.is_empty()) else {
            return false;
        };
        let resolved = focus.playable.as_ref().map(|playable| &playable.effect);
        let own = focus.diagnostics.iter().filter(|found| found.location.file() == focus.target.file);
        let placed = own.filter_map(|found| {
            Some((outline.path_at(document.range_of(&found.location).start)?.clone(), found))
        });
        let own_space =
            resolved.zip(layer.as_ref()).and_then(|(effect, layer)| effect.layers.get(layer)?.color_space);
        let mut fields = Fields {
            path: path.clone(),
            space: own_space.or(resolved.map(|effect| effect.color_space)).unwrap_or(ColorSpace::Linear),
            resolved,
            inherited: Value::Null,
            problems: placed.collect(),
            rearrangements: Vec::new(),
        };
        if written.contains_key("extends") {
            fields.inherited = resolved.and_then(to_data).unwrap_or_default();
        }

        let mut effect = written.clone();
        layers::show(ui, &mut effect, layer, &mut fields);
        self.refusal.iter().for_each(|refusal| _ = ui.colored_label(theme::ERROR, refusal.to_string()));
        ui.separator();
        ScrollArea::vertical().id_salt(&*layer).auto_shrink(false).show(ui, |ui| {
            // Clear of the scroll bar.
            ui.set_max_width(ui.available_width() - 8.0);
            match layer {
                Some(layer) => layer_fields(ui, &mut effect, layer, &mut fields),
                None => fields.sheet(ui, Schema::of("Effect"), &mut effect),
            }
            ui.add_space(60.0);
        });
        if effect != *written || !fields.rearrangements.is_empty() {
            self.refusal = write(document, &path, effect, fields.rearrangements).err();
            ui.request_repaint();
        }
        true
    }
}

/// A layer that is only inherited is written as soon as one of its keys is.
fn layer_fields(ui: &mut Ui, effect: &mut Map<String, Value>, name: &str, fields: &mut Fields) {
    let written = effect.get("layers").and_then(|layers| layers.get(name)?.as_object()).cloned();
    if written.is_none() && (name.contains('/') || fields.inherited["layers"].get(name).is_none()) {
        ui.weak(
            "This layer is not written in this effect. To change one of an included part, extend that part.",
        );
        return;
    }
    if written.is_none() {
        ui.weak("This layer is inherited. Add a key to change it.");
    }
    let mut layer = written.clone().unwrap_or_default();
    fields.path.extend(["layers".into(), name.into()]);
    fields.sheet(ui, Schema::of("Layer"), &mut layer);
    if layer != written.unwrap_or_default()
        && let Some(layers) = layers::table_of(effect)
    {
        layers.insert(name.into(), layer.into());
    }
}

/// Makes all of a frame's changes in the document, or none.
fn write(
    document: &mut Document,
    path: &Path,
    effect: Map<String, Value>,
    rearrangements: Vec<Rearrangement>,
) -> Result<(), Unwritable> {
    let mut editor = Editor::new(document.text())?;
    editor.set(path, &effect.into())?;
    for rearrangement in rearrangements {
        match rearrangement {
            Rearrangement::Swap(parent, [a, b]) => editor.swap(&parent, [&a, &b])?,
            Rearrangement::Rename(path, name) => editor.rename(&path, &name)?,
        }
    }
    editor.into_splices().iter().for_each(|splice| document.edit(splice));
    Ok(())
}
