//! A tick's births on the device, generation by generation. See `births.wgsl`.

use brisance_effect::Share;
use brisance_sim::limits::GENERATIONS;
use brisance_sim::offload::{Order, REQUEST_CAPTURES, ROOT};

use super::params::{HEADER, Params};
use super::pipelines::Shader;
use super::script::{Bindings, Use};
use super::stay::{Stay, Tools};
use crate::Error;

/// An emitter's requests in one generation, and how its kernels find them.
struct Asking {
    emitter: usize,
    bindings: Bindings,
    params: Params,
    /// How many threads its requests and its births are given.
    request_lanes: usize,
    birth_lanes: usize,
}

impl Stay {
    /// Carries out the requests among a tick's orders, and those that the device's particles make.
    pub fn bear_generations(&self, tick: &[Order], words: &[u32], tools: &mut Tools) -> Result<(), Error> {
        let programs = &self.blueprint.programs;
        let updates = self.resident().map(|(index, _)| &programs.pools[index].update);
        let mut carried: Vec<_> =
            updates.flat_map(|step| &step.requests).map(|output| output.emitter).collect();
        let feeds = || {
            tick.iter().filter_map(|order| match order {
                Order::Feed { generation, emitter, requests, births } => {
                    Some((*generation, *emitter, requests, *births))
                }
                _ => None,
            })
        };
        for generation in 0..GENERATIONS {
            if carried.is_empty() && feeds().all(|(own, ..)| own < generation) {
                break;
            }
            let mut asking = Vec::new();
            for (_, emitter, requests, births) in feeds().filter(|&(own, ..)| own == generation) {
                let start = tools.script.upload(&words[requests.clone()])?;
                asking.extend(self.fed(emitter, start, requests.len(), births, tools));
                // A pool that has only just come was updated on the CPU, and has no requests here.
                carried.retain(|&other| other != emitter);
            }
            if generation > 0 && !carried.is_empty() {
                let (bindings, params) = self.for_effect();
                tools.script.dispatch(&tools.general.advance, &bindings, &params, params.count);
            }
            asking.extend(carried.iter().filter_map(|&emitter| self.carried(emitter, tools)));
            asking.sort_by_key(|asking| asking.emitter);
            self.ration(&mut asking, tools);
            carried.clear();
            for asking in asking {
                carried.extend(
                    programs.emitters[asking.emitter].birth.requests.iter().map(|output| output.emitter),
                );
                self.bear(asking, tools)?;
            }
            carried.sort_unstable();
            carried.dedup();
        }
        Ok(())
    }

    /// What is the same wherever at most `requests` requests come from.
    fn asking(&self, emitter: usize, requests: usize, tools: &mut Tools) -> Option<Asking> {
        let (programs, index) = (&self.blueprint.programs, self.blueprint.programs.emitters[emitter].pool);
        let (pool, limits) = (self.pools[index].as_ref()?, &programs.pools[index]);
        let (bindings, mut params) = self.for_pool(index, pool);
        (params.capacity, params.budget) = (limits.capacity as usize, u32::MAX as usize);
        if let Some(budget) = limits.budget {
            params.budget = programs.budgets[budget].budget.limit as usize;
            params.users = programs.budgets[..budget].iter().map(|budget| budget.users.len()).sum();
            params.users_end = params.users + programs.budgets[budget].users.len();
        }
        params.alone = usize::from(programs.emitters[emitter].source == ROOT);
        tools.script.need_scratch(requests, &mut params);
        let tables = (&tools.kit.budget_users).into();
        let bindings = Bindings { pool: Use::Nothing, tables, scratch: Use::Scratch, ..bindings };
        let birth_lanes = pool.lanes().min(pool.forecast.births() as usize);
        Some(Asking { emitter, bindings, params, request_lanes: requests, birth_lanes })
    }

    fn fed(
        &self,
        emitter: usize,
        owners: usize,
        words: usize,
        births: u64,
        tools: &mut Tools,
    ) -> Option<Asking> {
        let request_stride = REQUEST_CAPTURES + self.blueprint.programs.emitters[emitter].captures;
        let count = words / request_stride;
        let own = self.asking(emitter, count, tools)?;
        Some(Asking {
            bindings: Bindings { source: Use::Upload, ..own.bindings },
            params: Params { count, owners, counts: owners + 1, request_stride, ..own.params },
            birth_lanes: births as usize,
            ..own
        })
    }

    fn carried(&self, emitter: usize, tools: &mut Tools) -> Option<Asking> {
        let index = self.blueprint.programs.emitters[emitter].source;
        let source = self.pools[index].as_ref().filter(|source| source.longest() > 0)?;
        let own = self.asking(emitter, source.room, tools)?;
        let params = Params {
            source_header: index * HEADER,
            owners: source.column(0),
            counts: self.blueprint.requests[emitter].as_ref()?.asked * source.room,
            request_stride: 1,
            source_room: source.room,
            source_first_column: source.column(0),
            ..own.params
        };
        let bindings = Bindings { source: (&source.buffer).into(), ..own.bindings };
        Some(Asking { bindings, params, request_lanes: source.lanes(), ..own })
    }

    /// Finds the factors of the proportional budgets, and points their emitters to them.
    fn ration(&self, asking: &mut [Asking], Tools { script, general, .. }: &mut Tools) {
        let budgets = self.blueprint.programs.budgets.iter().enumerate();
        for (index, budget) in budgets.filter(|(_, budget)| budget.budget.share == Share::Proportional) {
            let mut last = None;
            for asking in asking.iter_mut().filter(|asking| budget.emitters.contains(&asking.emitter)) {
                script.dispatch(&general.tally, &asking.bindings, &asking.params, asking.request_lanes);
                asking.params.factors = self.tables.first_factors + index * self.tables.slots;
                last = Some(asking);
            }
            if let Some(Asking { bindings, params, .. }) = last {
                script.dispatch(&general.ration, bindings, params, params.slots);
            }
        }
    }

    fn bear(&self, asking: Asking, Tools { script, general, kit }: &mut Tools) -> Result<(), Error> {
        let Asking { emitter, mut bindings, params, request_lanes, birth_lanes } = asking;
        if params.alone == 0 {
            script.dispatch(&general.tally, &bindings, &params, request_lanes);
            script.dispatch(&general.cut, &bindings, &params, 1);
        }
        script.dispatch(&general.grant, &bindings, &params, request_lanes);
        script.dispatch(&general.place, &bindings, &params, 1);
        let programs = &self.blueprint.programs.emitters[emitter];
        if programs.source == programs.pool && params.request_stride == 1 {
            bindings.source = Use::Nothing;
        }
        let (pipeline, tables) = kit.pipeline(Shader::Birth { emitter }, script)?;
        let pool = self.pools[programs.pool].as_ref().map_or(Use::Nothing, |pool| (&pool.buffer).into());
        script.dispatch(pipeline, &Bindings { pool, tables, ..bindings }, &params, birth_lanes);
        Ok(())
    }
}
