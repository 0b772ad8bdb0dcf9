//! Lays out sums that need nothing but a place's table as one straight run of steps.
//!
//! In a small place, finding out whether a node is needed costs more than computing it. A tape
//! computes them all, with every operand at a known position.

use rustc_hash::FxHashMap;

use super::{Arithmetic, Graph, Lookup, Node, NodeId, Operand, Slot};

/// Where a tape keeps a node's lanes. A condition has all bits set in those where it holds.
pub(crate) type Cell = u32;
/// Holds where the cell is below the bound.
pub(crate) type Test = (Cell, i32);

#[derive(Debug, Default)]
pub(crate) struct Tape {
    /// Each fills the cell of its own position.
    pub instructions: Vec<Instruction>,
    /// The sums that the evaluator will ask for.
    pub results: Vec<(Operand, Cell)>,
    /// Instructions and terms.
    pub steps: usize,
}

/// Whom a fact is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subjects {
    Me,
    You,
    MeYou,
    YouMe,
}

#[derive(Debug)]
pub(crate) enum Instruction {
    Constant(i32),
    Flag(Subjects, u32),
    Number(Subjects, u32),
    Not(Cell),
    All(Box<[Test]>),
    Less(Cell, Cell),
    Equal(Cell, Cell),
    Arithmetic(Arithmetic, Cell, Cell),
    Sum(Box<Products>),
}

/// A sum's terms, by their numbers of values and of tests, so that each kind has its own loop.
#[derive(Debug, Default)]
pub(crate) struct Products {
    pub constant: i32,
    pub constants_if: (Vec<Product<0, 1>>, Vec<Product<0, 2>>),
    pub values: Vec<Product<1, 0>>,
    pub values_if: (Vec<Product<1, 1>>, Vec<Product<1, 2>>),
}

/// A weight times the bits that its values and tests share. Tests alone come to -1 where they hold.
#[derive(Debug)]
pub(crate) struct Product<const VALUES: usize, const TESTS: usize> {
    pub weight: i32,
    pub values: [Cell; VALUES],
    pub tests: [Test; TESTS],
}

impl Graph {
    pub(super) fn subjects(&self, lookup: &Lookup) -> Option<Subjects> {
        let role = |id| if let Node::Slot(slot, _) = *self.node(id) { slot } else { Slot::NONE };
        match lookup.arguments[..] {
            [who] if role(who) == Slot::ME => Some(Subjects::Me),
            [who] if role(who) == Slot::YOU => Some(Subjects::You),
            [a, b] if (role(a), role(b)) == (Slot::ME, Slot::YOU) => Some(Subjects::MeYou),
            [a, b] if (role(a), role(b)) == (Slot::YOU, Slot::ME) => Some(Subjects::YouMe),
            _ => None,
        }
    }

    /// For the outermost direct sums under `roots` that differ between receivers.
    pub(crate) fn tape(&self, roots: impl IntoIterator<Item = NodeId>) -> Tape {
        let is_result = |id| {
            let facts = self.facts(id);
            facts.is_direct && facts.slots.meets(Slot::YOU) && matches!(self.node(id), Node::Sum(_))
        };
        let (mut results, others): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|&id| is_result(id));
        let above = self.reachable(&others, |id| !is_result(id));
        results.extend(
            above.iter().flat_map(|&id| self.node(id).operands()).filter(|&id| is_result(id)),
        );
        results.sort_unstable();
        results.dedup();

        let mut recorder = Recorder { graph: self, tape: Tape::default(), cells: <_>::default() };
        recorder.tape.results =
            results.iter().map(|&id| (self.operand(id), recorder.cell(id))).collect();
        recorder.tape
    }
}

struct Recorder<'g> {
    graph: &'g Graph,
    tape: Tape,
    /// By node, and whether its bits are flipped.
    cells: FxHashMap<(NodeId, bool), Cell>,
}

