//! Exact values of particles, and a hash of them, for tools and tests.

use std::sync::Arc;

use brisance_kernel::{Lanes, Simd};
use glam::{DVec3, Vec3};

use super::pool::Page;
use super::system::System;
use super::workers::Worker;
use crate::compile::program::{OWNER, SpritePrograms};
use crate::language::{Row, Uniform};

/// A particle of a layer that has a sprite, at the host's time and at full precision.
#[derive(Clone, Debug, PartialEq)]
pub struct Particle {
    /// The name of its layer.
    pub layer: Arc<str>,
    /// Whether that layer is a carrier, which statistics leave out.
    pub carrier: bool,
    /// In world coordinates.
    pub position: [f64; 3],
    /// In units a second.
    pub velocity: [f32; 3],
    /// Red, green, blue and straight alpha.
    pub color: [f32; 4],
    /// Width and height.
    pub size: [f32; 2],
    /// Degrees anticlockwise, not wrapped.
    pub rotation: f32,
    /// Seconds since its birth.
    pub age: f32,
    /// Seconds that it will have lived.
    pub lifetime: f32,
}

/// How many values the inspection kernel gives.
const INSPECTED: usize = 15;

/// A hash that depends on order, and is the same on every platform.
#[derive(Clone, Copy, Debug, Default)]
pub struct StateHasher(pub u64);

impl StateHasher {
    pub fn add(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        self.0 = mixed ^ (mixed >> 29);
    }

    /// Processors differ in which NaN they give, so all count as one.
    fn add_float(&mut self, bits: u32) {
        self.add(if f32::from_bits(bits).is_nan() { u32::MAX } else { bits }.into());
    }

    fn add_lane(&mut self, columns: &[Lanes], lane: usize) {
        columns.iter().for_each(|column| self.add_float(column[lane]));
    }
}

impl System {
    /// Calls `visit` with each page that `wanted` accepts, and its particles' values.
    fn inspect(
        &self,
        sprite: &SpritePrograms,
        simd: Simd,
        look_back: f32,
        wanted: impl Fn(&Page) -> bool,
        mut visit: impl FnMut(&Page, &[Lanes]),
    ) {
        let (mut worker, mut uniforms) = (Worker::new(simd), self.instances.uniforms);
        uniforms[Uniform::LookBack as usize] = look_back.to_bits();
        worker.prepare(&sprite.inspect, &self.instances, &uniforms, self.pools[sprite.pool].len);
        for page in self.pools[sprite.pool].pages.iter().filter(|page| wanted(page)) {
            visit(page, &worker.read(&sprite.inspect, &self.instances, &page.columns, page.len)[..INSPECTED]);
        }
    }

    pub fn visit_particles(&self, slot: usize, simd: Simd, mut visit: impl FnMut(Particle)) {
        let instance = &self.instances.slots[slot];
        for sprite in &self.programs.sprites {
            let pool = &self.programs.pools[sprite.pool];
            let has_any = |page: &Page| page.owners().contains(&(slot as u32));
            self.inspect(sprite, simd, instance.clock.look_back(), has_any, |page, values| {
                for lane in (0..page.len).filter(|&lane| page.owners()[lane] == slot as u32) {
                    let [x, y, z, vx, vy, vz, r, g, b, a, width, height, rotation, age, lifetime] =
                        std::array::from_fn::<_, INSPECTED, _>(|index| values[index].floats()[lane]);
                    visit(Particle {
                        layer: pool.name.clone(),
                        carrier: pool.carrier,
                        position: (instance.anchor + DVec3::from(Vec3::new(x, y, z))).into(),
                        velocity: [vx, vy, vz],
                        color: [r, g, b, a],
                        size: [width, height],
                        rotation,
                        age,
                        lifetime,
                    });
                }
            });
        }
    }

    /// Each live instance's serial number, with a hash of its state and look at its last tick.
    ///
    /// Neither slots nor the way that instances share pages play any part.
    pub fn instance_hashes(&self, simd: Simd) -> impl Iterator<Item = (u64, StateHasher)> {
        let slots = &self.instances.slots;
        let mut hashes = vec![StateHasher::default(); slots.len()];
        for (index, pool) in self.pools.iter().enumerate() {
            for page in &pool.pages {
                for (lane, &slot) in page.owners().iter().enumerate() {
                    hashes[slot as usize].add(index as u64);
                    hashes[slot as usize].add_lane(&page.columns[OWNER + 1..], lane);
                }
            }
        }
        for sprite in &self.programs.sprites {
            self.inspect(
                sprite,
                simd,
                0.0,
                |_| true,
                |page, values| {
                    page.owners()
                        .iter()
                        .enumerate()
                        .for_each(|(lane, &slot)| hashes[slot as usize].add_lane(values, lane));
                },
            );
        }
        for row in &self.instances.rows[Row::Param(self.programs.params.len()).index()..]
            [..self.programs.state.len()]
        {
            hashes
                .iter_mut()
                .zip(row)
                .for_each(|(hash, values)| values.iter().for_each(|&bits| hash.add_float(bits)));
        }
        slots.iter().zip(hashes).filter(|(instance, _)| instance.alive).map(|(instance, mut hash)| {
            hash.add(instance.clock.ticks);
            instance.anchor.to_array().into_iter().for_each(|coordinate| hash.add(coordinate.to_bits()));
            (instance.serial, hash)
        })
    }
}
