//! The past of the tests that rules look back on, kept only as far back as they look.

use super::{Cell, Of, State};
use crate::graph::Window;
use crate::limits::MAX_HISTORY;
use crate::pack::Comparison;
use crate::rules::{Fact, Test};

/// The first two changes hold the first match, and the last two the latest: enough for `ever`.
const KEPT_AT_EACH_END: usize = 2;

impl State {
    pub fn record_history(&mut self, fact: &Fact, cell: Cell, value: i64, at: i64) {
        for watch in &fact.watches {
            let (holds, at_first) = (watch.test.passes(value), watch.test.passes(fact.default));
            if holds == at_first && !self.histories.contains_key(&(cell, watch.test)) {
                continue;
            }
            let changes = self.histories.entry((cell, watch.test)).or_default();
            // A value that lasted no time was never seen.
            while changes.pop_if(|(since, _)| *since >= at).is_some() {}
            let held = changes.last().map_or(at_first, |(_, held)| *held);
            if holds != held || (holds && watch.is_followed) {
                changes.push((at, holds));
            }
            let beyond_horizon =
                changes.partition_point(|(since, _)| *since <= at - watch.horizon_ms);
            let stale =
                beyond_horizon.saturating_sub(1).max(changes.len().saturating_sub(MAX_HISTORY));
            let stale = stale.min(changes.len().saturating_sub(KEPT_AT_EACH_END));
            if stale > KEPT_AT_EACH_END {
                changes.drain(KEPT_AT_EACH_END..stale);
            }
        }
    }

    /// When the earliest match in a window was set, counting only moments later than `after`.
    pub fn earliest_match(
        &self,
        fact: &Fact,
        cell: Cell,
        window: &Window,
        after: Option<i64>,
    ) -> Option<i64> {
        let (now, start) = (self.clock.now(), self.clock.start);
        let at_first = (start, window.test.passes(fact.default));
        let until = now - window.nearest_ms;
        if until < start {
            return (at_first.1 && after.is_none()).then_some(start);
        }
        let from = window.furthest_ms.map_or(start, |furthest| start.max(now - furthest));
        let from = after.map_or(from, |after| from.max(after + 1));
        let changes = self.histories.get(&(cell, window.test)).map_or(&[][..], Vec::as_slice);
        let (before, later) =
            changes.split_at(changes.partition_point(|(since, _)| *since <= from));
        let spans = [before.last().unwrap_or(&at_first)].into_iter().chain(later);
        let mut within = spans.take_while(|(since, _)| from.max(*since) <= until);
        within.find(|(_, holds)| *holds).map(|(since, _)| *since)
    }

    pub(super) fn drop_histories(&mut self, of: Of) {
        let (first, last) = Cell::all(of).into_inner();
        let any_test = Test { comparison: Comparison::Equal, value: i64::MIN };
        self.histories.extract_if((first, any_test)..(last, any_test), |_, _| true).for_each(drop);
    }
}
