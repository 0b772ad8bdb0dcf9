//! What was open to a character, what was not, and how it would be answered.

use std::cmp::Reverse;

use super::{
    Candidate, InfluenceExplanation, IntentChance, Obstacle, PairExplanation, Response, RuledOut,
};
use crate::eval::Situation;
use crate::graph::Slot;
use crate::pack::Space;
use crate::rules::{Interaction, Symbol};
use crate::sim::{Plan, Sim, ranked};
use crate::state::{CharacterId, Exchange, RumorId};
use crate::{Error, Number, Proposal, World};

impl World {
    /// What `me` could start with `you` now, and why. With no intent given, it takes the likeliest.
    pub fn explain_pair(
        &mut self,
        me: CharacterId,
        you: CharacterId,
        intent: Option<&str>,
    ) -> Result<PairExplanation, Error> {
        let [initiator, receiver] = self.check_together(me, you)?;
        let (given, mut sim) = (self.find_intent(intent)?, self.sim());
        let (rules, chances) = (sim.rules, sim.intent_chances(me, you));
        let intent = given.or(chances.first().map(|(intent, _)| *intent)).unwrap_or_default();
        let (mut candidates, mut ruled_out) = (Vec::new(), Vec::new());
        for interaction in rules.interactions.values() {
            match sim.plans(me, you, interaction, intent).first() {
                Some(&plan) => candidates.extend(sim.foresee(plan, interaction)),
                None => ruled_out.push(sim.rule_out(me, you, interaction, intent, None)),
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.breakdown.score));
        sim.unless_cut(PairExplanation {
            initiator,
            receiver,
            intent: rules.intent_label(intent),
            intents: sim.label_chances(chances),
            candidates,
            ruled_out,
        })
    }

    /// The exchange that [`Self::start_exchange`] would start, or why it would not.
    pub fn explain_proposal(
        &mut self,
        proposal: Proposal<'_>,
    ) -> Result<Result<Candidate, RuledOut>, Error> {
        let Proposal { initiator, receiver, interaction: name, about, .. } = proposal;
        self.check_together(initiator, receiver)?;
        let (rules, intent) = (self.rules.clone(), self.find_intent(proposal.intent)?);
        let interaction = rules.interactions.get(&rules.names.find(Space::Interaction, name)?);
        let interaction = interaction.ok_or_else(|| Error::NotOffered(name.into()))?;
        let plan = match self.best_plan(&proposal) {
            Err(Error::NotOffered(_)) => None,
            plan => Some(plan?),
        };
        let intent = intent.or(rules.intent_symbols().next()).unwrap_or_default();
        let mut sim = self.sim();
        let explanation = plan
            .and_then(|plan| sim.foresee(plan, interaction))
            .ok_or_else(|| sim.rule_out(initiator, receiver, interaction, intent, about));
        sim.unless_cut(explanation)
    }

    /// The shares of what [`Self::influence`] gives. Either party may be left out.
    pub fn explain_influence(
        &mut self,
        name: &str,
        me: impl Into<Option<CharacterId>>,
        you: impl Into<Option<CharacterId>>,
    ) -> Result<InfluenceExplanation, Error> {
        let (symbol, me, you) = (self.rules.names.find(Space::Bare, name)?, me.into(), you.into());
        let (situation, mut sim) = (self.situation(me, you)?, self.sim());
        let score = sim.rules.influences.get(&symbol);
        let score = score.ok_or_else(|| Error::NotAnInfluence(name.into()))?;
        let pair = [me, you].map(|id| id.unwrap_or(CharacterId::NOBODY));
        let explanation = sim.explainer().influence(symbol, score, pair, &situation);
        sim.unless_cut(explanation)
    }
}

