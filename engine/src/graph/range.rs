//! The values that a node can take. Ranges fold constants and choose lane widths.

use rustc_hash::FxHashMap;

use super::{Arithmetic, Domain, Graph, Node, NodeId, Term};
use crate::limits::{MAX_CAST, MAX_CHARACTERS};
use crate::number::{LIMIT, divide, floor, multiply};

/// Raw values, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const FLAG: Self = Self::new(0, 1);
    pub const NUMBER: Self = Self::new(-LIMIT, LIMIT);
    pub const ID: Self = Self::new(0, i32::MAX as i64);
    /// The id in a role that a search has filled, which is never nobody.
    pub const ROLE: Self = Self::new(1, i32::MAX as i64);
    pub const ANYTHING: Self = Self::new(-(1 << 62), 1 << 62);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn within(self, other: Self) -> bool {
        other.contains(self.low) && other.contains(self.high)
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.max(self.low).min(self.high)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn is_narrow(self) -> bool {
        self.within(Self::new(i32::MIN.into(), i32::MAX.into()))
    }

    /// The range of a node, given those of its operands.
    pub fn of(node: &Node, operand: impl Fn(NodeId) -> Self) -> Self {
        let flag = |always: bool, never: bool| Self::new(always.into(), (!never).into());
        match *node {
            Node::Flag(value) => Self::exactly(value.into()),
            Node::Constant(value) => Self::exactly(value),
            Node::Slot(_, range) => range,
            Node::Lookup(ref lookup) => lookup.range,
            Node::Not(a) => flag(operand(a).high == 0, operand(a).low == 1),
            Node::All(ref parts) => flag(
                parts.iter().all(|&part| operand(part).low == 1),
                parts.iter().any(|&part| operand(part).high == 0),
            ),
            Node::Less(a, b) => {
                flag(operand(a).high < operand(b).low, operand(a).low >= operand(b).high)
            }
            Node::Equal(a, b) => {
                let (a, b) = (operand(a), operand(b));
                flag(a == b && a.single().is_some(), a.high < b.low || b.high < a.low)
            }
            Node::Sum(ref terms) => Self::of_sum(terms, operand),
            Node::Arithmetic(operator, a, b) => operand(a).combine(operator, operand(b)),
            Node::Floor(a) => operand(a).map(floor),
            Node::Total(ref total) => {
                let most = match total.step.domain {
                    Domain::Here | Domain::Earshot | Domain::At(_) => MAX_CAST,
                    _ => MAX_CHARACTERS,
                };
                let matches = most as i64 * operand(total.step.when).high;
                operand(total.amount).scaled(matches).hull(Self::exactly(0))
            }
        }
    }

    fn of_sum(terms: &[Term], operand: impl Fn(NodeId) -> Self) -> Self {
        terms.iter().fold(Self::exactly(0), |sum, term| {
            let (value, when) = (operand(term.value).scaled(term.weight), operand(term.when));
            let term = value.scaled(when.low).hull(value.scaled(when.high));
            Self::new(sum.low.saturating_add(term.low), sum.high.saturating_add(term.high))
        })
    }

    pub(super) fn scaled(self, weight: i64) -> Self {
        self.map(|value| value.saturating_mul(weight))
    }

    /// For a function that only rises or only falls.
    fn map(self, function: impl Fn(i64) -> i64) -> Self {
        Self::exactly(function(self.low)).hull(Self::exactly(function(self.high)))
    }

    fn combine(self, operator: Arithmetic, other: Self) -> Self {
        let corners = |function: fn(i64, i64) -> i64, other: Self| {
            other.map(|b| function(self.low, b)).hull(other.map(|b| function(self.high, b)))
        };
        match operator {
            Arithmetic::Min => corners(i64::min, other),
            Arithmetic::Max => corners(i64::max, other),
            Arithmetic::Multiply => corners(multiply, other),
            // The quotient is largest where the divisor is nearest to zero, on either side.
            Arithmetic::Divide => corners(divide, other)
                .hull(corners(divide, Self::new(other.clamp(-1), other.clamp(1)))),
        }
    }
}

impl Graph {
    /// The range of `root` if the nodes that `assume` answers for had those ranges. Only nodes that
    /// `follow` accepts are looked into.
    pub fn range_assuming(
        &self,
        root: NodeId,
        follow: impl Fn(NodeId) -> bool,
        assume: impl Fn(NodeId) -> Option<Range>,
    ) -> Range {
        let mut ranges = FxHashMap::default();
        let mut last = self.range(root);
        for id in self.reachable(&[root], follow) {
            let known = |operand| ranges.get(&operand).copied().unwrap_or(self.range(operand));
            last = assume(id).unwrap_or_else(|| Range::of(self.node(id), known));
            ranges.insert(id, last);
        }
        last
    }
}
