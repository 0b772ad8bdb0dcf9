//! Everything that a world remembers. It is sparse: a value is stored only where it differs from
//! its default, and a pair only once the two have met. Each live place mirrors its cast's values in
//! a dense [`Table`], which can be built again at any time.

mod beliefs;
mod cell;
mod census;
mod character;
mod exchange;
mod history;
mod index;
mod meter;
mod orphans;
mod outbox;
mod place;
mod roster;
mod table;
mod texts;
mod ties;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::cell::Of;
pub(crate) use self::cell::{Cell, Write};
pub(crate) use self::character::{Character, Felt, Heard, Record};
pub(crate) use self::exchange::{Exchange, Stage, Waiting};
pub use self::exchange::{ExchangeId, Pacing};
use self::index::Index;
pub(crate) use self::meter::Meter;
pub(crate) use self::orphans::{FactShape, Meaning, Orphans, Shape};
pub(crate) use self::place::{Argument, Place, Rumor};
pub use self::place::{PlaceId, RumorId};
pub use self::roster::CharacterId;
use self::roster::Roster;
pub(crate) use self::table::Table;
use crate::Error;
use crate::chance::Dice;
use crate::limits::MAX_CHARACTERS;
use crate::rules::{Symbol, Test};

pub(crate) type Values = BTreeMap<Symbol, i64>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    /// For what happens in no place.
    pub dice: Dice,
    pub clock: Clock,
    pub globals: Values,
    pub characters: Roster,
    pub player: Option<CharacterId>,
    pub places: Vec<Place>,
    pub live: BTreeSet<PlaceId>,
    /// When each value with a lifetime returns to its default.
    pub expiries: BTreeMap<Cell, i64>,
    /// When each watched test changed, and whether it held from then on.
    pub histories: BTreeMap<(Cell, Test), Vec<(i64, bool)>>,
    /// When a look-back that came with changed content began, or one that went with it had.
    pub watched_since: BTreeMap<(Symbol, Test), i64>,
    /// What a game fact will be once the game has carried out the effects sent to it.
    pub promised: BTreeMap<Cell, i64>,
    pub texts: texts::Texts,
    pub scenes: BTreeSet<Symbol>,
    pub exchanges_started: u64,
    pub rumors_started: u32,
    pub outbox: outbox::Outbox,
    pub host: Host,
    pub orphans: Orphans,
    #[serde(skip)]
    pub index: Index,
    #[serde(skip)]
    pub meter: Meter,
    #[serde(skip)]
    pub census: census::Census,
}

/// Milliseconds, but for `spare_nanos`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub talk: i64,
    pub calendar: i64,
    /// The earliest moment of any scene's past.
    pub start: i64,
    /// Talk time that does not yet make a tick.
    pub spare_nanos: u64,
}

impl Clock {
    /// Lifetimes, look-backs and memories age with both clocks.
    pub fn now(&self) -> i64 {
        self.talk + self.calendar
    }
}

/// What the game has asked for.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Host {
    pub language: Option<unic_langid::LanguageIdentifier>,
    pub pacing: Pacing,
    pub grants_effects: bool,
}

impl State {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            dice: Dice::new(seed),
            clock: Clock::default(),
            globals: Values::new(),
            characters: Roster::default(),
            player: None,
            places: Vec::new(),
            live: BTreeSet::new(),
            expiries: BTreeMap::new(),
            histories: BTreeMap::new(),
            watched_since: BTreeMap::new(),
            promised: BTreeMap::new(),
            texts: Default::default(),
            scenes: BTreeSet::new(),
            exchanges_started: 0,
            rumors_started: 0,
            outbox: Default::default(),
            host: Host::default(),
            orphans: Orphans::default(),
            index: Index::default(),
            meter: Meter::default(),
            census: Default::default(),
        }
    }

    #[inline]
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.characters.get(id)
    }

    #[inline]
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.characters.get_mut(id)
    }

    #[inline]
    pub fn place(&self, id: PlaceId) -> Option<&Place> {
        self.places.get(id.index())
    }

    #[inline]
    pub fn place_mut(&mut self, id: PlaceId) -> Option<&mut Place> {
        self.places.get_mut(id.index())
    }

    pub fn place_ids(&self) -> impl Iterator<Item = PlaceId> + use<> {
        (1..=self.places.len() as u32).map(PlaceId::from_bits)
    }

    pub fn find_character(&self, key: &str) -> Option<CharacterId> {
        self.index.characters.get(key).copied()
    }

    pub fn find_place(&self, key: &str) -> Option<PlaceId> {
        self.index.places.get(key).copied()
    }

    /// [`PlaceId::NOWHERE`] for someone who is in no place, or not alive.
    pub fn place_of(&self, id: CharacterId) -> PlaceId {
        self.character(id).map_or(PlaceId::NOWHERE, |character| character.place)
    }

    pub fn cast(&self, id: PlaceId) -> &[CharacterId] {
        self.place(id).map_or(&[], |place| &place.cast)
    }

    /// Whether the world can take so many more characters and places.
    pub fn check_population(&self, characters: usize, places: usize) -> Result<(), Error> {
        let limit = MAX_CHARACTERS as u64;
        if characters > self.characters.room() {
            Err(Error::Limit { what: "characters", limit })
        } else if self.places.len() + places > MAX_CHARACTERS {
            Err(Error::Limit { what: "places", limit })
        } else {
            Ok(())
        }
    }

    pub fn exchange(&self, id: ExchangeId) -> Option<&Exchange> {
        let place = self.place(*self.index.exchanges.get(&id)?)?;
        place.exchanges.iter().find(|exchange| exchange.id == id)
    }

    pub fn exchange_mut(&mut self, id: ExchangeId) -> Option<&mut Exchange> {
        let place = self.place_mut(*self.index.exchanges.get(&id)?)?;
        place.exchanges.iter_mut().find(|exchange| exchange.id == id)
    }
}
