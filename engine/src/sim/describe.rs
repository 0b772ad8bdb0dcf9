//! Turns ids and raw values into what a game can read.

use std::sync::Arc;

use crate::event::{Change, Parties};
use crate::pack::Type;
use crate::rules::{Fact, Rules, Symbol};
use crate::state::{Cell, CharacterId, Exchange, Of, PlaceId, State};
use crate::{Named, Number, Value, Where, Who};

impl Rules {
    pub(crate) fn intent_symbols(&self) -> impl Iterator<Item = Symbol> {
        self.intents.keys().copied().chain(self.intents.is_empty().then_some(Symbol::NONE))
    }

    /// A pack that declares no intents has just this one.
    pub fn intent_label(&self, intent: Symbol) -> Arc<str> {
        if intent == Symbol::NONE { "neutral".into() } else { self.names.label(intent).clone() }
    }
}

impl State {
    pub fn who(&self, id: CharacterId) -> Option<Who> {
        self.character(id).map(|character| Named {
            id,
            key: character.key.clone(),
            name: character.name.clone(),
        })
    }

    pub fn whereabouts(&self, id: PlaceId) -> Option<Where> {
        self.place(id).map(|place| Named { id, key: place.key.clone(), name: place.name.clone() })
    }

    pub fn describe(&self, rules: &Rules, ty: Type<Symbol>, raw: i64) -> Value {
        let described = match ty {
            Type::Bool => Some(Value::Bool(raw != 0)),
            Type::Number | Type::Rumor => Some(Value::Number(Number::from_raw(raw))),
            Type::Text => Some(Value::Text(self.text(rules, raw).into())),
            Type::Character => self.who(CharacterId::from_raw(raw)).map(Value::Character),
            Type::Place => self.whereabouts(PlaceId::from_raw(raw)).map(Value::Place),
            _ => Some(rules.names.label(Symbol::from_raw(raw)))
                .filter(|name| !name.is_empty())
                .cloned()
                .map(Value::Text),
        };
        described.unwrap_or(Value::Nothing)
    }

    pub fn describe_change(
        &self,
        rules: &Rules,
        fact: &Fact,
        cell: Cell,
        [from, to]: [i64; 2],
    ) -> Change {
        let subjects = match cell.of {
            Of::Place(id) => vec![self.describe(rules, Type::Place, id.raw())],
            of => {
                of.characters().map(|id| self.describe(rules, Type::Character, id.raw())).collect()
            }
        };
        Change {
            fact: rules.names.label(fact.symbol).clone(),
            fact_kind: fact.kind,
            subjects,
            from: self.describe(rules, fact.ty, from),
            to: self.describe(rules, fact.ty, to),
        }
    }

    pub fn parties(&self, rules: &Rules, exchange: &Exchange) -> Option<Parties> {
        // One that is broken off because its content is gone still has its names.
        let orphaned = |symbol| self.orphans.get(symbol).map(|it| Arc::from(it.name.short()));
        Some(Parties {
            exchange: exchange.id,
            initiator: self.who(exchange.initiator)?,
            receiver: self.who(exchange.receiver)?,
            interaction: orphaned(exchange.interaction)
                .unwrap_or_else(|| rules.names.label(exchange.interaction).clone()),
            intent: orphaned(exchange.intent)
                .unwrap_or_else(|| rules.intent_label(exchange.intent)),
            about: self.who(exchange.about),
        })
    }
}
