//! Adds to the pack being built, giving equal expressions one index.

use cif_engine::Number;
use cif_engine::pack::{
    BlockId, Comparison, Effect, Expression, ExpressionId, Literal, Name, NameId, Operator, Role,
    Space, Span, Target, Type, stable_hash,
};

use super::Compiler;
use super::summary::summarize;
use crate::Extent;
use crate::symbols::{Constant, Summary, SymbolId, Ty};

impl Compiler<'_> {
    pub(super) fn add(&mut self, expression: Expression) -> ExpressionId {
        let (index, is_new) = self.expressions.insert_full(expression);
        if is_new {
            let symbol = |name: NameId| self.names.get_index(name.0 as usize).copied();
            let summary =
                summarize(&self.expressions[index], &self.summaries, &self.symbols, symbol);
            self.summaries.push(summary);
        }
        ExpressionId(index as u32)
    }

    pub(super) fn summary(&self, id: ExpressionId) -> &Summary {
        &self.summaries[id.0 as usize]
    }

    pub(super) fn name_id(&mut self, symbol: SymbolId) -> NameId {
        self.uses.insert((symbol, self.context.item));
        NameId(self.names.insert_full(symbol).0 as u32)
    }

    pub(super) fn pack_names(&self) -> Vec<Name> {
        self.names.iter().map(|&id| self.symbols[id].name.clone()).collect()
    }

    pub(super) fn pack_type(&mut self, ty: Ty) -> Type {
        let Ok(ty) = ty.try_map(|list| Ok::<_, std::convert::Infallible>(self.name_id(list)));
        ty
    }

    pub(super) fn pack_literal(&mut self, constant: Constant) -> Literal {
        match constant {
            Constant::Plain(literal) => literal,
            Constant::Named(symbol) => Literal::Named(self.name_id(symbol)),
        }
    }

    pub(super) fn block(&mut self, effects: Vec<Effect>) -> BlockId {
        self.blocks.push(effects);
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub(super) fn span(&self, extent: Extent) -> Span {
        self.file().source.span(self.context.file, extent)
    }

    pub(super) fn literal(&mut self, literal: Literal) -> ExpressionId {
        self.add(Expression::Literal(literal))
    }

    pub(super) fn number(&mut self, number: impl Into<Number>) -> ExpressionId {
        self.literal(Literal::Number(number.into()))
    }

    pub(super) fn named(&mut self, symbol: SymbolId) -> ExpressionId {
        let name = self.name_id(symbol);
        self.literal(Literal::Named(name))
    }

    pub(super) fn role(&mut self, role: Role) -> ExpressionId {
        self.add(Expression::Role(role))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: ExpressionId,
        right: ExpressionId,
    ) -> ExpressionId {
        self.add(Expression::Binary(Operator::Compare(comparison), left, right))
    }

    /// That all of these hold; `None` if there are none.
    pub(super) fn all_of(
        &mut self,
        conditions: impl IntoIterator<Item = ExpressionId>,
    ) -> Option<ExpressionId> {
        let conditions: Vec<_> = conditions.into_iter().collect();
        match conditions[..] {
            [] | [_] => conditions.first().copied(),
            _ => Some(self.add(Expression::All(conditions))),
        }
    }

    /// That someone is of the culture whose block is being compiled; `None` outside one.
    pub(super) fn of_culture(&mut self, who: Role) -> Option<ExpressionId> {
        let culture = self.named(self.context.culture?);
        let fact = self.name_id(self.symbols.builtin(Space::Own, "culture")?);
        let subjects = vec![self.role(who)];
        let read = self.add(Expression::Read(Target { fact, subjects, believer: None }));
        Some(self.compare(Comparison::Equal, read, culture))
    }

    /// `when`, and that someone is of the culture whose block is being compiled.
    pub(super) fn within_culture(
        &mut self,
        who: Role,
        when: Option<ExpressionId>,
    ) -> Option<ExpressionId> {
        let test = self.of_culture(who);
        self.all_of(test.into_iter().chain(when))
    }

    /// A hash of `parts` that no earlier call has given. It depends on no other parts.
    pub(super) fn unique_hash(&mut self, parts: &[&str]) -> u64 {
        let hash = stable_hash(parts);
        let count = self.hashes.entry(hash).or_default();
        *count += 1;
        stable_hash(&[&hash.to_string(), &count.to_string()])
    }

    /// The declaration being compiled, in words that do not depend on where it is written.
    pub(super) fn container(&self) -> String {
        let symbols = self.items[self.context.item].symbol.into_iter().chain(self.context.culture);
        let names = symbols.map(|symbol| &self.symbols[symbol].name);
        let names = names.map(|name| format!(" {}::{:?} {}", name.pack, name.space, name.text));
        std::iter::once(self.pack_name.to_owned()).chain(names).collect()
    }

    /// Tells the draws in this code from those of other blocks with the same name.
    pub(super) fn anchor_draws(&mut self, extent: Extent) {
        self.context.anchor = stable_hash(&[&self.file().written(extent).replace(' ', "")]);
    }

    pub(super) fn random(&mut self, low: ExpressionId, high: ExpressionId) -> ExpressionId {
        let salt = self.unique_hash(&["draw", &self.container(), &self.context.anchor.to_string()]);
        self.add(Expression::Random { low, high, salt })
    }

    /// Evenly from 0 up to, but not including, `limit`.
    pub(super) fn random_below(&mut self, limit: Number) -> ExpressionId {
        let (low, high) = (self.number(0), self.number(Number::from_raw(limit.raw() - 1)));
        self.random(low, high)
    }
}