impl Recorder<'_> {
    fn cell(&mut self, id: NodeId) -> Cell {
        self.record(id, false)
    }

    fn record(&mut self, id: NodeId, is_flipped: bool) -> Cell {
        if let Some(&cell) = self.cells.get(&(id, is_flipped)) {
            return cell;
        }
        let instruction = match is_flipped {
            true => Instruction::Not(self.cell(id)),
            false => crate::with_stack(|| self.instruction(id)),
        };
        let cell = self.tape.instructions.len() as Cell;
        self.tape.instructions.push(instruction);
        self.tape.steps += 1 + self.graph.additions(id).len();
        self.cells.insert((id, is_flipped), cell);
        cell
    }

    fn instruction(&mut self, id: NodeId) -> Instruction {
        let graph = self.graph;
        match *graph.node(id) {
            Node::Flag(value) => Instruction::Constant(-i32::from(value)),
            Node::Constant(value) => Instruction::Constant(value as i32),
            Node::Lookup(ref lookup)
                if let Some((of, column)) = graph.subjects(lookup).zip(lookup.column) =>
            {
                if lookup.is_flag {
                    Instruction::Flag(of, column)
                } else {
                    Instruction::Number(of, column)
                }
            }
            Node::Not(a) => Instruction::Not(self.cell(a)),
            Node::All(ref parts) => {
                Instruction::All(parts.iter().map(|&part| self.test(part)).collect())
            }
            Node::Less(a, b) => Instruction::Less(self.cell(a), self.cell(b)),
            Node::Equal(a, b) => Instruction::Equal(self.cell(a), self.cell(b)),
            Node::Arithmetic(operator, a, b) => {
                Instruction::Arithmetic(operator, self.cell(a), self.cell(b))
            }
            Node::Sum(_) => Instruction::Sum(self.products(id).into()),
            // None of these is direct.
            Node::Lookup(_) | Node::Slot(..) | Node::Floor(_) | Node::Total(_) => {
                Instruction::Constant(0)
            }
        }
    }

    /// Flipping a number's bits reverses its order, so every comparison with a constant is one test.
    fn test(&mut self, id: NodeId) -> Test {
        let graph = self.graph;
        let constant = |id| graph.range(id).single().map(|value| value as i32);
        let (inner, holds) =
            if let Node::Not(inner) = *graph.node(id) { (inner, false) } else { (id, true) };
        let (value, is_flipped, bound) = match *graph.node(inner) {
            Node::Less(a, b) if let Some(bound) = constant(b) => (a, false, bound),
            Node::Less(a, b) if let Some(bound) = constant(a) => (b, true, !bound),
            _ => (inner, false, 0),
        };
        // No bound is the lowest number, or its test could never hold and would have been folded.
        let (is_flipped, bound) =
            if holds { (is_flipped, bound) } else { (!is_flipped, bound.wrapping_neg()) };
        (self.record(value, is_flipped), bound)
    }

    fn products(&mut self, sum: NodeId) -> Products {
        let mut all = Products::default();
        for term in self.graph.additions(sum) {
            let conditions = term.conditions.iter().filter(|it| it.id != NodeId::TRUE);
            let tests: Vec<_> = conditions.map(|it| self.test(it.id)).collect();
            let value = (term.value.id != NodeId::UNIT).then(|| [self.cell(term.value.id)]);
            let weight = (term.weight as i32).wrapping_mul(if value.is_some() { 1 } else { -1 });
            match (value, &tests[..]) {
                (None, &[a]) => all.constants_if.0.push(Product { weight, values: [], tests: [a] }),
                (None, &[a, b]) => {
                    all.constants_if.1.push(Product { weight, values: [], tests: [a, b] })
                }
                (None, _) => all.constant = all.constant.wrapping_sub(weight),
                (Some(values), &[a]) => {
                    all.values_if.0.push(Product { weight, values, tests: [a] })
                }
                (Some(values), &[a, b]) => {
                    all.values_if.1.push(Product { weight, values, tests: [a, b] })
                }
                (Some(values), _) => all.values.push(Product { weight, values, tests: [] }),
            }
        }
        all
    }
}
