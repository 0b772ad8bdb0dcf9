//! Nodes that differ from lane to lane: conditions as masks, the rest as numbers.

use super::frame::Shape;
use super::kernels::{self, Addend, Side};
use super::register::{MaskBlock, Register};
use super::{Group, LANES, Lane, Session};
use crate::graph::{Arithmetic, Node, NodeId, Term};
use crate::number::floor;

impl Session<'_> {
    /// Fills the register of a condition. False means that it holds in no lane.
    #[inline]
    pub(super) fn mask(&mut self, id: NodeId, shape: Shape) -> bool {
        let facts = self.view.rules.graph.facts(id);
        let stamp = self.memory.frame.stamp(facts.slots);
        match self.memory.masks.fresh(id, shape, stamp) {
            Some(register) => !register.is_empty,
            None => self.descend(facts.depth, |session| session.fill_mask(id, shape, stamp)),
        }
    }

    fn fill_mask(&mut self, id: NodeId, shape: Shape, stamp: u64) -> bool {
        let grid = self.memory.frame.grid(shape);
        // With a spare word, so that one can be read from any byte.
        let blocks = (grid.groups() + size_of::<u64>()).div_ceil(size_of::<MaskBlock>());
        let mut data = self.memory.masks.take(id, shape, blocks);
        match self.shape(id) {
            None => data.fill([if self.uniform(id) == 0 { 0 } else { u8::MAX }; _]),
            Some(own) if own == shape => self.compute_mask(id, shape, &mut data),
            Some(own) => {
                self.mask(id, own);
                let source = self.memory.masks.get(id, own).as_flattened();
                let of_row = |bits: u8, lane: usize| (bits >> lane & 1).wrapping_neg();
                kernels::spread(data.as_flattened_mut(), grid, own, source, of_row);
            }
        }
        let is_empty = is_empty(&data);
        self.memory.masks.put(id, shape, Register { stamp, is_empty, data });
        !is_empty
    }

    #[inline]
    fn compute_mask(&mut self, id: NodeId, shape: Shape, out: &mut [MaskBlock]) {
        let graph = &self.view.rules.graph;
        match *graph.node(id) {
            Node::Not(a) => {
                self.mask(a, shape);
                for (out, block) in out.iter_mut().zip(self.memory.masks.get(a, shape)) {
                    *out = block.map(|bits| !bits);
                }
            }
            Node::All(ref parts) => self.all(parts, shape, out),
            Node::Lookup(ref lookup) => self.look_up_mask(lookup, shape, out.as_flattened_mut()),
            ref test @ (Node::Less(a, b) | Node::Equal(a, b)) => {
                let compare = if graph.facts(id).is_wide {
                    Self::compare::<i64>
                } else {
                    Self::compare::<i32>
                };
                compare(
                    self,
                    matches!(test, Node::Less(..)),
                    [a, b],
                    shape,
                    out.as_flattened_mut(),
                );
            }
            _ => {}
        }
    }

    fn all(&mut self, parts: &[NodeId], shape: Shape, out: &mut [MaskBlock]) {
        out.fill([u8::MAX; _]);
        for &part in parts {
            if self.shape(part).is_none() {
                if self.uniform(part) != 0 {
                    continue;
                }
            } else if self.mask(part, shape) {
                for (out, block) in out.iter_mut().zip(self.memory.masks.get(part, shape)) {
                    *out = std::array::from_fn(|at| out[at] & block[at]);
                }
                continue;
            }
            return out.fill([0; _]);
        }
    }

    fn compare<L: Lane>(
        &mut self,
        is_less: bool,
        operands: [NodeId; 2],
        shape: Shape,
        out: &mut [u8],
    ) {
        let arch = self.memory.arch;
        let [a, b] = self.sides::<L>(operands, shape);
        arch.dispatch(
            #[inline(always)]
            || {
                if is_less {
                    kernels::compare(out, a, b, |a, b| a < b)
                } else {
                    kernels::compare(out, a, b, |a, b| a == b)
                }
            },
        );
    }

    #[inline]
    fn sides<L: Lane>(&mut self, operands: [NodeId; 2], shape: Shape) -> [Side<'_, L>; 2] {
        let same = operands.map(|id| (id, self.uniform_or_fill::<L>(id, shape)));
        same.map(|(id, same)| match same {
            Some(value) => Side::Same(L::narrowed(value)),
            None => Side::Lanes(L::bank(self.memory).get(id, shape)),
        })
    }

    /// A number's value if it is the same in every lane. Otherwise fills its register.
    #[inline]
    pub(super) fn uniform_or_fill<L: Lane>(&mut self, id: NodeId, shape: Shape) -> Option<i64> {
        if self.shape(id).is_none() {
            return Some(self.uniform(id));
        }
        self.numbers::<L>(id, shape);
        None
    }

    /// Fills the register of a number.
    #[inline]
    pub(super) fn numbers<L: Lane>(&mut self, id: NodeId, shape: Shape) {
        let facts = self.view.rules.graph.facts(id);
        let stamp = self.memory.frame.stamp(facts.slots);
        if L::bank(self.memory).fresh(id, shape, stamp).is_none() {
            self.descend(facts.depth, |session| session.fill_numbers::<L>(id, shape, stamp));
        }
    }

    fn fill_numbers<L: Lane>(&mut self, id: NodeId, shape: Shape, stamp: u64) {
        let (grid, arch) = (self.memory.frame.grid(shape), self.memory.arch);
        let mut data = L::bank_mut(self.memory).take(id, shape, grid.groups());
        match self.shape(id) {
            None => data.fill(Group::splat(self.uniform(id))),
            Some(own) if own != shape => {
                let (source, of_row) =
                    (self.numbers_of::<L>(id, own), |group: Group<L>, lane: usize| {
                        Group([group.0[lane]; LANES])
                    });
                arch.dispatch(
                    #[inline(always)]
                    || kernels::spread(&mut data, grid, own, source, of_row),
                );
            }
            Some(_) if self.view.rules.graph.facts(id).is_wide != L::IS_WIDE => {
                convert(&mut data, self.numbers_of::<L::Other>(id, shape));
            }
            Some(_) => self.compute_numbers(id, shape, &mut data),
        }
        L::bank_mut(self.memory).put(id, shape, Register { stamp, is_empty: false, data });
    }

    #[inline]
    fn compute_numbers<L: Lane>(&mut self, id: NodeId, shape: Shape, out: &mut [Group<L>]) {
        let arch = self.memory.arch;
        match *self.view.rules.graph.node(id) {
            Node::Slot(slot, _) => self.role_lanes(slot, out),
            Node::Lookup(ref lookup) => self.look_up_numbers(lookup, shape, out),
            Node::Sum(ref terms) => {
                out.fill(Group::default());
                self.add_terms(terms, shape, out);
            }
            Node::Arithmetic(operator, a, b) => {
                let [a, b] = self.sides::<L>([a, b], shape);
                arch.dispatch(
                    #[inline(always)]
                    || match operator {
                        Arithmetic::Multiply => kernels::combine(out, a, b, L::multiply),
                        Arithmetic::Divide => kernels::combine(out, a, b, L::divide),
                        Arithmetic::Min => kernels::combine(out, a, b, L::min),
                        Arithmetic::Max => kernels::combine(out, a, b, L::max),
                    },
                );
            }
            Node::Floor(a) => {
                let [a, b] = self.sides::<L>([a, NodeId::ZERO], shape);
                kernels::combine(out, a, b, |a, _| L::narrowed(floor(a.into())));
            }
            Node::Total(ref total) => self.total_lanes(id, total, shape, out),
            _ => {}
        }
    }

    /// A term whose condition holds nowhere is skipped, with its value never computed.
    pub(super) fn add_terms<L: Lane>(
        &mut self,
        terms: &[Term],
        shape: Shape,
        out: &mut [Group<L>],
    ) {
        let (first, mut constant) = (self.memory.terms.len(), 0i64);
        for term in terms {
            let mask = self.shape(term.when).map(|_| term.when);
            if !(if mask.is_some() {
                self.mask(term.when, shape)
            } else {
                self.uniform(term.when) != 0
            }) {
                continue;
            }
            let same = self.uniform_or_fill::<L>(term.value, shape);
            let weight = term.weight.wrapping_mul(same.unwrap_or(1));
            match (same.map_or(Some(term.value), |_| None), mask) {
                (None, None) => constant = constant.wrapping_add(weight),
                (value, mask) => self.memory.terms.push(Addend { weight, value, mask }),
            }
        }
        if constant != 0 {
            self.memory.terms.push(Addend { weight: constant, value: None, mask: None });
        }
        let memory = &*self.memory;
        let addends = &memory.terms[first..];
        memory.arch.dispatch(
            #[inline(always)]
            || kernels::add_all(out, addends, L::bank(memory), &memory.masks, shape),
        );
        self.memory.terms.truncate(first);
    }
}

#[inline]
fn is_empty(mask: &[MaskBlock]) -> bool {
    mask.iter().all(|block| *block == [0; _])
}

#[inline]
pub(super) fn convert<L: Lane, From: Lane>(out: &mut [Group<L>], source: &[Group<From>]) {
    for (out, group) in out.iter_mut().zip(source) {
        out.0 = group.0.map(|lane| L::narrowed(lane.into()));
    }
}
