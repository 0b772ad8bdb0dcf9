//! Notes for the lints where certain expressions are written.

use cif_engine::pack::{Expression, ExpressionId, Role, Scope};

use super::Compiler;
use super::context::Sees;
use crate::Extent;
use crate::lint::{Mark, MarkKind};
use crate::symbols::Meaning;
use crate::syntax::Keyword;

impl Compiler<'_> {
    pub(super) fn mark(&mut self, kind: MarkKind, expression: ExpressionId, extent: Extent) {
        self.marks.push(Mark { kind, file: self.context.file, extent, expression });
    }

    pub(super) fn mark_test(&mut self, test: ExpressionId, extent: Extent) {
        if self.summary(test).constant.is_none() {
            self.mark(MarkKind::Test, test, extent);
        }
    }

    /// Only where a condition is asked: the `true` that an effect writes is no switch.
    pub(super) fn mark_if_switch(&mut self, test: ExpressionId, extent: Extent) {
        if self.summary(test).constant.is_some() {
            self.mark(MarkKind::Switch, test, extent);
        }
    }

    /// Marks a value if it is someone else's private fact, in a rule that `me` may decide by.
    pub(super) fn mark_if_private(&mut self, value: ExpressionId, extent: Extent) {
        let Expression::Read(target) = &self.expressions[value.0 as usize] else { return };
        let Meaning::Fact(fact) = self.symbols[self.names[target.fact.0 as usize]].meaning else {
            return;
        };
        let holders = target.subjects.iter().take(if fact.scope == Scope::Mutual { 2 } else { 1 });
        let is_another = |holder: &ExpressionId| {
            let holder = &self.expressions[holder.0 as usize];
            matches!(holder, Expression::Role(Role::You | Role::About | Role::Local(_)))
        };
        let Some(item) = self.items.get(self.context.item) else { return };
        let keyword = item.keyword();
        let decides = self.context.sees == Sees::SCORING
            || matches!(
                keyword,
                Keyword::Influence | Keyword::Condition | Keyword::Formula | Keyword::Intent
            );
        let is_personal = !matches!(fact.scope, Scope::Global | Scope::Local);
        if decides && fact.secret && is_personal && holders.clone().all(is_another) {
            self.mark(
                MarkKind::Prying { is_in_influence: keyword == Keyword::Influence },
                value,
                extent,
            );
        }
    }
}
