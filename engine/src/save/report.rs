//! What changed content did to a world.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::pack::Name;

/// Everything that a load or a reload changed. It prints as one line for each note.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct LoadReport {
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Note {
    pub kind: NoteKind,
    /// What the name is: `fact`, `value`, `interaction`, `place` and so on.
    pub what: String,
    /// `PACK::NAME`, or the id of a place.
    pub name: String,
    /// How many values, memories, rumors, exchanges, tests or characters it concerns.
    pub count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    /// It is gone, or no longer of the same type. Its data is kept out of the rules' sight.
    Orphaned,
    /// Orphaned data is in force again.
    Returned,
    /// Values lay outside the fact's new range.
    Clamped,
    /// A new fact, or a new default for a fact of pairs or one with a lifetime. Its count is 0.
    Defaulted,
    /// A fact was rolled for those who had no value of it.
    Rolled,
    /// Look-backs on this fact see nothing before the load.
    LookBackStarted,
    /// Exchanges of this interaction could not go on.
    BrokenOff,
    /// The new rules cannot afford this place's cast, and its latest arrivals are in no place.
    TurnedOut,
}

impl LoadReport {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().map(Note::to_string).collect::<Vec<_>>().join("\n").fmt(f)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, what, name, count } = self;
        let (heading, fate) = match kind {
            NoteKind::Orphaned => ("orphaned", "kept for its return"),
            NoteKind::Returned => ("returned", "in force again"),
            NoteKind::Clamped => ("clamped", "brought into its new range"),
            NoteKind::Defaulted => ("defaulted", "what is not set has its new default"),
            NoteKind::Rolled => ("rolled", "given a value"),
            NoteKind::LookBackStarted => ("new look-back", "with no past before now"),
            NoteKind::BrokenOff => ("broken off", "under way"),
            NoteKind::TurnedOut => ("turned out", "more than the new rules can afford there"),
        };
        write!(f, "{heading}: the {what} `{}`; ", name.escape_debug())?;
        if *count > 0 {
            write!(f, "{count} ")?;
        }
        f.write_str(fate)
    }
}

/// A report being gathered.
#[derive(Default)]
pub(super) struct Tally(BTreeMap<(NoteKind, String, String), usize>);

impl Tally {
    pub fn add(&mut self, kind: NoteKind, name: &Name, count: usize) {
        let name_in_full = format!("{}::{}", name.pack, name.text);
        *self.0.entry((kind, name_in_full, name.space.to_string())).or_default() += count;
    }

    pub fn add_place(&mut self, kind: NoteKind, key: &str, count: usize) {
        self.0.insert((kind, key.into(), "place".into()), count);
    }

    pub fn into_report(self) -> LoadReport {
        let notes =
            self.0.into_iter().map(|((kind, name, what), count)| Note { kind, what, name, count });
        LoadReport { notes: notes.collect() }
    }
}
