//! A save as JSON, with names in place of symbols and the game's own ids in place of numbers.

use serde_json::{Value, json};

use super::Save;
use super::dictionary::Dictionary;
use crate::pack::{Name, Type};
use crate::rules::{Symbol, Test};
use crate::state::{
    Argument, Cell, Character, CharacterId, Exchange, Of, Place, PlaceId, Record, Rumor, State,
    Values,
};
use crate::{Event, Number};

pub(super) fn describe(Save { mut content, mut state }: Save) -> Value {
    state.texts.by_id.append(&mut content.texts);
    let names = Dictionary::new(content.meanings, &mut state);
    let (save, state) = (Reader { names: &names, state: &state }, &state);
    let orphans = names.iter().filter(|(symbol, _)| names.is_orphan(*symbol));
    json!({
        "format": super::ENVELOPE.version,
        "packs": list(&content.packs, |(name, version)| json!({"name": name, "version": version})),
        // Too long for a JSON number.
        "seed": state.seed.to_string(),
        "clock": state.clock,
        "host": state.host,
        "scenes": list(&state.scenes, |&scene| save.name(scene)),
        "player": state.player.map(|id| save.who(id)),
        "facts": save.values(&state.globals),
        "places": list(state.place_ids().zip(&state.places), |(id, it)| save.place(id, it)),
        "characters": list(state.characters.iter(), |(_, it)| save.character(it)),
        "expiries": list(&state.expiries, |(&cell, at)| save.cell(cell, json!({"at": at}))),
        "promised": list(&state.promised, |(&cell, &raw)| save.stored(cell, raw)),
        "histories": list(&state.histories, |(&(cell, test), changes)| {
            save.cell(cell, json!({"test": save.test(cell.fact, test), "changes": changes}))
        }),
        "orphans": list(orphans, |(symbol, _)| save.name(symbol)),
        "orphaned_rumors": list(&state.orphans.rumors, |(holder, rumor)| {
            json!({"holder": save.subjects(*holder), "rumor": save.rumor(rumor)})
        }),
        "events": list(&state.outbox.events, Event::to_json),
        "events_dropped": state.outbox.dropped,
    })
}

fn list<T>(items: impl IntoIterator<Item = T>, describe: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

struct Reader<'a> {
    names: &'a Dictionary,
    state: &'a State,
}

impl Reader<'_> {
    fn label(&self, symbol: Symbol) -> Option<String> {
        let Name { pack, text, .. } = &self.names.get(symbol)?.name;
        // An orphan may share its name with the fact of another type that took its place.
        let mark = if self.names.is_orphan(symbol) { " (orphaned)" } else { "" };
        Some(format!("{pack}::{text}{mark}"))
    }

    fn name(&self, symbol: Symbol) -> Value {
        self.label(symbol).into()
    }

    fn who(&self, id: CharacterId) -> Value {
        json!(self.state.who(id))
    }

    fn raw(&self, ty: Type<Symbol>, raw: i64) -> Value {
        match ty {
            Type::Bool => json!(raw != 0),
            Type::Number => json!(Number::from_raw(raw)),
            Type::Rumor => json!(raw),
            Type::Text => json!(self.state.texts.by_id.get(&raw).map_or("", |text| text)),
            Type::Character => self.who(CharacterId::from_raw(raw)),
            Type::Place => json!(self.state.whereabouts(PlaceId::from_raw(raw))),
            _ => self.name(Symbol::from_raw(raw)),
        }
    }

    fn value(&self, fact: Symbol, raw: i64) -> Value {
        self.names.fact(fact).map(|fact| self.raw(fact.ty, raw)).into()
    }

    fn values(&self, values: &Values) -> Value {
        let named = |(&fact, &raw)| Some((self.label(fact)?, self.value(fact, raw)));
        Value::Object(values.iter().filter_map(named).collect())
    }

    fn subjects(&self, of: Of) -> Value {
        match of {
            Of::Place(id) => json!([self.state.whereabouts(id)]),
            _ => list(of.characters(), |id| self.who(id)),
        }
    }

    fn cell(&self, cell: Cell, mut fields: Value) -> Value {
        (fields["fact"], fields["of"]) = (self.name(cell.fact), self.subjects(cell.of));
        fields
    }

    fn stored(&self, cell: Cell, raw: i64) -> Value {
        self.cell(cell, json!({"value": self.value(cell.fact, raw)}))
    }

    fn test(&self, fact: Symbol, test: Test) -> Value {
        json!([test.comparison, self.value(fact, test.value)])
    }

    fn arguments(&self, arguments: &[Argument]) -> Value {
        list(arguments, |argument| self.raw(argument.ty, argument.raw))
    }

    fn rumor(&self, rumor: &Rumor) -> Value {
        json!({
            "id": rumor.id,
            "kind": self.name(rumor.kind),
            "arguments": self.arguments(&rumor.arguments),
            "interest": Number::from_raw(rumor.interest),
            "liar": self.who(rumor.liar),
        })
    }

    fn record(&self, record: &Record) -> Value {
        json!({
            "at": record.at,
            "initiator": self.who(record.initiator),
            "receiver": self.who(record.receiver),
            "about": self.who(record.about),
            "interaction": self.name(record.interaction),
            "intent": self.name(record.intent),
            "outcome": record.outcome,
        })
    }

    fn exchange(&self, exchange: &Exchange) -> Value {
        json!({
            "id": exchange.id,
            "parties": [self.who(exchange.initiator), self.who(exchange.receiver)],
            "subject": self.who(exchange.about),
            "interaction": self.name(exchange.interaction),
            "intent": self.name(exchange.intent),
            "rumor": exchange.rumor.as_ref().map(|rumor| self.rumor(rumor)),
            "rolls": self.arguments(&exchange.rolls),
            "scores": exchange.scores.map(Number::from_raw),
            "outcome": exchange.outcome,
            "stage": exchange.stage,
            "waiting": exchange.waiting,
            "due": exchange.due,
        })
    }

    fn place(&self, id: PlaceId, place: &Place) -> Value {
        json!({
            "id": place.key,
            "name": place.name,
            "live": self.state.live.contains(&id),
            "cast": list(&place.cast, |&id| self.who(id)),
            "roads": list(&place.roads, |&id| json!(self.state.whereabouts(id))),
            "facts": self.values(&place.values),
            "rumors": list(&place.rumors, |rumor| self.rumor(rumor)),
            "refuted": place.refuted,
            "exchanges": list(&place.exchanges, |exchange| self.exchange(exchange)),
            "record": list(&place.record, |record| self.record(record)),
        })
    }

    fn character(&self, character: &Character) -> Value {
        let now = self.state.clock.now();
        json!({
            "id": character.key,
            "name": character.name,
            "place": self.state.whereabouts(character.place),
            "energy": Number::from_raw(character.energy),
            "exchange": character.exchange,
            "facts": self.values(&character.values),
            "ties": list(&character.ties, |(&(fact, other), &raw)| {
                json!({"fact": self.name(fact), "toward": self.who(other), "value": self.value(fact, raw)})
            }),
            "beliefs": list(&character.beliefs, |(&cell, belief)| self.stored(cell, belief.value)),
            "memories": list(&character.exchanges, |record| self.record(record)),
            "memorable": list(&character.memorable, |(record, _)| self.record(record)),
            "heard": character.heard,
            "carried": list(&character.carried, |rumor| self.rumor(rumor)),
            "emotions": list(&character.emotions, |felt| {
                json!({"emotion": self.name(felt.emotion), "intensity": Number::from_raw(felt.intensity(now))})
            }),
        })
    }
}
