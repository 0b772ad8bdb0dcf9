//! The kinds of node. Every value is an `i64`: a raw number, 0 or 1, or an id with 0 for none.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Range, Step};
use crate::pack::{MAX_LOCALS, Property};
use crate::rules::{Symbol, Test};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    /// The raw value 1, which a term's weight turns into any constant.
    pub const UNIT: Self = Self(3);

    pub(crate) fn flag(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Holds the value of a role. Binding one invalidates what was computed from it or from a higher
/// slot, so the slots that change most often come last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u8);

impl Slot {
    /// No role's: what reads nothing is as fresh as this slot.
    pub(crate) const NONE: Self = Self(0);
    pub const HERE: Self = Self(1);
    pub const YOU: Self = Self(2);
    pub const INTENT: Self = Self(3);
    pub const ME: Self = Self(4);
    pub const INITIATOR: Self = Self(5);
    pub const RECEIVER: Self = Self(6);
    pub const OUTCOME: Self = Self(7);
    pub const THIS: Self = Self(8);
    pub const SCORE: Self = Self(9);
    pub const RUMOR: Self = Self(10);
    pub const ABOUT: Self = Self(11);
    pub(crate) const FIRST_LOCAL: Self = Self(12);
    pub(crate) const COUNT: usize = (Self::FIRST_LOCAL.0 + MAX_LOCALS) as usize;

    pub(crate) fn local(number: usize) -> Option<Self> {
        (number < MAX_LOCALS.into()).then(|| Self(Self::FIRST_LOCAL.0 + number as u8))
    }

    pub(crate) fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slots(u32);

impl Slots {
    pub const NONE: Self = Self(0);
    /// Those that differ from one receiver to the next in a decision.
    pub(crate) const PER_RECEIVER: Self =
        Self(1 << Slot::YOU.0 | 1 << Slot::INTENT.0 | 1 << Slot::RUMOR.0 | 1 << Slot::ABOUT.0);

    pub fn with(self, other: impl Into<Self>) -> Self {
        Self(self.0 | other.into().0)
    }

    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    #[inline]
    pub fn meets(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    pub fn within(self, other: impl Into<Self>) -> bool {
        self.without(other) == Self::NONE
    }

    #[inline]
    pub(crate) fn highest(self) -> Slot {
        Slot((self.0 | 1).ilog2() as u8)
    }
}

impl From<Slot> for Slots {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self(1 << slot.0)
    }
}

impl From<&Slot> for Slots {
    fn from(slot: &Slot) -> Self {
        (*slot).into()
    }
}

pub type Operands = SmallVec<[NodeId; 4]>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Flag(bool),
    Constant(i64),
    Slot(Slot, Range),
    Lookup(Box<Lookup>),
    Not(NodeId),
    /// Cheapest first.
    All(Operands),
    Less(NodeId, NodeId),
    Equal(NodeId, NodeId),
    Sum(Box<[Term]>),
    Arithmetic(Arithmetic, NodeId, NodeId),
    Floor(NodeId),
    Total(Box<Total>),
}

impl Node {
    pub fn operands(&self) -> Operands {
        match self {
            Self::Flag(_) | Self::Constant(_) | Self::Slot(..) => Operands::new(),
            Self::Lookup(lookup) => lookup.arguments.clone(),
            Self::Not(a) | Self::Floor(a) => smallvec![*a],
            Self::All(parts) => parts.clone(),
            Self::Less(a, b) | Self::Equal(a, b) | Self::Arithmetic(_, a, b) => smallvec![*a, *b],
            Self::Sum(terms) => terms.iter().flat_map(|term| [term.value, term.when]).collect(),
            Self::Total(total) => {
                let mut operands = total.step.domain.anchors();
                operands.extend([total.step.when, total.amount]);
                operands
            }
        }
    }

    pub(super) fn is_flag(&self) -> bool {
        match self {
            Self::Flag(_) | Self::Not(_) | Self::All(_) | Self::Less(..) | Self::Equal(..) => true,
            Self::Lookup(lookup) => lookup.is_flag,
            _ => false,
        }
    }
}

/// `weight × value` where `when` holds. The weight is a plain integer, so the product is exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term {
    pub weight: i64,
    pub value: NodeId,
    pub when: NodeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Multiply,
    Divide,
    Min,
    Max,
}

/// The sum of `amount` over the matches of one role.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Total {
    pub step: Step,
    pub amount: NodeId,
    /// The part of the step's condition that is the same for every receiver, and the rest. Where
    /// the rest does not read `me`, a count is the overlap of two bit rows.
    pub(crate) mine: NodeId,
    pub(crate) yours: NodeId,
}

/// A question to the state.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Lookup {
    pub query: Query,
    pub arguments: Operands,
    pub range: Range,
    pub is_flag: bool,
    /// Where a place's table holds the answers for its whole cast.
    pub(crate) column: Option<u32>,
    /// The answer when two of its arguments have never met, if that is known.
    pub(crate) for_strangers: Option<i64>,
}

/// Stands for an argument of [`Query::Times`] that was not given.
pub(crate) const ANY: i64 = -1;

/// Each takes the arguments that its comment lists.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Query {
    /// Its subjects.
    Fact(Symbol),
    /// The believer, then the fact's subjects.
    Belief(Symbol),
    /// Who feels it.
    Emotion(Symbol),
    Property(Property),
    Character(Arc<str>),
    Place(Arc<str>),
    /// An interaction or a kind of rumor.
    Tagged(Symbol),
    /// Who remembers, by, to, the interaction, about, the outcome.
    Times(Recall),
    /// Two subjects for each look-back.
    Was(Box<[Window]>),
    /// Low, high, and the roles that each get a draw of their own.
    Random(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recall {
    pub tag: Option<Symbol>,
    pub last: usize,
    pub within_ms: i64,
    pub memorable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Window {
    pub fact: Symbol,
    pub test: Test,
    pub gap_ms: i64,
    pub nearest_ms: Option<i64>,
    pub furthest_ms: Option<i64>,
}
