//! Lints on triggers: those that set each other off, and those that cost too much.

use cif_engine::graph::{Domain, Loops, Search};
use cif_engine::pack::{BUILTIN, Name, Occasion, Space};
use cif_engine::rules::{Action, Effect, Symbol, Trigger};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, warning};

/// Every effect in a block and in the blocks inside it, with the number of roles around it that
/// range over the people present.
pub(super) fn flatten(block: &[Effect], roles: u8) -> Vec<(&Effect, u8)> {
    let mut found: Vec<_> = block.iter().map(|effect| (effect, roles)).collect();
    let mut next = 0;
    while let Some(&(effect, roles)) = found.get(next) {
        let (inside, body, otherwise) = match &effect.action {
            Action::If { then, otherwise, .. } => (roles, &then[..], &otherwise[..]),
            Action::ForEach { search, body } => {
                (roles.saturating_add(over_cast(search)), &body[..], &[][..])
            }
            Action::Pick { body, otherwise, .. } => (roles, &body[..], &otherwise[..]),
            _ => (roles, &[][..], &[][..]),
        };
        found.extend(
            body.iter().map(|it| (it, inside)).chain(otherwise.iter().map(|it| (it, roles))),
        );
        next += 1;
    }
    found
}

fn over_cast(search: &Search) -> u8 {
    let is_over_cast =
        |domain: &Domain| matches!(domain, Domain::Here | Domain::Earshot | Domain::At(_));
    search.steps.iter().filter(|step| is_over_cast(&step.domain)).count() as u8
}

impl<'a> Linter<'a> {
    pub(super) fn triggers(&mut self) {
        let mut handlers = IndexMap::<Symbol, Vec<(&Trigger, Symbol)>>::new();
        for trigger in &self.rules.triggers {
            let effects = flatten(&trigger.body, over_cast(&trigger.search));
            let tested = self.rules.graph.facts(trigger.search.when).loops.over_cast;
            let deepest = effects.iter().map(|&(_, roles)| roles).max().unwrap_or(0);
            let over_cast = deepest.max(over_cast(&trigger.search).saturating_add(tested));
            self.check_cost(
                Loops { over_cast, over_links: 0 },
                self.rules.names.origin(trigger.symbol),
            );
            if let Occasion::Event(event) = trigger.occasion
                && self.prover.verdict(trigger.search.when) != Some(false)
            {
                let caused =
                    effects.iter().flat_map(|(effect, _)| self.events_after(&effect.action));
                handlers.entry(event).or_default().extend(caused.map(|next| (trigger, next)));
            }
        }
        self.find_circles(&handlers);
    }

    fn events_after(&self, action: &Action) -> Vec<Symbol> {
        let builtin = |text: &str| {
            self.rules.names.get(&Name {
                pack: BUILTIN.into(),
                space: Space::Event,
                text: text.into(),
            })
        };
        match action {
            Action::Emit { event, .. } => vec![*event],
            Action::Move { .. } => {
                ["departed", "arrived"].into_iter().filter_map(builtin).collect()
            }
            Action::Appraise(_) => builtin("felt").into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Goes depth first from event to event. Each step back onto the path closes a circle.
    fn find_circles(&mut self, handlers: &IndexMap<Symbol, Vec<(&'a Trigger, Symbol)>>) {
        let (mut visited, mut depths) = (FxHashSet::default(), FxHashMap::default());
        for (&start, steps) in handlers {
            let mut path = Vec::from_iter(visited.insert(start).then_some((start, steps.iter())));
            let mut taken: Vec<&Trigger> = Vec::new();
            while let Some(depth) = path.len().checked_sub(1) {
                depths.insert(path[depth].0, depth);
                taken.truncate(depth);
                let Some(&(trigger, next)) = path[depth].1.next() else {
                    path.pop().map(|(event, _)| depths.remove(&event));
                    continue;
                };
                taken.push(trigger);
                if let Some(&first) = depths.get(&next) {
                    self.report_circle(&taken[first..]);
                } else if let Some(steps) = handlers.get(&next).filter(|_| visited.insert(next)) {
                    path.push((next, steps.iter()));
                }
            }
        }
    }

    fn report_circle(&mut self, circle: &[&Trigger]) {
        const MAX_SHOWN: usize = 8;
        let origin = |trigger: &Trigger| self.rules.names.origin(trigger.symbol);
        let mut shown = circle[..circle.len().min(MAX_SHOWN)].to_vec();
        let latest = (0..shown.len()).rev().max_by_key(|&at| origin(shown[at]).pack).unwrap_or(0);
        shown.rotate_left(latest);
        let names = crate::suggest::listed(shown.iter().map(|it| self.label(it.symbol)), "and");
        let message = match circle.len() {
            1 => format!("{names} can set itself off"),
            2..=MAX_SHOWN => format!("{names} can set each other off"),
            count => format!("{count} triggers can set each other off, among them {names}"),
        };
        let help = "the engine stops a chain that does not end; make sure that this one does, and allow it";
        let found =
            shown[1..].iter().fold(warning("trigger-loop", message, help), |found, other| {
                found.see(
                    self.place(origin(other)),
                    format!("`{}` is declared here", self.label(other.symbol)),
                )
            });
        self.warn(origin(shown[0]), found);
    }
}
