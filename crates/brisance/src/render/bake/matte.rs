//! Finds a frame's colours and alpha, whatever blends it uses.
//!
//! It is drawn twice. Over black it shows the light that it gives. Over a white so bright that its own light
//! counts for nothing, it shows how much it lets through.

use brisance_effect::{ColorSpace, Image};
use brisance_raster::{Film, Scene, ToneMap};
use brisance_sim::{Batch, Frame, SpriteRecord};

use super::plate::{Plate, Scale};

/// A change of exposure keeps the background's colour, so it brightens that as much as it dims the effects.
/// These make it 2^15 times white, since a stop is a smaller step of a stored value.
const LINEAR_STOPS: f32 = -15.0;
const STORED_STOPS: f32 = -33.0;

/// The two scenes, and what their pictures mean to an engine.
pub struct Matte {
    pub over_black: Scene,
    pub backlit: Scene,
    pub scale: Scale,
    /// The share of a channel's background that is kept, by its byte in the backlit picture and over black.
    kept: Vec<[f32; 256]>,
}

impl Matte {
    pub fn new(scene: Scene, blend_space: ColorSpace) -> Self {
        let own_space = scene.color_space;
        let exposure = if own_space == ColorSpace::Linear { LINEAR_STOPS } else { STORED_STOPS };
        let film = Film { exposure, bloom: Some(0.0), tone_map: Some(ToneMap::RollOff) };
        let (own, scale) = (Scale::new(own_space), Scale::new(blend_space));
        let kept = |through: u8, given: u8| {
            if own_space == blend_space {
                return own.value(through);
            }
            // No alpha is right for every background then. This one is for black and for white, so
            // nothing bright has a dark fringe.
            let over_white = (own.value(given) + own.value(through)).min(1.0);
            let converted = match blend_space {
                ColorSpace::Linear => ColorSpace::decode_srgb(over_white),
                ColorSpace::Stored => ColorSpace::encode_srgb(over_white),
            };
            converted - scale.value(given)
        };
        let kept =
            (0..=u8::MAX).map(|through| std::array::from_fn(|given| kept(through, given as u8))).collect();
        Self {
            over_black: Scene { background: Some([0.0; 3]), ground: None, ..scene },
            backlit: Scene { background: Some([1.0; 3]), ground: None, hdr: true, film, ..scene },
            scale,
            kept,
        }
    }

    /// Adds a share of a frame to a plate, from its two pictures. They have a whole number of samples a pixel.
    pub fn expose(&self, plate: &mut Plate, over_black: &Image, backlit: &Image, share: f32) {
        let samples = over_black.width as usize / plate.width;
        let weight = share / (samples * samples) as f32;
        let [given, through] = [over_black, backlit].map(|image| image.pixels().chunks(image.width as usize));
        for (y, (given, through)) in given.zip(through).enumerate() {
            let row = &mut plate.pixels[y / samples * plate.width..][..plate.width];
            for (pixel, (given, through)) in
                row.iter_mut().zip(given.chunks(samples).zip(through.chunks(samples)))
            {
                for (&[r, g, b, _], through) in given.iter().zip(through) {
                    let kept = |channel: usize, given: u8| {
                        self.kept[usize::from(through[channel])][usize::from(given)]
                    };
                    let alpha = 1.0 - (kept(0, r) + kept(1, g) + kept(2, b)) * (1.0 / 3.0);
                    *pixel +=
                        glam::Vec4::new(self.scale.value(r), self.scale.value(g), self.scale.value(b), alpha)
                            * weight;
                }
            }
        }
    }
}

/// A frame's batches, less the sprites that only add light: those count for nothing in the backlit picture.
pub fn without_added_light(frame: &Frame) -> Vec<Batch> {
    let adds: Vec<_> =
        frame.styles.iter().map(|style| frame.materials[style.material as usize].is_additive()).collect();
    let adds = |record: &SpriteRecord| adds[usize::from(record.style)];
    let mut kept = Vec::new();
    for batch in frame.batches {
        let mut start = batch.sprites.start;
        for run in frame.sprites[batch.sprites.clone()].chunk_by(|a, b| adds(a) == adds(b)) {
            if !adds(&run[0]) {
                kept.push(Batch { sprites: start..start + run.len(), ..*batch });
            }
            start += run.len();
        }
    }
    kept
}
