//! Lints on clauses: those that repeat or cancel another, never count, or cost too much.

use cif_engine::graph::{Loops, Node, NodeId, Slot};
use cif_engine::rules::{Origin, Score};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Linter, warning};

/// With this many roles nested over the people present, a rule is costly.
const COSTLY_ROLES: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    NeverCounts,
    Repeats(Origin),
    Cancels(Origin),
}

/// A clause of `everyone` is part of many scores, and is faulty only if it is so in all.
type Faults = IndexMap<Origin, Option<Fault>, FxBuildHasher>;

impl Linter<'_> {
    pub(super) fn clauses(&mut self) {
        let mut faults = Faults::default();
        // The engine's own clauses, for goals, stand at the goal's name.
        let goals = self.rules.goals.keys().map(|&goal| self.rules.names.origin(goal)).collect();
        for score in self.rules.influences.values() {
            self.judge(score, NodeId::TRUE, &[], &goals, &mut faults);
        }
        for interaction in self.rules.interactions.values() {
            let intents = self.intents_of(interaction);
            let is_offered = self.prover.can_hold(&[interaction.allowed], &[]);
            let required = if is_offered { interaction.allowed } else { NodeId::TRUE };
            self.judge(&interaction.initiator, required, &intents, &goals, &mut faults);
            self.judge(&interaction.receiver, NodeId::TRUE, &intents, &goals, &mut faults);
        }
        for (origin, fault) in faults {
            let found = match fault {
                Some(Fault::NeverCounts) if !self.has_dead_condition(origin) => warning(
                    "never-true",
                    "this clause can never count",
                    "its condition contradicts a `when` around it, an `other` or what the interaction requires",
                ),
                Some(Fault::Repeats(first)) => warning(
                    "duplicate-clause",
                    "this clause counts the same as another",
                    "take one out, or add the amounts together",
                )
                .see(self.place(first), "the other is here"),
                Some(Fault::Cancels(first)) => warning(
                    "cancelling-clauses",
                    "this clause and another always add up to zero",
                    "change the condition or the amount of one, or take both out",
                )
                .see(self.place(first), "the other is here"),
                _ => continue,
            };
            self.warn(origin, found);
        }
    }

    /// `intents` are those that the score can be asked for; none means any.
    fn judge(
        &mut self,
        score: &Score,
        required: NodeId,
        intents: &[i64],
        goals: &FxHashSet<Origin>,
        faults: &mut Faults,
    ) {
        let mut seen = FxHashMap::default();
        for clause in score.clauses.iter().filter(|it| !goals.contains(&it.origin)) {
            let (when, origin) = (clause.search.when, clause.origin);
            let (terms, is_negated) = self.normal_form(clause.amount);
            let can_count =
                |intent| self.prover.can_hold(&[required, when], &[(Slot::INTENT, intent)]);
            let is_dead = match intents {
                [] if required == NodeId::TRUE => self.prover.verdict(when) == Some(false),
                [] => !self.prover.can_hold(&[required, when], &[]),
                _ => !intents.iter().copied().any(can_count),
            };
            let fault = if when == NodeId::FALSE || terms.is_empty() {
                None
            } else if is_dead {
                Some(Fault::NeverCounts)
            } else {
                match seen.insert((&clause.search, terms), (origin, is_negated)) {
                    Some((first, sign)) if sign == is_negated => Some(Fault::Repeats(first)),
                    // A mod has no other way to undo a clause that has no label.
                    Some((first, _)) if first.pack == origin.pack => Some(Fault::Cancels(first)),
                    _ => None,
                }
            };
            if !faults.contains_key(&origin) && clause.mentions.influences.is_empty() {
                let loops = |node| self.rules.graph.facts(node).loops;
                let deepest =
                    std::cmp::max_by_key(loops(clause.value), loops(clause.search.before), |it| {
                        it.over_cast
                    });
                self.check_cost(deepest, origin);
            }
            let known = faults.entry(origin).or_insert(fault);
            *known = known.filter(|_| *known == fault);
        }
    }

    /// An amount's terms with the first weight made positive, and whether that changed the signs.
    fn normal_form(&self, amount: NodeId) -> (Vec<(i64, NodeId, NodeId)>, bool) {
        let mut terms = match self.rules.graph.node(amount) {
            Node::Constant(0) => Vec::new(),
            Node::Constant(value) => vec![(*value, NodeId::UNIT, NodeId::TRUE)],
            Node::Sum(terms) if terms.len() <= 2 => {
                terms.iter().map(|it| (it.weight, it.value, it.when)).collect()
            }
            _ => vec![(1, amount, NodeId::TRUE)],
        };
        let is_negated = terms.first().is_some_and(|term| term.0 < 0);
        terms.iter_mut().filter(|_| is_negated).for_each(|term| term.0 = term.0.wrapping_neg());
        (terms, is_negated)
    }

    pub(super) fn check_cost(&mut self, loops: Loops, origin: Origin) {
        let roles = loops.over_cast;
        if roles >= COSTLY_ROLES {
            let message = format!(
                "this rule nests {roles} roles over the people present: twice the cast costs {} times as much",
                1_u64 << roles.min(32)
            );
            let help = "tie a role down by a relation in place of `here`, or split the rule";
            self.warn(origin, warning("costly-rule", message, help));
        }
    }
}
