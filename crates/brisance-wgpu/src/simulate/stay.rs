//! An effect while it has pools on the device: carries out its journal.

use std::ops::Range;
use std::sync::Arc;

use brisance_sim::offload::{Journal, Order, Uniforms};

use super::blueprint::{Blueprint, Tables};
use super::forecast::Inflow;
use super::memory::{Buffer, DRAWS, STORAGE};
use super::params::{END_ASKING, FIRST_ASKING, HEADER, LEN, Params};
use super::pipelines::{General, Kit, Shader};
use super::pool::Pool;
use super::report::Reports;
use super::script::{Bindings, Script, Use};
use crate::Error;

/// What a source is taken to ask for, once or in each tick, where its formula has no bound.
const UNBOUNDED_BROOD: [u64; 2] = [1024, 64];

/// What a step lends a stay.
pub struct Tools<'a> {
    pub script: &'a mut Script,
    pub general: &'a General,
    pub kit: &'a mut Kit,
}

#[derive(Debug)]
pub struct Stay {
    pub blueprint: Arc<Blueprint>,
    pub tables: Tables,
    pub control: Buffer,
    rows: Buffer,
    /// `None` for those on the CPU.
    pub pools: Vec<Option<Pool>>,
    pub reports: Reports,
    /// Of the tick that is running.
    uniforms: Uniforms,
    instances: usize,
    /// For each emitter, the births that the CPU asks for in it, and the most that one of the GPU's particles does.
    fed: Vec<u64>,
    broods: Vec<u64>,
}

impl Stay {
    pub fn new(blueprint: Arc<Blueprint>, script: &Script) -> Result<Self, Error> {
        let (programs, tables) = (&blueprint.programs, Tables::new(&blueprint.programs, 0));
        Ok(Self {
            control: script.memory.allocate("an effect's counts", tables.len, DRAWS, None)?,
            rows: script.memory.allocate("an effect's instances", 0, STORAGE, None)?,
            tables,
            pools: programs.pools.iter().map(|_| None).collect(),
            reports: Reports::default(),

            uniforms: Uniforms::default(),
            instances: 0,
            fed: vec![0; programs.emitters.len()],
            broods: vec![0; programs.emitters.len()],
            blueprint,
        })
    }

    pub fn resident(&self) -> impl Iterator<Item = (usize, &Pool)> {
        self.pools.iter().enumerate().filter_map(|(index, pool)| Some((index, pool.as_ref()?)))
    }

    /// What every kernel of the effect is given.
    pub fn for_effect(&self) -> (Bindings, Params) {
        let Tables { slots, first_live, work, .. } = self.tables;
        (
            Bindings { control: (&self.control).into(), rows: (&self.rows).into(), ..Bindings::default() },
            Params {
                uniforms: self.uniforms,
                slots,
                first_live,
                work,
                count: self.pools.len(),
                ..Params::default()
            },
        )
    }

    /// What every kernel of one of its pools is given.
    pub fn for_pool(&self, index: usize, pool: &Pool) -> (Bindings, Params) {
        let ((bindings, params), live) = (self.for_effect(), self.tables.live(index));
        (
            Bindings { pool: (&pool.buffer).into(), ..bindings },
            Params { header: index * HEADER, live, room: pool.room, first_column: pool.column(0), ..params },
        )
    }

    pub fn carry_out(&mut self, journal: &Journal, tools: &mut Tools) -> Result<(), Error> {
        let words = |range: &Range<usize>| &journal.words[range.clone()];
        let mut tick = &journal.orders[..0];
        for (at, order) in journal.orders.iter().enumerate() {
            match order {
                &Order::Slots { slots, rows } => self.resize_tables(slots, rows, tools.script)?,
                Order::Row { row, first_slot, words: range } => {
                    tools.script.write(
                        &self.rows,
                        4 * (row * self.tables.slots + first_slot),
                        words(range),
                    )?;
                }
                Order::Kill(killed) => self.purge(words(killed), tools)?,
                Order::Shift(shifts) => self.shift(words(shifts), tools)?,
                &Order::Tick { uniforms, instances } => {
                    let rest = &journal.orders[at..];
                    tick = rest.split(|order| matches!(order, Order::Bear)).next().unwrap_or(rest);
                    (self.uniforms, self.instances) = (uniforms, instances);
                    self.foresee(tick);
                    self.make_room(|_| true, tools)?;
                }
                Order::Adopt { pool, columns, live } => {
                    self.adopt(*pool, words(columns), words(live), tools.script)?;
                    // Room depends on the sources' counts, so it is made once all that move together have come.
                    if !matches!(journal.orders.get(at + 1), Some(Order::Adopt { .. })) {
                        let came = journal.orders[..=at]
                            .rsplit(|order| !matches!(order, Order::Adopt { .. }))
                            .next();
                        let is_adoption = |order: &Order, index| matches!(*order, Order::Adopt { pool, .. } if pool == index);
                        self.make_room(
                            |index| came.into_iter().flatten().any(|order| is_adoption(order, index)),
                            tools,
                        )?;
                    }
                }
                &Order::Update { general } => self.update(general, tools)?,
                Order::Brood { .. } | Order::Feed { .. } => {}
                Order::Bear => {
                    self.bear_generations(tick, &journal.words, tools)?;
                    tools.script.pause()?;
                }
            }
        }
        Ok(())
    }

