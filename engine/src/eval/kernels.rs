//! The loops over lanes, but for those of sums.

use std::array::from_fn;

use super::frame::{Grid, Shape};
use super::vector::Unit;
use super::{Group, LANES, Lane, vector};
use crate::graph::Arithmetic;

/// One side of an operation: lanes, or one group that stands for all of them.
#[derive(Clone, Copy)]
pub enum Side<'a, L> {
    Lanes(&'a [Group<L>]),
    Same(Group<L>),
}

impl<L> Side<'_, L> {
    #[inline(always)]
    fn group(&self, at: usize) -> &Group<L> {
        match self {
            Self::Lanes(groups) => &groups[at],
            Self::Same(group) => group,
        }
    }
}

#[inline(always)]
pub fn combine<L: Lane>(
    out: &mut [Group<L>],
    a: Side<'_, L>,
    b: Side<'_, L>,
    operate: impl Fn(L, L) -> L,
) {
    for (at, out) in out.iter_mut().enumerate() {
        let (a, b) = (a.group(at), b.group(at));
        out.0 = from_fn(|lane| operate(a.0[lane], b.0[lane]));
    }
}

#[inline(always)]
pub fn calculate<L: Lane>(
    operator: Arithmetic,
    out: &mut [Group<L>],
    a: Side<'_, L>,
    b: Side<'_, L>,
) {
    match operator {
        Arithmetic::Multiply => combine(out, a, b, L::multiply),
        Arithmetic::Divide => combine(out, a, b, L::divide),
        Arithmetic::Min => combine(out, a, b, L::min),
        Arithmetic::Max => combine(out, a, b, L::max),
    }
}

#[inline(always)]
pub fn compare<L: Lane>(simd: impl Unit, out: &mut [u8], sides: [Side<'_, L>; 2], is_less: bool) {
    let out = out.iter_mut();
    match sides {
        [Side::Lanes(a), Side::Same(b)] => {
            for (a, out) in a.iter().zip(out) {
                *out = vector::compare(simd, a, &b, is_less);
            }
        }
        [Side::Same(a), Side::Lanes(b)] => {
            for (b, out) in b.iter().zip(out) {
                *out = vector::compare(simd, &a, b, is_less);
            }
        }
        [Side::Lanes(a), Side::Lanes(b)] => {
            for ((a, b), out) in a.iter().zip(b).zip(out) {
                *out = vector::compare(simd, a, b, is_less);
            }
        }
        [Side::Same(a), Side::Same(b)] => {
            out.into_slice().fill(vector::compare(simd, &a, &b, is_less))
        }
    }
}

/// Repeats numbers for rows or for columns over the cells of a grid.
#[inline(always)]
pub fn spread<L: Lane>(out: &mut [Group<L>], cells: Grid, from: Shape, source: &[Group<L>]) {
    for (row, line) in out.chunks_exact_mut(cells.width.max(1)).enumerate() {
        let of_row =
            (from == Shape::Rows).then(|| Group([source[row / LANES].0[row % LANES]; LANES]));
        for (at, group) in line.iter_mut().enumerate() {
            *group = of_row.unwrap_or_else(|| source[at]);
        }
    }
}

/// The same for bits, a word at a time.
#[inline(always)]
pub fn spread_bits(out: &mut [u8], cells: Grid, from: Shape, source: &[u8]) {
    // A row's last word goes first, so that the first word of the next can cover what it spills.
    for first in (0..cells.width).step_by(8).rev() {
        let starts = (0..cells.lines).map(|row| (row, row * cells.width + first));
        if from == Shape::Rows {
            for (row, start) in starts {
                out[start..start + 8]
                    .fill((source[row / LANES] >> (row % LANES) & 1).wrapping_neg());
            }
        } else {
            let word = source.as_chunks::<8>().0[first / 8];
            starts.for_each(|(_, start)| out[start..start + 8].copy_from_slice(&word));
        }
    }
    out[cells.groups()..].fill(0);
}

/// Adds to each lane how many bits its word shares with `mine`.
#[inline(always)]
pub fn add_overlap<L: Lane>(out: &mut [Group<L>], mine: u64, theirs: &[i64]) {
    for (sum, words) in out.iter_mut().zip(theirs.as_chunks::<LANES>().0) {
        let shared = |lane: usize| L::narrowed((words[lane] as u64 & mine).count_ones().into());
        sum.0 = from_fn(|lane| sum.0[lane].plus(shared(lane)));
    }
}
