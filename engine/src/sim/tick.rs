//! The passing of time: talk in ticks, and the calendar in leaps.

use std::ops::Bound;

use super::Sim;
use super::overrun::STEPS_PER_EFFECT;
use crate::chance::Purpose;
use crate::eval::Situation;
use crate::graph::{Domain, Slot};
use crate::pack::{Occasion, Setting};
use crate::rules::Trigger;
use crate::state::PlaceId;
use crate::{DAY_MS, TICK_MS};

const GOAL_REVIEW_MS: i64 = 1000;
/// A prime, so that successive places land far apart in any period.
const STAGGER_TICKS: i64 = 7919;

/// Whether a period ends in the tick that reaches `time`. Each place after the first has periods
/// shifted by its own amount, so that no tick does the work of all.
fn ends_period(time: i64, period: i64, place: PlaceId) -> bool {
    let shift = (place.raw() - 1).max(0) * STAGGER_TICKS * TICK_MS;
    (time + shift) % period < TICK_MS
}

impl Sim<'_> {
    /// Without `talking`, nobody gains energy or starts an exchange.
    pub fn run_ticks(&mut self, ticks: i64, talking: bool) {
        if self.state.live.is_empty() {
            return self.skip_ticks(ticks);
        }
        for left in (0..ticks).rev() {
            self.allow_work();
            self.tick(talking);
            // The next tick would most likely overrun too, and the game would wait for each.
            if self.state.meter.has_cut() {
                return self.skip_ticks(left);
            }
        }
    }

    fn skip_ticks(&mut self, ticks: i64) {
        self.state.clock.talk += ticks * TICK_MS;
        self.state.expire(self.rules, self.state.clock.now());
    }

    fn tick(&mut self, talking: bool) {
        // A table makes counting cheaper, and a save has none: without this, a loaded world could
        // overrun where the unbroken one does not.
        self.each_live_place(|sim, place| {
            if sim.state.cast(place).len() > 1 {
                sim.state.lay_table(sim.rules, place);
            }
        });
        let left = self.state.clock.talk;
        self.run_timed(|period, at, _| {
            at.is_some_and(|at| (at - left).rem_euclid(period) < TICK_MS)
        });
        self.state.clock.talk += TICK_MS;
        self.state.expire(self.rules, self.state.clock.now());
        self.run_timed(|period, at, place| {
            at.is_none() && ends_period(left + TICK_MS, period, place)
        });
        self.each_live_place(|sim, place| {
            sim.move_exchanges_on(place);
            if ends_period(left + TICK_MS, GOAL_REVIEW_MS, place) {
                sim.review_goals_in(place);
            }
            if talking {
                sim.stir(place);
            }
            sim.report_overwork(place);
        });
    }

    fn each_live_place(&mut self, mut visit: impl FnMut(&mut Self, PlaceId)) {
        let mut last = PlaceId::NOWHERE;
        while let Some(&place) =
            self.state.live.range((Bound::Excluded(last), Bound::Unbounded)).next()
            && !self.state.meter.has_cut()
        {
            visit(self, place);
            last = place;
        }
    }

    fn run_timed(&mut self, is_due: impl Fn(i64, Option<i64>, PlaceId) -> bool) {
        let rules = self.rules;
        let mut places = self.evaluator.take_list();
        for trigger in rules.schedule.timed.iter().map(|&index| &rules.triggers[index]) {
            let Occasion::Every { period_ms, at_ms } = trigger.occasion else { continue };
            let is_due =
                |place: &PlaceId| is_due(period_ms as i64, at_ms.map(|at| at as i64), *place);
            if self.state.meter.has_cut() {
                break;
            }
            if trigger.is_local {
                self.state.meter.spend(self.state.live.len());
                places.extend(self.state.live.iter().copied().filter(is_due).map(PlaceId::raw));
            } else if is_due(&PlaceId::NOWHERE) {
                places.push(0);
            }
            for place in places.drain(..).map(PlaceId::from_raw) {
                self.run_trigger(trigger, &Situation::at(place));
                self.settle(place);
            }
        }
        self.evaluator.return_list(places);
    }

    /// Gives energy to those who are free, and lets those who have enough act.
    fn stir(&mut self, place: PlaceId) {
        if self.state.cast(place).len() < 2 || self.rules.interactions.is_empty() {
            return;
        }
        self.state.lay_table(self.rules, place);
        let (rules, mut situation) = (self.rules, Situation::at(place));
        self.reseed(&mut situation, Purpose::Cycle);
        let [mut gains, mut thresholds, mut ready] = [(); 3].map(|()| self.evaluator.take_list());
        let mut session = self.open(&situation);
        session.over_cast(Slot::ME);
        session.values(rules.setting(Setting::EnergyGain), &mut gains);
        session.values(rules.setting(Setting::EnergyThreshold), &mut thresholds);
        if session.halts() {
            return;
        }

        let (player, talk) = (self.state.player, self.state.clock.talk);
        for (seat, (gain, threshold)) in gains.iter().zip(&thresholds).enumerate() {
            let id = self.state.cast(place)[seat];
            let free = self
                .state
                .character_mut(id)
                .filter(|it| it.exchange.is_none() && Some(id) != player);
            let Some(character) = free else { continue };
            if character.energy < *threshold {
                character.energy = character.energy.saturating_add((*gain).max(1));
            }
            if character.energy >= *threshold && character.waits_until <= talk {
                ready.push(id.raw());
            }
        }
        // The first seat must not always have the first word.
        let first = situation.seed.checked_rem(ready.len() as u64).unwrap_or(0);
        ready.rotate_left(first as usize);
        for &id in &ready {
            if !self.state.meter.has_cut() {
                self.act_on_desire(crate::CharacterId::from_raw(id));
            }
        }
        for list in [ready, thresholds, gains] {
            self.evaluator.return_list(list);
        }
    }

    /// Stops at each moment at which a trigger on the calendar is due.
    pub fn run_calendar(&mut self, milliseconds: i64) {
        let (rules, end) = (self.rules, self.state.clock.calendar + milliseconds);
        let triggers = rules.schedule.calendar.iter().filter_map(|&index| {
            match rules.triggers[index].occasion {
                Occasion::Calendar { period_ms } => {
                    Some((&rules.triggers[index], period_ms as i64))
                }
                _ => None,
            }
        });
        while self.state.clock.calendar < end {
            let next = triggers
                .clone()
                .map(|(_, period)| (self.state.clock.calendar / period + 1) * period);
            let date = next.fold(end, i64::min);
            if date / DAY_MS > self.state.clock.calendar / DAY_MS {
                self.allow_work();
            }
            self.state.meter.spend(STEPS_PER_EFFECT + 4 * rules.schedule.calendar.len());
            self.state.clock.calendar = date;
            self.state.expire(rules, self.state.clock.now());
            for (trigger, _) in triggers.clone().filter(|(_, period)| date % period == 0) {
                self.run_dated(trigger);
                if self.halts_in(trigger.symbol) {
                    self.report_overwork(PlaceId::NOWHERE);
                    self.state.clock.calendar = end;
                    return self.state.expire(rules, self.state.clock.now());
                }
            }
        }
    }

    fn run_dated(&mut self, trigger: &Trigger) {
        let runs: Vec<_> = match trigger.search.steps.first() {
            Some(step) if step.domain == Domain::Here => {
                let everyone = self.state.characters.iter();
                everyone
                    .map(|(id, character)| (character.place, Some((step.slot, id.raw()))))
                    .collect()
            }
            _ if trigger.is_local => self.state.place_ids().map(|place| (place, None)).collect(),
            _ => vec![(PlaceId::NOWHERE, None)],
        };
        for (place, first) in runs {
            self.run_trigger_from(trigger, Situation::at(place), first);
            self.settle(place);
        }
    }
}
