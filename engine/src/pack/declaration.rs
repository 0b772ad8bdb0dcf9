//! Declarations keep their names, so that a mod can change one in a base it was not built with.
//!
//! A culture's own rules are ordinary declarations here: the compiler adds the test of culture to
//! their conditions.

use serde::{Deserialize, Serialize};

use super::{
    BlockId, Cause, ExpressionId, Level, Line, Literal, NameId, Outcome, Scene, Search,
    SettingRule, Span, Type, Variable,
};
use crate::Number;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: NameId,
    pub change: Change,
    /// `None` for a removal.
    pub body: Option<Body>,
    /// Earlier spellings of [`super::Name::text`], which saves and compiled mods may still use.
    pub renamed_from: Vec<String>,
    pub doc: String,
    /// Of its name.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Declare,
    /// Appends to the body's lists, and overrides those of its other parts that are given.
    Extend,
    Replace,
    Remove,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// A culture, tag, enum or enum value: a name and nothing more.
    Marker,
    Fact(Fact),
    /// A `constant`, `condition`, `formula` or named `character`.
    Formula {
        ty: Type,
        value: ExpressionId,
    },
    Influence(Vec<Clause>),
    Intent(Intent),
    /// Also the body of `everyone`, which has clauses only.
    Interaction(Interaction),
    Dialog {
        interaction: NameId,
        lines: Vec<Line>,
    },
    Phrase(Vec<Line>),
    Trigger(Trigger),
    Event(Vec<Parameter>),
    Rumor(RumorKind),
    Goal(Goal),
    Emotion(Emotion),
    Scene(Scene),
    Settings {
        rules: Vec<SettingRule>,
        ignored: Vec<Variable>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub kind: FactKind,
    pub scope: Scope,
    pub ty: Type,
    /// For numbers; otherwise, and when none was written, [`Number::MIN`] to [`Number::MAX`].
    pub range: (Number, Number),
    pub default: Literal,
    pub lifetime_ms: Option<u64>,
    /// Others hold beliefs about it. True of every feeling.
    pub secret: bool,
    /// Gives a character's value at spawn, unless one was set. Every trait has one.
    pub rolled: Option<ExpressionId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum FactKind {
    Trait,
    Status,
    Feeling,
    Relation,
    Fact,
    #[strum(to_string = "game fact")]
    GameFact,
    /// Kept by the engine: rules only read it.
    #[strum(to_string = "built-in fact")]
    Derived,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Global,
    Own,
    Local,
    Directed,
    Mutual,
}

impl Scope {
    /// How many subjects a fact of this scope has.
    pub fn arity(self) -> usize {
        match self {
            Self::Global => 0,
            Self::Own | Self::Local => 1,
            Self::Directed | Self::Mutual => 2,
        }
    }
}

/// `AMOUNT for each ROLES when CONDITION`. With no roles it counts once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    pub label: Option<String>,
    /// `Replace` and `Remove` act on the earlier clause with the same label.
    pub change: Change,
    pub amount: ExpressionId,
    pub search: Search,
    /// As written, for explanations.
    pub text: String,
    pub doc: String,
    pub span: Span,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub by_personality: Option<ExpressionId>,
    pub by_feelings: Option<ExpressionId>,
}

/// `me` is the initiator everywhere but in `receiver`, `thresholds` and a rumor that is asked for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Interaction {
    pub tags: Vec<NameId>,
    pub requirements: Vec<Requirement>,
    pub about: Option<About>,
    pub rumor: Option<RumorChoice>,
    /// The first locals of its effects and lines. Each may read those before it.
    pub rolls: Vec<Roll>,
    pub initiator: Vec<Clause>,
    pub receiver: Vec<Clause>,
    /// Of those whose condition holds, the last counts. With none they are 0..0.
    pub thresholds: Vec<Thresholds>,
    pub effects: Vec<(Moment, BlockId)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    pub condition: ExpressionId,
    pub text: String,
    pub span: Span,
}

/// A third party. The search has one role, local 0; everywhere else it is [`super::Role::About`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub search: Search,
    pub best: Option<ExpressionId>,
}

/// In `when`, `me` is the teller and `you` the hearer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RumorChoice {
    /// Whether the receiver is the teller.
    pub asked: bool,
    pub when: Option<ExpressionId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Roll {
    pub parameter: Parameter,
    pub value: ExpressionId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub when: Option<ExpressionId>,
    pub lower: Number,
    pub upper: Number,
    pub span: Span,
}

/// When in an exchange a block of effects runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    Opening,
    Reply,
    /// At the end, after this outcome or after any.
    Finish(Option<Outcome>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    pub occasion: Occasion,
    /// Its roles follow the arguments of its event or rumor. In a timed trigger, a first role of
    /// [`super::Domain::Anyone`] needs nothing to tie it down.
    pub search: Search,
    pub body: BlockId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occasion<N = NameId> {
    Exchange,
    Every {
        period_ms: u64,
        at_ms: Option<u64>,
    },
    Calendar {
        period_ms: u64,
    },
    /// The event's arguments are the first locals.
    Event(N),
    /// `me` is the hearer and `you` the teller. With a kind, its arguments are the first locals.
    Rumor {
        reaction: Reaction,
        kind: Option<N>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    Hearing,
    Doubting,
    /// Runs for each person present who knew the lie; `you` is who exposed it.
    Exposing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter<N = NameId> {
    pub name: String,
    pub ty: Type<N>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RumorKind {
    pub parameters: Vec<Parameter>,
    pub tags: Vec<NameId>,
    /// Chosen as a phrase's lines are. The arguments are the first locals.
    pub wording: Vec<Line>,
}

/// In its formulas `me` holds the goal.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// A level in -2..2.
    pub relevance: Option<ExpressionId>,
    pub adopt: Option<ExpressionId>,
    pub drop: Option<ExpressionId>,
    pub met: Option<ExpressionId>,
    pub remedies: Vec<ExpressionId>,
    pub prospects: Option<ExpressionId>,
    pub served_by: Vec<NameId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Emotion {
    /// `None` is `open`.
    pub cause: Option<Cause>,
    /// The other variables, less the open ones.
    pub levels: Vec<(Variable, Level)>,
    /// Statuses that are set for as long as it lasts.
    pub sets: Vec<NameId>,
}
