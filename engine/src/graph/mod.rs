//! The plan that the evaluator runs: the linked packs' expressions, folded, merged and interned.
//!
//! It is made anew at every link and never stored, so it can change without touching a format.
//! It is public for tools that reason about rules; games have no use for it.

mod build;
mod node;
mod range;
mod search;
mod sum;
mod tape;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use self::node::*;
pub use self::range::Range;
pub(crate) use self::search::Untied;
pub use self::search::{Domain, Link, Search, Step};
pub(crate) use self::sum::{Addition, Operand};
pub(crate) use self::tape::{Instruction, Product, Subjects, Tape};

#[derive(Debug)]
pub struct Graph {
    nodes: IndexSet<Node, FxBuildHasher>,
    facts: Vec<NodeFacts>,
    /// By node. Empty for all but sums.
    additions: Vec<Box<[Addition]>>,
}

/// What is known of a node without evaluating it.
#[derive(Debug, Clone, Copy)]
pub struct NodeFacts {
    pub range: Range,
    /// The slots that it reads.
    pub slots: Slots,
    /// Whether it is a condition, held in bits rather than in numbers.
    pub is_flag: bool,
    /// Whether it, or a number that it reads directly, needs 64-bit lanes.
    pub(crate) is_wide: bool,
    /// Whether its lanes come from a place's table alone, with nothing looked up lane by lane.
    pub(crate) is_dense: bool,
    /// Whether it needs only narrow lanes and the table's rows for `me` and `you`: see [`Tape`].
    pub(crate) is_direct: bool,
    pub depth: u32,
    /// The steps that computing it once takes, beside those of its operands.
    pub(crate) steps: u16,
    /// How deeply its roles nest.
    pub loops: Loops,
}

/// Nested roles, by what they range over. The cost of a rule is a power of each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Loops {
    pub over_cast: u8,
    pub over_links: u8,
}

impl Loops {
    pub(crate) fn around(self, domain: &Domain) -> Self {
        match domain {
            Domain::Here | Domain::Earshot | Domain::At(_) => {
                Self { over_cast: self.over_cast.saturating_add(1), ..self }
            }
            _ => Self { over_links: self.over_links.saturating_add(1), ..self },
        }
    }

    pub(crate) fn deeper(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |loops| (loops.total(), loops.over_cast))
    }

    pub fn total(self) -> u8 {
        self.over_cast.saturating_add(self.over_links)
    }
}

impl Graph {
    pub(crate) fn new() -> Self {
        let mut graph =
            Self { nodes: IndexSet::default(), facts: Vec::new(), additions: Vec::new() };
        for node in [Node::Flag(false), Node::Flag(true), Node::Constant(0), Node::Constant(1)] {
            graph.intern(node);
        }
        graph
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn facts(&self, id: NodeId) -> &NodeFacts {
        &self.facts[id.index()]
    }

    pub fn range(&self, id: NodeId) -> Range {
        self.facts(id).range
    }

    pub fn slots(&self, id: NodeId) -> Slots {
        self.facts(id).slots
    }

    pub fn node_count(&self) -> usize {
        self.facts.len()
    }

    /// The bits that one lane takes in all the nodes whose slots `counts` accepts.
    pub(crate) fn bits_per_lane(&self, counts: impl Fn(Slots) -> bool) -> u64 {
        let bits = |facts: &NodeFacts| match facts {
            NodeFacts { is_flag: true, .. } => 1,
            NodeFacts { is_wide: false, .. } => 32,
            _ => 64,
        };
        self.facts.iter().filter(|facts| counts(facts.slots)).map(bits).sum()
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts<'a>(&'a self, id: &'a NodeId) -> &'a [NodeId] {
        match self.node(*id) {
            Node::All(parts) => parts,
            Node::Flag(true) => &[],
            _ => std::slice::from_ref(id),
        }
    }

    /// The roots and the nodes under them that are reached through nodes that `follow` accepts, each
    /// after its operands.
    pub fn reachable(&self, roots: &[NodeId], follow: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut found = IndexSet::<_, FxBuildHasher>::from_iter(roots.iter().copied());
        let mut next = 0;
        while let Some(&id) = found.get_index(next) {
            found.extend(self.node(id).operands().into_iter().filter(|&operand| follow(operand)));
            next += 1;
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// Adds a node, or the constant that its range proves it to be.
    fn intern(&mut self, node: Node) -> NodeId {
        if let Some(index) = self.nodes.get_index_of(&node) {
            return NodeId(index as u32);
        }
        let facts = self.facts_of(&node);
        match facts.range.single() {
            Some(value) if !matches!(node, Node::Flag(_) | Node::Constant(_)) => {
                if facts.is_flag {
                    NodeId::flag(value != 0)
                } else {
                    self.constant(value)
                }
            }
            _ => {
                self.additions.push(self.lay_out(&node));
                self.facts.push(facts);
                NodeId(self.nodes.insert_full(node).0 as u32)
            }
        }
    }

    fn facts_of(&self, node: &Node) -> NodeFacts {
        let range = Range::of(node, |operand| self.range(operand));
        let mut facts = NodeFacts {
            range,
            slots: Slots::NONE,
            is_flag: node.is_flag(),
            is_wide: !range.is_narrow(),
            is_dense: true,
            is_direct: range.is_narrow(),
            depth: 0,
            steps: if matches!(node, Node::Lookup(_)) { 4 } else { 1 },
            loops: Loops::default(),
        };
        for operand in node.operands().into_iter().map(|operand| self.facts(operand)) {
            facts.slots = facts.slots.with(operand.slots);
            facts.is_wide |= !operand.range.is_narrow();
            facts.is_dense &= operand.is_dense;
            facts.is_direct &= operand.is_direct;
            facts.depth = facts.depth.max(operand.depth + 1);
            facts.steps = facts.steps.saturating_add(1);
            facts.loops = facts.loops.deeper(operand.loops);
        }
        match node {
            Node::Slot(slot, _) => facts.slots = slot.into(),
            Node::Lookup(lookup) => {
                facts.is_dense &= lookup.column.is_some();
                facts.is_direct =
                    facts.is_dense && !facts.is_wide && self.subjects(lookup).is_some();
            }
            Node::Total(total) => {
                facts.slots = facts.slots.without(total.step.slot).with(total.step.domain.slots());
                facts.loops = facts.loops.around(&total.step.domain);
                facts.is_dense = false;
            }
            _ => {}
        }
        facts.is_direct &= !matches!(node, Node::Slot(..) | Node::Floor(_) | Node::Total(_));
        facts
    }
}
