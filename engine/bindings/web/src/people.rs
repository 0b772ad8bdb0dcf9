//! Scenes, characters and places.

use cif_engine::{CharacterId, Error, Who};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, from_js, input, to_js};
use crate::world::World;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Newcomer {
    id: String,
    name: String,
    place: Option<String>,
    #[serde(default)]
    is_player: bool,
    #[serde(default)]
    facts: Map<String, Value>,
}

type Entrance = fn(
    &mut cif_engine::World,
    &cif_engine::Newcomer<'_>,
) -> std::result::Result<CharacterId, Error>;

#[wasm_bindgen]
impl World {
    /// Adds a scene's places and characters, unless it was added before, and gives its first place.
    #[wasm_bindgen(js_name = addScene)]
    pub fn add_scene(&mut self, name: &str) -> Result<Option<String>> {
        let first = self.0.add_scene(name)?;
        Ok(self.0.places().find(|place| Some(place.id) == first).map(|it| it.key.to_string()))
    }

    /// Makes a character. Its rolls follow from the world's seed and its id.
    pub fn spawn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Newcomer")] newcomer: &JsValue,
    ) -> Result<()> {
        self.admit(newcomer, cif_engine::World::spawn)
    }

    /// Brings back whoever has the newcomer's id, as they were, or else spawns them.
    pub fn recall(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Newcomer")] newcomer: &JsValue,
    ) -> Result<()> {
        self.admit(newcomer, cif_engine::World::recall)
    }

    /// Moves a character to a place, or out of all. Their exchange, if any, is broken off.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, who: &str, place: Option<String>) -> Result<()> {
        Ok(self.0.move_to(self.who(who)?, self.place_if(place)?)?)
    }

    /// Removes a character for good.
    pub fn kill(&mut self, who: &str) -> Result<()> {
        Ok(self.0.kill(self.who(who)?)?)
    }

    /// Adds a live place.
    #[wasm_bindgen(js_name = addPlace)]
    pub fn add_place(&mut self, id: &str, name: &str) -> Result<()> {
        Ok(self.0.add_place(id, name).map(drop)?)
    }

    /// Joins two places by a road, which makes them near each other.
    pub fn connect(&mut self, a: &str, b: &str) -> Result<()> {
        Ok(self.0.connect(self.place(a)?, self.place(b)?)?)
    }

    /// Only in a live place do people talk and timed triggers run. A dormant one costs nothing.
    #[wasm_bindgen(js_name = setLive)]
    pub fn set_live(&mut self, place: &str, live: bool) -> Result<()> {
        Ok(self.0.set_live(self.place(place)?, live)?)
    }

    /// Whether someone alive has this id.
    pub fn has(&self, who: &str) -> bool {
        self.0.find(who).is_some()
    }

    #[wasm_bindgen(unchecked_return_type = "Character")]
    pub fn character(&self, who: &str) -> Result {
        to_js(self.describe(self.0.who(self.who(who)?)?)?)
    }

    /// Everyone alive.
    #[wasm_bindgen(unchecked_return_type = "Character[]")]
    pub fn characters(&self) -> Result {
        to_js(self.0.characters().map(|who| self.describe(who)).collect::<Result<Vec<_>>>()?)
    }

    #[wasm_bindgen(unchecked_return_type = "Place[]")]
    pub fn places(&self) -> Result {
        let places = self.0.places().map(
            |place| json!({ "id": place.key, "name": place.name, "is_live": self.0.is_live(place.id) }),
        );
        to_js(places.collect::<Vec<_>>())
    }

    /// The ids of those in a place, in order of arrival.
    pub fn cast(&self, place: &str) -> Result<Vec<String>> {
        self.ids(self.0.cast(self.place(place)?)?)
    }

    /// The ids of the places that a road joins to this one.
    pub fn roads(&self, place: &str) -> Result<Vec<String>> {
        let roads = self.0.roads(self.place(place)?)?;
        let near = self.0.places().filter(|place| roads.contains(&place.id));
        Ok(near.map(|place| place.key.to_string()).collect())
    }

    /// The ids of everyone toward whom someone holds a value.
    pub fn acquaintances(&self, who: &str) -> Result<Vec<String>> {
        self.ids(&self.0.acquaintances(self.who(who)?)?)
    }
}

impl World {
    fn admit(&mut self, newcomer: &JsValue, enter: Entrance) -> Result<()> {
        let Newcomer { id, name, place, is_player, facts } = from_js("newcomer", newcomer)?;
        let facts = facts.iter().map(|(fact, value)| Ok((fact.as_str(), input(value)?)));
        let (facts, place) = (facts.collect::<Result<_>>()?, self.place_if(place)?);
        enter(
            &mut self.0,
            &cif_engine::Newcomer { key: &id, name: &name, is_player, facts, place },
        )?;
        Ok(())
    }

    fn describe(&self, who: Who) -> Result<Value> {
        Ok(json!({
            "id": who.key,
            "name": who.name,
            "place": self.0.whereabouts(who.id)?,
            "is_player": self.0.player() == Some(who.id),
            "exchange": self.0.exchange_of(who.id),
        }))
    }

    fn ids(&self, characters: &[CharacterId]) -> Result<Vec<String>> {
        characters.iter().map(|&id| Ok(self.0.who(id)?.key.to_string())).collect()
    }
}
