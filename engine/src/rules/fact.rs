//! Linked facts, and the scenes that give them their first values.

use serde::{Deserialize, Serialize};

use super::{Origin, Symbol};
use crate::graph::Range;
use crate::pack::{Comparison, FactKind, ScenePlace, Scope, Type, stable_hash};

#[derive(Debug, Clone)]
pub struct Fact {
    pub symbol: Symbol,
    pub kind: FactKind,
    pub scope: Scope,
    pub ty: Type<Symbol>,
    pub range: Range,
    pub default: i64,
    pub lifetime_ms: Option<i64>,
    pub secret: bool,
    /// Its place among the [`Columns`] of its kind, if a rule reads it and a lane can hold it.
    pub(crate) column: Option<u32>,
    pub(crate) watches: Vec<Watch>,
}

/// The facts that a place's table holds.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub own_flags: Vec<Symbol>,
    pub own_numbers: Vec<Symbol>,
    pub pair_flags: Vec<Symbol>,
    pub pair_numbers: Vec<Symbol>,
}

/// A comparison of a fact with a constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Test {
    pub comparison: Comparison,
    pub value: i64,
}

impl Test {
    pub fn passes(self, value: i64) -> bool {
        self.comparison.holds(value, self.value)
    }
}

/// A test that rules look back on, and how far back each of its changes matters.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Watch {
    pub test: Test,
    pub horizon_ms: i64,
    /// Whether a test follows it after `then`, so that writing the same again counts too.
    pub is_followed: bool,
}

/// A text as a value in the graph. A hash needs no renumbering when content changes.
pub(crate) fn text_id(text: &str) -> i64 {
    if text.is_empty() { 0 } else { (stable_hash(&[text]) >> 2) as i64 }
}

impl Type<Symbol> {
    /// The raw values of this type.
    pub fn range(self) -> Range {
        match self {
            Self::Bool => Range::FLAG,
            Self::Number => Range::NUMBER,
            Self::Text => Range::ANYTHING,
            _ => Range::ID,
        }
    }

    /// Whether its values are symbols.
    pub fn is_named(self) -> bool {
        use Type::*;
        matches!(self, Enum(_) | Culture | Intent | Interaction | Goal | Emotion)
    }
}

#[derive(Debug, Default)]
pub struct Scene {
    pub is_default: bool,
    pub includes: Vec<Symbol>,
    pub places: Vec<ScenePlace>,
    pub roads: Vec<(String, String)>,
    /// Each character's or place's id once; the facts refer to them by position.
    pub ids: Vec<String>,
    pub facts: Vec<SceneFact>,
}

#[derive(Debug)]
pub struct SceneFact {
    pub fact: Symbol,
    /// As many as the fact has subjects.
    pub subjects: [u32; 2],
    pub believer: Option<u32>,
    pub value: SceneValue,
    pub ago_ms: i64,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy)]
pub enum SceneValue {
    Raw(i64),
    Character(u32),
    Place(u32),
}
