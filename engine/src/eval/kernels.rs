//! The loops over lanes. Each is inlined into a copy for every instruction set that
//! [`pulp::Arch::dispatch`] can choose, and the compiler turns its groups into vectors.

use std::array::from_fn;

use super::frame::{Grid, Shape};
use super::register::{Bank, MaskBlock};
use super::{Group, LANES, Lane};
use crate::graph::NodeId;

/// For each byte of a mask: all ones in the lanes whose bits are set.
static EXPANDED: [Group<i32>; 256] = {
    let mut table = [Group([0; LANES]); 256];
    let mut bit = 0;
    while bit < 256 * LANES {
        table[bit / LANES].0[bit % LANES] = -(((bit / LANES) >> (bit % LANES) & 1) as i32);
        bit += 1;
    }
    table
};

/// A term of a sum, with whatever is the same in every lane folded into its weight.
#[derive(Debug, Clone, Copy)]
pub struct Addend {
    pub weight: i64,
    pub value: Option<NodeId>,
    pub mask: Option<NodeId>,
}

#[inline(always)]
pub fn add_all<L: Lane>(
    out: &mut [Group<L>],
    addends: &[Addend],
    numbers: &Bank<Group<L>>,
    masks: &Bank<MaskBlock>,
    shape: Shape,
) {
    for addend in addends {
        let weight = L::narrowed(addend.weight);
        let values = addend.value.map(|value| numbers.get(value, shape));
        match (values, addend.mask.map(|mask| masks.get(mask, shape).as_flattened())) {
            (None, None) => out.iter_mut().for_each(|sum| add(sum, [weight; LANES], u8::MAX)),
            (None, Some(mask)) => add_constant(out, weight, mask),
            (Some(values), None) => {
                for (sum, value) in out.iter_mut().zip(values) {
                    add(sum, value.0.map(|lane| lane.times(weight)), u8::MAX);
                }
            }
            (Some(values), Some(mask)) => {
                for ((sum, value), &bits) in out.iter_mut().zip(values).zip(mask) {
                    add(sum, from_fn(|lane| value.0[lane].times(weight)), bits);
                }
            }
        }
    }
}

/// Most conditions are rare, so this passes over 64 lanes at a time where none holds.
#[inline(always)]
fn add_constant<L: Lane>(out: &mut [Group<L>], weight: L, mask: &[u8]) {
    let (whole, rest) = out.as_chunks_mut::<8>();
    let (words, last) = mask.split_at(8 * whole.len());
    for (sums, word) in whole.iter_mut().zip(words.as_chunks::<8>().0) {
        if u64::from_le_bytes(*word) != 0 {
            for at in 0..8 {
                add(&mut sums[at], [weight; LANES], word[at]);
            }
        }
    }
    for (sum, &bits) in rest.iter_mut().zip(last) {
        add(sum, [weight; LANES], bits);
    }
}

#[inline(always)]
fn add<L: Lane>(sum: &mut Group<L>, values: [L; LANES], bits: u8) {
    let kept = &EXPANDED[usize::from(bits)].0;
    sum.0 = from_fn(|lane| sum.0[lane].plus(values[lane] & L::narrowed(kept[lane].into())));
}

/// One side of an operation: lanes, or one value for all of them.
#[derive(Clone, Copy)]
pub enum Side<'a, L> {
    Lanes(&'a [Group<L>]),
    Same(L),
}

#[inline(always)]
pub fn zip<L: Lane, T>(
    out: &mut [T],
    a: Side<'_, L>,
    b: Side<'_, L>,
    group: impl Fn([L; LANES], [L; LANES]) -> T,
) {
    match (a, b) {
        (Side::Lanes(a), Side::Lanes(b)) => {
            for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
                *out = group(a.0, b.0);
            }
        }
        (Side::Lanes(a), Side::Same(b)) => {
            for (out, a) in out.iter_mut().zip(a) {
                *out = group(a.0, [b; LANES]);
            }
        }
        (Side::Same(a), Side::Lanes(b)) => {
            for (out, b) in out.iter_mut().zip(b) {
                *out = group([a; LANES], b.0);
            }
        }
        (Side::Same(a), Side::Same(b)) => out.fill_with(|| group([a; LANES], [b; LANES])),
    }
}

#[inline(always)]
pub fn combine<L: Lane>(
    out: &mut [Group<L>],
    a: Side<'_, L>,
    b: Side<'_, L>,
    operate: impl Fn(L, L) -> L,
) {
    zip(
        out,
        a,
        b,
        #[inline(always)]
        |a, b| Group(from_fn(|lane| operate(a[lane], b[lane]))),
    );
}

#[inline(always)]
pub fn compare<L: Lane>(
    out: &mut [u8],
    a: Side<'_, L>,
    b: Side<'_, L>,
    test: impl Fn(L, L) -> bool,
) {
    zip(
        out,
        a,
        b,
        #[inline(always)]
        |a, b| (0..LANES).fold(0, |bits, lane| bits | u8::from(test(a[lane], b[lane])) << lane),
    );
}

/// Repeats a value of one shape over the cells of a grid. `of_row` gives a group for a whole row.
#[inline(always)]
pub fn spread<T: Copy>(
    out: &mut [T],
    cells: Grid,
    from: Shape,
    source: &[T],
    of_row: impl Fn(T, usize) -> T,
) {
    for (row, line) in out.chunks_exact_mut(cells.width.max(1)).take(cells.lines).enumerate() {
        if from == Shape::Columns {
            line.iter_mut().zip(source).for_each(|(out, group)| *out = *group);
        } else {
            line.fill(of_row(source[row / LANES], row % LANES));
        }
    }
}

/// Adds to each lane how many bits its word shares with `mine`.
#[inline(always)]
pub fn add_overlap<L: Lane>(out: &mut [Group<L>], mine: u64, theirs: &[i64]) {
    for (sum, words) in out.iter_mut().zip(theirs.as_chunks::<LANES>().0) {
        let shared = from_fn(|lane| L::narrowed((words[lane] as u64 & mine).count_ones().into()));
        add(sum, shared, u8::MAX);
    }
}
