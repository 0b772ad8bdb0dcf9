//! Runs the triggers that follow from one happening, and stops them if they never end.

use std::collections::VecDeque;

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::Sim;
use super::appraise::Pending;
use super::overrun::STEPS_PER_EFFECT;
use crate::eval::Situation;
use crate::graph::Slot;
use crate::limits::MAX_CASCADE;
use crate::pack::{Occasion, Reaction, Type};
use crate::rules::{Symbol, Trigger};
use crate::state::{Cell, CharacterId, PlaceId, Rumor};

/// How many of the rules that ran last an overrun names.
const MAX_BLAMED: usize = 8;

pub(crate) type Arguments = SmallVec<[i64; 4]>;

#[derive(Debug)]
pub(super) enum Job {
    Event { event: Symbol, arguments: Arguments },
    Rumor { reaction: Reaction, rumor: Rumor, hearer: CharacterId, teller: CharacterId },
}

/// Empty between calls from the game.
#[derive(Debug, Default)]
pub(crate) struct Cascade {
    jobs: VecDeque<Job>,
    pub(super) appraisals: IndexMap<CharacterId, Pending, rustc_hash::FxBuildHasher>,
    /// While an exchange ends: each value that was written, as it was before.
    pub(super) journal: Option<IndexMap<Cell, i64, rustc_hash::FxBuildHasher>>,
    queued: u32,
    /// Latest first.
    pub(super) recent: VecDeque<Symbol>,
    pub(super) overrun: Option<String>,
}

impl Cascade {
    /// The trigger or interaction whose effects are running.
    pub(super) fn running(&self) -> Symbol {
        self.recent.front().copied().unwrap_or_default()
    }

    pub(super) fn enter(&mut self, rule: Symbol) {
        if self.overrun.is_none() && self.running() != rule {
            self.recent.retain(|earlier| *earlier != rule);
            self.recent.truncate(MAX_BLAMED - 1);
            self.recent.push_front(rule);
        }
    }

    pub(super) fn push(&mut self, job: Job) {
        self.queued += 1;
        if self.queued > MAX_CASCADE {
            self.overrun.get_or_insert_with(|| {
                format!("more than {MAX_CASCADE} events followed from one happening")
            });
        } else {
            self.jobs.push_back(job);
        }
    }
}

impl Sim<'_> {
    /// Queues an event's triggers.
    pub fn raise(&mut self, event: Symbol, arguments: &[i64]) {
        if self.rules.schedule.on_event.contains_key(&event) {
            self.cascade.push(Job::Event { event, arguments: arguments.into() });
        }
    }

    /// Runs everything that is queued, appraisals included, and closes the cascade.
    pub fn settle(&mut self, place: PlaceId) {
        self.run_jobs();
        while !self.cascade.appraisals.is_empty() {
            for (who, pending) in std::mem::take(&mut self.cascade.appraisals) {
                self.feel(who, &pending);
            }
            self.run_jobs();
        }
        if let Some(limit) = self.cascade.overrun.take() {
            let blamed: Vec<_> = self.cascade.recent.iter().copied().collect();
            self.report_overrun(place, limit, &blamed);
        }
        self.report_overwork(place);
        self.cascade.queued = 0;
        self.cascade.recent.clear();
    }

    pub(super) fn run_jobs(&mut self) {
        let rules = self.rules;
        while let Some(job) = self.cascade.jobs.pop_front() {
            if self.state.meter.has_cut() {
                return self.cascade.jobs.clear();
            }
            match job {
                Job::Event { event, arguments } => {
                    let mut situation = Situation::at(self.place_of_event(event, &arguments));
                    situation.set_arguments(arguments);
                    for &index in rules.schedule.on_event.get(&event).into_iter().flatten() {
                        self.run_trigger(&rules.triggers[index], &situation);
                    }
                }
                Job::Rumor { reaction, rumor, hearer, teller } => {
                    let (kind, mut situation) =
                        (rumor.kind, Situation::between(self.state, hearer, teller));
                    situation.set_arguments(rumor.arguments.iter().map(|argument| argument.raw));
                    situation.set_rumor(Some(rumor));
                    self.state.meter.spend(rules.schedule.on_rumor.len());
                    for trigger in
                        rules.schedule.on_rumor.iter().map(|&index| &rules.triggers[index])
                    {
                        if [None, Some(kind)]
                            .map(|kind| Occasion::Rumor { reaction, kind })
                            .contains(&trigger.occasion)
                        {
                            self.run_trigger(trigger, &situation);
                        }
                    }
                }
            }
        }
    }

    /// Its first place, or else where its first character is.
    pub(super) fn place_of_event(&self, event: Symbol, arguments: &[i64]) -> PlaceId {
        let parameters = self.rules.events.get(&event).map_or(&[][..], Vec::as_slice);
        let first = |ty| {
            parameters
                .iter()
                .zip(arguments)
                .find(|(parameter, _)| parameter.ty == ty)
                .map(|(_, &raw)| raw)
        };
        let of_character =
            || self.state.place_of(CharacterId::from_raw(first(Type::Character).unwrap_or(0)));
        first(Type::Place).map_or_else(of_character, PlaceId::from_raw)
    }

    pub(super) fn run_trigger(&mut self, trigger: &Trigger, situation: &Situation) {
        self.run_trigger_from(trigger, situation.clone(), None);
    }

    /// With `first`, for that one character in the trigger's first role.
    pub(super) fn run_trigger_from(
        &mut self,
        trigger: &Trigger,
        mut situation: Situation,
        first: Option<(Slot, i64)>,
    ) {
        if self.state.meter.has_cut() {
            return;
        }
        self.state.meter.spend(STEPS_PER_EFFECT);
        if let Some((slot, value)) = first {
            situation.set(slot, value);
        }
        if !trigger.search.steps.is_empty() {
            self.cascade.enter(trigger.symbol);
        }
        self.each_match(
            &trigger.search,
            usize::from(first.is_some()),
            &mut situation,
            &mut |sim, found| {
                sim.cascade.enter(trigger.symbol);
                sim.run_block(&trigger.body, &mut found.clone());
            },
        );
        self.halts_in(trigger.symbol);
    }
}
