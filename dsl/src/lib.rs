//! Compiles `.cif` sources into packs. It works on sources in memory, and reads no file.
//!
//! ```
//! use cif_dsl::{Sources, compile};
//!
//! let base = compile([Sources::single("base", &[], "trait kind")])?;
//! let feud = Sources::single("feud", &["base"], "influence spite = -me.kind");
//! let packs = compile::<cif_dsl::Input>([base.into(), feud.into()])?;
//! assert_eq!(packs.len(), 2);
//! # Ok::<(), cif_dsl::Errors>(())
//! ```

mod check;
mod compile;
mod diagnostic;
pub mod editor;
mod format;
mod gather;
pub mod import;
mod lint;
mod manifest;
mod operands;
mod report;
mod source;
mod suggest;
pub mod symbols;
pub mod syntax;
pub mod testing;
pub mod translate;

pub use self::check::{Checked, Unit, check, check_all, compile};
pub use self::compile::{FUNCTIONS, PROPERTIES, RESERVED};
pub use self::diagnostic::{Diagnostic, Errors, Place, Severity};
pub use self::format::{format, format_file, line_end};
pub use self::gather::{Fetch, Input, Sources, Wanted};
pub use self::lint::LINTS;
pub use self::manifest::{MANIFEST, Manifest};
pub use self::report::{Report, printable};
pub use self::source::{Extent, MAX_FILE_SIZE, SourceFile};
pub use self::syntax::literal::parse_time;