impl Sim<'_> {
    /// The seed is that of the decision, for settings that draw.
    pub(super) fn candidate(&mut self, plan: Plan, seed: u64) -> Option<Candidate> {
        let (rules, exchange) = (self.rules, self.draft(plan));
        let mut situation = self.seen_by(&exchange, plan.initiator).with(Slot::SCORE, 0);
        situation.seed = seed;
        let score = &rules.interactions.get(&plan.interaction)?.initiator;
        Some(Candidate {
            interaction: rules.names.label(plan.interaction).clone(),
            receiver: self.state.who(plan.receiver)?,
            intent: rules.intent_label(plan.intent),
            about: self.state.who(plan.about),
            rumor: exchange.rumor.map(|rumor| self.view_rumor(&rumor, exchange.place)),
            breakdown: self.explainer().breakdown(score, &situation),
            response: None,
        })
    }

    /// With the answer that it would get now.
    fn foresee(&mut self, plan: Plan, interaction: &Interaction) -> Option<Candidate> {
        let response = Some(self.response(&self.draft(plan), interaction));
        Some(Candidate { response, ..self.candidate(plan, 0)? })
    }

    pub(super) fn response(&mut self, exchange: &Exchange, interaction: &Interaction) -> Response {
        let (answer, situation) =
            (self.respond(exchange, interaction), self.seen_by(exchange, exchange.receiver));
        Response {
            breakdown: self.explainer().breakdown(&interaction.receiver, &situation),
            lower: Number::from_raw(answer.thresholds.map_or(0, |it| it.lower)),
            upper: Number::from_raw(answer.thresholds.map_or(0, |it| it.upper)),
            location: answer.thresholds.map(|it| self.rules.location(it.origin)),
            outcome: answer.outcome,
        }
    }

    /// Tries the interaction with the third party and the rumor that would be preferred.
    pub(super) fn rule_out(
        &mut self,
        initiator: CharacterId,
        receiver: CharacterId,
        interaction: &Interaction,
        intent: Symbol,
        about: Option<CharacterId>,
    ) -> RuledOut {
        let situation =
            Situation::between(self.state, initiator, receiver).with(Slot::INTENT, intent.raw());
        let local = self.state.place(situation.place()).map_or(&[][..], |place| &place.rumors);
        let mut session = self.evaluator.open(self.rules, self.state, &situation);
        let choices = [(Slot::ABOUT, &interaction.about), (Slot::RUMOR, &interaction.rumor)];
        let [about, rumor] = choices.map(|(slot, choice)| {
            let best = ranked(&mut session, slot, choice.as_ref(), local)
                .into_iter()
                .find(|&raw| slot != Slot::ABOUT || about.is_none_or(|wanted| wanted.raw() == raw));
            session.bind(slot, best.unwrap_or(0));
            best
        });
        let exchange = self.draft(Plan {
            initiator,
            receiver,
            interaction: interaction.symbol,
            intent,
            about: CharacterId::from_raw(about.unwrap_or(0)),
            rumor: RumorId::from_raw(rumor.unwrap_or(0)),
            score: 0,
        });
        let interaction = self.rules.names.label(interaction.symbol).clone();
        RuledOut { interaction, obstacles: self.obstacles(&exchange) }
    }

    /// A requirement about a third party or a rumor that is missing is no obstacle of its own.
    pub(super) fn obstacles(&mut self, exchange: &Exchange) -> Vec<Obstacle> {
        let (rules, situation) = (self.rules, self.seen_by(exchange, exchange.initiator));
        let Some(interaction) = rules.interactions.get(&exchange.interaction) else {
            return Vec::new();
        };
        let mut missing = Vec::new();
        if interaction.about.is_some() && self.state.character(exchange.about).is_none() {
            missing.push((Slot::ABOUT, Obstacle::NoThirdParty));
        }
        if interaction.rumor.is_some() && exchange.rumor.is_none() {
            missing.push((Slot::RUMOR, Obstacle::NoRumor));
        }
        let decidable = interaction.requirements.iter().filter(|requirement| {
            !missing.iter().any(|(slot, _)| rules.graph.slots(requirement.condition).meets(slot))
        });
        let mut explainer = self.explainer();
        let mut obstacles: Vec<_> =
            decidable.filter_map(|it| explainer.obstacle(it, &situation)).collect();
        obstacles.extend(missing.into_iter().map(|(_, obstacle)| obstacle));
        obstacles
    }

    /// The likeliest first.
    pub(super) fn intent_chances(
        &mut self,
        me: CharacterId,
        you: CharacterId,
    ) -> Vec<(Symbol, Number)> {
        let situation = Situation::between(self.state, me, you);
        let mut session = self.evaluator.open(self.rules, self.state, &situation);
        let chances = self.deliberation.intents.chances(self.rules, &mut session);
        let mut chances: Vec<_> =
            self.rules.intents.keys().copied().zip(chances.into_iter().map(Number::from)).collect();
        chances.sort_by_key(|(_, chance)| Reverse(*chance));
        chances
    }

    pub(super) fn label_chances(&self, chances: Vec<(Symbol, Number)>) -> Vec<IntentChance> {
        let label =
            |(intent, chance)| IntentChance { intent: self.rules.intent_label(intent), chance };
        chances.into_iter().map(label).collect()
    }
}
