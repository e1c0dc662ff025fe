//! How an effect lies on the device: the columns of its pools, and the tables of its control buffer.

use std::sync::Arc;

use brisance_kernel::Place;
use brisance_sim::offload::Programs;

use super::params::HEADER;

/// A column of a pool. After those with state comes a spare one, and then those with this tick's requests.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    State(usize),
    /// Counted from the start of the buffer.
    Request(usize),
}

/// Where the particles that carry an emitter leave their requests.
#[derive(Clone, Debug)]
pub struct RequestColumns {
    pub asked: usize,
    pub captures: Vec<Column>,
}

#[derive(Debug)]
pub struct Blueprint {
    pub programs: Arc<Programs>,
    /// For each pool, all of its columns.
    pub widths: Vec<usize>,
    /// For each emitter, unless its source never asks.
    pub requests: Vec<Option<RequestColumns>>,
    /// The pools, with sources before what they feed wherever no cycle prevents it.
    pub sources_first: Vec<usize>,
    /// The instance rows that any view reads.
    pub view_rows: Vec<usize>,
}

impl Blueprint {
    pub fn new(programs: Arc<Programs>) -> Self {
        let mut widths: Vec<_> = programs.pools.iter().map(|pool| pool.columns + 1).collect();
        let mut requests = vec![None; programs.emitters.len()];
        let births = programs.emitters.iter().map(|emitter| &emitter.birth);
        for output in
            programs.pools.iter().map(|pool| &pool.update).chain(births).flat_map(|step| &step.requests)
        {
            let width = &mut widths[programs.emitters[output.emitter].source];
            let mut next = || std::mem::replace(width, *width + 1);
            requests[output.emitter].get_or_insert_with(|| RequestColumns {
                asked: next(),
                captures: (output.captures.iter())
                    .map(|place| {
                        if let Place::Column(column) = *place {
                            Column::State(column)
                        } else {
                            Column::Request(next())
                        }
                    })
                    .collect(),
            });
        }
        let mut view_rows: Vec<_> = programs
            .sprites
            .iter()
            .flat_map(|sprite| &sprite.view[SCALED].rows)
            .map(|input| input.row)
            .collect();
        view_rows.sort_unstable();
        view_rows.dedup();
        Self { widths, requests, sources_first: sources_first(&programs), view_rows, programs }
    }
}

/// The form of a view that suits any instance. On a GPU it is no slower, so the other is never compiled.
pub const SCALED: usize = 1;

fn sources_first(programs: &Programs) -> Vec<usize> {
    let (mut order, mut next) = (Vec::new(), vec![(0, false)]);
    let mut seen = vec![false; programs.pools.len()];
    while let Some((pool, is_done)) = next.pop() {
        if is_done {
            order.push(pool);
        } else if !std::mem::replace(&mut seen[pool], true) {
            next.push((pool, true));
            let carried = programs.emitters.iter().filter(|emitter| emitter.source == pool);
            next.extend(carried.map(|emitter| (emitter.pool, false)));
        }
    }
    order.reverse();
    order.extend((0..seen.len()).filter(|&pool| !seen[pool]));
    order
}

/// Places in a control buffer. It starts with each pool's header; a report is all that comes before `first_live`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tables {
    pub slots: usize,
    /// Each pool's particles, the two ends of each column's range, and whether each slot has any particle.
    pub totals: usize,
    pub ranges: usize,
    pub busy: usize,
    /// Tables with an entry for each slot: one for each pool, those of `births.wgsl`, and one for each budget.
    pub first_live: usize,
    pub work: usize,
    pub first_factors: usize,
    pub len: usize,
}

impl Tables {
    pub fn new(programs: &Programs, slots: usize) -> Self {
        const WORKING_TABLES: usize = 5;
        let (pools, columns) =
            (programs.pools.len(), programs.pools.iter().map(|pool| pool.columns).sum::<usize>());
        let mut len = pools * HEADER;
        let [totals, ranges, busy, first_live, work, first_factors] = [
            pools,
            2 * columns,
            slots,
            pools * slots,
            WORKING_TABLES * slots,
            programs.budgets.len() * slots,
        ]
        .map(|words| (len, len += words).0);
        Self { slots, totals, ranges, busy, first_live, work, first_factors, len }
    }

    pub fn live(&self, pool: usize) -> usize {
        self.first_live + pool * self.slots
    }

    pub fn range(&self, programs: &Programs, pool: usize, column: usize) -> usize {
        self.ranges + 2 * (programs.pools[..pool].iter().map(|pool| pool.columns).sum::<usize>() + column)
    }
}
