//! Why a command stops, and the exit status that says so.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use cif_dsl::{Diagnostic, Errors};

use crate::output::{remark, remark_on};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Wrong usage: status 2.
    Usage(String),
    /// Faulty data, or a file that cannot be read or written: status 1.
    Data(String),
    /// Faulty content: status 1.
    Content(Vec<Diagnostic>),
    /// Status 1, with the cause already printed.
    Reported,
    /// Whoever read the output has had enough: status 0.
    ClosedPipe,
}

impl Failure {
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::Data(format!("`{}`: {cause}", path.display()))
    }

    /// Prints the cause, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Usage(message) | Self::Data(message) => remark(format_args!("error: {message}")),
            Self::Content(diagnostics) => remark_on(diagnostics),
            Self::Reported | Self::ClosedPipe => {}
        }
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::Usage(_) => 2,
            _ => 1,
        })
    }
}

impl From<Errors> for Failure {
    fn from(Errors(diagnostics): Errors) -> Self {
        Self::Content(diagnostics)
    }
}

impl From<cif_engine::Error> for Failure {
    fn from(error: cif_engine::Error) -> Self {
        Self::Data(error.to_string())
    }
}

/// For writes to the standard output. An error about a file should name it: see [`Failure::file`].
impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Data(error.to_string()),
        }
    }
}
