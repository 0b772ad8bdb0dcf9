//! What comes of an exchange: its own effects, then triggers, then memory.

use std::collections::VecDeque;

use super::Sim;
use crate::chance::Purpose;
use crate::event::{Change, What};
use crate::pack::{Moment, Scope, Setting};
use crate::rules::Interaction;
use crate::state::{CharacterId, Exchange, ExchangeId, Record};

/// Puts an entry first, and drops the oldest beyond `cap`.
pub(super) fn keep_latest<T>(list: &mut VecDeque<T>, entry: T, cap: usize) {
    list.truncate(cap.saturating_sub(1));
    if cap > 0 {
        list.push_front(entry);
    }
}

impl Sim<'_> {
    pub(super) fn finish(&mut self, id: ExchangeId, interaction: &Interaction) -> Option<()> {
        self.confirm(id, interaction)?;
        let (rules, exchange) = (self.rules, self.release(id)?);
        let outcome = exchange.outcome?;
        self.cascade.journal = Some(Default::default());
        let is_due = |moment| [None, Some(outcome)].map(Moment::Finish).contains(&moment);
        let situation = self.run_effects(&exchange, interaction, is_due);
        self.run_jobs();
        for &index in &rules.schedule.after_exchange {
            self.run_trigger(&rules.triggers[index], &situation);
            self.run_jobs();
        }

        let Exchange { initiator, receiver, about, interaction, intent, place, .. } = exchange;
        let record = Record {
            at: self.state.clock.now(),
            initiator,
            receiver,
            about,
            interaction,
            intent,
            outcome,
        };
        self.remember(&exchange, initiator, record);
        self.remember(&exchange, receiver, record);
        if let Some(place) = self.state.place_mut(place) {
            keep_latest(&mut place.record, record, rules.cap(Setting::MaxRecords));
        }
        let changes = self.close_journal([initiator, receiver]);
        if let Some(parties) = self.state.parties(rules, &exchange) {
            self.tell_game(place, What::Exchange { parties, outcome, changes });
        }
        self.settle(place);
        Some(())
    }

    fn remember(&mut self, exchange: &Exchange, who: CharacterId, record: Record) {
        let mut situation = self.seen_by(exchange, who);
        self.reseed(&mut situation, Purpose::Cycle);
        let (rules, strength) = (self.rules, self.setting(&situation, Setting::Memorability));
        let Some(character) = self.state.character_mut(who) else { return };
        character.idle_since = record.at;
        keep_latest(&mut character.exchanges, record, rules.cap(Setting::MaxExchanges));
        if strength > 0 {
            character.memorable.insert(0, (record, strength));
        }
        while character.memorable.len() > rules.cap(Setting::MaxMemorable) {
            let oldest_first = character.memorable.iter().enumerate().rev();
            let faintest =
                oldest_first.min_by_key(|(_, (_, strength))| *strength).map_or(0, |(at, _)| at);
            character.memorable.remove(faintest);
        }
    }

    /// What changed about the parties since the journal was opened.
    fn close_journal(&mut self, parties: [CharacterId; 2]) -> Vec<Change> {
        let changes =
            self.cascade.journal.take().into_iter().flatten().filter_map(|(cell, before)| {
                let fact = self.rules.fact(cell.fact)?;
                let holders = if fact.scope == Scope::Mutual { 2 } else { 1 };
                cell.of.characters().take(holders).find(|holder| parties.contains(holder))?;
                let after = self.state.read(fact, cell);
                (after != before)
                    .then(|| self.state.describe_change(self.rules, fact, cell, [before, after]))
            });
        changes.collect()
    }
}
