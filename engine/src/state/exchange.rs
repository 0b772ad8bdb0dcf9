//! An exchange that is under way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Argument, CharacterId, PlaceId, Rumor};
use crate::pack::Outcome;
use crate::rules::Symbol;

/// Counts a world's exchanges from 1, in the order in which they start.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExchangeId(pub u64);

/// Which steps of an exchange wait for [`crate::World::proceed`], rather than for a set time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pacing {
    /// After an approach, so that the initiator can walk over.
    pub hold_approaches: bool,
    /// After each line, so that it can be voiced.
    pub hold_lines: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub id: ExchangeId,
    pub place: PlaceId,
    pub initiator: CharacterId,
    pub receiver: CharacterId,
    pub interaction: Symbol,
    pub intent: Symbol,
    pub about: CharacterId,
    pub rumor: Option<Rumor>,
    pub rolls: Vec<Argument>,
    /// The initiator's, and the receiver's once it has answered.
    pub scores: [i64; 2],
    pub outcome: Option<Outcome>,
    /// What comes next.
    pub stage: Stage,
    /// The key of the line spoken last.
    pub last_line: Option<u64>,
    /// Once effects have run, the requirements are not checked again.
    pub took_effect: bool,
    pub waiting: Waiting,
    /// The talk time at which the wait ends.
    pub due: i64,
    /// Everyone else in the place, unless the game has said who.
    pub earshot: Option<Arc<[CharacterId]>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Opening,
    Reply,
    /// A reply to the last line if it has one, and otherwise the end.
    Rejoinder {
        by_initiator: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Waiting {
    Time,
    Game,
    /// The seed words the lines on offer.
    Player {
        seed: u64,
    },
}

impl Exchange {
    /// Who speaks next, and to whom.
    pub fn turn(&self) -> (CharacterId, CharacterId) {
        match self.stage {
            Stage::Opening | Stage::Rejoinder { by_initiator: true } => {
                (self.initiator, self.receiver)
            }
            _ => (self.receiver, self.initiator),
        }
    }
}
