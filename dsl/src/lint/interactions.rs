//! Lints on whether an interaction can start, and how it can end.

use cif_engine::Outcome;
use cif_engine::graph::{NodeId, Range, Slot};
use cif_engine::pack::Moment;
use cif_engine::rules::{Interaction, Thresholds};
use strum::VariantArray;

use super::conditions::shown;
use super::{Linter, warning};
use crate::suggest::listed;

/// With more intents than this they are not tried one by one.
const MAX_INTENTS: usize = 32;

impl Linter<'_> {
    pub(super) fn interactions(&mut self) {
        let has_dialog = self.rules.interactions.values().any(|it| !it.lines.is_empty());
        for interaction in self.rules.interactions.values() {
            for requirement in &interaction.requirements {
                self.check_cost(
                    self.rules.graph.facts(requirement.condition).loops,
                    requirement.origin,
                );
            }
            if self.check_offered(interaction) {
                let outcomes = self.check_outcomes(interaction);
                if has_dialog {
                    self.check_dialog(interaction, &outcomes);
                }
            }
        }
    }

    /// The intents with which its requirements can hold, and 0 if they can with none. Empty if that
    /// is not known.
    pub(super) fn intents_of(&self, interaction: &Interaction) -> Vec<i64> {
        let intents = self.rules.intents.keys().map(|intent| intent.raw()).chain([0]);
        let allows =
            |&intent: &i64| self.prover.can_hold(&[interaction.allowed], &[(Slot::INTENT, intent)]);
        intents.filter(|_| self.rules.intents.len() <= MAX_INTENTS).filter(allows).collect()
    }

    fn check_offered(&mut self, interaction: &Interaction) -> bool {
        let choices = interaction.about.iter().chain(&interaction.rumor);
        let conditions: Vec<_> =
            choices.map(|choice| choice.when).chain([interaction.allowed]).collect();
        let origin = self.rules.names.origin(interaction.symbol);
        let help = if !self.prover.can_hold(&conditions, &[]) {
            "its requirements cannot all hold at once"
        } else if !self.rules.intents.is_empty() && self.intents_of(interaction) == [0] {
            "its requirements rule out every intent"
        } else {
            return true;
        };
        let origins = interaction.requirements.iter().map(|it| it.origin).chain([origin]);
        if !origins.clone().any(|origin| self.has_dead_condition(origin)) {
            let message = format!("`{}` can never be offered", self.label(interaction.symbol));
            let latest = origins.max_by_key(|origin| origin.pack).unwrap_or(origin);
            self.warn(latest, warning("never-offered", message, help));
        }
        false
    }

    /// Gives the outcomes that no thresholds are known to rule out.
    fn check_outcomes(&mut self, interaction: &Interaction) -> Vec<Outcome> {
        let origin = self.rules.names.origin(interaction.symbol);
        let unwritten = Thresholds { when: NodeId::TRUE, lower: 0, upper: 0, origin };
        let general = interaction.thresholds.iter().rposition(|it| it.when == NodeId::TRUE);
        let in_force = interaction.thresholds[general.unwrap_or(0)..].iter();
        let mut reachable = Vec::new();
        for thresholds in in_force.chain(general.is_none().then_some(&unwritten)) {
            let score = self.receiver_range(interaction, thresholds.when);
            let (possible, mut impossible): (Vec<_>, Vec<_>) = Outcome::VARIANTS
                .iter()
                .copied()
                .partition(|&outcome| can_end(outcome, score, thresholds));
            reachable.extend(possible);
            if thresholds.origin == origin {
                impossible.retain(|&outcome| self.provides_for(interaction, outcome));
            }
            if !impossible.is_empty() {
                let name = self.label(interaction.symbol);
                let message = format!(
                    "no receiver's score can make `{name}` end {}",
                    listed(impossible, "or")
                );
                let limits = shown(Range::new(thresholds.lower, thresholds.upper));
                let help =
                    format!("the score lies in {}, and the thresholds are {limits}", shown(score));
                self.warn(thresholds.origin, warning("unreachable-outcome", message, help));
            }
        }
        Outcome::VARIANTS.iter().copied().filter(|outcome| reachable.contains(outcome)).collect()
    }

    fn receiver_range(&self, interaction: &Interaction, when: NodeId) -> Range {
        let range = |given: &[_]| self.prover.range(interaction.receiver.total, when, given);
        let by_intent =
            self.intents_of(interaction).into_iter().map(|it| range(&[(Slot::INTENT, it)]));
        by_intent.reduce(Range::hull).unwrap_or_else(|| range(&[]))
    }

    /// Whether it has effects or a general reply for an outcome.
    fn provides_for(&self, interaction: &Interaction, outcome: Outcome) -> bool {
        interaction.effects.iter().any(|(moment, _)| *moment == Moment::Finish(Some(outcome)))
            || interaction.lines.iter().any(|&line| self.rules.lines[line].outcome == Some(outcome))
    }
}

fn can_end(outcome: Outcome, score: Range, thresholds: &Thresholds) -> bool {
    match outcome {
        Outcome::Positive => score.high > thresholds.upper,
        Outcome::Neutral => score.high >= thresholds.lower && score.low <= thresholds.upper,
        Outcome::Negative => score.low < thresholds.lower,
    }
}
