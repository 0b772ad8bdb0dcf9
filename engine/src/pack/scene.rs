//! Starting situations.

use serde::{Deserialize, Serialize};

use super::{Literal, NameId, Span};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub is_default: bool,
    /// Scenes that are set up before this one.
    pub includes: Vec<NameId>,
    /// A scene's own characters are in a place that has the scene's name as its id, listed first.
    pub places: Vec<ScenePlace>,
    /// Pairs of place ids.
    pub roads: Vec<(String, String)>,
    pub facts: Vec<SceneFact>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScenePlace {
    pub id: String,
    pub name: String,
    pub cast: Vec<SceneCharacter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SceneCharacter {
    pub id: String,
    pub name: String,
}

/// A starting value, whether written in a character's braces or on a line of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SceneFact {
    pub fact: NameId,
    /// The ids of characters, or for a local fact of a place.
    pub subjects: Vec<String>,
    pub believer: Option<String>,
    pub value: Literal,
    /// How long before the start it was set.
    pub ago_ms: u64,
    pub span: Span,
}
