//! The syntax tree of expressions, and how it is built. A run of operators is one flat node, so
//! the tree is only as deep as the source nests.

use cif_engine::pack::Comparison;

use super::node::{Node, Parts};
use super::{Name, Rule, Word};
use crate::Extent;

#[derive(Debug, Clone)]
pub struct Expression {
    pub form: Form,
    pub extent: Extent,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// With its unit, if it is a time.
    Number(String),
    Text(Word),
    Name(Name),
    Call(Name, Vec<Expression>),
    /// `me.spouse.place`
    Path(Box<Expression>, Vec<Name>),
    Parenthesised(Box<Expression>),
    Prefix(Prefix, Box<Expression>),
    /// Operands joined by operators of one precedence.
    Chain(Box<Expression>, Vec<(Infix, Expression)>),
    /// Conditions with their values, and the value after the last `else`.
    If(Vec<(Expression, Expression)>, Box<Expression>),
    OneOf(Vec<Expression>),
    Quantifier(Quantity, Vec<Binder>, Box<Expression>),
    Times(Topic, Vec<(Word, Option<Expression>)>),
    Was(Vec<LookBack>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Not,
    Plus,
    Minus,
    Believed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    Compare(Comparison),
    Tagged { negated: bool },
    Knows,
    Doubts,
    Wants,
    Add,
    Subtract,
    Multiply,
    Divide,
    Believes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Any,
    All,
    Count,
}

#[derive(Debug, Clone)]
pub enum Topic {
    Tagged(Name),
    Interaction(Box<Expression>),
}

/// `[GAP later] was (TEST) WINDOW`
#[derive(Debug, Clone)]
pub struct LookBack {
    pub gap: Option<Expression>,
    pub test: Expression,
    pub window: Window,
}

#[derive(Debug, Clone)]
pub enum Window {
    Ever,
    AtStart,
    Within(Expression),
    Before(Expression),
    Between(Expression, Expression),
}

/// `[for each ROLES] [when CONDITION]`
#[derive(Debug, Clone)]
pub struct Search {
    pub binders: Vec<Binder>,
    pub when: Option<Expression>,
}

#[derive(Debug, Clone)]
pub struct Binder {
    pub other: bool,
    pub is_place: bool,
    pub name: Word,
    pub domain: Option<Whereabouts>,
    pub extent: Extent,
}

/// Where a role is sought, or a rumor starts.
#[derive(Debug, Clone)]
pub enum Whereabouts {
    Here,
    Earshot,
    At(Expression),
    Near(Expression),
    Everywhere,
}

impl Expression {
    /// What stands inside any parentheses around it.
    pub fn bare(&self) -> &Self {
        match &self.form {
            Form::Parenthesised(inner) => inner.bare(),
            _ => self,
        }
    }

    /// The name, if it is one and no more.
    pub fn name(&self) -> Option<&Name> {
        match &self.bare().form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }
}

const NOT: u8 = 3;
const SIGN: u8 = 7;
const BELIEF: u8 = 8;

impl Infix {
    fn read(text: &str) -> Self {
        match text {
            "or" => Self::Or,
            "and" => Self::And,
            "==" | "is" => Self::Compare(Comparison::Equal),
            "<" => Self::Compare(Comparison::Less),
            "<=" => Self::Compare(Comparison::LessOrEqual),
            ">" => Self::Compare(Comparison::Greater),
            ">=" => Self::Compare(Comparison::GreaterOrEqual),
            "knows" => Self::Knows,
            "doubts" => Self::Doubts,
            "wants" => Self::Wants,
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "believes" => Self::Believes,
            _ if text.ends_with("tagged") => Self::Tagged { negated: text.contains("not") },
            _ => Self::Compare(Comparison::NotEqual),
        }
    }

    fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Compare(_) | Self::Tagged { .. } | Self::Knows | Self::Doubts | Self::Wants => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide => 6,
            Self::Believes => BELIEF,
        }
    }
}

/// From an `expression`, a `path` or a `time`.
pub(super) fn expression(node: Node<'_>) -> Expression {
    climb(&mut node.parts(), 0)
}

/// From a rule that holds one expression, such as `when`.
pub(super) fn inner(node: Node<'_>) -> Expression {
    expression(node.parts().one())
}

pub(super) fn arguments(node: Node<'_>) -> Vec<Expression> {
    node.parts().map(expression).collect()
}

pub(super) fn search(parts: &mut Parts<'_>) -> Search {
    let binders = parts.optional(Rule::for_each).map(|each| each.parts().map(binder).collect());
    Search { binders: binders.unwrap_or_default(), when: parts.optional(Rule::when).map(inner) }
}

pub(super) fn binder(node: Node<'_>) -> Binder {
    let (extent, mut parts) = (node.extent(), node.parts());
    Binder {
        other: parts.has(Rule::other),
        is_place: parts.has(Rule::place_role),
        name: parts.one().word(),
        domain: parts.next().map(whereabouts),
        extent,
    }
}

