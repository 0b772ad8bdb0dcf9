//! A file as the editor has it, and positions as the editor counts them: in UTF-16 units.

use std::sync::Arc;

use cif_dsl::{Extent, SourceFile};
use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<SourceFile>,
    pub line_end: &'static str,
}

impl Document {
    pub fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        Self { uri, version, source: source(&text), line_end: cif_dsl::line_end(&text) }
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(Range { start, end }) = change.range else {
            (self.source, self.line_end) = (source(&change.text), cif_dsl::line_end(&change.text));
            return;
        };
        let (old, new) = (self.source.typed(), source(&change.text));
        let (start, end, old) = (offset(old, start), offset(old, end), old.text());
        self.source = source(&[&old[..start], new.typed().text(), &old[end.max(start)..]].concat());
    }
}

fn source(text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile::new("", "", text))
}

/// A position past the end of its line, or of the file, is that end.
pub fn offset(file: &SourceFile, position: Position) -> usize {
    let typed = file.typed();
    let line = typed.line(position.line as usize + 1);
    let mut units = 0;
    let found = typed.text()[line.range()].char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > position.character as usize
    });
    file.composed_offset(found.map_or(line.end, |(at, _)| line.start + at))
}

pub fn range(file: &SourceFile, extent: Extent) -> Range {
    let position = |offset| {
        let (typed, offset) = (file.typed(), file.typed_offset(offset));
        let line = typed.position(offset).0;
        let before = typed.text().get(typed.line(line).start..offset).unwrap_or_default();
        Position::new(line as u32 - 1, before.encode_utf16().count() as u32)
    };
    Range::new(position(extent.start), position(extent.end))
}
