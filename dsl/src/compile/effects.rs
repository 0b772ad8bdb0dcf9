//! Effects.

use cif_engine::pack::{
    self, BlockId, Expression as Node, ExpressionId, FactKind, Literal, Operator, Reach, Role,
    Space, Type,
};

use super::Compiler;
use super::context::{Sees, every, optional};
use super::reading::Stored;
use crate::Extent;
use crate::symbols::Meaning;
use crate::syntax::{Action, Effect, Expression, Name, Whereabouts, WriteOperator};

impl Compiler<'_> {
    pub(super) fn effects(&mut self, effects: &[Effect]) -> Option<BlockId> {
        let effects =
            self.scoped(|this| every(effects.iter().map(|effect| this.effect(effect))))?;
        Some(self.block(effects))
    }

    fn effect(&mut self, effect: &Effect) -> Option<pack::Effect> {
        let (when, span) = (self.when(&effect.when), self.span(effect.extent));
        let mut action = self.action(&effect.action, effect.extent)?;
        if let Some(condition) = when? {
            if let Action::Let(..) = effect.action {
                let (message, help) =
                    ("`let` always names a value", "write `let x = if ... then ... else ...`");
                return self.refuse(effect.extent, "misplaced", message, help);
            }
            let then = self.block(vec![pack::Effect { action, span }]);
            action = pack::Action::If { condition, then, otherwise: None };
        }
        Some(pack::Effect { action, span })
    }

    fn action(&mut self, action: &Action, extent: Extent) -> Option<pack::Action> {
        Some(match action {
            Action::Write { target, operator, value, lasts } => {
                let lasts =
                    optional(lasts, |time| self.check_unit(time).and_then(|()| self.amount(time)));
                let (target, value) = self.write(target, *operator, value)?;
                pack::Action::Set { target, value, lasts: lasts? }
            }
            Action::Let(name, value) => {
                let (value, ty) = self.value(value, None).unzip();
                pack::Action::Let { local: self.bind(name, ty, false)?, value: value? }
            }
            Action::If(options, otherwise) => self.options(options, otherwise)?,
            Action::ForEach(search, effects) => {
                let (search, body) =
                    self.scoped(|this| (this.search(search), this.effects(effects)));
                pack::Action::ForEach { search: search?, body: body? }
            }
            Action::Pick { search, best, effects, otherwise } => {
                let (search, best, body) = self.scoped(|this| {
                    (
                        this.search(search),
                        optional(best, |best| this.amount(best)),
                        this.effects(effects),
                    )
                });
                let otherwise = optional(otherwise, |effects| self.effects(effects))?;
                pack::Action::Pick { search: search?, best: best?, body: body?, otherwise }
            }
            Action::Transfer { amount, from, to } => {
                let (amount, from, to) =
                    (self.amount(amount), self.account(from), self.account(to));
                pack::Action::Transfer { amount: amount?, from: from?, to: to? }
            }
            Action::Emit(event, arguments) => {
                let (event, arguments) =
                    self.arguments((event, extent), Space::Event, arguments)?;
                pack::Action::Emit { event, arguments }
            }
            Action::Move { who, to } => {
                let (who, to) = (self.character(who), self.typed(to, Type::Place));
                pack::Action::Move { who: who?, to: to? }
            }
            Action::Start { is_lie, kind, arguments, reach, liar } => {
                let rumor = self.arguments((kind, extent), Space::Rumor, arguments);
                let (reach, liar) =
                    (self.reach(reach), optional(liar, |liar| self.character(liar)));
                self.context.sees |= Sees::RUMOR;
                if *is_lie != liar?.is_some() {
                    let help = "write `start lie KIND(...) by LIAR`, or `start rumor KIND(...)`";
                    return self.refuse(
                        extent,
                        "wrong-arguments",
                        "a lie, and only a lie, has a liar",
                        help,
                    );
                }
                let (kind, arguments) = rumor?;
                pack::Action::StartRumor { kind, arguments, reach: reach?, liar: liar? }
            }
            Action::Tell { teller, hearer } => {
                let (teller, hearer) =
                    (optional(teller, |who| self.character(who)), self.character(hearer));
                self.check_rumor(extent)?;
                let teller = teller?.unwrap_or_else(|| self.literal(Literal::Nothing));
                pack::Action::Tell { teller, hearer: hearer? }
            }
            Action::Expose(by) => {
                let by = self.character(by);
                self.check_rumor(extent).and(by).map(|by| pack::Action::Expose { by })?
            }
            Action::Appraise(who, parts) => pack::Action::Appraise(self.appraisal(who, parts)?),
        })
    }

    fn check_rumor(&mut self, extent: Extent) -> Option<()> {
        self.bare_name(&Name { pack: None, text: "rumor".into(), extent }, None).map(|_| ())
    }

    pub(super) fn writable(&mut self, target: &Expression) -> Option<Stored> {
        let stored = self.stored(target)?;
        if stored.shape.kind == FactKind::Derived {
            let message =
                format!("{} is kept by the engine, and cannot be set", self.quote(target.extent));
            return self.refuse(target.extent, "not-a-fact", message, "");
        }
        Some(stored)
    }

    /// A number that can be written.
    fn account(&mut self, target: &Expression) -> Option<pack::Target> {
        let Stored { target: account, shape, .. } = self.writable(target)?;
        self.expect((ExpressionId(0), shape.ty), Type::Number, target.extent).map(|_| account)
    }

    fn write(
        &mut self,
        target: &Expression,
        operator: WriteOperator,
        value: &Expression,
    ) -> Option<(pack::Target, ExpressionId)> {
        let operator = match operator {
            WriteOperator::Set => {
                let stored = self.writable(target);
                let value =
                    self.typed_if_known(value, stored.as_ref().map(|stored| stored.shape.ty));
                return Some((stored?.target, value?));
            }
            WriteOperator::Add => Operator::Add,
            WriteOperator::Subtract => Operator::Subtract,
            WriteOperator::Multiply => Operator::Multiply,
        };
        let (target, value) = (self.account(target), self.amount(value));
        let (target, value) = (target?, value?);
        let old = self.add(Node::Read(target.clone()));
        Some((target, self.add(Node::Binary(operator, old, value))))
    }

    fn options(
        &mut self,
        options: &[(Expression, Vec<Effect>)],
        otherwise: &Option<Vec<Effect>>,
    ) -> Option<pack::Action> {
        let options = every(options.iter().map(|(test, effects)| {
            let (condition, then) = (self.condition(test), self.effects(effects));
            Some((condition?, then?, self.span(test.extent)))
        }));
        let mut otherwise = optional(otherwise, |effects| self.effects(effects))?;
        let options = options?;
        let (&(condition, then, _), later) = options.split_first()?;
        for &(condition, then, span) in later.iter().rev() {
            let action = pack::Action::If { condition, then, otherwise };
            otherwise = Some(self.block(vec![pack::Effect { action, span }]));
        }
        Some(pack::Action::If { condition, then, otherwise })
    }

    /// An event or a kind of rumor, and the values that it is given.
    fn arguments(
        &mut self,
        (name, extent): (&Name, Extent),
        space: Space,
        arguments: &[Expression],
    ) -> Option<(pack::NameId, Vec<ExpressionId>)> {
        let symbol = self.resolve_in(name, space)?;
        if self.symbols[symbol].is_builtin() {
            let message = format!("only the engine reports `{}`", name.text);
            return self.refuse(name.extent, "misplaced", message, "declare an event of your own");
        }
        let Meaning::Parameters(slots) = self.symbols[symbol].meaning.clone() else { return None };
        let names: Vec<_> = slots.iter().map(|(name, _)| name.as_str()).collect();
        self.check_count((name, extent), arguments, (&names, arguments.len() == names.len()))?;
        let values = every(
            arguments.iter().zip(&slots).map(|(value, slot)| self.typed_if_known(value, slot.1)),
        )?;
        Some((self.name_id(symbol), values))
    }

    fn reach(&mut self, reach: &Option<Whereabouts>) -> Option<Reach<ExpressionId>> {
        Some(match reach {
            Some(Whereabouts::At(place)) => Reach::At(self.typed(place, Type::Place)?),
            Some(Whereabouts::Near(place)) => Reach::Near(self.typed(place, Type::Place)?),
            Some(Whereabouts::Everywhere) => Reach::Everywhere,
            _ => Reach::At(self.role(Role::Here)),
        })
    }
}
