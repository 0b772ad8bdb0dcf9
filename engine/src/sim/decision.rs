//! Whom to approach, and with what. Every receiver is a lane.

use std::cmp::Ordering;

use rand::Rng;

use super::coverage::Coverage;
use super::{Sim, milliseconds};
use crate::chance::{Generator, Purpose, generator, happens};
use crate::eval::{Session, Situation};
use crate::graph::{NodeId, Slot};
use crate::number::ONE;
use crate::pack::Setting;
use crate::rules::{Choice, Interaction, Rules, Symbol};
use crate::state::{CharacterId, Rumor, RumorId};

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
    pub receivers: Vec<CharacterId>,
    /// Whether each receiver can be approached.
    pub free: Vec<bool>,
    pub intents: Vec<i64>,
    /// The rest are for the interaction that was surveyed last.
    pub open: Vec<bool>,
    /// Empty if it has no such choice.
    abouts: Vec<i64>,
    rumors: Vec<i64>,
    pub scores: Vec<i64>,
    pub coverage: Option<Coverage>,
    tests: Vec<i64>,
    ranks: Vec<(i64, u32)>,
    candidates: Vec<i64>,
    /// By process, then by intent, then by lane.
    strengths: [Vec<i64>; 2],
    weights: Vec<f64>,
}

impl Deliberation {
    /// Equations 4.4 to 4.9: draws the process, then the intent, for each free receiver.
    pub fn draw_intents(
        &mut self,
        rules: &Rules,
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) {
        let lanes = self.free.len();
        self.read_strengths(rules, session);
        self.intents.clear();
        self.intents.resize(lanes, 0);
        for lane in 0..lanes {
            if self.free[lane] && !rules.intents.is_empty() {
                self.weigh_intents(lane, happens(generator, self.tests[lane]));
                let drawn = rules.intents.get_index(draw(generator, &self.weights));
                self.intents[lane] = drawn.map_or(0, |(symbol, _)| symbol.raw());
            }
        }
        session.bind_each(Slot::INTENT, &self.intents);
    }

    /// How likely each intent is to be drawn, in a session with no lanes.
    pub fn intent_chances(&mut self, rules: &Rules, session: &mut Session<'_>) -> Vec<f64> {
        self.read_strengths(rules, session);
        let personal = self.tests[0].clamp(0, ONE) as f64 / ONE as f64;
        let (mut chances, even) =
            (vec![0.0; rules.intents.len()], 1.0 / rules.intents.len() as f64);
        for (by_personality, share) in [(true, personal), (false, 1.0 - personal)] {
            self.weigh_intents(0, by_personality);
            let total: f64 = self.weights.iter().sum();
            for (chance, weight) in chances.iter_mut().zip(&self.weights) {
                *chance += share * if total > 0.0 { weight / total } else { even };
            }
        }
        chances
    }

    /// Also leaves each lane's chance of going by personality in `tests`, and its temperature in
    /// `scores`.
    fn read_strengths(&mut self, rules: &Rules, session: &mut Session<'_>) {
        self.strengths.iter_mut().for_each(Vec::clear);
        for intent in rules.intents.values() {
            for (strengths, formula) in
                self.strengths.iter_mut().zip([intent.by_personality, intent.by_feelings])
            {
                session.values(formula, &mut self.tests);
                strengths.extend(&self.tests);
            }
        }
        session.values(rules.setting(Setting::PersonalityChance), &mut self.tests);
        session.values(rules.setting(Setting::IntentTemperature), &mut self.scores);
    }

    fn weigh_intents(&mut self, lane: usize, by_personality: bool) {
        let lanes = self.tests.len();
        let strengths =
            self.strengths[usize::from(!by_personality)].iter().skip(lane).step_by(lanes);
        self.weights.clear();
        if by_personality {
            let strongest = strengths.clone().copied().max().unwrap_or(0) as f64;
            let temperature = self.scores[lane].max(1) as f64;
            self.weights.extend(
                strengths.map(|&strength| libm::exp((strength as f64 - strongest) / temperature)),
            );
        } else {
            self.weights.extend(strengths.map(|&strength| strength.max(0) as f64 / ONE as f64));
        }
    }

