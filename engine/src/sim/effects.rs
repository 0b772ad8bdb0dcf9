//! Carries out effects.

use rand::Rng;

use super::cascade::Arguments;
use super::overrun::STEPS_PER_EFFECT;
use super::{Sim, milliseconds};
use crate::chance::{Purpose, generator};
use crate::eval::Situation;
use crate::event::What;
use crate::graph::{NodeId, Search};
use crate::pack::{FactKind, Reach, Type};
use crate::rules::{Action, Effect, Fact, Symbol, Target};
use crate::state::{Cell, CharacterId, PlaceId, Write};

/// A target, with its subjects worked out.
#[derive(Clone, Copy)]
struct Located<'r> {
    fact: &'r Fact,
    cell: Cell,
    believer: Option<CharacterId>,
}

impl<'w> Sim<'w> {
    pub(super) fn run_block(&mut self, block: &[Effect], situation: &mut Situation) {
        for effect in block {
            if !self.spend(STEPS_PER_EFFECT) {
                return;
            }
            self.reseed(situation, Purpose::Effects);
            self.carry_out(&effect.action, situation);
        }
    }

    fn run_inner_block(&mut self, block: &[Effect], situation: &mut Situation) {
        crate::with_stack(|| self.run_block(block, situation));
    }

    /// `None` if the work ran out before it had its operands.
    fn carry_out(&mut self, action: &Action, situation: &mut Situation) -> Option<()> {
        match *action {
            Action::Set { ref target, value, lasts, is_relative } => {
                self.set(target, value, lasts, is_relative, situation)
            }
            Action::Let { slot, value } => situation.set(slot, self.value(situation, value)),
            Action::If { condition, ref then, ref otherwise } => {
                let block = if self.value(situation, condition) != 0 { then } else { otherwise };
                self.run_inner_block(block, situation);
            }
            Action::ForEach { ref search, ref body } => {
                self.each_match_as_seeded(search, 0, situation, &mut |sim, found| {
                    sim.run_inner_block(body, &mut found.clone());
                });
            }
            Action::Pick { ref search, best, ref body, ref otherwise } => {
                match self.pick(search, best, situation) {
                    Some(mut found) => self.run_inner_block(body, &mut found),
                    None => self.run_inner_block(otherwise, situation),
                }
            }
            Action::Transfer { amount, ref from, ref to } => {
                if let (Some(from), Some(to)) =
                    (self.locate(from, situation), self.locate(to, situation))
                {
                    let amount = self.value(situation, amount);
                    self.transfer(amount, from, to, situation.place());
                }
            }
            Action::Emit { event, ref arguments } => {
                let arguments = self.arguments(arguments, situation)?;
                self.emit(event, arguments);
            }
            Action::Move { who, to } => {
                let (who, to) = (self.character(situation, who)?, self.place(situation, to)?);
                self.move_by_effect(who, to);
            }
            Action::StartRumor { kind, ref arguments, reach, liar } => {
                let reach = match reach {
                    Reach::At(place) => Reach::At(self.place(situation, place)?),
                    Reach::Near(place) => Reach::Near(self.place(situation, place)?),
                    Reach::Everywhere => Reach::Everywhere,
                };
                let (arguments, liar) =
                    (self.arguments(arguments, situation)?, self.character(situation, liar)?);
                situation.set_rumor(self.start_rumor(kind, &arguments, reach, liar));
            }
            Action::Tell { teller, hearer } => {
                let (teller, hearer) =
                    (self.character(situation, teller)?, self.character(situation, hearer)?);
                self.tell(teller, hearer, situation);
            }
            Action::Expose { by } => {
                let by = self.character(situation, by)?;
                self.expose(by, situation);
            }
            Action::Appraise(ref appraisal) => _ = self.appraise(appraisal, situation),
        }
        Some(())
    }

    /// `None` if the work has run out, so that what was just evaluated may be wrong.
    pub(super) fn if_whole<T>(&self, evaluated: T) -> Option<T> {
        (!self.state.meter.has_cut()).then_some(evaluated)
    }

    pub(super) fn character(&mut self, situation: &Situation, id: NodeId) -> Option<CharacterId> {
        let raw = self.value(situation, id);
        self.if_whole(CharacterId::from_raw(raw))
    }

    fn place(&mut self, situation: &Situation, id: NodeId) -> Option<PlaceId> {
        let raw = self.value(situation, id);
        self.if_whole(PlaceId::from_raw(raw))
    }

