//! Sums, where most of the time goes.
//!
//! A constant under a condition is added a whole mask at a time, skipping where the mask is empty.
//! A term with a value is added row by row. Whatever reads `me` alone becomes the row's weight, or
//! rules the row out, and whatever reads `you` alone serves every row.

use pulp::Simd;

use super::frame::{Grid, Shape};
use super::vector::{add, vectorised};
use super::{Evaluator, Group, LANES, Lane, Session};
use crate::graph::{Addition, NodeId, Operand};

/// The groups whose mask bytes make one word.
const CHUNK: usize = 8;

/// A register that is filled.
type Filled = Option<(NodeId, Shape)>;

/// A term, with whatever is the same in every lane folded into its weight.
#[derive(Debug, Clone, Copy)]
pub struct Addend {
    weight: i64,
    value: Filled,
    masks: [Filled; 2],
}

impl Session<'_> {
    /// A term whose condition holds nowhere is skipped, with its value never computed.
    pub(super) fn add_terms<L: Lane>(
        &mut self,
        terms: &[Addition],
        shape: Shape,
        out: &mut [Group<L>],
    ) {
        let (first, mut constant) = (self.memory.addends.len(), 0i64);
        for term in terms {
            match self.addend::<L>(term, shape) {
                Some(Addend { weight, value: None, masks: [None, None] }) => {
                    constant = constant.wrapping_add(weight)
                }
                Some(addend) => self.memory.addends.push(addend),
                None => {}
            }
        }
        let memory = &*self.memory;
        vectorised!(memory.arch, simd => add_all(simd, out, constant, &memory.addends[first..], memory, shape),
        );
        self.memory.addends.truncate(first);
    }

    #[inline(always)]
    fn addend<L: Lane>(&mut self, term: &Addition, shape: Shape) -> Option<Addend> {
        let value_shape = self.memory.frame.shape(term.value.slots);
        let mut addend = Addend { weight: term.weight, value: None, masks: [None; 2] };
        for (filled, &Operand { id, slots }) in addend.masks.iter_mut().zip(&term.conditions) {
            let holds = match self.memory.frame.shape(slots) {
                None => id == NodeId::TRUE || self.uniform(id) != 0,
                Some(own) => {
                    let (_, shape) =
                        *filled.insert((id, if value_shape.is_some() { own } else { shape }));
                    self.mask_of(Operand { id, slots }, shape)
                }
            };
            holds.then_some(())?;
        }
        match value_shape {
            None => addend.weight = addend.weight.wrapping_mul(self.uniform(term.value.id)),
            Some(own) => {
                self.fill::<L>(term.value, own);
                addend.value = Some((term.value.id, own));
            }
        }
        Some(addend)
    }
}

#[inline(always)]
fn add_all<L: Lane>(
    simd: impl Simd,
    out: &mut [Group<L>],
    constant: i64,
    addends: &[Addend],
    memory: &Evaluator,
    shape: Shape,
) {
    let grid = memory.frame.grid(shape);
    let mask = |(id, shape): (NodeId, Shape)| memory.masks.get(id, shape).as_flattened();
    if constant != 0 {
        for sum in out.iter_mut() {
            add(simd, sum, &Group::splat(1), L::narrowed(constant), u8::MAX);
        }
    }
    for addend in addends {
        let weight = L::narrowed(addend.weight);
        match (addend.value, addend.masks) {
            // Lanes that all have the sum's own shape need no rows.
            (Some((id, own)), [a, b])
                if [own, a.map_or(own, |a| a.1), b.map_or(own, |b| b.1)] == [shape; 3] =>
            {
                let terms = out.iter_mut().zip(L::bank(memory).get(id, own));
                match a.or(b).zip(b.or(a)) {
                    None => {
                        for (sum, value) in terms {
                            add(simd, sum, value, weight, u8::MAX);
                        }
                    }
                    Some((a, b)) => {
                        for ((sum, value), (a, b)) in terms.zip(mask(a).iter().zip(mask(b))) {
                            add(simd, sum, value, weight, a & b);
                        }
                    }
                }
            }
            (Some(value), masks) => {
                Product::new(weight, value, masks, memory).add_to(simd, out, grid)
            }
            (None, [a, b]) => {
                if let Some((a, b)) = a.or(b).zip(b.or(a)) {
                    add_constant(simd, out, weight, mask(a), mask(b));
                }
            }
        }
    }
}

