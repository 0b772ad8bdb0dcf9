//! Makes nodes in their simplest form, so that equal rules meet in one node.

use super::{Arithmetic, Graph, Lookup, Node, NodeId, Operands, Range, Slot, Slots, Term};
use crate::number::{LIMIT, ONE};
use crate::pack::Comparison;

/// A longer conjunction stays a node of its own, so that a chain of them links in linear time.
const MAX_INLINED_CONJUNCTS: usize = 32;

impl Graph {
    pub(crate) fn constant(&mut self, value: i64) -> NodeId {
        self.intern(Node::Constant(value))
    }

    pub(crate) fn slot(&mut self, slot: Slot, range: Range) -> NodeId {
        self.intern(Node::Slot(slot, range))
    }

    pub(crate) fn lookup(&mut self, mut lookup: Lookup) -> NodeId {
        for argument in &mut lookup.arguments {
            *argument = self.as_number(*argument);
        }
        self.intern(Node::Lookup(Box::new(lookup)))
    }

    pub(crate) fn as_flag(&mut self, id: NodeId) -> NodeId {
        if self.facts(id).is_flag {
            return id;
        }
        if let Node::Sum(terms) = self.node(id)
            && let [Term { value: NodeId::UNIT, when, .. }] = **terms
        {
            return when;
        }
        self.compare(Comparison::NotEqual, id, NodeId::ZERO)
    }

    pub(crate) fn as_number(&mut self, id: NodeId) -> NodeId {
        if self.facts(id).is_flag {
            self.sum([Term { weight: 1, value: NodeId::UNIT, when: id }])
        } else {
            id
        }
    }

    pub(crate) fn not(&mut self, id: NodeId) -> NodeId {
        let id = self.as_flag(id);
        match *self.node(id) {
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(id)),
        }
    }

    pub(crate) fn all(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        let mut parts = Operands::new();
        for condition in conditions {
            let condition = self.as_flag(condition);
            match self.conjuncts(&condition) {
                inner if inner.len() <= MAX_INLINED_CONJUNCTS => parts.extend_from_slice(inner),
                _ => parts.push(condition),
            }
        }
        parts.sort_unstable_by_key(|&part| {
            let facts = self.facts(part);
            (facts.loops.total(), facts.slots.meets(Slots::PER_RECEIVER), !facts.is_dense, part)
        });
        parts.dedup();
        match parts[..] {
            [] => NodeId::TRUE,
            [only] => only,
            _ => self.intern(Node::All(parts)),
        }
    }

    pub(crate) fn any(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        let opposites: Operands = conditions.into_iter().map(|part| self.not(part)).collect();
        let none = self.all(opposites);
        self.not(none)
    }

    pub(crate) fn compare(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        if a == b {
            return NodeId::flag(comparison.holds(0, 0));
        }
        let (a, b) = (self.as_number(a), self.as_number(b));
        let (node, negated) = match comparison {
            Comparison::Equal => (Node::Equal(a.min(b), a.max(b)), false),
            Comparison::NotEqual => (Node::Equal(a.min(b), a.max(b)), true),
            Comparison::Less => (Node::Less(a, b), false),
            Comparison::GreaterOrEqual => (Node::Less(a, b), true),
            Comparison::Greater => (Node::Less(b, a), false),
            Comparison::LessOrEqual => (Node::Less(b, a), true),
        };
        let id = self.intern(node);
        if negated { self.not(id) } else { id }
    }

    pub(crate) fn arithmetic(&mut self, operator: Arithmetic, a: NodeId, b: NodeId) -> NodeId {
        let (a, b) = (self.as_number(a), self.as_number(b));
        for (value, other) in [(a, b), (b, a)] {
            let (range, other) = (self.range(value), self.range(other));
            match (operator, other.single()) {
                (Arithmetic::Min, _) if range.high <= other.low => return value,
                (Arithmetic::Max, _) if range.low >= other.high => return value,
                (Arithmetic::Multiply, Some(factor))
                    if factor % ONE == 0 && range.scaled(factor / ONE).within(Range::NUMBER) =>
                {
                    return self.sum([Term::of(factor / ONE, value)]);
                }
                _ => {}
            }
        }
        let (a, b) = if operator == Arithmetic::Divide { (a, b) } else { (a.min(b), a.max(b)) };
        self.intern(Node::Arithmetic(operator, a, b))
    }

    pub(crate) fn floor(&mut self, id: NodeId) -> NodeId {
        let id = self.as_number(id);
        self.intern(Node::Floor(id))
    }

    pub(crate) fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        let opposite = self.not(condition);
        if self.facts(then).is_flag {
            let sides = [self.all([condition, then]), self.all([opposite, otherwise])];
            return self.any(sides);
        }
        let branches = [(then, condition), (otherwise, opposite)];
        let sum = self.sum(branches.map(|(value, when)| Term { weight: 1, value, when }));
        // The sum's own range allows both branches at once, and neither.
        let range = self.range(then).hull(self.range(otherwise));
        if range.within(self.range(sum)) {
            self.facts[sum.index()].range = range;
        }
        sum
    }

    /// Stops a result at the limit of numbers. Costs nothing where its range is within it.
    pub(crate) fn saturate(&mut self, id: NodeId) -> NodeId {
        if self.range(id).within(Range::NUMBER) {
            return id;
        }
        let (low, high) = (self.constant(-LIMIT), self.constant(LIMIT));
        let raised = self.arithmetic(Arithmetic::Max, id, low);
        self.arithmetic(Arithmetic::Min, raised, high)
    }
}
