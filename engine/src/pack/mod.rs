//! The compiled pack: an interned graph of expressions, and named declarations that point into it.
//!
//! Nothing here nests by ownership. Expressions, effects and lines refer to one another by index,
//! so no pack can overflow the stack of whoever reads or drops it.

/// An enum whose values are words of the language: each is written, read and stored in snake case.
macro_rules! words {
    ($item:item) => {
        #[derive(
            Debug,
            Clone,
            Copy,
            PartialEq,
            Eq,
            PartialOrd,
            Ord,
            Hash,
            Serialize,
            Deserialize,
            strum::Display,
            strum::EnumString,
            strum::VariantArray,
        )]
        #[strum(serialize_all = "snake_case")]
        #[serde(rename_all = "snake_case")]
        $item
    };
}

mod builtin;
mod declaration;
mod dialog;
mod effect;
mod expression;
mod order;
mod scene;
mod setting;

use serde::{Deserialize, Serialize};

pub use self::builtin::BUILTIN;
pub use self::declaration::*;
pub use self::dialog::*;
pub use self::effect::*;
pub use self::expression::*;
pub use self::order::*;
pub use self::scene::*;
pub use self::setting::*;
use crate::envelope::{Envelope, FormatError};

const ENVELOPE: Envelope = Envelope { kind: "pack", magic: *b"CIFPACK\n", version: 1 };

/// One compiled pack. Every index in it is checked when it is linked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    pub name: String,
    pub version: semver::Version,
    /// The language of its lines, such as `en`.
    pub language: String,
    pub dependencies: Vec<Dependency>,
    /// Paths within the pack's folder, with `/` between their parts.
    pub files: Vec<String>,
    /// Every name that it declares or uses.
    pub names: Vec<Name>,
    /// An expression refers only to those before it.
    pub expressions: Vec<Expression>,
    /// The blocks of effects. An effect refers only to blocks before its own.
    pub blocks: Vec<Vec<Effect>>,
    /// In the order written, files by path.
    pub declarations: Vec<Declaration>,
    pub translations: Vec<Translation>,
}

impl Pack {
    /// A pack that declares nothing.
    pub fn new(name: impl Into<String>, version: semver::Version) -> Self {
        Self {
            name: name.into(),
            version,
            language: "en".into(),
            dependencies: Vec::new(),
            files: Vec::new(),
            names: Vec::new(),
            expressions: Vec::new(),
            blocks: Vec::new(),
            declarations: Vec::new(),
            translations: Vec::new(),
        }
    }

    pub fn identity(&self) -> Identity<'_> {
        Identity { name: &self.name, version: &self.version, dependencies: &self.dependencies }
    }

    /// The bytes of a `.cifpack` file that holds these packs, in load order.
    pub fn encode(packs: &[Pack]) -> Vec<u8> {
        ENVELOPE.seal(&packs)
    }

    /// The packs in a `.cifpack` file.
    pub fn decode(bytes: &[u8]) -> Result<Vec<Pack>, FormatError> {
        ENVELOPE.open(bytes)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub name: String,
    pub version: semver::VersionReq,
}

/// An index into [`Pack::names`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameId(pub u32);

/// What identifies a declaration across packs, versions and saves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name {
    /// The pack that first declared it.
    pub pack: String,
    pub space: Space,
    /// For [`Space::EnumValue`], `ENUM.VALUE`.
    pub text: String,
}

impl Name {
    /// The name as an author writes it.
    pub fn short(&self) -> &str {
        self.text.rsplit('.').next().unwrap_or_default()
    }
}

/// Names must differ only within a space.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "snake_case")]
pub enum Space {
    /// Read as `me.x`: facts of a character, and emotions.
    #[strum(to_string = "fact")]
    Own,
    /// Read as `x(a, b)`: facts of a pair.
    #[strum(to_string = "fact")]
    Pair,
    /// Read as `here.x`: facts of a place.
    #[strum(to_string = "fact")]
    Local,
    /// Read as a bare `x`: global facts, definitions and phrases.
    #[strum(to_string = "rule")]
    Bare,
    Enum,
    #[strum(to_string = "value")]
    EnumValue,
    Intent,
    Culture,
    Tag,
    Interaction,
    /// Has the text of its interaction's name, and that interaction's pack.
    Dialog,
    Trigger,
    Event,
    Rumor,
    Goal,
    Scene,
    /// The built-in `everyone` and `settings`, which every block of that name extends.
    #[strum(to_string = "block")]
    Shared,
}

/// Where something was written. Lines and columns start at 1; columns and lengths count characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// An index into [`Pack::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

/// Tells one version of some packs from another.
pub fn fingerprint(packs: &[Pack]) -> u64 {
    siphasher::sip::SipHasher13::new().hash(&Pack::encode(packs))
}

/// A hash that is the same on every platform and in every version: for line ids and salts.
pub fn stable_hash(parts: &[&str]) -> u64 {
    siphasher::sip::SipHasher13::new().hash(parts.join("\0").as_bytes())
}
