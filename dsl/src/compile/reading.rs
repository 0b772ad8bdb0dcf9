//! Facts and beliefs, as they are read and written.

use cif_engine::pack::{Expression as Node, ExpressionId, Property, Role, Space, Target, Type};

use super::Compiler;
use super::context::Sees;
use super::expression::Value;
use super::names::is_bare;
use crate::Extent;
use crate::symbols::{FactShape, Meaning, Symbol, SymbolId, Ty};
use crate::syntax::{Expression, Form, Infix, Name, Prefix};

/// What the engine knows of a subject, each with the type of the subject and its own.
pub const PROPERTIES: [(&str, Ty, Property, Ty); 7] = [
    ("place", Type::Character, Property::Place, Type::Place),
    ("energy", Type::Character, Property::Energy, Type::Number),
    ("idle", Type::Character, Property::Idle, Type::Number),
    ("busy", Type::Character, Property::Busy, Type::Bool),
    ("interest", Type::Rumor, Property::Interest, Type::Number),
    ("liar", Type::Rumor, Property::Liar, Type::Character),
    ("subject", Type::Rumor, Property::Subject, Type::Character),
];

/// A fact with its subjects, and perhaps a believer.
pub(super) struct Stored {
    pub target: Target,
    pub symbol: SymbolId,
    pub shape: FactShape,
}

impl Compiler<'_> {
    pub(super) fn path(&mut self, subject: &Expression, members: &[Name]) -> Option<Value> {
        let (mut value, mut extent) = (self.value(subject, None)?, subject.extent);
        for member in members {
            let property =
                PROPERTIES.iter().find(|(word, of, ..)| member.is(word) && *of == value.1);
            let is_declared =
                self.knows(member, |symbol| Some(symbol.name.space) == space_of(value.1));
            value = match property.filter(|_| !is_declared) {
                Some(&(_, _, property, ty)) => {
                    (self.add(Node::Property(property, vec![value.0])), ty)
                }
                None => {
                    let symbol = self.member((value.1, extent), member)?;
                    self.read_symbol(symbol, vec![value.0])?
                }
            };
            extent = extent.to(member.extent);
        }
        Some(value)
    }

    /// The fact or emotion that follows a dot after a subject of this type.
    pub(super) fn member(&mut self, (ty, extent): (Ty, Extent), member: &Name) -> Option<SymbolId> {
        if !matches!(ty, Type::Character | Type::Place | Type::Rumor) {
            let message = format!(
                "{} is {}, which has no facts",
                self.quote(extent),
                self.symbols.describe(ty)
            );
            return self.refuse(
                member.extent,
                "wrong-type",
                message,
                "only characters and places have facts",
            );
        }
        let fits = |symbol: &Symbol| Some(symbol.name.space) == space_of(ty);
        if self.knows(member, fits) {
            return self.resolve(member, "fact", fits);
        }
        let words: Vec<_> = PROPERTIES.iter().filter(|it| it.1 == ty).map(|it| it.0).collect();
        if words.contains(&member.text.as_str()) {
            return self.not_stored(member.extent);
        }
        self.unknown(member, "fact", &fits, &words)
    }

    pub(super) fn read_symbol(
        &mut self,
        symbol: SymbolId,
        subjects: Vec<ExpressionId>,
    ) -> Option<Value> {
        self.reads.insert(symbol);
        let ty = match self.symbols[symbol].meaning {
            Meaning::Fact(shape) => shape.ty,
            _ => Type::Number,
        };
        let target = Target { fact: self.name_id(symbol), subjects, believer: None };
        Some((self.add(Node::Read(target)), ty))
    }

    /// The value of a fact or a belief.
    pub(super) fn read(&mut self, expression: &Expression) -> Option<Value> {
        let Stored { target, shape, symbol } = self.stored(expression)?;
        self.reads.insert(symbol);
        Some((self.add(Node::Read(target)), shape.ty))
    }

    /// The fact or belief that an expression names.
    pub(super) fn stored(&mut self, expression: &Expression) -> Option<Stored> {
        let Expression { form, extent } = expression.bare();
        let (symbol, subjects) = match form {
            Form::Prefix(Prefix::Believed, fact) if !self.context.sees.contains(Sees::ME) => {
                let help = format!("say who: `x believes {}`", self.file().written(fact.extent));
                return self.refuse(
                    *extent,
                    "absent-role",
                    "there is no `me` here to believe it",
                    help,
                );
            }
            Form::Prefix(Prefix::Believed, fact) => {
                let me = self.role(Role::Me);
                return self.belief(Some(me), fact);
            }
            Form::Chain(believer, rest) if matches!(rest[..], [(Infix::Believes, _)]) => {
                let believer = self.character(believer);
                return self.belief(believer, &rest[0].1);
            }
            Form::Path(subject, members) => {
                let (member, before) = members.split_last()?;
                let (id, ty) = self.path(subject, before)?;
                let extent =
                    before.last().map_or(subject.extent, |last| subject.extent.to(last.extent));
                (self.member((ty, extent), member)?, vec![id])
            }
            Form::Call(name, arguments) if self.knows(name, |it| it.name.space == Space::Pair) => {
                (self.resolve_in(name, Space::Pair)?, self.pair(name, arguments, *extent)?)
            }
            Form::Name(name) if self.knows(name, is_bare) => {
                (self.resolve_in(name, Space::Bare)?, Vec::new())
            }
            _ => return self.value(expression, None).and_then(|_| self.not_stored(*extent)),
        };
        let Meaning::Fact(shape) = self.symbols[symbol].meaning else {
            return self.not_stored(*extent);
        };
        let target = Target { fact: self.name_id(symbol), subjects, believer: None };
        Some(Stored { target, symbol, shape })
    }

    pub(super) fn not_stored<T>(&mut self, extent: Extent) -> Option<T> {
        let message = format!("{} is not a fact that a pack declares", self.quote(extent));
        let help = "only a trait, status, feeling, relation or fact can be set, believed or looked back on";
        self.refuse(extent, "not-a-fact", message, help)
    }

    fn belief(&mut self, believer: Option<ExpressionId>, fact: &Expression) -> Option<Stored> {
        let mut stored = self.stored(fact)?;
        if stored.target.believer.replace(believer?).is_some() {
            return self.refuse(
                fact.extent,
                "not-secret",
                "nobody holds beliefs about beliefs",
                "",
            );
        }
        if !stored.shape.secret {
            let message =
                format!("`{}` is known to everyone", self.symbols[stored.symbol].name.text);
            let help =
                "read it directly, or declare it `secret` so that people can be wrong about it";
            return self.refuse(fact.extent, "not-secret", message, help);
        }
        Some(stored)
    }
}

pub(crate) fn space_of(subject: Ty) -> Option<Space> {
    match subject {
        Type::Character => Some(Space::Own),
        Type::Place => Some(Space::Local),
        _ => None,
    }
}
