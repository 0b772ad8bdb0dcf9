//! The roles on one way down a tree of actions, and its tests, clauses and effects in their terms.

use std::collections::BTreeSet;

use cif_engine::Number;
use rustc_hash::FxHashMap;

use super::actions::Action;
use super::json::Read;
use super::names::Names;
use super::predicates::{Roles, others};
use super::rules::Rule;
use super::ways::Way;
use super::{dialog, text};

/// How many totals the influence rules on a second bystander, and on further ones, may come to.
const MAX_TOTALS: usize = 64;

/// The names of what an action on several ways gives to each of them.
#[derive(Default)]
pub(super) struct Shared {
    pub condition: Option<String>,
    pub influence: Option<String>,
}

/// Who takes part in one way.
pub(super) struct Parts<'w> {
    way: &'w Way<'w>,
    /// As a rule of the initiator's calls them.
    roles: Roles,
    /// The role of the third party.
    about: Option<&'w str>,
    /// The names of the roles after that.
    further: Vec<String>,
    /// Of the rules of the pack.
    taken: &'w Names,
}

pub(super) fn is_party(role: &str) -> bool {
    matches!(role, "initiator" | "responder")
}

pub(super) fn is_between_parties(action: &Action<'_>) -> bool {
    action.conditions.roles().all(is_party)
}

pub(super) fn parties() -> Roles {
    Roles::default().with("initiator", "me").with("responder", "you")
}

/// Tests that these roles can be filled so that the given tests hold.
fn for_anyone(names: &[String], tests: Vec<String>) -> Vec<String> {
    if names.is_empty() {
        tests
    } else {
        vec![format!("any {} ({})", others(names), text::all(&tests))]
    }
}

pub(super) fn rule_clause((rule, weight): &(Rule, Number), tests: &[String]) -> String {
    rule.switched(text::clause(&rule.doc, *weight, "", tests))
}

impl<'w> Parts<'w> {
    pub fn new(way: &'w Way<'w>, taken: &'w Names) -> Self {
        let of_effects =
            way.leaves.iter().flat_map(|leaf| &leaf.changes).flat_map(|it| it.subject.roles());
        let all: Vec<_> =
            way.steps().flat_map(|step| step.conditions.roles()).chain(of_effects).collect();
        let (mut roles, about) = (parties(), all.iter().copied().find(|role| !is_party(role)));
        let further = roles.add(all, taken).into_iter().skip(1).collect();
        Self { way, roles, about, further, taken }
    }

    /// What the third party and the further roles must meet.
    fn tests(&self, roles: &Roles) -> Vec<String> {
        let steps = self.way.steps().filter(|step| !is_between_parties(step));
        let apart = self.apart(&self.further, roles);
        steps.flat_map(|step| step.conditions.written(roles)).chain(apart).collect()
    }

    /// A role that only this rule has may be anyone else.
    fn rule_tests(&self, rule: &Rule, roles: &Roles) -> Vec<String> {
        let mut roles = roles.clone();
        let own = roles.add(rule.conditions.roles(), self.taken);
        let mut tests = rule.conditions.written(&roles);
        tests.extend(self.apart(&own, &roles));
        for_anyone(&own, tests)
    }

    /// `other` does not leave out the third party.
    fn apart(&self, names: &[String], roles: &Roles) -> Vec<String> {
        let apart = |name| Some(format!("{name} is not {}", roles.name(self.about?)));
        names.iter().filter_map(apart).collect()
    }

    /// Tests that the further roles can be filled, and so that `also` holds.
    fn can_be_filled(&self, roles: &Roles, also: Option<String>) -> Vec<String> {
        for_anyone(&self.further, self.tests(roles).into_iter().chain(also).collect())
    }

    fn is_on_further(&self, rule: &Rule) -> bool {
        let mut names = rule.conditions.roles().map(|role| self.roles.name(role));
        rule.is_active && names.any(|name| self.further.iter().any(|further| further == name))
    }

