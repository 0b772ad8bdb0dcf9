//! What the code being compiled can see, and how its faults are reported.

use cif_engine::pack::{MAX_LOCALS, Reads, Space};
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::suggest::{listed, nearest};
use crate::symbols::{Meaning, Occurrence, Referent, Symbol, SymbolId, Ty};
use crate::syntax::{File, Name, SyntaxError, Word};
use crate::{Diagnostic, Extent, Place};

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

/// Past this many findings, near names are no longer sought.
const MAX_SUGGESTIONS: usize = 200;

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

    pub(super) fn place(&self, extent: Extent) -> Place {
        Place { file: self.file().source.clone(), extent }
    }

    /// Some code as a message quotes it.
    pub(super) fn quote(&self, extent: Extent) -> String {
        let text = &self.file().source.text()[extent.range()];
        let shown = &text[..text.floor_char_boundary(60)];
        let shown = shown.lines().next().unwrap_or_default();
        format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
    }

    /// Reports an error. Its `None` then passes up in silence.
    pub(super) fn report<T>(&mut self, extent: Extent, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error.at(&self.file().source, extent));
        None
    }

    pub(super) fn refuse<T>(
        &mut self,
        extent: Extent,
        code: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(extent, Diagnostic::error(code, message).help(help))
    }

    pub(super) fn well_formed<T>(&mut self, result: Result<T, SyntaxError>) -> Option<T> {
        let source = &self.file().source;
        result.map_err(|error| self.diagnostics.push(Diagnostic::from_syntax(error, source))).ok()
    }

    /// Which of a fixed set of words this is. `what` names the set: "a tone".
    pub(super) fn one_of<T: Copy>(
        &mut self,
        (text, extent): (&str, Extent),
        what: &str,
        choices: impl IntoIterator<Item = (impl ToString, T)>,
    ) -> Option<T> {
        let choices: Vec<_> =
            choices.into_iter().map(|(word, it)| (word.to_string(), it)).collect();
        if let Some((_, choice)) = choices.iter().find(|(word, _)| word == text) {
            return Some(*choice);
        }
        let words = || choices.iter().map(|(word, _)| word.as_str());
        let error = Diagnostic::error("unknown-word", format!("`{text}` is not {what}"));
        let error = error.help(format!("write {}", listed(words(), "or")));
        self.report(extent, error.suggest(nearest(text, words())))
    }

    /// Sets a part that may be given only once.
    pub(super) fn once<T>(&mut self, slot: &mut Option<T>, value: T, extent: Extent) -> Option<()> {
        if slot.replace(value).is_none() {
            return Some(());
        }
        let message = format!("{} is given a second time", self.quote(extent));
        self.refuse(extent, "repeated-part", message, "keep one of them")
    }

    pub(super) fn note(&mut self, extent: Extent, referent: Referent, is_declaration: bool) {
        let file = self.context.file;
        self.occurrences.push(Occurrence { file, extent, referent, is_declaration });
    }

    /// Whether any symbol that passes the test has this name.
    pub(super) fn knows(&self, name: &Name, fits: impl Fn(&Symbol) -> bool) -> bool {
        self.symbols.called(&name.text).any(|id| fits(&self.symbols[id]))
    }

    /// The symbol that a name stands for among those that pass the test.
    pub(super) fn resolve(
        &mut self,
        name: &Name,
        what: &str,
        fits: impl Fn(&Symbol) -> bool,
    ) -> Option<SymbolId> {
        let in_pack = |symbol: &Symbol| {
            name.pack.as_ref().is_none_or(|pack| *pack == symbol.name.pack.replace('-', "_"))
        };
        let called = self.symbols.called(&name.text);
        let mut found: Vec<_> =
            called.filter(|&id| fits(&self.symbols[id]) && in_pack(&self.symbols[id])).collect();
        if found.len() > 1 {
            found.retain(|&id| !self.symbols[id].is_builtin());
        }
        match found[..] {
            [] => self.unknown(name, what, &fits, &[]),
            [id] => {
                self.note(name.extent, Referent::Symbol(id), false);
                Some(id).filter(|&id| self.symbols[id].meaning != Meaning::Faulty)
            }
            _ => {
                let packs = found.iter().map(|&id| self.symbols[id].name.pack.replace('-', "_"));
                let choices = listed(packs.map(|pack| format!("{pack}::{}", name.text)), "or");
                let message = format!("more than one pack declares `{}`", name.text);
                self.refuse(name.extent, "ambiguous-name", message, format!("write {choices}"))
            }
        }
    }

    pub(super) fn resolve_in(&mut self, name: &Name, space: Space) -> Option<SymbolId> {
        self.resolve(name, &space.to_string(), |symbol| symbol.name.space == space)
    }

    pub(super) fn seeks_near_names(&self) -> bool {
        self.diagnostics.len() < MAX_SUGGESTIONS
    }

    /// Reports a name that stands for nothing here. `words` are further names to suggest.
    pub(super) fn unknown<T>(
        &mut self,
        name: &Name,
        what: &str,
        fits: &dyn Fn(&Symbol) -> bool,
        words: &[&str],
    ) -> Option<T> {
        let text = &name.text;
        if self.unreadable.contains(text) {
            return None;
        }
        let pack = name.pack.as_ref().map(|pack| format!("{pack}::")).unwrap_or_default();
        let mut error = Diagnostic::error("unknown-name", format!("unknown {what} `{pack}{text}`"));
        let namesakes = self.symbols.called(text).map(|id| &self.symbols[id]);
        if let Some(symbol) = namesakes.min_by_key(|symbol| (!fits(symbol), symbol.name.space)) {
            error = error.help(how_to_read(symbol, fits(symbol)));
        } else if self.seeks_near_names() {
            let fitting =
                self.symbols.iter().map(|(_, symbol)| symbol).filter(|symbol| fits(symbol));
            let names = fitting.map(|symbol| symbol.name.short()).chain(words.iter().copied());
            error = error.help("check the spelling, or declare it").suggest(nearest(text, names));
        }
        self.report(name.extent, error)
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

/// Advice for a name that exists, but was not found where it stands.
fn how_to_read(symbol: &Symbol, is_of_another_pack: bool) -> String {
    let (text, kind) = (symbol.name.short(), symbol.describe());
    match symbol.name.space {
        _ if is_of_another_pack => format!("`{text}` belongs to the pack `{}`", symbol.name.pack),
        Space::Own => format!("`{text}` is {kind} of one character, as in `me.{text}`"),
        Space::Pair => {
            format!("`{text}` is {kind} between two characters, as in `{text}(me, you)`")
        }
        Space::Local => format!("`{text}` is {kind} of a place, as in `here.{text}`"),
        Space::EnumValue => {
            let list = symbol.name.text.split('.').next().unwrap_or_default();
            format!("`{text}` is a value of `{list}`")
        }
        _ => format!("`{text}` is {kind}"),
    }
}
