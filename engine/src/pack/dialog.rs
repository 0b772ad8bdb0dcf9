//! Lines, their text and their translations.

use serde::{Deserialize, Serialize};

use super::{ExpressionId, NameId, Span, Type};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Unique in its pack, and unchanged by moving the line or editing another. Only replies that
    /// read alike are told apart by the lines that they answer.
    pub id: u64,
    /// The line that this one answers: an earlier index into the same list.
    pub parent: Option<u32>,
    pub tone: Tone,
    /// Said only after this outcome. A line with neither this nor a parent is an opener.
    pub outcome: Option<Outcome>,
    pub intensity: u8,
    /// Said only by speakers of this culture.
    pub culture: Option<NameId>,
    pub when: Option<ExpressionId>,
    pub text: Vec<Part>,
    /// The text and the condition as they were written, for translators who lack the source.
    pub written_text: String,
    pub written_when: String,
    pub span: Span,
}

words! {
    pub enum Tone {
        Rude,
        Normal,
        Cordial,
    }
}

words! {
    pub enum Outcome {
        Positive,
        Neutral,
        Negative,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    /// A character or a place inserts its name, and a rumor its wording.
    Value {
        value: ExpressionId,
        ty: Type,
    },
    /// One of a phrase's lines, with its `me` and `you`.
    Phrase {
        phrase: NameId,
        me: ExpressionId,
        you: ExpressionId,
    },
    /// `{a|b}`
    Either(Vec<String>),
    /// The first case that fits the value.
    Select {
        value: ExpressionId,
        cases: Vec<(Case, String)>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Case {
    Equals(ExpressionId),
    Plural(Plural),
    Other,
}

/// The plural categories of the Unicode CLDR, but for `other`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "snake_case")]
pub enum Plural {
    Zero,
    One,
    Two,
    Few,
    Many,
}

/// The lines of one pack in another language.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    pub language: String,
    /// The pack whose lines these are.
    pub pack: String,
    /// By [`Line::id`].
    pub lines: Vec<(u64, Vec<Part>)>,
}
