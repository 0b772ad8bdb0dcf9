//! The nodes of a pack's rule graph.

use serde::{Deserialize, Serialize};

use super::{NameId, Span};
use crate::Number;

/// An index into [`super::Pack::expressions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExpressionId(pub u32);

/// How many roles, arguments and named values can be in scope at once.
pub const MAX_LOCALS: u8 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type<N = NameId> {
    Bool,
    Number,
    Text,
    Character,
    Place,
    Rumor,
    Enum(N),
    Culture,
    Intent,
    Interaction,
    Goal,
    Emotion,
}

impl<N> Type<N> {
    /// The same type, with its enum named another way.
    pub fn try_map<M, E>(self, rename: impl FnOnce(N) -> Result<M, E>) -> Result<Type<M>, E> {
        Ok(match self {
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            Self::Text => Type::Text,
            Self::Character => Type::Character,
            Self::Place => Type::Place,
            Self::Rumor => Type::Rumor,
            Self::Enum(name) => Type::Enum(rename(name)?),
            Self::Culture => Type::Culture,
            Self::Intent => Type::Intent,
            Self::Interaction => Type::Interaction,
            Self::Goal => Type::Goal,
            Self::Emotion => Type::Emotion,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Literal {
    /// `nobody`, `nowhere`, or no value of a list.
    Nothing,
    Bool(bool),
    Number(Number),
    Text(String),
    /// An enum value, culture, intent, interaction, goal, emotion or kind of rumor.
    Named(NameId),
    /// Whoever has this id in the world, or nobody.
    Character(String),
    /// The place with this id in the world, or nowhere.
    Place(String),
}

/// What a rule is told about its situation. A role that a situation lacks holds nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Me,
    You,
    Initiator,
    Receiver,
    Intent,
    Outcome,
    This,
    About,
    Rumor,
    Here,
    /// The speaker's score for the exchange.
    Score,
    /// Arguments, rolled values, `let`s and the roles of quantifiers, numbered from 0 in the order
    /// in which they come into scope.
    Local(u8),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expression {
    Literal(Literal),
    Role(Role),
    /// A fact, a goal (whether it is held) or an emotion (its intensity).
    Read(Target),
    /// A definition, with its `me` and `you`. It sees every other role but the locals.
    Call {
        definition: NameId,
        me: ExpressionId,
        you: ExpressionId,
    },
    Property(Property, Vec<ExpressionId>),
    Not(ExpressionId),
    All(Vec<ExpressionId>),
    Any(Vec<ExpressionId>),
    Negate(ExpressionId),
    Abs(ExpressionId),
    Floor(ExpressionId),
    Binary(Operator, ExpressionId, ExpressionId),
    If {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    /// The sum of `amount` over the matches. `any`, `all` and `count` are written with it.
    Total {
        search: Search,
        amount: ExpressionId,
    },
    /// Whether an interaction or a kind of rumor has a tag.
    Tagged {
        subject: ExpressionId,
        tag: NameId,
    },
    Times(Times),
    /// Look-backs joined by `then`.
    Was(Vec<LookBack>),
    /// Evenly from `low` to `high`, both included. Draws with different salts are independent.
    Random {
        low: ExpressionId,
        high: ExpressionId,
        salt: u64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Compare(Comparison),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

/// A fact about no, one or two subjects, or what someone believes of it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub fact: NameId,
    pub subjects: Vec<ExpressionId>,
    pub believer: Option<ExpressionId>,
}

/// What the engine itself knows. Each takes the arguments that its comment shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Property {
    /// `player`
    Player,
    /// `day`
    Day,
    /// `character.place`
    Place,
    /// `character.energy`
    Energy,
    /// `character.idle`
    Idle,
    /// `character.busy`
    Busy,
    /// `near(place, place)`
    Near,
    /// `character knows rumor`
    Knows,
    /// `character doubts rumor`
    Doubts,
    /// The rumor's kind, which `rumor is KIND` compares and `rumor is tagged TAG` tests.
    RumorKind,
    /// `rumor.interest`
    Interest,
    /// `rumor.liar`
    Liar,
    /// `rumor.subject`
    Subject,
}

/// Roles, and the condition that a match of them must meet.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Search {
    pub binders: Vec<Binder>,
    pub when: Option<ExpressionId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binder {
    pub name: String,
    /// The number of its [`Role::Local`].
    pub local: u8,
    pub domain: Domain,
    /// Whom `other` leaves out.
    pub except: Vec<ExpressionId>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Domain {
    /// Everyone alive. The linker finds the pair test that ties the role down, or reports a fault.
    Anyone,
    Here,
    /// The bystanders who can hear the exchange.
    Earshot,
    /// Everyone in a place.
    At(ExpressionId),
    Places,
    PlacesNear(ExpressionId),
}

/// A count of remembered exchanges. At least one of `by` and `to` is given.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Times {
    pub what: Topic,
    pub by: Option<ExpressionId>,
    pub to: Option<ExpressionId>,
    pub about: Option<ExpressionId>,
    pub outcome: Option<ExpressionId>,
    pub last: Option<u32>,
    pub within_ms: Option<u64>,
    pub memorable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Anything,
    Interaction(ExpressionId),
    Tagged(NameId),
}

/// Whether a fact compared so with a value at some time from `furthest_ms` to `nearest_ms` ago.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LookBack {
    pub fact: NameId,
    pub subjects: Vec<ExpressionId>,
    pub comparison: Comparison,
    /// Must come to a constant.
    pub value: ExpressionId,
    /// The least time since the matches before it were set.
    pub gap_ms: u64,
    /// `None` is the start.
    pub nearest_ms: Option<u64>,
    /// `None` reaches back to the start.
    pub furthest_ms: Option<u64>,
}
