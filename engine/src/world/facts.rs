//! Facts, beliefs and the game's own events.

use super::World;
use crate::graph::Range;
use crate::limits::MAX_TEXT_BYTES;
use crate::pack::{FactKind, Space, Type};
use crate::rules::{Fact, Rules, Symbol};
use crate::state::{Cell, CharacterId, Of, State, Write};
use crate::{Error, Input, Number, Value};

/// An input that fits its type.
#[derive(Clone, Copy)]
pub(super) enum Checked<'a> {
    Raw(i64),
    Text(&'a str),
}

impl Checked<'_> {
    pub fn keep(self, state: &mut State) -> i64 {
        match self {
            Self::Raw(raw) => raw,
            Self::Text(text) => state.keep_text(text),
        }
    }
}

impl World {
    /// Sets a fact of the world, a character, a pair or a place. A number is clamped to its range,
    /// but a negative one is refused where the range has none. What the game sets is never forgotten.
    pub fn set<'a>(
        &mut self,
        fact: &str,
        of: impl Into<Of>,
        value: impl Into<Input<'a>>,
    ) -> Result<(), Error> {
        self.write(None, fact, of.into(), value.into())
    }

    /// Sets what someone believes of a feeling or a secret.
    pub fn set_belief<'a>(
        &mut self,
        believer: CharacterId,
        fact: &str,
        of: impl Into<Of>,
        value: impl Into<Input<'a>>,
    ) -> Result<(), Error> {
        self.write(Some(believer), fact, of.into(), value.into())
    }

    pub fn get(&self, fact: &str, of: impl Into<Of>) -> Result<Value, Error> {
        let of = of.into();
        let fact = find(&self.rules, space(of), fact)?;
        let raw = self.state.read(fact, self.cell(fact, of)?);
        Ok(self.state.describe(&self.rules, fact.ty, raw))
    }

    /// What someone believes of a fact. Of a public one, that is the truth.
    pub fn belief(
        &self,
        believer: CharacterId,
        label: &str,
        of: impl Into<Of>,
    ) -> Result<Value, Error> {
        let of = of.into();
        let fact = self.alive(believer).and(find(&self.rules, space(of), label))?;
        if !fact.secret {
            return self.get(label, of);
        }
        let raw = self.state.belief(believer, fact, self.cell(fact, of)?);
        Ok(self.state.describe(&self.rules, fact.ty, raw))
    }

    /// Reports one of the packs' events, and runs all that follows from it.
    pub fn report(&mut self, event: &str, arguments: &[Input<'_>]) -> Result<(), Error> {
        let rules = self.rules.clone();
        let symbol = rules.names.find(Space::Event, event)?;
        let parameters = rules.events.get(&symbol).map_or(&[][..], Vec::as_slice);
        if parameters.len() != arguments.len() {
            return Err(Error::WrongArguments {
                name: event.into(),
                expected: parameters.len(),
                found: arguments.len(),
            });
        }
        let checked = parameters
            .iter()
            .zip(arguments)
            .map(|(it, &input)| self.checked(&it.name, it.ty, None, input));
        let checked = checked.collect::<Result<Vec<_>, _>>()?;
        self.state.sweep_texts();
        let arguments: Vec<_> =
            checked.into_iter().map(|value| value.keep(&mut self.state)).collect();
        self.act(|sim| sim.announce_now(symbol, &arguments));
        Ok(())
    }

    fn write(
        &mut self,
        believer: Option<CharacterId>,
        label: &str,
        of: Of,
        input: Input<'_>,
    ) -> Result<(), Error> {
        let (rules, how) = (&*self.rules, Write { is_pinned: true, ..Write::default() });
        let fact = writable(rules, space(of), label)?;
        let (cell, value) =
            (self.cell(fact, of)?, self.checked(label, fact.ty, Some(fact.range), input)?);
        if let Some(believer) = believer {
            self.alive(believer)?;
            if !fact.secret {
                return Err(Error::NotSecret(label.into()));
            }
        }
        self.state.sweep_texts();
        let raw = value.keep(&mut self.state);
        match believer {
            Some(believer) => self.state.believe(rules, believer, fact, cell, raw, how),
            None => {
                self.state.promised.remove(&cell);
                self.state.write(rules, fact, cell, raw, how);
            }
        }
        Ok(())
    }

    fn cell(&self, fact: &Fact, of: Of) -> Result<Cell, Error> {
        of.characters().try_for_each(|id| self.alive(id).map(drop))?;
        let subjects = match of {
            Of::World => [0, 0],
            Of::Character(id) => [id.raw(), 0],
            Of::Pair(a, b) if a == b => return Err(Error::SameCharacter),
            Of::Pair(a, b) => [a.raw(), b.raw()],
            Of::Place(id) => [self.known_place(id).map(|_| id.raw())?, 0],
        };
        Ok(Cell::new(fact, &subjects))
    }

    pub(super) fn checked<'a>(
        &self,
        name: &str,
        ty: Type<Symbol>,
        range: Option<Range>,
        input: Input<'a>,
    ) -> Result<Checked<'a>, Error> {
        let unknown = |key: &str| Error::UnknownId(key.into());
        Ok(Checked::Raw(match (ty, input) {
            (Type::Bool, Input::Bool(value)) => value.into(),
            (Type::Number, Input::Number(value)) => {
                let is_possible =
                    |_: &Number| value >= 0.0 || range.is_none_or(|range| range.low < 0);
                let number = Number::from_f64(value).filter(is_possible);
                number.ok_or_else(|| Error::BadNumber { name: name.into(), value })?.raw()
            }
            (Type::Text, Input::Text(text)) => {
                return check_length(text).map(|()| Checked::Text(text));
            }
            (Type::Character, Input::Character(id)) => self.alive(id).map(|_| id.raw())?,
            (Type::Character, Input::Text(key)) => {
                self.find(key).ok_or_else(|| unknown(key))?.raw()
            }
            (Type::Place, Input::Place(id)) => self.known_place(id).map(|_| id.raw())?,
            (Type::Place, Input::Text(key)) => {
                self.find_place(key).ok_or(Error::UnknownPlace)?.raw()
            }
            (
                Type::Character | Type::Place | Type::Culture | Type::Interaction | Type::Text,
                Input::Nothing,
            ) => 0,
            (_, Input::Text(label)) if ty.is_named() => {
                let mut values = self.rules.values_of(ty);
                let names = &self.rules.names;
                let found = values.find(|&value| **names.label(value) == *label);
                found.ok_or_else(|| self.wrong_type(name, ty))?.raw()
            }
            _ => return Err(self.wrong_type(name, ty)),
        }))
    }

    fn wrong_type(&self, name: &str, ty: Type<Symbol>) -> Error {
        let expected = match ty {
            Type::Bool => "true or false".into(),
            Type::Number => "a number".into(),
            Type::Text => "a text".into(),
            Type::Character => "a character".into(),
            Type::Place => "a place".into(),
            _ => {
                let labels = self
                    .rules
                    .values_of(ty)
                    .map(|value| format!("`{}`", self.rules.names.label(value)));
                format!("one of {}", labels.collect::<Vec<_>>().join(", "))
            }
        };
        Error::WrongType { name: name.into(), expected }
    }
}

