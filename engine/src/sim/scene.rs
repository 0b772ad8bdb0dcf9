//! Sets up a scene.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::Sim;
use crate::Error;
use crate::pack::Scope;
use crate::rules::{Scene, SceneValue, Symbol};
use crate::state::{Cell, CharacterId, PlaceId, Write};

/// A scene's arrivals may take the work of this many ticks.
const TICKS_TO_SET_UP: usize = 10;

impl<'w> Sim<'w> {
    /// Does nothing for a scene that is set up already.
    pub fn set_up(&mut self, scene: Symbol) -> Result<(), Error> {
        let scenes = self.rules.with_includes(scene, self.state.scenes.clone());
        self.check_scenes_fit(&scenes)?;
        self.state.scenes.extend(scenes.keys());
        let (mut places, mut born, mut arrivals) = (Vec::new(), Vec::new(), IndexMap::new());
        for written in scenes.values().flat_map(|scene| &scene.places) {
            let place = self.state.find_place(&written.id).unwrap_or_else(|| {
                places.push(self.add_place(&written.id, &written.name));
                PlaceId::from_bits(self.state.places.len() as u32)
            });
            for member in &written.cast {
                let who = self.state.find_character(&member.id).unwrap_or_else(|| {
                    let who = self.add_character(&member.id, &member.name);
                    born.push(who);
                    who
                });
                arrivals.insert(who, place);
            }
        }
        for (a, b) in scenes.values().flat_map(|scene| &scene.roads) {
            if let Some((a, b)) = self.state.find_place(a).zip(self.state.find_place(b)) {
                self.connect(a, b);
            }
        }

        let set = self.set_facts(scenes.values().copied());
        self.allow_work();
        self.state.meter.multiply_limit(TICKS_TO_SET_UP);
        for &who in &born {
            self.roll(who, |fact| set.contains(&(who, fact)));
        }
        let builtin = &self.rules.builtin;
        for &who in &born {
            self.announce_now(builtin.spawned, &[who.raw()]);
        }
        for (&who, &place) in &arrivals {
            // Triggers may have brought others in since the room was counted.
            if self.state.check_room(self.rules, place, 1).is_ok() {
                self.relocate(who, place);
                self.settle(place);
            }
        }
        for place in places {
            self.announce_now(builtin.started, &[place.raw()]);
        }
        arrivals.into_keys().for_each(|who| self.review_goals_of(who));
        Ok(())
    }

    fn check_scenes_fit(&self, scenes: &IndexMap<Symbol, &Scene>) -> Result<(), Error> {
        let casts = Scene::casts(scenes.values().copied());
        for (&place, cast) in &casts {
            let present =
                self.state.find_place(place).map_or(0, |place| self.state.cast(place).len());
            self.rules.check_cast(place, present + cast.len())?;
        }
        self.state.check_population(casts.values().map(IndexSet::len).sum(), casts.len())
    }

    /// Writes the scenes' values, oldest first. Gives those of single characters.
    fn set_facts(
        &mut self,
        scenes: impl Iterator<Item = &'w Scene>,
    ) -> BTreeSet<(CharacterId, Symbol)> {
        let (rules, now) = (self.rules, self.state.clock.now());
        let (mut facts, mut ids) = (Vec::new(), Vec::new());
        for scene in scenes {
            facts.extend(scene.facts.iter().map(|fact| (ids.len(), fact)));
            ids.extend(scene.ids.iter().map(|id| {
                (
                    self.state.find_character(id).map_or(0, CharacterId::raw),
                    self.state.find_place(id).map_or(0, PlaceId::raw),
                )
            }));
        }
        facts.sort_by_key(|(_, fact)| Reverse(fact.ago_ms));

        let mut set = BTreeSet::new();
        for (first, written) in facts {
            let Some(fact) = rules.fact(written.fact) else { continue };
            let id = |at: u32| ids.get(first + at as usize).copied().unwrap_or_default();
            let subjects = written
                .subjects
                .map(|at| if fact.scope == Scope::Local { id(at).1 } else { id(at).0 });
            let value = match written.value {
                SceneValue::Raw(raw) => raw,
                SceneValue::Character(at) => id(at).0,
                SceneValue::Place(at) => id(at).1,
            };
            let (cell, at) = (Cell::new(fact, &subjects), now - written.ago_ms);
            let how = Write { lasts_ms: None, is_pinned: true, at: Some(at) };
            self.state.clock.start = self.state.clock.start.min(at);
            self.state.expire(rules, at);
            match written.believer {
                Some(believer) => self.state.believe(
                    rules,
                    CharacterId::from_raw(id(believer).0),
                    fact,
                    cell,
                    value,
                    how,
                ),
                None => self.state.write(rules, fact, cell, value, how),
            }
            if fact.scope == Scope::Own && written.believer.is_none() {
                set.insert((CharacterId::from_raw(subjects[0]), fact.symbol));
            }
        }
        self.state.expire(rules, now);
        set
    }
}
