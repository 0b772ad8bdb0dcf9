//! The cif engine as a C library. `include/cif.h` is generated from this crate.
//!
//! # Safety
//!
//! Every function has the same contract. A pointer is null, or else aligned and valid for what it
//! names: a text up to its zero byte, an array for its count. A [`Cif`] is used by one thread at a
//! time. Any number is safe as a handle or an id.

#![expect(unsafe_code, unsafe_op_in_unsafe_fn, reason = "every entry reads the caller's pointers")]
#![expect(clippy::missing_safety_doc, reason = "the contract is stated once, above")]

mod argument;
mod event;
mod explain;
mod facts;
mod instance;
mod lend;
mod packs;
mod parts;
mod people;
mod queries;
mod saves;
mod stage;
mod status;
mod talk;
mod value;
mod world;

pub use self::event::*;
pub use self::explain::*;
pub use self::facts::*;
pub use self::instance::{Cif, CifRules, CifWorld, cif_close, cif_error, cif_open};
pub use self::lend::{CifAccount, CifList};
pub use self::packs::*;
pub use self::parts::*;
pub use self::people::*;
pub use self::queries::*;
pub use self::saves::*;
pub use self::status::CifStatus;
pub use self::talk::*;
pub use self::value::*;
pub use self::world::*;
