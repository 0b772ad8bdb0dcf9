//! Reads a PO file, and passes over nothing in silence.

use std::sync::Arc;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;

use self::grammar::{Grammar, Rule};
use super::{Catalog, ESCAPES, Entry};
use crate::syntax::{SyntaxError, invisible};
use crate::{Diagnostic, Extent, Place, SourceFile};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "translate/po/po.pest"]
    pub struct Grammar;
}

const SHAPE: &str = "an entry has a `msgctxt`, a `msgid` and a `msgstr`, in this order";
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '«', '»', '‘', '’'];

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    entry: Entry,
    /// The entry's latest keyword, and where it stands.
    field: Option<(Rule, Extent)>,
    /// Where the line being read starts in the file.
    offset: usize,
}

impl Catalog {
    /// After a fault, reading goes on at the next empty line.
    pub fn read(file: &Arc<SourceFile>) -> Result<Self, Vec<Diagnostic>> {
        let (mut reader, mut faults, mut is_lost) = (Reader::default(), Vec::new(), false);
        for line in file.text().split('\n') {
            is_lost &= !line.trim().is_empty();
            if !is_lost && let Err(fault) = reader.line(line) {
                faults.push(fault);
                (reader.entry, reader.field, is_lost) = (Entry::default(), None, true);
            }
            reader.offset += line.len() + 1;
        }
        reader.finish_entry();
        faults.extend(reader.field.map(|(_, extent)| unfinished(extent)));
        let faults = faults.into_iter().map(|fault| Diagnostic::from_syntax(fault, file));
        let errors: Vec<_> = faults.chain(repeats(&reader.entries, file)).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        let Reader { mut entries, entry, .. } = reader;
        let is_header = |it: &Entry| it.context.is_none() && it.source.is_empty();
        let header = entries.iter().position(is_header).map(|index| entries.remove(index));
        Ok(Self { header, entries, tail: entry.comments })
    }
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), SyntaxError> {
        let tokens = Grammar::parse(Rule::line, line).map_err(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            explain(line, at, self.offset)
        })?;
        let mut is_obsolete = false;
        for token in tokens {
            match token.as_rule() {
                Rule::obsolete => is_obsolete = true,
                Rule::context | Rule::source | Rule::translation | Rule::plural => {
                    self.keyword(token.as_rule(), self.extent(&token), is_obsolete)?;
                }
                Rule::text => self.text(token, is_obsolete)?,
                Rule::EOI => {}
                _ => self.comment(token),
            }
        }
        Ok(())
    }

    fn extent(&self, token: &Pair<'_, Rule>) -> Extent {
        Extent::of(self.offset + token.as_span().start(), token.as_str().trim_end())
    }

    fn finish_entry(&mut self) {
        if self.field.take_if(|(field, _)| *field == Rule::translation).is_some() {
            self.entries.push(std::mem::take(&mut self.entry));
        }
    }

    fn comment(&mut self, token: Pair<'_, Rule>) {
        self.finish_entry();
        let (comments, text) = (&mut self.entry.comments, token.as_str());
        match token.as_rule() {
            Rule::remark => comments.remarks.push(text.into()),
            Rule::note => comments.notes.push(text.trim().into()),
            Rule::references => comments.references.push(text.trim().into()),
            Rule::flags => {
                let flags = text.split(',').map(str::trim).filter(|flag| !flag.is_empty());
                comments.flags.extend(flags.map(String::from));
            }
            _ => comments.previous.push(token.into_inner().as_str().trim().into()),
        }
    }

    fn keyword(
        &mut self,
        rule: Rule,
        extent: Extent,
        is_obsolete: bool,
    ) -> Result<(), SyntaxError> {
        self.finish_entry();
        match (self.field, rule) {
            (_, Rule::plural) => {
                let help =
                    "keep one `msgstr`, and write `{count: one = coin | other = coins}` in it";
                return Err(SyntaxError::new(extent, "plural forms belong inside the text", help));
            }
            (None, Rule::context | Rule::source) => self.entry.is_obsolete = is_obsolete,
            (Some((Rule::context, _)), Rule::source)
            | (Some((Rule::source, _)), Rule::translation) => {}
            (_, Rule::translation) => {
                return Err(SyntaxError::new(extent, "this `msgstr` follows no `msgid`", SHAPE));
            }
            (field, _) => return Err(unfinished(field.map_or(extent, |(_, extent)| extent))),
        }
        if rule == Rule::source {
            self.entry.extent = extent;
        }
        self.field = Some((rule, extent));
        self.check_mark(extent, is_obsolete)
    }

    fn check_mark(&self, extent: Extent, is_obsolete: bool) -> Result<(), SyntaxError> {
        if self.entry.is_obsolete == is_obsolete {
            return Ok(());
        }
        let help = "put `#~` before all of its lines, or before none";
        Err(SyntaxError::new(extent, "only a part of this entry is marked obsolete", help))
    }

    fn text(&mut self, token: Pair<'_, Rule>, is_obsolete: bool) -> Result<(), SyntaxError> {
        let (extent, has_curly_quote) =
            (self.extent(&token), token.as_str().contains(CURLY_QUOTES));
        let Some((field, _)) = self.field else {
            return Err(SyntaxError::new(extent, "this text follows no keyword", SHAPE));
        };
        self.check_mark(extent, is_obsolete)?;
        for run in token.into_inner() {
            let extent = Extent::of(self.offset + run.as_span().start(), run.as_str());
            let Entry { context, source, translation, runs, .. } = &mut self.entry;
            let text = match field {
                Rule::context => context.get_or_insert_default(),
                Rule::source => source,
                _ => translation,
            };
            let start = text.len();
            match run.as_rule() {
                Rule::plain => text.push_str(run.as_str()),
                Rule::escape => text.push(unescape(run.as_str(), extent)?),
                _ => return Ok(()),
            }
            runs.extend((field == Rule::translation).then_some((start, extent)));
        }
        let help = match has_curly_quote {
            true => "a curly quote does not close it: end it with a straight `\"`",
            false => "end it with `\"` on the same line; it may go on in new quotes on the next",
        };
        Err(SyntaxError::new(extent, "this text is never closed", help))
    }
}

