//! Conditions and effects: each is about one fact of one or two roles.

use std::rc::Rc;

use cif_engine::Number;
use cif_engine::pack::Scope;
use indexmap::{IndexMap, IndexSet};

use super::Importer;
use super::json::{Json, Object, Read};
use super::names::{Names, word};
use super::schema::{Fact, Value};

/// How many sequences the conditions of one rule may come to, where several share an `order`.
const MAX_SEQUENCES: usize = 256;
/// Words that the language allows as names, but that would be misread as a role.
const UNFIT_FOR_ROLES: [&str; 2] = ["other", "place"];

/// What the pack calls each of Ensemble's roles in one rule.
#[derive(Clone, Default)]
pub(super) struct Roles(IndexMap<String, String>);

impl Roles {
    pub fn with(mut self, role: &str, name: &str) -> Self {
        self.0.insert(role.into(), name.into());
        self
    }

    pub fn name(&self, role: &str) -> &str {
        self.0.get(role).map_or("nobody", String::as_str)
    }

    /// Names those roles that have no name yet, and gives the new names.
    pub fn add<'r>(
        &mut self,
        roles: impl IntoIterator<Item = &'r str>,
        rules: &Names,
    ) -> Vec<String> {
        let mut names = Names::default();
        names.avoid(self.0.values().map(String::as_str).chain(UNFIT_FOR_ROLES));
        let new: IndexSet<_> =
            roles.into_iter().filter(|role| !self.0.contains_key(*role)).collect();
        let name = |role: &str| {
            let (short, long) = (word(role), word(&format!("the {role}")));
            let name = names.claim(&[&*short, &*long][usize::from(!rules.is_free(&short))..]);
            self.0.insert(role.into(), name.clone());
            name
        };
        new.into_iter().map(name).collect()
    }
}

/// Roles that range over different people here, and over neither party.
pub(super) fn others(names: &[String]) -> String {
    names.iter().map(|name| format!("other {name} here")).collect::<Vec<_>>().join(", ")
}

pub(super) struct Subject {
    pub fact: Rc<Fact>,
    pub first: String,
    pub second: Option<String>,
}

impl Subject {
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.first).chain(&self.second).map(String::as_str)
    }

    pub fn written<'n>(&self, name: impl Fn(&str) -> &'n str) -> String {
        let (fact, first) = (&self.fact.name, name(&self.first));
        match self.second.as_ref().filter(|_| self.fact.category.scope != Scope::Own) {
            Some(second) => format!("{fact}({first}, {})", name(second)),
            None => format!("{first}.{fact}"),
        }
    }
}

/// A number of steps ago. The start is further back than any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ago {
    Steps(i64),
    Start,
}

const NOW: [Ago; 2] = [Ago::Steps(0); 2];

struct Test {
    subject: Subject,
    operator: &'static str,
    value: Value,
    window: [Ago; 2],
    order: Option<i64>,
}

impl Test {
    fn now(&self, roles: &Roles) -> String {
        let subject = self.subject.written(|role| roles.name(role));
        match self.value {
            Value::Flag(true) => subject,
            Value::Flag(false) => format!("not {subject}"),
            amount => format!("{subject} {} {amount}", self.operator),
        }
    }

    fn look_back(&self, roles: &Roles) -> String {
        let window = match self.window {
            [Ago::Start, _] => "at the start".into(),
            [Ago::Steps(0), Ago::Start] => "ever".into(),
            [Ago::Steps(near), Ago::Start] => format!("before {near}s ago"),
            [Ago::Steps(0), Ago::Steps(far)] => format!("within {far}s"),
            [Ago::Steps(near), Ago::Steps(far)] => format!("between {near}s and {far}s ago"),
        };
        format!("was ({}) {window}", self.now(roles))
    }

    /// Whether it asks that something did not happen. Ensemble keeps no date for that, so it holds
    /// back nothing that comes after it.
    fn is_undated(&self) -> bool {
        let category = &self.subject.fact.category;
        category.duration == Some(0) && self.value == category.default && self.operator == "=="
    }
}

