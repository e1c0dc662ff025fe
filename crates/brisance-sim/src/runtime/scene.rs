//! Asks the host's scene about a pool's rays, before the pool's update.

use glam::Vec3;

use super::instances::Instances;
use super::pool::Pool;
use super::workers::{Worker, vector_at};
use crate::compile::program::CastProgram;
use crate::{Ray, RayCaster, RayHit};

/// The memory of a batch of rays.
#[derive(Debug, Default)]
pub struct Rays {
    rays: Vec<Ray>,
    /// Each ray's page and lane.
    lanes: Vec<(u32, u32)>,
    hits: Vec<Option<RayHit>>,
}

impl Rays {
    /// Writes the hits to their columns, which every update leaves as misses.
    pub fn cast(
        &mut self,
        cast: &CastProgram,
        pool: &mut Pool,
        instances: &Instances,
        worker: &mut Worker,
        caster: &mut dyn RayCaster,
    ) {
        self.rays.clear();
        self.lanes.clear();
        worker.prepare(&cast.program, instances, &instances.uniforms, pool.len);
        for (index, page) in (0..).zip(&pool.pages) {
            let outputs = worker.read(&cast.program, instances, &page.columns, page.len);
            for (lane, &slot) in page.owners().iter().enumerate() {
                let (start, reach) = (vector_at(outputs, lane), vector_at(&outputs[3..], lane));
                if reach != Vec3::ZERO && (start + reach).is_finite() {
                    let origin = instances.slots[slot as usize].anchor + start.as_dvec3();
                    self.rays.push(Ray { origin: origin.into(), reach: reach.into() });
                    self.lanes.push((index, lane as u32));
                }
            }
        }
        self.hits.clear();
        self.hits.resize(self.rays.len(), None);
        if !self.rays.is_empty() {
            caster.cast(&self.rays, cast.filter.as_deref(), &mut self.hits);
        }
        for (&(page, lane), hit) in self.lanes.iter().zip(&self.hits) {
            let Some(RayHit { fraction, normal: [x, y, z] }) = *hit else { continue };
            let answers = [x, y, z, fraction.clamp(0.0, 1.0)];
            for &(column, answer) in
                cast.answers.iter().filter(|_| answers.iter().all(|value| value.is_finite()))
            {
                pool.pages[page as usize].columns[column].floats_mut()[lane as usize] = answers[answer];
            }
        }
    }
}
