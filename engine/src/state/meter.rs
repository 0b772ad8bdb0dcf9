//! Counts the work that rules cause, in steps of a few nanoseconds, so that it can be stopped.
//!
//! The count follows from the rules, the state and which places have a table, and so is the same
//! on every machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::State;
use crate::graph::NodeId;
use crate::limits::{CHARACTERS_PER_WORK, MAX_WORK};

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
}

impl State {
    /// Starts a new allowance, which is empty if the world holds too much.
    pub fn refill_meter(&mut self) {
        self.update_census(self.meter.spent.get());
        let chosen = self.meter.chosen;
        let base = if self.census.is_world_full { 0 } else { chosen.unwrap_or(MAX_WORK) };
        let more = (base / CHARACTERS_PER_WORK).saturating_mul(self.characters.alive() as u64);
        self.meter = Meter { chosen, limit: base.saturating_add(more), ..Meter::default() };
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
