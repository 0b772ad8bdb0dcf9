//! Tries one interaction with every receiver at once.

use rand::Rng;

use crate::chance::Generator;
use crate::eval::Session;
use crate::graph::{NodeId, Slot};
use crate::rules::{Choice, Interaction};
use crate::state::Rumor;

/// What the last survey found. Every receiver is a lane.
#[derive(Debug, Default)]
pub(super) struct Survey {
    pub open: Vec<bool>,
    /// Empty if the interaction has no such choice.
    pub abouts: Vec<i64>,
    pub rumors: Vec<i64>,
    pub scores: Vec<i64>,
    tests: Vec<i64>,
    ranks: Vec<(i64, u32)>,
    candidates: Vec<i64>,
}

impl Survey {
    /// Works out, for every free receiver, whether an interaction is open and what it scores.
    /// False means that it is open with none, or scores below `to_beat` with all.
    pub fn take(
        &mut self,
        free: &[bool],
        interaction: &Interaction,
        local: &[Rumor],
        to_beat: Option<i64>,
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) -> bool {
        free.clone_into(&mut self.open);
        self.abouts.clear();
        self.rumors.clear();
        if !self.narrow(interaction.possible, session) {
            return false;
        }
        for (slot, choice) in [(Slot::ABOUT, &interaction.about), (Slot::RUMOR, &interaction.rumor)]
        {
            let Some(choice) = choice else { continue };
            self.candidates.clear();
            session.candidates(choice, local, &mut self.candidates);
            if interaction.rumor.is_some() && slot == Slot::ABOUT {
                session.bind(Slot::RUMOR, 0);
            }
            self.choose(slot, choice, session, generator);
            if !self.open.contains(&true) {
                return false;
            }
        }
        let is_open = interaction.allowed == interaction.possible
            || self.narrow(interaction.allowed, session);
        let total = interaction.initiator.total;
        if is_open && to_beat.is_none_or(|score| session.may_reach(total, score)) {
            session.values(total, &mut self.scores);
            return true;
        }
        false
    }

    /// Closes the lanes in which a condition fails, and says whether any stay open.
    fn narrow(&mut self, condition: NodeId, session: &mut Session<'_>) -> bool {
        if condition == NodeId::TRUE {
            return true;
        }
        session.values(condition, &mut self.tests);
        self.open.iter_mut().zip(&self.tests).for_each(|(open, &holds)| *open &= holds != 0);
        self.open.contains(&true)
    }

    /// Gives each lane its best candidate, and closes those that have none.
    fn choose(
        &mut self,
        slot: Slot,
        choice: &Choice,
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) {
        let picks = if slot == Slot::ABOUT { &mut self.abouts } else { &mut self.rumors };
        picks.resize(self.open.len(), 0);
        self.ranks.clear();
        self.ranks.resize(picks.len(), (i64::MIN, 0));
        for &candidate in &self.candidates {
            if session.halts() {
                break;
            }
            session.bind(slot, candidate);
            if !session.holds_anywhere(choice.viable) {
                continue;
            }
            session.values(choice.viable, &mut self.tests);
            session.values(choice.best, &mut self.scores);
            let luck = generator.random();
            for (lane, (pick, rank)) in picks.iter_mut().zip(&mut self.ranks).enumerate() {
                if self.tests[lane] != 0 && (self.scores[lane], luck) >= *rank {
                    (*pick, *rank) = (candidate, (self.scores[lane], luck));
                }
            }
        }
        self.open.iter_mut().zip(&*picks).for_each(|(open, &pick)| *open &= pick != 0);
        session.bind_each(slot, picks);
    }

    pub fn open_lanes(&self) -> impl Iterator<Item = usize> {
        self.open.iter().enumerate().filter_map(|(lane, is_open)| is_open.then_some(lane))
    }

    pub fn top_score(&self) -> i64 {
        let lanes = self.scores.iter().zip(&self.open);
        lanes.fold(i64::MIN, |top, (&score, &is_open)| {
            top.max(if is_open { score } else { i64::MIN })
        })
    }
}
