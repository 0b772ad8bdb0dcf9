//! Reads and writes one value. Every write goes through [`State::write`], which keeps tables,
//! histories and lifetimes in step with it.

use serde::{Deserialize, Serialize};

use super::{CharacterId, PlaceId, State, Values};
use crate::number::ONE;
use crate::pack::{Scope, Type};
use crate::rules::{Fact, Rules, Symbol};

/// Whom or what a fact is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Of {
    World,
    Character(CharacterId),
    Pair(CharacterId, CharacterId),
    Place(PlaceId),
}

impl From<CharacterId> for Of {
    fn from(id: CharacterId) -> Self {
        Self::Character(id)
    }
}

impl From<(CharacterId, CharacterId)> for Of {
    fn from((a, b): (CharacterId, CharacterId)) -> Self {
        Self::Pair(a, b)
    }
}

impl From<PlaceId> for Of {
    fn from(id: PlaceId) -> Self {
        Self::Place(id)
    }
}

impl Of {
    pub(crate) fn characters(self) -> impl Iterator<Item = CharacterId> {
        match self {
            Self::Character(id) => [Some(id), None],
            Self::Pair(a, b) => [Some(a), Some(b)],
            Self::World | Self::Place(_) => [None, None],
        }
        .into_iter()
        .flatten()
    }
}

/// Where one value is kept. A mutual one has the lower id first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub of: Of,
    pub fact: Symbol,
}

impl Cell {
    /// From raw subjects, of which it takes as many as the fact has.
    #[inline]
    pub fn new(fact: &Fact, subjects: &[i64]) -> Self {
        let subject = |at: usize| subjects.get(at).copied().unwrap_or(0);
        let (a, b) = (CharacterId::from_raw(subject(0)), CharacterId::from_raw(subject(1)));
        let of = match fact.scope {
            Scope::Global => Of::World,
            Scope::Own => Of::Character(a),
            Scope::Local => Of::Place(PlaceId::from_raw(subject(0))),
            Scope::Directed => Of::Pair(a, b),
            Scope::Mutual => Of::Pair(a.min(b), a.max(b)),
        };
        Self { of, fact: fact.symbol }
    }

    /// Every cell about the same subjects.
    pub fn all(of: Of) -> std::ops::RangeInclusive<Self> {
        Self { of, fact: Symbol::NONE }..=Self { of, fact: Symbol(u32::MAX) }
    }
}

/// How a value is written.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Write {
    /// In place of the fact's own lifetime.
    pub lasts_ms: Option<i64>,
    /// Whether the game or a scene sets it, so that it is never forgotten.
    pub is_pinned: bool,
    /// In place of now.
    pub at: Option<i64>,
}

impl State {
    #[inline]
    pub fn read(&self, fact: &Fact, cell: Cell) -> i64 {
        self.as_read(fact, self.stored(fact, cell))
    }

    /// As it was written, whatever has become of what it names.
    #[inline]
    pub fn stored(&self, fact: &Fact, cell: Cell) -> i64 {
        let stored = match cell.of {
            Of::World => self.globals.get(&cell.fact),
            Of::Character(id) => self.character(id).and_then(|it| it.values.get(&cell.fact)),
            Of::Pair(a, b) => self.character(a).and_then(|it| it.ties.get(&(cell.fact, b))),
            Of::Place(id) => self.place(id).and_then(|it| it.values.get(&cell.fact)),
        };
        stored.copied().unwrap_or(fact.default)
    }

    /// Every cell that holds a value. Orphaned facts of pairs are left out.
    pub fn cells(&self, rules: &Rules) -> impl Iterator<Item = Cell> {
        fn held(of: Of, values: &Values) -> impl Iterator<Item = Cell> {
            values.keys().map(move |&fact| Cell { of, fact })
        }
        let of_places =
            self.place_ids().zip(&self.places).flat_map(|(id, it)| held(id.into(), &it.values));
        let of_characters = self.characters.iter().flat_map(move |(id, character)| {
            let is_kept_here = move |&&(fact, other): &&(Symbol, CharacterId)| {
                rules.fact(fact).is_some_and(|fact| fact.scope != Scope::Mutual || id < other)
            };
            let ties = character.ties.keys().filter(is_kept_here);
            let ties = ties.map(move |&(fact, other)| Cell { of: Of::Pair(id, other), fact });
            held(id.into(), &character.values).chain(ties)
        });
        held(Of::World, &self.globals).chain(of_places).chain(of_characters)
    }

