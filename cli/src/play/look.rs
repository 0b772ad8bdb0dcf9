//! What the player can see of people. A pack's phrases `standing` and `mood` put it into words.

use std::io::Write;

use cif_engine::pack::FactKind;
use cif_engine::{CharacterId, Value, Who};

use super::{Visit, say};
use crate::failure::Result;
use crate::transcript::spaced;

const MEMORIES_SHOWN: usize = 5;

impl Visit {
    pub(super) fn look(&mut self, out: &mut dyn Write) -> Result {
        let Some(here) = self.world.whereabouts(self.player)? else {
            return say(out, "You are on the road.");
        };
        say(out, format_args!("You are in {here}."))?;
        for who in self.others()? {
            let busy = if self.world.exchange_of(who.id).is_some() { " (talking)" } else { "" };
            let mood = self.phrase("mood", who.id);
            say(out, format!("  {:<20} {mood}", format!("{who}{busy}")).trim_end())?;
        }
        Ok(())
    }

    pub(super) fn stand(&mut self, who: &Who, out: &mut dyn Write) -> Result {
        let words = [self.phrase("standing", who.id), self.phrase("mood", who.id)].join(" ");
        say(out, Some(words.trim()).filter(|words| !words.is_empty()).unwrap_or(&who.name))?;
        let rules = self.world.rules();
        for fact in
            rules.facts().filter(|fact| matches!(fact.kind, FactKind::Feeling | FactKind::Relation))
        {
            let name = rules.names.label(fact.symbol);
            match self.world.get(name, (who.id, self.player))? {
                Value::Number(value) => {
                    say(out, format_args!("  {} toward you: {value:.1}", spaced(name)))?
                }
                Value::Bool(true) => say(out, format_args!("  you two are {}", spaced(name)))?,
                _ => {}
            }
        }
        let is_player =
            |party: &Option<Who>| party.as_ref().is_some_and(|party| party.id == self.player);
        let shared = self
            .world
            .memories(who.id)?
            .into_iter()
            .filter(|it| is_player(&it.initiator) || is_player(&it.receiver));
        for memory in shared.take(MEMORIES_SHOWN) {
            let whose = if is_player(&memory.initiator) { "your" } else { "their" };
            say(
                out,
                format_args!(
                    "  remembers {whose} {} ({})",
                    spaced(&memory.interaction),
                    memory.outcome
                ),
            )?;
        }
        Ok(())
    }

    /// Empty if the packs have no such phrase.
    fn phrase(&mut self, name: &str, of: CharacterId) -> String {
        self.world
            .evaluate(name, Some(of), Some(self.player))
            .map(|text| text.to_string())
            .unwrap_or_default()
    }
}
