//! The syntax tree of effects, and how it is built.

use super::expression::{arguments, binder, expression, inner, search, two, whereabouts};
use super::node::{Node, Parts};
use super::{Expression, Name, Rule, Search, Whereabouts, Word};
use crate::Extent;

#[derive(Debug, Clone)]
pub struct Effect {
    pub action: Action,
    pub when: Option<Expression>,
    pub extent: Extent,
}

#[derive(Debug, Clone)]
pub enum Action {
    Write {
        target: Expression,
        operator: WriteOperator,
        value: Expression,
        lasts: Option<Expression>,
    },
    Let(Word, Expression),
    /// Conditions with their effects, and the effects after the last `else`.
    If(Vec<(Expression, Vec<Effect>)>, Option<Vec<Effect>>),
    ForEach(Search, Vec<Effect>),
    Pick {
        search: Search,
        best: Option<Expression>,
        effects: Vec<Effect>,
        otherwise: Option<Vec<Effect>>,
    },
    Transfer {
        amount: Expression,
        from: Expression,
        to: Expression,
    },
    Emit(Name, Vec<Expression>),
    Move {
        who: Expression,
        to: Expression,
    },
    Start {
        is_lie: bool,
        kind: Name,
        arguments: Vec<Expression>,
        reach: Option<Whereabouts>,
        liar: Option<Expression>,
    },
    Tell {
        teller: Option<Expression>,
        hearer: Expression,
    },
    Expose(Expression),
    Appraise(Expression, Vec<AppraisalPart>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteOperator {
    Set,
    Add,
    Subtract,
    Multiply,
}

#[derive(Debug, Clone)]
pub enum AppraisalPart {
    Likelihood(Expression),
    CausedBy(Expression),
    /// `meets`, `fails` or, with no verdict, `affects`.
    Stake {
        met: Option<bool>,
        goal: Name,
        when: Option<Expression>,
    },
    Given(Word, Expression),
}

pub(super) fn write_operator(node: &Node<'_>) -> WriteOperator {
    match node.text() {
        "+=" => WriteOperator::Add,
        "-=" => WriteOperator::Subtract,
        "*=" => WriteOperator::Multiply,
        _ => WriteOperator::Set,
    }
}

pub(super) fn effects(node: Node<'_>) -> Vec<Effect> {
    node.parts().map(effect).collect()
}

pub(super) fn effect(node: Node<'_>) -> Effect {
    let (extent, mut parts) = (node.extent(), node.parts());
    Effect { action: action(parts.one()), when: parts.next().map(inner), extent }
}

fn action(node: Node<'_>) -> Action {
    let (rule, mut parts) = (node.rule(), node.parts());
    match rule {
        Rule::choice => {
            let option = |mut parts: Parts<'_>| (expression(parts.one()), effects(parts.one()));
            let options = parts.all(Rule::option).map(Node::parts).map(option).collect();
            Action::If(options, parts.next().map(effects))
        }
        Rule::repeat => Action::ForEach(search(&mut parts), effects(parts.one())),
        Rule::pick => Action::Pick {
            search: Search {
                binders: parts.all(Rule::binder).map(binder).collect(),
                when: parts.optional(Rule::when).map(inner),
            },
            best: parts.optional(Rule::best).map(inner),
            effects: effects(parts.one()),
            otherwise: parts.next().map(effects),
        },
        Rule::binding => Action::Let(parts.one().word(), expression(parts.one())),
        Rule::transfer => {
            let (amount, (from, to)) = (expression(parts.one()), two(parts));
            Action::Transfer { amount, from, to }
        }
        Rule::emit => Action::Emit(parts.one().name(), parts.flat_map(arguments).collect()),
        Rule::movement => {
            let (who, to) = two(parts);
            Action::Move { who, to }
        }
        Rule::start => start(parts),
        Rule::tell => Action::Tell {
            teller: parts.optional(Rule::teller).map(inner),
            hearer: expression(parts.one()),
        },
        Rule::expose => Action::Expose(expression(parts.one())),
        Rule::appraise => {
            Action::Appraise(expression(parts.one()), parts.map(appraisal_part).collect())
        }
        _ => Action::Write {
            target: expression(parts.one()),
            operator: write_operator(&parts.one()),
            value: expression(parts.one()),
            lasts: parts.next().map(expression),
        },
    }
}

fn start(mut parts: Parts<'_>) -> Action {
    let (is_lie, kind) = (parts.has(Rule::lie), parts.one().name());
    let arguments = parts.all(Rule::arguments).flat_map(arguments).collect();
    let early_liar = parts.optional(Rule::liar);
    let reach = parts.optional(Rule::reach).map(|reach| whereabouts(reach.parts().one()));
    Action::Start { is_lie, kind, arguments, reach, liar: early_liar.or(parts.next()).map(inner) }
}

fn appraisal_part(node: Node<'_>) -> AppraisalPart {
    let mut parts = node.parts();
    let first = parts.one();
    match first.rule() {
        Rule::likelihood => AppraisalPart::Likelihood(inner(first)),
        Rule::culprit => AppraisalPart::CausedBy(inner(first)),
        Rule::stake => {
            let mut parts = first.parts();
            let bearing = parts.one().text();
            let met = (bearing != "affects").then_some(bearing == "meets");
            AppraisalPart::Stake { met, goal: parts.one().name(), when: parts.next().map(inner) }
        }
        _ => AppraisalPart::Given(first.word(), expression(parts.one())),
    }
}
