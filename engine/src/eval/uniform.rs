//! Nodes that are the same in every lane, which need no vectors.

use smallvec::SmallVec;

use super::Session;
use crate::graph::{Arithmetic, Lookup, Node, NodeId, Slot};
use crate::number::{divide, floor, multiply};

/// A node's value, which is fresh until its slot is bound at a later stamp.
#[derive(Debug, Clone, Copy)]
pub struct Uniform {
    stamp: u64,
    value: i64,
    slot: Slot,
}

impl Uniform {
    pub const UNKNOWN: Self = Self { stamp: 0, value: 0, slot: Slot::NONE };
}

impl Session<'_> {
    /// A condition gives 0 or 1.
    #[inline(always)]
    pub(super) fn uniform(&mut self, id: NodeId) -> i64 {
        let Uniform { stamp, value, slot } = self.memory.uniform[id.index()];
        if stamp >= self.memory.frame.stamp_of(slot) { value } else { self.refresh_uniform(id) }
    }

    #[inline(never)]
    fn refresh_uniform(&mut self, id: NodeId) -> i64 {
        let facts = self.view.rules.graph.facts(id);
        let slot = facts.slots.highest();
        let value = self.descend(
            facts.depth,
            #[inline(always)]
            |session| session.compute_uniform(id),
        );
        let stamp = if facts.range.single().is_some() {
            u64::MAX
        } else {
            // Constants are free, or the count would depend on what was evaluated before a save.
            self.spend(facts.steps.into());
            self.memory.frame.stamp_of(slot)
        };
        self.memory.uniform[id.index()] = Uniform { stamp, value, slot };
        value
    }

    #[inline(always)]
    fn compute_uniform(&mut self, id: NodeId) -> i64 {
        match *self.view.rules.graph.node(id) {
            Node::Flag(value) => value.into(),
            Node::Constant(value) => value,
            Node::Slot(slot, _) => self.memory.frame.values[slot.index()],
            Node::Lookup(ref lookup) => match lookup.arguments[..] {
                [a] => {
                    let a = self.uniform(a);
                    self.view.answer(lookup, &[a])
                }
                [a, b] => {
                    let both = [self.uniform(a), self.uniform(b)];
                    self.view.answer(lookup, &both)
                }
                ref many => self.answer_uniform(lookup, many),
            },
            Node::Not(a) => (self.uniform(a) == 0).into(),
            Node::All(ref parts) => parts.iter().all(|&part| self.uniform(part) != 0).into(),
            Node::Less(a, b) => (self.uniform(a) < self.uniform(b)).into(),
            Node::Equal(a, b) => (self.uniform(a) == self.uniform(b)).into(),
            Node::Sum(ref terms) => {
                terms.iter().fold(0, |sum: i64, term| match self.uniform(term.when) {
                    0 => sum,
                    _ => sum.wrapping_add(self.uniform(term.value).wrapping_mul(term.weight)),
                })
            }
            Node::Arithmetic(operator, a, b) => {
                let (a, b) = (self.uniform(a), self.uniform(b));
                match operator {
                    Arithmetic::Multiply => multiply(a, b),
                    Arithmetic::Divide => divide(a, b),
                    Arithmetic::Min => a.min(b),
                    Arithmetic::Max => a.max(b),
                }
            }
            Node::Floor(a) => floor(self.uniform(a)),
            Node::Total(ref total) => self.uniform_total(id, total),
        }
    }

    #[inline(never)]
    fn answer_uniform(&mut self, lookup: &Lookup, arguments: &[NodeId]) -> i64 {
        let mut values = SmallVec::<[i64; 8]>::new();
        for &argument in arguments {
            values.push(self.uniform(argument));
        }
        self.view.answer(lookup, &values)
    }
}
