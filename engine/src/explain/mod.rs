//! Why a character did one thing and not another. Explaining reads the world through the same
//! evaluator as deciding does, and changes nothing in it.
//!
//! Every explanation is plain data. It serializes for a game's own tools, and prints as text.

mod candidates;
mod notebook;
mod readings;
mod shares;
mod text;

use std::sync::Arc;

use serde::Serialize;

pub(crate) use self::notebook::Notebook;
pub use self::text::Detail;
use crate::event::{Breach, Change, RumorView};
use crate::{ExchangeId, Location, Number, Outcome, Value, Who};

/// What one character could start with another now, under one intent.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PairExplanation {
    pub initiator: Who,
    pub receiver: Who,
    pub intent: Arc<str>,
    /// Every intent, the likeliest first.
    pub intents: Vec<IntentChance>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub ruled_out: Vec<RuledOut>,
}

/// An exchange as it was really decided. It fills in as the exchange goes on.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ExchangeExplanation {
    pub exchange: ExchangeId,
    /// The talk time of the decision, in milliseconds.
    pub t: i64,
    pub initiator: Who,
    /// Whether the game started it, so that nothing else was weighed.
    pub is_forced: bool,
    /// What the intent toward the receiver was drawn from, the likeliest first.
    pub intents: Vec<IntentChance>,
    pub chosen: Candidate,
    /// Best first: all else that was open with this receiver, and the best with each of the others.
    pub passed_over: Vec<Candidate>,
    /// What was not open with this receiver.
    pub ruled_out: Vec<RuledOut>,
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ending {
    Finished { outcome: Outcome, changes: Vec<Change> },
    BrokenOff { reason: Breach, obstacles: Vec<Obstacle> },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct IntentChance {
    pub intent: Arc<str>,
    pub chance: Number,
}

/// An exchange that was open to the initiator.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Candidate {
    pub interaction: Arc<str>,
    pub receiver: Who,
    pub intent: Arc<str>,
    pub about: Option<Who>,
    pub rumor: Option<RumorView>,
    #[serde(flatten)]
    pub breakdown: Breakdown,
    /// For a pair, what the answer would be now. For an exchange, what it was, once given.
    pub response: Option<Response>,
}

/// The receiver's score against the thresholds. The player may answer otherwise.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Response {
    #[serde(flatten)]
    pub breakdown: Breakdown,
    pub lower: Number,
    pub upper: Number,
    /// Of the thresholds, if any are written.
    pub location: Option<Location>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RuledOut {
    pub interaction: Arc<str>,
    pub obstacles: Vec<Obstacle>,
}

/// Why an interaction is not open.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    Requirement {
        text: String,
        location: Location,
        #[serde(flatten)]
        grounds: Grounds,
    },
    NoThirdParty,
    NoRumor,
}

/// A score, and the shares that add up to it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Breakdown {
    pub score: Number,
    /// One for each clause, in the order written.
    pub shares: Vec<Share>,
}

/// What one clause adds to a score.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Share {
    pub amount: Number,
    /// Whether its condition holds; with roles, for any match.
    pub holds: bool,
    pub text: Arc<str>,
    pub label: Option<String>,
    pub doc: String,
    pub location: Location,
    /// Of its `for each`.
    pub matches: Option<Matches>,
    #[serde(flatten)]
    pub grounds: Grounds,
}

/// What a rule found when it looked at the world.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Grounds {
    pub readings: Vec<Reading>,
    pub influences: Vec<InfluenceExplanation>,
    pub quantifiers: Vec<Quantifier>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reading {
    /// As it would be written in a scene: `friendly(ansel, brid)`.
    pub text: String,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct InfluenceExplanation {
    pub influence: Arc<str>,
    pub me: Option<Who>,
    pub you: Option<Who>,
    /// Has no shares where influences nest too deeply, or too often, to list.
    #[serde(flatten)]
    pub breakdown: Breakdown,
}

/// An `any`, `count` or `all`. The matches of an `all` are its exceptions.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Quantifier {
    /// The condition or formula that it stands in, if the rule reaches it through one.
    pub within: Option<Arc<str>>,
    pub location: Location,
    #[serde(flatten)]
    pub matches: Matches,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Matches {
    pub roles: Vec<String>,
    pub count: u64,
    /// The first hundred at most.
    pub listed: Vec<Match>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Match {
    /// One for each role.
    pub values: Vec<Value>,
    pub amount: Number,
    #[serde(flatten)]
    pub grounds: Grounds,
}
