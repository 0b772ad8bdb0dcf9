//! What a game can ask. No question changes what happens afterwards.

use std::sync::Arc;

use serde::Serialize;

use super::World;
use crate::eval::Situation;
use crate::event::RumorView;
use crate::pack::{Outcome, Space};
use crate::state::{CharacterId, PlaceId, Record};
use crate::{Error, Number, Value, Who};

/// An exchange that ran to its end. A party who has died since is `None`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Remembered {
    pub ago_ms: i64,
    pub initiator: Option<Who>,
    pub receiver: Option<Who>,
    pub about: Option<Who>,
    pub interaction: Arc<str>,
    pub intent: Arc<str>,
    pub outcome: Outcome,
}

impl World {
    /// What an influence comes to for `me`, toward `you`: a price, a willingness to enlist.
    pub fn influence(
        &mut self,
        name: &str,
        me: CharacterId,
        you: CharacterId,
    ) -> Result<Number, Error> {
        let value = self.evaluate(name, Some(me), Some(you))?;
        value.as_number().ok_or_else(|| Error::NotAnInfluence(name.into()))
    }

    /// Any named influence, condition, formula or constant, or the text of a phrase.
    pub fn evaluate(
        &mut self,
        name: &str,
        me: Option<CharacterId>,
        you: Option<CharacterId>,
    ) -> Result<Value, Error> {
        let symbol = self.rules.names.find(Space::Bare, name)?;
        let situation = self.situation(me, you)?;
        let mut sim = self.sim();
        let rules = sim.rules;
        if let Some(lines) = rules.phrases.get(&symbol) {
            let text = sim.render_phrase(lines, &situation);
            return sim.unless_cut(Value::Text(text.into()));
        }
        let influence =
            rules.influences.get(&symbol).map(|score| (crate::pack::Type::Number, score.total));
        let Some((ty, formula)) = influence.or(rules.formulas.get(&symbol).copied()) else {
            return self.get(name, crate::Of::World);
        };
        let raw = sim.value(&situation, formula);
        sim.unless_cut(sim.state.describe(rules, ty, raw))
    }

    /// The emotions that someone feels now, strongest first.
    pub fn emotions(&self, who: CharacterId) -> Result<Vec<(Arc<str>, Number)>, Error> {
        let (character, now) = (self.alive(who)?, self.state.clock.now());
        let all = self.rules.emotions.keys().map(|&emotion| {
            (
                self.rules.names.label(emotion).clone(),
                Number::from_raw(character.intensity(emotion, now)),
            )
        });
        let mut felt: Vec<_> = all.filter(|(_, intensity)| *intensity > Number::ZERO).collect();
        felt.sort_by_key(|(_, intensity)| std::cmp::Reverse(*intensity));
        Ok(felt)
    }

    /// The goals that someone holds. The one being pursued is the fact `intention`.
    pub fn goals(&self, who: CharacterId) -> Result<Vec<Arc<str>>, Error> {
        self.alive(who)?;
        let held =
            self.rules.goals.keys().filter(|&&goal| self.state.own(&self.rules, goal, who) != 0);
        Ok(held.map(|&goal| self.rules.names.label(goal).clone()).collect())
    }

    /// Everyone toward whom someone holds a value.
    pub fn acquaintances(&self, who: CharacterId) -> Result<Vec<CharacterId>, Error> {
        Ok(self.alive(who)?.acquaintances.keys().copied().collect())
    }

    /// The exchanges that someone last took part in, latest first.
    pub fn memories(&self, who: CharacterId) -> Result<Vec<Remembered>, Error> {
        Ok(self.remembered(self.alive(who)?.exchanges.iter()))
    }

    /// The exchanges that someone found memorable, latest first.
    pub fn memorable(&self, who: CharacterId) -> Result<Vec<Remembered>, Error> {
        Ok(self.remembered(self.alive(who)?.memorable.iter().map(|(record, _)| record)))
    }

    /// The social facts of a place: its last exchanges, latest first.
    pub fn record(&self, place: PlaceId) -> Result<Vec<Remembered>, Error> {
        Ok(self.remembered(self.known_place(place)?.record.iter()))
    }

    pub fn rumors(&mut self, place: PlaceId) -> Result<Vec<RumorView>, Error> {
        let (rumors, mut sim) = (self.known_place(place)?.rumors.clone(), self.sim());
        let views = rumors.iter().map(|rumor| sim.view_rumor(rumor, place)).collect();
        sim.unless_cut(views)
    }

    pub(crate) fn situation(
        &self,
        me: Option<CharacterId>,
        you: Option<CharacterId>,
    ) -> Result<Situation, Error> {
        me.into_iter().chain(you).try_for_each(|id| self.alive(id).map(drop))?;
        let [me, you] = [me, you].map(|id| id.unwrap_or(CharacterId::NOBODY));
        let mut situation = Situation::between(&self.state, me, you);
        situation.seed = crate::chance::mix(
            self.state.seed,
            [me.raw(), you.raw(), self.state.clock.now()].map(|key| key as u64),
        );
        Ok(situation)
    }

    fn remembered<'r>(&self, records: impl Iterator<Item = &'r Record>) -> Vec<Remembered> {
        let in_force =
            records.filter(|record| self.rules.interactions.contains_key(&record.interaction));
        let described = in_force.map(|record| Remembered {
            ago_ms: self.state.clock.now().saturating_sub(record.at),
            initiator: self.state.who(record.initiator),
            receiver: self.state.who(record.receiver),
            about: self.state.who(record.about),
            interaction: self.rules.names.label(record.interaction).clone(),
            intent: self.rules.intent_label(record.intent),
            outcome: record.outcome,
        });
        described.collect()
    }
}
