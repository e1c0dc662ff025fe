//! Decoded assets, handed from one reading of a set to the next.

use std::collections::HashMap;

use super::{Asset, Assets, Places};

fn unused<T: Clone>(assets: &HashMap<String, Asset<T>>) -> HashMap<String, Asset<T>> {
    let decoded = assets.iter().filter(|(_, asset)| asset.decoded.get().is_some());
    let copy = |Asset { file, decoded, .. }: &Asset<T>| Asset {
        file: file.clone(),
        uses: Places::default(),
        decoded: decoded.clone(),
    };
    decoded.map(|(name, asset)| (name.clone(), copy(asset))).collect()
}

impl Assets {
    /// Those that have been decoded, sharing their pixels and samples, and used by nothing yet.
    pub(crate) fn decoded_so_far(&self) -> Self {
        Self {
            images: unused(&self.images),
            models: self.models.clone(),
            sounds: unused(&self.sounds),
            stand_ins: Places::default(),
            prop_bytes: self.prop_bytes.clone(),
            image_bytes: self.image_bytes.clone(),
        }
    }
}