    /// Works out, for every free receiver, whether an interaction is open and what it scores.
    /// False means that it is open with none, or scores below `to_beat` with all.
    pub fn survey(
        &mut self,
        interaction: &Interaction,
        local: &[Rumor],
        to_beat: Option<i64>,
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) -> bool {
        self.open.clone_from(&self.free);
        self.abouts.clear();
        self.rumors.clear();
        if !self.narrow(interaction.possible, session) {
            return false;
        }
        for (slot, choice) in [(Slot::ABOUT, &interaction.about), (Slot::RUMOR, &interaction.rumor)]
        {
            let Some(choice) = choice else { continue };
            self.candidates.clear();
            session.candidates(choice, local, &mut self.candidates);
            if interaction.rumor.is_some() && slot == Slot::ABOUT {
                session.bind(Slot::RUMOR, 0);
            }
            self.choose(slot, choice, session, generator);
            if !self.open.contains(&true) {
                return false;
            }
        }
        let is_open = interaction.allowed == interaction.possible
            || self.narrow(interaction.allowed, session);
        let total = interaction.initiator.total;
        if is_open && to_beat.is_none_or(|score| session.may_reach(total, score)) {
            session.values(total, &mut self.scores);
            return true;
        }
        false
    }

    /// Closes the lanes in which a condition fails, and says whether any stay open.
    fn narrow(&mut self, condition: NodeId, session: &mut Session<'_>) -> bool {
        if condition == NodeId::TRUE {
            return true;
        }
        session.values(condition, &mut self.tests);
        self.open.iter_mut().zip(&self.tests).for_each(|(open, &holds)| *open &= holds != 0);
        self.open.contains(&true)
    }

    /// Gives each lane its best candidate, and closes those that have none.
    fn choose(
        &mut self,
        slot: Slot,
        choice: &Choice,
        session: &mut Session<'_>,
        generator: &mut Generator,
    ) {
        let picks = if slot == Slot::ABOUT { &mut self.abouts } else { &mut self.rumors };
        picks.resize(self.open.len(), 0);
        self.ranks.clear();
        self.ranks.resize(picks.len(), (i64::MIN, 0));
        for &candidate in &self.candidates {
            if session.halts() {
                break;
            }
            session.bind(slot, candidate);
            if !session.holds_anywhere(choice.viable) {
                continue;
            }
            session.values(choice.viable, &mut self.tests);
            session.values(choice.best, &mut self.scores);
            let luck = generator.random();
            for (lane, (pick, rank)) in picks.iter_mut().zip(&mut self.ranks).enumerate() {
                if self.tests[lane] != 0 && (self.scores[lane], luck) >= *rank {
                    (*pick, *rank) = (candidate, (self.scores[lane], luck));
                }
            }
        }
        self.open.iter_mut().zip(&*picks).for_each(|(open, &pick)| *open &= pick != 0);
        session.bind_each(slot, picks);
    }

    fn open_lanes(&self) -> impl Iterator<Item = usize> {
        self.open.iter().enumerate().filter_map(|(lane, is_open)| is_open.then_some(lane))
    }

    fn top_score(&self) -> i64 {
        let lanes = self.scores.iter().zip(&self.open);
        lanes.fold(i64::MIN, |top, (&score, &is_open)| {
            top.max(if is_open { score } else { i64::MIN })
        })
    }

    /// The plan in one lane of the last survey.
    #[inline]
    pub fn plan(&self, initiator: CharacterId, interaction: Symbol, lane: usize) -> Plan {
        Plan {
            initiator,
            receiver: self.receivers[lane],
            interaction,
            intent: Symbol::from_raw(self.intents[lane]),
            about: CharacterId::from_raw(self.abouts.get(lane).copied().unwrap_or(0)),
            rumor: RumorId::from_raw(self.rumors.get(lane).copied().unwrap_or(0)),
            score: self.scores[lane],
        }
    }
}

/// An index, in proportion to its weight; where all are 0, evenly.
fn draw(generator: &mut Generator, weights: &[f64]) -> usize {
    let mut left = generator.random::<f64>() * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or_else(|| generator.random_range(0..weights.len()))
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
        lanes.draw_intents(self.rules, &mut session, &mut generator);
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
            let is_open =
                lanes.survey(interaction, &place.rumors, to_beat, &mut session, &mut generator);
            state.meter.spend(lanes.free.len());
            if session.halts() {
                self.cascade.enter(interaction.symbol);
                return None;
            }
            if !is_open {
                continue;
            }
            if let Some(coverage) = &mut lanes.coverage {
                session.bind(Slot::THIS, interaction.symbol.raw());
                coverage.note(self.rules, &interaction.initiator, &lanes.open, &mut session);
            }
            if let Some(watch) = &mut watch {
                lanes.open_lanes().for_each(|lane| watch(lanes.plan(me, interaction.symbol, lane)));
            }
            let top = lanes.top_score();
            match best.map(|best| top.cmp(&best.score)) {
                Some(Ordering::Less) => continue,
                Some(Ordering::Equal) => {}
                _ => ties = 0,
            }
            for lane in lanes.open_lanes().filter(|&lane| lanes.scores[lane] == top) {
                ties += 1;
                if generator.random_range(0..ties) == 0 {
                    best = Some(lanes.plan(me, interaction.symbol, lane));
                }
            }
        }
        best
    }
}