/// Most conditions are rare, so this passes over 64 lanes at a time where none holds.
#[inline(always)]
fn add_constant<L: Lane>(simd: impl Simd, out: &mut [Group<L>], weight: L, a: &[u8], b: &[u8]) {
    let (a, b) = (a.as_chunks::<CHUNK>().0, b.as_chunks::<CHUNK>().0);
    let mut words = a.iter().zip(b).map(|(a, b)| u64::from_le_bytes(*a) & u64::from_le_bytes(*b));
    let (whole, rest) = out.as_chunks_mut::<CHUNK>();
    for (sums, word) in whole.iter_mut().zip(&mut words) {
        if word != 0 {
            for (sum, bits) in sums.iter_mut().zip(word.to_le_bytes()) {
                add(simd, sum, &Group::splat(1), weight, bits);
            }
        }
    }
    if let Some(word @ 1..) = words.next() {
        for (at, sum) in rest.iter_mut().enumerate() {
            add(simd, sum, &Group::splat(1), weight, (word >> (8 * at)) as u8);
        }
    }
}

/// Lanes that are the same in every row, or else one row after another.
#[derive(Clone, Copy)]
struct Rows<'a, T> {
    groups: &'a [T],
    is_shared: bool,
}

impl<'a, T> Rows<'a, T> {
    #[inline(always)]
    fn row(self, start: usize, width: usize) -> &'a [T] {
        &self.groups[if self.is_shared { 0 } else { start }..][..width]
    }
}

/// A term with a value, split into what varies along a row and what varies only between rows.
struct Product<'a, L> {
    weight: L,
    values: Option<Rows<'a, Group<L>>>,
    masks: Option<[Rows<'a, u8>; 2]>,
    row_values: Option<&'a [Group<L>]>,
    row_masks: Option<[&'a [u8]; 2]>,
}

impl<'a, L: Lane> Product<'a, L> {
    #[inline(always)]
    fn new(
        weight: L,
        (value, shape): (NodeId, Shape),
        masks: [Filled; 2],
        memory: &'a Evaluator,
    ) -> Self {
        let mut product =
            Self { weight, values: None, masks: None, row_values: None, row_masks: None };
        let groups = L::bank(memory).get(value, shape);
        match shape {
            Shape::Rows => product.row_values = Some(groups),
            _ => product.values = Some(Rows { groups, is_shared: shape == Shape::Columns }),
        }
        for (id, shape) in masks.into_iter().flatten() {
            let groups = memory.masks.get(id, shape).as_flattened();
            let rows = Rows { groups, is_shared: shape == Shape::Columns };
            match shape {
                Shape::Rows => product.row_masks.get_or_insert([groups; 2])[1] = groups,
                _ => product.masks.get_or_insert([rows; 2])[1] = rows,
            }
        }
        product
    }

    /// Short rows get a loop of their own length, which the compiler unrolls.
    #[inline(always)]
    fn add_to(&self, simd: impl Simd, out: &mut [Group<L>], grid: Grid) {
        match grid.width {
            2 => self.add_rows(simd, out, grid.lines, 2),
            3 => self.add_rows(simd, out, grid.lines, 3),
            4 => self.add_rows(simd, out, grid.lines, 4),
            width => self.add_rows(simd, out, grid.lines, width),
        }
    }

    #[inline(always)]
    fn add_rows(&self, simd: impl Simd, out: &mut [Group<L>], lines: usize, width: usize) {
        let one = Group::splat(1);
        // A loop for each kind of term keeps the choice out of the rows.
        macro_rules! each_group {
            ([$($rows:ident),*], |$at:ident| $value:expr, $bits:expr) => {
                self.each_row(lines, #[inline(always)] |row, weight| {
                    let start = row * width;
                    let (sums, $($rows),*) = (&mut out[start..start + width], $($rows.row(start, width)),*);
                    for $at in 0..width {
                        add(simd, &mut sums[$at], $value, weight, $bits);
                    }
                })
            };
        }
        match (self.values, self.masks) {
            (None, None) => each_group!([], |at| &one, u8::MAX),
            (Some(values), None) => each_group!([values], |at| &values[at], u8::MAX),
            (None, Some([a, b])) => each_group!([a, b], |at| &one, a[at] & b[at]),
            (Some(values), Some([a, b])) => {
                each_group!([values, a, b], |at| &values[at], a[at] & b[at]);
            }
        }
    }

    /// Visits the rows that are not ruled out, each with its weight.
    #[inline(always)]
    fn each_row(&self, lines: usize, mut visit: impl FnMut(usize, L)) {
        for first in (0..lines).step_by(64) {
            let word = |mask: &[u8]| {
                mask[first / LANES..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
            };
            let all = u64::MAX >> 64usize.saturating_sub(lines - first);
            let mut rows = self.row_masks.map_or(all, |[a, b]| all & word(a) & word(b));
            while rows != 0 {
                let row = first + rows.trailing_zeros() as usize;
                rows &= rows - 1;
                let value = self.row_values.map(|values| values[row / LANES].0[row % LANES]);
                visit(row, value.map_or(self.weight, |value| value.times(self.weight)));
            }
        }
    }
}
