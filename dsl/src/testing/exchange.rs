//! The exchanges that a test weighs or forces, and what it can then ask about them.

use std::time::Duration;

use cif_engine::explain::{Candidate, Detail};
use cif_engine::{Error, ExchangeId, Input, Of, Outcome, Proposal, TICK_MS, What};

use super::run::{Run, Stop};
use super::script::{Aspect, Forced};
use crate::syntax::{Clock, Verb};

/// An exchange that is forced must end within an hour.
const MAX_TICKS: i64 = 60 * 60 * 1000 / TICK_MS;

impl Run<'_> {
    pub fn decide(&mut self, who: &str) -> Result<(), Stop> {
        let who = self.someone(who)?;
        self.forget()?;
        let draw = self.seed ^ (self.world.talk_time().as_millis() as u64) << 32;
        let Some(offer) = self.world.inclination(who, draw)? else { return Ok(()) };
        self.consider(offer.proposal())?.ok();
        if let Some(reasons) = &mut self.reasons {
            let pair = self.world.explain_pair(who, offer.receiver.id, Some(&offer.intent))?;
            *reasons = pair.text(Detail {
                top: 2,
                interaction: Some(&offer.interaction),
                ..Detail::default()
            });
        }
        Ok(())
    }

    pub fn force(&mut self, forced: &Forced) -> Result<(), Stop> {
        let (initiator, receiver) =
            (self.someone(&forced.initiator)?, self.someone(&forced.receiver)?);
        let proposal = Proposal {
            intent: forced.intent.as_deref(),
            about: forced.about.as_ref().map(|about| self.someone(about)).transpose()?,
            ..Proposal::new(initiator, receiver, &forced.interaction)
        };
        let hearers = forced.hearers.iter().filter_map(|who| self.anyone(who).transpose());
        let hearers = hearers.collect::<Result<Vec<_>, _>>()?;
        if forced.outcome.is_some() && self.world.player() != Some(receiver) {
            return Err("only the player can be told how to answer".into());
        }
        self.forget()?;
        let offered = self.consider(proposal)?;
        if forced.verb == Verb::Considers {
            return Ok(());
        }
        offered?;
        self.world.keep_explanations(1);
        let id = self.world.start_exchange(proposal)?;
        self.exchange = Some(id);
        if !forced.hearers.is_empty() && self.world.exchange_of(initiator) == Some(id) {
            self.world.set_earshot(id, &hearers)?;
        }
        if forced.verb == Verb::Does {
            self.play_out(id, forced.outcome.unwrap_or(Outcome::Neutral))?;
        }
        self.world.keep_explanations(0);
        Ok(())
    }

    /// Notes how the exchange that the test started ends.
    pub fn follow(&mut self, what: &What) -> Result<(), Stop> {
        let (parties, outcome) = match what {
            What::Exchange { parties, outcome, .. } => (parties, Some(outcome)),
            What::BrokenOff { parties, .. } => (parties, None),
            _ => return Ok(()),
        };
        match (self.exchange.take_if(|id| *id == parties.exchange), outcome) {
            (Some(_), Some(outcome)) => {
                self.note(Aspect::Finished, true)?;
                Ok(self.note(Aspect::Outcome, outcome.to_string().as_str())?)
            }
            _ => Ok(()),
        }
    }

    /// The inner error says that it is not offered.
    fn consider(&mut self, proposal: Proposal<'_>) -> Result<Result<(), Stop>, Error> {
        self.note(Aspect::Initiator, proposal.initiator)?;
        self.note(Aspect::Receiver, proposal.receiver)?;
        let verdict = self.world.explain_proposal(proposal)?;
        if let Some(reasons) = &mut self.reasons {
            *reasons = match &verdict {
                Ok(candidate) => candidate.text(Detail::default()),
                Err(ruled_out) => ruled_out.text(Detail::default()),
            };
        }
        Ok(match verdict {
            Ok(candidate) => Ok(self.note_candidate(&candidate)?),
            Err(ruled_out) => Err(Error::NotOffered(ruled_out.interaction.to_string()).into()),
        })
    }

    fn note_candidate(&mut self, candidate: &Candidate) -> Result<(), Error> {
        let Candidate { interaction, intent, about, breakdown, response, .. } = candidate;
        self.note(Aspect::Offered, true)?;
        self.note(Aspect::This, &**interaction)?;
        self.note(Aspect::About, about.as_ref().map_or(Input::Nothing, |who| who.id.into()))?;
        self.note(Aspect::Score, breakdown.score.to_f64())?;
        if !self.world.rules().intents.is_empty() {
            self.note(Aspect::Intent, &**intent)?;
        }
        response.iter().try_for_each(|response| {
            self.note(Aspect::Response, response.breakdown.score.to_f64())?;
            self.note(Aspect::Outcome, response.outcome.to_string().as_str())
        })
    }

    /// The player says the first line on offer, and answers with `outcome`.
    fn play_out(&mut self, id: ExchangeId, outcome: Outcome) -> Result<(), Stop> {
        for _ in 0..MAX_TICKS {
            if let Some(prompt) = self.world.prompt().filter(|it| it.parties.exchange == id) {
                let fitting = prompt.choices.iter().position(|it| it.outcome == Some(outcome));
                self.world.choose(fitting.unwrap_or(0))?;
            }
            self.pass(Clock::Quiet, Duration::from_millis(TICK_MS as u64))?;
            if self.exchange.is_none() {
                let Some(kept) = self.world.explanation(id).cloned() else { return Ok(()) };
                if let Some(reasons) = &mut self.reasons {
                    *reasons = kept.text(Detail::default());
                }
                let score = kept.chosen.response.map_or(0.0, |it| it.breakdown.score.to_f64());
                return Ok(self.note(Aspect::Response, score)?);
            }
        }
        Err("this exchange did not end within an hour".into())
    }

    fn forget(&mut self) -> Result<(), Error> {
        self.exchange = None;
        self.reasons.iter_mut().for_each(String::clear);
        self.world.report(&Aspect::reset(&self.test.script.prefix), &[Input::Nothing])
    }

    fn note<'v>(&mut self, aspect: Aspect, value: impl Into<Input<'v>>) -> Result<(), Error> {
        self.world.set(&aspect.fact(&self.test.script.prefix), Of::World, value)
    }
}