fn unfinished(extent: Extent) -> SyntaxError {
    SyntaxError::new(extent, "this entry has no `msgstr`", SHAPE)
}

fn unescape(written: &str, extent: Extent) -> Result<char, SyntaxError> {
    let known = ESCAPES.iter().find(|&&(letter, _)| written[1..].starts_with(letter));
    known.map(|&(_, meant)| meant).ok_or_else(|| {
        let help = "a PO file doubles the backslashes of a line: `\\\\{` is a plain brace";
        SyntaxError::new(extent, format!("`{written}` is no escape of a PO file"), help)
    })
}

/// Says why `line`, which starts at `offset` in its file, cannot be read from `at` on.
fn explain(line: &str, at: usize, offset: usize) -> SyntaxError {
    let (before, rest) = line.split_at(at);
    let first = &rest[..rest.ceil_char_boundary(1)];
    let extent = Extent::of(offset + at, first);
    let quote =
        before.trim_end().strip_suffix('"').map(|text| Extent::of(offset + text.len(), "\""));
    if let Some(message) = invisible(first) {
        SyntaxError::instead(extent, message, "")
    } else if let Some(quote) = quote {
        SyntaxError::instead(quote, "this quote ends the text, and more follows it", "\\\"")
    } else if rest.starts_with(CURLY_QUOTES) {
        SyntaxError::instead(extent, "text needs straight quotes, and this one is curly", "\"")
    } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) {
        SyntaxError::new(extent, "a merge conflict is left here", "keep one of its sides")
    } else if before.trim().is_empty() {
        let message = "a line of a PO file starts with `msgctxt`, `msgid`, `msgstr`, `\"` or `#`";
        SyntaxError::new(extent, message, "save it as plain text, with each text in quotes")
    } else {
        SyntaxError::new(extent, "expected a text in double quotes", "write `msgstr \"text\"`")
    }
}

/// As in gettext, an obsolete entry counts too.
fn repeats(entries: &[Entry], file: &Arc<SourceFile>) -> Vec<Diagnostic> {
    let mut seen = FxHashMap::default();
    let repeat = |entry: &Entry, extent| {
        Diagnostic::error("duplicate-entry", "this entry is in the file twice")
            .at(file, entry.extent)
            .help("keep one of them")
            .see(Some(Place { file: file.clone(), extent }), "the other is here")
    };
    let repeated = entries.iter().filter_map(|entry| {
        seen.insert((&entry.context, &entry.source), entry.extent).map(|other| repeat(entry, other))
    });
    repeated.collect()
}