    fn further_rules(&self) -> impl Iterator<Item = &'w (Rule, Number)> {
        self.way.steps().flat_map(|step| &step.rules).filter(|(rule, _)| self.is_on_further(rule))
    }

    /// What the rules on the further roles come to, for one way to fill them.
    fn further_total(&self, roles: &Roles) -> String {
        let term = |(rule, weight): &(Rule, Number)| {
            format!("(if {} then {weight} else 0)", text::all(&self.rule_tests(rule, roles)))
        };
        self.further_rules().map(term).collect::<Vec<_>>().join(" +\n    ")
    }

    /// The best of those totals, as a clause for each rise from one that may be to the next.
    fn further_clauses(&self, roles: &Roles) -> Read<Vec<String>> {
        let mut totals = BTreeSet::from([0]);
        for (_, weight) in self.further_rules() {
            totals.extend(totals.clone().into_iter().map(|total| total + weight.raw()));
            if totals.len() > MAX_TOTALS {
                return Err(self
                    .way
                    .action
                    .at
                    .flaw("too many influence rules weigh its bystanders"));
            }
        }
        let doc: Vec<_> = self.further_rules().map(|(rule, _)| rule.doc.as_str()).collect();
        let below = std::iter::once(None).chain(totals.iter().map(Some));
        let rise = |(&total, below): (&i64, Option<&i64>)| {
            let reached = format!("{} >= {}", self.further_total(roles), Number::from_raw(total));
            let tests = below.map(|_| self.can_be_filled(roles, Some(reached))).unwrap_or_default();
            let rise = Number::from_raw(total - below.unwrap_or(&0));
            (rise != Number::ZERO).then(|| text::clause(&doc.join("\n"), rise, "", &tests))
        };
        Ok(totals.iter().zip(below).filter_map(rise).collect())
    }

    /// What is added to the volition.
    pub fn clauses(&self, shared: &FxHashMap<&str, Shared>) -> Read<Vec<String>> {
        let roles =
            self.about.iter().fold(self.roles.clone(), |roles, role| roles.with(role, "about"));
        let mut clauses = Vec::new();
        for step in self.way.steps() {
            if let Some(name) = shared.get(step.name.as_str()).and_then(|it| it.influence.clone()) {
                clauses.push(name);
                continue;
            }
            let rules = step.rules.iter().filter(|(rule, _)| !self.is_on_further(rule));
            clauses.extend(rules.map(|rule| rule_clause(rule, &self.rule_tests(&rule.0, &roles))));
        }
        clauses.extend(self.further_clauses(&roles)?);
        Ok(clauses)
    }

    pub fn requirements(&self, shared: &FxHashMap<&str, Shared>) -> Vec<String> {
        let of_step = |step: &Action<'_>| {
            let named = shared.get(step.name.as_str()).and_then(|it| it.condition.clone());
            named.map_or_else(|| step.conditions.written(&self.roles), |name| vec![name])
        };
        self.way.steps().filter(|step| is_between_parties(step)).flat_map(of_step).collect()
    }

    pub fn third_party(&self) -> Option<String> {
        let head = format!("about {} here", self.roles.name(self.about?));
        Some(text::when(&head, &self.can_be_filled(&self.roles, None)))
    }

    pub fn effects(&self, leaf: &Action<'_>) -> Option<String> {
        let roles = self.roles.clone().with("initiator", "initiator").with("responder", "receiver");
        let mut effects: Vec<_> =
            leaf.changes.iter().map(|change| change.written(&roles)).collect();
        let mut written = leaf.changes.iter().flat_map(|change| change.subject.roles());
        if written.any(|role| !is_party(role) && Some(role) != self.about) {
            let head = text::when(&format!("pick {}", others(&self.further)), &self.tests(&roles));
            let best = Some(self.further_total(&roles)).filter(|total| !total.is_empty());
            let best = best.map(|total| format!(" best {total}")).unwrap_or_default();
            effects = vec![text::block(&(head + &best), &effects)];
        }
        (!effects.is_empty())
            .then(|| text::block(&format!("on {}", dialog::outcome(leaf)), &effects))
    }

    /// The most roles that any of its tests has to fill.
    pub fn roles_to_fill(&self) -> usize {
        let own = |(rule, _): &(Rule, Number)| {
            self.roles.clone().add(rule.conditions.roles(), self.taken).len()
        };
        let most = self.way.steps().flat_map(|step| &step.rules).map(own).max();
        self.about.iter().len() + self.further.len() + most.unwrap_or(0)
    }
}
