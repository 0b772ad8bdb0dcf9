//! What a world keeps of content that is no longer loaded, for the day that it returns.
//!
//! An orphaned name has a symbol beyond those of the rules. No rule reads such a symbol, so its
//! values stay where they are, and die with their holders like any other.

use serde::{Deserialize, Serialize};

use super::{Of, Rumor};
use crate::pack::{Name, Scope, Type};
use crate::rules::Symbol;

/// What a symbol stands for, and how to read what is stored under it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Meaning {
    pub name: Name,
    pub shape: Shape,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Shape {
    Plain,
    Fact(FactShape),
    /// The names of a rumor's arguments, or of an interaction's rolls.
    Parameters(Vec<String>),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct FactShape {
    pub scope: Scope,
    pub ty: Type<Symbol>,
    pub default: i64,
    pub has_lifetime: bool,
    pub is_rolled: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Orphans {
    /// The symbol of the first of `meanings`.
    #[serde(skip)]
    pub first: usize,
    pub meanings: Vec<Meaning>,
    /// Rumors that the rules cannot read, each with the place or the character that held it.
    pub rumors: Vec<(Of, Rumor)>,
}

impl Orphans {
    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<&Meaning> {
        self.meanings.get(symbol.index().wrapping_sub(self.first))
    }

    /// Whether a value names something that is not in force.
    #[inline]
    pub fn include(&self, ty: Type<Symbol>, raw: i64) -> bool {
        ty.is_named() && self.get(Symbol::from_raw(raw)).is_some()
    }
}
