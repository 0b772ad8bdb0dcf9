//! Values between JavaScript and the engine. Whatever has a structure crosses as JSON.

use std::time::Duration;

use cif_engine::{ExchangeId, Input};
use js_sys::{BigInt, JSON};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::{JsError, JsValue};

/// An `Err` is thrown as an `Error`.
pub type Result<T = JsValue> = std::result::Result<T, JsError>;

pub fn to_js(value: impl Serialize) -> Result {
    JSON::parse(&serde_json::to_string(&value)?)
        .map_err(|_| JsError::new("the result is too large"))
}

/// `what` names the argument in an error.
pub fn from_js<T: DeserializeOwned>(what: &str, value: &JsValue) -> Result<T> {
    let json = JSON::stringify(value).map_err(|_| refusal(what, "it is not plain data"))?;
    // By way of a `Value`, so that an error names no line of a text that the caller never saw.
    let json = serde_json::from_str::<Value>(json.as_string().as_deref().unwrap_or("null"));
    json.and_then(T::deserialize).map_err(|cause| refusal(what, cause))
}

pub fn refusal(what: &str, cause: impl std::fmt::Display) -> JsError {
    JsError::new(&format!("bad {what}: {cause}"))
}

pub fn input(value: &Value) -> Result<Input<'_>> {
    Ok(match value {
        Value::Null => Input::Nothing,
        Value::Bool(value) => Input::Bool(*value),
        Value::Number(number) => Input::Number(number.as_f64().unwrap_or(f64::NAN)),
        Value::String(text) => Input::Text(text),
        _ => return Err(refusal("value", "give a boolean, a number, a string or null")),
    })
}

pub fn duration(ms: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(ms / 1000.0)
        .map_err(|_| refusal("time", format_args!("{ms} is not a count of milliseconds")))
}

/// wasm-bindgen's own integers would take `undefined` for 0, and wrap around.
pub fn whole(what: &str, value: &JsValue) -> Result<u64> {
    let number = BigInt::new(value).ok().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| refusal(what, "give a whole number from 0 to 2^64 - 1"))
}

pub fn index(what: &str, value: &JsValue) -> Result<usize> {
    Ok(whole(what, value)?.try_into().unwrap_or(usize::MAX))
}

pub fn exchange_id(value: &JsValue) -> Result<ExchangeId> {
    whole("exchange", value).map(ExchangeId)
}
