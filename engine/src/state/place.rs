//! Places, and the rumors that they hold.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CharacterId, Exchange, Record, State, Table, Values};
use crate::Error;
use crate::chance::Dice;
use crate::pack::Type;
use crate::rules::{Rules, Symbol};

/// Names a place for as long as its world lasts, in saves too.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlaceId(u32);

impl PlaceId {
    pub(crate) const NOWHERE: Self = Self(0);

    /// Never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// Any number is safe: one that names no place is refused where it is used.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub(crate) fn raw(self) -> i64 {
        self.0.into()
    }

    #[inline]
    pub(crate) fn from_raw(raw: i64) -> Self {
        Self(raw.try_into().unwrap_or(0))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Place {
    pub key: Arc<str>,
    pub name: Arc<str>,
    /// In order of arrival.
    pub cast: Vec<CharacterId>,
    pub values: Values,
    pub roads: BTreeSet<PlaceId>,
    pub rumors: Vec<Rumor>,
    /// Lies that were exposed here, latest first.
    pub refuted: VecDeque<RumorId>,
    pub exchanges: Vec<Exchange>,
    /// Latest first.
    pub record: VecDeque<Record>,
    /// The keys of lines, latest first.
    pub recent_lines: VecDeque<u64>,
    pub dice: Dice,
    /// Dropped whenever the cast changes.
    #[serde(skip)]
    pub table: Option<Table>,
}

impl Place {
    pub fn new(key: Arc<str>, name: Arc<str>, dice: Dice) -> Self {
        Self {
            key,
            name,
            cast: Vec::new(),
            values: Values::new(),
            roads: BTreeSet::new(),
            rumors: Vec::new(),
            refuted: VecDeque::new(),
            exchanges: Vec::new(),
            record: VecDeque::new(),
            recent_lines: VecDeque::new(),
            dice,
            table: None,
        }
    }
}

/// Shared by every copy of one rumor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RumorId(u32);

impl RumorId {
    /// Never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(crate) fn raw(self) -> i64 {
        self.0.into()
    }

    pub(crate) fn from_raw(raw: i64) -> Self {
        Self(raw.try_into().unwrap_or(0))
    }
}

/// One holder's copy of a rumor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Rumor {
    pub id: RumorId,
    pub kind: Symbol,
    pub arguments: Arc<[Argument]>,
    pub interest: i64,
    pub liar: CharacterId,
}

impl Rumor {
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> {
        let named = self.arguments.iter().filter(|argument| argument.ty == Type::Character);
        named.map(|argument| CharacterId::from_raw(argument.raw))
    }
}

impl State {
    /// Whether a place can take in so many more.
    pub fn check_room(&self, rules: &Rules, id: PlaceId, newcomers: usize) -> Result<(), Error> {
        match self.place(id) {
            Some(place) => rules.check_cast(&place.key, place.cast.len() + newcomers),
            None => Ok(()),
        }
    }

    pub fn is_about_the_living(&self, rumor: &Rumor) -> bool {
        rumor.characters().all(|id| id == CharacterId::NOBODY || self.character(id).is_some())
    }

    /// Notes where to look for rumors about someone when they die.
    pub fn note_talk_of(&mut self, who: CharacterId, place: PlaceId) {
        if let Some(character) = self.character_mut(who) {
            character.talked_of_in.insert(place);
        }
    }
}

/// A value that keeps its type, so that it can be read under changed content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Argument {
    pub ty: Type<Symbol>,
    pub raw: i64,
}
