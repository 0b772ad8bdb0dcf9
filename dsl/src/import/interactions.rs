//! Writes each way down a tree of actions as an interaction.

use std::collections::BTreeSet;

use cif_engine::Number;
use rustc_hash::FxHashMap;

use super::actions::{Action, Actions};
use super::json::Read;
use super::names::{self, Names, word};
use super::predicates::{Roles, others};
use super::rules::Rule;
use super::ways::{self, Way};
use super::{Importer, dialog, text};

/// How many totals the influence rules on a second bystander, and on further ones, may come to.
const MAX_TOTALS: usize = 64;

const PACE: &str = "\
// A step of Ensemble is a second, and an exchange takes about one step.
settings {
    energy_gain = random(0.05, 0.15)
    approach_time = 100ms
    line_time = 400ms
}";

/// The names of what an action on several ways gives to each of them.
#[derive(Default)]
struct Shared {
    condition: Option<String>,
    influence: Option<String>,
}

/// Who takes part in one way.
struct Parts<'w> {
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

fn is_party(role: &str) -> bool {
    matches!(role, "initiator" | "responder")
}

fn is_between_parties(action: &Action<'_>) -> bool {
    action.conditions.roles().all(is_party)
}

fn parties() -> Roles {
    Roles::default().with("initiator", "me").with("responder", "you")
}

/// A role that only this rule has may be anyone else.
fn rule_tests(rule: &Rule, roles: &Roles, taken: &Names) -> Vec<String> {
    let mut roles = roles.clone();
    let own = roles.add(rule.conditions.roles(), taken);
    let tests = rule.conditions.written(&roles);
    if own.is_empty() {
        tests
    } else {
        vec![format!("any {} ({})", others(&own), text::all(&tests))]
    }
}

fn rule_clause((rule, weight): &(Rule, Number), roles: &Roles, taken: &Names) -> String {
    rule.switched(text::clause(&rule.doc, *weight, "", &rule_tests(rule, roles, taken)))
}

impl<'w> Parts<'w> {
    fn new(way: &'w Way<'w>, taken: &'w Names) -> Self {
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
        let about = self.about.map_or("nobody", |about| roles.name(about));
        let apart = self.further.iter().map(|name| format!("{name} is not {about}"));
        steps.flat_map(|step| step.conditions.written(roles)).chain(apart).collect()
    }

    /// Tests that the further roles can be filled, and so that `also` holds.
    fn can_be_filled(&self, roles: &Roles, also: Option<String>) -> Vec<String> {
        let tests: Vec<_> = self.tests(roles).into_iter().chain(also).collect();
        match &self.further[..] {
            [] => tests,
            further => vec![format!("any {} ({})", others(further), text::all(&tests))],
        }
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
            format!("(if {} then {weight} else 0)", text::all(&rule_tests(rule, roles, self.taken)))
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
    fn clauses(&self, shared: &FxHashMap<&str, Shared>) -> Read<Vec<String>> {
        let roles =
            self.about.iter().fold(self.roles.clone(), |roles, role| roles.with(role, "about"));
        let mut clauses = Vec::new();
        for step in self.way.steps() {
            if let Some(name) = shared.get(step.name.as_str()).and_then(|it| it.influence.clone()) {
                clauses.push(name);
                continue;
            }
            let rules = step.rules.iter().filter(|(rule, _)| !self.is_on_further(rule));
            clauses.extend(rules.map(|rule| rule_clause(rule, &roles, self.taken)));
        }
        clauses.extend(self.further_clauses(&roles)?);
        Ok(clauses)
    }

    fn requirements(&self, shared: &FxHashMap<&str, Shared>) -> Vec<String> {
        let of_step = |step: &Action<'_>| {
            let named = shared.get(step.name.as_str()).and_then(|it| it.condition.clone());
            named.map_or_else(|| step.conditions.written(&self.roles), |name| vec![name])
        };
        self.way.steps().filter(|step| is_between_parties(step)).flat_map(of_step).collect()
    }

    fn third_party(&self) -> Option<String> {
        let head = format!("about {} here", self.roles.name(self.about?));
        Some(text::when(&head, &self.can_be_filled(&self.roles, None)))
    }

    fn effects(&self, leaf: &Action<'_>) -> Option<String> {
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
    fn roles_to_fill(&self) -> usize {
        let own = |(rule, _): &(Rule, Number)| {
            self.roles.clone().add(rule.conditions.roles(), self.taken).len()
        };
        let most = self.way.steps().flat_map(|step| &step.rules).map(own).max();
        self.about.iter().len() + self.further.len() + most.unwrap_or(0)
    }
}

impl Importer {
    pub(super) fn write_interactions(&mut self, actions: &Actions<'_>) {
        let ways = ways::find(actions, &mut self.remarks);
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for step in ways.iter().flat_map(Way::steps) {
            *uses.entry(&step.name).or_default() += 1;
        }
        let (mut shared, mut names) = (FxHashMap::default(), Names::default());
        names.avoid(["anything", "tagged"]);
        for way in &ways {
            let file = names::file("actions", way.volition);
            for step in way.steps().filter(|step| uses[step.name.as_str()] > 1) {
                shared.entry(step.name.as_str()).or_insert_with(|| self.write_shared(step, &file));
            }
            let own = word(&way.action.name);
            let within = |above: &&Action<'_>| format!("{}_{own}", word(&above.name));
            let [root, parent] =
                [way.above.first(), way.above.last()].map(|it| it.map_or(own.clone(), within));
            let name = names.claim(&[&own, &parent, &root]);
            let written = self.interaction(way, &name, &shared);
            let left_out = || format!("the action `{}`", way.action.name);
            for declaration in self.remarks.or_left_out(written, left_out).unwrap_or_default() {
                self.write(&file, &declaration);
            }
        }
        if !ways.is_empty() {
            self.write("settings.cif", PACE);
        }
    }

