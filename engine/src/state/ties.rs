//! Who knows whom. Each character keeps only so many acquaintances, and forgets the faintest.

use std::collections::BTreeMap;

use super::cell::store;
use super::{CharacterId, Of, State, Write};
use crate::pack::{FactKind, Scope, Setting};
use crate::rules::{Fact, Rules, Symbol};

/// How many of `count` to forget, once there are more than `cap`. Going an eighth below the cap
/// spreads the cost of finding the faintest.
pub(super) fn surplus(count: usize, cap: usize) -> usize {
    if count > cap { count - cap + cap / 8 } else { 0 }
}

impl State {
    pub(super) fn write_tie(
        &mut self,
        rules: &Rules,
        fact: &Fact,
        (from, to): (CharacterId, CharacterId),
        value: Option<i64>,
        is_pinned: bool,
    ) {
        self.mirror(fact, from, Some(to), value.unwrap_or(fact.default));
        let Some(character) = self.character_mut(from) else { return };
        store(&mut character.ties, (fact.symbol, to), value);
        if value.is_none() {
            return;
        }
        let known = character.acquaintances.len();
        *character.acquaintances.entry(to).or_default() |= is_pinned;
        if character.acquaintances.len() > known {
            if let Some(other) = self.character_mut(to) {
                other.known_by.insert(from);
            }
            if known >= rules.cap(Setting::MaxAcquaintances) {
                self.forget_faintest(rules, from, to);
            }
        }
    }

    /// Spares those present, those just met, relations, and whatever the game or a scene set.
    fn forget_faintest(&mut self, rules: &Rules, who: CharacterId, just_met: CharacterId) {
        let Some(character) = self.character(who) else { return };
        self.meter.spend(4 * (character.acquaintances.len() + character.ties.len()));
        let unpinned = character.acquaintances.iter().filter(|(_, is_pinned)| !**is_pinned);
        let mut strengths: BTreeMap<_, i64> = unpinned.map(|(&other, _)| (other, 0)).collect();
        let surplus = surplus(strengths.len(), rules.cap(Setting::MaxAcquaintances));
        if surplus == 0 {
            return;
        }
        for (&(fact, other), &value) in &character.ties {
            // What belongs to a missing mod may be a relation.
            match rules.fact(fact).filter(|fact| fact.kind != FactKind::Relation) {
                Some(fact) => {
                    _ = strengths.entry(other).and_modify(|sum| *sum += fact.strength(value))
                }
                None => _ = strengths.remove(&other),
            }
        }
        let is_present = |other| {
            self.place(character.place).is_some() && self.place_of(other) == character.place
        };
        strengths.retain(|&other, _| other != just_met && !is_present(other));
        let mut faintest: Vec<_> =
            strengths.into_iter().map(|(other, strength)| (strength, other)).collect();
        faintest.sort_unstable();
        for (_, other) in faintest.into_iter().take(surplus) {
            self.forget(rules, who, other);
        }
    }

    fn forget(&mut self, rules: &Rules, who: CharacterId, other: CharacterId) {
        self.meter.spend(rules.facts.len());
        for fact in
            rules.facts().filter(|fact| matches!(fact.scope, Scope::Directed | Scope::Mutual))
        {
            if self.holds_tie(who, fact.symbol, other) {
                let cell = super::Cell::new(fact, &[who.raw(), other.raw()]);
                self.write(rules, fact, cell, fact.default, Write::default());
            }
        }
        if let Some(character) = self.character_mut(who) {
            character.acquaintances.remove(&other);
        }
        let Some(forgotten) = self.character_mut(other) else { return };
        forgotten.known_by.remove(&who);
        if !forgotten.acquaintances.contains_key(&who) {
            self.drop_pair(who, other);
        }
    }

    fn holds_tie(&self, who: CharacterId, fact: Symbol, other: CharacterId) -> bool {
        self.character(who).is_some_and(|character| character.ties.contains_key(&(fact, other)))
    }

    fn drop_pair(&mut self, a: CharacterId, b: CharacterId) {
        self.drop_cells(Of::Pair(a, b));
        self.drop_cells(Of::Pair(b, a));
    }

    /// Removes a character who is in no place, with every tie to, from and rumor about them.
    pub fn erase(&mut self, id: CharacterId) {
        let Some(dead) = self.characters.remove(id) else { return };
        self.index.characters.remove(&dead.key);
        self.player.take_if(|player| *player == id);
        self.drop_cells(Of::Character(id));
        // A promise can be about two who are not yet acquainted.
        self.promised.retain(|cell, _| cell.of.characters().all(|subject| subject != id));
        for &place in &dead.talked_of_in {
            if let Some(place) = self.place_mut(place) {
                place.rumors.retain(|rumor| rumor.characters().all(|subject| subject != id));
            }
        }
        for &other in dead.acquaintances.keys().chain(&dead.known_by) {
            self.drop_pair(id, other);
            if let Some(survivor) = self.character_mut(other) {
                survivor.known_by.remove(&id);
                if survivor.acquaintances.remove(&id).is_some() {
                    survivor.ties.retain(|&(_, toward), _| toward != id);
                }
            }
        }
    }
}
