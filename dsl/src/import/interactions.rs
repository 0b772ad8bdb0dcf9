//! Writes each way down a tree of actions as an interaction.

use rustc_hash::FxHashMap;

use super::actions::{Action, Actions};
use super::json::Read;
use super::names::{self, Names, word};
use super::parts::{Parts, Shared, is_between_parties, is_party, parties, rule_clause};
use super::rules::Rule;
use super::ways::{self, Way};
use super::{Importer, dialog, text};

const PACE: &str = "\
// A step of Ensemble is a second, and an exchange takes about one step.
settings {
    energy_gain = random(0.05, 0.15)
    approach_time = 100ms
    line_time = 400ms
}";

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
            let clause =
                |rule: &(Rule, _)| rule_clause(rule, &rule.0.conditions.written(&parties()));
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
