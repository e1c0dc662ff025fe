//! What comes back from the device: counts and bounds some frames late, and whole pools on demand.

use std::collections::VecDeque;

use brisance_sim::offload::{RemoteEffect, Report};

use super::blueprint::Tables;
use super::forecast::Mark;
use super::memory::{Buffer, READ_BACK};
use super::params::{BORN, DIED, DROPPED, HEADER, LEN, Params};
use super::pipelines::General;
use super::script::{Mapped, Script};
use super::stay::Stay;
use crate::Error;

/// With this many on their way, a step asks for no further report.
const MOST_IN_FLIGHT: usize = 4;
/// The threads that measure a column. Each ends with two atomic operations on the same words.
const MEASURING_LANES: usize = 1 << 16;

#[derive(Debug)]
struct InFlight {
    buffer: Buffer,
    mapped: Mapped,
    journal: u64,
    tables: Tables,
    /// For each pool that was on the device.
    marks: Vec<(usize, Mark)>,
    has_ranges: bool,
}

#[derive(Debug, Default)]
pub struct Reports {
    in_flight: VecDeque<InFlight>,
    spare: Vec<Buffer>,
    /// The newest journal, if no report of it has been asked for, and whether that should have ranges.
    owed: Option<(u64, bool)>,
    /// The totals of the last report.
    born: u32,
    dropped: u64,
}

impl Reports {
    pub fn owe(&mut self, journal: u64, with_ranges: bool) {
        self.owed = Some((journal, with_ranges || self.owed.is_some_and(|(_, earlier)| earlier)));
    }

    pub fn are_due(&self) -> bool {
        self.owed.is_some() || !self.in_flight.is_empty()
    }
}

/// The inverse of the shaders' `sortable`.
fn float(key: u32) -> f32 {
    f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key })
}

fn read<T>(buffer: &Buffer, mapped: &Mapped, take: impl FnOnce(&[u32]) -> T) -> Result<T, Error> {
    mapped.get().cloned().and_then(Result::ok).ok_or(Error::Lost)?;
    let taken = take(bytemuck::cast_slice(&buffer.raw.get_mapped_range(..)));
    buffer.raw.unmap();
    Ok(taken)
}

impl Stay {
    pub fn ask_for_report(&mut self, general: &General, script: &mut Script) -> Result<(), Error> {
        let has_room = self.reports.in_flight.len() < MOST_IN_FLIGHT;
        let Some((journal, has_ranges)) = self.reports.owed.take_if(|_| has_room) else { return Ok(()) };
        let (tables, (bindings, params)) = (self.tables, self.for_effect());
        script.clear(&self.control.raw, tables.totals..tables.busy);
        let params = Params { input: tables.totals, output: tables.busy, ..params };
        script.dispatch(&general.census, &bindings, &params, tables.slots);
        if has_ranges {
            self.measure(general, script);
        }
        let mut buffer = self.reports.spare.pop();
        script.memory.reserve(&mut buffer, "a report", tables.first_live, READ_BACK)?;
        let marks = self.resident().map(|(index, pool)| (index, pool.forecast.mark())).collect();
        self.reports.in_flight.extend(buffer.map(|buffer| {
            script.copy(&self.control, 0..tables.first_live, &buffer, 0);
            InFlight { mapped: script.map(&buffer), buffer, journal, tables, marks, has_ranges }
        }));
        Ok(())
    }

    fn measure(&self, general: &General, script: &mut Script) {
        let programs = &self.blueprint.programs;
        for sprite in &programs.sprites {
            let Some(pool) = &self.pools[sprite.pool] else { continue };
            let (bindings, params) = self.for_pool(sprite.pool, pool);
            for &column in &sprite.extent.reads {
                let (input, output) = (pool.column(column), self.tables.range(programs, sprite.pool, column));
                let params = Params { input, output, ..params };
                script.dispatch(&general.measure, &bindings, &params, pool.lanes().min(MEASURING_LANES));
            }
        }
    }

    /// Hands the reports that have arrived to the effect.
    pub fn take_reports(&mut self, effect: &mut RemoteEffect) -> Result<(), Error> {
        while let Some(report) = self.reports.in_flight.pop_front_if(|report| report.mapped.get().is_some()) {
            read(&report.buffer, &report.mapped, |words| self.take_report(&report, words, effect))?;
            self.reports.spare.push(report.buffer);
        }
        Ok(())
    }

    fn take_report(&mut self, report: &InFlight, words: &[u32], effect: &mut RemoteEffect) {
        let (tables, programs) = (report.tables, &self.blueprint.programs);
        let (alive, mut born, mut dropped) = (&words[tables.totals..tables.ranges], 0u32, 0u64);
        for &(index, mark) in &report.marks {
            let header = &words[index * HEADER..];
            born = born.wrapping_add(header[BORN]);
            dropped = dropped.wrapping_add(u64::from(header[DROPPED]) | u64::from(header[DROPPED + 1]) << 32);
            self.pools[index]
                .iter_mut()
                .for_each(|pool| pool.forecast.report(mark, header[LEN], alive[index]));
            if report.has_ranges {
                let ends = &words[tables.range(programs, index, 0)..][..2 * programs.pools[index].columns];
                let ends = ends.as_chunks().0.iter().filter(|_| alive[index] > 0);
                effect.report_ranges(index, ends.map(|&[least, greatest]| [float(!least), float(greatest)]));
            }
        }
        effect.report(Report {
            journal: report.journal,
            alive,
            busy: &words[tables.busy..tables.first_live],
            born: born.wrapping_sub(std::mem::replace(&mut self.reports.born, born)).into(),
            dropped: dropped.wrapping_sub(std::mem::replace(&mut self.reports.dropped, dropped)),
        });
    }

    /// Waits for the device, and gives the effect its particles. Its reports must all have been taken.
    pub fn bring_back(&self, effect: &mut RemoteEffect, script: &mut Script) -> Result<(), Error> {
        for (index, pool) in self.resident() {
            let len = pool.longest();
            // It takes the pool's place as far as the memory limit goes: the pool is about to be freed.
            let copy = script.memory.allocate(
                "a copy of a layer",
                len * pool.columns + 1,
                READ_BACK,
                Some(&pool.buffer),
            )?;
            script.copy(&self.control, index * HEADER + LEN..index * HEADER + LEN + 1, &copy, 0);
            for column in 0..pool.columns {
                script.copy(
                    &pool.buffer,
                    pool.column(column)..pool.column(column) + len,
                    &copy,
                    1 + column * len,
                );
            }
            let mapped = script.map(&copy);
            script.submit()?;
            script.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| Error::Lost)?;
            read(&copy, &mapped, |words| {
                let columns: Vec<_> =
                    (0..pool.columns).map(|column| &words[1 + column * len..][..len]).collect();
                let living: Vec<_> =
                    (0..len.min(words[0] as usize)).filter(|&at| (columns[0][at] as usize) < DIED).collect();
                effect.receive(index, &columns, &living);
            })?;
        }
        effect.leave();
        Ok(())
    }
}
