//! Works out whether an expression reads `me` and `you`, and whether it is a constant.

use cif_engine::Number;
use cif_engine::pack::{
    Body, Change, Comparison, Expression, ExpressionId, Literal, NameId, Operator, Role,
};

use crate::operands::{of_definition, operands};
use crate::symbols::{Constant, Summary, SymbolId, Symbols};

impl Summary {
    pub(super) fn absorb(&mut self, other: &Summary) {
        self.reads_me |= other.reads_me;
        self.reads_you |= other.reads_you;
    }
}

/// `earlier` holds the summaries of the expressions before this one in its pack.
pub(super) fn summarize(
    expression: &Expression,
    earlier: &[Summary],
    symbols: &Symbols,
    symbol: impl Fn(NameId) -> Option<SymbolId>,
) -> Summary {
    let mut summary = Summary::default();
    let mut absorb = |id: ExpressionId| earlier.get(id.0 as usize).map(|read| summary.absorb(read));
    let constant = match *expression {
        Expression::Role(role) => {
            return Summary { reads_me: role == Role::Me, reads_you: role == Role::You, ..summary };
        }
        Expression::Literal(Literal::Named(name)) => symbol(name).map(Constant::Named),
        Expression::Literal(ref literal) => Some(Constant::Plain(literal.clone())),
        Expression::Call { definition, me, you } => symbol(definition).and_then(|definition| {
            let called = &symbols[definition].summary;
            for (_, argument) in
                [(called.reads_me, me), (called.reads_you, you)].iter().filter(|it| it.0)
            {
                absorb(*argument);
            }
            called.constant.clone()
        }),
        _ => {
            operands(expression, &mut |operand| _ = absorb(operand));
            fold(expression, earlier).map(Constant::Plain).or_else(|| choose(expression, earlier))
        }
    };
    Summary { constant, ..summary }
}

fn constant(earlier: &[Summary], id: ExpressionId) -> Option<&Constant> {
    earlier.get(id.0 as usize)?.constant.as_ref()
}

fn flag(earlier: &[Summary], id: ExpressionId) -> Option<bool> {
    Some(*constant(earlier, id)? == Constant::Plain(Literal::Bool(true)))
}

fn choose(expression: &Expression, earlier: &[Summary]) -> Option<Constant> {
    let Expression::If { condition, then, otherwise } = *expression else { return None };
    let (then, otherwise) = (constant(earlier, then)?, constant(earlier, otherwise)?);
    Some(if flag(earlier, condition)? { then } else { otherwise }.clone())
}

fn fold(expression: &Expression, earlier: &[Summary]) -> Option<Literal> {
    let number = |id| match constant(earlier, id)? {
        Constant::Plain(Literal::Number(number)) => Some(*number),
        _ => None,
    };
    let flags =
        |ids: &[ExpressionId]| ids.iter().map(|&id| flag(earlier, id)).collect::<Option<Vec<_>>>();
    Some(match *expression {
        Expression::Not(operand) => Literal::Bool(!flag(earlier, operand)?),
        Expression::All(ref all) => Literal::Bool(!flags(all)?.contains(&false)),
        Expression::Any(ref any) => Literal::Bool(flags(any)?.contains(&true)),
        Expression::Negate(operand) => Literal::Number(Number::from_raw(-number(operand)?.raw())),
        Expression::Abs(operand) => Literal::Number(Number::from_raw(number(operand)?.raw().abs())),
        Expression::Floor(operand) => Literal::Number(number(operand)?.to_f64().floor().into()),
        Expression::Binary(operator, left, right) => match (number(left), number(right)) {
            (Some(left), Some(right)) => apply(operator, left, right),
            _ => {
                let same = constant(earlier, left)? == constant(earlier, right)?;
                Literal::Bool(same == (operator == Operator::Compare(Comparison::Equal)))
            }
        },
        _ => return None,
    })
}

fn apply(operator: Operator, left: Number, right: Number) -> Literal {
    Literal::Number(match operator {
        Operator::Add => Number::from_raw(left.raw() + right.raw()),
        Operator::Subtract => Number::from_raw(left.raw() - right.raw()),
        Operator::Multiply => left.times(right),
        Operator::Divide => left.over(right),
        Operator::Min => left.min(right),
        Operator::Max => left.max(right),
        Operator::Compare(comparison) => return Literal::Bool(comparison.holds(left, right)),
    })
}

/// Brings the summary of a definition up to date with a declaration of it, or a change to it.
pub(super) fn record(summary: &mut Summary, change: Change, body: &Body, earlier: &[Summary]) {
    if change != Change::Extend {
        *summary = Summary::default();
    }
    for root in of_definition(body).iter().filter_map(|root| earlier.get(root.0 as usize)) {
        summary.absorb(root);
        if let Body::Formula { .. } = body {
            summary.constant.clone_from(&root.constant);
        }
    }
}
