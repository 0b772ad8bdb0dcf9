//! The rules of the game, and all that it tells cif: one event a turn.

use std::sync::Arc;

use cif_engine::event::Stirring;
use cif_engine::{Input, Rules, What, World};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Shot, Square};
use crate::{Fallible, agent};

/// The characters of the pack's scene, in the order of [`Game::boards`].
const PLAYERS: [&str; 2] = ["agent", "opponent"];
pub const AGENT: usize = 0;
pub const OPPONENT: usize = 1;

pub struct Game {
    world: World,
    rng: Pcg64Mcg,
    pub boards: [Board; 2],
    pub to_move: usize,
}

pub struct Turn {
    pub player: usize,
    pub die: Option<u8>,
    pub shot: Option<(Square, Shot)>,
    pub wins: bool,
    /// What the agent feels about it.
    pub emotion: Option<Stirring>,
}

/// A high number wins another turn, and a low one loses this one.
pub fn is_high(die: u8) -> bool {
    die > 3
}

impl Game {
    pub fn new(rules: &Arc<Rules>, seed: u64) -> Fallible<Self> {
        let (mut world, mut rng) = (World::new(rules.clone(), seed), Pcg64Mcg::seed_from_u64(seed));
        world.add_scene("table")?;
        let boards = [Board::random(&mut rng), Board::random(&mut rng)];
        Ok(Self { world, boards, to_move: (seed % 2) as usize, rng })
    }

    pub fn is_over(&self) -> bool {
        self.boards.iter().any(|board| board.ships_afloat() == 0)
    }

    pub fn toss(&mut self) -> u8 {
        self.rng.random_range(1..=6)
    }

    /// Lets the agent's strategy take the turn, for either player.
    pub fn play_as_agent(&mut self) -> Fallible<Turn> {
        let (own, target) = (&self.boards[self.to_move], &self.boards[1 - self.to_move]);
        let (tosses, square) = (agent::tosses(own, target), agent::aim(target, &mut self.rng));
        let die = tosses.then(|| self.toss());
        self.play(die, square)
    }

    pub fn play(&mut self, die: Option<u8>, square: Option<Square>) -> Fallible<Turn> {
        let (player, rival) = (self.to_move, 1 - self.to_move);
        let shot = square
            .filter(|_| die.is_none_or(is_high))
            .map(|square| (square, self.boards[rival].fire(square)));
        self.to_move = if die.is_some_and(is_high) { player } else { rival };

        let tossed =
            die.map_or("not_tossed", |die| if is_high(die) { "high_number" } else { "low_number" });
        let (result, size) = match shot.map(|(_, shot)| shot) {
            None => ("not_taken", 0),
            Some(Shot::Miss) => ("miss", 0),
            Some(Shot::Hit) => ("hit", 0),
            Some(Shot::Sinks { size }) => ("sinks", size as i32),
        };
        let [actor, rival, tossed, result] =
            [PLAYERS[player], PLAYERS[rival], tossed, result].map(Input::Text);
        self.world.report("turn", &[actor, rival, tossed, result, size.into()])?;
        let emotions = self.world.events().filter_map(|event| match event.what {
            What::Emotion(stirring) if *stirring.character.key == *PLAYERS[AGENT] => Some(stirring),
            _ => None,
        });
        let emotion = emotions.last();
        Ok(Turn { player, die, shot, wins: self.is_over(), emotion })
    }
}
