//! Adopts and drops goals, and commits each character to one at a time.

use super::Sim;
use crate::eval::Situation;
use crate::graph::Slot;
use crate::rules::Symbol;
use crate::state::{Cell, CharacterId, PlaceId, Write};

impl Sim<'_> {
    pub(super) fn review_goals_in(&mut self, place: PlaceId) {
        if !self.rules.goals.is_empty() && !self.state.cast(place).is_empty() {
            self.state.lay_table(self.rules, place);
            self.review_goals(&Situation::at(place), None);
        }
    }

    pub fn review_goals_of(&mut self, who: CharacterId) {
        self.review_goals(&Situation::between(self.state, who, CharacterId::NOBODY), Some(who));
    }

    /// For one character, or else for the whole cast as lanes.
    fn review_goals(&mut self, situation: &Situation, only: Option<CharacterId>) {
        let rules = self.rules;
        let mut lists = [(); 6].map(|()| self.evaluator.take_list());
        let [people, wanted, open, relevance, intended, ranks] = &mut lists;
        let cast = only.as_ref().map_or(self.state.cast(situation.place()), std::slice::from_ref);
        people.extend(cast.iter().map(|id| id.raw()));
        intended.resize(people.len(), 0);
        ranks.resize(people.len(), i64::MIN);

        for (&symbol, goal) in &rules.goals {
            let mut session = self.open(situation);
            if only.is_none() {
                session.over_cast(Slot::ME);
            }
            session.values(goal.is_wanted, wanted);
            session.values(goal.is_open, open);
            session.values(goal.relevance, relevance);
            if self.halts_in(symbol) {
                return;
            }
            for (lane, who) in people.iter().map(|&raw| CharacterId::from_raw(raw)).enumerate() {
                self.derive(symbol, who, wanted[lane]);
                if open[lane] != 0 {
                    let is_current =
                        self.state.own(rules, rules.builtin.intention, who) == symbol.raw();
                    let rank = if is_current { i64::MAX } else { relevance[lane] };
                    if rank > ranks[lane] {
                        (intended[lane], ranks[lane]) = (symbol.raw(), rank);
                    }
                }
            }
        }
        for (&who, &goal) in people.iter().zip(&*intended) {
            self.derive(rules.builtin.intention, CharacterId::from_raw(who), goal);
        }
        lists.into_iter().rev().for_each(|list| self.evaluator.return_list(list));
    }

    /// Writes a fact that the engine keeps, if it has changed.
    pub(super) fn derive(&mut self, fact: Symbol, who: CharacterId, value: i64) {
        let Some(fact) = self.rules.fact(fact) else { return };
        let cell = Cell::new(fact, &[who.raw()]);
        if self.state.read(fact, cell) != value {
            self.state.write(self.rules, fact, cell, value, Write::default());
        }
    }
}
