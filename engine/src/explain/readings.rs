//! The facts that a rule reads, written as an author would write them.

use super::Reading;
use super::shares::{Explainer, Subject};
use crate::eval::Situation;
use crate::graph::{ANY, Graph, Lookup, Node, NodeId, Query, Recall, Window};
use crate::limits::{MAX_KEPT, MAX_TIME_MS};
use crate::pack::{Comparison, Property, Scope, Type};
use crate::rules::{Fact, Symbol};
use crate::{Number, Value};

const MAX_READINGS: usize = 16;

/// The lookups in a node, but for those under a role of its own.
fn lookups(graph: &Graph, root: NodeId) -> Vec<NodeId> {
    let is_plain = |id| !matches!(graph.node(id), Node::Total(_));
    let mut found = if is_plain(root) { graph.reachable(&[root], is_plain) } else { Vec::new() };
    found.retain(|&id| matches!(graph.node(id), Node::Lookup(_)));
    found
}

impl Explainer<'_> {
    /// Leaves out what an influence inside the rule reads, since its own shares show that.
    pub(super) fn readings(&mut self, subject: Subject<'_>, situation: &Situation) -> Vec<Reading> {
        let (rules, graph) = (self.rules, &self.rules.graph);
        let mut nested: Vec<_> =
            subject.mentions.influences.iter().flat_map(|it| lookups(graph, it.value)).collect();
        nested.sort_unstable();
        let mut readings = Vec::new();
        for id in subject.nodes.into_iter().flat_map(|node| lookups(graph, node)) {
            if let Node::Lookup(lookup) = graph.node(id)
                && readings.len() < MAX_READINGS
                && subject.covers(rules, id)
                && nested.binary_search(&id).is_err()
            {
                let mut session = self.open(situation);
                let arguments: Vec<_> =
                    lookup.arguments.iter().map(|&a| session.value(a)).collect();
                let raw = session.value(id);
                let reading = self
                    .word(lookup, &arguments)
                    .map(|(text, ty)| Reading { text, value: self.state.describe(rules, ty, raw) });
                readings.extend(reading.filter(|reading| !readings.contains(reading)));
            }
        }
        readings
    }

    /// `None` for what needs no explaining, such as who has an id.
    fn word(&self, lookup: &Lookup, arguments: &[i64]) -> Option<(String, Type<Symbol>)> {
        let who = || self.written(Type::Character, arguments.first().copied().unwrap_or(0));
        Some(match lookup.query {
            Query::Fact(goal) if self.rules.goals.contains_key(&goal) => {
                (format!("{} wants {}", who(), self.rules.names.label(goal)), Type::Bool)
            }
            Query::Fact(fact) => {
                let fact = self.rules.fact(fact)?;
                (self.word_fact(fact, arguments), fact.ty)
            }
            Query::Belief(fact) => {
                let fact = self.rules.fact(fact)?;
                (format!("{} believes {}", who(), self.word_fact(fact, &arguments[1..])), fact.ty)
            }
            Query::Emotion(emotion) => {
                (format!("{}.{}", who(), self.rules.names.label(emotion)), Type::Number)
            }
            Query::Property(property) => match property {
                Property::Day => ("day".into(), Type::Number),
                Property::Place => (format!("{}.place", who()), Type::Place),
                Property::Energy => (format!("{}.energy", who()), Type::Number),
                Property::Idle => (format!("{}.idle", who()), Type::Number),
                Property::Busy => (format!("{}.busy", who()), Type::Bool),
                Property::Knows => (format!("{} knows rumor", who()), Type::Bool),
                Property::Doubts => (format!("{} doubts rumor", who()), Type::Bool),
                Property::Interest => ("rumor.interest".into(), Type::Number),
                Property::Liar => ("rumor.liar".into(), Type::Character),
                Property::Subject => ("rumor.subject".into(), Type::Character),
                Property::Player | Property::Near | Property::RumorKind => return None,
            },
            Query::Times(ref recall) => (self.word_times(recall, arguments)?, Type::Number),
            Query::Was(ref windows) => {
                let parts = windows.iter().zip(arguments.chunks(2));
                let parts = parts.filter_map(|(window, subjects)| self.word_was(window, subjects));
                (parts.collect::<Vec<_>>().join(" then "), Type::Bool)
            }
            Query::Character(_) | Query::Place(_) | Query::Tagged(_) | Query::Random(_) => {
                return None;
            }
        })
    }

    fn word_fact(&self, fact: &Fact, subjects: &[i64]) -> String {
        let name = self.rules.names.label(fact.symbol);
        let subject = |ty, at| self.written(ty, subjects.get(at).copied().unwrap_or(0));
        match fact.scope {
            Scope::Global => name.to_string(),
            Scope::Own => format!("{}.{name}", subject(Type::Character, 0)),
            Scope::Local => format!("{}.{name}", subject(Type::Place, 0)),
            Scope::Directed | Scope::Mutual => {
                format!("{name}({}, {})", subject(Type::Character, 0), subject(Type::Character, 1))
            }
        }
    }

    fn word_times(&self, recall: &Recall, arguments: &[i64]) -> Option<String> {
        let &[_, by, to, interaction, about, outcome] = arguments else { return None };
        let mut parts = vec![match recall.tag {
            Some(tag) => format!("tagged {}", self.rules.names.label(tag)),
            None if interaction == ANY => "anything".into(),
            None => self.written(Type::Interaction, interaction),
        }];
        let filters = [("by", by), ("to", to), ("about", about)].map(|it| (it, Type::Character));
        for ((word, raw), ty) in filters.into_iter().chain([(("outcome", outcome), Type::Intent)]) {
            parts.extend((raw != ANY).then(|| format!("{word} {}", self.written(ty, raw))));
        }
        parts.extend((recall.last < MAX_KEPT).then(|| format!("last {}", recall.last)));
        let is_limited = recall.within_ms < MAX_TIME_MS;
        parts.extend(is_limited.then(|| format!("within {}", time(recall.within_ms))));
        parts.extend(recall.memorable.then(|| "memorable".into()));
        Some(format!("times({})", parts.join(", ")))
    }

    fn word_was(&self, window: &Window, subjects: &[i64]) -> Option<String> {
        let (fact, test) = (self.rules.fact(window.fact)?, window.test);
        let subject = self.word_fact(fact, subjects);
        let sign = match test.comparison {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
        };
        let test = match fact.ty {
            Type::Bool if test.passes(1) => subject,
            Type::Bool => format!("not {subject}"),
            ty => format!("{subject} {sign} {}", self.written(ty, test.value)),
        };
        let span = match (window.nearest_ms, window.furthest_ms) {
            (None, _) => "at the start".into(),
            (Some(0), None) => "ever".into(),
            (Some(0), Some(furthest)) => format!("within {}", time(furthest)),
            (Some(nearest), None) => format!("before {} ago", time(nearest)),
            (Some(nearest), Some(furthest)) => {
                format!("between {} and {} ago", time(nearest), time(furthest))
            }
        };
        let gap = (window.gap_ms != 1).then(|| format!("{} later ", time(window.gap_ms)));
        Some(format!("{}was ({test}) {span}", gap.unwrap_or_default()))
    }

    fn written(&self, ty: Type<Symbol>, raw: i64) -> String {
        match self.state.describe(self.rules, ty, raw) {
            Value::Nothing if ty == Type::Place => "nowhere".into(),
            value => value.written(),
        }
    }
}

/// In the largest unit that makes it whole, or else in seconds.
pub(super) fn time(milliseconds: i64) -> String {
    let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "m")];
    match units.into_iter().find(|(unit, _)| milliseconds > 0 && milliseconds % unit == 0) {
        Some((unit, letter)) => format!("{}{letter}", milliseconds / unit),
        None => format!("{}s", Number::from(milliseconds as f64 / 1000.0)),
    }
}
