//! Reasons about what a node can be when others are known. It errs only toward "it can".

use cif_engine::Rules;
use cif_engine::graph::{Node, NodeId, Query, Range, Slot, Window};
use rustc_hash::FxHashMap;

/// The nodes that one question may visit, so that lint takes time in step with the pack.
const STEPS: usize = 600;

const TRUE: Range = Range::exactly(1);
const FALSE: Range = Range::exactly(0);

/// Roles that are known to hold these values.
pub(super) type Given<'g> = &'g [(Slot, i64)];

pub(super) struct Prover<'a> {
    rules: &'a Rules,
    verdicts: FxHashMap<NodeId, Option<bool>>,
}

/// One line of reasoning.
#[derive(Clone, Default)]
struct Case {
    known: FxHashMap<NodeId, Range>,
    /// Conjunctions that are known to fail, though not for which part.
    open: Vec<NodeId>,
}

struct Proof<'a> {
    rules: &'a Rules,
    given: Given<'a>,
    steps: usize,
}

impl<'a> Prover<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, verdicts: FxHashMap::default() }
    }

    fn proof<'p>(&'p self, given: Given<'p>) -> Proof<'p> {
        Proof { rules: self.rules, given, steps: STEPS }
    }

    /// Whether a condition holds, if that is the same in every world.
    pub fn verdict(&mut self, condition: NodeId) -> Option<bool> {
        if let Some(&verdict) = self.verdicts.get(&condition) {
            return verdict;
        }
        let can_be = |value| self.proof(&[]).is_possible(Case::default(), &[condition], value);
        let verdict = if can_be(TRUE) { (!can_be(FALSE)).then_some(true) } else { Some(false) };
        self.verdicts.insert(condition, verdict);
        verdict
    }

    /// Whether these conditions can all hold at once.
    pub fn can_hold(&self, conditions: &[NodeId], given: Given<'_>) -> bool {
        self.proof(given).is_possible(Case::default(), conditions, TRUE)
    }

    /// The values that a node can take while a condition holds.
    pub fn range(&self, node: NodeId, condition: NodeId, given: Given<'_>) -> Range {
        let (mut proof, mut case) = (self.proof(given), Case::default());
        let narrowed = proof.assume(&mut case, condition, TRUE).and_then(|()| {
            proof.steps = 20 * STEPS;
            proof.range(&case, &mut FxHashMap::default(), node)
        });
        narrowed.unwrap_or(self.rules.graph.range(node))
    }
}

fn overlap(a: Range, b: Range) -> Option<Range> {
    Some(Range::new(a.low.max(b.low), a.high.min(b.high))).filter(|both| both.low <= both.high)
}

// Here `None` means that a case contradicts itself.
impl Proof<'_> {
    fn spend(&mut self, steps: usize) -> bool {
        self.steps.checked_sub(steps).map(|left| self.steps = left).is_some()
    }

    fn is_possible(&mut self, mut case: Case, nodes: &[NodeId], value: Range) -> bool {
        if nodes.iter().try_for_each(|&node| self.assume(&mut case, node, value)).is_none() {
            return false;
        }
        let mut ranges = FxHashMap::default();
        if !case.known.keys().all(|&node| self.range(&case, &mut ranges, node).is_some()) {
            return false;
        }
        let Some(failing) = case.open.pop() else { return true };
        self.rules.graph.conjuncts(&failing).iter().any(|&part| {
            !self.spend(1 + case.known.len()) || self.is_possible(case.clone(), &[part], FALSE)
        })
    }

    /// What is known of a node without looking at its operands.
    fn current(&self, case: &Case, id: NodeId) -> Range {
        let graph = &self.rules.graph;
        case.known.get(&id).copied().unwrap_or_else(|| match graph.node(id) {
            Node::Slot(slot, range) => {
                let given = self.given.iter().find(|(role, _)| role == slot);
                given.map_or(*range, |&(_, value)| Range::exactly(value))
            }
            Node::Lookup(lookup) => match &lookup.query {
                Query::Was(windows) if !windows.iter().all(|it| self.can_have_been(it)) => FALSE,
                _ => lookup.range,
            },
            _ => graph.range(id),
        })
    }

    fn can_have_been(&self, Window { fact, test, .. }: &Window) -> bool {
        self.rules.fact(*fact).is_none_or(|fact| {
            let Range { low, high } = fact.range;
            [low, high, fact.range.clamp(test.value)].into_iter().any(|value| test.passes(value))
        })
    }

    fn assume(&mut self, case: &mut Case, id: NodeId, range: Range) -> Option<()> {
        let before = self.current(case, id);
        let range = overlap(before, range)?;
        if case.known.insert(id, range) == Some(range) || !self.spend(1) {
            return Some(());
        }
        let at_least = |low| Range::new(low, i64::MAX);
        let at_most = |high| Range::new(i64::MIN, high);
        match (self.rules.graph.node(id), range.single().map(|value| value != 0)) {
            (&Node::Not(a), Some(holds)) => self.assume(case, a, if holds { FALSE } else { TRUE }),
            (Node::All(parts), Some(true)) => {
                parts.iter().take(STEPS).try_for_each(|&part| self.assume(case, part, TRUE))
            }
            (Node::All(_), Some(false)) => {
                case.open.push(id);
                Some(())
            }
            (&Node::Less(a, b), Some(holds)) => {
                let (lower, upper, gap) = if holds { (a, b, 1) } else { (b, a, 0) };
                let (low, high) = (self.current(case, lower).low, self.current(case, upper).high);
                self.assume(case, lower, at_most(high.saturating_sub(gap)))?;
                self.assume(case, upper, at_least(low.saturating_add(gap)))
            }
            (&Node::Equal(a, b), Some(true)) => {
                let both = overlap(self.current(case, a), self.current(case, b))?;
                self.assume(case, a, both).and_then(|()| self.assume(case, b, both))
            }
            _ => Some(()),
        }
    }

    fn range(
        &mut self,
        case: &Case,
        ranges: &mut FxHashMap<NodeId, Range>,
        id: NodeId,
    ) -> Option<Range> {
        let (node, current) = (self.rules.graph.node(id), self.current(case, id));
        // What is known outside a quantifier says nothing of the roles inside it.
        let cost = match node {
            Node::Flag(_)
            | Node::Constant(_)
            | Node::Slot(..)
            | Node::Lookup(_)
            | Node::Total(_) => {
                return Some(current);
            }
            Node::All(parts) => parts.len(),
            Node::Sum(terms) => terms.len(),
            _ => 1,
        };
        if let Some(&range) = ranges.get(&id) {
            return Some(range);
        }
        if !self.spend(cost) {
            return Some(current);
        }
        for operand in node.operands() {
            let range = self.range(case, ranges, operand)?;
            ranges.insert(operand, range);
        }
        overlap(current, Range::of(node, |operand| ranges[&operand]))
    }
}
