//! Gives each symbol of a saved state the number that its name has now, or else an orphan's.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::mem::take;

use super::dictionary::{Dictionary, parameters};
use super::report::{NoteKind, Tally};
use crate::pack::{Scope, Type};
use crate::rules::{Rules, Symbol, Test};
use crate::state::{
    Argument, Cell, Character, Exchange, Meaning, Of, Place, Record, Rumor, Shape, State, Values,
};

pub(super) struct Renumbering<'a> {
    pub rules: &'a Rules,
    pub old: &'a Dictionary,
    /// The old symbol of each fact that is in force, by its new one.
    sources: BTreeMap<Symbol, Symbol>,
    /// By old symbol.
    fates: Vec<Fate>,
    /// The old symbols of the orphans. Only a name that the state uses becomes one.
    orphans: Vec<Symbol>,
}

#[derive(Clone, Copy, Default)]
struct Fate {
    new: Option<Symbol>,
    uses: usize,
    clamped: usize,
}

impl<'a> Renumbering<'a> {
    pub fn new(rules: &'a Rules, old: &'a Dictionary) -> Self {
        let named_now = |symbol| rules.names.get(&old.get(symbol)?.name);
        let mut claims = Vec::new();
        for (symbol, meaning) in old.iter() {
            let Some(new) = named_now(symbol) else { continue };
            let was = old.fact(symbol).map(|fact| {
                (fact.scope, map_type(fact.ty, |list| named_now(list).unwrap_or_default()))
            });
            if was == rules.fact(new).map(|fact| (fact.scope, fact.ty)) {
                let is_renamed = *rules.names.name(new) != meaning.name;
                claims.push((old.is_orphan(symbol), is_renamed, symbol, new));
            }
        }
        // Values of a list can merge under one name. Facts cannot, so the best claim wins.
        claims.sort_unstable();
        let (mut sources, mut fates) = (BTreeMap::new(), vec![Fate::default(); old.count()]);
        for (.., symbol, new) in claims {
            if rules.fact(new).is_none() || *sources.entry(new).or_insert(symbol) == symbol {
                fates[symbol.index()].new = Some(new);
            }
        }
        Self { rules, old, sources, fates, orphans: Vec::new() }
    }

    /// The new symbol of a name that is in force.
    pub fn in_force(&self, old: Symbol) -> Option<Symbol> {
        self.fates.get(old.index())?.new.filter(|new| new.index() < self.rules.names.count())
    }

    /// The old symbol of a fact that is not new.
    pub fn source(&self, new: Symbol) -> Option<Symbol> {
        self.sources.get(&new).copied()
    }

    pub fn apply(mut self, state: &mut State, tally: &mut Tally) {
        self.values(&mut state.globals, Scope::Global);
        state.characters.iter_mut().for_each(|(id, character)| self.character(id, character));
        state.places.iter_mut().for_each(|place| self.place(place));
        state.orphans.rumors.iter_mut().for_each(|(_, rumor)| self.rumor(rumor));
        state.scenes = state.scenes.iter().map(|&scene| self.symbol(scene, 1)).collect();
        rebuild(&mut state.expiries, |cell, at| Some((self.cell(cell)?, at)));
        rebuild(&mut state.promised, |cell, raw| {
            let new = self.cell(cell)?;
            Some((new, self.value(cell.fact, raw, 0)))
        });
        rebuild(&mut state.histories, |(cell, test), changes| {
            Some(((self.cell(cell)?, self.test(cell.fact, test)?), changes))
        });
        rebuild(&mut state.watched_since, |(fact, test), since| {
            Some(((self.symbol(fact, 0), self.test(fact, test)?), since))
        });

        state.orphans.first = self.rules.names.count();
        // An orphaned fact's type and default may make further orphans.
        while let Some(&symbol) = self.orphans.get(state.orphans.meanings.len()) {
            state.orphans.meanings.extend(self.meaning(symbol));
        }
        self.report(tally);
    }

    fn report(&self, tally: &mut Tally) {
        for (symbol, Meaning { name, .. }) in self.old.iter() {
            let Fate { uses, clamped, .. } = self.fates[symbol.index()];
            let new = self.in_force(symbol).map(|new| self.rules.names.name(new));
            match (self.old.is_orphan(symbol), new) {
                (false, None) if uses > 0 => tally.add(NoteKind::Orphaned, name, uses),
                (true, Some(name)) if uses > 0 => tally.add(NoteKind::Returned, name, uses),
                _ => {}
            }
            if let Some(name) = new.filter(|_| clamped > 0) {
                tally.add(NoteKind::Clamped, name, clamped);
            }
        }
    }

    /// `uses` is how much this one counts for in the report.
    fn symbol(&mut self, old: Symbol, uses: usize) -> Symbol {
        let Some(fate) = self.fates.get_mut(old.index()).filter(|_| old != Symbol::NONE) else {
            return Symbol::NONE;
        };
        fate.uses += uses;
        *fate.new.get_or_insert_with(|| {
            self.orphans.push(old);
            Symbol((self.rules.names.count() + self.orphans.len() - 1) as u32)
        })
    }

    fn raw(&mut self, ty: Type<Symbol>, raw: i64, uses: usize) -> i64 {
        if ty.is_named() {
            self.symbol(Symbol::from_raw(raw), uses).raw()
        } else {
            ty.range().clamp(raw)
        }
    }

    fn meaning(&mut self, old: Symbol) -> Option<Meaning> {
        let mut meaning = self.old.get(old)?.clone();
        if let Shape::Fact(fact) = &mut meaning.shape {
            fact.default = self.raw(fact.ty, fact.default, 0);
            fact.ty = map_type(fact.ty, |list| self.symbol(list, 0));
        }
        Some(meaning)
    }

