//! The runtime of cif: it links compiled packs and gives a world's characters a social life.

mod appraisal;
mod chance;
mod envelope;
mod error;
mod eval;
pub mod event;
pub mod explain;
pub mod graph;
mod language;
pub mod limits;
mod link;
mod number;
pub mod pack;
pub mod rules;
mod save;
mod sim;
mod state;
mod value;
mod world;

pub use appraisal::{Appraisal, Candidate, Verdict};
pub use envelope::FormatError;
pub use error::Error;
pub use event::{Event, What};
pub use number::Number;
pub use pack::Pack;
pub use pack::{Cause, Level, Outcome, Tone};
pub use rules::{Fault, LinkError, Location, Rules};
pub use save::{LoadReport, Note, NoteKind};
pub use state::{CharacterId, ExchangeId, Of, Pacing, PlaceId, RumorId};
pub use value::{Input, Named, Value, Where, Who};
pub use world::{Choice, Newcomer, Offer, Prompt, Proposal, Remembered, Scores, World};

/// The simulated time from one tick to the next.
pub const TICK_MS: i64 = 100;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// Runs one level of a recursion whose depth content decides, on a stack that is large enough.
fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 1 << 20, run)
}
