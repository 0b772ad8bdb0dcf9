//! Plays a [`Tape`], and leaves its sums in the registers where they will be asked for.

use std::array::from_fn;
use std::ops::Range;

use pulp::Simd;

use super::frame::Shape;
use super::kernels::{self, Side};
use super::vector::{EXPANDED, add, and, holds, vectorised};
use super::{Evaluator, Group, LANES, Session};
use crate::graph::{Instruction, Product, Slot, Subjects, Tape};
use crate::state::{CharacterId, Table};

/// The most groups that are played at once, so that a sum stays in the processor's registers.
const BLOCK: usize = 8;
/// Many rows that are longer than this are quicker a node at a time.
const MOST_FOR_ROWS: usize = 32;
const ONES: Group<i32> = Group([-1; LANES]);

type Lanes<const GROUPS: usize> = [Group<i32>; GROUPS];

impl Session<'_> {
    /// For `you` over the cast, and one `me` or rows of them. It changes no result: whatever it
    /// leaves out is computed when asked for.
    pub fn play(&mut self, tape: &Tape) {
        let (frame, Some(table)) = (&self.memory.frame, self.view.table) else { return };
        let me = CharacterId::from_raw(frame.values[Slot::ME.index()]);
        let rows = match (frame.row_slot, self.view.state.seat(self.view.place, me)) {
            (Some(_), _) if table.size <= MOST_FOR_ROWS => frame.row_seats.clone(),
            (None, Some(seat)) => seat..seat + 1,
            _ => return,
        };
        let groups = rows.len() * table.width;
        self.spend(tape.steps * groups.div_ceil(BLOCK));
        let (memory, rows) = (&mut *self.memory, &rows);
        memory.cells.resize(tape.instructions.len() * BLOCK, Group::default());
        // Without optimisation, playing a block takes tens of kilobytes of stack.
        crate::with_stack(|| {
            for first in (0..groups).step_by(BLOCK) {
                match groups - first {
                    ..=3 => Block::<3>::new(table, rows, first).play(tape, memory),
                    4 => Block::<4>::new(table, rows, first).play(tape, memory),
                    _ => Block::<BLOCK>::new(table, rows, first).play(tape, memory),
                }
            }
        });
    }
}

/// Some groups of a grid of pairs, which may span rows. Past the grid's end, its last one repeats.
struct Block<'a, const GROUPS: usize> {
    table: &'a Table,
    rows: &'a Range<usize>,
    /// For each group: its position in the grid, the seat of its `me`, and its position in that row.
    positions: [usize; GROUPS],
    seats: [usize; GROUPS],
    columns: [usize; GROUPS],
}

impl<'a, const GROUPS: usize> Block<'a, GROUPS> {
    #[inline(always)]
    fn new(table: &'a Table, rows: &'a Range<usize>, first: usize) -> Self {
        let positions = from_fn(|at| (first + at).min(rows.len() * table.width - 1));
        let seats = positions.map(|position| rows.start + position / table.width);
        let columns = positions.map(|position| position % table.width);
        Self { table, rows, positions, seats, columns }
    }

    fn play(&self, tape: &Tape, memory: &mut Evaluator) {
        let Evaluator { frame, narrow, cells, arch, .. } = memory;
        let cells = cells.as_chunks_mut::<GROUPS>().0;
        vectorised!(*arch, simd => self.fill(simd, &tape.instructions, cells));
        for &(sum, cell) in &tape.results {
            let (shape, lines, positions) = match frame.shape(sum.slots) {
                Some(Shape::Cells) => (Shape::Cells, self.rows.len(), &self.positions),
                _ => (Shape::Columns, 1, &self.columns),
            };
            let stamp = frame.stamp(sum.slots);
            let out = narrow.claim(sum.id, shape, lines * self.table.width, stamp).as_mut_slice();
            for (&position, group) in positions.iter().zip(&cells[cell as usize]) {
                out[position] = *group;
            }
        }
    }

    #[inline(always)]
    fn fill(&self, simd: impl Simd, instructions: &[Instruction], cells: &mut [Lanes<GROUPS>]) {
        for (at, instruction) in instructions.iter().enumerate() {
            cells[at] = self.compute(simd, instruction, cells);
        }
    }

