//! How an emitter's particles are drawn.

use brisance_effect::{
    Blend, BlendFactor, BlendOperation, BlendRule, ColorSource, Facing, Layer, Lighting, Order, Pass, Ribbon,
    Sprite, TextureStage, UvTransform,
};
use glam::{Vec2, Vec3};

use super::Builder;
use super::write::{between, formula, number, rounded, total, upright, vector};
use crate::torque::data::Block;
use crate::torque::paths::Wanted;
use crate::torque::script::value::integer;
use crate::torque::{Profile, limits};
use crate::{BUILTIN_PREFIX, Context, Diagnostic};

/// Whether particles point the way that they were launched, and so must remember it.
pub fn needs_heading(emitter: &Block) -> bool {
    emitter.flag("orientParticles") && !emitter.flag("orientOnVelocity")
}

impl Builder<'_, '_> {
    /// Gives a layer its sprite and its spin. If the emitter `is_mixed`, its layers are drawn as one.
    pub(super) fn dress(&mut self, layer: &mut Layer, emitter: &Block, particle: &Block, is_mixed: bool) {
        let mut sprite = Sprite::default();
        let mut stage = TextureStage { images: self.images(emitter, particle), ..TextureStage::default() };
        let is_own_image = stage.images.iter().all(|image| !image.starts_with(BUILTIN_PREFIX));
        // The small addition keeps rounding from showing a frame a tick late.
        let frame = format!("age * {} + 0.0001", number(particle.number("framesPerSec")));
        if stage.images.len() > 1 {
            (stage.by_frame, sprite.frame) = (true, Some(formula(&frame)));
        } else if is_own_image && particle.profile.is_3d() {
            stage.transform = self.crop(particle);
            tile(&mut sprite, particle, &frame, self.lowering.machine.context);
        }
        face(layer, &mut sprite, emitter, particle);
        // A ribbon's image runs along it from left to right, where the model's runs from top to bottom.
        if sprite.ribbon.is_some() && sprite.sheet.is_none() {
            stage.transform.turn = 90.0;
        }

        let blend = self.blend(emitter, particle);
        let lit = emitter.number("ambientFactor").clamp(0.0, 1.0);
        let lighting = (lit > 0.0).then(|| Lighting {
            ambient: ColorSource::Share(lit),
            diffuse: ColorSource::Share(0.0),
            emissive: ColorSource::Share(rounded(1.0 - lit)),
        });
        let textures = if stage.images.is_empty() { vec![] } else { vec![stage] };
        let soft = if emitter.profile.is_3d() { emitter.number("softnessDistance").max(0.0) } else { 0.0 };
        sprite.set_passes(vec![Pass { blend, lighting, soft, textures, ..Pass::default() }]);
        // Light that is only added looks the same in any order.
        if blend != Blend::Add || (is_mixed && emitter.profile == Profile::Tse) {
            sprite.order = self.order(emitter);
            sprite.group = is_mixed.then(|| emitter.name.to_string());
        }
        layer.sprite = Some(sprite);
    }

    /// The texture, or the frames that are in files of their own.
    fn images(&mut self, emitter: &Block, particle: &Block) -> Vec<String> {
        let slots = if particle.flag("animateTexture") { particle.length("textureName") } else { 1 };
        let own = (0..slots).filter_map(|slot| particle.text("textureName", slot));
        let paths: Vec<_> = emitter.text("textureName", 0).map_or_else(|| own.collect(), |path| vec![path]);
        let image = |path| {
            let found = self.file(path, Wanted::Texture);
            self.lowering.machine.context.texture(found, &path.text, &path.at)
        };
        let mut images: Vec<_> = paths.into_iter().map(image).collect();
        if images.iter().all(|image| *image == images[0]) {
            images.truncate(1);
        }
        images
    }

    /// Shows the part of the image that `textureCoords` span.
    fn crop(&mut self, particle: &Block) -> UvTransform {
        let [first, below, last, beside] =
            [0, 1, 2, 3].map(|corner| particle.vector_at("textureCoords", corner).truncate());
        let size = last - first;
        if below != first.with_y(last.y) || beside != first.with_x(last.x) || size.abs().min_element() < 1e-6
        {
            let corner = (0..4).find(|&corner| particle.origin("textureCoords", corner).is_some());
            let message = format!("the `textureCoords` of `{}` are no upright rectangle", particle.name);
            let warning =
                Diagnostic::warning("not-drawn", particle.at("textureCoords", corner.unwrap_or(0)), message);
            self.report(warning.with_help("the whole image is drawn"));
            return UvTransform::default();
        }
        let shift = (first + last) / 2.0 - Vec2::splat(0.5);
        UvTransform { scale: size.recip().into(), shift: shift.into(), ..UvTransform::default() }
    }

