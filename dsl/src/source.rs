//! Source text, and places in it.

use std::ops::Range;
use std::sync::Arc;

use cif_engine::pack::Span;
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Diagnostic;

/// The most bytes that a source file may have.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// Characters are counted ahead for blocks of this many bytes, since a line may be very long.
const BLOCK: usize = 256;

/// A range of bytes in [`SourceFile::text`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extent {
    pub start: usize,
    pub end: usize,
}

impl Extent {
    /// Of `text`, if it stands at `start`.
    pub fn of(start: usize, text: &str) -> Self {
        Self { start, end: start + text.len() }
    }

    /// From the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

impl From<Range<usize>> for Extent {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

/// A decoded file, in which every line ends with `\n` alone and accents are composed (NFC), so that
/// what reads the same is the same.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Within its pack, with `/` between the parts.
    pub path: String,
    /// As reports show it: after the location of its pack.
    pub shown_path: String,
    text: String,
    line_starts: Vec<usize>,
    /// How many characters start before each block.
    block_starts: Vec<usize>,
    /// The file before its accents were composed, if that changed it.
    typed: Option<Box<Self>>,
}

impl SourceFile {
    pub fn new(location: &str, path: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let typed = Self::verbatim(location, path, text);
        if is_nfc(&typed.text) {
            return typed;
        }
        let composed = Self::verbatim(location, path, typed.text.nfc().collect());
        Self { typed: Some(Box::new(typed)), ..composed }
    }

    fn verbatim(location: &str, path: &str, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let shown_path = match location {
            "" | "." => path.into(),
            _ => format!("{}/{path}", location.trim_end_matches(['/', '\\'])),
        };
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let mut block_starts = vec![0];
        for (index, block) in text.as_bytes().chunks(BLOCK).enumerate() {
            block_starts.push(block_starts[index] + character_starts(block).count());
        }
        Self { path: path.into(), shown_path, text, line_starts, block_starts, typed: None }
    }

    /// Reads UTF-8, or what a byte-order mark announces. Along with an error comes as much of the
    /// file as can be trusted.
    pub fn decode(location: &str, path: &str, bytes: &[u8]) -> (Arc<Self>, Option<Diagnostic>) {
        Self::decode_up_to(MAX_FILE_SIZE, location, path, bytes)
    }

    pub(crate) fn decode_up_to(
        limit: usize,
        location: &str,
        path: &str,
        bytes: &[u8],
    ) -> (Arc<Self>, Option<Diagnostic>) {
        let unread = |code, message: String, help: &str| {
            let file = Arc::new(Self::new(location, path, ""));
            let error = Diagnostic::error(code, message).at(&file, Extent::default()).help(help);
            (file, Some(error))
        };
        if bytes.len() > limit {
            let message = format!("this file is larger than {} MiB", limit >> 20);
            return unread("too-large", message, "split it into several");
        }
        let help = "save the file as UTF-8";
        if Encoding::for_bom(bytes).is_none() && bytes.iter().take(4).any(|&byte| byte == 0) {
            let message = "this file is not UTF-8: it may be UTF-16 without a byte-order mark";
            return unread("encoding", message.into(), help);
        }
        let (text, encoding, is_malformed) = UTF_8.decode(bytes);
        let file = Arc::new(Self::new(location, path, &text));
        let error = is_malformed.then(|| {
            let guess = if encoding == UTF_8 { ": it may be Windows-1252" } else { "" };
            let message = format!("this character is not {}{guess}", encoding.name());
            let extent = Extent::of(file.text.find('\u{FFFD}').unwrap_or(0), "\u{FFFD}");
            Diagnostic::error("encoding", message).at(&file, extent).help(help)
        });
        (file, error)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same lines with their accents as they were typed, for tools that edit the file.
    pub fn typed(&self) -> &Self {
        self.typed.as_deref().unwrap_or(self)
    }

    /// From an offset in this text to the one in [`Self::typed`].
    pub fn typed_offset(&self, offset: usize) -> usize {
        let Some(typed) = &self.typed else { return offset };
        let line = typed.line(self.position(offset).0);
        let starts = typed.text[line.range()].char_indices().map(|(at, _)| line.start + at);
        let bounds: Vec<_> = starts.chain([line.end]).collect();
        let reached = bounds.partition_point(|&at| self.composed_length(at) <= offset);
        bounds[reached.saturating_sub(1)]
    }

    /// The inverse of [`Self::typed_offset`].
    pub fn composed_offset(&self, offset: usize) -> usize {
        self.text.floor_char_boundary(self.composed_length(offset))
    }

    /// Of what was typed before an offset, which may lie between a letter and its accent.
    fn composed_length(&self, offset: usize) -> usize {
        let Some(typed) = &self.typed else { return offset };
        let line = typed.position(offset).0;
        let before = typed.text[typed.line(line).start..offset].nfc().map(char::len_utf8);
        self.line(line).start + before.sum::<usize>()
    }

    /// The line and the column of a byte, both from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (
            line,
            self.characters_before(offset) - self.characters_before(self.line_starts[line - 1]) + 1,
        )
    }

    fn characters_before(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len());
        let in_block = &self.text.as_bytes()[offset - offset % BLOCK..offset];
        self.block_starts[offset / BLOCK] + character_starts(in_block).count()
    }

    /// The inverse of [`Self::characters_before`]. Past the last character comes the end.
    fn offset_after(&self, characters: usize) -> usize {
        let block = self.block_starts.partition_point(|&start| start <= characters) - 1;
        let rest = self.text.as_bytes().get(block * BLOCK..).unwrap_or_default();
        let found = character_starts(rest).nth(characters - self.block_starts[block]);
        found.map_or(self.text.len(), |at| block * BLOCK + at)
    }

    /// A line, counted from 1, without its end.
    pub fn line(&self, line: usize) -> Extent {
        let start = self.line_starts.get(line.saturating_sub(1)).copied();
        let end = self.line_starts.get(line).map_or(self.text.len(), |next| next.saturating_sub(1));
        Extent { start: start.unwrap_or(end), end }
    }

    /// The white space before `offset`, if nothing else comes before it on its line.
    pub fn indent(&self, offset: usize) -> Option<&str> {
        let before = self.text[..offset].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..offset])
    }

    /// An extent as a compiled pack stores it.
    pub fn span(&self, file: usize, extent: Extent) -> Span {
        let (line, column) = self.position(extent.start);
        let length = self.text[extent.range()].chars().count() as u32;
        Span { file: file as u32, line: line as u32, column: column as u32, length }
    }

    /// The inverse of [`Self::span`].
    pub fn extent(&self, span: Span) -> Extent {
        let advance = |from: usize, characters: u32| {
            self.offset_after(self.characters_before(from).saturating_add(characters as usize))
        };
        let start = advance(self.line(span.line as usize).start, span.column.saturating_sub(1));
        Extent { start, end: advance(start, span.length) }
    }
}

/// In UTF-8, every byte of a character but the first is `10xxxxxx`.
fn character_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.iter().enumerate().filter(|&(_, byte)| byte >> 6 != 0b10).map(|(at, _)| at)
}
