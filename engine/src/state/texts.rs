//! The texts that the game has given, by their value in the graph.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Shape, State};
use crate::rules::{Rules, text_id};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Texts {
    pub by_id: BTreeMap<i64, Arc<str>>,
    /// How many there may be before those no longer used are looked for.
    sweep_at: usize,
}

impl State {
    pub fn text<'a>(&'a self, rules: &'a Rules, id: i64) -> &'a str {
        self.texts.by_id.get(&id).or_else(|| rules.texts.get(&id)).map_or("", |text| text)
    }

    pub fn keep_text(&mut self, text: &str) -> i64 {
        let id = text_id(text);
        self.texts.by_id.entry(id).or_insert_with(|| text.into());
        id
    }

    /// Drops unused texts, seldom enough that each new text pays a constant share of the search.
    pub fn sweep_texts(&mut self) {
        if self.texts.by_id.len() <= self.texts.sweep_at {
            return;
        }
        let (mut used, mut looked_at) = (FxHashSet::default(), 0);
        for value in self.raw_values() {
            looked_at += 1;
            if self.texts.by_id.contains_key(&value) {
                used.insert(value);
            }
        }
        self.texts.by_id.retain(|id, _| used.contains(id));
        self.texts.sweep_at = 2 * used.len() + looked_at / 16 + 64;
    }

    /// Every stored value, whatever its type.
    pub fn raw_values(&self) -> impl Iterator<Item = i64> {
        let of_characters = self.characters.iter().flat_map(|(_, character)| {
            let beliefs = character.beliefs.values().map(|belief| &belief.value);
            let carried = character.carried.iter().flat_map(|rumor| rumor.arguments.iter());
            let facts = character.values.values().chain(character.ties.values());
            facts.chain(beliefs).chain(carried.map(|argument| &argument.raw))
        });
        let of_places = self.places.iter().flat_map(|place| {
            let told = place.exchanges.iter().flat_map(|exchange| &exchange.rumor);
            let rumors = place.rumors.iter().chain(told).flat_map(|rumor| rumor.arguments.iter());
            let rolls = place.exchanges.iter().flat_map(|exchange| &exchange.rolls);
            place.values.values().chain(rumors.chain(rolls).map(|argument| &argument.raw))
        });
        let orphaned = self.orphans.rumors.iter().flat_map(|(_, rumor)| rumor.arguments.iter());
        let defaults = self.orphans.meanings.iter().filter_map(|meaning| match &meaning.shape {
            Shape::Fact(fact) => Some(&fact.default),
            _ => None,
        });
        self.globals
            .values()
            .chain(self.promised.values())
            .chain(of_characters)
            .chain(of_places)
            .chain(orphaned.map(|argument| &argument.raw))
            .chain(defaults)
            .copied()
    }
}
