//! Every influence for every pair in a place, with whole pairs as lanes.

use super::World;
use crate::eval::{Group, LANES, Lane, Session, Situation};
use crate::graph::{NodeId, Slot};
use crate::limits::MAX_SCORING_BYTES;
use crate::number::ONE;
use crate::state::PlaceId;
use crate::{Error, Number};

/// About this many pairs are scored at once, so that their lanes stay in the processor's cache.
const PAIRS_AT_ONCE: usize = 4096;
/// This many rows are allowed the work of a tick.
const ROWS_PER_TICK: usize = 64;

/// The result of [`World::score_pairs`]. Passing the same one again reuses its memory.
#[derive(Debug, Default)]
pub struct Scores {
    size: usize,
    /// Groups in a row.
    width: usize,
    planes: Vec<Plane>,
}

#[derive(Debug, Default)]
struct Plane {
    narrow: Vec<Group<i32>>,
    wide: Vec<Group<i64>>,
}

impl Scores {
    /// The sum of every score between two different characters.
    pub fn total(&self) -> f64 {
        let pairs = (0..self.size).flat_map(|me| (0..self.size).map(move |you| (me, you)));
        let scores = pairs.filter(|(me, you)| me != you).flat_map(|(me, you)| {
            (0..self.planes.len()).filter_map(move |influence| self.get(influence, me, you))
        });
        scores.map(|score| i128::from(score.raw())).sum::<i128>() as f64 / ONE as f64
    }

    /// By position among [`crate::Rules::influences`], and by the seats of `me` and `you` in the cast.
    pub fn get(&self, influence: usize, me: usize, you: usize) -> Option<Number> {
        let plane = self.planes.get(influence).filter(|_| me.max(you) < self.size)?;
        let group = me * self.width + you / LANES;
        let narrow = plane.narrow.get(group).map(|group| group.0[you % LANES].into());
        narrow.or(plane.wide.get(group).map(|group| group.0[you % LANES])).map(Number::from_raw)
    }
}

impl World {
    pub fn score_pairs(&mut self, place: PlaceId, scores: &mut Scores) -> Result<(), Error> {
        let size = self.known_place(place)?.cast.len();
        let (mut sim, situation) = (self.sim(), Situation::at(place));
        let rules = sim.rules;
        let rows = (PAIRS_AT_ONCE / size.max(1)).next_multiple_of(LANES).max(LANES);
        let influences = rules.influences.values().map(|score| rules.graph.range(score.total));
        let kept: u64 = influences.map(|range| if range.is_narrow() { 4 } else { 8 }).sum();
        if rules.lane_bits.bytes(rows.min(size) * size, size) + kept * (size * size) as u64
            > MAX_SCORING_BYTES
        {
            return Err(Error::Limit {
                what: "bytes for scoring a place",
                limit: MAX_SCORING_BYTES,
            });
        }
        sim.state.meter.multiply_limit(size.div_ceil(ROWS_PER_TICK).max(1));
        sim.state.lay_table(rules, place);
        (scores.size, scores.width) = (size, size.div_ceil(LANES));
        scores.planes.resize_with(rules.influences.len(), Plane::default);
        for plane in &mut scores.planes {
            plane.narrow.clear();
            plane.wide.clear();
        }

        let mut session = sim.open(&situation);
        session.over_cast(Slot::YOU);
        for first in (0..size).step_by(rows) {
            session.over_rows(Slot::ME, first..size.min(first + rows));
            session.play(rules.pass_tape());
            for (plane, score) in scores.planes.iter_mut().zip(rules.influences.values()) {
                if rules.graph.range(score.total).is_narrow() {
                    append(&mut plane.narrow, &mut session, score.total);
                } else {
                    append(&mut plane.wide, &mut session, score.total);
                }
            }
        }
        sim.unless_cut(())
    }
}

fn append<L: Lane>(plane: &mut Vec<Group<L>>, session: &mut Session<'_>, total: NodeId) {
    plane.extend_from_slice(session.cells(total));
}
