//! Reads meshes, lights, shakes and sounds out of their kernels.

use brisance_kernel::Lanes;
use glam::DVec3;

use super::instances::Instances;
use super::system::System;
use super::workers::{Worker, vector_at};
use crate::compile::program::{OWNER, Prop, PropProgram};
use crate::limits::SOUNDS;
use crate::view::{Admitted, Gate};
use crate::{MeshInstance, PointLight, Shake, Sound, WorldLight};

/// The outputs of a prop's kernel for one particle.
struct Outputs<'a> {
    slot: usize,
    /// In world coordinates.
    position: DVec3,
    rest: &'a [Lanes],
    lane: usize,
}

impl Outputs<'_> {
    #[inline(always)]
    fn values<const N: usize>(&self) -> [f32; N] {
        let (outputs, mut values) = (&self.rest[..N], [0.0; N]);
        values.iter_mut().zip(outputs).for_each(|(value, lanes)| *value = lanes.floats()[self.lane]);
        values
    }
}

impl PropProgram {
    /// Visits the first `len` lanes of some columns. The worker has been prepared.
    fn each(
        &self,
        worker: &mut Worker,
        instances: &Instances,
        columns: &[Lanes],
        len: usize,
        visit: &mut impl FnMut(Outputs),
    ) {
        let (offset, rest) = worker.read(&self.program, instances, columns, len).split_at(3);
        for (lane, slot) in columns[OWNER][..len].iter().map(|&slot| slot as usize).enumerate() {
            let offset = vector_at(offset, lane);
            visit(Outputs { slot, position: instances.slots[slot].anchor + offset.as_dvec3(), rest, lane });
        }
    }
}

/// Where an update's sounds go, and what tells their times.
pub struct SoundSink<'a> {
    pub sounds: &'a mut Vec<Sound>,
    pub effect: u32,
    /// The world's time before the update, and the update's length.
    pub start: f64,
    pub seconds: f64,
    /// Which of the update's ticks is running.
    pub tick: u32,
}

impl SoundSink<'_> {
    /// Starts the sounds of the newest `count` particles of a pool. Those of a warm-up or a head start are not heard.
    pub(super) fn hear(&mut self, system: &System, pool: usize, count: usize, worker: &mut Worker) {
        for prop in system.programs.props.iter().filter(|prop| prop.pool == pool) {
            let Prop::Sound { file, range, looping } = &prop.prop else { continue };
            let pool = &system.pools[pool];
            let (mut first_page, mut spanned) = (pool.pages.len(), 0);
            while spanned < count {
                first_page -= 1;
                spanned += pool.pages[first_page].len;
            }
            worker.prepare(&prop.program, &system.instances, &system.instances.uniforms, spanned);
            let mut older = spanned - count;
            for page in &pool.pages[first_page..] {
                prop.each(worker, &system.instances, &page.columns, page.len, &mut |outputs| {
                    let (instance, [volume, pitch, age, lifetime]) =
                        (&system.instances.slots[outputs.slot], outputs.values());
                    let quiet_until = system.instances.options[outputs.slot].quiet_until;
                    let warming = instance.clock.ticks <= quiet_until.max(system.programs.warm_up.into());
                    if outputs.lane >= older && !warming && self.sounds.len() < SOUNDS {
                        let since_start = instance.due.fraction(self.tick) * self.seconds
                            - f64::from(age) / instance.time_scale;
                        self.sounds.push(Sound {
                            instance: system.instances.handle(self.effect, outputs.slot),
                            file: file.clone(),
                            position: outputs.position.into(),
                            time: self.start + since_start.max(0.0).min(self.seconds),
                            volume,
                            pitch,
                            range: range.map(|range| range.map(|distance| distance * instance.scale)),
                            looping: looping.then_some(lifetime),
                        });
                    }
                });
                older = 0;
            }
        }
    }
}

impl System {
    fn each_prop(&self, prop: &PropProgram, worker: &mut Worker, mut visit: impl FnMut(Outputs)) {
        if self.pools[prop.pool].len == 0 {
            return;
        }
        worker.prepare(&prop.program, &self.instances, &self.instances.uniforms, self.pools[prop.pool].len);
        for page in &self.pools[prop.pool].pages {
            prop.each(worker, &self.instances, &page.columns, page.len, &mut visit);
        }
    }

    /// Adds the effect's meshes and lights, measured from `eye`. Its models are numbered from `first_model`.
    pub fn list_visible_props(
        &self,
        worker: &mut Worker,
        eye: DVec3,
        gate: &Gate,
        first_model: u32,
        meshes: &mut Vec<MeshInstance>,
        lights: &mut Vec<PointLight>,
    ) {
        let (mut models, space) = (first_model.., self.programs.variant.space);
        let admitted = |outputs: &Outputs| gate.admits(&self.instances, outputs.slot);
        for prop in &self.programs.props {
            let seen = |outputs: &Outputs| (outputs.position - eye).as_vec3().to_array();
            match prop.prop {
                Prop::Mesh { .. } => {
                    let model = models.next().unwrap_or_default();
                    self.each_prop(prop, worker, |outputs| {
                        let [x, y, z, w, width, height, depth, r, g, b, a, animation_time] = outputs.values();
                        let (orientation, scale, color) =
                            ([x, y, z, w], [width, height, depth], [r, g, b, a]);
                        let mesh = MeshInstance {
                            model,
                            position: seen(&outputs),
                            orientation,
                            scale,
                            color,
                            animation_time,
                        };
                        if admitted(&outputs) == Admitted::All {
                            meshes.push(if space.is_standard() { mesh } else { space.mesh_out(mesh) });
                        }
                    });
                }
                Prop::Light => self.each_prop(prop, worker, |outputs| {
                    if matches!(admitted(&outputs), Admitted::All | Admitted::Lights) {
                        let [r, g, b, radius] = outputs.values();
                        lights.push(PointLight {
                            position: space.vector_out(seen(&outputs)),
                            color: [r, g, b],
                            radius: radius * space.units_per_metre,
                            color_space: prop.color_space,
                        });
                    }
                }),
                Prop::Shake | Prop::Sound { .. } => {}
            }
        }
    }

    pub fn list_lights(&self, worker: &mut Worker, lights: &mut Vec<WorldLight>) {
        let space = self.programs.variant.space;
        for prop in self.programs.props.iter().filter(|prop| matches!(prop.prop, Prop::Light)) {
            self.each_prop(prop, worker, |outputs| {
                if self.instances.options[outputs.slot].mask != 0 {
                    let [r, g, b, radius] = outputs.values();
                    lights.push(WorldLight {
                        instance: self.instances.handle(self.id.0, outputs.slot),
                        position: space.point_out(outputs.position),
                        color: [r, g, b],
                        radius: radius * space.units_per_metre,
                        color_space: prop.color_space,
                    });
                }
            });
        }
    }

    pub fn list_shakes(&self, worker: &mut Worker, shakes: &mut Vec<Shake>) {
        for prop in self.programs.props.iter().filter(|prop| matches!(prop.prop, Prop::Shake)) {
            self.each_prop(prop, worker, |outputs| {
                let [x, y, z, radius, turn] = outputs.values();
                shakes.push(Shake { position: outputs.position.into(), offset: [x, y, z], radius, turn });
            });
        }
    }
}
