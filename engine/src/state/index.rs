//! Ways into the state that follow from the rest of it, and so are not saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Cell, CharacterId, ExchangeId, PlaceId, State};

#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    pub characters: BTreeMap<Arc<str>, CharacterId>,
    pub places: BTreeMap<Arc<str>, PlaceId>,
    pub expiries: BTreeSet<(i64, Cell)>,
    pub exchanges: BTreeMap<ExchangeId, PlaceId>,
}

impl State {
    /// Also drops the places' tables, which are laid again when they are needed.
    pub fn rebuild_indexes(&mut self) {
        let places = || self.place_ids().zip(&self.places);
        let exchanges = self.places.iter().flat_map(|place| &place.exchanges);
        let index = Index {
            characters: self.characters.iter().map(|(id, it)| (it.key.clone(), id)).collect(),
            places: places().map(|(id, place)| (place.key.clone(), id)).collect(),
            expiries: self.expiries.iter().map(|(&cell, &at)| (at, cell)).collect(),
            exchanges: exchanges.map(|exchange| (exchange.id, exchange.place)).collect(),
        };
        let talk = places().flat_map(|(id, place)| {
            place.rumors.iter().flat_map(|rumor| rumor.characters()).map(move |who| (who, id))
        });
        let talk = Vec::from_iter(talk);
        let known = self.characters.iter().flat_map(|(id, character)| {
            character.acquaintances.keys().map(move |&other| (other, id))
        });
        for (other, by) in Vec::from_iter(known) {
            if let Some(other) = self.character_mut(other) {
                other.known_by.insert(by);
            }
        }
        talk.into_iter().for_each(|(who, place)| self.note_talk_of(who, place));
        self.places.iter_mut().for_each(|place| place.table = None);
        self.index = index;
        self.outbox.measure();
    }
}
