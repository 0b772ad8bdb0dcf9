//! The syntax tree of `test` blocks, and how it is built.

use super::build::scene_parts;
use super::effect::effect;
use super::expression::{expression, inner};
use super::node::{Node, Parts};
use super::{Effect, Expression, Name, Rule, ScenePart, Word};
use crate::Extent;

#[derive(Debug, Clone)]
pub struct Test {
    pub title: Word,
    pub seeds: Option<Word>,
    pub steps: Vec<(Step, Extent)>,
}

#[derive(Debug, Clone)]
pub enum Step {
    /// `scene NAME`
    Scene(Name),
    /// `scene { ... }`
    Stage {
        title: Option<Word>,
        parts: Vec<(ScenePart, Extent)>,
    },
    Effect(Box<Effect>),
    Pass(Clock, Expression),
    Repeat(Word, Vec<(Step, Extent)>),
    PlayerArrives,
    Decides(Expression),
    Dies(Expression),
    Exchange(Box<Forced>),
    /// With the least and the most percent of seeds, if it need not hold in all.
    Expect(Claim, Option<[Word; 2]>),
}

/// How time passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Quiet,
    Talk,
    Calendar,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Considers,
    Starts,
    Does,
}

/// `A VERB INTERACTION with B, DETAILS`
#[derive(Debug, Clone)]
pub struct Forced {
    pub initiator: Expression,
    pub verb: Verb,
    pub interaction: Name,
    pub receiver: Expression,
    /// `about X`, `intent X` and `outcome X`.
    pub details: Vec<(Word, Expression)>,
    pub hearers: Vec<Expression>,
}

#[derive(Debug, Clone)]
pub enum Claim {
    Holds(Expression),
    Said { negated: bool, text: Word, by: Option<Expression> },
    Emitted { negated: bool, event: Name },
    Rumor { negated: bool, kind: Name, at: Option<Expression> },
}

pub(super) fn test(mut parts: Parts<'_>) -> Test {
    Test {
        title: parts.one().quoted(),
        seeds: parts.optional(Rule::seeds).map(|seeds| seeds.parts().one().word()),
        steps: steps(parts.one()),
    }
}

fn steps(node: Node<'_>) -> Vec<(Step, Extent)> {
    node.parts().map(|part| (step(part.clone().parts().one()), part.extent())).collect()
}

fn step(node: Node<'_>) -> Step {
    let mut parts = node.clone().parts();
    match node.rule() {
        Rule::staging => match parts.optional(Rule::name) {
            Some(name) => Step::Scene(name.name()),
            None => Step::Stage {
                title: parts.optional(Rule::text).map(|title| title.quoted()),
                parts: scene_parts(parts.one()),
            },
        },
        Rule::waiting => {
            let time = expression(parts.one());
            Step::Pass(if parts.has(Rule::calendar) { Clock::Calendar } else { Clock::Quiet }, time)
        }
        Rule::talking => Step::Pass(Clock::Talk, expression(parts.one())),
        Rule::repetition => Step::Repeat(parts.one().word(), steps(parts.one())),
        Rule::entrance => Step::PlayerArrives,
        Rule::deed => deed(parts),
        Rule::expectation => {
            let claim = claim(parts.has(Rule::absent), parts.one());
            let frequency = parts.next().map(|frequency| {
                let mut numbers = frequency.parts();
                [(); 2].map(|()| numbers.one().word())
            });
            Step::Expect(claim, frequency)
        }
        _ => Step::Effect(Box::new(effect(node))),
    }
}

fn deed(mut parts: Parts<'_>) -> Step {
    let initiator = expression(parts.one());
    let verb = match parts.one().text() {
        "decides" => return Step::Decides(initiator),
        "dies" => return Step::Dies(initiator),
        "considers" => Verb::Considers,
        "starts" => Verb::Starts,
        _ => Verb::Does,
    };
    let (interaction, receiver) = (parts.one().name(), expression(parts.one()));
    let (mut details, mut hearers) = (Vec::new(), Vec::new());
    for mut detail in parts.map(Node::parts) {
        match detail.optional(Rule::word) {
            Some(word) => details.push((word.word(), expression(detail.one()))),
            None => hearers.extend(detail.map(expression)),
        }
    }
    Step::Exchange(Box::new(Forced { initiator, verb, interaction, receiver, details, hearers }))
}

fn claim(negated: bool, node: Node<'_>) -> Claim {
    let mut parts = node.clone().parts();
    match node.rule() {
        Rule::said => {
            Claim::Said { negated, text: parts.one().quoted(), by: parts.next().map(expression) }
        }
        Rule::emitted => Claim::Emitted { negated, event: parts.one().name() },
        Rule::rumor_held => Claim::Rumor {
            negated,
            kind: parts.one().name(),
            at: parts.optional(Rule::at_place).map(inner),
        },
        _ => Claim::Holds(expression(node)),
    }
}