/// Tests that all have to hold.
pub(super) struct Conditions {
    tests: Vec<Test>,
    /// Tests that must hold one after another, by their index.
    sequences: Vec<Vec<usize>>,
}

impl Conditions {
    fn new(tests: Vec<Test>) -> Option<Self> {
        let (mut ordered, alone): (Vec<_>, Vec<_>) =
            (0..tests.len()).partition(|&at| tests[at].order.is_some());
        ordered.sort_by_key(|&at| tests[at].order);
        let mut sequences: Vec<_> = alone.into_iter().map(|at| vec![at]).collect();
        let (mut open, mut closed) = (vec![Vec::new()], Vec::new());
        for group in ordered.chunk_by(|&a, &b| tests[a].order == tests[b].order) {
            let followed_by =
                |at: usize| open.iter().map(move |before| [before, &[at][..]].concat());
            let (undated, dated): (Vec<_>, Vec<_>) =
                group.iter().partition(|&&at| tests[at].is_undated());
            if closed.len() + open.len() * group.len() > MAX_SEQUENCES {
                return None;
            }
            closed.extend(undated.into_iter().flat_map(followed_by));
            if !dated.is_empty() {
                open = dated.into_iter().flat_map(followed_by).collect();
            }
        }
        sequences.extend(closed.into_iter().chain(open).filter(|sequence| !sequence.is_empty()));
        Some(Self { tests, sequences })
    }

    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().flat_map(|test| test.subject.roles())
    }

    pub fn written(&self, roles: &Roles) -> Vec<String> {
        let write = |sequence: &Vec<usize>| match sequence[..] {
            [only] if self.tests[only].window == NOW => self.tests[only].now(roles),
            _ => {
                let parts = sequence.iter().map(|&at| self.tests[at].look_back(roles));
                parts.collect::<Vec<_>>().join(" then\n    1s later ")
            }
        };
        self.sequences.iter().map(write).collect()
    }
}

/// An effect that writes a fact.
pub(super) struct Change {
    pub subject: Subject,
    /// Whether the value is added to the old one.
    is_relative: bool,
    value: Value,
}

impl Change {
    pub fn applied_to(&self, old: Value) -> Value {
        let Value::Amount(amount) = self.value else { return self.value };
        let base = match old {
            Value::Amount(old) if self.is_relative => old.raw(),
            _ => 0,
        };
        Value::Amount(self.subject.fact.category.clamp(Number::from_raw(base + amount.raw())))
    }

    pub fn written(&self, roles: &Roles) -> String {
        let target = self.subject.written(|role| roles.name(role));
        match self.value {
            Value::Amount(amount) if self.is_relative => {
                let sign = if amount < Number::ZERO { '-' } else { '+' };
                format!("{target} {sign}= {}", Number::from_raw(amount.raw().abs()))
            }
            value => format!("{target} = {}", self.applied_to(value)),
        }
    }
}

impl Importer {
    /// `adds` is whether a type that the schema lacks is added to it.
    pub(super) fn read_subject(&mut self, from: &mut Object<'_>, adds: bool) -> Read<Subject> {
        let fact = self.fact(from.need("category")?, from.need("type")?, adds)?;
        let (first, second) = (from.need("first")?.text()?, from.optional("second", Json::text)?);
        let second = second.filter(|second| !second.is_empty());
        if second.is_none() && fact.category.scope != Scope::Own {
            return Err(from.whole.flaw(format!("`{}` needs a `second`", fact.title)));
        }
        Ok(Subject { fact, first, second })
    }

