//! `settings` blocks.

use cif_engine::pack::{self, Adjustment, Expression as Node, Reads, Role, Setting, Type};

use super::Compiler;
use super::context::{Local, Sees, every};
use super::emotions::words;
use crate::Extent;
use crate::syntax::{Expression, SettingPart, Word, WriteOperator};

impl Compiler<'_> {
    pub(super) fn settings(&mut self, parts: &[(SettingPart, Extent)]) -> Option<pack::Body> {
        let (mut rules, mut ignored) = (Vec::new(), Vec::new());
        every(parts.iter().map(|(part, extent)| {
            match part {
                SettingPart::Ignore(_) if self.context.culture.is_some() => {
                    return self.same_for_all("what is ignored", *extent);
                }
                SettingPart::Ignore(names) => {
                    ignored.extend(every(
                        names.iter().map(|name| self.variable(&name.text, name.extent)),
                    )?);
                }
                SettingPart::Rule { setting, operator, value, when } => {
                    self.anchor_draws(*extent);
                    rules.push(self.scoped(|this| {
                        this.setting_rule((setting, *extent), *operator, value, when)
                    })?);
                }
            }
            Some(())
        }))?;
        Some(pack::Body::Settings { rules, ignored })
    }

    fn setting_rule(
        &mut self,
        (word, extent): (&Word, Extent),
        operator: WriteOperator,
        value: &Expression,
        when: &Option<Expression>,
    ) -> Option<pack::SettingRule> {
        let setting: Setting = self.one_of((&word.text, word.extent), "a setting", words())?;
        self.context.sees = setting.reads().into();
        match setting.reads() {
            Reads::Nothing if when.is_some() || self.context.culture.is_some() => {
                return self.same_for_all(&format!("`{setting}`"), extent);
            }
            Reads::Numbers(names) => {
                let ty = Some(Type::Number);
                let local =
                    |&name: &&str| Local { name: name.into(), ty, referent: None, is_role: false };
                self.context.locals.extend(names.iter().map(local));
            }
            _ => {}
        }
        self.context.sees.set(Sees::CHANCE, setting.allows_chance());
        let (id, when) = (self.amount(value), self.when(when));
        if setting.reads() == Reads::Nothing {
            self.constant_of(id?, value.extent)?;
        }
        let (adjustment, value) = match operator {
            WriteOperator::Set => (Adjustment::Set, id?),
            WriteOperator::Add => (Adjustment::Add, id?),
            WriteOperator::Subtract => (Adjustment::Add, self.add(Node::Negate(id?))),
            WriteOperator::Multiply => (Adjustment::Scale, id?),
        };
        let (when, span) = (self.within_culture(Role::Me, when?), self.span(extent));
        Some(pack::SettingRule { setting, adjustment, value, when, span })
    }

    fn same_for_all<T>(&mut self, what: &str, extent: Extent) -> Option<T> {
        let help = "set it outside any culture, and without `when`";
        self.refuse(extent, "not-constant", format!("{what} is the same for everyone"), help)
    }
}