    fn arguments(&mut self, arguments: &[NodeId], situation: &Situation) -> Option<Arguments> {
        let mut session = self.open(situation);
        let values = arguments.iter().map(|&argument| session.value(argument)).collect();
        self.if_whole(values)
    }

    fn pick(
        &mut self,
        search: &Search,
        best: NodeId,
        situation: &mut Situation,
    ) -> Option<Situation> {
        let (mut chosen, mut generator) = (None, generator(situation.seed));
        self.each_match_as_seeded(search, 0, situation, &mut |sim, found| {
            let rank = (sim.value(found, best), generator.random::<u64>());
            if chosen.as_ref().is_none_or(|(highest, _)| rank > *highest) {
                chosen = Some((rank, found.clone()));
            }
        });
        chosen.map(|(_, found)| found)
    }

    fn emit(&mut self, event: Symbol, mut arguments: Arguments) {
        let (rules, mut described) = (self.rules, indexmap::IndexMap::new());
        for (parameter, raw) in rules.events.get(&event).into_iter().flatten().zip(&mut arguments) {
            *raw = parameter.ty.range().clamp(*raw);
            described
                .insert(parameter.name.clone(), self.state.describe(rules, parameter.ty, *raw));
        }
        let what = What::Emitted { event: rules.names.label(event).clone(), arguments: described };
        self.tell_game(self.place_of_event(event, &arguments), what);
        self.raise(event, &arguments);
    }

    /// `None` if it is about nobody.
    fn locate(&mut self, target: &Target, situation: &Situation) -> Option<Located<'w>> {
        let fact = self.rules.fact(target.fact)?;
        let mut session = self.open(situation);
        let cell = Cell::new(fact, &target.subjects.map(|subject| session.value(subject)));
        let believer =
            target.believer.map(|believer| CharacterId::from_raw(session.value(believer)));
        self.state.exists(cell.of).then_some(Located { fact, cell, believer })
    }

    fn set(
        &mut self,
        target: &Target,
        value: NodeId,
        lasts: Option<NodeId>,
        is_relative: bool,
        situation: &Situation,
    ) {
        let Some(located) = self.locate(target, situation) else { return };
        let mut session = self.open(situation);
        let (mut value, lasts_ms) =
            (session.value(value), lasts.map(|lasts| milliseconds(session.value(lasts))));
        if located.fact.ty == Type::Number && is_relative {
            // The rule read the game's last word, to which earlier effects are yet to be added.
            value =
                value.saturating_add(self.current(located).saturating_sub(self.stored(located)));
        }
        self.store(located, value, Write { lasts_ms, ..Write::default() }, situation.place());
    }

    fn transfer(&mut self, amount: i64, from: Located<'w>, to: Located<'w>, place: PlaceId) {
        let (given, taken) = (self.current(from), self.current(to));
        let floor = from.fact.range.clamp(0);
        let amount =
            amount.min(given.saturating_sub(floor)).min(to.fact.range.high.saturating_sub(taken));
        if amount > 0 && (from.cell, from.believer) != (to.cell, to.believer) {
            self.store(from, given - amount, Write::default(), place);
            self.store(to, taken + amount, Write::default(), place);
        }
    }

    fn stored(&self, Located { fact, cell, believer }: Located<'_>) -> i64 {
        believer.map_or_else(
            || self.state.read(fact, cell),
            |believer| self.state.belief(believer, fact, cell),
        )
    }

    /// A value as it will be once the game has done what it was asked.
    fn current(&self, located: Located<'_>) -> i64 {
        let promised =
            self.state.promised.get(&located.cell).filter(|_| located.believer.is_none());
        promised.copied().unwrap_or_else(|| self.stored(located))
    }

    fn store(&mut self, located: Located<'_>, value: i64, how: Write, place: PlaceId) {
        let Located { fact, cell, believer } = located;
        // The value may come from a count that was cut short.
        if self.state.meter.has_cut() {
            return;
        }
        if let Some(believer) = believer {
            return self.state.believe(self.rules, believer, fact, cell, value, how);
        }
        if fact.kind == FactKind::GameFact {
            let change = [self.current(located), fact.range.clamp(value)];
            if change[0] == change[1] {
                return;
            }
            self.tell_game(
                place,
                What::Effect(self.state.describe_change(self.rules, fact, cell, change)),
            );
            if !self.state.host.grants_effects {
                self.state.promised.insert(cell, change[1]);
                return;
            }
            self.state.promised.remove(&cell);
        }
        if let Some(journal) = &mut self.cascade.journal {
            journal.entry(cell).or_insert_with(|| self.state.read(fact, cell));
        }
        self.state.write(self.rules, fact, cell, value, how);
    }
}
