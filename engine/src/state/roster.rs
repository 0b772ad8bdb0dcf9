//! Characters by generational id, so that the id of someone who died never comes to mean another.

use std::collections::{BTreeSet, VecDeque};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Character;
use crate::limits::MAX_CHARACTERS;

/// An id fits a 32-bit lane: its seat in the roster below these bits, its generation above.
const INDEX_BITS: u32 = 20;
const LAST_GENERATION: u32 = i32::MAX as u32 >> INDEX_BITS;

/// Names a character for as long as it lives, in saves too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(u32);

impl CharacterId {
    pub(crate) const NOBODY: Self = Self(0);
    pub(crate) const LAST: Self = Self(u32::MAX);

    /// Never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// Any number is safe: one that names nobody is refused where it is used.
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
    fn index(self) -> usize {
        (self.0 as usize & ((1 << INDEX_BITS) - 1)).wrapping_sub(1)
    }
}

type Entry = (CharacterId, Option<Character>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    #[serde(deserialize_with = "in_order_of_id")]
    entries: Vec<Entry>,
    /// The next id of each empty entry, longest empty first.
    free: VecDeque<CharacterId>,
    alive: usize,
}

impl Roster {
    #[inline]
    pub fn get(&self, id: CharacterId) -> Option<&Character> {
        self.entries.get(id.index()).filter(|entry| entry.0 == id)?.1.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.entries.get_mut(id.index()).filter(|entry| entry.0 == id)?.1.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.entries.iter().filter_map(|(id, character)| Some((*id, character.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (CharacterId, &mut Character)> {
        self.entries.iter_mut().filter_map(|(id, character)| Some((*id, character.as_mut()?)))
    }

    /// Whether each free id leads to an empty entry of its own, and the counts agree.
    pub fn is_sound(&self) -> bool {
        let fits_a_lane = |id: &CharacterId| id.0 >> INDEX_BITS <= LAST_GENERATION;
        let follows_the_dead = |next: &CharacterId| {
            let entry = self.entries.get(next.index());
            entry.is_some_and(|(id, it)| it.is_none() && id.0 + (1 << INDEX_BITS) == next.0)
        };
        self.entries.iter().all(|(id, _)| fits_a_lane(id))
            && self.free.iter().all(|next| fits_a_lane(next) && follows_the_dead(next))
            && BTreeSet::from_iter(&self.free).len() == self.free.len()
            && self.alive == self.iter().count()
            && self.alive <= MAX_CHARACTERS
    }

    pub fn alive(&self) -> usize {
        self.alive
    }

    /// How many more it can take.
    pub fn room(&self) -> usize {
        let ids = self.free.len() + ((1usize << INDEX_BITS) - 1).saturating_sub(self.entries.len());
        ids.min(MAX_CHARACTERS.saturating_sub(self.alive))
    }

    /// There must be [`Self::room`].
    pub fn insert(&mut self, character: Character) -> CharacterId {
        let id = self.free.pop_front().unwrap_or(CharacterId(self.entries.len() as u32 + 1));
        match self.entries.get_mut(id.index()) {
            Some(entry) => *entry = (id, Some(character)),
            None => self.entries.push((id, Some(character))),
        }
        self.alive += 1;
        id
    }

    pub fn remove(&mut self, id: CharacterId) -> Option<Character> {
        let character = self.entries.get_mut(id.index()).filter(|entry| entry.0 == id)?.1.take()?;
        if id.0 >> INDEX_BITS < LAST_GENERATION {
            self.free.push_back(CharacterId(id.0 + (1 << INDEX_BITS)));
        }
        self.alive -= 1;
        Some(character)
    }
}

/// Stops at the first entry out of place: an empty one takes two bytes, and hundreds in memory.
fn in_order_of_id<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Entry>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<Entry>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("characters in the order of their ids")
        }

        fn visit_seq<S: SeqAccess<'de>>(self, mut from: S) -> Result<Vec<Entry>, S::Error> {
            let mut entries = Vec::new();
            while let Some(entry) = from.next_element::<Entry>()? {
                if entry.0.index() != entries.len() {
                    return Err(S::Error::invalid_length(entries.len(), &self));
                }
                entries.push(entry);
            }
            Ok(entries)
        }
    }

    from.deserialize_seq(Entries)
}
