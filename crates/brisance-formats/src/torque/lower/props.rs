//! An explosion's shape, light, sound and camera shake.

use brisance_effect::{Billboards, Layer, Light, Mesh, Shake, Sound, Spawn, Spread, Value};

use super::drive::Owner;
use super::timeline::Timeline;
use super::write::{compact, curve, formula, number, reordered, scaled, unless, upright, vector};
use super::{Builder, Built};
use crate::torque::data::Block;
use crate::torque::paths::Wanted;
use crate::torque::run::objects::Assignment;
use crate::{BUILTIN_PREFIX, Diagnostic, GLOW_MODEL};

/// The animation that an explosion plays.
const AMBIENT: &str = "ambient";

pub struct Shape {
    model: String,
    /// How long its animation plays. A stand-in has none.
    pub milliseconds: Option<f32>,
}

/// A model in its rest pose, with billboards that turn as the block's engine turns them.
pub fn mesh_of(model: String, block: &Block) -> Mesh {
    let billboards = if block.profile.is_3d() { Billboards::Viewer } else { Billboards::Screen };
    Mesh { model, billboards, ..Mesh::default() }
}

impl Builder<'_, '_> {
    pub(super) fn model(&mut self, path: &Assignment, stand_in: &'static str) -> String {
        let found = self.file(path, Wanted::Shape);
        self.lowering.machine.context.model(found, &path.text, stand_in, &path.at)
    }

    /// An explosion's shape, if it has one that is drawn.
    pub(super) fn shape(&mut self, explosion: &Block) -> Option<Shape> {
        let path = explosion.text("explosionShape", 0)?;
        let model = self.model(path, GLOW_MODEL);
        let seconds = self.lowering.machine.context.animation_seconds(&model, AMBIENT);
        if seconds.is_none() && !model.starts_with(BUILTIN_PREFIX) {
            let message = format!("`{}` has no animation `{AMBIENT}`, so Torque does not draw it", path.text);
            self.report(Diagnostic::warning("not-drawn", path.at.clone(), message));
            return None;
        }
        let speed = explosion.number("playSpeed").max(0.05);
        Some(Shape { model, milliseconds: seconds.map(|seconds| (1000.0 * seconds / speed).trunc()) })
    }

    pub(super) fn mesh(
        &mut self,
        shape: Shape,
        explosion: &Block,
        owner: &Owner,
        timeline: &Timeline,
    ) -> Built<()> {
        let (lifetime, progress) = timeline.shape_life();
        let spread = if timeline.starts_others_late() { Spread::None } else { Spread::Time };
        let spawn = Some(Spawn { spread, ..owner.burst(number(1.0)) });
        let mut layer = Layer { spawn, lifetime: Some(lifetime), ..Layer::default() };
        // The model's -Z, which is the shape's +Y, follows the normal or points away from the camera.
        let orientation = if explosion.flag("faceViewer") {
            "let away = normalize(camera.offset);
             let right = abs(away.y) < 0.99999 ? normalize(cross(away, [0, 1, 0])) : [0, 0, 1];
             compose(basis(right, cross(right, away)), turn([0, 0, 1], rand(0, 360)))"
        } else if owner.world_axes {
            "basis([0, 0, 1], [-1, 0, 0])"
        } else {
            layer.vars.insert("pose".into(), formula("basis(effect.back, -effect.right)"));
            "pose"
        };
        let mut mesh = mesh_of(shape.model, explosion);
        (mesh.orientation, mesh.scale) =
            (Some(formula(orientation)), unless(1.0, scale(explosion, &progress)));
        if shape.milliseconds.is_some() {
            mesh.animation = Some(AMBIENT.into());
            mesh.animation_time = scaled(explosion.number("playSpeed"), "age").as_deref().map(formula);
        } else {
            layer.color = Some(formula("[1, 1, 1, 1 - life]"));
        }
        self.add_layer(&format!("{}_shape", explosion.name), Layer { mesh: Some(mesh), ..layer }, explosion)
            .map(drop)
    }

    pub(super) fn light(&mut self, explosion: &Block, owner: &Owner, timeline: &Timeline) -> Built<()> {
        if !explosion.flag("lightStartRadius") && !explosion.flag("lightEndRadius") {
            return Ok(());
        }
        let change = |start: Value, end: Value| curve(Some("progress"), vec![(0.0, start), (1.0, end)]);
        let amount = |start, end| change(number(explosion.number(start)), number(explosion.number(end)));
        let color = |name| vector(explosion.vector(name).to_array());
        let lift = explosion.number("lightNormalOffset");
        let layer = Layer {
            spawn: Some(owner.burst(number(1.0))),
            lifetime: Some(formula("parent.lifetime")),
            offset: (lift != 0.0).then(|| vector([0.0, lift, 0.0])),
            world_axes: owner.world_axes.then_some(true),
            vars: timeline.inherited_vars(),
            define: [("progress".into(), formula(&timeline.progress()))].into(),
            color: Some(change(color("lightStartColor"), color("lightEndColor"))),
            light: Some(Light {
                radius: amount("lightStartRadius", "lightEndRadius"),
                intensity: unless(1.0, amount("lightStartBrightness", "lightEndBrightness")),
            }),
            ..Layer::default()
        };
        self.add_layer(&format!("{}_light", explosion.name), layer, explosion).map(drop)
    }

