//! Particles that are drawn out along their flight.

use std::f32::consts::SQRT_2;

use brisance_effect::{Facing, Ribbon, Sprite, limits};

use super::draft::{Draft, product};
use crate::lowering::text::{formula, number};
use crate::nebula::commands::Key;
use crate::nebula::scene::Node;

#[derive(Clone, Copy)]
pub enum Stretch {
    /// One quad, back to the birthplace.
    ToStart,
    /// One quad, back over the last moments.
    Quad,
    /// This many quads, which bend as the flight did.
    Ribbon(u16),
}

impl Stretch {
    pub fn of(node: &Node) -> Option<Self> {
        match node.number(Key::StretchDetail) as u16 {
            _ if node.flag(Key::StretchToStart) => Some(Self::ToStart),
            _ if node.number(Key::Stretch) == 0.0 => None,
            0 | 1 => Some(Self::Quad),
            segments => Some(Self::Ribbon(segments.min(limits::RIBBON_SEGMENTS))),
        }
    }

    /// The width that a size of 1 gives.
    pub fn width(self) -> f32 {
        if matches!(self, Self::Ribbon(_)) { 2.0 } else { SQRT_2 }
    }

    pub fn reads_pull(self) -> bool {
        !matches!(self, Self::ToStart)
    }
}

/// How expressions refer to what moves a particle.
pub struct Flight {
    pub pull: Option<&'static str>,
    pub factor: String,
}

impl Flight {
    /// The velocity some seconds ago, if the pull had not changed.
    fn velocity_before(&self, seconds: &str) -> String {
        self.pull.map_or("velocity".into(), |pull| format!("velocity - {pull} * {seconds}"))
    }

    /// How far it has come in that time.
    fn path(&self, seconds: &str) -> String {
        product(&[&self.velocity_before(&format!("{seconds} / 2")), seconds, &self.factor])
    }
}

pub fn lower(stretch: Stretch, draft: &mut Draft, flight: &Flight, sprite: &mut Sprite) {
    let seconds = format!("min({}, age)", number(draft.node.number(Key::Stretch)));
    let (trail, course) = match stretch {
        Stretch::ToStart => {
            draft.kept("birthplace", formula("world_position"));
            ("(world_position - birthplace) / effect.scale".into(), "trail".into())
        }
        Stretch::Quad => (flight.path(&draft.named("ago", formula(&seconds))), "trail".into()),
        Stretch::Ribbon(_) => {
            let ago = draft.named("ago", formula(&format!("{seconds} * along")));
            (flight.path(&ago), flight.velocity_before(&ago))
        }
    };
    draft.named("trail", formula(&trail));
    let course = if course.contains(' ') { draft.named("course", formula(&course)) } else { course };
    let heading = format!(
        "let seen = {course} - camera.forward * dot({course}, camera.forward);
         length(seen) > 1e-6 ? normalize(seen) : camera.right"
    );
    draft.named("heading", formula(&heading));
    sprite.rotation = None;

    let mut width = "size";
    if draft.node.flag(Key::ViewAngleFade) {
        draft.named("fade", formula(&format!("cos(dot(normalize({course}), camera.forward) * 90)")));
        width = "size * fade";
    }
    let fade = (width != "size").then(|| formula("[1, 1, 1, fade]"));
    if let Stretch::Ribbon(segments) = stretch {
        sprite.size = fade.is_some().then(|| formula(width));
        sprite.ribbon = Some(Ribbon { segments: Some(segments), tint: fade, ..Ribbon::default() });
        (sprite.axis, sprite.offset) = (Some(formula("heading")), Some(formula("-trail")));
    } else {
        // The quad overhangs its head and its tail by half its width.
        draft.named("spine", formula(&format!("trail + heading * {width}")));
        (sprite.facing, sprite.axis) = (Facing::Along, Some(formula("spine")));
        sprite.size = Some(formula(&format!("[{width}, length(spine)]")));
        sprite.offset = Some(formula("trail * -0.5"));
        sprite.color = fade.map(|fade| formula(&format!("color * {fade}")));
    }
}
