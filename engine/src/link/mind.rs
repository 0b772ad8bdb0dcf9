//! Links intents, goals and emotions.

use super::{Linked, Linker, Site};
use crate::graph::NodeId;
use crate::number::ONE;
use crate::pack::{self, Body, Scope, Space, Type};
use crate::rules::{Emotion, Goal, Intent, Symbol};

impl Linker<'_> {
    pub(super) fn link_minds(&mut self) {
        self.each_piece(Space::Intent, |linker, symbol, piece| {
            if let Body::Intent(intent) = piece.body {
                let none = Intent { by_personality: NodeId::ZERO, by_feelings: NodeId::ZERO };
                let (site, so_far) =
                    (linker.open_site(piece.pack), linker.rules.intents.get(&symbol));
                let so_far = so_far.copied().unwrap_or(none);
                let by_personality =
                    linker.number_or(site, intent.by_personality, so_far.by_personality)?;
                let by_feelings = linker.number_or(site, intent.by_feelings, so_far.by_feelings)?;
                linker.rules.intents.insert(symbol, Intent { by_personality, by_feelings });
            }
            Ok(())
        });
        for (symbol, pieces) in self.merged.in_space(Space::Goal) {
            let mut goal = Goal {
                relevance: NodeId::ZERO,
                adopt: NodeId::TRUE,
                drop: NodeId::FALSE,
                met: NodeId::FALSE,
                remedy: NodeId::FALSE,
                prospects: self.rules.graph.constant(ONE / 2),
                served_by: Vec::new(),
                is_wanted: NodeId::FALSE,
                is_open: NodeId::FALSE,
                is_at_stake: NodeId::FALSE,
            };
            let mut drop = None;
            for piece in pieces {
                if let Body::Goal(body) = piece.body {
                    let site = self.open_site(piece.pack);
                    self.attempt(piece.origin(), |linker| {
                        linker.add_to_goal(site, body, &mut goal, &mut drop)
                    });
                }
            }
            goal.drop = drop.unwrap_or_else(|| self.rules.graph.not(goal.adopt));
            self.derive_states(symbol, &mut goal);
            self.rules.goals.insert(symbol, goal);
        }
        self.each_piece(Space::Own, |linker, symbol, piece| {
            if let Body::Emotion(pack::Emotion { cause, levels, sets }) = piece.body {
                let mut sets = linker.symbols(piece.pack, sets)?;
                sets.retain(|&status: &Symbol| {
                    linker
                        .rules
                        .fact(status)
                        .is_some_and(|fact| (fact.scope, fact.ty) == (Scope::Own, Type::Bool))
                });
                linker
                    .rules
                    .emotions
                    .insert(symbol, Emotion { cause: *cause, levels: levels.clone(), sets });
            }
            Ok(())
        });
    }

    fn derive_states(&mut self, symbol: Symbol, goal: &mut Goal) {
        let is_held = self.read_of_me(symbol);
        let graph = &mut self.rules.graph;
        let (is_kept, is_unmet) = (graph.not(goal.drop), graph.not(goal.met));
        let is_in_mind = graph.any([is_held, goal.adopt]);
        goal.is_wanted = graph.all([is_in_mind, is_kept]);
        goal.is_open =
            graph.all([goal.is_wanted, is_unmet, NodeId::flag(!goal.served_by.is_empty())]);
        goal.is_at_stake = graph.any([is_held, goal.is_wanted]);
    }

    fn add_to_goal(
        &mut self,
        site: Site,
        body: &pack::Goal,
        goal: &mut Goal,
        drop: &mut Option<NodeId>,
    ) -> Linked<()> {
        goal.relevance = self.number_or(site, body.relevance, goal.relevance)?;
        goal.prospects = self.number_or(site, body.prospects, goal.prospects)?;
        for (written, linked) in [(body.adopt, &mut goal.adopt), (body.met, &mut goal.met)] {
            if written.is_some() {
                *linked = self.condition(site, written)?;
            }
        }
        if body.drop.is_some() {
            *drop = Some(self.condition(site, body.drop)?);
        }
        for &remedy in &body.remedies {
            let remedy = self.condition(site, Some(remedy))?;
            goal.remedy = self.rules.graph.any([goal.remedy, remedy]);
        }
        goal.served_by.extend(self.symbols(site.pack, &body.served_by)?);
        Ok(())
    }
}
