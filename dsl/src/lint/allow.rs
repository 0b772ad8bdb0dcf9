//! Drops the findings that authors have allowed, in a comment or in `pack.toml`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Finding, around, warning};
use crate::suggest::nearest;
use crate::{Checked, Diagnostic, Extent, Place, SourceFile, Unit};

/// The code of every warning.
pub const LINTS: &[&str] = &[
    "never-true",
    "always-true",
    "never-offered",
    "unreachable-outcome",
    "duplicate-clause",
    "cancelling-clauses",
    "missing-line",
    "never-said",
    "never-set",
    "never-read",
    "private-fact",
    "unused",
    "lone-role",
    "zero-divisor",
    "trigger-loop",
    "costly-rule",
    "mod-conflict",
    "changes-removed",
    "vanished-name",
    "missing-placeholder",
    "plural-forms",
    "stale-translation",
    "coverage",
    "unknown-lint",
];

/// A code that is allowed, and where that is written.
struct Allowance<'u> {
    code: &'u str,
    file: &'u Arc<SourceFile>,
    written: Extent,
    /// `None` covers the whole pack.
    covers: Option<Extent>,
}

pub(super) fn sift(checked: &Checked, findings: impl Iterator<Item = Finding>) -> Vec<Diagnostic> {
    let (mut in_packs, mut in_files) = (Vec::new(), FxHashMap::<_, Vec<Extent>>::default());
    let mut unknown = Vec::new();
    for unit in &checked.units {
        for Allowance { code, file, written, covers } in allowances(unit) {
            match covers {
                _ if !LINTS.contains(&code) && unit.is_named => {
                    let found = warning(
                        "unknown-lint",
                        format!("there is no lint `{code}`"),
                        "only a warning can be allowed",
                    );
                    let diagnostic =
                        found.suggest(nearest(code, LINTS.iter().copied())).at(file, written);
                    unknown.push(Finding { pack: unit.pack.name.clone(), diagnostic });
                }
                Some(extent) => in_files.entry((Arc::as_ptr(file), code)).or_default().push(extent),
                None => in_packs.push((unit, code)),
            }
        }
    }
    in_files.values_mut().for_each(merge_overlaps);
    let is_allowed = |Finding { pack, diagnostic }: &Finding| {
        // A mod may allow what it breaks in its base.
        let is_inherited = checked.unit(pack).is_none_or(|unit| !unit.is_named);
        let speaks_for = |unit: &Unit| unit.pack.name == *pack || is_inherited && unit.is_named;
        in_packs.iter().any(|&(unit, code)| code == diagnostic.code && speaks_for(unit))
            || diagnostic.place.as_ref().is_some_and(|Place { file, extent }| {
                in_files.get(&(Arc::as_ptr(file), diagnostic.code)).is_some_and(|covered| {
                    let next = covered.partition_point(|it| it.end <= extent.start);
                    covered.get(next).is_some_and(|it| it.start <= extent.start)
                })
            })
    };
    findings.chain(unknown).filter(|it| !is_allowed(it)).map(|it| it.diagnostic).collect()
}

/// Leaves extents that are in order and apart.
fn merge_overlaps(extents: &mut Vec<Extent>) {
    extents.sort_unstable();
    extents.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
}

fn allowances(unit: &Unit) -> Vec<Allowance<'_>> {
    let mut found = Vec::new();
    if let Some(manifest) = &unit.manifest {
        found.extend(manifest.allowed.iter().map(|(code, quoted)| {
            let written = Extent { start: quoted.start + 1, end: quoted.end - 1 };
            Allowance { code, file: &manifest.file, written, covers: None }
        }));
    }
    for (index, file) in unit.files.iter().enumerate() {
        let mut next_code = 0;
        for &comment in &file.comments {
            // Sought once for a whole run of comments.
            if next_code < comment.end {
                next_code = file.code_from(comment.end);
            }
            let is_above = file.source.indent(comment.start).is_some();
            let inside = if is_above { next_code } else { comment.start };
            for (at, code) in allowed_codes(&file.source.text()[comment.range()][2..]) {
                let written = Extent::of(comment.start + 2 + at, code);
                let covers = Some(covered(unit, index, inside));
                found.push(Allowance { code, file: &file.source, written, covers });
            }
        }
    }
    found
}

/// The codes of a comment that reads `allow(a, b)`, each with where it starts.
pub(crate) fn allowed_codes(comment: &str) -> impl Iterator<Item = (usize, &str)> {
    comment.trim_start().strip_prefix("allow(").into_iter().flat_map(|list| {
        let mut end = comment.len() - list.len();
        list.split(')').next().unwrap_or_default().split(',').map(move |padded| {
            let start = end + padded.len() - padded.trim_start().len();
            end += padded.len() + 1;
            (start, padded.trim())
        })
    })
}

/// The line around an offset, or the whole declaration that starts there.
fn covered(unit: &Unit, file: usize, inside: usize) -> Extent {
    let (parsed, source) = (&unit.files[file], &unit.files[file].source);
    let line = source.line(source.position(inside).0);
    let start = parsed.code_from(line.start);
    let declaration = around(unit, file, Extent { start, end: start });
    if declaration.start == start { line.to(declaration) } else { line }
}
