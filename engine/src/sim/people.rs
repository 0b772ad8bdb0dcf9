//! Characters come into being, move and die.

use std::sync::Arc;

use super::Sim;
use crate::chance::{Dice, mix};
use crate::eval::Situation;
use crate::event::{Breach, What};
use crate::pack::{FactKind, stable_hash};
use crate::rules::Symbol;
use crate::state::{Cell, Character, CharacterId, Place, PlaceId, Write};

impl Sim<'_> {
    /// The key must be free. The place is live.
    pub fn add_place(&mut self, key: &str, name: &str) -> PlaceId {
        let (key, dice): (Arc<str>, _) =
            (key.into(), Dice::new(mix(self.state.seed, [stable_hash(&["place", key])])));
        self.state.places.push(Place::new(key.clone(), name.into(), dice));
        let id = PlaceId::from_bits(self.state.places.len() as u32);
        self.state.index.places.insert(key, id);
        self.state.live.insert(id);
        id
    }

    pub fn connect(&mut self, a: PlaceId, b: PlaceId) {
        for (from, to) in [(a, b), (b, a)] {
            if let Some(place) = self.state.place_mut(from).filter(|_| a != b) {
                place.roads.insert(to);
            }
        }
    }

    /// The key must be free, and the roster have room.
    pub fn add_character(&mut self, key: &str, name: &str) -> CharacterId {
        let (key, idle_since): (Arc<str>, _) = (key.into(), self.state.clock.now());
        let character =
            Character { key: key.clone(), name: name.into(), idle_since, ..Character::default() };
        let id = self.state.characters.insert(character);
        self.state.index.characters.insert(key, id);
        id
    }

    /// Rolls what was not set. The rolls follow from the seed and the key, whoever else was made.
    pub fn roll(&mut self, who: CharacterId, was_set: impl Fn(Symbol) -> bool) {
        let Some(character) = self.state.character(who) else { return };
        let (rules, seed) =
            (self.rules, mix(self.state.seed, [stable_hash(&["character", &character.key])]));
        let mut situation = Situation::between(self.state, who, CharacterId::NOBODY);
        (situation.seed, situation.is_seed_personal) = (seed, true);
        for &(symbol, formula) in rules.rolls.iter().filter(|(symbol, _)| !was_set(*symbol)) {
            let is_blank = |kind| kind == FactKind::Trait && self.state.player == Some(who);
            if let Some(fact) = rules.fact(symbol).filter(|fact| !is_blank(fact.kind)) {
                let value = self.value(&situation, formula);
                self.state.write(
                    rules,
                    fact,
                    Cell::new(fact, &[who.raw()]),
                    value,
                    Write::default(),
                );
            }
        }
    }

    /// Runs a built-in event's triggers, and all that follows from them.
    pub fn announce_now(&mut self, event: Symbol, arguments: &[i64]) {
        self.raise(event, arguments);
        self.settle(self.place_of_event(event, arguments));
    }

    /// The place must have room. The triggers of `departed` and `arrived` are queued.
    pub fn relocate(&mut self, who: CharacterId, to: PlaceId) {
        let (builtin, from) = (&self.rules.builtin, self.state.place_of(who));
        if from == to {
            return;
        }
        if from != PlaceId::NOWHERE {
            if self.state.own(self.rules, builtin.leads_party, who) != 0 {
                self.take_rumors_along(who, from);
            }
            self.leave(who);
            self.raise(builtin.departed, &[who.raw(), from.raw()]);
        }
        let now = self.state.clock.now();
        if let Some(place) = self.state.place_mut(to) {
            place.cast.push(who);
            place.table = None;
            if let Some(character) = self.state.character_mut(who) {
                (character.place, character.idle_since) = (to, now);
            }
            self.leave_rumors(who, to);
            self.raise(builtin.arrived, &[who.raw(), to.raw()]);
        }
    }

    /// Takes someone out of their place, with no event but for a broken exchange.
    pub fn leave(&mut self, who: CharacterId) {
        if let Some(exchange) = self.state.character(who).and_then(|character| character.exchange) {
            self.break_off(exchange, Breach::Left);
        }
        let from =
            self.state.character_mut(who).map(|character| std::mem::take(&mut character.place));
        if let Some(place) = from.and_then(|from| self.state.place_mut(from)) {
            place.cast.retain(|&member| member != who);
            place.table = None;
        }
    }

    pub(super) fn move_by_effect(&mut self, who: CharacterId, to: PlaceId) {
        let from = self.state.place_of(who);
        let Some(character) = self.state.who(who).filter(|_| from != to) else { return };
        self.state.meter.spend(self.state.cast(from).len());
        match self.state.check_room(self.rules, to, 1) {
            Ok(()) => {
                self.tell_game(to, What::Moved { character, from: self.state.whereabouts(from) });
                self.relocate(who, to);
            }
            Err(error) => self.report_overrun(to, error.to_string(), &[self.cascade.running()]),
        }
    }

    pub fn kill(&mut self, who: CharacterId) {
        self.announce_now(self.rules.builtin.dying, &[who.raw()]);
        self.leave(who);
        self.state.erase(who);
    }

    pub fn set_live(&mut self, id: PlaceId, is_live: bool) {
        let (now, Some(place)) = (self.state.clock.now(), self.state.place_mut(id)) else { return };
        let (cast, exchanges): (_, Vec<_>) =
            (place.cast.clone(), place.exchanges.iter().map(|it| it.id).collect());
        if !is_live {
            place.table = None;
            self.state.live.remove(&id);
            exchanges.into_iter().for_each(|exchange| self.break_off(exchange, Breach::Dormant));
        } else if self.state.live.insert(id) {
            // Time spent dormant was not spent idle.
            for who in cast {
                if let Some(character) = self.state.character_mut(who) {
                    character.idle_since = now;
                }
            }
        }
    }
}
