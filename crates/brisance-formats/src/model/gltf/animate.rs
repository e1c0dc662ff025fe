//! Channels to tracks.

use ::gltf::json;
use ::gltf::json::animation::{Interpolation as Between, Property as Path};
use brisance_effect::model::{Animation, Interpolation, InvalidModel, Property, Track};

use super::{Lowering, get, known};
use crate::model::Result;

impl Lowering<'_, '_> {
    /// One without a name is called by its number.
    pub fn animation(&mut self, number: usize, source: &json::Animation) -> Result<()> {
        let mut tracks = Vec::new();
        for channel in &source.channels {
            self.import.spend_records(1)?;
            let sampler = get(&source.samplers, channel.sampler, "sampler")?;
            let (times, node) = (self.scalars(sampler.input)?, channel.target.node.value());
            let between = known(&sampler.interpolation, "interpolation")?;
            let property = match known(&channel.target.path, "animated property")? {
                Path::Translation => Property::Translation,
                Path::Rotation => Property::Rotation,
                Path::Scale => Property::Scale,
                Path::MorphTargetWeights => {
                    let weights = self.scalars(sampler.output)?;
                    tracks.extend(self.morph_tracks(node, between, &times, &weights)?);
                    continue;
                }
            };
            tracks.push(track(property, node, between, times, self.elements(sampler.output)?)?);
        }
        let seconds = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        let name = source.name.clone().unwrap_or_else(|| number.to_string());
        self.data.animations.push(Animation { name, seconds, looping: false, tracks });
        Ok(())
    }

    /// Each key holds the weights of all morphs in turn.
    fn morph_tracks(
        &mut self,
        node: usize,
        between: Between,
        times: &[f32],
        weights: &[f32],
    ) -> Result<Vec<Track>> {
        let mut tracks = Vec::new();
        for part in self.parts_of.get(&node).cloned().unwrap_or_default() {
            let morphs = self.data.parts[part].morphs.len();
            self.import.spend_records(morphs)?;
            self.import.spend(1 + weights.len())?;
            for morph in 0..morphs {
                let own = weights.iter().skip(morph).step_by(morphs).map(|&weight| [weight; 4]);
                tracks.push(track(Property::Morph(morph), part, between, times.into(), own.collect())?);
            }
        }
        Ok(tracks)
    }
}

fn track(
    property: Property,
    target: usize,
    between: Between,
    times: Vec<f32>,
    mut values: Vec<[f32; 4]>,
) -> Result<Track> {
    let interpolation = match between {
        Between::Step => Interpolation::Step,
        Between::Linear if property == Property::Rotation => Interpolation::Spherical,
        Between::Linear => Interpolation::Linear,
        Between::CubicSpline => {
            let slopes;
            (slopes, values) =
                values.as_chunks().0.iter().map(|&[into, value, out]| ([into, out], value)).unzip();
            Interpolation::Cubic(slopes)
        }
    };
    // Checked at once, or one long list of times could be copied for each of very many morphs.
    if values.len() != times.len() {
        return Err(InvalidModel::Keys.into());
    }
    Ok(Track { property, target, interpolation, times, values, repeat: None })
}
