//! Stops rules that run past a limit, and tells the game which they were.

use std::sync::Arc;

use super::Sim;
use crate::event::What;
use crate::rules::{Location, Origin, Symbol};
use crate::state::PlaceId;

/// What one effect, or one try of a trigger, counts as.
pub(super) const STEPS_PER_EFFECT: usize = 16;

impl Sim<'_> {
    /// Starts a new allowance: for a call from the game, a tick, or a day of the calendar.
    pub fn allow_work(&mut self) {
        self.cascade.recent.clear();
        self.state.refill_meter();
        self.notebook.meter = self.state.meter.clone();
    }

    /// Counts some work. False means that the cascade is over a limit, and must stop.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.state.meter.spend(steps);
        self.cascade.overrun.is_none() && !self.state.meter.halts()
    }

    /// Whether the allowance has run out, in which case `rule` is blamed.
    pub(super) fn halts_in(&mut self, rule: Symbol) -> bool {
        let halts = self.state.meter.halts();
        if halts {
            self.cascade.enter(rule);
        }
        halts
    }

    /// Says once for each allowance that it ran out.
    pub fn report_overwork(&mut self, place: PlaceId) {
        let meter = &mut self.state.meter;
        if meter.has_cut() && !std::mem::replace(&mut meter.is_reported, true) {
            let (limit, rules) = self.overwork();
            self.tell_game(place, What::Overrun { limit, rules });
        }
    }

    /// For a question, whose answer is worth nothing if it was cut short.
    pub fn unless_cut<T>(&self, answer: T) -> Result<T, crate::Error> {
        if !self.state.meter.has_cut() {
            return Ok(answer);
        }
        let (limit, rules) = self.overwork();
        let blamed = rules.iter().map(|(name, location)| format!(", in `{name}` at {location}"));
        Err(crate::Error::Overwork(limit + &blamed.collect::<String>()))
    }

    fn overwork(&self) -> (String, Vec<(Arc<str>, Location)>) {
        let mut blamed = self.located(self.cascade.recent.iter().copied());
        if let Some(origin) = self.state.meter.culprit().and_then(|it| self.rules.loop_origin(it)) {
            let names = &self.rules.names;
            let symbols = (0..names.count() as i64).map(Symbol::from_raw);
            let file = |origin: Origin| (origin.pack, origin.span.file);
            let above = symbols.filter(|&symbol| {
                let declared = names.origin(symbol);
                file(declared) == file(origin) && declared.span.line <= origin.span.line
            });
            let named = above.max_by_key(|&symbol| names.origin(symbol).span.line);
            let label = named.map_or("a rule".into(), |symbol| names.label(symbol).clone());
            let rule = (label, self.rules.location(origin));
            blamed.retain(|other| other.0 != rule.0);
            blamed.insert(0, rule);
        }
        let limit = match self.state.census.is_world_full {
            true => format!("more than {} stored values", self.state.most_stored()),
            false => format!("more than {} steps of work at once", self.state.meter.limit),
        };
        (limit, blamed)
    }

    pub(super) fn report_overrun(&mut self, place: PlaceId, limit: String, blamed: &[Symbol]) {
        let rules = self.located(blamed.iter().copied());
        self.tell_game(place, What::Overrun { limit, rules });
    }

    fn located(&self, symbols: impl Iterator<Item = Symbol>) -> Vec<(Arc<str>, Location)> {
        let (rules, names) = (self.rules, &self.rules.names);
        symbols.map(|it| (names.label(it).clone(), rules.location(names.origin(it)))).collect()
    }
}
