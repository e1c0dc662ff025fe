//! Puts shaders together. Only a pass's structure is written into one: its numbers come from buffers.

use std::fmt::{self, Display, Write};

use brisance_effect::{Combine, CombineInput, CombineOperation, Compare, Pass};
use brisance_raster::shared::Reading;

use super::blend::Fade;
use super::{Target, flags};
use crate::records::RecordSource;

pub const COLOR: &str = include_str!("shaders/color.wgsl");
pub const EYE: &str = include_str!("shaders/eye.wgsl");

/// Where vertices come from.
#[derive(Clone, Copy)]
pub enum Geometry<'a> {
    /// The frame's own records.
    Records,
    /// Records on the device, and whether any may be a ribbon's joint.
    Device(&'a RecordSource, bool),
    /// Meshes that were posed on the CPU, and whether they are solid.
    Faces(bool),
    /// Copies of a rigid model.
    Copies,
}

/// How fragments are coloured.
#[derive(Clone, Copy)]
pub enum Shading<'a> {
    /// For any of the [shared](super::table::is_shared) materials, as one colour times one image.
    Lean,
    /// For any of them, also where they are soft, lit or thin, fade between frames or make ribbons.
    Full,
    /// For one pass.
    Own(Reading<'a>),
}

/// All that tells one shader from another, besides its source of records.
pub fn write_heading(
    text: &mut String,
    target: &Target,
    geometry: Geometry,
    shading: Shading,
) -> fmt::Result {
    let own = if let Shading::Own(reading) = shading { Some(reading) } else { None };
    let (fade, is_face) = (
        own.as_ref().map_or(Fade::Premultiplied, Fade::of),
        matches!(geometry, Geometry::Faces(_) | Geometry::Copies),
    );
    let switches = [
        ("IS_LEAN", matches!(shading, Shading::Lean)),
        ("IS_SHARED", own.is_none()),
        ("IS_FACE", is_face),
        ("IS_COPY", matches!(geometry, Geometry::Copies)),
        ("IS_PREMULTIPLIED", fade == Fade::Premultiplied),
        ("IS_ALL_OR_NOTHING", fade == Fade::AllOrNothing),
        ("HAS_RIBBONS", !matches!(geometry, Geometry::Device(_, false))),
        ("DISTORTS", own.is_some_and(|own| own.pass.distortion.is_some())),
        ("SMOOTHS_THIN", target.smooth_thin && !is_face),
        ("ROLLS_OFF", target.roll_off),
    ];
    for (name, value) in switches {
        writeln!(text, "const {name} = {value};")?;
    }
    let kind = if target.multisampled_scene_depth { "texture_multisampled_2d" } else { "texture_2d" };
    writeln!(text, "alias SceneDepth = {kind}<f32>;")?;
    if matches!(shading, Shading::Lean) { Ok(()) } else { write_functions(text, own.map(|own| own.pass)) }
}

fn write_functions(text: &mut String, pass: Option<&Pass>) -> fmt::Result {
    text.push_str("fn shade(in: Fragment, spot: Spot, base: vec4f) -> vec4f {\nvar current = base;\n");
    if pass.is_none() {
        text.push_str("current *= faded_texel(in, in.image, in.next_image, spot, in.next.xy);\n");
    }
    for (stage, formulas) in pass.iter().flat_map(|pass| &pass.textures).enumerate() {
        let color = Formula { combine: formulas.color, stage, first_constant: 0 };
        let alpha = Formula { combine: formulas.alpha, stage, first_constant: 3 };
        writeln!(
            text,
            "{{ let texel = stage_texel(in, spot, {stage}u); current = vec4({color}.rgb, {alpha}.a); }}"
        )?;
    }
    // Alphas are compared as 8-bit values would be.
    let test = match pass.and_then(|pass| pass.alpha_test).map_or(Compare::Always, |test| test.keep) {
        Compare::Never => "false",
        Compare::Less => "steps < -0.5",
        Compare::LessEqual => "steps <= 0.5",
        Compare::Equal => "abs(steps) <= 0.5",
        Compare::NotEqual => "abs(steps) > 0.5",
        Compare::GreaterEqual => "steps >= -0.5",
        Compare::Greater => "steps > 0.5",
        Compare::Always => "true",
    };
    text.push_str("return current;\n}\nfn passes_alpha_test(alpha: f32) -> bool {\n");
    writeln!(text, "let steps = (alpha - own.alpha_threshold) * 255.0;\nreturn {test};\n}}")
}

