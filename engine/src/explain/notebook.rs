//! Keeps the reasons of exchanges while they happen, since the state moves on afterwards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Ending, ExchangeExplanation};
use crate::World;
use crate::event::{Breach, What};
use crate::limits::MAX_KEPT;
use crate::rules::Interaction;
use crate::sim::{Plan, Sim};
use crate::state::{Exchange, ExchangeId, Meter};

/// How many other receivers an exchange's explanation shows the best candidate for.
const MAX_OTHER_RECEIVERS: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Notebook {
    capacity: usize,
    kept: BTreeMap<ExchangeId, ExchangeExplanation>,
    /// An allowance of its own, so that explaining never causes an overrun.
    pub meter: Meter,
}

impl Notebook {
    fn trim(&mut self) {
        while self.kept.len() > self.capacity {
            self.kept.pop_first();
        }
    }

    /// Notes how an exchange ends.
    pub fn overhear(&mut self, what: &What) {
        let (What::Exchange { parties, .. } | What::BrokenOff { parties, .. }) = what else {
            return;
        };
        let Some(kept) = self.kept.get_mut(&parties.exchange) else { return };
        match *what {
            What::Exchange { outcome, ref changes, .. } => {
                kept.ending = Some(Ending::Finished { outcome, changes: changes.clone() });
            }
            What::BrokenOff { reason, .. } => {
                kept.ending.get_or_insert(Ending::BrokenOff { reason, obstacles: Vec::new() });
            }
            _ => {}
        }
    }
}

impl World {
    /// From now on, keeps the explanations of the latest `count` exchanges, up to [`MAX_KEPT`]. With
    /// 0, as at first, it costs nothing. No event depends on it, and no save holds it.
    pub fn keep_explanations(&mut self, count: usize) {
        self.notebook.capacity = count.min(MAX_KEPT);
        self.notebook.trim();
    }

    /// `None` unless it was kept: see [`Self::keep_explanations`]. What would have taken more than
    /// the limit on work to explain is left out.
    pub fn explanation(&self, exchange: ExchangeId) -> Option<&ExchangeExplanation> {
        self.notebook.kept.get(&exchange)
    }
}

impl Sim<'_> {
    /// Just before a plan is started. The seed is that of the decision, if there was one.
    pub(crate) fn note_start(&mut self, plan: Plan, seed: Option<u64>) {
        if self.notebook.capacity > 0
            && let Some(explanation) = self.aside(|sim| sim.explain_start(plan, seed)).flatten()
        {
            self.notebook.kept.insert(explanation.exchange, explanation);
            self.notebook.trim();
        }
    }

    pub(crate) fn note_response(&mut self, exchange: &Exchange, interaction: &Interaction) {
        if self.notebook.kept.contains_key(&exchange.id) {
            let response = self.aside(|sim| sim.response(exchange, interaction));
            self.notebook.kept.entry(exchange.id).and_modify(|it| it.chosen.response = response);
        }
    }

    /// When the requirements are checked again, and fail.
    pub(crate) fn note_obstacles(&mut self, exchange: &Exchange) {
        if self.notebook.kept.contains_key(&exchange.id) {
            let obstacles = self.aside(|sim| sim.obstacles(exchange)).unwrap_or_default();
            let ending = Some(Ending::BrokenOff { reason: Breach::Requirements, obstacles });
            self.notebook.kept.entry(exchange.id).and_modify(|it| it.ending = ending);
        }
    }

    /// Explains on the notebook's allowance. `None` if that runs out.
    fn aside<T>(&mut self, explain: impl FnOnce(&mut Self) -> T) -> Option<T> {
        std::mem::swap(&mut self.state.meter, &mut self.notebook.meter);
        let explanation = (!self.state.meter.halts()).then(|| explain(self));
        std::mem::swap(&mut self.state.meter, &mut self.notebook.meter);
        explanation.filter(|_| !self.notebook.meter.has_cut())
    }

    fn explain_start(&mut self, plan: Plan, seed: Option<u64>) -> Option<ExchangeExplanation> {
        let Plan { initiator, receiver, intent, .. } = plan;
        let mut explanation = ExchangeExplanation {
            exchange: self.draft(plan).id,
            t: self.state.clock.talk,
            initiator: self.state.who(initiator)?,
            is_forced: seed.is_none(),
            intents: Vec::new(),
            chosen: self.candidate(plan, seed.unwrap_or(0))?,
            passed_over: Vec::new(),
            ruled_out: Vec::new(),
            ending: None,
        };
        let Some(seed) = seed else { return Some(explanation) };

        // The same seed makes the same decision again, draw for draw.
        let mut weighed = Vec::new();
        self.decide_watched(initiator, seed, Some(&mut |plan| weighed.push(plan)));
        weighed.sort_by_key(|plan| Reverse(plan.score));
        let (mut open, mut others) = (BTreeSet::new(), BTreeSet::new());
        for other in weighed {
            let is_shown = if other.receiver == receiver {
                open.insert(other.interaction) && other.interaction != plan.interaction
            } else {
                others.len() < MAX_OTHER_RECEIVERS && others.insert(other.receiver)
            };
            explanation.passed_over.extend(is_shown.then(|| self.candidate(other, seed)).flatten());
        }
        for closed in self.rules.interactions.values().filter(|it| !open.contains(&it.symbol)) {
            explanation.ruled_out.push(self.rule_out(initiator, receiver, closed, intent, None));
        }
        let chances = self.intent_chances(initiator, receiver);
        explanation.intents = self.label_chances(chances);
        Some(explanation)
    }
}
