//! Notes which clauses ever count, so that a designer can find those that never do.

use rustc_hash::FxHashSet;

use crate::eval::Session;
use crate::rules::{Clause, Origin, Rules, Score};

/// A clause that has counted is not looked at again, so this soon costs little.
#[derive(Debug, Default)]
pub(crate) struct Coverage {
    counted: FxHashSet<Origin>,
    values: [Vec<i64>; 2],
}

impl Coverage {
    pub fn has_counted(&self, clause: &Clause) -> bool {
        self.counted.contains(&clause.origin)
    }

    /// Looks at a score's own clauses in the lanes that are open, and at the influences that they
    /// name for the same pair.
    pub fn note(&mut self, rules: &Rules, score: &Score, open: &[bool], session: &mut Session<'_>) {
        let uses = score.clauses.iter().flat_map(|clause| &clause.mentions.influences);
        let named = uses.filter_map(|used| rules.influences.get(&used.influence));
        for clause in named.chain([score]).flat_map(|score| &score.clauses) {
            if self.has_counted(clause) {
                continue;
            }
            let [holds, amounts] = &mut self.values;
            session.values(clause.search.before, holds);
            session.values(clause.value, amounts);
            if (0..open.len()).any(|lane| open[lane] && holds[lane] != 0 && amounts[lane] != 0) {
                self.counted.insert(clause.origin);
            }
        }
    }
}

impl Rules {
    /// Every clause of every influence and interaction. Those of `everyone` come once for each.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        let sides = self.interactions.values().flat_map(|it| [&it.initiator, &it.receiver]);
        self.influences.values().chain(sides).flat_map(|score| &score.clauses)
    }
}

impl crate::World {
    /// From now on, notes which clauses count for anyone who is weighed or who answers. No save
    /// holds it, and it changes no event but by counting toward the limit on work.
    pub fn track_clauses(&mut self) {
        self.deliberation.coverage.get_or_insert_default();
    }

    pub fn has_counted(&self, clause: &Clause) -> bool {
        self.deliberation.coverage.as_ref().is_some_and(|coverage| coverage.has_counted(clause))
    }
}
