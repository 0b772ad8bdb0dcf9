//! What rules do to the world.

use serde::{Deserialize, Serialize};

use super::{ExpressionId, NameId, Search, Span, Target};

/// An index into [`super::Pack::blocks`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub action: Action,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// `+=`, `-=` and `*=` are written out, with a read of the target. `lasts` is in seconds.
    Set {
        target: Target,
        value: ExpressionId,
        lasts: Option<ExpressionId>,
    },
    /// Names a value for the rest of its block.
    Let {
        local: u8,
        value: ExpressionId,
    },
    If {
        condition: ExpressionId,
        then: BlockId,
        otherwise: Option<BlockId>,
    },
    ForEach {
        search: Search,
        body: BlockId,
    },
    /// One of the matches, by chance among those for which `best` is highest.
    Pick {
        search: Search,
        best: Option<ExpressionId>,
        body: BlockId,
        otherwise: Option<BlockId>,
    },
    Transfer {
        amount: ExpressionId,
        from: Target,
        to: Target,
    },
    Emit {
        event: NameId,
        arguments: Vec<ExpressionId>,
    },
    Move {
        who: ExpressionId,
        to: ExpressionId,
    },
    /// Afterwards [`super::Role::Rumor`] is the new rumor.
    StartRumor {
        kind: NameId,
        arguments: Vec<ExpressionId>,
        reach: Reach<ExpressionId>,
        liar: Option<ExpressionId>,
    },
    /// Tells [`super::Role::Rumor`]. The teller may be nobody.
    Tell {
        teller: ExpressionId,
        hearer: ExpressionId,
    },
    /// Shows [`super::Role::Rumor`] to be a lie, if it is one.
    Expose {
        by: ExpressionId,
    },
    Appraise(Appraisal),
}

/// The places in which a new rumor starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach<P> {
    At(P),
    /// A place and those that a road joins to it.
    Near(P),
    Everywhere,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    pub who: ExpressionId,
    /// How likely the event was, in 0..1. Several are averaged.
    pub likelihoods: Vec<ExpressionId>,
    /// The character who caused it; nobody means chance.
    pub culprit: Option<ExpressionId>,
    pub stakes: Vec<Stake>,
    /// Variables given outright: a level in -2..2, or a value of the built-in enum `cause`.
    pub given: Vec<(Variable, ExpressionId)>,
}

/// A goal that an event bears on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stake {
    pub goal: NameId,
    /// `meets` or `fails`; with `affects`, the goal's own `met when` decides.
    pub met: Option<bool>,
    pub when: Option<ExpressionId>,
}

words! {
    /// The nine appraisal variables.
    pub enum Variable {
        Unexpectedness,
        Relevance,
        Cause,
        Probability,
        Discrepancy,
        Conduciveness,
        Control,
        Power,
        Adjustment,
    }
}

words! {
    pub enum Level {
        VeryLow = -2,
        Low = -1,
        Medium = 0,
        High = 1,
        VeryHigh = 2,
    }
}

words! {
    pub enum Cause {
        #[strum(serialize = "self")]
        #[serde(rename = "self")]
        Oneself,
        Other,
        Chance,
    }
}
