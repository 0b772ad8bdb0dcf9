//! Counts the work that rules cause, in steps of a few nanoseconds, so that it can be stopped.
//!
//! The count follows from the rules and the state alone, and so is the same on every machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::State;
use crate::graph::NodeId;
use crate::limits::{CHARACTERS_PER_WORK, MAX_STORED, MAX_STORED_PER_CHARACTER, MAX_WORK};

/// Only work makes a world grow, so it need not be counted more often.
const STEPS_BETWEEN_COUNTS: u64 = 100_000_000;

/// A number that evaluation can change through a shared state. Only one thread ever does; it is
/// atomic so that a world stays `Sync`.
#[derive(Debug, Default)]
struct Count(AtomicU64);

impl Count {
    #[inline(always)]
    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }
}

impl Clone for Count {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Meter {
    /// What the game has put in place of [`MAX_WORK`].
    pub chosen: Option<u64>,
    pub limit: u64,
    spent: Count,
    /// Above 0 once work has been dropped.
    cuts: Count,
    /// One more than the index of the first sum over roles that was cut short.
    culprit: Count,
    pub is_reported: bool,
    /// The steps spent since what the world holds was last counted.
    since_count: u64,
    pub is_world_full: bool,
}

impl State {
    /// Starts a new allowance, which is empty if the world holds too much.
    pub fn refill_meter(&mut self) {
        let Meter { chosen, mut is_world_full, .. } = self.meter;
        let mut since_count = self.meter.since_count.saturating_add(self.meter.spent.get());
        if is_world_full || since_count > STEPS_BETWEEN_COUNTS {
            (is_world_full, since_count) = (self.count_stored() > self.most_stored(), 0);
        }
        let base = if is_world_full { 0 } else { chosen.unwrap_or(MAX_WORK) };
        let more = (base / CHARACTERS_PER_WORK).saturating_mul(self.index.characters.len() as u64);
        let limit = base.saturating_add(more);
        self.meter = Meter { chosen, limit, since_count, is_world_full, ..Meter::default() };
    }

    pub fn most_stored(&self) -> usize {
        MAX_STORED + MAX_STORED_PER_CHARACTER * self.index.characters.len()
    }

    fn count_stored(&self) -> usize {
        let own = self.characters.iter().map(|(_, it)| {
            (it.values.len() + it.ties.len() + it.acquaintances.len() + it.beliefs.len())
                + (it.exchanges.len() + it.memorable.len() + it.heard.len() + it.carried.len())
        });
        let local =
            self.places.iter().map(|it| it.values.len() + it.rumors.len() + it.record.len());
        let past = self.histories.values().map(|changes| 1 + changes.len());
        own.chain(local).chain(past).sum::<usize>() + self.expiries.len()
    }
}

impl Meter {
    pub fn multiply_limit(&mut self, factor: usize) {
        self.limit = self.limit.saturating_mul(factor as u64);
    }

    #[inline(always)]
    pub fn spend(&self, steps: usize) {
        self.spent.set(self.spent.get().wrapping_add(steps as u64));
    }

    /// Whether the caller must drop the rest of its work.
    #[inline(always)]
    pub fn halts(&self) -> bool {
        let is_over = self.spent.get() > self.limit;
        if is_over {
            self.cuts.set(1);
        }
        is_over
    }

    #[inline(always)]
    pub fn halts_in(&self, total: NodeId) -> bool {
        let halts = self.halts();
        if halts && self.culprit.get() == 0 {
            self.culprit.set(total.index() as u64 + 1);
        }
        halts
    }

    pub fn has_cut(&self) -> bool {
        self.cuts.get() > 0
    }

    /// The index of a node.
    pub fn culprit(&self) -> Option<usize> {
        (self.culprit.get() as usize).checked_sub(1)
    }
}
