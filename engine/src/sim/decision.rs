//! Whom to approach, and with what. Every receiver is a lane.

use std::cmp::Ordering;

use rand::Rng;

use super::coverage::Coverage;
use super::intents::Intents;
use super::survey::Survey;
use super::{Sim, milliseconds};
use crate::chance::{Purpose, generator};
use crate::eval::Situation;
use crate::graph::Slot;
use crate::pack::Setting;
use crate::rules::Symbol;
use crate::state::{CharacterId, RumorId};

/// An exchange that could be started.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plan {
    pub initiator: CharacterId,
    pub receiver: CharacterId,
    pub interaction: Symbol,
    pub intent: Symbol,
    pub about: CharacterId,
    pub rumor: RumorId,
    pub score: i64,
}

/// The lanes of one decision, kept so that the next allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Deliberation {
    receivers: Vec<CharacterId>,
    /// Whether each receiver can be approached.
    free: Vec<bool>,
    pub intents: Intents,
    survey: Survey,
    pub coverage: Option<Coverage>,
}

impl Deliberation {
    /// The plan in one lane of the last survey.
    #[inline]
    fn plan(&self, initiator: CharacterId, interaction: Symbol, lane: usize) -> Plan {
        Plan {
            initiator,
            receiver: self.receivers[lane],
            interaction,
            intent: Symbol::from_raw(self.intents.drawn[lane]),
            about: CharacterId::from_raw(self.survey.abouts.get(lane).copied().unwrap_or(0)),
            rumor: RumorId::from_raw(self.survey.rumors.get(lane).copied().unwrap_or(0)),
            score: self.survey.scores[lane],
        }
    }
}

impl Sim<'_> {
    pub(super) fn act_on_desire(&mut self, me: CharacterId) {
        if self.state.character(me).is_none_or(|character| character.exchange.is_some()) {
            return;
        }
        let mut situation = Situation::between(self.state, me, CharacterId::NOBODY);
        self.reseed(&mut situation, Purpose::Cycle);
        match self.decide(me, situation.seed) {
            Some(plan) => {
                self.note_start(plan, Some(situation.seed));
                self.start_exchange(plan);
            }
            None => {
                let until = self.state.clock.talk
                    + milliseconds(self.setting(&situation, Setting::WaitTime));
                if let Some(character) = self.state.character_mut(me) {
                    character.waits_until = until;
                }
            }
        }
    }

    /// Equation 4.10: the best interaction over all free receivers, with ties drawn by chance.
    pub fn decide(&mut self, me: CharacterId, seed: u64) -> Option<Plan> {
        self.decide_watched(me, seed, None)
    }

    /// Shows `watch` every plan that is open.
    pub fn decide_watched(
        &mut self,
        me: CharacterId,
        seed: u64,
        mut watch: Option<&mut dyn FnMut(Plan)>,
    ) -> Option<Plan> {
        let mut situation = Situation::between(self.state, me, CharacterId::NOBODY);
        situation.seed = seed;
        self.state.lay_table(self.rules, situation.place());
        let (state, lanes) = (&*self.state, &mut *self.deliberation);
        let place = state.place(situation.place())?;
        lanes.receivers.clone_from(&place.cast);
        lanes.free.clear();
        let is_free = |&id: &CharacterId| {
            id != me && state.character(id).is_some_and(|it| it.exchange.is_none())
        };
        lanes.free.extend(place.cast.iter().map(is_free));
        if !lanes.free.contains(&true) {
            return None;
        }

        let (mut session, mut generator) =
            (self.evaluator.open(self.rules, state, &situation), generator(seed));
        session.over_cast(Slot::YOU);
        lanes.intents.draw(self.rules, &lanes.free, &mut session, &mut generator);
        session.play(self.rules.decision_tape());
        if let Some(coverage) = &mut lanes.coverage {
            for influence in self.rules.influences.values() {
                coverage.note(self.rules, influence, &lanes.free, &mut session);
            }
        }
        let (mut best, mut ties): (Option<Plan>, u32) = (None, 0);
        let is_watched = watch.is_some() || lanes.coverage.is_some();
        for interaction in self.rules.interactions.values() {
            let to_beat = best.map(|best| best.score).filter(|_| !is_watched);
            let is_open = lanes.survey.take(
                &lanes.free,
                interaction,
                &place.rumors,
                to_beat,
                &mut session,
                &mut generator,
            );
            state.meter.spend(lanes.free.len());
            if session.halts() {
                if watch.is_none() {
                    self.cascade.enter(interaction.symbol);
                }
                return None;
            }
            if !is_open {
                continue;
            }
            if let Some(coverage) = &mut lanes.coverage {
                session.bind(Slot::THIS, interaction.symbol.raw());
                coverage.note(self.rules, &interaction.initiator, &lanes.survey.open, &mut session);
            }
            if let Some(watch) = &mut watch {
                lanes
                    .survey
                    .open_lanes()
                    .for_each(|lane| watch(lanes.plan(me, interaction.symbol, lane)));
            }
            let top = lanes.survey.top_score();
            match best.map(|best| top.cmp(&best.score)) {
                Some(Ordering::Less) => continue,
                Some(Ordering::Equal) => {}
                _ => ties = 0,
            }
            for lane in lanes.survey.open_lanes().filter(|&lane| lanes.survey.scores[lane] == top) {
                ties += 1;
                if generator.random_range(0..ties) == 0 {
                    best = Some(lanes.plan(me, interaction.symbol, lane));
                }
            }
        }
        best
    }
}
