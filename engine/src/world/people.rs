//! Characters and places.

use super::World;
use super::facts::{check_length, writable};
use crate::pack::Space;
use crate::state::{Cell, CharacterId, PlaceId, Write};
use crate::{Error, Input, Where, Who};

/// A character to be made.
#[derive(Debug, Clone, Default)]
pub struct Newcomer<'a> {
    /// The game's own id for them.
    pub key: &'a str,
    pub name: &'a str,
    /// The player acts only through the game, and starts with every trait at 0.
    pub is_player: bool,
    /// Set before the rest are rolled, so that rolls can lean on them.
    pub facts: Vec<(&'a str, Input<'a>)>,
    pub place: Option<PlaceId>,
}

impl<'a> Newcomer<'a> {
    pub fn new(key: &'a str, name: &'a str) -> Self {
        Self { key, name, ..Self::default() }
    }

    pub fn with(mut self, fact: &'a str, value: impl Into<Input<'a>>) -> Self {
        self.facts.push((fact, value.into()));
        self
    }

    pub fn at(self, place: PlaceId) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn as_player(self) -> Self {
        Self { is_player: true, ..self }
    }
}

impl World {
    /// Makes a character. Its rolls follow from the world's seed and its key.
    pub fn spawn(&mut self, newcomer: &Newcomer<'_>) -> Result<CharacterId, Error> {
        let Newcomer { key, name, is_player, ref facts, place } = *newcomer;
        [key, name].into_iter().try_for_each(check_length)?;
        if self.find(key).is_some() {
            return Err(Error::DuplicateId(key.into()));
        }
        if is_player && self.state.player.is_some() {
            return Err(Error::SecondPlayer);
        }
        self.state.check_population(1, 0)?;
        self.check_destination(place)?;
        let rules = self.rules.clone();
        let mut checked = Vec::new();
        for &(label, input) in facts {
            let fact = writable(&rules, Space::Own, label)?;
            checked.push((fact, self.checked(label, fact.ty, Some(fact.range), input)?));
        }

        self.act(|sim| {
            sim.state.sweep_texts();
            let id = sim.add_character(key, name);
            if is_player {
                sim.state.player = Some(id);
            }
            for &(fact, value) in &checked {
                let raw = value.keep(sim.state);
                sim.state.write(&rules, fact, Cell::new(fact, &[id.raw()]), raw, Write::default());
            }
            sim.roll(id, |symbol| checked.iter().any(|(fact, _)| fact.symbol == symbol));
            sim.announce_now(rules.builtin.spawned, &[id.raw()]);
            if let Some(place) =
                place.filter(|&place| sim.state.check_room(&rules, place, 1).is_ok())
            {
                sim.relocate(id, place);
                sim.settle(place);
            }
            sim.review_goals_of(id);
            Ok(id)
        })
    }

    /// Brings back whoever has the newcomer's key, as they were, or else spawns them.
    pub fn recall(&mut self, newcomer: &Newcomer<'_>) -> Result<CharacterId, Error> {
        let Some(id) = self.find(newcomer.key) else { return self.spawn(newcomer) };
        if newcomer.place.is_some() {
            self.move_to(id, newcomer.place)?;
        }
        Ok(id)
    }

    /// Moves a character to a place, or out of all. Their exchange, if any, is broken off.
    pub fn move_to(&mut self, who: CharacterId, place: Option<PlaceId>) -> Result<(), Error> {
        if place != Some(self.alive(who)?.place) {
            self.check_destination(place)?;
        }
        let place = place.unwrap_or_default();
        self.act(|sim| {
            sim.relocate(who, place);
            sim.settle(place);
        });
        Ok(())
    }

    /// Removes a character for good. Their id stays dead, and their key is free again.
    pub fn kill(&mut self, who: CharacterId) -> Result<(), Error> {
        self.alive(who)?;
        self.act(|sim| sim.kill(who));
        Ok(())
    }

    /// Adds a live place.
    pub fn add_place(&mut self, key: &str, name: &str) -> Result<PlaceId, Error> {
        [key, name].into_iter().try_for_each(check_length)?;
        if self.find_place(key).is_some() {
            return Err(Error::DuplicateId(key.into()));
        }
        self.state.check_population(0, 1)?;
        Ok(self.act(|sim| sim.add_place(key, name)))
    }

    /// Joins two places by a road, which makes them near each other.
    pub fn connect(&mut self, a: PlaceId, b: PlaceId) -> Result<(), Error> {
        self.known_place(a).and(self.known_place(b))?;
        self.act(|sim| sim.connect(a, b));
        Ok(())
    }

    /// Only in a live place do people talk and timed triggers run. A dormant one costs nothing.
    pub fn set_live(&mut self, place: PlaceId, is_live: bool) -> Result<(), Error> {
        self.known_place(place)?;
        self.act(|sim| sim.set_live(place, is_live));
        Ok(())
    }

    pub fn is_live(&self, place: PlaceId) -> bool {
        self.state.live.contains(&place)
    }

    /// By the game's own id.
    pub fn find(&self, key: &str) -> Option<CharacterId> {
        self.state.find_character(key)
    }

    /// By the game's own id.
    pub fn find_place(&self, key: &str) -> Option<PlaceId> {
        self.state.find_place(key)
    }

    pub fn player(&self) -> Option<CharacterId> {
        self.state.player
    }

    pub fn who(&self, id: CharacterId) -> Result<Who, Error> {
        self.state.who(id).ok_or(Error::UnknownCharacter)
    }

    /// Where a character is, if anywhere.
    pub fn whereabouts(&self, who: CharacterId) -> Result<Option<Where>, Error> {
        Ok(self.state.whereabouts(self.alive(who)?.place))
    }

    /// Everyone alive.
    pub fn characters(&self) -> impl Iterator<Item = Who> {
        self.state.characters.iter().filter_map(|(id, _)| self.state.who(id))
    }

    pub fn places(&self) -> impl Iterator<Item = Where> {
        self.state.place_ids().filter_map(|id| self.state.whereabouts(id))
    }

    /// Those in a place, in order of arrival.
    pub fn cast(&self, place: PlaceId) -> Result<&[CharacterId], Error> {
        Ok(&self.known_place(place)?.cast)
    }

    /// The places that a road joins to this one.
    pub fn roads(&self, place: PlaceId) -> Result<Vec<PlaceId>, Error> {
        Ok(self.known_place(place)?.roads.iter().copied().collect())
    }

    fn check_destination(&self, place: Option<PlaceId>) -> Result<(), Error> {
        place.map_or(Ok(()), |place| {
            self.known_place(place).and(self.state.check_room(&self.rules, place, 1))
        })
    }
}
