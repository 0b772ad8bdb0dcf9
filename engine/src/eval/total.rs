//! Sums over a third role.

use std::ops::Range;

use super::frame::Shape;
use super::vector::vectorised;
use super::{Group, LANES, Lane, Session, kernels};
use crate::graph::{Domain, NodeId, Slot, Slots, Term, Total};

/// The angles from which a role's matches are looked at. Each has an evaluator of its own, which
/// keeps what it computed for the next rule over the same role.
#[derive(Clone, Copy)]
enum Helper {
    /// The role has the columns; the rows, if any, are the caller's.
    Mine,
    /// The role has the columns, and `you` a row for every seat.
    Yours,
    /// One lane of the caller, with no lanes of its own.
    Lane,
}

pub const HELPERS: usize = 3;

/// Below this, a loop over the cast is quicker than setting up lanes for it.
const FEWEST_FOR_LANES: usize = 6;
/// For one `me`, testing every `you` against every third is worth it only in a small place.
pub(crate) const MOST_FOR_ONE_ROW: usize = 64;

/// What getting a loop under way counts as.
const STEPS_PER_START: usize = 8;

impl<'a> Session<'a> {
    pub(super) fn uniform_total(&mut self, id: NodeId, total: &Total) -> i64 {
        if self.is_taken(total.step.slot) {
            return self.lane_helper().uniform(id);
        }
        let mut sum = 0i64;
        self.each_candidate(id, total, |session, rest| {
            if session.holds(rest) {
                sum = sum.wrapping_add(session.uniform(total.amount));
            }
        });
        sum
    }

    pub(super) fn total_lanes<L: Lane>(
        &mut self,
        id: NodeId,
        total: &Total,
        shape: Shape,
        out: &mut [Group<L>],
    ) {
        out.fill(Group::default());
        let anchors_vary = total.step.domain != Domain::Here
            && total.step.domain.anchors().iter().any(|&anchor| self.shape(anchor).is_some());
        if anchors_vary || self.is_taken(total.step.slot) {
            self.lane_by_lane(id, shape, out);
        } else if self.is_overlap(total, shape) {
            self.overlap(total, shape, out);
        } else {
            self.each_candidate(id, total, |session, when| {
                session.spend(out.len() / 4);
                let term = Term { weight: 1, value: total.amount, when };
                session.add_terms(&[session.view.rules.graph.addition(term)], shape, out);
            });
        }
    }

    /// A sum that was handed to a rule as its `me` can find its slot in use by that rule's own loop.
    fn is_taken(&self, slot: Slot) -> bool {
        let frame = &self.memory.frame;
        frame.looping.max(frame.seated).is_some_and(|taken| taken >= slot)
    }

    /// Binds the role to each who may match, and gives what is left to test of its condition.
    fn each_candidate(
        &mut self,
        id: NodeId,
        total: &Total,
        mut visit: impl FnMut(&mut Self, NodeId),
    ) {
        let meter = &self.view.state.meter;
        if meter.halts_in(id) {
            return;
        }
        let Total { step, mine, yours, .. } = total;
        let (mut candidates, mut rest) = (self.memory.take_list(), step.when);
        let splits = [(step.when, NodeId::TRUE), (*mine, *yours)];
        let sieve = splits
            .into_iter()
            .find(|&(test, _)| test != NodeId::TRUE && self.shape(test).is_none());
        match (sieve, self.view.table) {
            (Some((test, others)), Some(table))
                if step.domain == Domain::Here && table.size >= FEWEST_FOR_LANES =>
            {
                let cast = self.view.state.cast(self.view.place);
                let mut helper = self.helper_for_me(step.slot);
                if helper.mask(test, Shape::Columns) {
                    let bits = helper.memory.masks.get(test, Shape::Columns).as_flattened();
                    let seats = (0..table.size)
                        .filter(|seat| bits[seat / LANES] >> (seat % LANES) & 1 != 0);
                    candidates.extend(seats.map(|seat| cast[seat].raw()));
                }
                rest = others;
            }
            _ => self.members(&step.domain, &mut candidates),
        }
        let outer = self.memory.frame.looping.replace(step.slot);
        meter.spend(STEPS_PER_START + candidates.len());
        for &candidate in &candidates {
            if meter.halts_in(id) {
                break;
            }
            self.bind(step.slot, candidate);
            visit(self, rest);
        }
        self.memory.frame.looping = outer;
        self.memory.return_list(candidates);
    }

