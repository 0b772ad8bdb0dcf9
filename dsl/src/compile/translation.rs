//! Compiles each translation as a template of its own, in the scope of its line.

use std::sync::Arc;

use cif_engine::Pack;
use cif_engine::pack::{Part, Translation};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Compiler;
use super::context::{Context, every};
use crate::symbols::{Referent, SymbolId};
use crate::syntax::{File, Piece, Word, template};
use crate::translate::{
    Entry, LanguageFile, Original, Plurals, escape, messages, pair, review_entry, review_file,
};
use crate::{Diagnostic, Extent, SourceFile};

/// What the lints learn from a pack's translations.
#[derive(Debug, Clone, Default)]
pub(crate) struct Review {
    pub findings: Vec<Diagnostic>,
    pub uses: FxHashSet<SymbolId>,
}

/// A language's file, with each translation that is in use as a source of its own.
pub(super) struct Language {
    file: LanguageFile,
    texts: Vec<Option<File>>,
    plurals: Plurals,
}

impl From<LanguageFile> for Language {
    fn from(mut file: LanguageFile) -> Self {
        file.catalog.entries.retain(|entry| !entry.is_obsolete);
        let text =
            |entry: &Entry| File::of_text(Arc::new(SourceFile::new("", "", &entry.translation)));
        let texts =
            file.catalog.entries.iter().map(|it| it.is_in_use().then(|| text(it))).collect();
        Self { plurals: Plurals::of(&file.language), file, texts }
    }
}

impl<'a> Compiler<'a> {
    /// One for each pack that the language has lines of. `packs` are this one and its dependencies.
    pub(super) fn translations(
        &mut self,
        language: &'a Language,
        packs: (&Pack, &[&Pack]),
    ) -> Vec<Translation> {
        let Language { file, texts, .. } = language;
        let messages = messages(packs, &file.language, &file.catalog.entries, &[]);
        let pairs = pair(&messages, &file.catalog.entries);
        self.review.findings.extend(review_file(file, &pairs));
        let mut by_pack = IndexMap::<_, Vec<_>>::new();
        for (message, index) in messages.iter().zip(pairs) {
            let Some((index, Some(text))) = index.map(|index| (index, &texts[index])) else {
                continue;
            };
            for original in &message.originals {
                let parts =
                    self.translation(original, (language, &file.catalog.entries[index]), text);
                let lines = by_pack.entry(&original.pack.name).or_default();
                lines.extend(parts.map(|parts| (original.line.id, parts)));
            }
        }
        let translation = |(pack, lines): (&String, _)| Translation {
            language: file.language.clone(),
            pack: pack.clone(),
            lines,
        };
        by_pack.into_iter().map(translation).collect()
    }

    fn translation(
        &mut self,
        original: &Original<'_>,
        (Language { file, plurals, .. }, entry): (&Language, &Entry),
        text: &'a File,
    ) -> Option<Vec<Part>> {
        let owner = self.symbols.find(original.owner)?;
        // What is noted about places in `text` says nothing about any of the pack's files.
        let (reported, noted, marked) =
            (self.diagnostics.len(), self.occurrences.len(), self.marks.len());
        self.context = Context { file: self.files.len(), ..Context::default() };
        self.translated = Some(text);
        self.enter_lines_of(owner);
        let compiled = self.translated_text(owner, text.source.text());
        self.translated = None;
        self.marks.truncate(marked);
        for occurrence in self.occurrences.drain(noted..) {
            if let Referent::Symbol(used) = occurrence.referent {
                self.review.uses.insert(used);
            }
        }

        let in_file = |extent, found: Diagnostic| {
            let extent = entry.locate(extent, file.source.text());
            let is_in_one_piece = !file.source.text()[extent.range()].contains('\n');
            let replacement = found.replacement.as_deref().filter(|_| is_in_one_piece).map(escape);
            Diagnostic { replacement, ..found }.at(&file.source, extent)
        };
        for mut error in self.diagnostics.split_off(reported) {
            if error.code == "unknown-name" && error.replacement.is_none() {
                error = error.help("names in braces stay as the pack spells them, in any language");
            }
            let extent = error.place.as_ref().map(|place| place.extent).unwrap_or_default();
            self.diagnostics.push(in_file(extent, error));
        }
        let (pieces, parts) = compiled?;
        let found = review_entry((entry, plurals), text.source.text(), &pieces, &parts);
        self.review.findings.extend(found.into_iter().map(|(extent, it)| in_file(extent, it)));
        Some(parts)
    }

    fn translated_text(&mut self, owner: SymbolId, text: &str) -> Option<(Vec<Piece>, Vec<Part>)> {
        let pieces =
            self.well_formed(template(&Word { text: text.into(), extent: Extent::of(0, text) }))?;
        let parts = every(pieces.iter().map(|piece| match (piece, self.piece(piece)?) {
            (Piece::Insert(name), Part::Phrase { phrase, .. })
                if self.names[phrase.0 as usize] == owner =>
            {
                let message = format!("{} depends on itself", self.quote(name.extent));
                self.refuse(name.extent, "recursion", message, "this is the text of that phrase")
            }
            (_, part) => Some(part),
        }))?;
        Some((pieces, parts))
    }
}