    /// Within the range that the fact has now.
    fn value(&mut self, old: Symbol, raw: i64, uses: usize) -> i64 {
        let raw = self.old.fact(old).map_or(0, |fact| self.raw(fact.ty, raw, uses));
        match self.rules.fact(self.symbol(old, uses)) {
            Some(fact) if !fact.range.contains(raw) => {
                self.fates[old.index()].clamped += uses;
                fact.range.clamp(raw)
            }
            _ => raw,
        }
    }

    /// `None` for what has become the default, which is not stored.
    fn stored(&mut self, old: Symbol, raw: i64, uses: usize) -> Option<(Symbol, i64)> {
        let (raw, new) = (self.value(old, raw, uses), self.symbol(old, 0));
        self.rules.fact(new).is_none_or(|fact| fact.default != raw).then_some((new, raw))
    }

    /// `None` for a cell that its fact cannot have, which only a forged save holds.
    fn cell(&mut self, Cell { of, fact }: Cell) -> Option<Cell> {
        let fits = match (self.old.fact(fact)?.scope, of) {
            (Scope::Mutual, Of::Pair(a, b)) => a < b,
            (Scope::Global, Of::World)
            | (Scope::Own, Of::Character(_))
            | (Scope::Local, Of::Place(_))
            | (Scope::Directed, Of::Pair(..)) => true,
            _ => false,
        };
        fits.then(|| Cell { of, fact: self.symbol(fact, 0) })
    }

    fn test(&mut self, fact: Symbol, test: Test) -> Option<Test> {
        let ty = self.old.fact(fact)?.ty;
        Some(if ty.is_named() { Test { value: self.raw(ty, test.value, 0), ..test } } else { test })
    }

    fn values(&mut self, values: &mut Values, scope: Scope) {
        rebuild(values, |fact, raw| {
            self.old.fact(fact).filter(|fact| fact.scope == scope)?;
            self.stored(fact, raw, 1)
        });
    }

    fn character(&mut self, id: crate::CharacterId, character: &mut Character) {
        self.values(&mut character.values, Scope::Own);
        rebuild(&mut character.ties, |(fact, other), raw| {
            let scope = self.old.fact(fact)?.scope;
            let is_copy = scope == Scope::Mutual && other < id;
            let (fact, raw) = self.stored(fact, raw, usize::from(!is_copy))?;
            (scope.arity() == 2).then_some(((fact, other), raw))
        });
        rebuild(&mut character.beliefs, |cell, mut belief| {
            let new = self.cell(cell)?;
            belief.value = self.stored(cell.fact, belief.value, 1)?.1;
            Some((new, belief))
        });
        let memorable = character.memorable.iter_mut().map(|(record, _)| record);
        character.exchanges.iter_mut().chain(memorable).for_each(|record| self.record(record));
        character.carried.iter_mut().for_each(|rumor| self.rumor(rumor));
        character.emotions.iter_mut().for_each(|felt| felt.emotion = self.symbol(felt.emotion, 1));
    }

    fn place(&mut self, place: &mut Place) {
        self.values(&mut place.values, Scope::Local);
        place.rumors.iter_mut().for_each(|rumor| self.rumor(rumor));
        place.record.iter_mut().for_each(|record| self.record(record));
        place.exchanges.iter_mut().for_each(|exchange| self.exchange(exchange));
    }

    fn record(&mut self, record: &mut Record) {
        record.interaction = self.symbol(record.interaction, 1);
        record.intent = self.symbol(record.intent, 1);
    }

    fn exchange(&mut self, exchange: &mut Exchange) {
        exchange.rolls = self.arguments(exchange.interaction, &exchange.rolls);
        exchange.interaction = self.symbol(exchange.interaction, 0);
        exchange.intent = self.symbol(exchange.intent, 0);
        exchange.rumor.iter_mut().for_each(|rumor| self.rumor(rumor));
    }

    /// Rumors are reported when they are sorted out, since a kind that stays may change too.
    fn rumor(&mut self, rumor: &mut Rumor) {
        rumor.arguments = self.arguments(rumor.kind, &rumor.arguments).into();
        rumor.kind = self.symbol(rumor.kind, 0);
    }

    fn arguments(&mut self, owner: Symbol, arguments: &[Argument]) -> Vec<Argument> {
        let ordered = self.reordered(owner, arguments).unwrap_or_else(|| arguments.to_vec());
        let renumber = |Argument { ty, raw }| Argument {
            raw: self.raw(ty, raw, 0),
            ty: map_type(ty, |list| self.symbol(list, 0)),
        };
        ordered.into_iter().map(renumber).collect()
    }

    /// In the order that they are declared in now, if they are the same ones by name.
    fn reordered(&self, owner: Symbol, arguments: &[Argument]) -> Option<Vec<Argument>> {
        let Shape::Parameters(names) = &self.old.get(owner)?.shape else { return None };
        let now = parameters(self.rules, self.in_force(owner)?)?;
        if now.len() != arguments.len() || now.iter().map(|it| &it.name).eq(names) {
            return None;
        }
        let find = |name: &String| arguments.get(names.iter().position(|old| old == name)?);
        now.iter().map(|parameter| find(&parameter.name).copied()).collect()
    }
}

fn map_type(ty: Type<Symbol>, rename: impl FnOnce(Symbol) -> Symbol) -> Type<Symbol> {
    let Ok(ty) = ty.try_map(|list| Ok::<_, Infallible>(rename(list)));
    ty
}

fn rebuild<K: Ord, V>(map: &mut BTreeMap<K, V>, mut change: impl FnMut(K, V) -> Option<(K, V)>) {
    *map = take(map).into_iter().filter_map(|(key, value)| change(key, value)).collect();
}
