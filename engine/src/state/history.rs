//! The past of the tests that rules look back on, kept only as far back as they look.

use super::{Cell, Of, State};
use crate::graph::Window;
use crate::limits::MAX_HISTORY;
use crate::pack::Comparison;
use crate::rules::{Fact, Test};

/// Of the changes beyond the horizon, the first two hold the first match and the last two the
/// latest: enough for `ever` and `before`.
const KEPT_AT_EACH_END: usize = 2;

impl State {
    pub fn record_history(&mut self, fact: &Fact, cell: Cell, value: i64, at: i64) {
        for watch in &fact.watches {
            let (holds, at_first) = (watch.test.passes(value), watch.test.passes(fact.default));
            let counts_again = holds && watch.is_followed;
            if holds == at_first
                && !counts_again
                && !self.histories.contains_key(&(cell, watch.test))
            {
                continue;
            }
            let changes = self.histories.entry((cell, watch.test)).or_default();
            // A value that lasted no time was never seen.
            while changes.pop_if(|(since, _)| *since >= at).is_some() {}
            let held = changes.last().map_or(at_first, |(_, held)| *held);
            if holds != held || counts_again {
                changes.push((at, holds));
            }
            let beyond_horizon =
                changes.partition_point(|(since, _)| *since <= at - watch.horizon_ms);
            let stale = beyond_horizon.saturating_sub(KEPT_AT_EACH_END);
            let stale = stale.max(changes.len().saturating_sub(MAX_HISTORY));
            if stale > KEPT_AT_EACH_END {
                changes.drain(KEPT_AT_EACH_END..stale);
            }
        }
    }

    /// When the earliest match in a window was set, counting only moments that are the window's gap
    /// later than `after`. `Some(None)` is a match by a default, which was never set.
    pub fn earliest_match(
        &self,
        fact: &Fact,
        cell: Cell,
        window: &Window,
        after: Option<i64>,
    ) -> Option<Option<i64>> {
        let (now, start) = (self.clock.now(), self.clock.start);
        let at_first = window.test.passes(fact.default);
        let until = window.nearest_ms.map_or(start, |nearest| now - nearest);
        let watched_since = self.watched_since.get(&(cell.fact, window.test)).copied();
        if watched_since.is_some_and(|since| until < since) {
            return None;
        }
        if until < start {
            return (at_first && after.is_none()).then_some(None);
        }
        let from = window.furthest_ms.map_or(start, |furthest| start.max(now - furthest));
        let from = after.map_or(from, |after| from.max(after.saturating_add(window.gap_ms)));
        let from = watched_since.map_or(from, |since| from.max(since));
        let changes = self.histories.get(&(cell, window.test)).map_or(&[][..], Vec::as_slice);
        let begun = changes.partition_point(|(since, _)| *since <= from);
        if begun == 0 && at_first {
            return (from <= until).then_some(None);
        }
        let spans = changes[begun.saturating_sub(1)..].iter();
        let mut within = spans.take_while(|(since, _)| from.max(*since) <= until);
        within.find(|(_, holds)| *holds).map(|(since, _)| Some(*since))
    }

    pub(super) fn drop_histories(&mut self, of: Of) {
        let (first, last) = Cell::all(of).into_inner();
        let any_test = Test { comparison: Comparison::Equal, value: i64::MIN };
        self.histories.extract_if((first, any_test)..(last, any_test), |_, _| true).for_each(drop);
    }
}