    fn resize_tables(&mut self, slots: usize, rows: usize, script: &mut Script) -> Result<(), Error> {
        let tables = Tables::new(&self.blueprint.programs, slots);
        let control = script.memory.allocate("an effect's counts", tables.len, DRAWS, Some(&self.control))?;
        script.copy(&self.control, 0..tables.totals, &control, 0);
        for (index, _) in self.resident() {
            script.copy(
                &self.control,
                self.tables.live(index)..self.tables.live(index + 1),
                &control,
                tables.live(index),
            );
        }
        (self.tables, self.control) = (tables, control);
        self.rows =
            script.memory.allocate("an effect's instances", 4 * rows * slots, STORAGE, Some(&self.rows))?;
        Ok(())
    }

    fn adopt(&mut self, index: usize, state: &[u32], live: &[u32], script: &mut Script) -> Result<(), Error> {
        let (pool, mut header) = (Pool::new(&self.blueprint, index, state, script)?, [0; HEADER]);
        header[0] = 4;
        for word in [LEN, FIRST_ASKING, END_ASKING] {
            header[word] = pool.longest() as u32;
        }
        script.write(&self.control, index * HEADER, &header)?;
        script.write(&self.control, self.tables.live(index), live)?;
        self.pools[index] = Some(pool);
        Ok(())
    }

    /// Notes what a tick's orders will ask for.
    fn foresee(&mut self, tick: &[Order]) {
        self.fed.fill(0);
        for order in tick {
            match *order {
                Order::Feed { emitter, births, .. } => self.fed[emitter] += births,
                Order::Brood { emitter, most } => {
                    let once = self.blueprint.programs.emitters[emitter]
                        .brood
                        .as_ref()
                        .is_some_and(|brood| brood.once);
                    self.broods[emitter] = most.map_or(UNBOUNDED_BROOD[usize::from(!once)], u64::from);
                }
                _ => {}
            }
        }
    }

    fn inflow(&self, index: usize) -> Inflow {
        let programs = &self.blueprint.programs;
        let most_alive = u64::from(programs.most_alive(index)) * self.instances as u64;
        let mut inflow = Inflow { most_alive, ..Inflow::default() };
        for (number, emitter) in
            programs.emitters.iter().enumerate().filter(|(_, emitter)| emitter.pool == index)
        {
            inflow.fed += self.fed[number];
            if let (Some(source), Some(brood)) = (&self.pools[emitter.source], &emitter.brood) {
                let kind = if brood.once { &mut inflow.standing } else { &mut inflow.recurring };
                let parents =
                    if brood.once { source.forecast.seen() } else { source.forecast.longest_packed() };
                *kind = kind.saturating_add(parents.saturating_mul(self.broods[number]));
                inflow.likely_parents += source.forecast.likely();
            }
        }
        inflow
    }

    fn make_room(&mut self, wanted: impl Fn(usize) -> bool, tools: &mut Tools) -> Result<(), Error> {
        for &index in tools.kit.blueprint.sources_first.iter().filter(|&&index| wanted(index)) {
            let given =
                self.pools[index].as_ref().map(|pool| (self.inflow(index), self.for_pool(index, pool)));
            if let (Some(pool), Some((inflow, given))) = (&mut self.pools[index], given) {
                pool.make_room(inflow, given, tools.general, tools.script)?;
            }
        }
        Ok(())
    }

    fn update(&self, general: bool, Tools { script, kit, .. }: &mut Tools) -> Result<(), Error> {
        for (index, pool) in self.resident() {
            let (pipeline, tables) = kit.pipeline(Shader::Update { pool: index, general }, script)?;
            let (bindings, params) = self.for_pool(index, pool);
            script.dispatch(pipeline, &Bindings { tables, ..bindings }, &params, pool.lanes());
        }
        Ok(())
    }

    fn purge(&self, killed: &[u32], Tools { script, general, .. }: &mut Tools) -> Result<(), Error> {
        let input = script.upload(killed)?;
        for (index, pool) in self.resident() {
            let (bindings, params) = self.for_pool(index, pool);
            let bindings = Bindings { source: Use::Upload, ..bindings };
            script.dispatch(&general.purge, &bindings, &Params { input, ..params }, pool.lanes());
        }
        Ok(())
    }

    fn shift(&self, shifts: &[u32], Tools { script, general, .. }: &mut Tools) -> Result<(), Error> {
        let first = script.upload(shifts)?;
        for (index, pool) in self.resident() {
            let (bindings, params) = self.for_pool(index, pool);
            let bindings = Bindings { source: Use::Upload, ..bindings };
            for &(column, axis) in &self.blueprint.programs.pools[index].anchored {
                let params = Params { input: first + axis, output: pool.column(column), ..params };
                script.dispatch(&general.shift, &bindings, &params, pool.lanes());
            }
        }
        Ok(())
    }
}
