//! The runtime of cif: it links compiled packs and gives a world's characters a social life.

mod envelope;
mod error;
pub mod graph;
pub mod limits;
mod link;
mod number;
pub mod pack;
pub mod rules;

pub use envelope::FormatError;
pub use error::Error;
pub use number::Number;
pub use pack::Pack;
pub use rules::{Fault, LinkError, Location, Rules};

/// The simulated time from one tick to the next.
pub const TICK_MS: i64 = 100;

/// Runs one level of a recursion whose depth content decides, on a stack that is large enough.
fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 1 << 20, run)
}
