//! What characters believe of each other's feelings and secrets.

use serde::{Deserialize, Serialize};

use super::ties::surplus;
use super::{Cell, CharacterId, Of, State, Write};
use crate::pack::{Scope, Setting};
use crate::rules::{Fact, Rules};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Belief {
    pub value: i64,
    /// Set by the game or a scene, and so never forgotten.
    pub is_pinned: bool,
}

/// Whether a believer knows the truth of a value, since it is their own.
fn is_own(believer: CharacterId, fact: &Fact, cell: Cell) -> bool {
    match cell.of {
        Of::Character(holder) => holder == believer,
        Of::Pair(a, b) => a == believer || (b == believer && fact.scope == Scope::Mutual),
        Of::World | Of::Place(_) => false,
    }
}

impl State {
    pub fn belief(&self, believer: CharacterId, fact: &Fact, cell: Cell) -> i64 {
        if is_own(believer, fact, cell) {
            return self.read(fact, cell);
        }
        let belief = self.character(believer).and_then(|character| character.beliefs.get(&cell));
        self.as_read(fact, belief.map_or(fact.default, |belief| belief.value))
    }

    /// Nobody can be mistaken about what is their own, so such a belief is not kept.
    pub fn believe(
        &mut self,
        rules: &Rules,
        believer: CharacterId,
        fact: &Fact,
        cell: Cell,
        value: i64,
        how: Write,
    ) {
        if is_own(believer, fact, cell) || !self.exists(cell.of) {
            return;
        }
        let Some(character) = self.character_mut(believer) else { return };
        let (value, held) = (fact.range.clamp(value), character.beliefs.len());
        if value == fact.default {
            character.beliefs.remove(&cell);
            return;
        }
        let belief = character.beliefs.entry(cell).or_insert(Belief { value, is_pinned: false });
        *belief = Belief { value, is_pinned: belief.is_pinned || how.is_pinned };
        if character.beliefs.len() > held.max(rules.cap(Setting::MaxBeliefs)) {
            self.forget_beliefs(rules, believer);
        }
    }

    /// Those about the dead go first, then the faintest.
    fn forget_beliefs(&mut self, rules: &Rules, believer: CharacterId) {
        let Some(character) = self.character(believer) else { return };
        self.meter.spend(4 * character.beliefs.len());
        let strengths =
            character.beliefs.iter().filter_map(|(&cell, belief)| match rules.fact(cell.fact) {
                _ if !self.exists(cell.of) => Some((-1, cell)),
                Some(fact) if !belief.is_pinned => Some((fact.strength(belief.value), cell)),
                _ => None,
            });
        let mut faintest: Vec<_> = strengths.collect();
        let surplus = surplus(faintest.len(), rules.cap(Setting::MaxBeliefs));
        if surplus < faintest.len() {
            faintest.select_nth_unstable(surplus);
        }
        if let Some(character) = self.character_mut(believer) {
            for (_, cell) in faintest.into_iter().take(surplus) {
                character.beliefs.remove(&cell);
            }
        }
    }
}
