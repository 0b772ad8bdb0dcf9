//! A compiled test. Each `String` that is not a text names a declaration, most of them hidden.

use cif_engine::Outcome;
use strum::VariantArray;

use crate::Extent;
use crate::syntax::{Clock, Verb};

#[derive(Debug, Clone)]
pub struct Script {
    pub scene: Option<String>,
    /// What the hidden names of its pack start with.
    pub prefix: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub action: Action,
    pub extent: Extent,
}

#[derive(Debug, Clone)]
pub enum Action {
    /// Reports an event, whose trigger holds the effect.
    Report(String),
    Pass(Clock, u64),
    Repeat(u32, Vec<Step>),
    PlayerArrives,
    Decides(String),
    Dies(String),
    Exchange(Forced),
    /// With the percent of seeds, if it need not hold in all.
    Expect(Claim, Option<[f64; 2]>),
}

/// Characters are given by formulas.
#[derive(Debug, Clone)]
pub struct Forced {
    pub verb: Verb,
    pub initiator: String,
    pub receiver: String,
    pub interaction: String,
    pub about: Option<String>,
    pub intent: Option<String>,
    /// The answer to give, if the receiver is the player.
    pub outcome: Option<Outcome>,
    /// Empty for everyone.
    pub hearers: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Claim {
    /// An influence of one clause; and of a comparison, its left side as text and as a formula.
    Holds {
        influence: String,
        left: Option<(String, String)>,
    },
    Said {
        negated: bool,
        text: String,
        by: Option<String>,
    },
    Emitted {
        negated: bool,
        event: String,
    },
    Rumor {
        negated: bool,
        kind: String,
        at: Option<String>,
    },
}

/// What a test can ask about its latest exchange. Each is a hidden global fact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Aspect {
    Offered,
    Finished,
    Initiator,
    Receiver,
    About,
    This,
    Intent,
    Outcome,
    Score,
    Response,
}

impl Aspect {
    /// Explanations show only what follows the dot.
    pub fn fact(self, prefix: &str) -> String {
        format!("{prefix}.{self}")
    }

    /// The event that clears them all.
    pub fn reset(prefix: &str) -> String {
        format!("{prefix} reset")
    }
}