pub(super) fn whereabouts(node: Node<'_>) -> Whereabouts {
    match node.rule() {
        Rule::here => Whereabouts::Here,
        Rule::earshot => Whereabouts::Earshot,
        Rule::at_place => Whereabouts::At(inner(node)),
        Rule::near_place => Whereabouts::Near(inner(node)),
        _ => Whereabouts::Everywhere,
    }
}

/// Takes operands for as long as the operators between them bind at least as tightly as `least`.
fn climb(parts: &mut Parts<'_>, least: u8) -> Expression {
    let upcoming = |parts: &mut Parts<'_>| parts.peek().map(|node| Infix::read(node.text()));
    let mut left = term(parts, least);
    while let Some(level) = upcoming(parts).map(Infix::precedence).filter(|&level| level >= least) {
        let (mut rest, mut extent) = (Vec::new(), left.extent);
        while let Some(infix) = upcoming(parts).filter(|infix| infix.precedence() == level) {
            parts.next();
            let right = climb(parts, level + 1);
            extent = extent.to(right.extent);
            rest.push((infix, right));
        }
        left = Expression { form: Form::Chain(Box::new(left), rest), extent };
    }
    left
}

fn term(parts: &mut Parts<'_>, least: u8) -> Expression {
    if let Some(node) = parts.optional(Rule::prefix) {
        let (prefix, level) = match node.text() {
            "not" => (Prefix::Not, NOT),
            "+" => (Prefix::Plus, SIGN),
            "-" => (Prefix::Minus, SIGN),
            _ => (Prefix::Believed, BELIEF + 1),
        };
        let operand = climb(parts, level.max(least));
        let extent = node.extent().to(operand.extent);
        return Expression { form: Form::Prefix(prefix, Box::new(operand)), extent };
    }
    let subject = operand(parts);
    let members: Vec<_> = parts.all(Rule::member).map(|member| member.name()).collect();
    match members.last().map(|last| subject.extent.to(last.extent)) {
        Some(extent) => Expression { form: Form::Path(Box::new(subject), members), extent },
        None => subject,
    }
}

fn operand(parts: &mut Parts<'_>) -> Expression {
    let node = parts.one();
    let mut extent = node.extent();
    let form = match node.rule() {
        Rule::name => match parts.optional(Rule::arguments) {
            Some(list) => {
                extent = extent.to(list.extent());
                Form::Call(node.name(), arguments(list))
            }
            None => Form::Name(node.name()),
        },
        Rule::number => Form::Number(node.text().into()),
        Rule::text => Form::Text(node.quoted()),
        Rule::parenthesised => Form::Parenthesised(Box::new(inner(node))),
        Rule::one_of => Form::OneOf(arguments(node.parts().one())),
        Rule::conditional => conditional(node.parts()),
        Rule::quantifier => quantifier(node.parts()),
        Rule::times => times(node.parts()),
        _ => was(node.parts()),
    };
    Expression { form, extent }
}

/// The next two expressions.
pub(super) fn two(mut parts: Parts<'_>) -> (Expression, Expression) {
    (expression(parts.one()), expression(parts.one()))
}

fn conditional(mut parts: Parts<'_>) -> Form {
    let branches = parts.all(Rule::branch).map(|branch| two(branch.parts())).collect();
    Form::If(branches, Box::new(expression(parts.one())))
}

fn quantifier(mut parts: Parts<'_>) -> Form {
    let quantity = match parts.one().text() {
        "any" => Quantity::Any,
        "all" => Quantity::All,
        _ => Quantity::Count,
    };
    let binders = parts.all(Rule::binder).map(binder).collect();
    Form::Quantifier(quantity, binders, Box::new(expression(parts.one())))
}

fn times(mut parts: Parts<'_>) -> Form {
    let topic = match parts.optional(Rule::tagged) {
        Some(tagged) => Topic::Tagged(tagged.parts().one().name()),
        None => Topic::Interaction(Box::new(expression(parts.one()))),
    };
    let filter = |mut parts: Parts<'_>| (parts.one().word(), parts.next().map(expression));
    Form::Times(topic, parts.map(Node::parts).map(filter).collect())
}

fn was(mut parts: Parts<'_>) -> Form {
    let next = || {
        let gap = parts.optional(Rule::later).map(inner);
        Some(look_back(gap, parts.next()?.parts()))
    };
    Form::Was(std::iter::from_fn(next).collect())
}

fn look_back(gap: Option<Expression>, mut parts: Parts<'_>) -> LookBack {
    let test = expression(parts.one());
    let window = parts.one().parts().next().map_or(Window::Ever, |node| match node.rule() {
        Rule::at_start => Window::AtStart,
        Rule::within => Window::Within(inner(node)),
        Rule::before => Window::Before(inner(node)),
        _ => {
            let (first, second) = two(node.parts());
            Window::Between(first, second)
        }
    });
    LookBack { gap, test, window }
}
