//! An exchange from its approach to its last line.

use super::{Plan, Sim, milliseconds};
use crate::chance::Purpose;
use crate::eval::Situation;
use crate::event::{Breach, What};
use crate::graph::Slot;
use crate::pack::{Moment, Outcome, Setting};
use crate::rules::{Interaction, LineId, Thresholds};
use crate::state::{Argument, CharacterId, Exchange, ExchangeId, PlaceId, Stage, Waiting};

/// What the receiver makes of an exchange.
pub(crate) struct Response {
    pub score: i64,
    pub thresholds: Option<Thresholds>,
    pub outcome: Outcome,
}

impl Sim<'_> {
    /// The exchange that a plan would be. Its rolls are yet to be made.
    pub fn draft(&self, plan: Plan) -> Exchange {
        let place = self.state.place_of(plan.initiator);
        let mut local = self.state.place(place).into_iter().flat_map(|place| &place.rumors);
        Exchange {
            id: ExchangeId(self.state.exchanges_started + 1),
            place,
            initiator: plan.initiator,
            receiver: plan.receiver,
            interaction: plan.interaction,
            intent: plan.intent,
            about: plan.about,
            rumor: local.find(|rumor| rumor.id == plan.rumor).cloned(),
            rolls: Vec::new(),
            scores: [plan.score, 0],
            outcome: None,
            stage: Stage::Opening,
            last_line: None,
            took_effect: false,
            waiting: Waiting::Time,
            due: self.state.clock.talk,
            earshot: None,
        }
    }

    /// An exchange as one of its parties sees it.
    pub fn seen_by(&self, exchange: &Exchange, me: CharacterId) -> Situation {
        let is_initiator = me == exchange.initiator;
        let you = if is_initiator { exchange.receiver } else { exchange.initiator };
        let about = self.state.character(exchange.about).map_or(0, |_| exchange.about.raw());
        let mut situation = Situation::at(exchange.place)
            .with(Slot::ME, me.raw())
            .with(Slot::YOU, you.raw())
            .with(Slot::INITIATOR, exchange.initiator.raw())
            .with(Slot::RECEIVER, exchange.receiver.raw())
            .with(Slot::THIS, exchange.interaction.raw())
            .with(Slot::INTENT, exchange.intent.raw())
            .with(Slot::ABOUT, about)
            .with(Slot::OUTCOME, self.rules.builtin.outcome(exchange.outcome))
            .with(Slot::SCORE, exchange.scores[usize::from(!is_initiator)]);
        situation.set_arguments(exchange.rolls.iter().map(|roll| roll.raw));
        situation.set_rumor(exchange.rumor.clone());
        situation.earshot.clone_from(&exchange.earshot);
        situation
    }

    /// Both parties must be free, and together.
    pub fn start_exchange(&mut self, plan: Plan) -> ExchangeId {
        let mut exchange = self.draft(plan);
        let (id, place) = (exchange.id, exchange.place);
        for (parameter, formula) in
            self.rules.interactions.get(&plan.interaction).into_iter().flat_map(|it| &it.rolls)
        {
            let mut situation = self.seen_by(&exchange, plan.initiator);
            self.reseed(&mut situation, Purpose::Effects);
            let raw = parameter.ty.range().clamp(self.value(&situation, *formula));
            exchange.rolls.push(Argument { ty: parameter.ty, raw });
        }
        if self.state.player != Some(plan.initiator) {
            self.wait(
                &mut exchange,
                plan.initiator,
                Setting::ApproachTime,
                self.state.host.pacing.hold_approaches,
            );
        }
        self.set_busy(&exchange, Some(id));
        if let Some(parties) = self.state.parties(self.rules, &exchange) {
            self.tell_game(place, What::Approach(parties));
        }
        self.state.exchanges_started += 1;
        self.state.index.exchanges.insert(id, place);
        if let Some(place) = self.state.place_mut(place) {
            place.exchanges.push(exchange);
        }
        self.break_off_if_cut(id);
        id
    }

    /// An exchange cannot go on from a roll, a score or a condition that was cut short.
    fn break_off_if_cut(&mut self, id: ExchangeId) -> Option<()> {
        if self.state.meter.has_cut() {
            self.break_off(id, Breach::Interrupted);
            return None;
        }
        Some(())
    }

    /// Waits for the time that a setting gives, or else for the game.
    fn wait(&mut self, exchange: &mut Exchange, me: CharacterId, time: Setting, is_held: bool) {
        let mut situation = self.seen_by(exchange, me);
        self.reseed(&mut situation, Purpose::Cycle);
        let (waiting, time) =
            if is_held { (Waiting::Game, Setting::Patience) } else { (Waiting::Time, time) };
        (exchange.waiting, exchange.due) =
            (waiting, self.state.clock.talk + milliseconds(self.setting(&situation, time)));
    }

    pub(super) fn move_exchanges_on(&mut self, place: PlaceId) {
        let (mut due, talk) = (self.evaluator.take_list(), self.state.clock.talk);
        let exchanges = self.state.place(place).into_iter().flat_map(|place| &place.exchanges);
        due.extend(
            exchanges.filter(|exchange| exchange.due <= talk).map(|exchange| exchange.id.0 as i64),
        );
        for id in due.iter().map(|&id| ExchangeId(id as u64)) {
            // The rest are still due at the next tick.
            if self.state.meter.has_cut() {
                break;
            }
            match self.state.exchange(id).map(|exchange| exchange.waiting) {
                Some(Waiting::Time) => _ = self.take_turn(id),
                Some(_) => self.break_off(id, Breach::Waited),
                None => {}
            }
        }
        self.evaluator.return_list(due);
    }

    /// `None` once the exchange is over, in whatever way.
    pub fn take_turn(&mut self, id: ExchangeId) -> Option<()> {
        let exchange = self.state.exchange(id)?;
        let interaction = self.rules.interactions.get(&exchange.interaction)?;
        let (speaker, is_player) =
            (exchange.turn().0, Some(exchange.turn().0) == self.state.player);
        match exchange.stage {
            Stage::Opening => self.take_effect(id, interaction, Moment::Opening)?,
            Stage::Reply => {
                let exchange = exchange.clone();
                let response = self.respond(&exchange, interaction);
                self.note_response(&exchange, interaction);
                self.state.exchange_mut(id)?.scores[1] = response.score;
                if !is_player {
                    self.answer(id, interaction, response.outcome)?;
                }
            }
            Stage::Rejoinder { .. } => {}
        }
        let mut exchange = self.state.exchange(id)?.clone();
        let seed = self.throw(exchange.place, Purpose::Wording);
        let lines = self.fitting_lines(&exchange, exchange.outcome);
        self.break_off_if_cut(id)?;
        if lines.is_empty() && matches!(exchange.stage, Stage::Rejoinder { .. }) {
            self.finish(id, interaction);
            return None;
        }
        if is_player && (!lines.is_empty() || exchange.stage == Stage::Reply) {
            self.wait(&mut exchange, speaker, Setting::Patience, false);
            exchange.waiting = Waiting::Player { seed };
            self.tell_game(exchange.place, What::Prompt { exchange: id });
            *self.state.exchange_mut(id)? = exchange;
            return Some(());
        }
        let line = self.choose_line(&exchange, lines, seed);
        self.speak(exchange, line, seed)
    }

    /// Takes the player's turn with a line and, for a reply, the outcome that goes with it.
    pub fn take_players_turn(
        &mut self,
        id: ExchangeId,
        line: Option<LineId>,
        outcome: Option<Outcome>,
        seed: u64,
    ) -> Option<()> {
        let exchange = self.state.exchange(id)?;
        if let (Stage::Reply, Some(outcome)) = (exchange.stage, outcome) {
            self.answer(id, self.rules.interactions.get(&exchange.interaction)?, outcome)?;
        }
        self.speak(self.state.exchange(id)?.clone(), line, seed)
    }

    pub fn respond(&mut self, exchange: &Exchange, interaction: &Interaction) -> Response {
        let situation = self.seen_by(exchange, exchange.receiver);
        let mut session = self.evaluator.open(self.rules, self.state, &situation);
        if let Some(coverage) = &mut self.deliberation.coverage {
            coverage.note(self.rules, &interaction.receiver, &[true], &mut session);
        }
        let score = session.value(interaction.receiver.total);
        let thresholds = interaction
            .thresholds
            .iter()
            .rfind(|thresholds| session.holds(thresholds.when))
            .copied();
        let outcome =
            match thresholds.map_or((0, 0), |thresholds| (thresholds.lower, thresholds.upper)) {
                (_, upper) if score > upper => Outcome::Positive,
                (lower, _) if score < lower => Outcome::Negative,
                _ => Outcome::Neutral,
            };
        Response { score, thresholds, outcome }
    }

    fn answer(
        &mut self,
        id: ExchangeId,
        interaction: &Interaction,
        outcome: Outcome,
    ) -> Option<()> {
        self.state.exchange_mut(id)?.outcome = Some(outcome);
        self.take_effect(id, interaction, Moment::Reply)
    }

    fn speak(&mut self, mut exchange: Exchange, line: Option<LineId>, seed: u64) -> Option<()> {
        let (speaker, id) = (exchange.turn().0, exchange.id);
        if let Some(line) = line {
            self.say(&exchange, line, seed);
        }
        self.wait(
            &mut exchange,
            speaker,
            Setting::LineTime,
            self.state.host.pacing.hold_lines && line.is_some(),
        );
        exchange.last_line = line.map(|line| self.rules.lines[line].key);
        exchange.stage = match exchange.stage {
            Stage::Opening => Stage::Reply,
            _ => Stage::Rejoinder { by_initiator: speaker == exchange.receiver },
        };
        *self.state.exchange_mut(id)? = exchange;
        Some(())
    }

    /// Runs the effects of a moment in the middle of an exchange.
    fn take_effect(
        &mut self,
        id: ExchangeId,
        interaction: &Interaction,
        moment: Moment,
    ) -> Option<()> {
        if !interaction.effects.iter().any(|(at, _)| *at == moment) {
            return Some(());
        }
        let exchange = self.confirm(id, interaction)?;
        let situation = self.run_effects(&exchange, interaction, |at| at == moment);
        self.settle(exchange.place);
        self.state.exchange_mut(id)?.rumor = situation.rumor().cloned();
        Some(())
    }

    /// Checks the requirements again before the first effects, and breaks off if they fail.
    pub(super) fn confirm(
        &mut self,
        id: ExchangeId,
        interaction: &Interaction,
    ) -> Option<Exchange> {
        let exchange = self.state.exchange(id)?.clone();
        if !exchange.took_effect {
            let has_lost_subject =
                interaction.about.is_some() && self.state.character(exchange.about).is_none();
            // They were free when it was offered, which is what a requirement can ask.
            self.set_busy(&exchange, None);
            let is_allowed =
                self.value(&self.seen_by(&exchange, exchange.initiator), interaction.allowed) != 0;
            self.break_off_if_cut(id)?;
            if has_lost_subject || !is_allowed {
                self.note_obstacles(&exchange);
                self.break_off(id, Breach::Requirements);
                return None;
            }
            self.set_busy(&exchange, Some(id));
        }
        self.state.exchange_mut(id)?.took_effect = true;
        Some(exchange)
    }

    pub(super) fn run_effects(
        &mut self,
        exchange: &Exchange,
        interaction: &Interaction,
        is_due: impl Fn(Moment) -> bool,
    ) -> Situation {
        let mut situation = self.seen_by(exchange, exchange.initiator);
        self.cascade.enter(interaction.symbol);
        for (_, block) in interaction.effects.iter().filter(|(moment, _)| is_due(*moment)) {
            let mut inside = self.seen_by(exchange, exchange.initiator);
            inside.set_rumor(situation.rumor().cloned());
            self.run_block(block, &mut inside);
            situation.set_rumor(inside.rumor().cloned());
        }
        situation
    }

    fn set_busy(&mut self, exchange: &Exchange, with: Option<ExchangeId>) {
        for party in [exchange.initiator, exchange.receiver] {
            if let Some(character) = self.state.character_mut(party) {
                character.exchange = with;
            }
        }
    }

    /// Frees both parties, with their energy spent.
    pub(super) fn release(&mut self, id: ExchangeId) -> Option<Exchange> {
        let place = self.state.index.exchanges.remove(&id)?;
        let exchanges = &mut self.state.place_mut(place)?.exchanges;
        let exchange = exchanges.remove(exchanges.iter().position(|exchange| exchange.id == id)?);
        for party in [exchange.initiator, exchange.receiver] {
            if let Some(character) = self.state.character_mut(party) {
                (character.exchange, character.energy) = (None, 0);
            }
        }
        Some(exchange)
    }

    pub fn break_off(&mut self, id: ExchangeId, reason: Breach) {
        if let Some(exchange) = self.release(id)
            && let Some(parties) = self.state.parties(self.rules, &exchange)
        {
            self.tell_game(exchange.place, What::BrokenOff { parties, reason });
        }
    }
}
