//! Plays a test's steps in a world, once for each seed.

use std::sync::Arc;
use std::time::Duration;

use cif_engine::{
    CharacterId, Error, Event, ExchangeId, Input, Newcomer, PlaceId, Rules, Value, What, World,
};
use indexmap::IndexMap;

use super::script::{Action, Claim, Step};
use super::{Failure, Options, Test};
use crate::syntax::Clock;
use crate::{Extent, Place};

/// Time passes in slices this long, so that no event is dropped for want of room.
const SLICE: Duration = Duration::from_secs(10);

/// Why a step went wrong.
pub(super) struct Stop {
    pub message: String,
    pub explanation: String,
}

impl<T: ToString> From<T> for Stop {
    fn from(message: T) -> Self {
        Self { message: message.to_string(), explanation: String::new() }
    }
}

/// How often a claim with a frequency failed and held, and the first seed of each.
struct Tally {
    percent: [f64; 2],
    counts: [u64; 2],
    seeds: [Option<u64>; 2],
}

pub(super) struct Run<'a> {
    pub test: &'a Test,
    options: Options<'a>,
    pub seed: u64,
    pub world: World,
    pub place: Option<PlaceId>,
    /// Since the last step that came after an expectation.
    pub events: Vec<Event>,
    follows_expectation: bool,
    /// The exchange that the test started, until it ends.
    pub exchange: Option<ExchangeId>,
    /// Why the latest exchange is as it is. Only a run that is sure to fail writes it.
    pub reasons: Option<String>,
    /// A claim with a frequency at which to stop and explain.
    halt: Option<Extent>,
    tallies: &'a mut IndexMap<Extent, Tally>,
}

impl Test {
    /// The rules are those of [`crate::Checked::rules_under_test`].
    pub fn run(&self, rules: &Arc<Rules>, options: Options<'_>) -> Result<(), Failure> {
        let mut tallies = IndexMap::new();
        let explain =
            |seed, halt| self.play(rules, options, seed, Some(halt), &mut IndexMap::new());
        for seed in (0..self.seeds).map(|index| options.first_seed.wrapping_add(index.into())) {
            if let Err(failure) = self.play(rules, options, seed, None, &mut tallies) {
                return explain(seed, None).and(Err(failure));
            }
        }
        for (extent, Tally { percent: [least, most], counts, seeds }) in tallies {
            let percent = 100.0 * counts[1] as f64 / (counts[0] + counts[1]) as f64;
            if let Some(seed) = seeds[usize::from(percent > most)]
                && !(least..=most).contains(&percent)
            {
                let message = format!("this held in {percent:.1}% of {} seeds", self.seeds);
                return explain(seed, Some(extent))
                    .map_err(|failure| Failure { message, ..failure });
            }
        }
        Ok(())
    }

    /// With `explaining`, it keeps the reasons, and stops at the claim that is given.
    fn play(
        &self,
        rules: &Arc<Rules>,
        options: Options<'_>,
        seed: u64,
        explaining: Option<Option<Extent>>,
        tallies: &mut IndexMap<Extent, Tally>,
    ) -> Result<(), Failure> {
        let mut run = Run {
            test: self,
            options,
            seed,
            world: World::new(rules.clone(), seed),
            place: None,
            events: Vec::new(),
            follows_expectation: false,
            exchange: None,
            reasons: explaining.map(|_| String::new()),
            halt: explaining.flatten(),
            tallies,
        };
        run.set_up().map_err(|stop| run.failure(self.place.extent, stop))?;
        run.steps(&self.script.steps)
    }
}

