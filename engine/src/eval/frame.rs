//! Which roles have lanes, what the others hold, and when each was last bound.

use std::ops::Range;

use super::LANES;
use crate::graph::{Slot, Slots};
use crate::state::CharacterId;

/// What a value varies with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Columns,
    Rows,
    Cells,
}

/// The lanes of a shape: `lines` of `length`, each padded to `width` groups.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub lines: usize,
    pub length: usize,
    pub width: usize,
}

impl Grid {
    #[inline]
    pub fn groups(self) -> usize {
        self.lines * self.width
    }

    /// Each lane that is not padding.
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..self.lines)
            .flat_map(move |line| (0..self.length).map(move |at| line * self.width * LANES + at))
    }
}

#[derive(Debug, Default)]
pub struct Frame {
    pub values: [i64; Slot::COUNT],
    /// A result is fresh while it bears the stamp of the highest slot that it reads.
    stamps: [u64; Slot::COUNT],
    clock: u64,
    /// The slot whose columns are the seats of the place, if there are lanes at all.
    pub seated: Option<Slot>,
    size: usize,
    columns: Slots,
    /// For each slot with columns other than the seated one.
    pub column_values: [Vec<i64>; Slot::FIRST_LOCAL.index()],
    pub row_slot: Option<Slot>,
    pub row_seats: Range<usize>,
    rows: Slots,
    /// The slot of the innermost loop that is running.
    pub looping: Option<Slot>,
    /// For a helper: the stamp and the slot that it was last set up for.
    pub prepared_for: Option<(u64, Slot)>,
}

impl Frame {
    #[inline]
    pub fn start(&mut self, values: &[i64; Slot::COUNT]) {
        self.values = *values;
        (self.seated, self.columns, self.row_slot, self.rows) =
            (None, Slots::NONE, None, Slots::NONE);
        (self.looping, self.prepared_for) = (None, None);
        self.touch(Slot::NONE);
    }

    #[inline]
    pub fn bind(&mut self, slot: Slot, value: i64) {
        self.values[slot.index()] = value;
        self.columns = self.columns.without(slot);
        self.touch(slot);
    }

    pub fn seat_columns(&mut self, slot: Slot, size: usize) {
        (self.seated, self.size, self.columns) = (Some(slot), size, slot.into());
        self.touch(Slot::NONE);
    }

    pub fn seat_rows(&mut self, slot: Slot, seats: Range<usize>) {
        (self.row_slot, self.row_seats, self.rows) = (Some(slot), seats, slot.into());
        self.touch(slot);
    }

    pub fn bind_each(&mut self, slot: Slot, values: &[i64]) {
        self.bind(slot, values.first().copied().unwrap_or(0));
        if self.seated.is_some() && values.iter().any(|value| *value != values[0]) {
            self.columns = self.columns.with(slot);
            values.clone_into(&mut self.column_values[slot.index()]);
        }
    }

    #[inline]
    fn touch(&mut self, slot: Slot) {
        self.clock += 1;
        self.stamps[slot.index()..].fill(self.clock);
    }

    #[inline]
    pub fn stamp(&self, slots: Slots) -> u64 {
        self.stamp_of(slots.highest())
    }

    #[inline]
    pub fn stamp_of(&self, slot: Slot) -> u64 {
        self.stamps[slot.index()]
    }

    #[inline]
    pub fn shape(&self, slots: Slots) -> Option<Shape> {
        match (slots.meets(self.columns), slots.meets(self.rows)) {
            (false, false) => None,
            (true, false) => Some(Shape::Columns),
            (false, true) => Some(Shape::Rows),
            (true, true) => Some(Shape::Cells),
        }
    }

    /// What the roles hold in one lane.
    pub fn values_in_lane(
        &self,
        cast: &[CharacterId],
        row: usize,
        column: usize,
    ) -> [i64; Slot::COUNT] {
        let mut values = self.values;
        for slot in [Slot::INTENT, Slot::RUMOR, Slot::ABOUT] {
            if self.columns.meets(slot) {
                values[slot.index()] = self.column_values[slot.index()][column];
            }
        }
        for (slot, seat) in [(self.seated, column), (self.row_slot, self.row_seats.start + row)] {
            if let Some(slot) = slot {
                values[slot.index()] = cast[seat].raw();
            }
        }
        values
    }

    /// Columns, or 1 if there are none.
    pub fn lanes(&self) -> usize {
        if self.seated.is_some() { self.size } else { 1 }
    }

    #[inline]
    pub fn grid(&self, shape: Shape) -> Grid {
        let (lines, length) = match shape {
            Shape::Columns => (1, self.size),
            Shape::Rows => (1, self.row_seats.len()),
            Shape::Cells => (self.row_seats.len(), self.size),
        };
        Grid { lines, length, width: length.div_ceil(LANES) }
    }
}
