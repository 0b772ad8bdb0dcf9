//! Values as they pass between a game and its world.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{CharacterId, Number, PlaceId};

/// A value that the game gives. A text also serves for a value of a list, such as a culture, and for
/// the game's own id of a character or a place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input<'a> {
    Nothing,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    Character(CharacterId),
    Place(PlaceId),
}

macro_rules! input_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl<'a> From<$from> for Input<'a> {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

input_from!(bool => Bool, f64 => Number, i32 => Number, &'a str => Text, CharacterId => Character, PlaceId => Place);

/// A value that the world gives. In JSON it is a plain value, with ids for characters and places.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Value {
    Nothing,
    Bool(bool),
    Number(Number),
    /// A text, or the name of a value of a list.
    Text(Arc<str>),
    Character(Who),
    Place(Where),
}

impl Value {
    /// As it stands in a rule: characters and places by their ids.
    pub fn written(&self) -> String {
        match self {
            Self::Nothing => "nobody".into(),
            Self::Character(who) => who.key.to_string(),
            Self::Place(place) => place.key.to_string(),
            value => value.to_string(),
        }
    }

    pub fn as_number(&self) -> Option<Number> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl<'a> From<&'a Value> for Input<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Nothing => Self::Nothing,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.to_f64()),
            Value::Text(text) => Self::Text(text),
            Value::Character(who) => Self::Character(who.id),
            Value::Place(place) => Self::Place(place.id),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Character(who) => who.fmt(f),
            Self::Place(place) => place.fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Self::serialize(self, serializer),
            Self::Nothing => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Character(who) => who.serialize(serializer),
            Self::Place(place) => place.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// A character or a place, named so that it can be shown even after it is gone. It prints as its
/// name, and is its key in JSON.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Named<Id> {
    pub id: Id,
    /// The game's own id for it.
    pub key: Arc<str>,
    pub name: Arc<str>,
}

pub type Who = Named<CharacterId>;
pub type Where = Named<PlaceId>;

impl<Id> fmt::Display for Named<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl<Id: Serialize> Serialize for Named<Id> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.key.serialize(serializer)
        } else {
            (&self.id, &self.key, &self.name).serialize(serializer)
        }
    }
}