fn space(of: Of) -> Space {
    match of {
        Of::World => Space::Bare,
        Of::Character(_) => Space::Own,
        Of::Pair(..) => Space::Pair,
        Of::Place(_) => Space::Local,
    }
}

fn find<'r>(rules: &'r Rules, space: Space, label: &str) -> Result<&'r Fact, Error> {
    let fact = match rules.names.find(space, label) {
        Err(ambiguous @ Error::AmbiguousName { .. }) => return Err(ambiguous),
        found => found.ok().and_then(|symbol| rules.fact(symbol)),
    };
    fact.ok_or_else(|| {
        let scopes = [
            (Space::Own, "a character"),
            (Space::Pair, "a pair"),
            (Space::Local, "a place"),
            (Space::Bare, "the world"),
        ];
        let is_fact_in =
            |space| rules.names.find(space, label).is_ok_and(|symbol| rules.fact(symbol).is_some());
        match scopes.into_iter().find(|(space, _)| is_fact_in(*space)) {
            Some((_, subject)) => Error::WrongType {
                name: label.into(),
                expected: format!("{subject} as its subject"),
            },
            None => Error::UnknownName { space: Space::Own, name: label.into() },
        }
    })
}

pub(super) fn writable<'r>(rules: &'r Rules, space: Space, label: &str) -> Result<&'r Fact, Error> {
    let fact = find(rules, space, label)?;
    if fact.kind == FactKind::Derived { Err(Error::ReadOnly(label.into())) } else { Ok(fact) }
}

pub(super) fn check_length(text: &str) -> Result<(), Error> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::Limit { what: "bytes in a text", limit: MAX_TEXT_BYTES as u64 });
    }
    Ok(())
}
