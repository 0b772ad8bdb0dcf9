//! What facts that are new, gone or changed mean for the values that are not stored.

use std::collections::BTreeSet;

use super::renumber::Renumbering;
use super::report::{NoteKind, Tally};
use crate::pack::{FactKind, Scope};
use crate::rules::{Fact, Symbol};
use crate::sim::Sim;
use crate::state::{CharacterId, FactShape, State};

/// What is left to do once the state is renumbered. Its symbols are the new ones.
#[derive(Default)]
pub(super) struct Arrears {
    unrolled: Vec<(CharacterId, Vec<Symbol>)>,
    given_a_lifetime: BTreeSet<Symbol>,
    /// Each fact whose default has changed, with the old one.
    pub old_defaults: Vec<(Symbol, i64)>,
}

impl Arrears {
    /// A value that was at its default is written out wherever it would otherwise change with it.
    pub fn assess(renumbering: &Renumbering<'_>, state: &mut State, tally: &mut Tally) -> Self {
        let Renumbering { rules, old, .. } = *renumbering;
        let mut arrears = Self::default();
        let mut to_roll = Vec::new();
        let rolled: BTreeSet<_> = rules.rolls.iter().map(|(symbol, _)| *symbol).collect();
        for fact in rules.facts() {
            let (source, name) = (renumbering.source(fact.symbol), rules.names.name(fact.symbol));
            let was = source.and_then(|source| Some((source, old.fact(source)?)));
            if rolled.contains(&fact.symbol)
                && was.is_none_or(|(source, was)| old.is_orphan(source) && was.is_rolled)
            {
                to_roll.push((fact.symbol, source));
            } else if was.is_none() && fact.kind != FactKind::Derived {
                tally.add(NoteKind::Defaulted, name, 0);
            }
            let Some((source, was)) = was else { continue };
            if fact.lifetime_ms.is_some() && !was.has_lifetime {
                arrears.given_a_lifetime.insert(fact.symbol);
            }
            let Some(default) = changed_default(renumbering, was, fact) else { continue };
            arrears.old_defaults.push((fact.symbol, default));
            if fact.lifetime_ms.is_some() || fact.scope.arity() == 2 {
                tally.add(NoteKind::Defaulted, name, 0);
            } else if !(old.is_orphan(source) && was.is_rolled) {
                write_out(state, source, was);
            }
        }
        // So that, when it returns, those born in the meantime are the only ones with no value.
        for (symbol, _) in old.iter().filter(|(symbol, _)| !old.is_orphan(*symbol)) {
            if let Some(was) = old.fact(symbol).filter(|was| was.is_rolled)
                && renumbering.in_force(symbol).is_none()
            {
                write_out(state, symbol, was);
            }
        }
        for (id, character) in state.characters.iter().filter(|_| !to_roll.is_empty()) {
            let lacking = to_roll.iter().filter(|(_, source)| {
                source.is_none_or(|source| !character.values.contains_key(&source))
            });
            arrears.unrolled.push((id, lacking.map(|(symbol, _)| *symbol).collect()));
        }
        arrears
    }

    pub fn settle(self, sim: &mut Sim<'_>, tally: &mut Tally) {
        let (rules, now) = (sim.rules, sim.state.clock.now());
        let given =
            sim.state.cells(rules).filter(|cell| self.given_a_lifetime.contains(&cell.fact));
        for cell in Vec::from_iter(given.filter(|cell| !sim.state.expiries.contains_key(cell))) {
            let lifetime = rules.fact(cell.fact).and_then(|fact| fact.lifetime_ms);
            sim.state.set_expiry(cell, lifetime.map(|lifetime| now + lifetime));
        }
        let mut counts = vec![0; rules.names.count()];
        for (who, lacking) in &self.unrolled {
            sim.roll(*who, |symbol| lacking.binary_search(&symbol).is_err());
            lacking.iter().for_each(|symbol| counts[symbol.index()] += 1);
        }
        for (symbol, count) in (0..).map(Symbol).zip(counts).filter(|(_, count)| *count > 0) {
            tally.add(NoteKind::Rolled, rules.names.name(symbol), count);
        }
    }
}

/// The old default in the new numbering, unless it is the default still.
fn changed_default(renumbering: &Renumbering<'_>, was: FactShape, fact: &Fact) -> Option<i64> {
    let default = match was.default {
        raw if raw == 0 || !was.ty.is_named() => raw,
        raw => renumbering.in_force(Symbol::from_raw(raw)).map_or(-1, Symbol::raw),
    };
    (default != fact.default).then_some(default)
}

fn write_out(state: &mut State, symbol: Symbol, fact: FactShape) {
    let holders = match fact.scope {
        Scope::Global => vec![&mut state.globals],
        Scope::Own => state.characters.iter_mut().map(|(_, it)| &mut it.values).collect(),
        Scope::Local => state.places.iter_mut().map(|place| &mut place.values).collect(),
        Scope::Directed | Scope::Mutual => Vec::new(),
    };
    for values in holders {
        values.entry(symbol).or_insert(fact.default);
    }
}