/// The three inputs that a formula may have.
fn inputs(Combine { operation, a, b }: Combine) -> [CombineInput; 3] {
    let third = match operation {
        CombineOperation::MixByAlpha(input) | CombineOperation::MixByColor(input) => input,
        CombineOperation::MultiplyBy(factor) => CombineInput::Fixed([factor; 4]),
        _ => CombineInput::Base,
    };
    [a, b, third]
}

/// The numbers that a formula's shader reads.
pub fn constants(combine: Combine) -> [[f32; 4]; 3] {
    inputs(combine).map(|input| if let CombineInput::Fixed(color) = input { color } else { [0.0; 4] })
}

struct Formula {
    combine: Combine,
    stage: usize,
    first_constant: usize,
}

impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.combine == Combine::default() {
            return f.write_str("(texel * current)");
        }
        let [a, b, c] = [0, 1, 2].map(|index| {
            fmt::from_fn(move |f| match inputs(self.combine)[index] {
                CombineInput::Texture => f.write_str("texel"),
                CombineInput::Current => f.write_str("current"),
                CombineInput::Base => f.write_str("base"),
                CombineInput::Fixed(_) => {
                    write!(f, "own.stages[{}].constants[{}]", self.stage, self.first_constant + index)
                }
            })
        });
        match self.combine.operation {
            CombineOperation::Replace => write!(f, "saturate({a})"),
            CombineOperation::Multiply => write!(f, "saturate({a} * {b})"),
            CombineOperation::MultiplyBy(_) => write!(f, "saturate({a} * {b} * {c})"),
            CombineOperation::Add => write!(f, "saturate({a} + {b})"),
            CombineOperation::AddSigned => write!(f, "saturate({a} + {b} - 0.5)"),
            CombineOperation::Screen => write!(f, "saturate({a} + {b} - {a} * {b})"),
            CombineOperation::Subtract => write!(f, "saturate({a} - {b})"),
            CombineOperation::Dot => write!(f, "vec4(saturate(4.0 * dot({a}.rgb - 0.5, {b}.rgb - 0.5)))"),
            CombineOperation::MixByAlpha(_) => write!(f, "saturate(mix({b}, {a}, {c}.a))"),
            CombineOperation::MixByColor(_) => write!(f, "saturate(mix({b}, {a}, {c}))"),
        }
    }
}

/// The whole text of the shader with this heading.
pub fn assemble(heading: &str, geometry: Geometry, shading: Shading) -> String {
    let is_lean = matches!(shading, Shading::Lean);
    let mut parts =
        vec![heading, COLOR, EYE, include_str!("shaders/atlas.wgsl"), include_str!("shaders/tables.wgsl")];
    match geometry {
        Geometry::Records if is_lean => parts.push(include_str!("shaders/one_record.wgsl")),
        Geometry::Records => parts.push(include_str!("shaders/four_records.wgsl")),
        Geometry::Device(source, _) => {
            parts.extend([&*source.wgsl, include_str!("shaders/device_records.wgsl")])
        }
        Geometry::Faces(_) => parts.push(include_str!("shaders/posed.wgsl")),
        Geometry::Copies => parts.push(include_str!("shaders/rigid.wgsl")),
    }
    let (quad, fragment) = (include_str!("shaders/quad.wgsl"), include_str!("shaders/fragment.wgsl"));
    match geometry {
        Geometry::Faces(_) | Geometry::Copies => parts.extend([include_str!("shaders/face.wgsl"), fragment]),
        _ if is_lean => parts.extend([quad, include_str!("shaders/lean.wgsl")]),
        _ => parts.extend([
            quad,
            include_str!("shaders/thin.wgsl"),
            include_str!("shaders/sprite.wgsl"),
            fragment,
        ]),
    }
    let numbers: String =
        flags::ALL.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    parts.join("\n") + &numbers
}
