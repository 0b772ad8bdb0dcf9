//! Reports the faults of the code being compiled.

use super::Compiler;
use crate::suggest::{listed, nearest};
use crate::syntax::SyntaxError;
use crate::{Diagnostic, Extent, Place};

impl Compiler<'_> {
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
}
