//! The player's exchanges, and the passing of time around them.

use std::io::Write;
use std::time::Duration;

use cif_engine::pack::Space;
use cif_engine::{Event, Offer, Prompt, Tone, What};
use indexmap::IndexMap;

use super::{Pick, Visit, mistake, say};
use crate::failure::Result;
use crate::stage::TICK;
use crate::transcript::{self, result, spaced};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Talk,
    News,
    Lie,
}

/// What is to be chosen next among some offers.
#[derive(Clone, Copy)]
pub enum Stage {
    Intent,
    Interaction,
    Subject,
    Done,
}

impl Visit {
    pub(super) fn approach(&mut self, name: &str, purpose: Purpose, out: &mut dyn Write) -> Result {
        let who = self.find(name)?;
        self.walk_away(out)?;
        let (mut offers, rules) = (self.world.offers(self.player, who.id)?, self.world.rules());
        offers.retain(|offer| {
            let interaction = rules
                .names
                .find(Space::Interaction, &offer.interaction)
                .ok()
                .and_then(|it| rules.interactions.get(&it));
            interaction.is_some_and(|interaction| match purpose {
                Purpose::Talk => true,
                Purpose::News => {
                    interaction.rumor.as_ref().is_some_and(|choice| choice.by_receiver)
                }
                Purpose::Lie => interaction.starts_a_lie(),
            })
        });
        match purpose {
            _ if !offers.is_empty() => self.narrow(
                offers,
                if purpose == Purpose::Talk { Stage::Intent } else { Stage::Interaction },
                out,
            ),
            Purpose::Talk => Err(mistake(format!("You have nothing to say to {who} just now."))),
            Purpose::News => Err(mistake(format!("{who} has no news for you."))),
            Purpose::Lie => Err(mistake(format!("You can think of no lie to tell {who}."))),
        }
    }

    /// Lets the player choose at each stage where there is a choice. The offers are best first.
    pub(super) fn narrow(
        &mut self,
        offers: Vec<Offer>,
        stage: Stage,
        out: &mut dyn Write,
    ) -> Result {
        let (question, label, next): (_, fn(&Offer) -> String, _) = match stage {
            Stage::Intent => {
                ("With what intent?", |offer| spaced(&offer.intent), Stage::Interaction)
            }
            Stage::Interaction => {
                ("To do what?", |offer| spaced(&offer.interaction), Stage::Subject)
            }
            Stage::Subject => ("About whom, or what?", subject, Stage::Done),
            Stage::Done => {
                self.world.start_exchange(offers[0].proposal())?;
                return self.pass(Duration::ZERO, out);
            }
        };
        let mut groups: IndexMap<String, Vec<Offer>> = IndexMap::new();
        for offer in &offers {
            groups.entry(label(offer)).or_default().push(offer.clone());
        }
        if groups.len() == 1 {
            return self.narrow(offers, next, out);
        }
        groups.sort_keys();
        say(out, question)?;
        self.offer(
            groups.into_iter().map(|(label, offers)| (label, Pick::Offers(offers, next))).collect(),
            out,
        )
    }

    pub(super) fn walk_away(&mut self, out: &mut dyn Write) -> Result {
        self.menu.clear();
        if let Some(exchange) = self.world.exchange_of(self.player) {
            self.world.break_off(exchange)?;
        }
        self.show_events(out)
    }

    /// Lets time pass, and more until the player's exchange ends. Stops when it is the player's turn.
    pub(super) fn pass(&mut self, mut time: Duration, out: &mut dyn Write) -> Result {
        loop {
            self.show_events(out)?;
            if let Some(prompt) = self.world.prompt() {
                return self.ask(prompt, out);
            }
            if time.is_zero() && self.world.exchange_of(self.player).is_none() {
                return Ok(());
            }
            self.world.advance(TICK)?;
            time = time.saturating_sub(TICK);
        }
    }

    fn ask(&mut self, prompt: Prompt, out: &mut dyn Write) -> Result {
        say(out, "You say:")?;
        let menu = prompt.choices.into_iter().enumerate().map(|(at, choice)| {
            let tone = (choice.tone != Tone::Normal).then(|| choice.tone.to_string());
            let tags: Vec<_> =
                choice.outcome.map(|outcome| outcome.to_string()).into_iter().chain(tone).collect();
            let text = if choice.text.is_empty() { "(nothing)" } else { &choice.text };
            (
                if tags.is_empty() { text.into() } else { format!("[{}] {text}", tags.join(", ")) },
                Pick::Line(at),
            )
        });
        self.offer(menu.collect(), out)
    }

    /// The player's own talk as it is spoken. That of others is told whole, unless the player is busy.
    fn show_events(&mut self, out: &mut dyn Write) -> Result {
        let here = self.world.whereabouts(self.player)?;
        while let Some(event) = self.world.next_event() {
            if let What::Approach(parties) = &event.what {
                let (a, b) = (parties.initiator.id, parties.receiver.id);
                self.partner = [(a, b), (b, a)]
                    .into_iter()
                    .find(|(me, _)| *me == self.player)
                    .map(|(_, other)| other)
                    .or(self.partner);
            }
            let is_elsewhere = event.place.is_some() && event.place != here;
            match self.own_part(&event) {
                Some(text) if text.is_empty() => {}
                Some(text) => say(out, text)?,
                None if is_elsewhere => {}
                None => {
                    let is_busy = self.world.exchange_of(self.player).is_some();
                    let text = self.transcript.take(&event).filter(|_| !is_busy);
                    write!(out, "{}", text.unwrap_or_default())?;
                }
            }
        }
        self.partner.take_if(|_| self.world.exchange_of(self.player).is_none());
        Ok(())
    }

    fn own_part(&self, event: &Event) -> Option<String> {
        let involves =
            |a: &cif_engine::Who, b: &cif_engine::Who| [a.id, b.id].contains(&self.player);
        match &event.what {
            What::Approach(parties) if involves(&parties.initiator, &parties.receiver) => {
                Some(if parties.initiator.id == self.player {
                    format!("\nYou go up to {}.", parties.receiver)
                } else {
                    format!("\n{} comes up to you.", parties.initiator)
                })
            }
            What::Line { speaker, listener, text, .. } if involves(speaker, listener) => {
                Some(format!("  {speaker}: {text}"))
            }
            What::Exchange { parties, outcome, changes }
                if involves(&parties.initiator, &parties.receiver) =>
            {
                Some(format!("-> {}", result(&outcome.to_string(), changes)))
            }
            What::BrokenOff { parties, reason }
                if involves(&parties.initiator, &parties.receiver) =>
            {
                Some(format!("-> broken off: {reason}"))
            }
            What::Emitted { .. } if self.partner.is_some() => Some(String::new()),
            other => {
                let concerns_us = transcript::subject(other)
                    .is_some_and(|who| [Some(self.player), self.partner].contains(&Some(who)));
                transcript::note(other, None)
                    .filter(|_| concerns_us)
                    .map(|note| format!("({note})"))
            }
        }
    }
}

fn subject(offer: &Offer) -> String {
    let (about, rumor) = (
        offer.about.iter().map(ToString::to_string),
        offer.rumor.iter().map(|rumor| rumor.text.clone()),
    );
    about.chain(rumor).collect::<Vec<_>>().join(": ")
}
