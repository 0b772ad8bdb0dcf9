//! Triggers, events and kinds of rumor.

use cif_engine::pack::{self, Change, Role, Space, Type};

use super::Compiler;
use super::context::{Sees, every, optional};
use super::items::Item;
use crate::symbols::{Meaning, Referent, SymbolId};
use crate::syntax::{Line, Name, Occasion, Parameter, Trigger};

impl Compiler<'_> {
    pub(super) fn parameter_shapes(
        &mut self,
        symbol: SymbolId,
        parameters: &[Parameter],
    ) -> Meaning {
        if let (Change::Extend, [first, ..]) = (self.items[self.context.item].change, parameters) {
            let message = "an `extend` cannot change what a rumor is about";
            self.refuse::<()>(
                first.name.extent,
                "bad-change",
                message,
                "leave out the parentheses",
            );
        }
        let slots = parameters.iter().enumerate().map(|(index, Parameter { name, ty })| {
            let (ty, noted) = (self.named_type(ty), self.occurrences.len());
            let bound = self.bind(name, ty, false);
            self.rename_referent(noted, name.extent, Referent::Slot(symbol, index));
            (name.text.clone(), bound.and(ty))
        });
        Meaning::Parameters(slots.collect())
    }

    pub(super) fn parameters(&mut self, symbol: SymbolId) -> Option<Vec<pack::Parameter>> {
        let Meaning::Parameters(slots) = self.symbols[symbol].meaning.clone() else { return None };
        every(
            slots
                .into_iter()
                .map(|(name, ty)| Some(pack::Parameter { name, ty: self.pack_type(ty?) })),
        )
    }

    pub(super) fn rumor(
        &mut self,
        item: &Item<'_>,
        symbol: SymbolId,
        tags: &[Name],
        wording: &[Line],
    ) -> Option<pack::RumorKind> {
        self.bind_slots(symbol);
        let (tags, wording) = (self.names_in(tags, Space::Tag), self.phrase(wording));
        let parameters =
            if item.change == Change::Extend { Vec::new() } else { self.parameters(symbol)? };
        Some(pack::RumorKind { parameters, tags: tags?, wording: wording? })
    }

    pub(super) fn trigger(&mut self, item: &Item<'_>, trigger: &Trigger) -> Option<pack::Trigger> {
        let occasion = self.occasion(&trigger.occasion);
        if occasion.is_none()
            && matches!(trigger.occasion, Occasion::Event(_) | Occasion::Rumor(..))
        {
            return None;
        }
        self.context.sees |= Sees::CHANCE;
        let (search, body) = (self.search(&trigger.search), self.effects(&trigger.effects));
        let (occasion, mut search) = (occasion?, search?);
        if self.context.culture.is_some() {
            let subject = self.subject(item, occasion)?;
            search.when = self.within_culture(subject, search.when);
        }
        Some(pack::Trigger { occasion, search, body: body? })
    }

    /// Also brings into scope what the occasion tells.
    fn occasion(&mut self, occasion: &Occasion) -> Option<pack::Occasion> {
        Some(match occasion {
            Occasion::Exchange => {
                self.context.sees = Sees::EFFECTS | Sees::OUTCOME;
                pack::Occasion::Exchange
            }
            Occasion::Every { period, at } => {
                let (period_ms, at_ms) = (self.period(period), optional(at, |at| self.time(at)));
                if let Some(at) =
                    at.as_ref().filter(|_| period_ms.is_some() && at_ms.flatten() >= period_ms)
                {
                    let message = "this point lies outside the period";
                    return self.refuse(
                        at.extent,
                        "out-of-range",
                        message,
                        "the very start is `at 0s`",
                    );
                }
                pack::Occasion::Every { period_ms: period_ms?, at_ms: at_ms? }
            }
            Occasion::Calendar(period) => {
                pack::Occasion::Calendar { period_ms: self.period(period)? }
            }
            Occasion::Event(event) => {
                pack::Occasion::Event(self.with_arguments(event, Space::Event)?)
            }
            Occasion::Rumor(reaction, kind) => {
                self.context.sees = Sees::TELLING | Sees::RUMOR;
                let kind = if kind.is("rumor") {
                    None
                } else {
                    Some(self.with_arguments(kind, Space::Rumor)?)
                };
                pack::Occasion::Rumor { reaction: *reaction, kind }
            }
        })
    }

    fn with_arguments(&mut self, name: &Name, space: Space) -> Option<pack::NameId> {
        let symbol = self.resolve_in(name, space)?;
        self.bind_slots(symbol);
        Some(self.name_id(symbol))
    }

    /// Whose culture decides whether a culture's trigger runs.
    fn subject(&mut self, item: &Item<'_>, occasion: pack::Occasion) -> Option<Role> {
        let first = self.context.locals.iter().position(|local| local.ty == Some(Type::Character));
        match (occasion, first) {
            (pack::Occasion::Exchange, _) => Some(Role::Initiator),
            (pack::Occasion::Rumor { .. }, _) => Some(Role::Me),
            (_, Some(first)) => Some(Role::Local(first as u8)),
            (_, None) => {
                let message = "this trigger names nobody who could be of the culture";
                let help = "give it a role with `for each`, or move it out of the culture";
                self.refuse(item.extent(self.file().source.text()), "misplaced", message, help)
            }
        }
    }
}
