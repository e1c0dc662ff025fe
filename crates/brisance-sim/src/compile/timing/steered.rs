//! An emitter's births under a host's rate. Kernels that obey no overrides get their own numbers back.

use brisance_kernel::Num;

use super::{Births, Kept, MOST_ASKED, Timing};
use crate::language::Lowered;

impl<'g> Timing<'_, 'g> {
    /// A burst that is not switched off keeps at least one birth.
    pub(super) fn steered_burst(&self, own: Num<'g>) -> Num<'g> {
        self.steering.rate(&self.scope).map_or(own, |rate| {
            let scaled = own.floor() * rate.burst_factor;
            let least = scaled.greater(0.0).select(1.0, 0.0);
            rate.is_set.select((scaled + 0.5).floor().max(least), own)
        })
    }

    /// The births that a step of so many seconds earns.
    pub(super) fn steered_flow(&self, own: Num<'g>, seconds: Num<'g>) -> Num<'g> {
        let rate = self.steering.rate(&self.scope);
        rate.map_or(own, |rate| rate.is_set.select(own * rate.flow_factor + rate.added * seconds, own))
    }

    /// Adds what was earned to what was carried over, and gives the whole births, with what was carried.
    fn spend(&mut self, earned: Num<'g>) -> (Num<'g>, Num<'g>) {
        let spare = self.kept(Kept::Spare).saturate();
        let total = (spare + earned).clamp(0.0, MOST_ASKED);
        self.keep(Kept::Spare, total.fract());
        (total.floor(), spare)
    }

    /// An overridden interval becomes an even flow, since its own births are unrolled for its own least length.
    pub(super) fn steered_intervals(
        &mut self,
        own: Births<'g>,
        ticks: Num<'g>,
        burst: Num<'g>,
    ) -> Lowered<Births<'g>> {
        let Some(rate) = self.steering.rate(&self.scope) else { return Ok(own) };
        let earned = self.steered_flow(ticks / self.interval(0)?, ticks * self.scope.cx.tick);
        let ((count, spare), gap) = (self.spend(earned), 1.0 / earned);
        Ok(Births {
            count: rate.is_set.select(burst + count, own.count),
            lead: rate.is_set.select((1.0 - spare - burst) * gap, own.lead),
            gap: rate.is_set.select(gap, own.gap),
        })
    }

    /// The whole births of a script.
    pub(super) fn steered_count(&mut self, own: Num<'g>, seconds: Num<'g>) -> Num<'g> {
        let Some(rate) = self.steering.rate(&self.scope) else { return own };
        let (count, _) = self.spend(self.steered_flow(own, seconds));
        rate.is_set.select(count, own)
    }
}
