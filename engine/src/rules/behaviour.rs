//! Linked scores, interactions, effects and goals.

use std::sync::Arc;

use super::{LineId, Origin, Symbol};
use crate::graph::{NodeId, Operands, Search, Slot};
use crate::pack::{Cause, Level, Moment, Occasion, Parameter, Reach, Variable};

/// A sum of clauses.
#[derive(Debug, Clone)]
pub struct Score {
    pub total: NodeId,
    pub clauses: Vec<Clause>,
}

/// Counts `value` where `search.before` holds.
#[derive(Debug, Clone)]
pub struct Clause {
    pub value: NodeId,
    /// What one match counts.
    pub amount: NodeId,
    pub search: Search,
    pub roles: Vec<String>,
    pub mentions: Mentions,
    pub label: Option<String>,
    pub text: Arc<str>,
    pub doc: String,
    pub origin: Origin,
}

/// The parts of a rule that an explanation opens up.
#[derive(Debug, Clone, Default)]
pub struct Mentions {
    pub influences: Vec<Use>,
    pub quantifiers: Vec<Quantifier>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Use {
    pub influence: Symbol,
    pub value: NodeId,
    pub me: NodeId,
    pub you: NodeId,
}

/// An `any`, `all` or `count`.
#[derive(Debug, Clone)]
pub struct Quantifier {
    pub value: NodeId,
    pub search: Search,
    pub amount: NodeId,
    pub roles: Vec<String>,
    /// The condition or formula through which the rule reaches it.
    pub within: Option<Symbol>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy)]
pub struct Intent {
    pub by_personality: NodeId,
    pub by_feelings: NodeId,
}

/// `me` is the initiator, but for `receiver` and `thresholds`.
#[derive(Debug)]
pub struct Interaction {
    pub symbol: Symbol,
    pub requirements: Vec<Requirement>,
    /// The requirements that read neither a third party nor a rumor, and can rule it out early.
    pub(crate) possible: NodeId,
    /// All of the requirements.
    pub allowed: NodeId,
    pub about: Option<Choice>,
    pub rumor: Option<Choice>,
    pub rolls: Vec<(Parameter<Symbol>, NodeId)>,
    pub initiator: Score,
    pub receiver: Score,
    pub thresholds: Vec<Thresholds>,
    pub effects: Vec<(Moment, Block)>,
    /// Its openers and general replies.
    pub lines: Vec<LineId>,
}

impl Interaction {
    /// Whether one of its own effects can start a lie.
    pub fn starts_a_lie(&self) -> bool {
        let mut blocks: Vec<&Block> = self.effects.iter().map(|(_, block)| block).collect();
        while let Some(block) = blocks.pop() {
            for effect in block {
                match &effect.action {
                    Action::StartRumor { liar, .. } if *liar != NodeId::ZERO => return true,
                    Action::If { then: body, otherwise, .. }
                    | Action::Pick { body, otherwise, .. } => {
                        blocks.extend([body, otherwise]);
                    }
                    Action::ForEach { body, .. } => blocks.push(body),
                    _ => {}
                }
            }
        }
        false
    }
}

#[derive(Debug)]
pub struct Requirement {
    pub condition: NodeId,
    pub mentions: Mentions,
    pub text: String,
    pub origin: Origin,
}

/// How a third party or a rumor is picked. The candidate is in [`Slot::ABOUT`] or [`Slot::RUMOR`].
#[derive(Debug)]
pub struct Choice {
    /// Where third parties are found. Rumors are those of the place.
    pub domain: Option<crate::graph::Domain>,
    pub when: NodeId,
    /// `when`, and the requirements that this choice decides.
    pub(crate) viable: NodeId,
    pub best: NodeId,
    /// Whether it is the receiver's to make.
    pub by_receiver: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Thresholds {
    pub when: NodeId,
    pub lower: i64,
    pub upper: i64,
    pub origin: Origin,
}

#[derive(Debug)]
pub struct Trigger {
    pub symbol: Symbol,
    pub occasion: Occasion<Symbol>,
    /// Whether it reads `here`. A timed trigger that does runs in each place, and otherwise once.
    pub is_local: bool,
    pub search: Search,
    pub body: Block,
}

pub type Block = Vec<Effect>;

#[derive(Debug)]
pub struct Effect {
    pub action: Action,
    pub origin: Origin,
}

#[derive(Debug)]
pub enum Action {
    /// `is_relative` if the value adds to the target, or takes from it.
    Set {
        target: Target,
        value: NodeId,
        lasts: Option<NodeId>,
        is_relative: bool,
    },
    Let {
        slot: Slot,
        value: NodeId,
    },
    If {
        condition: NodeId,
        then: Block,
        otherwise: Block,
    },
    ForEach {
        search: Search,
        body: Block,
    },
    Pick {
        search: Search,
        best: NodeId,
        body: Block,
        otherwise: Block,
    },
    Transfer {
        amount: NodeId,
        from: Target,
        to: Target,
    },
    Emit {
        event: Symbol,
        arguments: Operands,
    },
    Move {
        who: NodeId,
        to: NodeId,
    },
    StartRumor {
        kind: Symbol,
        arguments: Operands,
        reach: Reach<NodeId>,
        liar: NodeId,
    },
    Tell {
        teller: NodeId,
        hearer: NodeId,
    },
    Expose {
        by: NodeId,
    },
    Appraise(Appraisal),
}

#[derive(Debug)]
pub struct Target {
    pub fact: Symbol,
    /// [`NodeId::ZERO`] beyond those that the fact has.
    pub subjects: [NodeId; 2],
    pub believer: Option<NodeId>,
}

#[derive(Debug)]
pub struct Appraisal {
    pub who: NodeId,
    pub likelihoods: Operands,
    pub culprit: NodeId,
    pub stakes: Vec<Stake>,
    pub given: Vec<(Variable, NodeId)>,
}

#[derive(Debug)]
pub struct Stake {
    pub goal: Symbol,
    pub met: Option<bool>,
    pub when: NodeId,
}

#[derive(Debug)]
pub struct Goal {
    pub relevance: NodeId,
    pub adopt: NodeId,
    pub drop: NodeId,
    pub met: NodeId,
    pub remedy: NodeId,
    pub prospects: NodeId,
    pub served_by: Vec<Symbol>,
    /// Whether it is held after a review.
    pub(crate) is_wanted: NodeId,
    /// Whether it is wanted, unmet and served by something, so that one can commit to it.
    pub(crate) is_open: NodeId,
    /// Whether it is held, or would be adopted: what an appraisal counts.
    pub(crate) is_at_stake: NodeId,
}

#[derive(Debug)]
pub struct Emotion {
    pub cause: Option<Cause>,
    pub levels: Vec<(Variable, Level)>,
    pub sets: Vec<Symbol>,
}
