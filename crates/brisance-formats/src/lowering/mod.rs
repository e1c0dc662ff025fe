//! What the readers of other engines' scripts share in building effects.
#![allow(dead_code, reason = "each dialect is a feature, and uses only a part")]

pub mod namesakes;
pub mod number;
pub mod text;

use brisance_effect::{Blend, Combine, CombineInput, CombineOperation, Pass, TextureStage};

use crate::BUILTIN_PREFIX;

/// Stand-ins fade to clear black, which some blends would show as a black square.
pub fn fit_stand_ins(pass: &mut Pass) {
    let stands_in = |stage: &TextureStage| stage.images.iter().any(|image| image.starts_with(BUILTIN_PREFIX));
    for stage in pass.textures.iter_mut().filter(|stage| stands_in(stage)) {
        match pass.blend {
            Blend::Opaque => (pass.blend, pass.depth_write) = (Blend::Alpha, false),
            Blend::Multiply => {
                let operation = CombineOperation::MixByAlpha(CombineInput::Texture);
                stage.color =
                    Combine { operation, a: CombineInput::Current, b: CombineInput::Fixed([1.0; 4]) };
            }
            _ => {}
        }
    }
}
