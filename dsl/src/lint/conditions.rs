//! Lints on single expressions: decided conditions, divisors, and reads of what is private.

use cif_engine::graph::{Node, NodeId, Query, Range};
use cif_engine::pack::{Comparison, Expression, ExpressionId, Operator};
use cif_engine::{Number, Rules};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, Mark, MarkKind, around, warning};
use crate::{Extent, Unit};

/// A larger divisor, or test beside one, is not looked into.
const MAX_NODES: usize = 64;

fn marks(unit: &Unit, kind: MarkKind) -> impl Iterator<Item = &Mark> {
    unit.marks.iter().filter(move |mark| mark.kind == kind)
}

impl Linter<'_> {
    /// Reports the innermost of the conditions that never or always hold.
    pub(super) fn decided_conditions(&mut self) {
        for (pack, unit) in self.units() {
            let mut decided = Vec::new();
            for mark in
                unit.marks.iter().filter(|it| matches!(it.kind, MarkKind::Test | MarkKind::Switch))
            {
                let mut verdicts = self.nodes(pack, mark).map(|node| self.prover.verdict(node));
                if let Some(Some(holds)) = verdicts.next()
                    && verdicts.all(|verdict| verdict == Some(holds))
                {
                    decided.push((mark, holds));
                }
            }
            decided.sort_by_key(|(mark, _)| {
                (mark.file, mark.extent.start, usize::MAX - mark.extent.end)
            });
            for (index, &(mark, holds)) in decided.iter().enumerate() {
                let next = decided.get(index + 1).map(|(next, _)| next);
                if !next
                    .is_some_and(|next| next.file == mark.file && mark.extent.contains(next.extent))
                {
                    self.report_decided((pack, unit), mark, holds);
                }
            }
        }
    }

    fn report_decided(&mut self, (pack, unit): (u32, &Unit), mark: &Mark, holds: bool) {
        self.dead.insert((pack, mark.file, around(unit, mark.file, mark.extent).start));
        let expression = &unit.pack.expressions[mark.expression.0 as usize];
        // A named condition is reported where it is declared, unless it is gone.
        let is_named = matches!(expression, Expression::Call { definition, .. }
            if self.rules.names.get(&unit.pack.names[definition.0 as usize]).is_some());
        if mark.kind == MarkKind::Switch || is_named {
            return;
        }
        let (code, message) = match holds {
            true => ("always-true", "this condition always holds"),
            false => ("never-true", "this condition can never hold"),
        };
        let help = self.reason(pack, expression).unwrap_or_else(|| match (expression, holds) {
            (Expression::All(_), false) => {
                "its parts contradict each other; was `or` meant?".into()
            }
            (Expression::Any(_), true) => {
                "one of its parts holds whenever the others fail; was `and` meant?".into()
            }
            _ => "change it, or take it out".into(),
        });
        self.warn_at(unit, mark.file, mark.extent, warning(code, message, help));
    }

    /// The range that decides a comparison of amounts.
    fn reason(&self, pack: u32, expression: &Expression) -> Option<String> {
        let Expression::Binary(Operator::Compare(comparison), left, right) = *expression else {
            return None;
        };
        let range = |side: ExpressionId| {
            self.trace
                .nodes(pack, side)
                .map(|node| self.rules.graph.range(node))
                .reduce(Range::hull)
        };
        let (side, range) = [("left", range(left)?), ("right", range(right)?)]
            .into_iter()
            .find(|(_, range)| range.single().is_none())?;
        let is_ordered = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        is_ordered.then(|| format!("its {side} side lies in {}", shown(range)))
    }

    /// Reports a divisor only with a world in which it is zero, and only if no test in its
    /// declaration reads what it is made of.
    pub(super) fn zero_divisors(&mut self) {
        for (pack, unit) in self.units() {
            let declaration = |mark: &Mark| (mark.file, around(unit, mark.file, mark.extent));
            let divisors: Vec<_> = (marks(unit, MarkKind::Divisor))
                .filter_map(|mark| {
                    let inputs = |node| {
                        inputs(self.rules, node).filter(|it| can_be_zero(self.rules, node, it))
                    };
                    let inputs: Vec<_> =
                        self.nodes(pack, mark).map(inputs).collect::<Option<_>>()?;
                    (!inputs.is_empty()).then(|| (mark, inputs.concat()))
                })
                .collect();
            let mut tested: FxHashMap<(usize, Extent), FxHashSet<NodeId>> = divisors
                .iter()
                .map(|(mark, _)| (declaration(mark), FxHashSet::default()))
                .collect();
            for test in marks(unit, MarkKind::Test).filter(|_| !divisors.is_empty()) {
                if let Some(read) = tested.get_mut(&declaration(test)) {
                    read.extend(
                        self.nodes(pack, test)
                            .filter_map(|node| inputs(self.rules, node))
                            .flatten(),
                    );
                }
            }
            for (mark, inputs) in &divisors {
                if !inputs.iter().any(|input| tested[&declaration(mark)].contains(input)) {
                    let help =
                        "dividing by zero gives zero; test for it, or keep it away with `max`";
                    self.warn_at(
                        unit,
                        mark.file,
                        mark.extent,
                        warning("zero-divisor", "this divisor can be zero", help),
                    );
                }
            }
        }
    }

    pub(super) fn private_facts(&mut self) {
        let deciding = self.deciding_nodes();
        for (pack, unit) in self.units() {
            for mark in &unit.marks {
                let MarkKind::Prying { is_in_influence } = mark.kind else { continue };
                if is_in_influence || self.nodes(pack, mark).any(|node| deciding.contains(&node)) {
                    let read = unit.files[mark.file].written(mark.extent);
                    let message = format!("`me` cannot know `{read}`, which is private");
                    let fix = format!("believed {read}");
                    let found = warning(
                        "private-fact",
                        message,
                        format!("for what `me` thinks, write `{fix}`"),
                    );
                    self.warn_at(unit, mark.file, mark.extent, found.replace_with(fix));
                }
            }
        }
    }

    /// All that goes into what a character chooses to do.
    fn deciding_nodes(&self) -> IndexSet<NodeId, rustc_hash::FxBuildHasher> {
        let of_interactions = self.rules.interactions.values().flat_map(|it| {
            let about = it.about.iter().flat_map(|about| [about.when, about.best]);
            about.chain([it.allowed, it.initiator.total, it.receiver.total])
        });
        let of_intents =
            self.rules.intents.values().flat_map(|it| [it.by_personality, it.by_feelings]);
        let (mut found, mut next): (IndexSet<_, _>, _) =
            (of_interactions.chain(of_intents).collect(), 0);
        while let Some(&id) = found.get_index(next) {
            found.extend(self.rules.graph.node(id).operands());
            next += 1;
        }
        found
    }
}

