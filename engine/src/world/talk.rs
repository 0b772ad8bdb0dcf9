//! Exchanges that the game or the player starts, steers or stops.

use std::sync::Arc;

use serde::Serialize;

use super::World;
use crate::event::{Breach, Parties, RumorView};
use crate::pack::{Outcome, Space, Tone};
use crate::rules::Symbol;
use crate::sim::{Plan, Sim};
use crate::state::{CharacterId, Exchange, ExchangeId, RumorId, Waiting};
use crate::{Error, Number, Who};

/// An exchange to start. What is left as `None` is chosen as a character would choose it.
#[derive(Debug, Clone, Copy)]
pub struct Proposal<'a> {
    pub initiator: CharacterId,
    pub receiver: CharacterId,
    pub interaction: &'a str,
    pub intent: Option<&'a str>,
    pub about: Option<CharacterId>,
    pub rumor: Option<RumorId>,
}

impl<'a> Proposal<'a> {
    pub fn new(initiator: CharacterId, receiver: CharacterId, interaction: &'a str) -> Self {
        Self { initiator, receiver, interaction, intent: None, about: None, rumor: None }
    }
}

/// An exchange that one character could start with another.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Offer {
    pub initiator: Who,
    pub receiver: Who,
    pub interaction: Arc<str>,
    pub intent: Arc<str>,
    pub about: Option<Who>,
    /// The rumor that the initiator would tell. One that is asked for is the receiver's to choose.
    pub rumor: Option<RumorView>,
    pub score: Number,
}

impl Offer {
    pub(crate) fn of(sim: &mut Sim<'_>, plan: Plan) -> Option<Self> {
        let choice = sim.rules.interactions.get(&plan.interaction)?.rumor.as_ref();
        let told = choice.filter(|choice| !choice.by_receiver).and_then(|_| sim.draft(plan).rumor);
        Some(Self {
            initiator: sim.state.who(plan.initiator)?,
            receiver: sim.state.who(plan.receiver)?,
            interaction: sim.rules.names.label(plan.interaction).clone(),
            intent: sim.rules.intent_label(plan.intent),
            about: sim.state.who(plan.about),
            rumor: told.map(|rumor| sim.view_rumor(&rumor, sim.state.place_of(plan.initiator))),
            score: Number::from_raw(plan.score),
        })
    }

    pub fn proposal(&self) -> Proposal<'_> {
        Proposal {
            intent: Some(&self.intent),
            about: self.about.as_ref().map(|about| about.id),
            rumor: self.rumor.as_ref().map(|rumor| rumor.id),
            ..Proposal::new(self.initiator.id, self.receiver.id, &self.interaction)
        }
    }
}

/// The player's turn in an exchange.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prompt {
    pub parties: Parties,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Choice {
    /// Empty where the pack has no line for an outcome.
    pub text: String,
    pub tone: Tone,
    pub intensity: u8,
    /// For an answer: the outcome that it gives the exchange.
    pub outcome: Option<Outcome>,
}

impl World {
    /// Every exchange that `initiator` could start with `receiver`, under every intent, best first.
    pub fn offers(
        &mut self,
        initiator: CharacterId,
        receiver: CharacterId,
    ) -> Result<Vec<Offer>, Error> {
        self.check_together(initiator, receiver)?;
        let (mut sim, mut offers) = (self.sim(), Vec::new());
        let rules = sim.rules;
        for interaction in rules.interactions.values() {
            let is_told = interaction.rumor.as_ref().is_some_and(|choice| !choice.by_receiver);
            for intent in rules.intent_symbols() {
                let mut plans = sim.plans(initiator, receiver, interaction, intent);
                plans.dedup_by_key(|plan| (plan.about, is_told.then_some(plan.rumor)));
                offers.extend(plans.into_iter().filter_map(|plan| Offer::of(&mut sim, plan)));
                sim.unless_cut(())?;
            }
        }
        offers.sort_by_key(|offer| std::cmp::Reverse(offer.score));
        Ok(offers)
    }

    /// Starts an exchange, if its requirements hold. Only the player may interrupt another.
    pub fn start_exchange(&mut self, proposal: Proposal<'_>) -> Result<ExchangeId, Error> {
        let Proposal { initiator, receiver, .. } = proposal;
        let parties = self.check_together(initiator, receiver)?;
        let is_player = self.state.player == Some(initiator);
        if let Some(busy) =
            parties.iter().find(|party| !is_player && self.exchange_of(party.id).is_some())
        {
            return Err(Error::Busy(busy.key.to_string()));
        }
        let plan = self.best_plan(&proposal)?;
        for party in [initiator, receiver] {
            if let Some(exchange) = self.exchange_of(party) {
                self.act(|sim| sim.break_off(exchange, Breach::Interrupted));
            }
        }
        self.act(|sim| {
            sim.note_start(plan, None);
            let id = sim.start_exchange(plan);
            if is_player {
                sim.take_turn(id);
            }
            Ok(id)
        })
    }

