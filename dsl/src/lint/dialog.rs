//! Lints on dialog: holes in it, and lines that cannot be said.

use cif_engine::Outcome;
use cif_engine::graph::{Node, NodeId, Query, Slot};
use cif_engine::pack::{BUILTIN, Name, Space, Type};
use cif_engine::rules::{Interaction, Line, LineId};
use strum::VariantArray;

use super::{Linter, warning};
use crate::suggest::listed;

impl<'a> Linter<'a> {
    fn lines(&self, ids: &'a [LineId]) -> impl Iterator<Item = &'a Line> + Clone + use<'a> {
        let lines = &self.rules.lines;
        ids.iter().map(|&id| &lines[id])
    }

    pub(super) fn check_dialog(&mut self, interaction: &'a Interaction, reachable: &[Outcome]) {
        let (openers, replies): (Vec<_>, Vec<_>) =
            self.lines(&interaction.lines).partition(|it| it.outcome.is_none());
        let own_replies = |opener: &'a Line, outcome| {
            self.lines(&opener.replies)
                .filter(move |it| it.outcome.is_none_or(|own| own == outcome))
        };
        let is_unanswered = |&&outcome: &&Outcome| {
            !self.serve_all(interaction, replies.iter().filter(|it| it.outcome == Some(outcome)))
                && (openers.is_empty()
                    || openers.iter().any(|it| own_replies(it, outcome).next().is_none()))
        };
        let unanswered: Vec<_> = reachable.iter().filter(is_unanswered).collect();
        let is_covered = |&&outcome: &&Outcome| {
            !openers.is_empty()
                && openers
                    .iter()
                    .all(|it| own_replies(it, outcome).any(|it| it.when == NodeId::TRUE))
        };
        let covered: Vec<_> = Outcome::VARIANTS.iter().filter(is_covered).collect();
        self.report_holes(interaction, !self.serve_all(interaction, openers.iter()), &unanswered);

        let intents = self.intents_of(interaction);
        for line in self.lines(&interaction.lines) {
            if line.outcome.is_some_and(|outcome| covered.contains(&&outcome)) {
                self.never_said(line, "every opener has a reply of its own for this outcome");
            } else {
                self.check_line(
                    interaction,
                    &intents,
                    line,
                    (line.outcome, line.outcome.is_none()),
                );
            }
        }
    }

    /// Whether speakers of every culture that can take part may have one of these lines.
    fn serve_all<'l>(
        &self,
        interaction: &Interaction,
        lines: impl Iterator<Item = &'l &'l Line>,
    ) -> bool {
        let (graph, cultures): (_, Vec<_>) =
            (&self.rules.graph, lines.map(|line| line.culture).collect());
        let reads_culture = |id| {
            matches!(graph.node(id), Node::Lookup(lookup) if matches!(lookup.query, Query::Fact(fact)
                if self.rules.fact(fact).is_some_and(|fact| fact.ty == Type::Culture)))
        };
        !cultures.is_empty()
            && (cultures.contains(&None)
                || self.rules.values_of(Type::Culture).all(|it| cultures.contains(&Some(it)))
                || graph.reachable(&[interaction.allowed], |_| true).into_iter().any(reads_culture))
    }

    fn report_holes(
        &mut self,
        interaction: &Interaction,
        lacks_opener: bool,
        unanswered: &[&Outcome],
    ) {
        let (names, name) = (&self.rules.names, self.label(interaction.symbol));
        let dialog =
            names.get(&Name { space: Space::Dialog, ..names.name(interaction.symbol).clone() });
        let (message, help) = match unanswered.first() {
            _ if interaction.lines.is_empty() => {
                (format!("`{name}` has no lines"), format!("write a `dialog {name}` block"))
            }
            _ if lacks_opener => (
                format!("`{name}` has no opener that everyone can say"),
                "add a line with no outcome tag".into(),
            ),
            Some(first) => (
                format!("`{name}` lacks a reply for {}", listed(unanswered, "or")),
                format!("add a general reply that anyone can give, such as `[{first}] \"...\"`"),
            ),
            None => return,
        };
        self.warn(
            names.origin(dialog.unwrap_or(interaction.symbol)),
            warning("missing-line", message, help),
        );
    }

    /// `outcome` is the one that the conversation has had, if its lines say so.
    fn check_line(
        &mut self,
        interaction: &Interaction,
        intents: &[i64],
        line: &'a Line,
        (outcome, is_opener): (Option<Outcome>, bool),
    ) {
        let mut given = vec![(Slot::THIS, interaction.symbol.raw())];
        given.extend(
            outcome
                .map(|it| self.raw(it))
                .or(is_opener.then_some(0))
                .map(|raw| (Slot::OUTCOME, raw)),
        );
        let can_hold = |intent: Option<i64>| {
            let given: Vec<_> =
                given.iter().copied().chain(intent.map(|it| (Slot::INTENT, it))).collect();
            self.prover.can_hold(&[line.when], &given)
        };
        let is_possible = if intents.is_empty() {
            can_hold(None)
        } else {
            intents.iter().any(|&it| can_hold(Some(it)))
        };
        if !is_possible {
            if !self.has_dead_condition(line.origin) {
                self.never_said(
                    line,
                    "its condition contradicts its interaction, or the outcome at its turn",
                );
            }
            return;
        }
        for reply in self.lines(&line.replies) {
            match (outcome, reply.outcome) {
                (Some(had), Some(needed)) if had != needed => {
                    self.never_said(
                        reply,
                        &format!("it needs the outcome `{needed}`, but follows a `{had}` line"),
                    );
                }
                _ => stacker::maybe_grow(super::STACK / 2, super::STACK, || {
                    self.check_line(
                        interaction,
                        intents,
                        reply,
                        (outcome.or(reply.outcome), false),
                    );
                }),
            }
        }
    }

    fn raw(&self, outcome: Outcome) -> i64 {
        let name = Name {
            pack: BUILTIN.into(),
            space: Space::EnumValue,
            text: format!("outcome.{outcome}"),
        };
        self.rules.names.get(&name).unwrap_or_default().raw()
    }

    fn never_said(&mut self, line: &Line, reason: &str) {
        self.warn(line.origin, warning("never-said", "this line can never be said", reason));
    }
}