pub(super) fn shown(range: Range) -> String {
    format!("{}..{}", Number::from_raw(range.low), Number::from_raw(range.high))
}

fn is_input(node: &Node) -> bool {
    matches!(node, Node::Slot(..) | Node::Lookup(_) | Node::Total(_))
}

/// What a small formula reads from the world.
fn inputs(rules: &Rules, root: NodeId) -> Option<Vec<NodeId>> {
    let (mut pending, mut inputs) = (vec![root], Vec::new());
    for _ in 0..MAX_NODES {
        let Some(id) = pending.pop() else { return Some(inputs) };
        match rules.graph.node(id) {
            node if is_input(node) => inputs.push(id),
            node => pending.extend(node.operands()),
        }
    }
    None
}

/// Tries its inputs as a new world has them, and a lone fact at its ends too.
fn can_be_zero(rules: &Rules, divisor: NodeId, inputs: &[NodeId]) -> bool {
    let graph = &rules.graph;
    let fact = |id| match graph.node(id) {
        Node::Lookup(lookup) if let Query::Fact(fact) | Query::Belief(fact) = lookup.query => {
            rules.fact(fact)
        }
        _ => None,
    };
    let is_count = |id| match graph.node(id) {
        Node::Lookup(lookup) => {
            matches!(lookup.query, Query::Times(_) | Query::Emotion(_) | Query::Property(_))
        }
        node => matches!(node, Node::Total(_)),
    };
    let is_zero = |value: &dyn Fn(NodeId) -> Option<i64>| {
        let assume = |id| value(id).filter(|_| inputs.contains(&id)).map(Range::exactly);
        graph.range_assuming(divisor, |id| graph.facts(id).depth as usize <= MAX_NODES, assume)
            == Range::exactly(0)
    };
    let is_lone = inputs.iter().all(|&input| input == inputs[0]);
    is_zero(&|id| fact(id).map(|fact| fact.default).or(is_count(id).then_some(0)))
        || is_lone
            && [i64::MIN, 0, i64::MAX]
                .into_iter()
                .any(|to| is_zero(&|id| Some(fact(id)?.range.clamp(to))))
}
