//! Exchanges that the game or the player starts, steers or stops.

use cif_engine::{Pacing, RumorId};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::convert::{Result, exchange_id, from_js, index, to_js, whole};
use crate::world::World;

/// An offer reads as one too, which is why other fields are let through.
#[derive(Deserialize)]
struct Proposal {
    initiator: String,
    receiver: String,
    interaction: String,
    intent: Option<String>,
    about: Option<String>,
    rumor: Option<Rumor>,
}

#[derive(Deserialize)]
struct Rumor {
    id: RumorId,
}

#[wasm_bindgen]
impl World {
    /// Says which steps of an exchange wait for `proceed`, rather than for a set time.
    #[wasm_bindgen(js_name = setPacing)]
    pub fn set_pacing(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Pacing")] pacing: &JsValue,
    ) -> Result<()> {
        from_js::<Pacing>("pacing", pacing).map(|pacing| self.0.set_pacing(pacing))
    }

    /// Lets a held exchange go on at the next tick.
    pub fn proceed(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] exchange: &JsValue,
    ) -> Result<()> {
        Ok(self.0.proceed(exchange_id(exchange)?)?)
    }

    /// Ends an exchange with nothing more coming of it.
    #[wasm_bindgen(js_name = breakOff)]
    pub fn break_off(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] exchange: &JsValue,
    ) -> Result<()> {
        Ok(self.0.break_off(exchange_id(exchange)?)?)
    }

    /// Says who can hear an exchange. Unless the game does, everyone in the place can.
    #[wasm_bindgen(js_name = setEarshot)]
    pub fn set_earshot(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] exchange: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string[]")] hearers: &JsValue,
    ) -> Result<()> {
        let hearers: Vec<String> = from_js("hearers", hearers)?;
        let hearers = hearers.iter().map(|id| self.who(id)).collect::<Result<Vec<_>>>()?;
        Ok(self.0.set_earshot(exchange_id(exchange)?, &hearers)?)
    }

    /// Every exchange that `initiator` could start with `receiver`, under every intent, best first.
    #[wasm_bindgen(unchecked_return_type = "Offer[]")]
    pub fn offers(&mut self, initiator: &str, receiver: &str) -> Result {
        to_js(self.0.offers(self.who(initiator)?, self.who(receiver)?)?)
    }

    /// What a character would do now if their energy were full, for one draw of chance.
    #[wasm_bindgen(unchecked_return_type = "Offer | null")]
    pub fn inclination(
        &mut self,
        who: &str,
        #[wasm_bindgen(unchecked_param_type = "number")] draw: &JsValue,
    ) -> Result {
        to_js(self.0.inclination(self.who(who)?, whole("draw", draw)?)?)
    }

    /// Starts an exchange, if its requirements hold, and gives its number.
    #[wasm_bindgen(js_name = startExchange)]
    pub fn start_exchange(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Proposal")] proposal: &JsValue,
    ) -> Result<f64> {
        let Proposal { initiator, receiver, interaction, intent, about, rumor } =
            from_js("proposal", proposal)?;
        let exchange = self.0.start_exchange(cif_engine::Proposal {
            initiator: self.who(&initiator)?,
            receiver: self.who(&receiver)?,
            interaction: &interaction,
            intent: intent.as_deref(),
            about: self.who_if(about)?,
            rumor: rumor.map(|rumor| rumor.id),
        })?;
        Ok(exchange.0 as f64)
    }

    /// What the player can say, if an exchange is waiting for them.
    #[wasm_bindgen(unchecked_return_type = "Prompt | null")]
    pub fn prompt(&mut self) -> Result {
        to_js(self.0.prompt())
    }

    /// Says one of the prompt's choices, counted from 0.
    pub fn choose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] choice: &JsValue,
    ) -> Result<()> {
        Ok(self.0.choose(index("choice", choice)?)?)
    }
}
