//! Reads actions.

use cif_engine::Number;
use indexmap::IndexMap;

use super::Importer;
use super::dialog::Words;
use super::json::{Json, Object, Read};
use super::parts::is_party;
use super::predicates::{Change, Conditions};
use super::rules::Rule;

pub(super) struct Action<'a> {
    pub at: Json<'a>,
    pub name: String,
    pub comment: Option<String>,
    /// The influence that a root starts from.
    pub volition: Option<String>,
    pub is_accept: Option<bool>,
    pub conditions: Conditions,
    /// With their weights.
    pub rules: Vec<(Rule, Number)>,
    pub children: Vec<(String, Json<'a>)>,
    pub changes: Vec<Change>,
    pub words: Words,
}

impl Action<'_> {
    /// For a leaf: whether it is what happens when the responder accepts.
    pub fn accepts(&self) -> bool {
        self.is_accept.unwrap_or(true)
    }
}

/// By name.
pub(super) type Actions<'a> = IndexMap<String, Action<'a>>;

impl Importer {
    pub(super) fn read_actions<'a>(&mut self, entries: &[Json<'a>]) -> Actions<'a> {
        let mut actions = Actions::new();
        for &json in entries {
            let mut name = String::new();
            let action = json.object().and_then(|mut from| {
                name = from.need("name")?.text()?;
                if actions.contains_key(&name) {
                    return Err(json.flaw("an earlier action has its name"));
                }
                self.read_action(name.clone(), from)
            });
            let action = self.remarks.or_left_out(action, || format!("the action `{name}`"));
            actions.extend(action.map(|action| (name, action)));
        }
        actions
    }

    fn read_action<'a>(&mut self, name: String, mut from: Object<'a>) -> Read<Action<'a>> {
        if !from.is_active()? {
            return Err(from.whole.flaw("it is not active"));
        }
        let conditions = self.read_conditions(&mut from)?;
        let volition = from.take("intent").map(|intent| self.read_intent(intent)).transpose()?;
        let is_accept = from.optional("isAccept", Json::flag)?;
        let weigh = |json| {
            self.with_rule(json, |this, rule, from| {
                Ok((rule, this.remarks.number(from.need("weight")?)?))
            })
        };
        let rules: Vec<_> = from.list("influenceRules")?.into_iter().filter_map(weigh).collect();
        let children = from.list("leadsTo")?.into_iter().map(|json| Ok((json.text()?, json)));
        let (mut children, mut effects) =
            (children.collect::<Read<Vec<_>>>()?, from.list("effects")?);
        // Ensemble takes an action with both for a leaf, unless it is a root.
        if let (Some((_, child)), Some(effect)) = (children.first(), effects.first()) {
            if volition.is_some() {
                self.remarks
                    .add(*effect, format!("the effects of `{name}` are left out: it is a root"));
                effects.clear();
            } else {
                self.remarks
                    .add(*child, format!("what `{name}` leads to is left out: it has effects"));
                children.clear();
            }
        }
        let changes = self.read_changes(&effects, &name);
        let written = changes.iter().flat_map(|change| change.subject.roles());
        let ruled = rules.iter().flat_map(|(rule, _): &(Rule, _)| rule.conditions.roles());
        for role in conditions.roles().chain(ruled).chain(written) {
            let meant = role.trim().to_lowercase();
            if meant != role && is_party(&meant) {
                let remark =
                    format!("the role `{role}` is a third party; only `{meant}` is the {meant}");
                self.remarks.add(from.whole, remark);
            }
        }
        let words =
            Words::read(&mut from, children.is_empty().then_some(is_accept.unwrap_or(true)))?;
        let (at, comment) = (from.whole, from.optional("comment", Json::text)?);
        self.remarks.unread(from, "an action");
        Ok(Action {
            at,
            name,
            comment,
            volition,
            is_accept,
            conditions,
            rules,
            children,
            changes,
            words,
        })
    }

    fn read_intent(&mut self, json: Json<'_>) -> Read<String> {
        let mut from = json.object()?;
        let fact = self.fact(from.need("category")?, from.need("type")?, true)?;
        // Whatever these say, Ensemble calls the parties `initiator` and `responder`.
        let _ = (from.take("first"), from.take("second"));
        self.read_volition(from, &fact, "an intent")
    }
}