impl Run<'_> {
    fn set_up(&mut self) -> Result<(), Stop> {
        self.world.grant_effects(true);
        if let Some(scene) = &self.test.script.scene {
            self.place = self.world.add_scene(scene)?;
        }
        self.take_events()
    }

    fn steps(&mut self, steps: &[Step]) -> Result<(), Failure> {
        for Step { action, extent } in steps {
            if let Some(interlude) = self.options.between_steps {
                interlude(&mut self.world);
            }
            let is_expectation = matches!(action, Action::Expect(..));
            if std::mem::replace(&mut self.follows_expectation, is_expectation) && !is_expectation {
                self.events.clear();
            }
            let done = match action {
                Action::Repeat(count, inner) => {
                    Ok((0..*count).try_for_each(|_| self.steps(inner))?)
                }
                Action::Expect(claim, percent) => self.expect(claim, *percent, *extent),
                Action::Report(event) => self.report(event),
                Action::Pass(clock, time) => self.pass(*clock, Duration::from_millis(*time)),
                Action::PlayerArrives => self.bring_player(),
                Action::Decides(who) => self.decide(who),
                Action::Dies(who) => self.someone(who).and_then(|who| Ok(self.world.kill(who)?)),
                Action::Exchange(forced) => self.force(forced),
            };
            done.and_then(|()| self.take_events()).map_err(|stop| self.failure(*extent, stop))?;
        }
        Ok(())
    }

    fn expect(&mut self, claim: &Claim, percent: Option<[f64; 2]>, at: Extent) -> Result<(), Stop> {
        let (holds, explanation) = self.judge(claim)?;
        match percent {
            Some(percent) if self.halt != Some(at) => {
                let new = Tally { percent, counts: [0; 2], seeds: [None; 2] };
                let tally = self.tallies.entry(at).or_insert(new);
                tally.counts[usize::from(holds)] += 1;
                tally.seeds[usize::from(holds)].get_or_insert(self.seed);
                Ok(())
            }
            None if holds => Ok(()),
            _ => Err(Stop { message: "this does not hold".into(), explanation }),
        }
    }

    fn report(&mut self, event: &str) -> Result<(), Stop> {
        Ok(self.world.report(event, &[self.place.map_or(Input::Nothing, Input::Place)])?)
    }

    fn bring_player(&mut self) -> Result<(), Stop> {
        let player =
            Newcomer { place: self.place, ..Newcomer::new("player", "Player").as_player() };
        Ok(self.world.spawn(&player).map(drop)?)
    }

    pub fn pass(&mut self, clock: Clock, mut time: Duration) -> Result<(), Stop> {
        while !time.is_zero() {
            let slice = if clock == Clock::Calendar { time } else { time.min(SLICE) };
            match clock {
                Clock::Quiet => self.world.advance_quietly(slice),
                Clock::Talk => self.world.advance(slice),
                Clock::Calendar => self.world.advance_calendar(slice),
            }?;
            self.take_events()?;
            time -= slice;
        }
        Ok(())
    }

    fn take_events(&mut self) -> Result<(), Stop> {
        while let Some(event) = self.world.next_event() {
            if let What::Overrun { limit, rules } = &event.what {
                let written = rules.iter().filter(|(rule, _)| !rule.contains(' '));
                let explanation = written.map(|(rule, at)| format!("{rule}  ({at})\n")).collect();
                return Err(Stop { message: format!("rules ran away: {limit}"), explanation });
            }
            self.follow(&event.what)?;
            self.events.push(event);
        }
        Ok(())
    }

    /// A hidden rule knows its place only from a `me` who stands there.
    pub fn bystander(&self) -> Option<CharacterId> {
        self.world.cast(self.place?).ok()?.first().copied()
    }

    pub fn evaluate(&mut self, formula: &str) -> Result<Value, Error> {
        self.world.evaluate(formula, self.bystander(), None)
    }

    pub fn anyone(&mut self, formula: &str) -> Result<Option<CharacterId>, Error> {
        Ok(if let Value::Character(who) = self.evaluate(formula)? { Some(who.id) } else { None })
    }

    pub fn someone(&mut self, formula: &str) -> Result<CharacterId, Stop> {
        Ok(self.anyone(formula)?.ok_or("someone in this step has died, or has not arrived")?)
    }

    fn failure(&self, extent: Extent, Stop { message, explanation }: Stop) -> Failure {
        let mut parts = vec![explanation, self.transcript()];
        parts.extend(self.reasons.clone());
        parts.retain(|part| !part.is_empty());
        let place = Place { file: self.test.place.file.clone(), extent };
        Failure { place, seed: self.seed, message, explanation: parts.join("\n") }
    }
}
