//! What a save records of the rules that it was made under.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::pack::Parameter;
use crate::rules::{Rules, Symbol, Test};
use crate::state::{FactShape, Meaning, Shape, State};

#[derive(Serialize, Deserialize)]
pub(super) struct Content {
    /// Names and versions, for people.
    pub packs: Vec<(String, String)>,
    /// By symbol, from 1. The state's orphans follow on.
    pub meanings: Vec<Meaning>,
    /// The tests that rules looked back on.
    pub watched: Vec<(Symbol, Test)>,
    /// The rules' own texts that the state holds, since the next rules may not have them.
    pub texts: BTreeMap<i64, Arc<str>>,
}

impl Content {
    pub fn of(rules: &Rules, state: &State) -> Self {
        let rolled: FxHashSet<_> = rules.rolls.iter().map(|(symbol, _)| *symbol).collect();
        let meaning = |symbol| Meaning {
            name: rules.names.name(symbol).clone(),
            shape: match (rules.fact(symbol), parameters(rules, symbol)) {
                (Some(fact), _) => Shape::Fact(FactShape {
                    scope: fact.scope,
                    ty: fact.ty,
                    default: fact.default,
                    has_lifetime: fact.lifetime_ms.is_some(),
                    is_rolled: rolled.contains(&symbol),
                }),
                (_, Some(them)) => {
                    Shape::Parameters(them.iter().map(|it| it.name.clone()).collect())
                }
                _ => Shape::Plain,
            },
        };
        let defaults = rules.facts().map(|fact| fact.default);
        let texts =
            state.raw_values().chain(defaults).filter_map(|raw| rules.texts.get_key_value(&raw));
        let packs = rules.packs.iter().skip(1);
        Self {
            packs: packs.map(|pack| (pack.name.clone(), pack.version.to_string())).collect(),
            meanings: (1..rules.names.count() as u32).map(Symbol).map(meaning).collect(),
            watched: watched(rules).collect(),
            texts: texts.map(|(&id, text)| (id, text.clone())).collect(),
        }
    }
}

/// Every test that rules look back on, with its fact.
pub(super) fn watched(rules: &Rules) -> impl Iterator<Item = (Symbol, Test)> {
    rules.facts().flat_map(|fact| fact.watches.iter().map(|watch| (fact.symbol, watch.test)))
}

/// The arguments of a kind of rumor, or the rolls of an interaction.
pub(super) fn parameters(rules: &Rules, symbol: Symbol) -> Option<Vec<&Parameter<Symbol>>> {
    let rolls = || Some(rules.interactions.get(&symbol)?.rolls.iter().map(|(it, _)| it).collect());
    rules.rumors.get(&symbol).map(|kind| kind.parameters.iter().collect()).or_else(rolls)
}

/// What each symbol of a saved state meant.
pub(super) struct Dictionary {
    meanings: Vec<Meaning>,
    in_force: usize,
}

impl Dictionary {
    /// Takes the state's orphaned names from it.
    pub fn new(mut meanings: Vec<Meaning>, state: &mut State) -> Self {
        let in_force = meanings.len();
        meanings.append(&mut state.orphans.meanings);
        Self { meanings, in_force }
    }

    pub fn get(&self, symbol: Symbol) -> Option<&Meaning> {
        self.meanings.get(symbol.index().wrapping_sub(1))
    }

    pub fn fact(&self, symbol: Symbol) -> Option<FactShape> {
        if let Shape::Fact(fact) = self.get(symbol)?.shape { Some(fact) } else { None }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &Meaning)> {
        (1..).map(Symbol).zip(&self.meanings)
    }

    /// One more than the highest symbol.
    pub fn count(&self) -> usize {
        self.meanings.len() + 1
    }

    pub fn is_orphan(&self, symbol: Symbol) -> bool {
        symbol.index() > self.in_force
    }
}
