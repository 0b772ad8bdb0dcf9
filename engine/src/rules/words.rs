//! Linked lines.

use super::{Origin, Symbol};
use crate::graph::NodeId;
use crate::pack::{Outcome, Parameter, Plural, Tone, Type};

/// An index into [`super::Rules::lines`].
pub type LineId = usize;

#[derive(Debug)]
pub struct Line {
    /// The same under any version of its pack, for as long as the line is not edited.
    pub key: u64,
    /// The interaction, phrase or kind of rumor that it belongs to.
    pub owner: Symbol,
    pub tone: Tone,
    pub outcome: Option<Outcome>,
    pub intensity: u8,
    pub culture: Option<Symbol>,
    pub when: NodeId,
    /// As written, then its translations in load order.
    pub wordings: Vec<Wording>,
    pub replies: Vec<LineId>,
    pub origin: Origin,
}

#[derive(Debug)]
pub struct Wording {
    pub language: unic_langid::LanguageIdentifier,
    pub parts: Vec<Part>,
}

#[derive(Debug)]
pub enum Part {
    Text(String),
    Value { value: NodeId, ty: Type<Symbol> },
    Phrase { phrase: Symbol, me: NodeId, you: NodeId },
    Either(Vec<String>),
    Select { value: NodeId, cases: Vec<(Case, String)> },
}

#[derive(Debug, Clone, Copy)]
pub enum Case {
    Equals(NodeId),
    Plural(Plural),
    Other,
}

#[derive(Debug)]
pub struct RumorKind {
    pub parameters: Vec<Parameter<Symbol>>,
    pub wording: Vec<LineId>,
}
