//! Translations: the gettext PO files in a pack's `lang` folder.

mod edits;
mod files;
mod findings;
mod likeness;
mod messages;
mod pairing;
mod plurals;
mod po;
mod update;

use std::fmt;

pub(crate) use self::files::{LanguageFile, read_all};
pub use self::files::{languages, parse_language};
pub(crate) use self::findings::{review_entry, review_file};
pub(crate) use self::messages::{Original, messages};
pub(crate) use self::pairing::pair;
pub(crate) use self::plurals::Plurals;
pub(crate) use self::po::{Entry, escape};
pub use self::update::{Update, update};

/// How much of a language is done. Lines that share an entry count once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Coverage {
    pub lines: usize,
    pub translated: usize,
    /// Translated, but not in use until someone reviews them.
    pub fuzzy: usize,
}

impl Coverage {
    /// Takes each line's entry.
    fn of<'e>(entries: impl Iterator<Item = Option<&'e Entry>>) -> Self {
        let mut coverage = Self::default();
        for entry in entries {
            coverage.lines += 1;
            match entry.filter(|entry| !entry.translation.is_empty()) {
                Some(entry) if entry.is_fuzzy() => coverage.fuzzy += 1,
                Some(_) => coverage.translated += 1,
                None => {}
            }
        }
        coverage
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { lines, translated, fuzzy } = *self;
        let percent = (100 * translated).checked_div(lines).unwrap_or(100);
        write!(f, "{translated} of {lines} lines translated ({percent}%)")?;
        if fuzzy > 0 { write!(f, ", {fuzzy} fuzzy") } else { Ok(()) }
    }
}
