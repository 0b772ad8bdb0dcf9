//! Takes a score apart, clause by clause.

use super::{
    Breakdown, Grounds, InfluenceExplanation, Match, Matches, Obstacle, Quantifier, Share,
};
use crate::Number;
use crate::eval::{Evaluator, Session, Situation};
use crate::graph::{Domain, NodeId, Search, Slot, Slots, Step};
use crate::pack::Type;
use crate::rules::{Clause, Mentions, Requirement, Rules, Score, Symbol};
use crate::sim::Sim;
use crate::state::{CharacterId, State};

const MAX_LISTED_MATCHES: usize = 100;
const MAX_NESTING: u32 = 12;
/// Nested shares and matches in one score, so that rules which each use another twice stay cheap.
const MAX_DETAILS: usize = 5000;

pub(super) struct Explainer<'a> {
    pub rules: &'a Rules,
    pub state: &'a State,
    evaluator: &'a mut Evaluator,
    details_left: usize,
    depth: u32,
}

/// A rule whose grounds are sought.
#[derive(Clone, Copy)]
pub(super) struct Subject<'r> {
    pub nodes: [NodeId; 2],
    pub mentions: &'r Mentions,
    roles: Slots,
    /// Whether what reads the roles is sought, or all the rest.
    is_match: bool,
}

impl<'r> Subject<'r> {
    fn new(nodes: [NodeId; 2], mentions: &'r Mentions, steps: &[Step]) -> Self {
        let roles = steps.iter().fold(Slots::NONE, |roles, step| roles.with(step.slot));
        Self { nodes, mentions, roles, is_match: false }
    }

    pub fn covers(&self, rules: &Rules, node: NodeId) -> bool {
        rules.graph.slots(node).meets(self.roles) == self.is_match
    }
}

impl Sim<'_> {
    pub(super) fn explainer(&mut self) -> Explainer<'_> {
        let Self { rules, state, evaluator, .. } = self;
        Explainer { rules, state, evaluator, details_left: MAX_DETAILS, depth: 0 }
    }
}

impl Explainer<'_> {
    pub fn open<'s>(&'s mut self, situation: &'s Situation) -> Session<'s> {
        self.evaluator.open(self.rules, self.state, situation)
    }

    pub fn breakdown(&mut self, score: &Score, situation: &Situation) -> Breakdown {
        Breakdown {
            score: Number::from_raw(self.open(situation).value(score.total)),
            shares: score.clauses.iter().map(|clause| self.share(clause, situation)).collect(),
        }
    }

    pub fn influence(
        &mut self,
        influence: Symbol,
        score: &Score,
        [me, you]: [CharacterId; 2],
        outside: &Situation,
    ) -> InfluenceExplanation {
        let situation = outside.clone().with(Slot::ME, me.raw()).with(Slot::YOU, you.raw());
        let is_listed = self.depth == 0 || (self.depth < MAX_NESTING && self.details_left > 0);
        let breakdown = if is_listed {
            self.details_left = self.details_left.saturating_sub(score.clauses.len());
            self.depth += 1;
            let breakdown = self.breakdown(score, &situation);
            self.depth -= 1;
            breakdown
        } else {
            let score = Number::from_raw(self.open(&situation).value(score.total));
            Breakdown { score, shares: Vec::new() }
        };
        InfluenceExplanation {
            influence: self.rules.names.label(influence).clone(),
            me: self.state.who(me),
            you: self.state.who(you),
            breakdown,
        }
    }

    /// `None` if the requirement holds.
    pub fn obstacle(&mut self, rule: &Requirement, situation: &Situation) -> Option<Obstacle> {
        let subject = Subject::new([rule.condition; 2], &rule.mentions, &[]);
        (!self.open(situation).holds(rule.condition)).then(|| Obstacle::Requirement {
            text: rule.text.clone(),
            location: self.rules.location(rule.origin),
            grounds: self.grounds(subject, situation),
        })
    }

    fn share(&mut self, clause: &Clause, situation: &Situation) -> Share {
        let Clause { search, mentions, roles, .. } = clause;
        let subject = Subject::new([clause.amount, search.when], mentions, &search.steps);
        let mut session = self.open(situation);
        let applies = session.holds(search.before);
        let amount = Number::from_raw(if applies { session.value(clause.value) } else { 0 });
        let matches = (!roles.is_empty()).then(|| self.matches(search, roles, subject, situation));
        Share {
            amount,
            holds: matches.as_ref().map_or(applies, |matches| matches.count > 0),
            text: clause.text.clone(),
            label: clause.label.clone(),
            doc: clause.doc.clone(),
            location: self.rules.location(clause.origin),
            matches,
            grounds: self.grounds(subject, situation),
        }
    }

    fn grounds(&mut self, subject: Subject<'_>, situation: &Situation) -> Grounds {
        let rules = self.rules;
        let mut grounds =
            Grounds { readings: self.readings(subject, situation), ..Grounds::default() };
        for used in &subject.mentions.influences {
            if let Some(score) = rules.influences.get(&used.influence)
                && subject.covers(rules, used.value)
            {
                let mut session = self.open(situation);
                let pair = [used.me, used.you].map(|id| CharacterId::from_raw(session.value(id)));
                grounds.influences.push(self.influence(used.influence, score, pair, situation));
            }
        }
        let nothing = Mentions::default();
        for found in
            subject.mentions.quantifiers.iter().filter(|it| subject.covers(rules, it.value))
        {
            let inner =
                Subject::new([found.amount, found.search.when], &nothing, &found.search.steps);
            grounds.quantifiers.push(Quantifier {
                within: found.within.map(|name| rules.names.label(name).clone()),
                location: rules.location(found.origin),
                matches: self.matches(&found.search, &found.roles, inner, situation),
            });
        }
        grounds
    }

    /// The subject's first node is what a match counts.
    fn matches(
        &mut self,
        search: &Search,
        roles: &[String],
        subject: Subject<'_>,
        situation: &Situation,
    ) -> Matches {
        let (mut count, mut found) = (0, Vec::new());
        let room = MAX_LISTED_MATCHES.min(self.details_left);
        let mut session = self.open(situation);
        if session.holds(search.before) {
            each_match(&mut session, &search.steps, &mut Vec::new(), &mut |values| {
                count += 1;
                found.extend((found.len() < room).then(|| values.to_vec()));
            });
        }
        self.details_left -= found.len();
        let listed = found.into_iter().map(|raws| {
            let (mut inside, mut values) = (situation.clone(), Vec::new());
            for (step, raw) in search.steps.iter().zip(raws) {
                let is_place = matches!(step.domain, Domain::Places | Domain::PlacesNear(_));
                let ty = if is_place { Type::Place } else { Type::Character };
                inside.set(step.slot, raw);
                values.push(self.state.describe(self.rules, ty, raw));
            }
            Match {
                values,
                amount: Number::from_raw(self.open(&inside).value(subject.nodes[0])),
                grounds: self.grounds(Subject { is_match: true, ..subject }, &inside),
            }
        });
        Matches { roles: roles.to_vec(), count, listed: listed.collect() }
    }
}

fn each_match(
    session: &mut Session<'_>,
    steps: &[Step],
    bound: &mut Vec<i64>,
    visit: &mut dyn FnMut(&[i64]),
) {
    let Some((step, rest)) = steps.split_first() else { return visit(bound) };
    let mut members = Vec::new();
    session.members(&step.domain, &mut members);
    for member in members {
        if session.halts() {
            return;
        }
        session.bind(step.slot, member);
        if session.holds(step.when) {
            bound.push(member);
            each_match(session, rest, bound, visit);
            bound.pop();
        }
    }
}
