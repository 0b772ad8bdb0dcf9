//! Saves and hot reload. A save is the state, with what each of its symbols meant. Loading one and
//! reloading the rules are the same steps: renumber the symbols by name, then refit the state.

mod check;
mod dictionary;
#[cfg(feature = "json")]
mod json;
mod look_backs;
mod refit;
mod renumber;
mod report;
mod values;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::dictionary::Content;
pub use self::report::{LoadReport, Note, NoteKind};
use crate::envelope::Envelope;
use crate::state::State;
use crate::{FormatError, Rules, World};

const ENVELOPE: Envelope = Envelope { kind: "save", magic: *b"CIFSAVE\n", version: 1 };

#[derive(Serialize, Deserialize)]
struct Save<S = State> {
    content: Content,
    state: S,
}

impl Save {
    fn open(bytes: &[u8]) -> Result<Self, FormatError> {
        let save: Self = ENVELOPE.open(bytes)?;
        check::check(&save.state).map_err(|cause| ENVELOPE.damaged(cause))?;
        Ok(save)
    }
}

impl World {
    /// The whole world as bytes, at any moment, with the events that the game has not yet taken.
    pub fn save(&self) -> Vec<u8> {
        ENVELOPE.seal(&Save { content: Content::of(&self.rules, &self.state), state: &self.state })
    }

    /// Opens a save under rules that may have changed since. Under the same rules the report is
    /// empty, and the world goes on exactly as the saved one would have.
    pub fn load(
        rules: impl Into<Arc<Rules>>,
        bytes: &[u8],
    ) -> Result<(Self, LoadReport), FormatError> {
        let Save { content, state } = Save::open(bytes)?;
        let mut world = Self::from_state(rules.into(), state);
        let report = world.act(|sim| refit::refit(sim, content));
        Ok((world, report))
    }

    /// Swaps in other rules, as saving and then loading under them would. Ids stay valid.
    pub fn reload(&mut self, rules: impl Into<Arc<Rules>>) -> LoadReport {
        let content = Content::of(&self.rules, &self.state);
        let state = std::mem::replace(&mut self.state, State::new(0));
        let notebook = std::mem::take(&mut self.notebook);
        *self = Self::from_state(rules.into(), state);
        self.notebook = notebook;
        self.act(|sim| refit::refit(sim, content))
    }

    /// Whether some bytes are a whole save that this version can open. It needs no packs.
    pub fn check_save(bytes: &[u8]) -> Result<(), FormatError> {
        Save::open(bytes).map(drop)
    }

    /// What a save holds, by name, for people to read. It needs no packs.
    #[cfg(feature = "json")]
    pub fn inspect(bytes: &[u8]) -> Result<serde_json::Value, FormatError> {
        Save::open(bytes).map(json::describe)
    }
}
