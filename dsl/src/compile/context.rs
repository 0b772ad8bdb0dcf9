//! What the code being compiled can see.

use cif_engine::pack::{MAX_LOCALS, Reads};
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::Extent;
use crate::symbols::{Meaning, Occurrence, Referent, SymbolId, Ty};
use crate::syntax::{File, Word};

/// Words that cannot name a rule, a fact of a pair, a role or anyone in a scene. Facts that are
/// read after a dot, and the values of lists, need avoid only the first eleven.
pub const RESERVED: [&str; 27] = [
    "and",
    "or",
    "not",
    "if",
    "is",
    "then",
    "else",
    "when",
    "for",
    "was",
    "times",
    "believed",
    "true",
    "false",
    "nobody",
    "nowhere",
    "player",
    "here",
    "me",
    "you",
    "initiator",
    "receiver",
    "this",
    "intent",
    "outcome",
    "about",
    "rumor",
];

bitflags::bitflags! {
    /// What a situation tells its rules.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Sees: u8 {
        const ME = 1;
        const YOU = 1 << 1;
        /// `initiator`, `receiver`, `this`, `intent` and `about`.
        const EXCHANGE = 1 << 2;
        const OUTCOME = 1 << 3;
        const RUMOR = 1 << 4;
        const SCORE = 1 << 5;
        /// `hearer` and `teller`.
        const TELLING = 1 << 6;
        const CHANCE = 1 << 7;

        const PAIR = Self::ME.bits() | Self::YOU.bits();
        const SCORING = Self::PAIR.bits() | Self::EXCHANGE.bits() | Self::RUMOR.bits();
        const RULE = Self::SCORING.bits() | Self::OUTCOME.bits();
        const EFFECTS = Self::EXCHANGE.bits() | Self::RUMOR.bits() | Self::CHANCE.bits();
    }
}

impl From<Reads> for Sees {
    fn from(reads: Reads) -> Self {
        match reads {
            Reads::Nothing => Self::empty(),
            Reads::Me | Reads::Numbers(_) => Self::ME,
            Reads::Exchange => Self::RULE | Self::SCORE,
            Reads::Rumor => Self::PAIR | Self::RUMOR,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Local {
    pub name: String,
    pub ty: Option<Ty>,
    pub referent: Option<Referent>,
    /// Brought in by a quantifier, so that `other` leaves it out.
    pub is_role: bool,
}

#[derive(Default)]
pub(super) struct Context {
    pub file: usize,
    pub item: usize,
    pub sees: Sees,
    pub locals: Vec<Local>,
    /// What an interaction calls its third party.
    pub about: Option<(String, SymbolId)>,
    pub culture: Option<SymbolId>,
    pub anchor: u64,
    /// In a scene: its characters and places, and the place that `here` is.
    pub ids: FxHashMap<String, (Ty, Referent)>,
    pub place: Option<String>,
    /// In a test: the values that it keeps from step to step.
    pub kept: FxHashMap<String, (Option<super::expression::Value>, Option<Referent>)>,
}

/// Gathers results after all have been tried, so that each reports its own faults.
pub(super) fn every<T>(results: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    let results = results.into_iter();
    let mut values = Vec::with_capacity(results.size_hint().0);
    let mut is_sound = true;
    for result in results {
        is_sound &= result.is_some();
        values.extend(result);
    }
    is_sound.then_some(values)
}

/// Lowers a part that may be left out; `None` is still a fault.
pub(super) fn optional<T, U>(
    part: &Option<T>,
    lower: impl FnOnce(&T) -> Option<U>,
) -> Option<Option<U>> {
    part.as_ref().map_or(Some(None), |part| lower(part).map(Some))
}

impl<'a> Compiler<'a> {
    pub(super) fn file(&self) -> &'a File {
        self.translated.unwrap_or_else(|| &self.files[self.context.file])
    }

    pub(super) fn note(&mut self, extent: Extent, referent: Referent, is_declaration: bool) {
        let file = self.context.file;
        self.occurrences.push(Occurrence { file, extent, referent, is_declaration });
    }

    pub(super) fn unreserved(&mut self, text: &str, extent: Extent) -> Option<()> {
        if !RESERVED.contains(&text) {
            return Some(());
        }
        let message = format!("`{text}` has a meaning of its own in the language");
        self.refuse(extent, "reserved-word", message, "choose another name")
    }

    /// Brings a name into scope, even if it is refused, and gives its number.
    pub(super) fn bind(&mut self, name: &Word, ty: Option<Ty>, is_role: bool) -> Option<u8> {
        let (Word { text, extent }, number) = (name, self.context.locals.len());
        let is_taken =
            self.context.locals.iter().take(MAX_LOCALS.into()).any(|local| local.name == *text)
                || self.context.about.as_ref().is_some_and(|(about, _)| about == text);
        let referent = Referent::Local(*extent);
        self.note(*extent, referent, true);
        self.local_types.extend(ty.map(|ty| ((self.context.file, *extent), ty)));
        self.context.locals.push(Local {
            name: text.clone(),
            ty,
            referent: Some(referent),
            is_role,
        });
        self.unreserved(text, *extent)?;
        if is_taken {
            let message = format!("`{text}` already names something here");
            return self.refuse(*extent, "duplicate-name", message, "choose another name");
        }
        if number == usize::from(MAX_LOCALS) {
            let message = format!("a rule can have at most {MAX_LOCALS} roles and named values");
            return self.refuse(*extent, "too-many-roles", message, "split it into several rules");
        }
        u8::try_from(number).ok().filter(|&number| number < MAX_LOCALS)
    }

    /// Brings the arguments of an event or a rumor, or the rolls of an interaction, into scope.
    pub(super) fn bind_slots(&mut self, owner: SymbolId) {
        if let Meaning::Parameters(slots) | Meaning::Interaction { rolls: slots, .. } =
            &self.symbols[owner].meaning
        {
            let locals = slots.iter().cloned().enumerate().map(|(index, (name, ty))| Local {
                name,
                ty,
                referent: Some(Referent::Slot(owner, index)),
                is_role: false,
            });
            self.context.locals.extend(locals);
        }
    }

    /// Runs `lower`, and then forgets what it brought into scope.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, sees) = (self.context.locals.len(), self.context.sees);
        let result = stacker::maybe_grow(super::RED_ZONE, super::STACK, || lower(self));
        self.context.locals.truncate(locals);
        self.context.sees = sees;
        result
    }

    pub(super) fn seeing<T>(&mut self, sees: Sees, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            this.context.sees = sees;
            lower(this)
        })
    }
}
