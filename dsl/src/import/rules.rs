//! Volition rules as the clauses of influences, and trigger rules as timed triggers.

use std::rc::Rc;

use cif_engine::Number;
use cif_engine::pack::Scope;

use super::json::{Json, Object, Read};
use super::names::{self, Names};
use super::predicates::{Conditions, Roles, Subject, others};
use super::schema::Fact;
use super::{Importer, text};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Trigger,
    Volition,
}

/// One volition, with the rules that add to it.
pub(super) struct Influence {
    fact: Rc<Fact>,
    is_up: bool,
    /// Whether any rule directs it at someone else.
    has_object: bool,
    clauses: Vec<String>,
}

impl Influence {
    /// Whether it is a want about oneself.
    pub fn is_solitary(&self) -> bool {
        !self.has_object && self.fact.category.scope == Scope::Own
    }
}

/// What every rule has, those that influence an action too.
pub(super) struct Rule {
    pub name: String,
    pub doc: String,
    pub is_active: bool,
    pub conditions: Conditions,
}

impl Rule {
    /// A rule that is turned off stays, as a comment.
    pub fn switched(&self, code: String) -> String {
        if self.is_active { code } else { text::commented_out(&code) }
    }
}

/// An effect of a volition rule.
struct Want {
    subject: Subject,
    influence: String,
    weight: Number,
}

impl Importer {
    /// Reads what every rule has, and lets `read` take the rest.
    pub(super) fn with_rule<'a, T>(
        &mut self,
        json: Json<'a>,
        read: impl FnOnce(&mut Self, Rule, &mut Object<'a>) -> Read<T>,
    ) -> Option<T> {
        let mut name = String::new();
        let result = json.object().and_then(|mut from| {
            name = from.optional("name", Json::text)?.unwrap_or_default();
            let doc =
                format!("{name}\n{}", from.optional("comment", Json::text)?.unwrap_or_default());
            let (is_active, conditions) = (from.is_active()?, self.read_conditions(&mut from)?);
            let result =
                read(self, Rule { name: name.clone(), doc, is_active, conditions }, &mut from)?;
            if !is_active {
                self.remarks
                    .add(json, format!("the rule `{name}` is not active, and becomes a comment"));
            }
            self.remarks.unread(from, "a rule");
            Ok(result)
        });
        self.remarks.or_left_out(result, || format!("the rule `{name}`"))
    }

