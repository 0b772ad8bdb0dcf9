//! What happens in a world: the cycle, exchanges, effects, rumors and emotions. Calls from the game
//! are checked before they get here, so nothing in this module can fail.

mod appraise;
mod cascade;
mod coverage;
mod decision;
mod describe;
mod effects;
mod exchange;
mod fallout;
mod goals;
mod intents;
mod matches;
mod options;
mod overrun;
mod people;
mod render;
mod rumors;
mod scene;
mod speech;
mod survey;
mod tick;

pub(crate) use self::cascade::Cascade;
pub(crate) use self::decision::{Deliberation, Plan};
pub(crate) use self::options::ranked;
use crate::chance::Purpose;
use crate::eval::{Evaluator, Session, Situation};
use crate::event::{Event, What};
use crate::explain::Notebook;
use crate::graph::NodeId;
use crate::limits::MAX_TIME_MS;
use crate::number::ONE;
use crate::pack::Setting;
use crate::rules::Rules;
use crate::state::{PlaceId, State};

/// Of an event that is put together for the game.
const BYTES_PER_STEP: usize = 16;

/// A world, taken apart so that its rules can be read while its state is written.
pub(crate) struct Sim<'w> {
    pub rules: &'w Rules,
    pub state: &'w mut State,
    pub evaluator: &'w mut Evaluator,
    pub cascade: &'w mut Cascade,
    pub deliberation: &'w mut Deliberation,
    pub notebook: &'w mut Notebook,
}

impl Sim<'_> {
    pub fn open<'s>(&'s mut self, situation: &'s Situation) -> Session<'s> {
        self.evaluator.open(self.rules, self.state, situation)
    }

    pub fn value(&mut self, situation: &Situation, id: NodeId) -> i64 {
        self.open(situation).value(id)
    }

    pub fn setting(&mut self, situation: &Situation, setting: Setting) -> i64 {
        self.value(situation, self.rules.setting(setting))
    }

    /// The next seed of a place, or of the world for what happens in none.
    pub fn throw(&mut self, place: PlaceId, purpose: Purpose) -> u64 {
        match self.state.place_mut(place) {
            Some(place) => place.dice.throw(purpose),
            None => self.state.dice.throw(purpose),
        }
    }

    /// Makes a situation's draws new ones.
    pub fn reseed(&mut self, situation: &mut Situation, purpose: Purpose) {
        situation.seed = self.throw(situation.place(), purpose);
    }

    pub fn tell_game(&mut self, place: PlaceId, what: What) {
        self.notebook.overhear(&what);
        let event = Event { t: self.state.clock.talk, place: self.state.whereabouts(place), what };
        let bytes = self.state.outbox.push(event);
        self.state.meter.spend(bytes / BYTES_PER_STEP);
    }
}

/// From a raw number of seconds.
fn milliseconds(seconds: i64) -> i64 {
    (seconds / (ONE / 1000)).clamp(0, MAX_TIME_MS)
}