    /// Whether this counts those present who pass one test with `me` and another with `you`.
    fn is_overlap(&self, total: &Total, shape: Shape) -> bool {
        let (frame, yours) = (&self.memory.frame, self.view.rules.graph.facts(total.yours));
        let is_cheap =
            shape == Shape::Cells || (yours.is_dense && frame.lanes() <= MOST_FOR_ONE_ROW);
        (total.amount == NodeId::UNIT && total.step.domain == Domain::Here)
            && (frame.seated == Some(Slot::YOU) && shape != Shape::Rows && is_cheap)
            && yours.slots.within(Slots::from(Slot::HERE).with(Slot::YOU).with(total.step.slot))
    }

    /// Intersects the bit row of each `me` with that of each `you`, and counts what is left.
    fn overlap<L: Lane>(&mut self, total: &Total, shape: Shape, out: &mut [Group<L>]) {
        let (grid, slot, arch) = (self.memory.frame.grid(shape), total.step.slot, self.memory.arch);
        if !self.helper_for_me(slot).mask(total.mine, shape) {
            return;
        }
        let key = self.memory.frame.stamp(Slot::HERE.into());
        if !self
            .helper(Helper::Yours, (key, slot), Some((Slot::YOU, 0..grid.length)))
            .mask(total.yours, Shape::Cells)
        {
            return;
        }
        self.spend(out.len() * grid.length.div_ceil(64));
        let mut theirs = self.memory.take_list();
        theirs.resize(grid.width * LANES, 0);
        if let [Some(mine), Some(yours), _] = &self.memory.helpers {
            let mine = mine.masks.get(total.mine, shape).as_flattened();
            let yours = yours.masks.get(total.yours, Shape::Cells).as_flattened();
            vectorised!(arch, _simd => {
                    for first in (0..grid.length).step_by(64) {
                        let seated = u64::MAX >> 64usize.saturating_sub(grid.length - first);
                        let word = |rows: &[u8], row: usize| {
                            let bytes = rows[row * grid.width + first / LANES..].first_chunk();
                            bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes)) & seated
                        };
                        for (you, theirs) in theirs[..grid.length].iter_mut().enumerate() {
                            *theirs = word(yours, you) as i64;
                        }
                        for (row, line) in out.chunks_exact_mut(grid.width).enumerate() {
                            let mine = word(mine, row);
                            if mine != 0 {
                                kernels::add_overlap(line, mine, &theirs);
                            }
                        }
                    }
                },
            );
        }
        self.memory.return_list(theirs);
    }

    /// For links that start from someone else in each lane.
    fn lane_by_lane<L: Lane>(&mut self, id: NodeId, shape: Shape, out: &mut [Group<L>]) {
        let (grid, cast) = (self.memory.frame.grid(shape), self.view.state.cast(self.view.place));
        let mut helper = self.memory.helpers[Helper::Lane as usize].take().unwrap_or_default();
        for lane in grid.lanes() {
            let (line, at) = (lane / (grid.width * LANES), lane % (grid.width * LANES));
            let (row, column) = if shape == Shape::Rows { (at, 0) } else { (line, at) };
            helper.start(self.view.rules, &self.memory.frame.values_in_lane(cast, row, column));
            let value = Session { view: self.view, memory: &mut helper }.uniform(id);
            out[lane / LANES].0[lane % LANES] = L::narrowed(value);
        }
        self.memory.helpers[Helper::Lane as usize] = Some(helper);
    }

    fn lane_helper(&mut self) -> Session<'_> {
        let helper = self.memory.helpers[Helper::Lane as usize].get_or_insert_default();
        helper.start(self.view.rules, &self.memory.frame.values);
        Session { view: self.view, memory: helper }
    }

    fn helper_for_me(&mut self, slot: Slot) -> Session<'_> {
        let frame = &self.memory.frame;
        let rows = frame.row_slot.map(|row_slot| (row_slot, frame.row_seats.clone()));
        self.helper(Helper::Mine, (frame.stamp(slot.previous().into()), slot), rows)
    }

    /// A helper with the seats in the key's slot. It starts afresh when the key's stamp has changed.
    fn helper(
        &mut self,
        which: Helper,
        key: (u64, Slot),
        rows: Option<(Slot, Range<usize>)>,
    ) -> Session<'_> {
        let memory = self.memory.helpers[which as usize].get_or_insert_default();
        let mut helper = Session { view: self.view, memory };
        if helper.memory.frame.prepared_for != Some(key) {
            helper.memory.start(self.view.rules, &self.memory.frame.values);
            helper.over_cast(key.1);
            if let Some((slot, seats)) = rows {
                helper.over_rows(slot, seats);
            }
            helper.memory.frame.prepared_for = Some(key);
        }
        helper
    }
}
