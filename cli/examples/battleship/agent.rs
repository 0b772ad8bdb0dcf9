//! The agent's play: random shots until one hits, then along that row, then along that column.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::board::{Board, Mark, SIDE, Square};

pub fn tosses(own: &Board, target: &Board) -> bool {
    own.ships_afloat() < target.ships_afloat()
}

pub fn aim(target: &Board, rng: &mut impl Rng) -> Option<Square> {
    let chase = target.marked(Mark::Wounded).find_map(|wound| {
        let (row, column) = ([(0, 1), (0, -1)], [(1, 0), (-1, 0)]);
        // Two hits above one another show that the ship is upright.
        let is_upright = column
            .iter()
            .filter_map(|&way| step(wound, way))
            .any(|next| target.mark(next) == Mark::Wounded);
        let ways = if is_upright { [column, row] } else { [row, column] };
        ways.into_iter().flatten().find_map(|way| beyond_the_hits(target, wound, way))
    });
    chase.or_else(|| target.marked(Mark::Unknown).collect::<Vec<_>>().choose(rng).copied())
}

fn beyond_the_hits(target: &Board, wound: Square, way: (isize, isize)) -> Option<Square> {
    let mut line = std::iter::successors(Some(wound), |&square| step(square, way));
    line.find(|&square| target.mark(square) != Mark::Wounded)
        .filter(|&square| target.mark(square) == Mark::Unknown)
}

fn step((row, column): Square, (down, right): (isize, isize)) -> Option<Square> {
    let next = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
    (next.0 < SIDE && next.1 < SIDE).then_some(next)
}
