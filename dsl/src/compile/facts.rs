//! Traits, statuses, feelings, relations and facts.

use cif_engine::Number;
use cif_engine::pack::{self, FactKind, Literal, Scope, Space, Type};

use super::Compiler;
use super::context::{Sees, optional};
use super::items::Item;
use crate::Extent;
use crate::symbols::{Constant, FactShape, Meaning, Symbol, SymbolId, Ty};
use crate::syntax::{Expression, Fact, Keyword, Name};

pub(crate) const TYPES: [(&str, Ty); 7] = [
    ("bool", Type::Bool),
    ("number", Type::Number),
    ("text", Type::Text),
    ("character", Type::Character),
    ("place", Type::Place),
    ("culture", Type::Culture),
    ("interaction", Type::Interaction),
];

impl Compiler<'_> {
    pub(super) fn named_type(&mut self, name: &Name) -> Option<Ty> {
        let is_enum = |symbol: &Symbol| symbol.name.space == Space::Enum;
        if self.knows(name, is_enum) {
            return self.resolve_in(name, Space::Enum).map(Type::Enum);
        }
        let found = TYPES.iter().find(|(word, _)| name.is(word)).map(|&(_, ty)| ty);
        found.or_else(|| self.unknown(name, "type", &is_enum, &TYPES.map(|(word, _)| word)))
    }

    pub(super) fn fact_shape(&mut self, item: &Item<'_>, fact: &Fact) -> Option<FactShape> {
        let (keyword, name) = (item.keyword(), &item.declared?.name);
        let (kind, scope, ty) = match (keyword, &fact.ty) {
            (Keyword::Fact, Some(ty)) => {
                let kind = if fact.game { FactKind::GameFact } else { FactKind::Fact };
                (kind, fact.scope.unwrap_or(Scope::Own), self.named_type(ty)?)
            }
            (Keyword::Fact, None) => {
                let help =
                    format!("write `fact {}: bool`, or `number`, `text` or an enum", name.text);
                return self.refuse(name.extent, "bad-fact", "a fact needs a type", help);
            }
            (_, ty) if ty.is_some() || fact.game => {
                let message = format!("a {keyword} has a type of its own, and is not the game's");
                let help = "to choose the type, or to let only the game write it, declare a `fact`";
                return self.refuse(name.extent, "bad-fact", message, help);
            }
            (Keyword::Trait, _) => (FactKind::Trait, Scope::Own, Type::Number),
            (Keyword::Status, _) => (FactKind::Status, Scope::Own, Type::Bool),
            (Keyword::Feeling, _) => (FactKind::Feeling, Scope::Directed, Type::Number),
            _ => (FactKind::Relation, Scope::Mutual, Type::Bool),
        };
        let limit = if kind == FactKind::Trait { Number::ONE } else { Number::MAX };
        let range = (Number::from_raw(-limit.raw()), limit);
        Some(FactShape { kind, scope, ty, range, secret: fact.secret || kind == FactKind::Feeling })
    }

    pub(super) fn fact(&mut self, symbol: SymbolId, fact: &Fact) -> Option<pack::Fact> {
        let Meaning::Fact(mut shape) = self.symbols[symbol].meaning else { return None };
        self.check_parts(shape, fact)?;
        let range = optional(&fact.range, |(low, high)| self.range(low, high));
        shape.range = range.flatten().unwrap_or(shape.range);
        self.symbols[symbol].meaning = Meaning::Fact(shape);
        let default = optional(&fact.default, |value| self.stored_value(symbol, value));
        let lifetime_ms = optional(&fact.lifetime, |time| self.period(time));
        let rolled = optional(&fact.rolled, |formula| {
            self.seeing(Sees::ME | Sees::CHANCE, |this| this.typed(formula, shape.ty))
        });
        let FactShape { kind, scope, ty, secret, .. } = shape;
        let rolled = rolled?.or_else(|| {
            let (low, high) =
                (kind == FactKind::Trait).then(|| (self.number(-1), self.number(1)))?;
            Some(self.random(low, high))
        });
        let default = default?.unwrap_or_else(|| self.natural_default(shape));
        let (range, lifetime_ms) = (range?.unwrap_or(shape.range), lifetime_ms?);
        let ty = self.pack_type(ty);
        Some(pack::Fact { kind, scope, ty, range, default, lifetime_ms, secret, rolled })
    }

    fn check_parts(&mut self, shape: FactShape, fact: &Fact) -> Option<()> {
        let is_trait = shape.kind == FactKind::Trait;
        let (part, message, help) = match (&fact.range, &fact.default, &fact.rolled) {
            (Some((low, _)), ..) if is_trait => {
                (low, "a trait always lies in -1..1", "for another range, declare a `fact`")
            }
            (Some((low, _)), ..) if shape.ty != Type::Number => {
                (low, "only a number has a range", "leave out the range")
            }
            (_, Some(default), _) if is_trait => {
                (default, "a trait is rolled, and has no default", "write `rolled` in place of `=`")
            }
            (.., Some(rolled)) if shape.scope != Scope::Own => {
                (rolled, "only a fact of one character can be rolled", "set it in a trigger")
            }
            _ => return Some(()),
        };
        self.refuse(part.extent, "bad-fact", message, help)
    }

    fn natural_default(&mut self, shape: FactShape) -> Literal {
        match shape.ty {
            Type::Bool => Literal::Bool(false),
            Type::Number => Literal::Number(Number::ZERO.clamp(shape.range.0, shape.range.1)),
            Type::Enum(list) => match &self.symbols[list].meaning {
                Meaning::Enum(values) if !values.is_empty() => {
                    Literal::Named(self.name_id(values[0]))
                }
                _ => Literal::Nothing,
            },
            _ => Literal::Nothing,
        }
    }

    /// A constant that a fact can hold.
    pub(super) fn stored_value(&mut self, fact: SymbolId, value: &Expression) -> Option<Literal> {
        let Meaning::Fact(FactShape { ty, range: (low, high), .. }) = self.symbols[fact].meaning
        else {
            return None;
        };
        match self.constant(value, ty)? {
            Constant::Plain(Literal::Number(number)) if number < low || number > high => {
                let message = format!("`{}` cannot be {number}", self.symbols[fact].name.text);
                self.refuse(
                    value.extent,
                    "out-of-range",
                    message,
                    format!("it lies in {low}..{high}"),
                )
            }
            constant => Some(self.pack_literal(constant)),
        }
    }

    pub(super) fn range(
        &mut self,
        low: &Expression,
        high: &Expression,
    ) -> Option<(Number, Number)> {
        let extent: Extent = low.extent.to(high.extent);
        let (low, high) = (self.constant_number(low), self.constant_number(high));
        let (low, high) = (low?, high?);
        if low > high {
            let error = crate::Diagnostic::error("out-of-range", "this range runs backwards");
            let turned = format!("{high}..{low}");
            return self
                .report(extent, error.help(format!("write `{turned}`")).replace_with(turned));
        }
        Some((low, high))
    }
}
