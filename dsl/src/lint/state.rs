//! Finds statuses and relations that rules ask for, but that nothing sets.

use cif_engine::graph::Range;
use cif_engine::pack::FactKind;
use cif_engine::rules::{Action, SceneValue, Symbol};
use rustc_hash::FxHashSet;

use super::triggers::flatten;
use super::{Linter, warning};

impl Linter<'_> {
    pub(super) fn unset_state(&mut self) {
        let (set, read) = (self.set_facts(), self.read_names());
        for fact in self.rules.facts() {
            let name = self.rules.names.name(fact.symbol);
            let is_flag = matches!(fact.kind, FactKind::Status | FactKind::Relation);
            if is_flag && fact.default == 0 && !set.contains(&fact.symbol) && read.contains(name) {
                let message = format!("nothing sets the {} `{}`", fact.kind, name.text);
                let help =
                    "set it in an effect or a scene; if only the game does, make it a `game fact`";
                self.warn(
                    self.rules.names.origin(fact.symbol),
                    warning("never-set", message, help),
                );
            }
        }
    }

    /// The facts that something can make true, or make someone believe.
    fn set_facts(&self) -> FxHashSet<Symbol> {
        let rules = self.rules;
        let moments =
            rules.interactions.values().flat_map(|it| &it.effects).map(|(_, block)| block);
        let blocks = moments.chain(rules.triggers.iter().map(|trigger| &trigger.body));
        let written = blocks.flat_map(|block| flatten(block, 0)).filter_map(|(effect, _)| {
            match &effect.action {
                Action::Set { target, value, .. }
                    if rules.graph.range(*value) != Range::exactly(0) =>
                {
                    Some(target.fact)
                }
                _ => None,
            }
        });
        let staged = rules.scenes.values().flat_map(|scene| &scene.facts);
        let staged = staged.filter(|it| !matches!(it.value, SceneValue::Raw(0))).map(|it| it.fact);
        let felt = rules.emotions.values().flat_map(|emotion| emotion.sets.iter().copied());
        written.chain(staged).chain(felt).chain(rules.rolls.iter().map(|&(fact, _)| fact)).collect()
    }
}
