//! Folds each setting's rules, pack after pack, into one formula.

use strum::VariantArray;

use super::{Linked, Linker, Problem, Site, builtin_symbol};
use crate::graph::{NodeId, Range};
use crate::limits::MAX_KEPT;
use crate::number::ONE;
use crate::pack::{Adjustment, Body, Operator, Reads, Setting, SettingRule, Space};
use crate::rules::Origin;

impl<'p> Linker<'p> {
    pub(super) fn link_settings(&mut self) {
        for &setting in Setting::VARIANTS {
            let arguments = match setting.reads() {
                Reads::Numbers(names) => names.len(),
                _ => 0,
            };
            let site = self.open_site(0);
            let site = self.with_arguments(site, vec![Range::NUMBER; arguments]).unwrap_or(site);
            let formula = self.setting_at(site, setting);
            self.rules.settings.push(formula);
        }
        for (_, _, ignored) in self.settings_blocks() {
            self.rules.ignored.extend(ignored);
        }
    }

    pub(super) fn setting_at(&mut self, site: Site, setting: Setting) -> NodeId {
        let blocks = self.settings_blocks();
        let all = blocks.flat_map(|(pack, rules, _)| rules.iter().map(move |rule| (pack, rule)));
        let mut rules: Vec<_> = all.filter(|(_, rule)| rule.setting == setting).collect();
        rules.sort_by_key(|(pack, rule)| (*pack, rule.adjustment, rule.when.is_some()));
        let (mut formula, mut set_by) = (NodeId::ZERO, None);
        for (pack, rule) in rules {
            let origin = Origin { pack, span: rule.span };
            if rule.adjustment == Adjustment::Set && rule.when.is_none() {
                self.note_override(set_by.replace(pack), origin, || {
                    format!("the setting `{setting}`")
                });
            }
            let site = Site { pack, ..site };
            formula = self
                .attempt(origin, |linker| linker.adjust(site, formula, rule))
                .unwrap_or(formula);
        }
        formula
    }

    fn adjust(&mut self, site: Site, formula: NodeId, rule: &SettingRule) -> Linked<NodeId> {
        let (value, when) = (self.number(site, rule.value)?, self.condition(site, rule.when)?);
        let adjusted = match rule.adjustment {
            Adjustment::Set => value,
            Adjustment::Add => self.binary(Operator::Add, formula, value),
            Adjustment::Scale => self.binary(Operator::Multiply, formula, value),
        };
        let formula = self.rules.graph.choose(when, adjusted, formula);
        let (setting, range) = (rule.setting, self.rules.graph.range(formula));
        if setting.reads() == Reads::Nothing && range.single().is_none() {
            let message = format!("`{setting}` is the same for everyone, so it must be a constant");
            return Err(Problem::new(
                "not-constant",
                message,
                "give it a plain number, outside any culture",
            ));
        }
        if setting.is_cap() && !range.within(Range::new(0, MAX_KEPT as i64 * ONE)) {
            let message = format!("`{setting}` must be from 0 to {MAX_KEPT}");
            return Err(Problem::new("out-of-range", message, "choose a number in that range"));
        }
        Ok(formula)
    }

    fn settings_blocks(
        &self,
    ) -> impl Iterator<Item = (u32, &'p [SettingRule], &'p [crate::pack::Variable])> + use<'p> {
        let pieces = self.merged.pieces(builtin_symbol(&self.rules, Space::Shared, "settings"));
        pieces.iter().filter_map(|piece| match piece.body {
            Body::Settings { rules, ignored } => Some((piece.pack, &rules[..], &ignored[..])),
            _ => None,
        })
    }
}
