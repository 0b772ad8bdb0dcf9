//! Bounds what linking may cost, and what any one rule may cost later.

use super::{Linked, Linker, Problem};
use crate::graph::Loops;
use crate::limits::{MAX_CAST, MAX_LINK_STEPS, MAX_MATCHES, MAX_ROLES, MAX_TABLE_BYTES};
use crate::rules::CastLimit;

/// How many others one link is taken to lead to.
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
        if !fits(&self.rules.cast_limit.size) {
            let place = self.rules.location(self.origin);
            let reason = format!("the rule at {place} has {} nested roles", loops.total());
            let size = (1..MAX_CAST).take_while(fits).last().unwrap_or(1);
            self.rules.cast_limit = CastLimit { size, reason };
        }
        Ok(())
    }

    pub(super) fn limit_tables(&mut self) {
        let columns = &self.rules.columns;
        // Each pair is held twice: by row and by column.
        let bits_per_pair = 2 * (columns.pair_flags.len() + 32 * columns.pair_numbers.len());
        let size = (MAX_TABLE_BYTES as u64 * 8 / bits_per_pair.max(1) as u64).isqrt() as usize;
        if size < self.rules.cast_limit.size {
            let count = columns.pair_flags.len() + columns.pair_numbers.len();
            let reason = format!("the rules read {count} facts of every pair");
            self.rules.cast_limit = CastLimit { size, reason };
        }
    }
}
