//! What a game calls. Every call checks its arguments first, so that a refused one changes nothing.

mod facts;
mod people;
mod queries;
mod scores;
mod talk;

use std::sync::Arc;
use std::time::Duration;

pub use self::people::Newcomer;
pub use self::queries::Remembered;
pub use self::scores::Scores;
pub use self::talk::{Choice, Offer, Prompt, Proposal};
use crate::eval::Evaluator;
use crate::event::Event;
use crate::explain::Notebook;
use crate::limits::MAX_TIME_MS;
use crate::pack::Space;
use crate::sim::{Cascade, Deliberation, Sim};
use crate::state::{Character, CharacterId, Pacing, Place, PlaceId, State};
use crate::{Error, Rules, TICK_MS};

/// Characters, the places they meet in, and everything between them.
///
/// The same rules, seed and calls give the same events on every platform.
#[derive(Debug)]
pub struct World {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    evaluator: Evaluator,
    cascade: Cascade,
    pub(crate) deliberation: Deliberation,
    pub(crate) notebook: Notebook,
}

impl World {
    /// An empty world.
    pub fn new(rules: impl Into<Arc<Rules>>, seed: u64) -> Self {
        Self::from_state(rules.into(), State::new(seed))
    }

    pub(crate) fn from_state(rules: Arc<Rules>, state: State) -> Self {
        Self {
            rules,
            state,
            evaluator: Evaluator::default(),
            cascade: Cascade::default(),
            deliberation: Deliberation::default(),
            notebook: Notebook::default(),
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Adds a scene's places and characters, unless it was added before, and gives its first place.
    pub fn add_scene(&mut self, name: &str) -> Result<Option<PlaceId>, Error> {
        let scene = self.rules.names.find(Space::Scene, name)?;
        self.act(|sim| sim.set_up(scene))?;
        let own = self.rules.scenes.get(&scene).and_then(|scene| scene.places.first());
        Ok(own.and_then(|place| self.find_place(&place.id)).or(self.state.place_ids().next()))
    }

    /// Lets talk time pass in the live places. How the time is sliced over calls changes nothing.
    pub fn advance(&mut self, time: Duration) -> Result<(), Error> {
        self.pass(time, true)
    }

    /// As [`Self::advance`], but nobody starts an exchange.
    pub fn advance_quietly(&mut self, time: Duration) -> Result<(), Error> {
        self.pass(time, false)
    }

    /// Moves the calendar on. Nobody talks, but lifetimes run out and emotions fade.
    pub fn advance_calendar(&mut self, time: Duration) -> Result<(), Error> {
        check_clock(self.state.clock.calendar, time)?;
        self.act(|sim| sim.run_calendar(time.as_millis() as i64));
        Ok(())
    }

    /// The talk time that has passed, in whole ticks.
    pub fn talk_time(&self) -> Duration {
        Duration::from_millis(self.state.clock.talk as u64)
    }

    pub fn calendar_time(&self) -> Duration {
        Duration::from_millis(self.state.clock.calendar as u64)
    }

    /// The oldest event that the game has not yet taken.
    pub fn next_event(&mut self) -> Option<Event> {
        self.state.outbox.take(self.state.clock.talk)
    }

    /// Takes the waiting events, oldest first.
    pub fn events(&mut self) -> impl Iterator<Item = Event> {
        std::iter::from_fn(|| self.next_event())
    }

    /// The language of the lines from now on, such as `pt-BR`. `None` is as the packs were written.
    pub fn set_language(&mut self, language: Option<&str>) -> Result<(), Error> {
        let parse = |tag: &str| tag.parse().map_err(|_| Error::BadLanguage(tag.into()));
        self.state.host.language = language.map(parse).transpose()?;
        Ok(())
    }

    pub fn set_pacing(&mut self, pacing: Pacing) {
        self.state.host.pacing = pacing;
    }

    /// Puts another number of steps in place of [`crate::limits::MAX_WORK`]. Saves do not keep it.
    pub fn set_work_limit(&mut self, steps: u64) {
        self.state.meter.chosen = Some(steps);
    }

    /// With `true`, effects on game facts are carried out at once, as well as sent as events. This
    /// is for a host that has no state of its own, such as a simulation.
    pub fn grant_effects(&mut self, grants: bool) {
        self.state.host.grants_effects = grants;
    }

    fn pass(&mut self, time: Duration, talking: bool) -> Result<(), Error> {
        const TICK_NANOS: u128 = TICK_MS as u128 * 1_000_000;
        check_clock(self.state.clock.talk, time)?;
        let nanos = time.as_nanos() + u128::from(self.state.clock.spare_nanos);
        self.state.clock.spare_nanos = (nanos % TICK_NANOS) as u64;
        self.act(|sim| sim.run_ticks((nanos / TICK_NANOS) as i64, talking));
        Ok(())
    }

    /// For a call that changes the world. If its work runs out, an event says so.
    pub(crate) fn act<T>(&mut self, call: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let mut sim = self.sim();
        let result = call(&mut sim);
        sim.report_overwork(PlaceId::NOWHERE);
        result
    }

    /// With a new allowance of work. A question ends with [`Sim::unless_cut`].
    pub(crate) fn sim(&mut self) -> Sim<'_> {
        let Self { rules, state, evaluator, cascade, deliberation, notebook } = self;
        let mut sim = Sim { rules, state, evaluator, cascade, deliberation, notebook };
        sim.allow_work();
        sim
    }

    pub(crate) fn alive(&self, id: CharacterId) -> Result<&Character, Error> {
        self.state.character(id).ok_or(Error::UnknownCharacter)
    }

    fn known_place(&self, id: PlaceId) -> Result<&Place, Error> {
        self.state.place(id).ok_or(Error::UnknownPlace)
    }
}

fn check_clock(so_far: i64, more: Duration) -> Result<(), Error> {
    if more.as_millis() + so_far as u128 > MAX_TIME_MS as u128 {
        return Err(Error::Limit { what: "milliseconds on a clock", limit: MAX_TIME_MS as u64 });
    }
    Ok(())
}
