//! What one character is, knows and remembers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::beliefs::Belief;
use super::{Cell, CharacterId, ExchangeId, PlaceId, Rumor, RumorId, Values};
use crate::pack::Outcome;
use crate::rules::Symbol;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Character {
    pub key: Arc<str>,
    pub name: Arc<str>,
    pub place: PlaceId,
    pub energy: i64,
    /// The talk time before which it does not try to act again.
    pub waits_until: i64,
    pub idle_since: i64,
    pub exchange: Option<ExchangeId>,
    pub values: Values,
    /// By fact first, so that a rule can follow one kind of link. A mutual value is held by both.
    pub ties: BTreeMap<(Symbol, CharacterId), i64>,
    /// Everyone toward whom it has held a value, and whether the game or a scene set one.
    pub acquaintances: BTreeMap<CharacterId, bool>,
    pub beliefs: BTreeMap<Cell, Belief>,
    /// Latest first.
    pub exchanges: VecDeque<Record>,
    /// Latest first, each with its strength.
    pub memorable: Vec<(Record, i64)>,
    /// Latest first.
    pub heard: VecDeque<Heard>,
    /// What its party takes to the next place.
    pub carried: Vec<Rumor>,
    pub emotions: Vec<Felt>,
    /// Those who have this one among their acquaintances.
    #[serde(skip)]
    pub known_by: BTreeSet<CharacterId>,
    /// The places that hold, or once held, a rumor about it.
    #[serde(skip)]
    pub talked_of_in: BTreeSet<PlaceId>,
    /// Its position in its place's cast, while that place has a table.
    #[serde(skip)]
    pub seat: usize,
}

/// An exchange that ran to its end. Those in it may have died since.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Record {
    pub at: i64,
    pub initiator: CharacterId,
    pub receiver: CharacterId,
    pub about: CharacterId,
    pub interaction: Symbol,
    pub intent: Symbol,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Heard {
    pub rumor: RumorId,
    pub believed: bool,
}

/// An emotion. Its intensity follows from the time, so that fading costs nothing.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Felt {
    pub emotion: Symbol,
    pub peak: i64,
    pub since: i64,
    pub lasts_ms: i64,
}

impl Felt {
    pub fn intensity(&self, now: i64) -> i64 {
        let lasts = self.lasts_ms.max(1);
        let left = self.lasts_ms.saturating_sub(now.saturating_sub(self.since)).clamp(0, lasts);
        (i128::from(self.peak) * i128::from(left) / i128::from(lasts)) as i64
    }
}

impl Character {
    pub fn intensity(&self, emotion: Symbol, now: i64) -> i64 {
        self.emotions
            .iter()
            .find(|felt| felt.emotion == emotion)
            .map_or(0, |felt| felt.intensity(now))
    }

    /// Whether it believed a rumor, if it has heard it.
    pub fn believes(&self, rumor: RumorId) -> Option<bool> {
        self.heard.iter().find(|heard| heard.rumor == rumor).map(|heard| heard.believed)
    }

    /// Those toward whom it holds a fact.
    pub fn toward(&self, fact: Symbol) -> impl Iterator<Item = (CharacterId, i64)> {
        let held = self.ties.range((fact, CharacterId::NOBODY)..=(fact, CharacterId::LAST));
        held.map(|(&(_, other), &value)| (other, value))
    }
}