    /// The value of a fact that each character has.
    pub fn own(&self, rules: &Rules, fact: Symbol, who: CharacterId) -> i64 {
        rules.fact(fact).map_or(0, |fact| self.read(fact, Cell::new(fact, &[who.raw()])))
    }

    /// A value that names someone who has died is nobody.
    #[inline]
    pub fn as_read(&self, fact: &Fact, raw: i64) -> i64 {
        if fact.ty == Type::Character && self.character(CharacterId::from_raw(raw)).is_none() {
            0
        } else {
            self.unless_orphaned(fact, raw)
        }
    }

    /// A value that names content which is not loaded is the default.
    #[inline]
    pub fn unless_orphaned(&self, fact: &Fact, raw: i64) -> i64 {
        if self.orphans.include(fact.ty, raw) { fact.default } else { raw }
    }

    /// Whether values can be kept about these subjects.
    pub fn exists(&self, of: Of) -> bool {
        match of {
            Of::Place(id) => self.place(id).is_some(),
            Of::Pair(a, b) if a == b => false,
            _ => of.characters().all(|id| self.character(id).is_some()),
        }
    }

    /// Clamps the value to its range. Does nothing for subjects that do not exist.
    pub fn write(&mut self, rules: &Rules, fact: &Fact, cell: Cell, value: i64, how: Write) {
        if !self.exists(cell.of) {
            return;
        }
        let (value, at) = (fact.range.clamp(value), how.at.unwrap_or(self.clock.now()));
        let stored = (value != fact.default).then_some(value);
        match cell.of {
            Of::World => store(&mut self.globals, cell.fact, stored),
            Of::Place(id) => {
                if let Some(place) = self.place_mut(id) {
                    store(&mut place.values, cell.fact, stored);
                }
            }
            Of::Character(id) => {
                if let Some(character) = self.character_mut(id) {
                    store(&mut character.values, cell.fact, stored);
                }
                self.mirror(fact, id, None, value);
            }
            Of::Pair(a, b) => {
                self.write_tie(rules, fact, (a, b), stored, how.is_pinned);
                if fact.scope == Scope::Mutual {
                    self.write_tie(rules, fact, (b, a), stored, how.is_pinned);
                }
            }
        }
        self.record_history(fact, cell, value, at);
        let lifetime = how.lasts_ms.or(fact.lifetime_ms).filter(|_| stored.is_some());
        self.set_expiry(cell, lifetime.map(|lifetime| at.saturating_add(lifetime)));
    }

    pub fn set_expiry(&mut self, cell: Cell, at: Option<i64>) {
        if let Some(old) = self.expiries.remove(&cell) {
            self.index.expiries.remove(&(old, cell));
        }
        if let Some(at) = at {
            self.expiries.insert(cell, at);
            self.index.expiries.insert((at, cell));
        }
    }

    /// Returns to its default each value whose lifetime has run out by `time`.
    pub fn expire(&mut self, rules: &Rules, time: i64) {
        while let Some(&(at, cell)) = self.index.expiries.first().filter(|(at, _)| *at <= time) {
            self.index.expiries.pop_first();
            // A value whose fact is not in force keeps its expiry, for when the fact returns.
            if let Some(fact) = rules.fact(cell.fact) {
                self.write(
                    rules,
                    fact,
                    cell,
                    fact.default,
                    Write { at: Some(at), ..Write::default() },
                );
            }
        }
    }

    /// Drops the lifetimes, histories and promises that are about these subjects.
    pub fn drop_cells(&mut self, of: Of) {
        for (cell, at) in self.expiries.extract_if(Cell::all(of), |_, _| true) {
            self.index.expiries.remove(&(at, cell));
        }
        self.promised.extract_if(Cell::all(of), |_, _| true).for_each(drop);
        self.drop_histories(of);
    }
}

pub(super) fn store<K: Ord>(
    values: &mut std::collections::BTreeMap<K, i64>,
    key: K,
    value: Option<i64>,
) {
    match value {
        Some(value) => values.insert(key, value),
        None => values.remove(&key),
    };
}

impl Fact {
    /// How far a value is from the default, as a share of the furthest that it can be.
    pub(super) fn strength(&self, value: i64) -> i64 {
        if self.ty != Type::Number || !self.range.is_narrow() {
            return i64::from(value != self.default) * ONE;
        }
        let reach = (self.range.high - self.default).max(self.default - self.range.low);
        (value - self.default).abs() * ONE / reach.max(1)
    }
}
