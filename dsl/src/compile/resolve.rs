//! Finds the symbol that a name stands for, or says why there is none.

use cif_engine::pack::Space;

use super::Compiler;
use crate::Diagnostic;
use crate::suggest::{listed, nearest};
use crate::symbols::{Meaning, Referent, Symbol, SymbolId};
use crate::syntax::Name;

/// Past this many findings, near names are no longer sought.
const MAX_SUGGESTIONS: usize = 200;

impl Compiler<'_> {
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
        let in_pack =
            |symbol: &Symbol| name.pack.as_ref().is_none_or(|pack| *pack == symbol.qualifier());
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
                let packs = found.iter().map(|&id| self.symbols[id].qualifier());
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
