//! Nodes that differ from lane to lane: conditions as masks, the rest as numbers.

use super::frame::Shape;
use super::kernels::{self, Side};
use super::register::{MaskBlock, Register};
use super::vector::vectorised;
use super::{Group, Lane, Session};
use crate::graph::{Node, NodeId, Operand};
use crate::number::floor;

impl Session<'_> {
    /// Fills the register of a condition. False means that it holds in no lane.
    #[inline(always)]
    pub(super) fn mask(&mut self, id: NodeId, shape: Shape) -> bool {
        self.mask_of(self.view.rules.graph.operand(id), shape)
    }

    #[inline(always)]
    pub(super) fn mask_of(&mut self, Operand { id, slots }: Operand, shape: Shape) -> bool {
        let stamp = self.memory.frame.stamp(slots);
        match self.memory.masks.fresh(id, shape, stamp) {
            Some(register) => !register.is_empty,
            None => self.descend(self.view.rules.graph.facts(id).depth, |session| {
                session.fill_mask(id, shape, stamp)
            }),
        }
    }

    fn fill_mask(&mut self, id: NodeId, shape: Shape, stamp: u64) -> bool {
        let grid = self.memory.frame.grid(shape);
        // With a spare word, so that one can be read from any byte.
        let blocks = (grid.groups() + size_of::<u64>()).div_ceil(size_of::<MaskBlock>());
        self.spend(usize::from(self.view.rules.graph.facts(id).steps) * blocks + grid.groups() / 4);
        let mut data = self.memory.masks.take(id, shape, blocks);
        match self.shape(id) {
            None => data.fill([if self.uniform(id) == 0 { 0 } else { u8::MAX }; _]),
            Some(own) if own == shape => self.compute_mask(id, shape, &mut data),
            Some(own) => {
                self.mask(id, own);
                let source = self.memory.masks.get(id, own).as_flattened();
                kernels::spread_bits(data.as_flattened_mut(), grid, own, source);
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
        let sides = self.sides::<L>(operands, shape);
        vectorised!(arch, simd => match is_less {
            true => kernels::compare(simd, out, sides, true),
            false => kernels::compare(simd, out, sides, false),
        });
    }

    #[inline]
    fn sides<L: Lane>(&mut self, operands: [NodeId; 2], shape: Shape) -> [Side<'_, L>; 2] {
        let same = [
            self.uniform_or_fill::<L>(operands[0], shape),
            self.uniform_or_fill::<L>(operands[1], shape),
        ];
        let side = |at: usize| match same[at] {
            Some(value) => Side::Same(Group::splat(value)),
            None => Side::Lanes(L::bank(self.memory).get(operands[at], shape)),
        };
        [side(0), side(1)]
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
    #[inline(always)]
    pub(super) fn numbers<L: Lane>(&mut self, id: NodeId, shape: Shape) {
        self.fill::<L>(self.view.rules.graph.operand(id), shape);
    }

    #[inline(always)]
    pub(super) fn fill<L: Lane>(&mut self, Operand { id, slots }: Operand, shape: Shape) {
        let stamp = self.memory.frame.stamp(slots);
        if L::bank(self.memory).fresh(id, shape, stamp).is_none() {
            self.descend(self.view.rules.graph.facts(id).depth, |session| {
                session.fill_numbers::<L>(id, shape, stamp)
            });
        }
    }

    fn fill_numbers<L: Lane>(&mut self, id: NodeId, shape: Shape, stamp: u64) {
        let (grid, arch) = (self.memory.frame.grid(shape), self.memory.arch);
        self.spend(usize::from(self.view.rules.graph.facts(id).steps) * grid.groups().div_ceil(4));
        let mut data = L::bank_mut(self.memory).take(id, shape, grid.groups());
        match self.shape(id) {
            None => data.fill(Group::splat(self.uniform(id))),
            Some(own) if own != shape => {
                let source = self.numbers_of::<L>(id, own);
                vectorised!(arch, _simd => kernels::spread(&mut data, grid, own, source),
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
            Node::Sum(_) => {
                out.fill(Group::default());
                self.add_terms(self.view.rules.graph.additions(id), shape, out);
            }
            Node::Arithmetic(operator, a, b) => {
                let [a, b] = self.sides::<L>([a, b], shape);
                vectorised!(arch, _simd => kernels::calculate(operator, out, a, b));
            }
            Node::Floor(a) => {
                let [a, b] = self.sides::<L>([a, NodeId::ZERO], shape);
                kernels::combine(out, a, b, |a, _| L::narrowed(floor(a.into())));
            }
            Node::Total(ref total) => self.total_lanes(id, total, shape, out),
            _ => {}
        }
    }
}

#[inline]
fn is_empty(mask: &[MaskBlock]) -> bool {
    mask.as_flattened().as_chunks::<16>().0.iter().all(|bits| u128::from_ne_bytes(*bits) == 0)
}

#[inline]
pub(super) fn convert<L: Lane, From: Lane>(out: &mut [Group<L>], source: &[Group<From>]) {
    for (out, group) in out.iter_mut().zip(source) {
        out.0 = group.0.map(|lane| L::narrowed(lane.into()));
    }
}
