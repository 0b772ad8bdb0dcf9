//! How a call ends.

use std::fmt::Display;

use cif_engine::{Error, FormatError};

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifStatus {
    Ok,
    /// No error, but there is nothing to give: no event, no prompt.
    None,
    /// A pointer is null.
    Null,
    /// The rules, world, character, place or exchange is gone, or never was.
    Stale,
    /// A value has the wrong type, is out of range, or is not UTF-8.
    BadArgument,
    /// The packs do not have this name, or several of them do.
    UnknownName,
    /// The world's state does not allow it now.
    Refused,
    Limit,
    /// The bytes are not a usable pack or save.
    BadData,
    /// The packs do not compile or link. The message has a line for each fault.
    BadContent,
    /// This build of the library has no compiler.
    Unsupported,
    /// A fault in the library. The world may be half changed, so go back to a save.
    Panic,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub status: CifStatus,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) const NONE: Self = Self { status: CifStatus::None, message: String::new() };

    #[cold]
    pub fn new(status: CifStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn null(name: &str) -> Self {
        Self::new(CifStatus::Null, format_args!("`{name}` is null"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use Error::*;
        let status = match error {
            UnknownCharacter | UnknownPlace | UnknownExchange => CifStatus::Stale,
            UnknownName { .. } | AmbiguousName { .. } | UnknownId(_) => CifStatus::UnknownName,
            WrongType { .. } | WrongArguments { .. } | BadNumber { .. } | BadLanguage(_) => {
                CifStatus::BadArgument
            }
            PlaceFull { .. } | Limit { .. } | Overwork(_) => CifStatus::Limit,
            _ => CifStatus::Refused,
        };
        Self::new(status, error)
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        Self::new(CifStatus::BadData, error)
    }
}
