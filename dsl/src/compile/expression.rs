//! Expressions and their operators, with their types.

use cif_engine::Number;
use cif_engine::limits::MAX_DEPTH;
use cif_engine::pack::{
    Comparison, Expression as Node, ExpressionId, Literal, NameId, Operator, Property, Space,
    Target, Type,
};

use super::Compiler;
use super::context::every;
use crate::Extent;
use crate::lint::MarkKind;
use crate::symbols::{Constant, Ty};
use crate::syntax::{Expression, Form, Infix, Name, Prefix, literal};

/// A compiled expression and its type.
pub(super) type Value = (ExpressionId, Ty);

impl Compiler<'_> {
    /// `hint` is the type that would fit, which tells the values of different lists apart.
    pub(super) fn value(&mut self, expression: &Expression, hint: Option<Ty>) -> Option<Value> {
        if self.depth >= MAX_DEPTH {
            let message = format!("rules nest more than {MAX_DEPTH} deep on the way to this one");
            return self.refuse(expression.extent, "too-deep", message, "shorten the chain");
        }
        self.depth += 1;
        let value = self.form(expression, hint);
        self.depth -= 1;
        value
    }

    fn form(&mut self, expression: &Expression, hint: Option<Ty>) -> Option<Value> {
        let extent = expression.extent;
        stacker::maybe_grow(super::RED_ZONE, super::STACK, || match &expression.form {
            Form::Number(text) => {
                let number = self.well_formed(literal::number(text, extent))?;
                Some((self.number(number), Type::Number))
            }
            Form::Text(word) => {
                let text = self.well_formed(literal::unescape(word))?;
                Some((self.literal(Literal::Text(text)), Type::Text))
            }
            Form::Name(name) => self.bare_name(name, hint),
            Form::Call(name, arguments) => self
                .call(name, arguments, extent)
                .inspect(|&(id, _)| self.mark_if_private(id, extent)),
            Form::Path(subject, members) => {
                self.path(subject, members).inspect(|&(id, _)| self.mark_if_private(id, extent))
            }
            Form::Parenthesised(inner) => self.value(inner, hint),
            Form::Prefix(prefix, operand) => self.prefix(*prefix, operand, expression),
            Form::Chain(first, rest) => self.chain(first, rest, expression),
            Form::If(branches, otherwise) => {
                let conditions = every(branches.iter().map(|(test, _)| self.condition(test)));
                let values =
                    self.alike(branches.iter().map(|(_, it)| it).chain([&**otherwise]), hint);
                Some(self.choice(conditions?, values?))
            }
            Form::OneOf(values) => self.random_choice(values, hint, extent),
            Form::Quantifier(quantity, roles, test) => self.quantifier(*quantity, roles, test),
            Form::Times(topic, filters) => {
                Some((self.times(topic, filters, extent)?, Type::Number))
            }
            Form::Was(steps) => Some((self.was(steps)?, Type::Bool)),
        })
    }

    pub(super) fn typed(&mut self, expression: &Expression, ty: Ty) -> Option<ExpressionId> {
        let value = self.value(expression, Some(ty))?;
        let id = self.expect(value, ty, expression.extent)?;
        if ty == Type::Bool {
            self.mark_test(id, expression.extent);
        }
        Some(id)
    }

    pub(super) fn expect(
        &mut self,
        (id, found): Value,
        ty: Ty,
        extent: Extent,
    ) -> Option<ExpressionId> {
        if found == ty {
            return Some(id);
        }
        let help = match (ty, found) {
            (Type::Bool, Type::Number) => "compare it with something, as in `> 0`",
            (Type::Bool, Type::Character) => "to ask whether there is someone, add `is not nobody`",
            (Type::Number, Type::Bool) => {
                "write `+1 when ...` in a clause, or `if ... then 1 else 0`"
            }
            (Type::Place, Type::Character) => "for where they are, add `.place`",
            _ => "",
        };
        let (found, needed) = (self.symbols.describe(found), self.symbols.describe(ty));
        let message = format!("{} is {found}, but {needed} is needed here", self.quote(extent));
        self.refuse(extent, "wrong-type", message, help)
    }

    /// Checks a value whose type is unknown after a fault. A lone name may be of any list.
    pub(super) fn typed_if_known(
        &mut self,
        value: &Expression,
        ty: Option<Ty>,
    ) -> Option<ExpressionId> {
        if ty.is_none()
            && !matches!(value.bare().form, Form::Name(_) | Form::If(..) | Form::OneOf(_))
        {
            self.value(value, None);
        }
        self.typed(value, ty?)
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Option<ExpressionId> {
        let test = self.typed(expression, Type::Bool)?;
        self.mark_if_switch(test, expression.extent);
        Some(test)
    }

    pub(super) fn amount(&mut self, expression: &Expression) -> Option<ExpressionId> {
        self.typed(expression, Type::Number)
    }

    pub(super) fn character(&mut self, expression: &Expression) -> Option<ExpressionId> {
        self.typed(expression, Type::Character)
    }

    pub(super) fn when(&mut self, when: &Option<Expression>) -> Option<Option<ExpressionId>> {
        super::context::optional(when, |when| self.condition(when))
    }

    pub(super) fn constant(&mut self, expression: &Expression, ty: Ty) -> Option<Constant> {
        let id = self.typed(expression, ty)?;
        self.constant_of(id, expression.extent)
    }

    pub(super) fn constant_of(&mut self, id: ExpressionId, extent: Extent) -> Option<Constant> {
        self.summary(id).constant.clone().or_else(|| {
            let message =
                format!("{} can change, but a constant is needed here", self.quote(extent));
            self.refuse(
                extent,
                "not-constant",
                message,
                "write a plain value, or name a `constant`",
            )
        })
    }

    pub(super) fn constant_number(&mut self, expression: &Expression) -> Option<Number> {
        match self.constant(expression, Type::Number)? {
            Constant::Plain(Literal::Number(number)) => Some(number),
            _ => Some(Number::ZERO),
        }
    }

    fn prefix(
        &mut self,
        prefix: Prefix,
        operand: &Expression,
        whole: &Expression,
    ) -> Option<Value> {
        Some(match (prefix, &operand.form) {
            (Prefix::Not, _) => {
                let operand = self.condition(operand)?;
                (self.add(Node::Not(operand)), Type::Bool)
            }
            (Prefix::Plus, _) => (self.amount(operand)?, Type::Number),
            (Prefix::Minus, Form::Number(text)) => {
                let number = self.well_formed(literal::number(text, operand.extent))?;
                (self.number(Number::from_raw(-number.raw())), Type::Number)
            }
            (Prefix::Minus, _) => {
                let operand = self.amount(operand)?;
                (self.add(Node::Negate(operand)), Type::Number)
            }
            (Prefix::Believed, _) => return self.read(whole),
        })
    }

    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(Infix, Expression)],
        whole: &Expression,
    ) -> Option<Value> {
        let operands = || std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        match rest {
            [(joiner @ (Infix::And | Infix::Or), _), ..] => {
                let tests = every(operands().map(|operand| self.condition(operand)))?;
                let node = if *joiner == Infix::And { Node::All(tests) } else { Node::Any(tests) };
                Some((self.add(node), Type::Bool))
            }
            [(Infix::Add | Infix::Subtract | Infix::Multiply | Infix::Divide, _), ..] => {
                let amounts = every(operands().map(|operand| self.amount(operand)))?;
                let total =
                    rest.iter().zip(&amounts[1..]).fold(amounts[0], |left, (step, &right)| {
                        let operator = match step.0 {
                            Infix::Add => Operator::Add,
                            Infix::Subtract => Operator::Subtract,
                            Infix::Multiply => Operator::Multiply,
                            _ => Operator::Divide,
                        };
                        if operator == Operator::Divide {
                            self.mark(MarkKind::Divisor, right, step.1.extent);
                        }
                        self.add(Node::Binary(operator, left, right))
                    });
                Some((total, Type::Number))
            }
            [(Infix::Believes, _)] => self.read(whole),
            [(infix, right)] => Some((self.test(first, *infix, right)?, Type::Bool)),
            _ => {
                let help = "write each test in full, and join them with `and`";
                self.refuse(whole.extent, "syntax", "tests cannot be strung together", help)
            }
        }
    }

    fn test(
        &mut self,
        left: &Expression,
        infix: Infix,
        right: &Expression,
    ) -> Option<ExpressionId> {
        let node = match infix {
            Infix::Compare(comparison) => return self.comparison(left, comparison, right),
            Infix::Tagged { negated } => {
                let (subject, tag) = (self.tagged_subject(left), self.listed(right, Space::Tag));
                let tagged = self.add(Node::Tagged { subject: subject?, tag: tag? });
                return Some(if negated { self.add(Node::Not(tagged)) } else { tagged });
            }
            Infix::Wants => {
                let (who, goal) = (self.character(left), self.listed(right, Space::Goal));
                Node::Read(Target { fact: goal?, subjects: vec![who?], believer: None })
            }
            _ => {
                let property =
                    if infix == Infix::Knows { Property::Knows } else { Property::Doubts };
                Node::Property(
                    property,
                    every([self.character(left), self.typed(right, Type::Rumor)])?,
                )
            }
        };
        Some(self.add(node))
    }

    fn tagged_subject(&mut self, subject: &Expression) -> Option<ExpressionId> {
        match self.value(subject, Some(Type::Interaction))? {
            (rumor, Type::Rumor) => {
                Some(self.add(Node::Property(Property::RumorKind, vec![rumor])))
            }
            value => self.expect(value, Type::Interaction, subject.extent),
        }
    }

    /// A name of this space, where the grammar lets any expression stand.
    fn listed(&mut self, expression: &Expression, space: Space) -> Option<NameId> {
        let Some(name) = expression.name() else {
            let message = format!("the name of a {space} is needed here");
            return self.refuse(expression.extent, "wrong-type", message, "");
        };
        self.name_in(name, space)
    }

    pub(super) fn name_in(&mut self, name: &Name, space: Space) -> Option<NameId> {
        self.resolve_in(name, space).map(|symbol| self.name_id(symbol))
    }

    fn comparison(
        &mut self,
        left: &Expression,
        comparison: Comparison,
        right: &Expression,
    ) -> Option<ExpressionId> {
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let (left, right) = (self.amount(left), self.amount(right));
            return Some(self.compare(comparison, left?, right?));
        }
        let (left, right) = match (self.value(left, None), right.name()) {
            (Some((rumor, Type::Rumor)), Some(kind)) if !kind.is("rumor") => {
                let kind = self.resolve_in(kind, Space::Rumor)?;
                (self.add(Node::Property(Property::RumorKind, vec![rumor])), self.named(kind))
            }
            (left, _) => {
                let right = self.typed_if_known(right, left.map(|(_, ty)| ty));
                (left?.0, right?)
            }
        };
        Some(self.compare(comparison, left, right))
    }

    /// Values that must all have the type of the first.
    pub(super) fn alike<'e>(
        &mut self,
        mut values: impl Iterator<Item = &'e Expression>,
        hint: Option<Ty>,
    ) -> Option<(Vec<ExpressionId>, Ty)> {
        let (first, ty) = self.value(values.next()?, hint).unzip();
        let rest: Vec<_> = values.map(|value| self.typed_if_known(value, ty.or(hint))).collect();
        Some((every(std::iter::once(first).chain(rest))?, ty?))
    }

    /// The first value whose condition holds, or else the last.
    pub(super) fn choice(
        &mut self,
        conditions: Vec<ExpressionId>,
        (values, ty): (Vec<ExpressionId>, Ty),
    ) -> Value {
        let branches = conditions.iter().zip(&values).rev();
        let choice = branches.fold(values[conditions.len()], |otherwise, (&condition, &then)| {
            self.add(Node::If { condition, then, otherwise })
        });
        (choice, ty)
    }
}