    pub(super) fn shake(&mut self, explosion: &Block, owner: &Owner) -> Built<()> {
        let (duration, radius) = (explosion.number("camShakeDuration"), explosion.number("camShakeRadius"));
        if !explosion.flag("shakeCamera") || duration <= 0.0 || radius <= 0.0 {
            return Ok(());
        }
        let amplitude = vector(upright(explosion.vector("camShakeAmp")).to_array());
        let falloff = number(explosion.number("camShakeFalloff"));
        let shake = Shake {
            amplitude: formula(&format!("let calm = 1 + {falloff} * life; {amplitude} / (calm * calm)")),
            frequency: Some(compact(&reordered(explosion.vector("camShakeFreq")))),
            phase: Some(formula("[0, rand(), rand()]")),
            radius: number(radius),
            turn: Some(number(-10.0)),
        };
        let (spawn, lifetime) = (Some(owner.burst(number(1.0))), Some(number(duration)));
        let layer = Layer { spawn, lifetime, shake: Some(shake), ..Layer::default() };
        self.add_layer(&format!("{}_shake", explosion.name), layer, explosion).map(drop)
    }

    /// The sound of an explosion or a splash. Of several tracks, each owner plays one.
    pub(super) fn sound(&mut self, block: &Block, owner: &Owner) -> Built<()> {
        let sounds = self.tracks(block);
        let count = sounds.len();
        if let Some(layer) = owner.layer.as_ref().filter(|_| count > 1) {
            self.effect.layers[layer]
                .vars
                .insert("track".into(), formula(&format!("floor(rand(0, {count}))")));
        }
        for (track, sound) in sounds.into_iter().enumerate() {
            let burst = if count > 1 { formula(&format!("parent.track == {track}")) } else { number(1.0) };
            let (spawn, lifetime) = (Some(owner.burst(burst)), Some(number(0.0)));
            let layer = Layer { spawn, lifetime, sound: Some(sound), ..Layer::default() };
            self.add_layer(&format!("{}_sound", block.name), layer, block)?;
        }
        Ok(())
    }

    fn tracks(&mut self, block: &Block) -> Vec<Sound> {
        if let Some(path) = block.text("soundFile", 0) {
            return vec![self.sound_of(path, None)];
        }
        let Some(source) = block.link("soundProfile").map(|id| self.block(id)) else {
            let missing = block.text("soundProfile", 0).filter(|name| !matches!(&*name.text, "0" | "-1"));
            let stand_in = missing.map(|name| self.lowering.machine.context.sound_stand_in(&name.at));
            return stand_in.map(|file| Sound { file, ..Sound::default() }).into_iter().collect();
        };
        let most = if source.number("random") > 1.0 { usize::MAX } else { 1 };
        let tracks: Vec<_> = source.links("track").take(most).map(|(_, id)| self.block(id)).collect();
        let sound = |profile: &Block| {
            let description =
                profile.link("description").or(source.link("description")).map(|id| self.block(id));
            Some(self.sound_of(profile.text("filename", 0)?, description.as_deref()))
        };
        [&source].into_iter().chain(&tracks).map(|profile| &**profile).filter_map(sound).collect()
    }

    fn sound_of(&mut self, path: &Assignment, description: Option<&Block>) -> Sound {
        let found = self.file(path, Wanted::Sound);
        let file = self.lowering.machine.context.sound(found, &path.text, &path.at);
        let Some(description) = description else { return Sound { file, ..Sound::default() } };
        let near = description.number("referenceDistance").max(0.0);
        Sound {
            file,
            volume: unless(1.0, number(description.number("volume"))),
            pitch: unless(1.0, number(description.number("pitch"))),
            range: description.flag("is3D").then(|| [near, description.number("maxDistance").max(near)]),
            looping: false,
        }
    }
}

/// The shape's scale over `progress`. A time above 1 ends the keys, and one that goes back is passed over.
fn scale(explosion: &Block, progress: &str) -> Value {
    let mut keys: Vec<(f32, Value)> = Vec::new();
    for key in 0..explosion.length("times") {
        let (time, reached) = (explosion.number_at("times", key), keys.last().map(|(time, _)| *time));
        if reached.is_some_and(|reached| time > 1.0 || reached >= 1.0) {
            break;
        }
        if reached.is_none_or(|reached| time >= reached) {
            let size = explosion.vector_at("sizes", key) * explosion.vector("explosionScale");
            keys.push((time, compact(&reordered(size))));
        }
    }
    curve(Some(progress), keys)
}
