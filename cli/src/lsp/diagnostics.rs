//! Tells the editor what checking finds, and offers the fixes that come with it.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use cif_dsl::{Checked, Diagnostic, MANIFEST, Severity};
use lsp_types::{
    self as lsp, CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse,
    DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
    TextEdit, WorkspaceEdit,
};

use super::Answer;
use super::document::{offset, range};
use super::workspace::{Workspace, root_of};

/// How many findings are shown in one file. Errors come first.
const MAX_SHOWN: usize = 1000;

/// What the editor was last told, by the path of each file.
#[derive(Default)]
pub struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// Checks the packs of the open documents, and gives what the editor does not know yet.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let checks: Vec<(_, Rc<Checked>)> = workspace
            .open_roots()
            .into_iter()
            .map(|root| (root.join(MANIFEST), workspace.check(&root)))
            .collect();
        let open = workspace.documents.keys().map(|path| (path.as_path().to_owned(), Vec::new()));
        let mut by_file: BTreeMap<_, Vec<&Diagnostic>> = open.collect();
        for (manifest, checked) in &checks {
            for finding in &checked.diagnostics {
                let path = finding
                    .place
                    .as_ref()
                    .map_or(manifest.as_path(), |it| Path::new(&it.file.shown_path));
                by_file.entry(path.into()).or_default().push(finding);
            }
        }
        let now = by_file.into_iter().filter_map(|(path, findings)| {
            let (version, path) =
                (workspace.documents.get(&path).map(|it| it.version), path.to_str()?);
            let diagnostics =
                shown(findings).into_iter().map(|it| convert(workspace, it)).collect();
            Some((
                path.into(),
                PublishDiagnosticsParams::new(workspace.uri(path)?, diagnostics, version),
            ))
        });
        let before = std::mem::replace(&mut self.0, now.collect());
        let gone = before
            .iter()
            .filter(|(path, old)| self.0.get(*path).is_none_or(|new| new.uri != old.uri));
        let cleared =
            gone.map(|(_, old)| PublishDiagnosticsParams::new(old.uri.clone(), Vec::new(), None));
        let changed = self.0.iter().filter(|(path, new)| before.get(*path) != Some(new));
        cleared.chain(changed.map(|(_, new)| new.clone())).collect()
    }
}

/// Each once, although a base is checked with each of its mods.
fn shown(mut findings: Vec<&Diagnostic>) -> Vec<&Diagnostic> {
    fn key(finding: &Diagnostic) -> impl Ord {
        (!finding.is_error(), finding.place.as_ref().map(|place| place.extent), &finding.message)
    }
    findings.sort_by_key(|finding| key(finding));
    findings.dedup_by_key(|finding| key(finding));
    findings.truncate(MAX_SHOWN);
    findings
}

fn convert(workspace: &mut Workspace, finding: &Diagnostic) -> lsp::Diagnostic {
    let related = finding.related.iter().filter_map(|(place, remark)| {
        Some(DiagnosticRelatedInformation {
            location: workspace.location(place)?,
            message: remark.clone(),
        })
    });
    lsp::Diagnostic {
        range: finding.place.as_ref().map(|it| range(&it.file, it.extent)).unwrap_or_default(),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.code.into())),
        source: Some("cif".into()),
        message: finding
            .help
            .iter()
            .fold(finding.message.clone(), |text, help| format!("{text}\n{help}")),
        related_information: Some(related.collect()).filter(|_| !finding.related.is_empty()),
        ..lsp::Diagnostic::default()
    }
}

/// For the findings on the lines asked about.
pub fn quick_fixes(
    workspace: &mut Workspace,
    asked: CodeActionParams,
) -> Answer<CodeActionResponse> {
    let (uri, path) = (&asked.text_document.uri, workspace.path(&asked.text_document.uri));
    let (document, checked) = (workspace.document(uri)?.clone(), workspace.check(root_of(&path)));
    let start = offset(&document.source, lsp::Position::new(asked.range.start.line, 0));
    let end = offset(&document.source, lsp::Position::new(asked.range.end.line, u32::MAX));
    let fixes = checked.diagnostics.iter().filter_map(|finding| {
        let (place, new) = finding.place.as_ref().zip(finding.replacement.as_ref())?;
        if Path::new(&place.file.shown_path) != path
            || place.extent.start > end
            || place.extent.end < start
        {
            return None;
        }
        let (old, diagnostic) =
            (&place.file.text()[place.extent.range()], convert(workspace, finding));
        let edit = TextEdit::new(diagnostic.range, new.replace('\n', document.line_end));
        let fix = CodeAction {
            title: match new.trim() {
                "" => format!("Remove `{}`", old.escape_debug()),
                new => format!("Change to `{new}`"),
            },
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
            diagnostics: Some(vec![diagnostic]),
            ..CodeAction::default()
        };
        Some(fix.into())
    });
    Ok(Some(fixes.take(MAX_SHOWN).collect()))
}
