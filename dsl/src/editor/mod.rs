//! What an editor asks about sources: completion, hover, definitions, references and outlines.
//!
//! Names are followed as the compiler resolved them. Where it could not, because the code is half
//! written, the tokens before the cursor say what may stand there.

mod complete;
mod cursor;
mod describe;
mod navigate;
mod outline;
mod scope;
mod wants;

pub use self::complete::{Completion, Completions, complete};
pub use self::describe::Description;
pub use self::navigate::{Mention, Target, View, is_name};
pub use self::outline::{Heading, outline};

/// What sort of thing a name or a word is, for an editor to choose an icon by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Keyword,
    /// A role, an argument, a named value, or someone in a scene.
    Variable,
    Fact,
    /// A definition, a phrase or a built-in function.
    Rule,
    List,
    Value,
    /// An event, a rumor or a trigger.
    Event,
    Block,
}
