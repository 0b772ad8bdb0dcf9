//! A diagnostic as miette draws it.

use std::borrow::Cow;
use std::fmt::Display;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::{Diagnostic, Place, Severity};

/// How many bytes of a long line are shown on each side of a fault, and of the fault itself.
const WIDTH: usize = 160;

/// Authored text with each character that a terminal would obey replaced by one that it shows.
/// Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(obeyed) { text.replace(obeyed, "\u{FFFD}").into() } else { text.into() }
}

/// Safe to print on a terminal, whatever the source holds.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Report {
    severity: Severity,
    code: Option<&'static str>,
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
    related: Vec<Report>,
}

impl Diagnostic {
    pub fn report(&self) -> Report {
        let related = self.related.iter().map(|(place, remark)| Report {
            severity: Severity::Note,
            code: None,
            message: printable(remark).into(),
            help: None,
            excerpt: Some(Excerpt::of(place)),
            related: Vec::new(),
        });
        Report {
            severity: self.severity,
            code: Some(self.code),
            message: printable(&self.message).into(),
            help: self.help.as_deref().map(|help| printable(help).into()),
            excerpt: self.place.as_ref().map(Excerpt::of),
            related: related.collect(),
        }
    }
}

impl miette::Diagnostic for Report {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code?))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Note => miette::Severity::Advice,
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_primary_with_span(None, self.excerpt.as_ref()?.fault);
        Some(Box::new(std::iter::once(label)))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|report| report as &dyn miette::Diagnostic)))
    }
}

/// The line on which a fault starts, cut short if it is long.
#[derive(Debug)]
struct Excerpt {
    path: String,
    position: (usize, usize),
    text: String,
    fault: SourceSpan,
}

impl Excerpt {
    fn of(Place { file, extent }: &Place) -> Self {
        let (text, position) = (file.text(), file.position(extent.start));
        let line = file.line(position.0);
        let clip = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
        let (start, end) = (clip(extent.start), clip(extent.end.min(extent.start + WIDTH)));
        let before = printable(&text[clip(start.saturating_sub(WIDTH))..start]);
        let (fault, after) = (printable(&text[start..end]), &text[end..clip(end + WIDTH)]);
        Self {
            path: printable(&file.shown_path).into(),
            position,
            text: format!("{before}{fault}{}\n", printable(after)),
            fault: (before.len(), fault.len()).into(),
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let ((line, column), text) = (self.position, self.text.as_bytes());
        let (path, span) = (self.path.clone(), (0, text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(path, text, span, line - 1, column - 1, 1)))
    }
}
