//! A world's time, events and facts.

use cif_engine::pack::Space;
use cif_engine::{CharacterId, Error, Of, PlaceId};
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::convert::{Result, duration, from_js, input, refusal, to_js, whole};
use crate::rules::Rules;

/// Characters, the places they meet in, and everything between them. Characters and places go by
/// the game's own ids. A call that is refused throws an `Error`, and changes nothing.
#[wasm_bindgen]
pub struct World(pub(crate) cif_engine::World);

#[wasm_bindgen]
impl World {
    /// An empty world. The same rules, seed and calls give the same events on every platform.
    #[wasm_bindgen(constructor)]
    pub fn new(
        rules: &Rules,
        #[wasm_bindgen(unchecked_param_type = "number | bigint")] seed: &JsValue,
    ) -> Result<Self> {
        Ok(Self(cif_engine::World::new(rules.0.clone(), whole("seed", seed)?)))
    }

    /// Lets talk time pass in the live places. How the time is sliced over calls changes nothing.
    pub fn advance(&mut self, ms: f64) -> Result<()> {
        Ok(self.0.advance(duration(ms)?)?)
    }

    /// As `advance`, but nobody starts an exchange.
    #[wasm_bindgen(js_name = advanceQuietly)]
    pub fn advance_quietly(&mut self, ms: f64) -> Result<()> {
        Ok(self.0.advance_quietly(duration(ms)?)?)
    }

    /// Moves the calendar on. Nobody talks, but lifetimes run out and emotions fade.
    #[wasm_bindgen(js_name = advanceCalendar)]
    pub fn advance_calendar(&mut self, ms: f64) -> Result<()> {
        Ok(self.0.advance_calendar(duration(ms)?)?)
    }

    /// In milliseconds.
    #[wasm_bindgen(js_name = talkTime)]
    pub fn talk_time(&self) -> f64 {
        self.0.talk_time().as_millis() as f64
    }

    /// In milliseconds.
    #[wasm_bindgen(js_name = calendarTime)]
    pub fn calendar_time(&self) -> f64 {
        self.0.calendar_time().as_millis() as f64
    }

    /// Takes the waiting events, oldest first.
    #[wasm_bindgen(unchecked_return_type = "WorldEvent[]")]
    pub fn events(&mut self) -> Result {
        let events: Vec<_> = self.0.events().map(|event| event.to_json()).collect();
        // Most frames have none, and need not pay for JSON.
        if events.is_empty() { Ok(js_sys::Array::new().into()) } else { to_js(events) }
    }

    /// Takes the oldest waiting event.
    #[wasm_bindgen(js_name = nextEvent, unchecked_return_type = "WorldEvent | null")]
    pub fn next_event(&mut self) -> Result {
        self.0.next_event().map_or(Ok(JsValue::NULL), |event| to_js(event.to_json()))
    }

    /// The language of the lines from now on, such as `pt-BR`. Without one, as they were written.
    #[wasm_bindgen(js_name = setLanguage)]
    pub fn set_language(&mut self, language: Option<String>) -> Result<()> {
        Ok(self.0.set_language(language.as_deref())?)
    }

    /// With `true`, effects on game facts are carried out at once, as well as sent as events.
    #[wasm_bindgen(js_name = grantEffects)]
    pub fn grant_effects(&mut self, grants: bool) {
        self.0.grant_effects(grants);
    }

    /// Sets how many steps of work, of a few nanoseconds each, a tick or a call may take.
    #[wasm_bindgen(js_name = setWorkLimit)]
    pub fn set_work_limit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] steps: &JsValue,
    ) -> Result<()> {
        whole("steps", steps).map(|steps| self.0.set_work_limit(steps))
    }

    /// Reports one of the packs' events, and runs all that follows from it.
    #[wasm_bindgen(variadic)]
    pub fn report(
        &mut self,
        event: &str,
        #[wasm_bindgen(unchecked_param_type = "Value[]")] values: &JsValue,
    ) -> Result<()> {
        let values: Vec<Value> = from_js("arguments", values)?;
        Ok(self.0.report(event, &values.iter().map(input).collect::<Result<Vec<_>>>()?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Value")]
    pub fn get(
        &self,
        fact: &str,
        #[wasm_bindgen(unchecked_param_type = "Subjects")] of: &JsValue,
    ) -> Result {
        to_js(self.0.get(fact, self.subjects(fact, of)?)?)
    }

    /// Sets a fact. What the game sets is never forgotten.
    pub fn set(
        &mut self,
        fact: &str,
        #[wasm_bindgen(unchecked_param_type = "Subjects")] of: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Value")] value: &JsValue,
    ) -> Result<()> {
        Ok(self.0.set(fact, self.subjects(fact, of)?, input(&from_js("value", value)?)?)?)
    }

    /// What someone believes of a fact. Of a public one, that is the truth.
    #[wasm_bindgen(unchecked_return_type = "Value")]
    pub fn belief(
        &self,
        believer: &str,
        fact: &str,
        #[wasm_bindgen(unchecked_param_type = "Subjects")] of: &JsValue,
    ) -> Result {
        to_js(self.0.belief(self.who(believer)?, fact, self.subjects(fact, of)?)?)
    }

    /// Sets what someone believes of a feeling or a secret.
    #[wasm_bindgen(js_name = setBelief)]
    pub fn set_belief(
        &mut self,
        believer: &str,
        fact: &str,
        #[wasm_bindgen(unchecked_param_type = "Subjects")] of: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Value")] value: &JsValue,
    ) -> Result<()> {
        let (believer, of) = (self.who(believer)?, self.subjects(fact, of)?);
        Ok(self.0.set_belief(believer, fact, of, input(&from_js("value", value)?)?)?)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give an id, or an array of ids")]
enum Subjects {
    One(String),
    List(Vec<String>),
}

impl World {
    pub(crate) fn who(&self, id: &str) -> Result<CharacterId> {
        Ok(self.0.find(id).ok_or_else(|| Error::UnknownId(id.into()))?)
    }

    pub(crate) fn who_if(&self, id: Option<String>) -> Result<Option<CharacterId>> {
        id.map(|id| self.who(&id)).transpose()
    }

    pub(crate) fn place(&self, id: &str) -> Result<PlaceId> {
        self.0.find_place(id).ok_or_else(|| JsError::new(&format!("no place has the id `{id}`")))
    }

    pub(crate) fn place_if(&self, id: Option<String>) -> Result<Option<PlaceId>> {
        id.map(|id| self.place(&id)).transpose()
    }

    fn subjects(&self, fact: &str, of: &JsValue) -> Result<Of> {
        let ids = match from_js("subjects", of)? {
            Subjects::One(id) => vec![id],
            Subjects::List(ids) => ids,
        };
        let is_of = |space| self.0.rules().names.find(space, fact).is_ok();
        // A place and a character can have one name for a fact. Then the id decides.
        let is_place =
            |id| is_of(Space::Local) && !(is_of(Space::Own) && self.0.find(id).is_some());
        Ok(match &ids[..] {
            [] => Of::World,
            [id] if is_place(id) => Of::Place(self.place(id)?),
            [id] => Of::Character(self.who(id)?),
            [a, b] => Of::Pair(self.who(a)?, self.who(b)?),
            _ => return Err(refusal("subjects", "a fact has at most two")),
        })
    }
}
