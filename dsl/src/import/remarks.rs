//! Keeps account of all that does not arrive in the pack as it was written.

use cif_engine::Number;
use indexmap::IndexMap;

use super::json::{Flaw, Json, Object, Read};
use crate::{Diagnostic, Place, Severity};

/// Keys that Ensemble writes for its own bookkeeping.
const BOOKKEEPING: [&str; 4] = ["id", "origin", "fileName", "source_file"];

#[derive(Default)]
pub(super) struct Remarks {
    /// By file and message: the first place, and how many more there are.
    found: IndexMap<(String, String), (Place, usize)>,
}

impl Remarks {
    pub fn add(&mut self, at: Json<'_>, message: impl Into<String>) {
        self.record(at.flaw(message));
    }

    fn record(&mut self, Flaw { place, cause }: Flaw) {
        let key = (place.file.path.clone(), cause);
        self.found.entry(key).and_modify(|(_, more)| *more += 1).or_insert((place, 0));
    }

    pub fn or_left_out<T>(&mut self, read: Read<T>, what: impl FnOnce() -> String) -> Option<T> {
        let explain =
            |flaw: Flaw| Flaw { cause: format!("{} is left out: {}", what(), flaw.cause), ..flaw };
        read.map_err(|flaw| self.record(explain(flaw))).ok()
    }

    /// Names the keys that nothing has taken.
    pub fn unread(&mut self, object: Object<'_>, of: &str) {
        for (key, value) in object.rest().filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str())) {
            self.add(value, format!("the key `{key}` of {of} is left out"));
        }
    }

    /// The nearest number that the language has.
    pub fn number(&mut self, json: Json<'_>) -> Read<Number> {
        let written = json.number()?;
        let number = Number::from(written);
        if number.to_f64() != written {
            self.add(
                json,
                format!("{written} becomes {number}, the nearest number that a pack has"),
            );
        }
        Ok(number)
    }

    /// In the order of the files.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|(a, _), (here, _), (b, _), (there, _)| {
            (a, here.extent).cmp(&(b, there.extent))
        });
        let remark = |((_, message), (place, more)): ((_, String), (Place, usize))| {
            let message = if more == 0 { message } else { format!("{message} (and {more} more)") };
            Diagnostic::new(Severity::Warning, "import", message).at(&place.file, place.extent)
        };
        self.found.into_iter().map(remark).collect()
    }
}
