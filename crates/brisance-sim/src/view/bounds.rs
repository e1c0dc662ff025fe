//! Conservative bounds, for any expressions.
//!
//! A pass finds the range of each column that places or sizes a sprite, over all of an effect's
//! instances. Interval arithmetic then takes those ranges through the layer's own formulas.

use brisance_kernel::{Interval, Place, Simd, UNBOUNDED};
use glam::{DVec3, Vec2, Vec3};

use crate::compile::program::{RowInput, SpritePrograms};
use crate::language::{Row, Uniform};
use crate::runtime::{Instances, System};
use crate::{Frame, SpriteRecord};

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: [f64; 3],
    /// The corner with the greatest.
    pub max: [f64; 3],
}

impl Frame<'_> {
    /// The smallest box that holds every quad.
    pub fn bounds(&self) -> Option<Bounds> {
        let quad =
            |(index, record): (usize, &SpriteRecord)| match self.styles[usize::from(record.style)].ribbon {
                Some(_) => self.ribbon_quad(index).map(|ribbon| ribbon.quad),
                None => Some(self.quad(&record.unpack())),
            };
        let corners =
            self.sprites.iter().enumerate().filter_map(quad).flat_map(|quad| quad.corners).map(Vec3::from);
        let [min, max] = corners.map(|corner| [corner; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let placed = |corner: Vec3| (DVec3::from(self.camera.position) + corner.as_dvec3()).into();
        Some(Bounds { min: placed(min), max: placed(max) })
    }
}

const EMPTY: Interval = [f32::INFINITY, f32::NEG_INFINITY];

/// Covers the rounding of a record's size, and of a frame's positions.
const MARGIN: f32 = 1.002;

/// The box around each instance's anchor that holds its sprites.
#[derive(Debug, Default)]
pub struct Reach {
    /// The system's revision when it was measured.
    revision: u64,
    corners: [Vec3; 2],
    columns: Vec<Interval>,
    rows: Vec<Interval>,
    outputs: Vec<Interval>,
}

/// The ranges of a pool's columns, as the GPU last reported them.
fn reported(system: &System, pool: usize) -> &[Interval] {
    system.remote.as_ref().filter(|remote| remote.alive[pool] > 0).map_or(&[], |remote| &remote.ranges[pool])
}

fn is_measured(system: &System, pool: usize) -> bool {
    system.pools[pool].len > 0 || !reported(system, pool).is_empty()
}

impl Reach {
    /// The least and the greatest corner; the wrong way round if there are no sprites.
    pub fn of(&mut self, system: &System, simd: Simd) -> [Vec3; 2] {
        if self.revision != system.revision {
            self.revision = system.revision;
            self.corners = EMPTY.map(Vec3::splat);
            for sprite in system.programs.sprites.iter().filter(|sprite| is_measured(system, sprite.pool)) {
                self.measure_inputs(system, sprite, simd);
                self.include(sprite, &system.instances.uniforms);
            }
        }
        self.corners
    }

    fn measure_inputs(&mut self, system: &System, sprite: &SpritePrograms, simd: Simd) {
        let program = &sprite.extent;
        self.columns.clear();
        self.columns.extend(reported(system, sprite.pool));
        self.columns.resize(system.programs.pools[sprite.pool].columns, EMPTY);
        for page in &system.pools[sprite.pool].pages {
            for &column in &program.reads {
                simd.widen_range(&mut self.columns[column], &page.columns[column], page.len);
            }
        }
        self.rows.clear();
        self.rows.resize(program.registers, UNBOUNDED);
        for &RowInput { row, register, .. } in &program.rows {
            let ranges = &mut self.rows[register..register + 4];
            if row == Row::View.index() {
                ranges[3] = [0.0, 1.0];
                continue;
            }
            ranges.copy_from_slice(&system.instances.range(row));
        }
    }

    fn include(&mut self, sprite: &SpritePrograms, uniforms: &[u32]) {
        let wind = Uniform::Wind as usize;
        let input = |place| match place {
            Place::Column(column) => self.columns[column],
            Place::Register(register) => self.rows.get(register).copied().unwrap_or(UNBOUNDED),
            Place::Uniform(index) if index == Uniform::Along as usize => [0.0, 1.0],
            Place::Uniform(index) if (wind..wind + 3).contains(&index) => {
                [f32::from_bits(uniforms[index]); 2]
            }
            // The camera's axes.
            Place::Uniform(index) if index < Uniform::Viewport as usize => [-1.0, 1.0],
            Place::Uniform(_) => UNBOUNDED,
        };
        sprite.extent.kernel.bound(input, &mut self.outputs);
        let [x, y, z, width, height] = std::array::from_fn(|output| self.outputs[output]);
        let pivot = Vec2::from(sprite.style.pivot);
        let arm = Vec2::new(width[1], height[1]).max(Vec2::ZERO) * pivot.abs().max((1.0 - pivot).abs());
        let [least, greatest] = [0, 1].map(|end| Vec3::new(x[end], y[end], z[end]));
        let padding = arm.length() * MARGIN + least.abs().max(greatest.abs()) * (MARGIN - 1.0);
        self.corners = [self.corners[0].min(least - padding), self.corners[1].max(greatest + padding)];
    }
}

impl Instances {
    /// The range of each of a row's values, over the instances in use.
    pub fn range(&self, row: usize) -> [Interval; 4] {
        self.used.iter().fold([EMPTY; 4], |ranges, &slot| {
            let values = self.rows[row][slot as usize].map(f32::from_bits);
            std::array::from_fn(|at| [ranges[at][0].min(values[at]), ranges[at][1].max(values[at])])
        })
    }
}