    pub(super) fn write_rules(&mut self, rules: &[(Option<Kind>, Json<'_>)]) {
        let mut triggers = Names::default();
        for &(kind, json) in rules {
            self.with_rule(json, |this, rule, from| {
                let effects = from.list("effects")?;
                let weighs = |effect: &Json<'_>| effect.object().is_ok_and(|it| it.has("weight"));
                match kind {
                    _ if effects.is_empty() => Err(json.flaw("it has no effects")),
                    Some(Kind::Volition) => this.add_clauses(&rule, &effects, json),
                    None if effects.iter().any(weighs) => this.add_clauses(&rule, &effects, json),
                    _ => this.write_trigger(&rule, &effects, json, &mut triggers),
                }
            });
        }
    }

    fn write_trigger(
        &mut self,
        rule: &Rule,
        effects: &[Json<'_>],
        at: Json<'_>,
        taken: &mut Names,
    ) -> Read<()> {
        let (changes, mut roles) = (self.read_changes(effects, &rule.name), Roles::default());
        let of_effects = changes.iter().flat_map(|change| change.subject.roles());
        let names = roles.add(rule.conditions.roles().chain(of_effects), &self.names);
        self.afford(names.len(), at)?;
        if changes.is_empty() {
            return Err(at.flaw("none of its effects is left"));
        }
        let (name, binders) = (taken.claim(&[&names::brief(&rule.name)]), others(&names));
        let binders = binders.strip_prefix("other ").unwrap_or(&binders);
        let head = format!("trigger {name} every 1s at 0s for each {binders}");
        let head = match &rule.conditions.written(&roles)[..] {
            [] => head,
            tests => format!("{head} when (\n{}\n)", text::all(tests)),
        };
        let body: Vec<_> = changes.iter().map(|change| change.written(&roles)).collect();
        let trigger = text::block(&head, &body);
        self.write("triggers.cif", &rule.switched(text::documented(&rule.doc, &trigger)));
        Ok(())
    }

    fn add_clauses(&mut self, rule: &Rule, effects: &[Json<'_>], at: Json<'_>) -> Read<()> {
        let read = |&effect| {
            let want = self.read_want(effect);
            self.remarks.or_left_out(want, || format!("an effect of `{}`", rule.name))
        };
        let wants: Vec<_> = effects.iter().filter_map(read).collect();
        let clauses = wants.iter().map(|want| self.clause(rule, &wants, want, at));
        for (want, clause) in wants.iter().zip(clauses.collect::<Read<Vec<_>>>()?) {
            if let Some(influence) = self.influences.get_mut(&want.influence) {
                influence.has_object |= want.object().is_some();
                influence.clauses.push(rule.switched(clause));
            }
        }
        Ok(())
    }

    /// The roles of a rule's other effects count too, as they do in Ensemble.
    fn clause(&self, rule: &Rule, wants: &[Want], want: &Want, at: Json<'_>) -> Read<String> {
        let parties = Roles::default().with(&want.subject.first, "me");
        let mut roles =
            want.object().into_iter().fold(parties, |roles, role| roles.with(role, "you"));
        let of_effects = wants.iter().flat_map(|want| want.subject.roles());
        let names = roles.add(rule.conditions.roles().chain(of_effects), &self.names);
        self.afford(names.len(), at)?;
        let mut tests = rule.conditions.written(&roles);
        if want.object().is_some() {
            return Ok(text::clause(&rule.doc, want.weight, &others(&names), &tests));
        }
        // `other` would leave out `you`, on whom a want about oneself does not depend.
        for (index, name) in names.iter().enumerate() {
            let before = std::iter::once("me").chain(names[..index].iter().map(String::as_str));
            tests.extend(before.map(|earlier| format!("{name} is not {earlier}")));
        }
        let binders: Vec<_> = names.iter().map(|name| format!("{name} here")).collect();
        Ok(text::clause(&rule.doc, want.weight, &binders.join(", "), &tests))
    }

    fn read_want(&mut self, json: Json<'_>) -> Read<Want> {
        let mut from = json.object()?;
        let subject = self.read_subject(&mut from, true)?;
        let weight = self.remarks.number(from.need("weight")?)?;
        self.has_fractional_weights |= weight.to_f64().fract() != 0.0;
        let influence = self.read_volition(from, &subject.fact, "an effect")?;
        Ok(Want { subject, influence, weight })
    }

    /// Declares the influence for an intent, and gives its name.
    pub(super) fn read_volition(
        &mut self,
        mut from: Object<'_>,
        fact: &Rc<Fact>,
        of: &str,
    ) -> Read<String> {
        const WAYS: [(&str, bool); 6] = [
            ("true", true),
            ("start", true),
            ("increase", true),
            ("false", false),
            ("stop", false),
            ("decrease", false),
        ];
        let is_up = from.need("intentType")?.one_of(&WAYS)?;
        let name = &fact.volitions[usize::from(is_up)];
        if !self.influences.contains_key(name) {
            let usual = &Fact::usual_volitions(&fact.category, &fact.title)[usize::from(is_up)];
            if usual != name {
                self.remarks.add(
                    from.whole,
                    format!("this volition is called `{name}`, since `{usual}` cannot be used"),
                );
            }
            let influence =
                Influence { fact: fact.clone(), is_up, has_object: false, clauses: Vec::new() };
            self.influences.insert(name.clone(), influence);
        }
        // Ensemble's authoring tool writes a value here, which says nothing.
        from.take("value");
        self.remarks.unread(from, of);
        Ok(name.clone())
    }

    pub(super) fn write_influences(&mut self) {
        for (name, Influence { fact, is_up, clauses, .. }) in std::mem::take(&mut self.influences) {
            let way = if is_up { "start or increase" } else { "stop or decrease" };
            let doc = format!("The wish to {way} {}: {}.", fact.category.name, fact.title);
            let influence = text::block(&format!("influence {name}"), &clauses);
            self.write(&names::file("volitions", &name), &text::documented(&doc, &influence));
        }
    }
}

impl Want {
    /// The role at which it is directed, unless it is about oneself.
    fn object(&self) -> Option<&str> {
        self.subject.second.as_deref().filter(|&second| second != self.subject.first)
    }
}