    /// What a character would do now if their energy were full, for one draw of chance.
    pub fn inclination(&mut self, who: CharacterId, draw: u64) -> Result<Option<Offer>, Error> {
        self.alive(who)?;
        let mut sim = self.sim();
        let offer = sim.decide(who, draw).and_then(|plan| Offer::of(&mut sim, plan));
        sim.unless_cut(offer)
    }

    /// The exchange that a character is in.
    pub fn exchange_of(&self, who: CharacterId) -> Option<ExchangeId> {
        self.state.character(who)?.exchange
    }

    /// Lets an exchange that [`crate::Pacing`] holds go on at the next tick.
    pub fn proceed(&mut self, exchange: ExchangeId) -> Result<(), Error> {
        let talk = self.state.clock.talk;
        let held =
            self.state.exchange_mut(exchange).filter(|exchange| exchange.waiting == Waiting::Game);
        let held = held.ok_or(Error::UnknownExchange)?;
        (held.waiting, held.due) = (Waiting::Time, talk);
        Ok(())
    }

    /// Ends an exchange with nothing more coming of it.
    pub fn break_off(&mut self, exchange: ExchangeId) -> Result<(), Error> {
        self.state.exchange(exchange).ok_or(Error::UnknownExchange)?;
        self.act(|sim| sim.break_off(exchange, Breach::Interrupted));
        Ok(())
    }

    /// Says who can hear an exchange. Unless the game does, everyone in the place can.
    pub fn set_earshot(
        &mut self,
        exchange: ExchangeId,
        hearers: &[CharacterId],
    ) -> Result<(), Error> {
        hearers.iter().try_for_each(|&id| self.alive(id).map(drop))?;
        self.state.exchange_mut(exchange).ok_or(Error::UnknownExchange)?.earshot =
            Some(hearers.into());
        Ok(())
    }

    /// What the player can say, if an exchange is waiting for them.
    pub fn prompt(&mut self) -> Option<Prompt> {
        let (exchange, seed) = self.players_turn()?;
        let mut sim = self.sim();
        let choices = sim.choices(&exchange).into_iter().map(|(id, outcome)| {
            let line = id.map(|id| &sim.rules.lines[id]);
            let answered = Exchange { outcome: outcome.or(exchange.outcome), ..exchange.clone() };
            Choice {
                text: id.map(|id| sim.word_line(&answered, id, seed)).unwrap_or_default(),
                tone: line.map_or(Tone::Normal, |line| line.tone),
                intensity: line.map_or(1, |line| line.intensity),
                outcome,
            }
        });
        Some(Prompt {
            choices: choices.collect(),
            parties: self.state.parties(&self.rules, &exchange)?,
        })
    }

    /// Says one of the [`Self::prompt`]'s choices.
    pub fn choose(&mut self, choice: usize) -> Result<(), Error> {
        let (exchange, seed) = self.players_turn().ok_or(Error::NoSuchChoice)?;
        let choices = self.sim().choices(&exchange);
        let &(line, outcome) = choices.get(choice).ok_or(Error::NoSuchChoice)?;
        self.act(|sim| sim.take_players_turn(exchange.id, line, outcome, seed));
        Ok(())
    }

    fn players_turn(&self) -> Option<(Exchange, u64)> {
        let exchange = self.state.exchange(self.exchange_of(self.state.player?)?)?;
        let Waiting::Player { seed } = exchange.waiting else { return None };
        Some((exchange.clone(), seed))
    }

    pub(crate) fn check_together(&self, a: CharacterId, b: CharacterId) -> Result<[Who; 2], Error> {
        let (parties, place) = ([self.who(a)?, self.who(b)?], self.state.place_of(a));
        if a == b {
            Err(Error::SameCharacter)
        } else if place != self.state.place_of(b) || !self.is_live(place) {
            Err(Error::Apart)
        } else {
            Ok(parties)
        }
    }

    /// A pack that declares no intents takes any name for its only one.
    pub(crate) fn find_intent(&self, name: Option<&str>) -> Result<Option<Symbol>, Error> {
        let name = name.filter(|_| !self.rules.intents.is_empty());
        name.map(|name| self.rules.names.find(Space::Intent, name)).transpose()
    }

    pub(crate) fn best_plan(&mut self, proposal: &Proposal<'_>) -> Result<Plan, Error> {
        let Proposal { initiator, receiver, interaction: name, intent, about, rumor } = *proposal;
        about.map(|about| self.alive(about)).transpose()?;
        let (intent, mut sim) = (self.find_intent(intent)?, self.sim());
        let (rules, not_offered) = (sim.rules, || Error::NotOffered(name.into()));
        let interaction = rules
            .interactions
            .get(&rules.names.find(Space::Interaction, name)?)
            .ok_or_else(not_offered)?;
        let intents =
            rules.intent_symbols().filter(|&symbol| intent.is_none_or(|intent| intent == symbol));
        let best_of = |intent| {
            let mut plans = sim.plans(initiator, receiver, interaction, intent).into_iter();
            plans.find(|plan| {
                about.is_none_or(|id| id == plan.about) && rumor.is_none_or(|id| id == plan.rumor)
            })
        };
        let best = intents.filter_map(best_of).min_by_key(|plan| std::cmp::Reverse(plan.score));
        sim.unless_cut(best)?.ok_or_else(not_offered)
    }
}
