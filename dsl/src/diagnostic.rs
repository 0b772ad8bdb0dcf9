//! What checking finds, as data.

use std::sync::Arc;

use serde::Serialize;

use crate::syntax::SyntaxError;
use crate::{Extent, SourceFile};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing, and no fault.
    Note,
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub extent: Extent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable, for scripts and for allowing a lint.
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Place>,
    /// The text that mends the fault, if put at its place.
    pub replacement: Option<String>,
    /// Other places that bear on it, each with what it shows.
    pub related: Vec<(Place, String)>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        let (message, related) = (message.into(), Vec::new());
        Self { severity, code, message, help: None, place: None, replacement: None, related }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn from_syntax(error: SyntaxError, file: &Arc<SourceFile>) -> Self {
        let SyntaxError { code, extent, message, help, replacement } = error;
        Self { replacement, ..Self::error(code, message).at(file, extent).help(help) }
    }

    pub fn at(self, file: &Arc<SourceFile>, extent: Extent) -> Self {
        Self { place: Some(Place { file: file.clone(), extent }), ..self }
    }

    /// An empty help is none.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()).filter(|help| !help.is_empty()), ..self }
    }

    pub fn replace_with(self, replacement: impl Into<String>) -> Self {
        Self { replacement: Some(replacement.into()), ..self }
    }

    /// Offers a near name, if there is one, as the help and as the replacement.
    pub fn suggest(self, meant: Option<&str>) -> Self {
        match meant {
            Some(meant) => self.help(format!("did you mean `{meant}`?")).replace_with(meant),
            None => self,
        }
    }

    pub fn see(mut self, place: Option<Place>, remark: impl Into<String>) -> Self {
        self.related.extend(place.map(|place| (place, remark.into())));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// One object with `severity`, `code`, `message`, `help`, `file`, `line` and `column`, and
    /// with `end_line`, `end_column` and `replacement` for tools that mend it.
    pub fn to_json(&self) -> serde_json::Value {
        let place = self.place.as_ref();
        let (line, column) = place.map(|place| place.file.position(place.extent.start)).unzip();
        let (end_line, end_column) =
            place.map(|place| place.file.position(place.extent.end)).unzip();
        serde_json::json!({
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "help": self.help,
            "file": place.map(|place| &place.file.shown_path),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "replacement": self.replacement,
        })
    }
}

impl std::fmt::Display for Diagnostic {
    /// On one line, as compilers write it: `file:line:column: message (help)`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(Place { file, extent }) = &self.place {
            let (line, column) = file.position(extent.start);
            write!(f, "{}:{line}:{column}: ", file.shown_path)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Why packs did not compile: every error that was found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Errors(pub Vec<Diagnostic>);