    fn write_shared(&mut self, action: &Action<'_>, file: &str) -> Shared {
        let (mut shared, stem) = (Shared::default(), word(&action.name));
        let tests = action.conditions.written(&parties());
        if !tests.is_empty() && is_between_parties(action) {
            let name = self.names.claim(&[&format!("can_{stem}")]);
            self.write(file, &format!("condition {name} = {}", text::all(&tests)));
            shared.condition = Some(name);
        }
        let mut roles = action.rules.iter().flat_map(|(rule, _)| rule.conditions.roles());
        if !action.rules.is_empty() && roles.all(is_party) {
            let name = self.names.claim(&[&format!("{stem}_bonus")]);
            let clause = |rule| rule_clause(rule, &parties(), &self.names);
            let clauses: Vec<_> = action.rules.iter().map(clause).collect();
            self.write(file, &text::block(&format!("influence {name}"), &clauses));
            shared.influence = Some(name);
        }
        shared
    }

    /// The declarations for one way. As in Ensemble, it is open if there is a volition, if the score
    /// is not below zero, and if it has a leaf for the answer that the receiver will give.
    fn interaction(
        &mut self,
        way: &Way<'_>,
        name: &str,
        shared: &FxHashMap<&str, Shared>,
    ) -> Read<Vec<String>> {
        let has_rules = way.steps().any(|step| !step.rules.is_empty());
        let appeal = has_rules.then(|| self.names.claim(&[&format!("{name}_appeal")]));
        let (parts, volition) = (Parts::new(way, &self.names), way.volition);
        self.afford(parts.roles_to_fill(), way.action.at)?;
        let (mut declarations, mut body) = (Vec::new(), Vec::from_iter(parts.third_party()));
        let mut requirements = parts.requirements(shared);
        if let Some(appeal) = &appeal {
            let clauses = [vec![volition.into()], parts.clauses(shared)?].concat();
            declarations.push(text::block(&format!("influence {appeal}"), &clauses));
            body.iter_mut().for_each(|about| *about = format!("{about} best {appeal}"));
            requirements.push(format!("{volition} != 0 and {appeal} >= 0"));
        } else {
            requirements.push(format!("{volition} > 0"));
        }
        // What one wants for oneself is not the other's to refuse.
        let is_solitary = self.influences.get(volition).is_some_and(|it| it.is_solitary());
        let (expected, answer) = match is_solitary {
            true => (volition.into(), format!("{volition}(you)")),
            false => (format!("{volition}(you, me)"), volition.into()),
        };
        let stances = ["<", ">="].map(|comparison| format!("{expected} {comparison} 0"));
        match way.leaves[..] {
            [leaf] if is_solitary && leaf.accepts() && appeal.is_none() => {}
            [leaf] => requirements.push(stances[usize::from(leaf.accepts())].clone()),
            _ => {}
        }
        body.extend(requirements.iter().map(|test| format!("requires {test}")));
        body.push(format!("initiator {{ {} }}", appeal.as_deref().unwrap_or(volition)));
        body.push(format!("receiver {{ {answer} }}"));
        let below_zero = if self.has_fractional_weights { "-0.0001" } else { "-0.5" };
        body.push(format!("thresholds {below_zero}..{below_zero}"));
        body.extend(way.leaves.iter().filter_map(|leaf| parts.effects(leaf)));
        declarations
            .push(text::documented(&doc(way), &text::block(&format!("interaction {name}"), &body)));
        declarations.push(text::block(&format!("dialog {name}"), &dialog::lines(way, &stances)));
        Ok(declarations)
    }
}

/// The actions on a way, and what their authors noted.
fn doc(way: &Way<'_>) -> String {
    let leaves = way.leaves.iter().copied().filter(|_| way.leaves.len() > 1);
    let title = |action: &Action<'_>| match &action.words.display_name {
        Some(shown) => format!("{} ({shown})", action.name),
        None => action.name.clone(),
    };
    let pair =
        leaves.clone().map(title).reduce(|accepted, refused| format!("{accepted} or {refused}"));
    let trail: Vec<_> = way.steps().map(title).chain(pair).collect();
    let comments = way.steps().chain(leaves).filter_map(|action| action.comment.clone());
    std::iter::once(trail.join(" > ")).chain(comments).collect::<Vec<_>>().join("\n")
}
