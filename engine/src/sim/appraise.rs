//! From goals and events to an appraisal: chapter 5 of Mate Tomin's *Emotion in Computer Games*.

use strum::VariantArray;

use super::{Sim, milliseconds};
use crate::chance::Purpose;
use crate::eval::Situation;
use crate::event::{Stirring, What};
use crate::number::{ONE, divide};
use crate::pack::{Cause, Level, Setting, Variable};
use crate::rules::{self, Symbol};
use crate::state::{Cell, CharacterId, Felt, Write};
use crate::{Appraisal, Number};

/// What a character has to appraise once the present cascade has run.
#[derive(Debug)]
pub(super) struct Pending {
    likelihoods: Vec<i64>,
    /// Of the events that coincide, the most relevant decides all but the likelihood.
    deciding: Deciding,
}

#[derive(Debug)]
struct Deciding {
    source: Symbol,
    culprit: CharacterId,
    stake: Option<Stake>,
    given: Vec<(Variable, i64)>,
}

#[derive(Debug, Clone, Copy)]
struct Stake {
    goal: Symbol,
    relevance: Level,
    is_met: bool,
    has_remedy: bool,
    prospects: i64,
}

impl Deciding {
    fn relevance(&self) -> Level {
        let given = self.given.iter().rfind(|(variable, _)| *variable == Variable::Relevance);
        given
            .map(|&(_, raw)| Level::nearest(raw))
            .or(self.stake.map(|stake| stake.relevance))
            .unwrap_or(Level::VeryLow)
    }
}

impl Sim<'_> {
    pub(super) fn appraise(
        &mut self,
        appraisal: &rules::Appraisal,
        situation: &Situation,
    ) -> Option<()> {
        let who = self.character(situation, appraisal.who)?;
        self.state.character(who)?;
        let mut stake: Option<Stake> = None;
        for written in &appraisal.stakes {
            let found = (self.value(situation, written.when) != 0)
                .then(|| self.stake(who, written))
                .flatten();
            stake = found
                .filter(|found| stake.is_none_or(|best| found.relevance > best.relevance))
                .or(stake);
        }
        let source = self.cascade.running();
        let mut session = self.open(situation);
        let likelihoods: Vec<_> =
            appraisal.likelihoods.iter().map(|&id| session.value(id).clamp(0, ONE)).collect();
        let given =
            appraisal.given.iter().map(|&(variable, id)| (variable, session.value(id))).collect();
        let deciding = Deciding {
            source,
            culprit: CharacterId::from_raw(session.value(appraisal.culprit)),
            stake,
            given,
        };
        let deciding = self.if_whole(deciding).filter(|it| it.relevance() != Level::VeryLow)?;
        match self.cascade.appraisals.get_mut(&who) {
            Some(pending) => {
                pending.likelihoods.extend(likelihoods);
                if deciding.relevance() > pending.deciding.relevance() {
                    pending.deciding = deciding;
                }
            }
            None => _ = self.cascade.appraisals.insert(who, Pending { likelihoods, deciding }),
        }
        Some(())
    }

    /// `None` if the character does not hold the goal.
    fn stake(&mut self, who: CharacterId, written: &rules::Stake) -> Option<Stake> {
        let goal = self.rules.goals.get(&written.goal)?;
        let situation = Situation::between(self.state, who, CharacterId::NOBODY);
        let mut session = self.open(&situation);
        session.holds(goal.is_at_stake).then(|| Stake {
            goal: written.goal,
            relevance: Level::nearest(session.value(goal.relevance)),
            is_met: written.met.unwrap_or_else(|| session.holds(goal.met)),
            has_remedy: session.holds(goal.remedy),
            prospects: session.value(goal.prospects),
        })
    }

    fn derive_variables(&self, who: CharacterId, pending: &Pending, expectation: i64) -> Appraisal {
        let Pending { likelihoods, deciding } = pending;
        let likelihood = match likelihoods.len() as i64 {
            0 => ONE / 2,
            count => divide(likelihoods.iter().sum(), count * ONE),
        };
        let coping = Level::high_if(deciding.stake.is_some_and(|stake| stake.has_remedy));
        let mut appraisal = Appraisal {
            unexpectedness: Level::high_if(likelihood <= expectation),
            relevance: deciding.relevance(),
            cause: match deciding.culprit {
                CharacterId::NOBODY => Cause::Chance,
                culprit if culprit == who => Cause::Oneself,
                _ => Cause::Other,
            },
            probability: Level::of_probability(likelihood),
            discrepancy: Level::of_probability((likelihood - expectation).abs()),
            conduciveness: Level::high_if(deciding.stake.is_some_and(|stake| stake.is_met)),
            control: coping,
            power: coping,
            adjustment: Level::of_probability(
                deciding.stake.map_or(ONE / 2, |stake| stake.prospects),
            ),
        };
        for &(variable, raw) in &deciding.given {
            match appraisal.level_mut(variable) {
                Some(level) => *level = Level::nearest(raw),
                None => {
                    let named = Cause::VARIANTS
                        .iter()
                        .find(|&&cause| self.rules.builtin.cause(cause) == raw);
                    appraisal.cause = named.copied().unwrap_or(appraisal.cause);
                }
            }
        }
        appraisal
    }

    pub(super) fn feel(&mut self, who: CharacterId, pending: &Pending) -> Option<()> {
        let (rules, now) = (self.rules, self.state.clock.now());
        let mut situation = Situation::between(self.state, who, CharacterId::NOBODY);
        self.reseed(&mut situation, Purpose::Effects);
        let expectation = self.setting(&situation, Setting::Expectation).clamp(0, ONE);
        let appraisal = self.derive_variables(who, pending, expectation);
        self.review_goals_of(who);
        let emotion = rules.appraise(&appraisal).symbol?;

        let Appraisal { relevance, unexpectedness, discrepancy, conduciveness, .. } = appraisal;
        situation
            .set_arguments([relevance, unexpectedness, discrepancy, conduciveness].map(Level::raw));
        let peak = self.setting(&situation, Setting::EmotionIntensity).clamp(0, ONE);
        situation.set_arguments([peak]);
        let lasts_ms = milliseconds(self.setting(&situation, Setting::EmotionTime));
        self.if_whole(())?;

        // A faint stirring must not cut short a stronger one of the same kind.
        let character = self.state.character_mut(who)?;
        if peak >= character.intensity(emotion, now) {
            character.emotions.retain(|felt| felt.emotion != emotion && felt.intensity(now) > 0);
            character.emotions.push(Felt { emotion, peak, since: now, lasts_ms });
            for status in
                rules.emotions.get(&emotion)?.sets.iter().filter_map(|&status| rules.fact(status))
            {
                let how = Write { lasts_ms: Some(lasts_ms), ..Write::default() };
                self.state.write(rules, status, Cell::new(status, &[who.raw()]), 1, how);
            }
        }
        let stirring = Stirring {
            character: self.state.who(who)?,
            emotion: rules.names.label(emotion).clone(),
            intensity: Number::from_raw(peak),
            lasts_ms,
            culprit: self.state.who(pending.deciding.culprit),
            source: rules.names.label(pending.deciding.source).clone(),
            goal: pending.deciding.stake.map(|stake| rules.names.label(stake.goal).clone()),
            appraisal,
        };
        self.tell_game(situation.place(), What::Emotion(stirring));
        self.raise(rules.builtin.felt, &[who.raw(), emotion.raw(), peak]);
        Some(())
    }
}
