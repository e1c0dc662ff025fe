//! A layer's particles on the device: one buffer of columns, which grows, shrinks and is packed.

use super::blueprint::Blueprint;
use super::forecast::{Forecast, Inflow};
use super::memory::{Buffer, STORAGE, bytes};
use super::params::Params;
use super::pipelines::General;
use super::script::{Bindings, Script, Use};
use crate::Error;

/// Room, over what is needed, in hundredths: what a new buffer gets, and the least that is worth packing for.
const NEW_ROOM: u64 = 140;
const LEAST_ROOM: u64 = 115;
/// A buffer that has been four times too large for so many ticks shrinks.
const SHRINKS_AFTER: u32 = 300;
/// Columns start on a GPU's cache lines.
const ROOM_STEP: usize = 64;

#[derive(Debug)]
pub struct Pool {
    pub buffer: Buffer,
    pub forecast: Forecast,
    /// The length of each column.
    pub room: usize,
    /// Its columns of state, and all of them.
    pub columns: usize,
    width: usize,
    /// Whether the spare column comes before the state, rather than after it.
    spare_first: bool,
    oversized_for: u32,
    name: String,
}

impl Pool {
    /// Takes over the CPU's columns, which lie one after another.
    pub fn new(blueprint: &Blueprint, index: usize, state: &[u32], script: &Script) -> Result<Self, Error> {
        let (programs, width) = (&blueprint.programs.pools[index], blueprint.widths[index]);
        let (len, name) = (state.len() / programs.columns, format!("the layer `{}`", programs.name));
        let room = len.max(1).next_multiple_of(ROOM_STEP);
        let buffer = script.memory.allocate(&name, room * width, STORAGE, None)?;
        for (column, words) in state.chunks_exact(len.max(1)).enumerate() {
            script.queue.write_buffer(&buffer.raw, bytes(column * room), bytemuck::cast_slice(words));
        }
        let (forecast, columns) = (Forecast::new(len), programs.columns);
        Ok(Self { buffer, forecast, room, columns, width, spare_first: false, oversized_for: 0, name })
    }

    /// Where a column of state starts.
    pub fn column(&self, column: usize) -> usize {
        (column + usize::from(self.spare_first)) * self.room
    }

    /// It is no longer than this.
    pub fn longest(&self) -> usize {
        self.forecast.longest().min(self.room as u64) as usize
    }

    /// How many threads to give a pass over it.
    pub fn lanes(&self) -> usize {
        self.forecast.likely().min(self.room as u64) as usize
    }

    /// Makes room for a tick, as far as the device has any.
    pub fn make_room(
        &mut self,
        inflow: Inflow,
        (bindings, params): (Bindings, Params),
        general: &General,
        script: &mut Script,
    ) -> Result<(), Error> {
        let (longest, lanes) = (self.longest(), self.lanes());
        self.forecast.start_tick(inflow);
        let (packed, room) = (self.forecast.longest_packed(), self.room as u64);
        self.oversized_for = if room > 4 * packed + 4096 { self.oversized_for + 1 } else { 0 };
        let shrinks = self.oversized_for > SHRINKS_AFTER;
        if self.forecast.longest() <= room && !self.forecast.is_sparse() && !shrinks {
            return Ok(());
        }
        if self.forecast.longest() > packed {
            self.pack(lanes, Bindings { scratch: Use::Scratch, ..bindings }, params, general, script);
        }
        let most = script.memory.most_words(Some(&self.buffer)) / self.width / ROOM_STEP * ROOM_STEP;
        let wanted =
            ((packed * NEW_ROOM / 100).clamp(1, most.max(1) as u64) as usize).next_multiple_of(ROOM_STEP);
        if shrinks || (packed * LEAST_ROOM / 100 > room && wanted > self.room) {
            self.resize(wanted, longest.min(packed as usize), script)?;
        }
        Ok(())
    }

    /// Fails if it has outgrown the device or, `with_foresight`, is about to.
    pub fn check_room(&self, with_foresight: bool, script: &Script) -> Result<(), Error> {
        let needed =
            (self.forecast.needed()[usize::from(with_foresight)] as usize).next_multiple_of(ROOM_STEP);
        if needed > self.room {
            script.memory.check(&self.name, needed * self.width, Some(&self.buffer))
        } else {
            Ok(())
        }
    }

    /// Closes the gaps that the dead have left, a column at a time, by way of the spare one.
    fn pack(
        &mut self,
        lanes: usize,
        bindings: Bindings,
        mut params: Params,
        general: &General,
        script: &mut Script,
    ) {
        script.need_scratch(self.room.div_ceil(32), &mut params);
        script.dispatch(&general.mark, &bindings, &params, lanes / 32);
        script.dispatch(&general.shorten, &bindings, &params, 1);
        for step in 0..self.columns {
            let (input, output) = match self.spare_first {
                true => (step + 1, step),
                false => (self.columns - 1 - step, self.columns - step),
            };
            let params = Params { input: input * self.room, output: output * self.room, ..params };
            script.dispatch(&general.pack, &bindings, &params, lanes);
        }
        self.spare_first = !self.spare_first;
        self.forecast.pack();
    }

    fn resize(&mut self, room: usize, len: usize, script: &mut Script) -> Result<(), Error> {
        let buffer = script.memory.allocate(&self.name, room * self.width, STORAGE, Some(&self.buffer))?;
        for column in 0..self.columns {
            let start = self.column(column);
            script.copy(&self.buffer, start..start + len.min(room), &buffer, column * room);
        }
        (self.buffer, self.room, self.spare_first, self.oversized_for) = (buffer, room, false, 0);
        Ok(())
    }
}
