//! What lint says about a translation that compiles.

use cif_engine::pack::{Case, Part};
use rustc_hash::FxHashSet;

use super::{Coverage, Entry, LanguageFile, Plurals};
use crate::lint::{allowed_codes, warning};
use crate::suggest::listed;
use crate::syntax::{Piece, Word, template};
use crate::{Diagnostic, Extent, Severity};

/// `pairs` has an index into the file's entries for each line.
pub(crate) fn review_file(file: &LanguageFile, pairs: &[Option<usize>]) -> Vec<Diagnostic> {
    let LanguageFile { language, source, catalog } = file;
    let coverage = Coverage::of(pairs.iter().map(|index| index.map(|it| &catalog.entries[it])));
    let note = Diagnostic::new(Severity::Note, "coverage", format!("`{language}` has {coverage}"));
    let mut found =
        vec![note.at(source, catalog.header.as_ref().map_or(source.line(1), |it| it.extent))];

    let taken: FxHashSet<_> = pairs.iter().flatten().collect();
    let entries = catalog.entries.iter().enumerate();
    let mut stale = entries.filter(|(index, entry)| entry.is_in_use() && !taken.contains(index));
    if let Some((_, first)) = stale.next() {
        let message = match stale.count() {
            0 => "the line of this translation was edited or removed".into(),
            more => {
                format!("the lines of this and {more} more translations were edited or removed")
            }
        };
        let help = format!("`cif strings --lang {language}` brings the file up to date");
        found.push(warning("stale-translation", message, help).at(source, first.extent));
    }
    found
}

/// The warnings about a translation, each with its extent in that text. `pieces` are what was
/// parsed from `text`, and `parts` what they were compiled to.
pub(crate) fn review_entry(
    (entry, plurals): (&Entry, &Plurals),
    text: &str,
    pieces: &[Piece],
    parts: &[Part],
) -> Vec<(Extent, Diagnostic)> {
    let (mut found, mut present) = (Vec::new(), FxHashSet::default());
    for (piece, part) in pieces.iter().zip(parts) {
        match (piece, part) {
            (Piece::Select(value, _), Part::Select { cases, .. })
                if cases.iter().any(|(case, _)| matches!(case, Case::Plural(_))) =>
            {
                found.extend(plurals.check(cases).map(|fault| (value.extent, fault)));
            }
            // Choosing words by a value is how a translation inserts one of a list.
            (Piece::Insert(value) | Piece::Select(value, _), _) => {
                present.insert(unspaced(&text[value.extent.range()]));
            }
            _ => {}
        }
    }
    let source = Word { text: entry.source.clone(), extent: Extent::default() };
    let inserted = template(&source).into_iter().flatten().filter_map(|piece| match piece {
        Piece::Insert(value) => Some(&entry.source[value.extent.range()]),
        _ => None,
    });
    let missing: Vec<_> = inserted.filter(|value| present.insert(unspaced(value))).collect();
    if !missing.is_empty() {
        let missing = listed(missing.iter().map(|value| format!("{{{value}}}")), "and");
        let help = "if that is meant, give the entry the comment `allow(missing-placeholder)`";
        let fault =
            warning("missing-placeholder", format!("this translation lacks {missing}"), help);
        found.push((Extent::of(0, text), fault));
    }
    let allowed = || entry.comments.remarks.iter().flat_map(|remark| allowed_codes(remark));
    found.retain(|(_, fault)| !allowed().any(|(_, code)| code == fault.code));
    found
}

fn unspaced(code: &str) -> String {
    code.replace(' ', "")
}
