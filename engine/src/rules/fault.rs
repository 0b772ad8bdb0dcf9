//! What can be wrong with packs that only shows when they are linked.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Origin, PackInfo};
use crate::pack::Span;

/// Why some packs cannot run together.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
pub struct LinkError {
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Fault {
    pub code: &'static str,
    pub message: String,
    pub help: String,
    pub pack: String,
    /// Empty where the fault has no place in a file.
    pub file: String,
    pub span: Span,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, help, pack, file, span, .. } = self;
        if !file.is_empty() {
            write!(f, "{pack}/{file}:{}:{}: ", span.line, span.column)?;
        }
        write!(f, "{message}; {help}")
    }
}

/// A place in a pack's sources, as it is shown to people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub pack: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub(crate) fn new(packs: &[PackInfo], Origin { pack, span }: Origin) -> Self {
        let pack = packs.get(pack as usize);
        let file = pack.and_then(|pack| pack.files.get(span.file as usize));
        Self {
            pack: pack.map(|pack| pack.name.clone()).unwrap_or_default(),
            file: file.cloned().unwrap_or_default(),
            line: span.line,
            column: span.column,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}:{}", self.pack, self.file, self.line)
    }
}
