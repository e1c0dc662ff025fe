//! Asks the host's scene about a pool's rays, before the pool's update.

use brisance_kernel::{LaneSet, Lanes};
use glam::DVec3;

use super::instances::Instances;
use super::pool::Pool;
use super::workers::Worker;
use crate::compile::program::{CastProgram, OWNER};
use crate::{Ray, RayCaster, RayHit};

/// The memory of a batch of rays.
#[derive(Debug, Default)]
pub struct Rays {
    rays: Vec<Ray>,
    /// For each page, the lanes that have one.
    lanes: Vec<LaneSet>,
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
        let simd = worker.machine.simd();
        worker.prepare(&cast.program, instances, &instances.uniforms, pool.len);
        for page in &pool.pages {
            let outputs = worker.read(&cast.program, instances, &page.columns, page.len).first_chunk();
            let [x, y, z, dx, dy, dz] = outputs.expect("a ray has six numbers").each_ref().map(Lanes::floats);
            let (mut usable, first) = (Lanes::default(), self.rays.len());
            for (lane, usable) in usable[..page.len].iter_mut().enumerate() {
                let ends = [x[lane] + dx[lane], y[lane] + dy[lane], z[lane] + dz[lane]];
                let reaches = (dx[lane] != 0.0) | (dy[lane] != 0.0) | (dz[lane] != 0.0);
                *usable =
                    u32::from(reaches & ends[0].is_finite() & ends[1].is_finite() & ends[2].is_finite());
            }
            let lanes = simd.nonzero(&usable, page.len);
            self.rays.resize(first + lanes.len(), Ray { origin: [0.0; 3], reach: [0.0; 3] });
            let owners = &page.columns[OWNER];
            for (ray, lane) in self.rays[first..].iter_mut().zip(lanes.iter()) {
                let start = DVec3::new(x[lane].into(), y[lane].into(), z[lane].into());
                ray.origin = (instances.slots[owners[lane] as usize].anchor + start).into();
                ray.reach = [dx[lane], dy[lane], dz[lane]];
            }
            self.lanes.push(lanes);
        }
        self.hits.clear();
        self.hits.resize(self.rays.len(), None);
        if !self.rays.is_empty() {
            caster.cast(&self.rays, cast.filter.as_deref(), &mut self.hits);
        }
        let mut hits = &self.hits[..];
        for (page, lanes) in pool.pages.iter_mut().zip(&self.lanes) {
            let own = hits.split_off(..lanes.len()).expect("each ray has an answer");
            if own.iter().all(Option::is_none) {
                continue;
            }
            for (lane, hit) in lanes.iter().zip(own) {
                let Some(RayHit { fraction, normal: [x, y, z] }) = *hit else { continue };
                let answers = [x, y, z, fraction.clamp(0.0, 1.0)];
                if answers.iter().all(|value| value.is_finite()) {
                    cast.answers.iter().for_each(|&(column, answer)| {
                        page.columns[column].floats_mut()[lane] = answers[answer]
                    });
                }
            }
        }
    }
}