    #[inline(always)]
    fn compute(
        &self,
        simd: impl Simd,
        instruction: &Instruction,
        cells: &[Lanes<GROUPS>],
    ) -> Lanes<GROUPS> {
        let (table, mut out) = (self.table, [Group::default(); GROUPS]);
        // A closure would keep the vector instructions from being inlined.
        macro_rules! each {
            ($at:ident => $group:expr) => {
                for $at in 0..GROUPS {
                    out[$at] = $group;
                }
            };
        }
        match *instruction {
            Instruction::Constant(value) => out.fill(Group([value; LANES])),
            Instruction::Flag(Subjects::Me, column) => {
                each!(at => Group::splat(-table.get(true, table.own_row(column), self.seats[at])));
            }
            Instruction::Number(Subjects::Me, column) => {
                each!(at => Group::splat(table.get(false, table.own_row(column), self.seats[at])));
            }
            Instruction::Flag(subjects, column) => {
                let (start, groups) = self.locate(true, subjects, column);
                each!(at => EXPANDED[usize::from(table.flags[start + groups[at]])]);
            }
            Instruction::Number(subjects, column) => {
                let (start, groups) = self.locate(false, subjects, column);
                each!(at => table.numbers[start + groups[at]]);
            }
            Instruction::Not(a) => each!(at => Group(cells[a as usize][at].0.map(|bits| !bits))),
            Instruction::All(ref tests) => {
                out.fill(ONES);
                for &(cell, bound) in tests {
                    each!(at => keep_below(simd, out[at], &cells[cell as usize][at], bound));
                }
            }
            Instruction::Less(a, b) => {
                each!(at => holds(simd, &cells[a as usize][at], &cells[b as usize][at], true));
            }
            Instruction::Equal(a, b) => {
                each!(at => holds(simd, &cells[a as usize][at], &cells[b as usize][at], false));
            }
            Instruction::Arithmetic(operator, a, b) => {
                let (a, b) = (Side::Lanes(&cells[a as usize]), Side::Lanes(&cells[b as usize]));
                let mut results = out;
                kernels::calculate(operator, &mut results, a, b);
                out = results;
            }
            Instruction::Sum(ref products) => {
                out.fill(Group([products.constant; LANES]));
                add_products(simd, &mut out, &products.constants_if.0, cells);
                add_products(simd, &mut out, &products.constants_if.1, cells);
                add_products(simd, &mut out, &products.values, cells);
                add_products(simd, &mut out, &products.values_if.0, cells);
                add_products(simd, &mut out, &products.values_if.1, cells);
            }
        }
        out
    }

    /// Where the table has a fact of the receivers: a start, and each group's distance from it.
    #[inline(always)]
    fn locate(&self, is_flag: bool, subjects: Subjects, column: u32) -> (usize, &[usize; GROUPS]) {
        let (table, first_row) = (self.table, self.rows.start);
        match subjects {
            Subjects::Me | Subjects::You => (table.own_row(column), &self.columns),
            _ => (
                table.pair_row(is_flag, column, first_row, subjects == Subjects::YouMe),
                &self.positions,
            ),
        }
    }
}

#[inline(always)]
fn add_products<const GROUPS: usize, const VALUES: usize, const TESTS: usize>(
    simd: impl Simd,
    sums: &mut Lanes<GROUPS>,
    products: &[Product<VALUES, TESTS>],
    cells: &[Lanes<GROUPS>],
) {
    for &Product { weight, values, tests } in products {
        let values = values.map(|cell| &cells[cell as usize]);
        let tests = tests.map(|(cell, bound)| (&cells[cell as usize], bound));
        for (at, sum) in sums.iter_mut().enumerate() {
            let mut common = if let [value] = values[..] { value[at] } else { ONES };
            for (tested, bound) in tests {
                common = keep_below(simd, common, &tested[at], bound);
            }
            add(simd, sum, &common, weight, u8::MAX);
        }
    }
}

/// Clears the lanes in which `tested` is not below the bound.
#[inline(always)]
fn keep_below(simd: impl Simd, group: Group<i32>, tested: &Group<i32>, bound: i32) -> Group<i32> {
    and(simd, group, &holds(simd, tested, &Group([bound; LANES]), true))
}
