//! Sums: terms over one value and condition merge, and those that read only `me` or only `you` are
//! set apart, to be added once for each person rather than once for each pair. So are those that a
//! tape can add.

use smallvec::SmallVec;

use super::{Graph, Node, NodeId, Slot, Slots, Term};

/// A longer sum stays a node of its own, computed once for all who read it.
const MAX_INLINED_TERMS: usize = 4;

/// Fewer terms are not worth a sum of their own.
const MIN_SET_APART: usize = 3;

type Terms = SmallVec<[Term; 4]>;

impl Term {
    pub(crate) fn of(weight: i64, value: NodeId) -> Self {
        Self { weight, value, when: NodeId::TRUE }
    }
}

/// A node, with what the evaluator asks of it most.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Operand {
    pub id: NodeId,
    pub slots: Slots,
}

/// A term, laid out for the evaluator. Two conditions stay apart, for the sum's own loop to join.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Addition {
    pub weight: i64,
    pub value: Operand,
    pub conditions: [Operand; 2],
}

impl Graph {
    #[inline]
    pub(crate) fn operand(&self, id: NodeId) -> Operand {
        Operand { id, slots: self.slots(id) }
    }

    pub(crate) fn addition(&self, Term { weight, value, when }: Term) -> Addition {
        let conditions = self.conjuncts(&when).try_into().unwrap_or([when, NodeId::TRUE]);
        Addition {
            weight,
            value: self.operand(value),
            conditions: conditions.map(|id| self.operand(id)),
        }
    }

    /// A sum's terms, with those that read the same roles side by side, so that the processor can
    /// predict which way the evaluator will take for each.
    pub(super) fn lay_out(&self, node: &Node) -> Box<[Addition]> {
        let Node::Sum(terms) = node else { return Box::default() };
        let mut additions: Box<[_]> = terms.iter().map(|&term| self.addition(term)).collect();
        additions.sort_by_key(|Addition { value, conditions: [a, b], .. }| {
            (value.slots, b.slots, a.slots)
        });
        additions
    }

    #[inline]
    pub(crate) fn additions(&self, sum: NodeId) -> &[Addition] {
        &self.additions[sum.index()]
    }

    pub(crate) fn sum(&mut self, terms: impl IntoIterator<Item = Term>) -> NodeId {
        let mut flat = Terms::new();
        for term in terms {
            self.flatten(term, &mut flat);
        }
        flat.sort_unstable_by_key(|term| (term.value, term.when));
        flat.dedup_by(|term, kept| {
            let same = (term.value, term.when) == (kept.value, kept.when);
            if same {
                kept.weight = kept.weight.wrapping_add(term.weight);
            }
            same
        });
        flat.retain(|term| term.weight != 0 && term.when != NodeId::FALSE);

        let is_direct =
            |term: &Term| self.facts(term.value).is_direct && self.facts(term.when).is_direct;
        if (MIN_SET_APART..flat.len()).contains(&flat.iter().filter(|it| is_direct(it)).count()) {
            let direct;
            (direct, flat) = flat.into_iter().partition::<Terms, _>(is_direct);
            flat.push(Term::of(1, self.sum_by_roles(direct)));
        }
        self.sum_by_roles(flat)
    }

    fn sum_by_roles(&mut self, flat: Terms) -> NodeId {
        let (mut mine, mut yours, mut ours) = (Terms::new(), Terms::new(), Terms::new());
        for term in flat {
            let slots = self.slots(term.value).with(self.slots(term.when));
            if !slots.meets(Slots::PER_RECEIVER) {
                mine.push(term);
            } else if slots.without(Slot::HERE).within(Slot::YOU) {
                yours.push(term);
            } else {
                ours.push(term);
            }
        }
        for part in [mine, yours] {
            if part.len() >= MIN_SET_APART {
                let value = self.sum_as_given(&part);
                ours.push(Term::of(1, value));
            } else {
                ours.extend(part);
            }
        }
        self.sum_as_given(&ours)
    }

    fn sum_as_given(&mut self, terms: &[Term]) -> NodeId {
        match *terms {
            [Term { weight: 1, value, when: NodeId::TRUE }] => value,
            _ => self.intern(Node::Sum(terms.into())),
        }
    }

    fn flatten(&mut self, term: Term, flat: &mut Terms) {
        let (value, when) = (self.as_number(term.value), self.as_flag(term.when));
        let inner = match self.node(value) {
            Node::Constant(constant) => Terms::from_elem(Term::of(*constant, NodeId::UNIT), 1),
            Node::Sum(inner) if self.is_worth_inlining(inner, when) => Terms::from_slice(inner),
            _ => Terms::from_elem(Term::of(1, value), 1),
        };
        for part in inner {
            let when = if part.when == NodeId::TRUE { when } else { self.all([when, part.when]) };
            flat.push(Term { weight: term.weight.wrapping_mul(part.weight), when, ..part });
        }
    }

    /// A choice between branches stays whole, since its range is tighter than that of its terms.
    fn is_worth_inlining(&self, inner: &[Term], when: NodeId) -> bool {
        let is_plain = when == NodeId::TRUE && inner.iter().all(|term| term.when == NodeId::TRUE);
        inner.len() == 1 || (is_plain && inner.len() <= MAX_INLINED_TERMS)
    }
}