    fn blend(&mut self, emitter: &Block, particle: &Block) -> Blend {
        let subtractive = BlendRule {
            source: BlendFactor::Zero,
            destination: BlendFactor::OneMinusSourceColor,
            operation: BlendOperation::Add,
        };
        let first = emitter.link("particles");
        let deciding = match emitter.profile {
            Profile::Tse => None,
            Profile::Tge => first,
            Profile::T3d | Profile::T3d4 => emitter.blends_like.or(first),
        };
        match emitter.number("blendStyle") {
            1.0 => Blend::Alpha,
            2.0 => Blend::Add,
            3.0 => Blend::from_rule(subtractive),
            4.0 => Blend::Premultiplied,
            _ if self.block(deciding.unwrap_or(particle.id)).flag("useInvAlpha") => Blend::Alpha,
            _ => Blend::Add,
        }
    }

    fn order(&mut self, emitter: &Block) -> Order {
        let is_reversed = emitter.flag("reverseOrder");
        if emitter.flag("sortParticles") && is_reversed {
            let message = "sorted particles are drawn from far to near, whatever `reverseOrder` says";
            self.report(Diagnostic::warning("not-drawn", emitter.at("reverseOrder", 0), message));
        }
        match emitter.flag("sortParticles") {
            _ if emitter.flag("ribbonParticles") => Order::OldestFirst,
            true => Order::Depth,
            false if emitter.profile.is_3d() != is_reversed => Order::NewestFirst,
            false => Order::OldestFirst,
        }
    }
}

/// Plays the tiles that `animTexFrames` lists, such as `0-3 7 9-5`.
fn tile(sprite: &mut Sprite, particle: &Block, frame: &str, context: &mut Context) {
    let [columns, rows, ..] = particle.numbers("animTexTiling", 0).map(|count| count as u16);
    let tiles = i64::from(columns) * i64::from(rows);
    let listed = particle.text("animTexFrames", 0);
    let Some(listed) = listed.filter(|_| particle.flag("animateTexture") && (1..=256).contains(&tiles))
    else {
        return;
    };
    let mut ranges = listed.text.split_whitespace().flat_map(|word| {
        let (from, to) = word.split_once('-').unwrap_or((word, word));
        let [from, to] = [from, to].map(|end| integer(end) as i64);
        (0..=(to - from).abs()).map(move |step| (from + step * (to - from).signum()).rem_euclid(tiles))
    });
    let frames: Vec<_> = ranges.by_ref().take(limits::FRAMES).collect();
    if ranges.next().is_some() {
        let message = format!("frames past the limit of {} are left out", limits::FRAMES);
        context.report(Diagnostic::warning("limit", listed.at.clone(), message));
    }
    let (count, first) = (frames.len(), frames[0]);
    let place = format!("({frame}) % {count}");
    sprite.sheet = Some([columns, rows]);
    sprite.frame = Some(formula(&if frames.iter().copied().eq(first..first + count as i64) {
        total([(first > 0).then(|| first.to_string()), Some(place)]).unwrap_or_default()
    } else {
        format!("pick({place}, {})", frames.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
    }));
}

fn face(layer: &mut Layer, sprite: &mut Sprite, emitter: &Block, particle: &Block) {
    if emitter.flag("ribbonParticles") {
        sprite.ribbon = Some(Ribbon { fade_ends: true, ..Ribbon::default() });
    } else if emitter.flag("orientParticles") {
        // The image's top leads, or a tile's right edge, and it is seen from behind.
        (sprite.facing, sprite.toward_eye, sprite.mirror) = (Facing::Along, true, true);
        sprite.axis = needs_heading(emitter).then(|| formula("heading"));
        sprite.rotation = sprite.sheet.map(|_| number(-90.0));
    } else if emitter.flag("alignParticles") {
        let normal = emitter.vector("alignDirection").normalize_or(Vec3::Z);
        let reference = if normal.y.abs() > normal.z.abs() { Vec3::Z } else { Vec3::Y };
        // The image's front faces away from the direction.
        sprite.facing = Facing::Across;
        sprite.axis = Some(vector(upright(-normal).to_array()));
        sprite.up = Some((upright(-reference) + Vec3::ZERO).to_array());
        layer.rotation = spin(particle, -1.0).as_deref().map(formula);
    } else {
        let start = (emitter.profile == Profile::Tse).then(|| "rand(0, 360)".into());
        layer.rotation = total([start, spin(particle, 1.0)]).as_deref().map(formula);
    }
}

/// The angle that a particle has turned by, unless it does not turn.
fn spin(particle: &Block, sign: f32) -> Option<String> {
    let (speed, bias) = (particle.number("spinSpeed"), sign * particle.number("spinBias"));
    let [low, high] = ["spinRandomMin", "spinRandomMax"].map(|name| match particle.profile.is_3d() {
        true => rounded(bias * speed * particle.number(name)),
        false => rounded(sign * (speed + particle.number(name))),
    });
    let side = if particle.flag("randomizeSpinDir") { " * (rand() < 0.5 ? -1 : 1)" } else { "" };
    (low != 0.0 || high != 0.0).then(|| format!("{}{side} * age", between(low.min(high), low.max(high))))
}
