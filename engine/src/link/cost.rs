//! Bounds what linking may cost, and what any one rule may cost later.

use super::{Linked, Linker, Problem};
use crate::eval::{LANES, MOST_FOR_ONE_ROW};
use crate::graph::{Loops, Slot, Slots};
use crate::limits::{
    MAX_CAST, MAX_LINK_STEPS, MAX_MATCHES, MAX_ROLES, MAX_SCORING_BYTES, MAX_SEAT_BYTES,
};
use crate::rules::{CastLimit, LaneBits, Rules};

/// How many others one link is taken to lead to. Where it leads to more, the limit on work holds.
const TYPICAL_LINKS: u64 = 50;

impl Linker<'_> {
    pub(super) fn spend_step(&mut self) -> Linked<()> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(|| {
            let message = format!(
                "the rules grow past {MAX_LINK_STEPS} parts when each is put in place of its name"
            );
            let mut problem =
                Problem::new("too-large", message, "use fewer rules inside rules with other roles");
            problem.origin =
                self.faults.is_empty().then_some(self.origin).or(Some(Default::default()));
            problem
        })?;
        Ok(())
    }

    /// Refuses roles nested too deeply, and keeps places small enough for those that are not.
    pub(super) fn afford(&mut self, loops: Loops) -> Linked<()> {
        if loops.total() == 0 {
            return Ok(());
        }
        self.rules.loop_origins.push((self.rules.graph.node_count(), self.origin));
        let per_cast = MAX_MATCHES / TYPICAL_LINKS.saturating_pow(loops.over_links.into());
        if loops.total() > MAX_ROLES || per_cast == 0 {
            let message = format!(
                "this rule nests {} roles, with the rules that it uses; the limit is {MAX_ROLES}, \
                 and {} that follow links",
                loops.total(),
                MAX_MATCHES.ilog(TYPICAL_LINKS),
            );
            return Err(Problem::new(
                "too-many-roles",
                message,
                "split it into rules with fewer roles",
            ));
        }
        let fits = |size: &usize| (*size as u64).saturating_pow(loops.over_cast.into()) <= per_cast;
        let origin = self.origin;
        self.limit_cast(fits, |rules| {
            format!("the rule at {} has {} nested roles", rules.location(origin), loops.total())
        });
        Ok(())
    }

    /// Keeps places small enough for a decision to hold a value of every node for every receiver.
    pub(super) fn limit_lanes(&mut self) {
        let graph = &self.rules.graph;
        let is_third =
            |slots: Slots| slots.meets(Slot::YOU) && slots.highest() >= Slot::FIRST_LOCAL;
        let strengths = 2 * 64 * self.rules.intents.len() as u64;
        let bits = LaneBits {
            all: strengths + graph.bits_per_lane(|slots| slots != Slots::NONE),
            thirds: graph.bits_per_lane(is_third),
        };
        let fits =
            |&size: &usize| bits.bytes(size, size.min(MOST_FOR_ONE_ROW)) <= MAX_SCORING_BYTES;
        self.limit_cast(fits, |rules| format!("the rules have {} parts", rules.graph.node_count()));
        self.rules.lane_bits = bits;
    }

    fn limit_cast(&mut self, fits: impl Fn(&usize) -> bool, reason: impl FnOnce(&Rules) -> String) {
        if !fits(&self.rules.cast_limit.size) {
            let size = (1..MAX_CAST).take_while(fits).last().unwrap_or(1);
            self.rules.cast_limit = CastLimit { size, reason: reason(&self.rules) };
        }
    }

    pub(super) fn limit_tables(&mut self) {
        let columns = &self.rules.columns;
        let own_bits = columns.own_flags.len() + 32 * columns.own_numbers.len();
        // Each pair is held twice: by row and by column.
        let pair_bits = 2 * (columns.pair_flags.len() + 32 * columns.pair_numbers.len());
        let count = columns.pair_flags.len() + columns.pair_numbers.len();
        // Someone alone takes a whole group of seats.
        if (own_bits + pair_bits) / 8 > MAX_SEAT_BYTES / LANES {
            let message = format!(
                "the facts that rules read would take over {} KiB for each character",
                MAX_SEAT_BYTES >> 10
            );
            let problem = Problem::new("too-large", message, "use fewer facts");
            self.faults.insert(problem.at(&self.rules.packs, self.origin));
            return;
        }
        let fits = |&size: &usize| (own_bits + size * pair_bits) / 8 <= MAX_SEAT_BYTES;
        self.limit_cast(fits, |_| format!("the rules read {count} facts of every pair"));
    }
}
