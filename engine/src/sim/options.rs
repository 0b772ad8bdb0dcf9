//! All that could be done or said, for a player or a game to choose from.

use std::cmp::Reverse;

use strum::VariantArray;

use super::{Plan, Sim};
use crate::eval::{Session, Situation};
use crate::graph::Slot;
use crate::pack::Outcome;
use crate::rules::{Choice, Interaction, LineId, Symbol};
use crate::state::{CharacterId, Exchange, Rumor, RumorId, Stage};

/// What a plan counts as, with the offer that is made of it.
const STEPS_PER_PLAN: usize = 128;

impl Sim<'_> {
    /// Every way to start an interaction, by third party and then by rumor, the preferred first.
    pub fn plans(
        &mut self,
        initiator: CharacterId,
        receiver: CharacterId,
        interaction: &Interaction,
        intent: Symbol,
    ) -> Vec<Plan> {
        let situation =
            Situation::between(self.state, initiator, receiver).with(Slot::INTENT, intent.raw());
        let local = self.state.place(situation.place()).map_or(&[][..], |place| &place.rumors);
        let (mut session, mut plans) =
            (self.evaluator.open(self.rules, self.state, &situation), Vec::new());
        if session.halts() || !session.holds(interaction.possible) {
            return plans;
        }
        for about in ranked(&mut session, Slot::ABOUT, interaction.about.as_ref(), local) {
            if session.halts() {
                break;
            }
            session.bind(Slot::ABOUT, about);
            for rumor in ranked(&mut session, Slot::RUMOR, interaction.rumor.as_ref(), local) {
                session.bind(Slot::RUMOR, rumor);
                if session.holds(interaction.allowed) {
                    let (about, rumor) = (CharacterId::from_raw(about), RumorId::from_raw(rumor));
                    let score = session.value(interaction.initiator.total);
                    self.state.meter.spend(STEPS_PER_PLAN);
                    plans.push(Plan {
                        initiator,
                        receiver,
                        interaction: interaction.symbol,
                        intent,
                        about,
                        rumor,
                        score,
                    });
                }
            }
        }
        plans
    }

    /// The lines open to whoever's turn it is. An answer can have any outcome, with or without words.
    pub fn choices(&mut self, exchange: &Exchange) -> Vec<(Option<LineId>, Option<Outcome>)> {
        let answers = Outcome::VARIANTS.iter().copied().map(Some);
        let outcomes = if exchange.stage == Stage::Reply { answers.collect() } else { vec![None] };
        let mut choices = Vec::new();
        for outcome in outcomes {
            let lines = self.fitting_lines(exchange, outcome.or(exchange.outcome));
            choices.extend(lines.is_empty().then_some((None, outcome)));
            choices.extend(lines.into_iter().map(|line| (Some(line), outcome)));
        }
        choices
    }
}

/// The candidates that a choice allows, best first. With no choice to make there is one: nothing.
pub(crate) fn ranked(
    session: &mut Session<'_>,
    slot: Slot,
    choice: Option<&Choice>,
    local: &[Rumor],
) -> Vec<i64> {
    let Some(choice) = choice else { return vec![0] };
    let mut candidates = Vec::new();
    session.candidates(choice, local, &mut candidates);
    let mut allowed: Vec<_> = (candidates.into_iter())
        .filter_map(|candidate| {
            session.bind(slot, candidate);
            session.holds(choice.when).then(|| (session.value(choice.best), candidate))
        })
        .collect();
    allowed.sort_by_key(|&(rank, _)| Reverse(rank));
    allowed.into_iter().map(|(_, candidate)| candidate).collect()
}
