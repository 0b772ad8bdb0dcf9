//! The runtime of cif: it links compiled packs and gives a world's characters a social life.

mod envelope;
mod number;
pub mod pack;

pub use envelope::FormatError;
pub use number::Number;
pub use pack::Pack;