    fn read_value(&mut self, from: &mut Object<'_>, subject: &Subject) -> Read<Value> {
        let Subject { fact, second, .. } = subject;
        if second.is_some() && fact.category.scope == Scope::Own {
            let message =
                format!("`{}` is undirected, so it takes no account of `second`", fact.title);
            self.remarks.add(from.whole, message);
        }
        Ok(match fact.category.default {
            Value::Flag(_) => Value::Flag(from.optional("value", Json::flag)?.unwrap_or(true)),
            Value::Amount(_) => Value::Amount(self.remarks.number(from.need("value")?)?),
        })
    }

    pub(super) fn read_conditions(&mut self, rule: &mut Object<'_>) -> Read<Conditions> {
        let tests = rule.list("conditions")?.into_iter().map(|test| self.read_test(test));
        Conditions::new(tests.collect::<Read<_>>()?)
            .ok_or_else(|| rule.whole.flaw("too many of its conditions share an `order`"))
    }

    fn read_test(&mut self, json: Json<'_>) -> Read<Test> {
        const OPERATORS: [(&str, &str); 7] = [
            ("=", "=="),
            ("==", "=="),
            ("!=", "!="),
            ("<", "<"),
            ("<=", "<="),
            (">", ">"),
            (">=", ">="),
        ];
        let mut from = json.object()?;
        let subject = self.read_subject(&mut from, true)?;
        let value = self.read_value(&mut from, &subject)?;
        let allowed = if matches!(value, Value::Flag(_)) { &OPERATORS[..3] } else { &OPERATORS };
        let (operator, value) =
            match (from.take("operator").map_or(Ok("=="), |it| it.one_of(allowed))?, value) {
                ("!=", Value::Flag(flag)) => ("==", Value::Flag(!flag)),
                other => other,
            };
        let window = from.optional("turnsAgoBetween", read_window)?.unwrap_or(NOW);
        let order = from.optional("order", Json::steps)?;
        self.remarks.unread(from, "a condition");
        Ok(Test { subject, operator, value, window, order })
    }

    pub(super) fn read_change(&mut self, from: &mut Object<'_>, adds: bool) -> Read<Change> {
        const SIGNS: [(&str, i64); 3] = [("=", 0), ("+", 1), ("-", -1)];
        let subject = self.read_subject(from, adds)?;
        if subject.fact.category.scope != Scope::Own
            && subject.second.as_ref() == Some(&subject.first)
        {
            let cause = format!("`{}` needs two different characters", subject.fact.title);
            return Err(from.whole.flaw(cause));
        }
        let value = self.read_value(from, &subject)?;
        let allowed = if matches!(value, Value::Flag(_)) { &SIGNS[..1] } else { &SIGNS };
        let sign = from.take("operator").map_or(Ok(0), |operator| operator.one_of(allowed))?;
        let value = match value {
            Value::Amount(amount) if sign < 0 => Value::Amount(Number::from_raw(-amount.raw())),
            _ => value,
        };
        Ok(Change { subject, is_relative: sign != 0, value })
    }

    /// One that cannot be imported is left out alone.
    pub(super) fn read_changes(&mut self, effects: &[Json<'_>], of: &str) -> Vec<Change> {
        let read = |json: &Json<'_>| {
            let change = json.object().and_then(|mut effect| {
                let change = self.read_change(&mut effect, true)?;
                self.remarks.unread(effect, "an effect");
                Ok(change)
            });
            self.remarks.or_left_out(change, || format!("an effect of `{of}`"))
        };
        effects.iter().filter_map(read).collect()
    }
}

fn read_window(json: Json<'_>) -> Read<[Ago; 2]> {
    let end = |end: Json<'_>| match end.steps() {
        Ok(steps) if steps >= 0 => Ok(Ago::Steps(steps)),
        _ => (end.one_of(&[("NOW", Ago::Steps(0)), ("START", Ago::Start)]))
            .map_err(|_| end.is_not("a number of steps ago, `NOW` or `START`")),
    };
    let [a, b] = json.list()?[..] else { return Err(json.is_not("a list of two times")) };
    let (a, b) = (end(a)?, end(b)?);
    Ok([a.min(b), a.max(b)])
}
