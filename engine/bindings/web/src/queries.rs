//! What a game can ask. No question changes what happens afterwards.

use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::convert::{Result, exchange_id, index, to_js};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// What an influence comes to for `me`, toward `you`: a price, a willingness to enlist.
    pub fn influence(&mut self, name: &str, me: &str, you: &str) -> Result<f64> {
        Ok(self.0.influence(name, self.who(me)?, self.who(you)?)?.to_f64())
    }

    /// Any named influence, condition, formula or constant, or the text of a phrase.
    #[wasm_bindgen(unchecked_return_type = "Value")]
    pub fn evaluate(&mut self, name: &str, me: Option<String>, you: Option<String>) -> Result {
        to_js(self.0.evaluate(name, self.who_if(me)?, self.who_if(you)?)?)
    }

    /// The shares of what `influence` gives. Either party may be left out.
    #[wasm_bindgen(js_name = explainInfluence, unchecked_return_type = "InfluenceExplanation")]
    pub fn explain_influence(
        &mut self,
        name: &str,
        me: Option<String>,
        you: Option<String>,
    ) -> Result {
        to_js(self.0.explain_influence(name, self.who_if(me)?, self.who_if(you)?)?)
    }

    /// What `me` could start with `you` now, and why. With no intent given, it takes the likeliest.
    #[wasm_bindgen(js_name = explainPair, unchecked_return_type = "PairExplanation")]
    pub fn explain_pair(&mut self, me: &str, you: &str, intent: Option<String>) -> Result {
        to_js(self.0.explain_pair(self.who(me)?, self.who(you)?, intent.as_deref())?)
    }

    /// From now on, keeps the explanations of the latest `count` exchanges. At first it keeps none.
    #[wasm_bindgen(js_name = keepExplanations)]
    pub fn keep_explanations(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] count: &JsValue,
    ) -> Result<()> {
        index("count", count).map(|count| self.0.keep_explanations(count))
    }

    /// An exchange as it was really decided, if that was kept: see `keepExplanations`.
    #[wasm_bindgen(unchecked_return_type = "ExchangeExplanation | null")]
    pub fn explanation(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] exchange: &JsValue,
    ) -> Result {
        to_js(self.0.explanation(exchange_id(exchange)?))
    }

    /// The emotions that someone feels now, strongest first.
    #[wasm_bindgen(unchecked_return_type = "Felt[]")]
    pub fn emotions(&self, who: &str) -> Result {
        let felt = self.0.emotions(self.who(who)?)?.into_iter();
        let felt = felt.map(|(emotion, level)| json!({ "emotion": emotion, "intensity": level }));
        to_js(felt.collect::<Vec<_>>())
    }

    /// The goals that someone holds. The one being pursued is the fact `intention`.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn goals(&self, who: &str) -> Result {
        to_js(self.0.goals(self.who(who)?)?)
    }

    /// The exchanges that someone last took part in, latest first.
    #[wasm_bindgen(unchecked_return_type = "Remembered[]")]
    pub fn memories(&self, who: &str) -> Result {
        to_js(self.0.memories(self.who(who)?)?)
    }

    /// The exchanges that someone found memorable, latest first.
    #[wasm_bindgen(unchecked_return_type = "Remembered[]")]
    pub fn memorable(&self, who: &str) -> Result {
        to_js(self.0.memorable(self.who(who)?)?)
    }

    /// A place's last exchanges, latest first.
    #[wasm_bindgen(unchecked_return_type = "Remembered[]")]
    pub fn record(&self, place: &str) -> Result {
        to_js(self.0.record(self.place(place)?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Rumor[]")]
    pub fn rumors(&mut self, place: &str) -> Result {
        to_js(self.0.rumors(self.place(place)?)?)
    }
}
