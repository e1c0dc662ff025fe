//! The files that an effect names.

use brisance_effect::model::{Placement, Pose, Vertex};
use brisance_effect::{Surface, limits};
use toml::de::DeValue;

use super::keys::ModelSurface;
use super::tree::{Tree, each_at, split_off};
use crate::{AssetKind, BUILTIN_MODELS, BUILTIN_PREFIX, BUILTIN_SOUNDS, CHUNK_MODEL};
use crate::{Context, Diagnostic, File, Files, Location, Text};

/// Where in an effect assets are named.
const PLACES: [(AssetKind, &[&str]); 4] = [
    (AssetKind::Texture, &["layers", "*", "sprite", "texture"]),
    (AssetKind::Texture, &["layers", "*", "sprite", "passes", "*", "textures", "*", "images", "*"]),
    (AssetKind::Model, &["layers", "*", "mesh", "model"]),
    (AssetKind::Sound, &["layers", "*", "sound", "file"]),
];

/// The file that a native file means by a path.
pub(super) fn find(files: &Files, written: &str, from: &File) -> Option<File> {
    files.beside(written, from).or_else(|| files.by_path(written, from))
}

/// Replaces each asset's path with its name. Returns whether every built-in one exists.
pub(super) fn resolve(effect: &mut Tree, file: &File, text: &Text, context: &mut Context) -> bool {
    // Each cell of a stand-in would be a slice of one blob.
    each_at(effect, &["layers", "*", "sprite"], &mut |sprite| {
        let texture = sprite.get_ref().get("texture").and_then(|texture| texture.get_ref().as_str());
        if texture.is_some_and(|path| {
            !path.starts_with(BUILTIN_PREFIX) && find(context.files(), path, file).is_none()
        }) {
            split_off(sprite, |key, _| matches!(key, "sheet" | "frame_blend"));
        }
    });
    let mut all_exist = true;
    for (kind, path) in PLACES {
        each_at(effect, path, &mut |value| {
            let at = text.at(value.span());
            if let DeValue::String(written) = value.get_mut() {
                match name(kind, written, file, &at, context) {
                    Some(name) => *written = name.into(),
                    None => all_exist = false,
                }
            }
        });
    }
    all_exist
}

fn name(kind: AssetKind, written: &str, from: &File, at: &Location, context: &mut Context) -> Option<String> {
    if written.starts_with(BUILTIN_PREFIX) {
        let exists = match kind {
            AssetKind::Texture => context.check_builtin("texture", &context.builtin_textures(), written, at),
            AssetKind::Model => context.check_builtin("model", &BUILTIN_MODELS, written, at),
            AssetKind::Sound => context.check_builtin("sound", &BUILTIN_SOUNDS, written, at),
        };
        return exists.then(|| written.into());
    }
    let found = find(context.files(), written, from);
    Some(match kind {
        AssetKind::Texture => context.texture(found, written, at),
        AssetKind::Model => context.model(found, written, CHUNK_MODEL, at),
        AssetKind::Sound => context.sound(found, written, at),
    })
}

/// A model's triangles. Nothing stands in for them, since they decide where particles are.
pub(super) fn surface(
    written: &ModelSurface,
    from: &File,
    at: &Location,
    context: &mut Context,
) -> Option<Surface> {
    let ModelSurface { model: path, scale } = written;
    let Some(file) = find(context.files(), path, from) else {
        let error =
            Diagnostic::error("missing-model", at.clone(), format!("the model `{path}` was not found"));
        match path.starts_with(BUILTIN_PREFIX) {
            true => context
                .report(error.with_help("a surface needs a file; for a ball, use `shape = { sphere = 1 }`")),
            false => context.report_missing_asset(error),
        }
        return None;
    };
    let mut pose = Pose::default();
    let fault = match context.decode_model(&file) {
        Ok(decoded) => {
            context.has_room_for(0, at).then_some(())?;
            context.spend(decoded.model.size() * size_of::<Vertex>());
            decoded
                .model
                .pose(&Placement { scale: [scale.unwrap_or(1.0); 3], ..Placement::default() }, &mut pose);
            let (count, most) = (pose.triangles.len(), limits::SURFACE_TRIANGLES);
            (!(1..=most).contains(&count)).then(|| {
                format!("`{path}` has {count} triangles; a surface has from 1 to the limit of {most}")
            })
        }
        Err(error) => Some(format!("cannot decode `{}`: {error}", file.name())),
    };
    if let Some(message) = fault {
        context.report(Diagnostic::error("bad-model", at.clone(), message));
        return None;
    }
    let mut normals: Vec<_> = pose.vertices.iter().map(|vertex| vertex.normal).collect();
    if normals.contains(&[0.0; 3]) {
        normals.clear();
    }
    let positions = pose.vertices.iter().map(|vertex| vertex.position).collect();
    Some(Surface { positions, normals, triangles: pose.triangles })
}
