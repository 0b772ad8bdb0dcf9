//! Nodes that are the same in every lane, which need no vectors.

use smallvec::SmallVec;

use super::Session;
use crate::graph::{Arithmetic, Node, NodeId};
use crate::number::{divide, floor, multiply};

impl Session<'_> {
    /// A condition gives 0 or 1.
    #[inline]
    pub(super) fn uniform(&mut self, id: NodeId) -> i64 {
        let facts = self.view.rules.graph.facts(id);
        if let Some(constant) = facts.range.single() {
            return constant;
        }
        let stamp = self.memory.frame.stamp(facts.slots);
        match self.memory.uniform[id.index()] {
            (known, value) if known == stamp => value,
            _ => {
                let value = self.descend(facts.depth, |session| session.compute_uniform(id));
                self.memory.uniform[id.index()] = (stamp, value);
                value
            }
        }
    }

    fn compute_uniform(&mut self, id: NodeId) -> i64 {
        match *self.view.rules.graph.node(id) {
            Node::Flag(value) => value.into(),
            Node::Constant(value) => value,
            Node::Slot(slot, _) => self.memory.frame.values[slot.index()],
            Node::Lookup(ref lookup) => {
                let arguments: SmallVec<[i64; 6]> =
                    lookup.arguments.iter().map(|&id| self.uniform(id)).collect();
                self.view.answer(lookup, &arguments)
            }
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
}
