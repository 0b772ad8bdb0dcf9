//! What a call on a world can be refused for. A refused call changes nothing.

use crate::pack::Space;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the packs have no {space} called `{name}`")]
    UnknownName { space: Space, name: String },
    #[error("`{name}` is declared by `{}`; write `PACK::{name}`", packs.join("` and `"))]
    AmbiguousName { name: String, packs: Vec<String> },
    #[error("no such character: it has died, or belongs to another world")]
    UnknownCharacter,
    #[error("no such place")]
    UnknownPlace,
    #[error("nobody has the id `{0}`")]
    UnknownId(String),
    #[error("no such exchange is waiting")]
    UnknownExchange,
    #[error("the id `{0}` is taken")]
    DuplicateId(String),
    #[error("`{name}` takes {expected}")]
    WrongType { name: String, expected: String },
    #[error("`{name}` takes {expected} arguments, not {found}")]
    WrongArguments { name: String, expected: usize, found: usize },
    #[error("`{name}` cannot be {value}")]
    BadNumber { name: String, value: f64 },
    #[error("`{0}` is kept by the engine, and cannot be set")]
    ReadOnly(String),
    #[error("`{0}` is public, so nobody holds a belief about it")]
    NotSecret(String),
    #[error("`{0}` is not an influence")]
    NotAnInfluence(String),
    #[error("this needs two different characters")]
    SameCharacter,
    #[error("the two are not together in a live place")]
    Apart,
    #[error("`{0}` is busy with another exchange")]
    Busy(String),
    #[error("`{0}` is not on offer between these two")]
    NotOffered(String),
    #[error("the world already has a player")]
    SecondPlayer,
    #[error("the player has no such choice to make")]
    NoSuchChoice,
    #[error("`{0}` is not a language; write it as `en` or `pt-BR`")]
    BadLanguage(String),
    #[error("`{place}` cannot hold more than {limit} characters: {reason}")]
    PlaceFull { place: String, limit: usize, reason: String },
    #[error("the answer would take {0}")]
    Overwork(String),
    #[error("the limit of {limit} {what} is reached")]
    Limit { what: &'static str, limit: u64 },
}
