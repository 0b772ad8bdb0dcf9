//! Brings the state into lanes: whole rows from a place's table where it has them, and otherwise
//! one answer at a time.

use std::ops::Range;

use smallvec::SmallVec;

use super::frame::Shape;
use super::lanes::convert;
use super::{Group, LANES, Lane, Session};
use crate::graph::{Lookup, Node, NodeId, Slot};
use crate::state::{CharacterId, Table};

/// Which seats a subject stands for.
enum Seats {
    One(usize),
    Columns,
    Rows,
}

impl<'a> Session<'a> {
    pub(super) fn role_lanes<L: Lane>(&mut self, slot: Slot, out: &mut [Group<L>]) {
        let (frame, ids) =
            (&self.memory.frame, self.view.table.map_or(&[][..], |table| &table.ids));
        if frame.seated == Some(slot) {
            convert(out, ids);
        } else if frame.row_slot == Some(slot) {
            convert(out, &ids[frame.row_seats.start / LANES..]);
        } else {
            let lanes = out.iter_mut().flat_map(|group| &mut group.0);
            lanes
                .zip(&frame.column_values[slot.index()])
                .for_each(|(lane, &value)| *lane = L::narrowed(value));
        }
    }

    pub(super) fn look_up_mask(&mut self, lookup: &Lookup, shape: Shape, out: &mut [u8]) {
        if let Some((table, groups)) = self.in_table(lookup, shape) {
            return out[..groups.len()].copy_from_slice(&table.flags[groups]);
        }
        out.fill(0);
        self.gather(lookup, shape, |lane, value| {
            out[lane / LANES] |= u8::from(value != 0) << (lane % LANES)
        });
    }

    pub(super) fn look_up_numbers<L: Lane>(
        &mut self,
        lookup: &Lookup,
        shape: Shape,
        out: &mut [Group<L>],
    ) {
        match self.in_table(lookup, shape) {
            Some((table, groups)) => convert(out, &table.numbers[groups]),
            None => self.gather(lookup, shape, |lane, value| {
                out[lane / LANES].0[lane % LANES] = L::narrowed(value)
            }),
        }
    }

    /// The groups of the table that hold a lookup's lanes.
    #[inline]
    fn in_table(&mut self, lookup: &Lookup, shape: Shape) -> Option<(&'a Table, Range<usize>)> {
        let (table, column) = (self.view.table?, lookup.column?);
        let first_row = self.memory.frame.row_seats.start;
        let offset = if shape == Shape::Rows { first_row / LANES } else { 0 };
        let start = match lookup.arguments[..] {
            [who] => self.seats(who).map(|_| table.own_row(column))?,
            [a, b] => {
                let (seat, is_second) = match (self.seats(a)?, self.seats(b)?) {
                    (Seats::One(seat), _) => (seat, false),
                    (_, Seats::One(seat)) => (seat, true),
                    (Seats::Rows, Seats::Columns) => (first_row, false),
                    (Seats::Columns, Seats::Rows) => (first_row, true),
                    _ => return None,
                };
                table.pair_row(lookup.is_flag, column, seat, is_second)
            }
            _ => return None,
        } + offset;
        Some((table, start..start + self.memory.frame.grid(shape).groups()))
    }

    #[inline]
    fn seats(&mut self, subject: NodeId) -> Option<Seats> {
        if self.shape(subject).is_none() {
            let who = CharacterId::from_raw(self.uniform(subject));
            return self.view.state.seat(self.view.place, who).map(Seats::One);
        }
        match *self.view.rules.graph.node(subject) {
            Node::Slot(slot, _) if self.memory.frame.seated == Some(slot) => Some(Seats::Columns),
            Node::Slot(slot, _) if self.memory.frame.row_slot == Some(slot) => Some(Seats::Rows),
            _ => None,
        }
    }

    fn gather(&mut self, lookup: &Lookup, shape: Shape, mut put: impl FnMut(usize, i64)) {
        self.spend(4 * LANES * self.memory.frame.grid(shape).groups());
        if self.halts() {
            return;
        }
        let same: SmallVec<[_; 6]> =
            lookup.arguments.iter().map(|&id| self.uniform_or_fill::<i64>(id, shape)).collect();
        let mut arguments: SmallVec<[i64; 6]> =
            same.iter().map(|value| value.unwrap_or(0)).collect();
        let varying = (0..same.len()).filter(|&at| same[at].is_none());
        let varying: SmallVec<[_; 6]> =
            varying.map(|at| (at, self.memory.wide.get(lookup.arguments[at], shape))).collect();
        let is_zero = self.view.is_zero_for_all(lookup, &same);
        self.memory.frame.grid(shape).lanes().for_each(|lane| {
            for (at, groups) in &varying {
                arguments[*at] = groups[lane / LANES].0[lane % LANES];
            }
            put(lane, if is_zero { 0 } else { self.view.answer(lookup, &arguments) });
        });
    }
}
