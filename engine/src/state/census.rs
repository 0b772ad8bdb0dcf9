//! Counts what a world holds, so that rules can be stopped before they fill the memory.

use super::State;
use crate::limits::{MAX_STORED, MAX_STORED_PER_CHARACTER};

/// Rules make a world grow only by working, so it need not be counted more often.
const STEPS_BETWEEN_COUNTS: u64 = 100_000_000;

/// The default is due, so a world is counted when it is loaded.
#[derive(Debug, Clone, Default)]
pub(crate) struct Census {
    steps_until_due: u64,
    pub is_world_full: bool,
}

impl State {
    /// Notes some work, and counts again if that is due. A full world is counted every time.
    pub(super) fn update_census(&mut self, steps: u64) {
        self.census.steps_until_due = self.census.steps_until_due.saturating_sub(steps);
        if self.census.is_world_full || self.census.steps_until_due == 0 {
            let is_world_full = self.count_stored() > self.most_stored();
            self.census = Census { steps_until_due: STEPS_BETWEEN_COUNTS, is_world_full };
        }
    }

    pub fn most_stored(&self) -> usize {
        MAX_STORED + MAX_STORED_PER_CHARACTER * self.characters.alive()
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
