//! Where textures and models come from.

use std::sync::Arc;

use brisance_effect::{Image, Model};

/// The textures and models that frames name.
pub trait Assets {
    /// A texture that is not known is white. The software renderer asks once for each name, until
    /// [`Renderer::forget_textures`](crate::Renderer::forget_textures). The GPU's asks in each frame that shows
    /// it, and uploads it again if it is another `Arc`.
    fn texture(&self, name: &str) -> Option<Arc<Image>>;

    /// A model that is not known is not drawn. The renderer asks in each frame that shows it.
    fn model(&self, name: &str) -> Option<Arc<Model>>;
}
