//! Gettext's PO format.
//!
//! It is read here because an update must keep every line that a translator wrote, and a fault
//! inside a text needs its column. No crate gives columns, and each that can write loses something:
//! `polib` obsolete entries, `rspolib` their `#~|` lines, and `ferrocat-po` every `#|` line.

mod read;

use std::fmt::{self, Display};

use crate::Extent;

const FUZZY: &str = "fuzzy";
/// The letter after a backslash, and what it stands for.
const ESCAPES: [(char, char); 9] = [
    ('"', '"'),
    ('\\', '\\'),
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('a', '\u{7}'),
    ('b', '\u{8}'),
    ('v', '\u{B}'),
    ('f', '\u{C}'),
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Catalog {
    pub header: Option<Entry>,
    pub entries: Vec<Entry>,
    /// The comments after the last entry.
    pub tail: Comments,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Entry {
    pub comments: Comments,
    pub context: Option<String>,
    pub source: String,
    pub translation: String,
    pub is_obsolete: bool,
    /// Of its `msgid` keyword.
    pub extent: Extent,
    /// For each run of plain text and each escape: where it starts in `translation`, and where it
    /// stands in the file.
    pub runs: Vec<(usize, Extent)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Comments {
    /// The translator's, with all that follows `#`.
    pub remarks: Vec<String>,
    /// `#.`
    pub notes: Vec<String>,
    /// `#:`
    pub references: Vec<String>,
    /// `#,`
    pub flags: Vec<String>,
    /// `#|`: the source that a fuzzy translation was made for, still in PO syntax.
    pub previous: Vec<String>,
}

impl Entry {
    pub fn context(&self) -> &str {
        self.context.as_deref().unwrap_or_default()
    }

    pub fn is_fuzzy(&self) -> bool {
        self.comments.flags.iter().any(|flag| flag == FUZZY)
    }

    /// Whether a game gets its translation.
    pub fn is_in_use(&self) -> bool {
        !self.translation.is_empty() && !self.is_fuzzy() && !self.is_obsolete
    }

    /// Asks for a review, and keeps the source that was translated for the reviewer to compare.
    pub fn mark_fuzzy(&mut self) {
        if !self.is_fuzzy() {
            self.comments.flags.insert(0, FUZZY.into());
            self.comments.previous.clear();
        }
        if self.comments.previous.is_empty() {
            self.comments.previous = self.key_lines();
        }
    }

    /// Where a part of the translation stands in `file`.
    pub fn locate(&self, part: Extent, file: &str) -> Extent {
        let in_file = |offset: usize, runs_before: usize| {
            let Some(&(start, run)) = self.runs[..runs_before].last() else {
                return self.extent.start;
            };
            let is_past_escape = offset > start && file[run.range()].starts_with('\\');
            let length = if is_past_escape { run.range().len() } else { offset - start };
            file.floor_char_boundary(run.end.min(run.start + length))
        };
        let start = in_file(part.start, self.runs.partition_point(|run| run.0 <= part.start));
        let end = in_file(part.end, self.runs.partition_point(|run| run.0 < part.end));
        Extent { start, end: end.max(start) }
    }

    fn key_lines(&self) -> Vec<String> {
        let context = self.context.iter().flat_map(|context| field("msgctxt", context));
        context.chain(field("msgid", &self.source)).collect()
    }
}

/// A text as it stands between a PO file's quotes.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match ESCAPES.iter().find(|(_, meant)| *meant == character) {
            Some(&(letter, _)) => escaped.extend(['\\', letter]),
            None => escaped.push(character),
        }
    }
    escaped
}

/// Texts are broken only after their own line breaks, so that a small edit is a small diff.
fn field(keyword: &str, text: &str) -> Vec<String> {
    let quoted = |text: &str| format!("\"{}\"", escape(text));
    match text.split_inclusive('\n').collect::<Vec<_>>() {
        lines if lines.len() < 2 => vec![format!("{keyword} {}", quoted(text))],
        lines => {
            [format!("{keyword} \"\"")].into_iter().chain(lines.into_iter().map(quoted)).collect()
        }
    }
}

impl Comments {
    fn write(&self, f: &mut fmt::Formatter<'_>, previous_mark: &str) -> fmt::Result {
        self.remarks.iter().try_for_each(|remark| writeln!(f, "#{remark}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "#. {note}"))?;
        for (mark, list, gap) in [("#:", &self.references, " "), ("#,", &self.flags, ", ")] {
            if !list.is_empty() {
                writeln!(f, "{mark} {}", list.join(gap))?;
            }
        }
        self.previous.iter().try_for_each(|line| writeln!(f, "{previous_mark} {line}"))
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, previous_mark) = if self.is_obsolete { ("#~ ", "#~|") } else { ("", "#|") };
        self.comments.write(f, previous_mark)?;
        let mut lines = self.key_lines().into_iter().chain(field("msgstr", &self.translation));
        lines.try_for_each(|line| writeln!(f, "{mark}{line}"))
    }
}

impl Display for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.header.iter().chain(&self.entries).enumerate() {
            write!(f, "{}{entry}", if index == 0 { "" } else { "\n" })?;
        }
        self.tail.write(f, "#|")
    }
}
