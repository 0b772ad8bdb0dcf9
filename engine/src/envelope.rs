//! The wrapping that packs and saves share: a magic number, a format version and a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Why some bytes are not a usable pack or save.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("this is not a cif {0}")]
    WrongKind(&'static str),
    #[error("this {kind} has format {found}, but this version of cif reads format {supported}")]
    Version { kind: &'static str, found: u32, supported: u32 },
    #[error("this {0} is cut short or altered: its checksum does not match")]
    Checksum(&'static str),
    #[error("this {kind} is damaged: {cause}")]
    Damaged { kind: &'static str, cause: String },
}

pub(crate) struct Envelope {
    pub kind: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Envelope {
    pub fn seal(&self, content: &impl Serialize) -> Vec<u8> {
        let header = [&self.magic[..], &self.version.to_le_bytes()].concat();
        #[expect(clippy::expect_used, reason = "only a collection of unknown length can fail")]
        let mut bytes = postcard::to_extend(content, header).expect("plain data serialises");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, FormatError> {
        let Self { kind, magic, version: supported } = *self;
        if !bytes.starts_with(&magic) {
            return Err(FormatError::WrongKind(kind));
        }
        let (checked, _) = bytes
            .split_last_chunk()
            .filter(|(checked, checksum)| crc32fast::hash(checked).to_le_bytes() == **checksum)
            .ok_or(FormatError::Checksum(kind))?;
        let (version, content) = checked
            .get(magic.len()..)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or(FormatError::Checksum(kind))?;
        match u32::from_le_bytes(*version) {
            found if found != supported => Err(FormatError::Version { kind, found, supported }),
            _ => postcard::from_bytes(content).map_err(|cause| self.damaged(cause)),
        }
    }

    pub fn damaged(&self, cause: impl ToString) -> FormatError {
        FormatError::Damaged { kind: self.kind, cause: cause.to_string() }
    }
}
