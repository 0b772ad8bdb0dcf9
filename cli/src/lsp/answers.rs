//! Completion, hover, outlines and formatting.

use std::collections::BTreeSet;

use cif_dsl::editor::{self, Description, Heading, Kind, View};
use cif_dsl::syntax::File;
use cif_dsl::{Extent, Place, SourceFile};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    DocumentFormattingParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse,
    Documentation, Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, OneOf, SymbolKind,
    TextEdit, WorkspaceSymbol, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::Answer;
use super::document::{offset, range};
use super::references::at_word;
use super::workspace::{Workspace, root_of};

const MAX_SYMBOLS: usize = 500;

pub fn completion(
    workspace: &mut Workspace,
    asked: CompletionParams,
) -> Answer<CompletionResponse> {
    let (uri, position) =
        (asked.text_document_position.text_document.uri, asked.text_document_position.position);
    let source = workspace.document(&uri)?.source.clone();
    let checked = workspace.latest(root_of(&workspace.path(&uri)));
    let found = editor::complete(&checked, source.text(), offset(&source, position));
    let typed = range(&source, found.typed);
    let items = found.items.into_iter().enumerate().map(|(rank, item)| {
        let Description { kind, detail, doc, .. } = item.description;
        CompletionItem {
            kind: Some(icons(kind).0),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            documentation: (!doc.is_empty())
                .then(|| Documentation::MarkupContent(markdown(plain(&doc)))),
            sort_text: Some(format!("{rank:04}")),
            text_edit: Some(TextEdit::new(typed, item.label.clone()).into()),
            label: item.label,
            ..CompletionItem::default()
        }
    });
    // What was typed has narrowed the list, so the editor must ask again if that is deleted.
    let is_incomplete = found.is_cut || typed.start != typed.end;
    Ok(Some(CompletionList { is_incomplete, items: items.collect() }.into()))
}

pub fn hover(workspace: &mut Workspace, asked: HoverParams) -> Answer<Hover> {
    at_word(workspace, &asked.text_document_position_params, |view, word| {
        let Description { code, detail, doc, .. } = view.describe(word)?;
        let detail = if detail == code { String::new() } else { plain(&detail) };
        let parts = [format!("```cif\n{code}\n```"), detail, plain(&doc)];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let contents = HoverContents::Markup(markdown(parts.join("\n\n")));
        Some(Hover { contents, range: Some(range(&view.file().source, word)) })
    })
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// Authored text as Markdown in which nothing but `code` has a meaning: no links, images or HTML.
fn plain(text: &str) -> String {
    let (mut safe, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let code = rest.strip_prefix('`').and_then(|after| after.split_once('`'));
        match code.filter(|(code, after)| {
            !code.is_empty() && !code.contains('\n') && !after.starts_with('`')
        }) {
            Some((code, after)) if !safe.ends_with('`') => {
                safe.extend(["`", code, "`"]);
                rest = after;
            }
            _ => {
                safe.extend("\\`*[<&".contains(next).then_some('\\').into_iter().chain([next]));
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    safe
}

fn icons(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
        Kind::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Kind::Fact => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Kind::Rule => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Kind::List => (CompletionItemKind::ENUM, SymbolKind::ENUM),
        Kind::Value => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Kind::Event => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Kind::Block => (CompletionItemKind::CLASS, SymbolKind::CLASS),
    }
}

pub fn document_symbols(
    workspace: &mut Workspace,
    asked: DocumentSymbolParams,
) -> Answer<DocumentSymbolResponse> {
    let file = File::parse(workspace.document(&asked.text_document.uri)?.source.clone());
    Ok(Some(symbols(&file.source, editor::outline(&file)).into()))
}

#[expect(deprecated, reason = "`DocumentSymbol` cannot be built without its `deprecated` field")]
fn symbols(file: &SourceFile, headings: Vec<Heading>) -> Vec<DocumentSymbol> {
    let symbol = |heading: Heading| DocumentSymbol {
        name: file.text()[heading.name.range()].into(),
        detail: Some(heading.keywords),
        kind: icons(heading.kind).1,
        range: range(file, heading.whole),
        selection_range: range(file, heading.name),
        children: Some(symbols(file, heading.children)).filter(|children| !children.is_empty()),
        tags: None,
        deprecated: None,
    };
    headings.into_iter().map(symbol).collect()
}

/// Searches the packs of the open documents, and their dependencies.
pub fn workspace_symbols(
    workspace: &mut Workspace,
    asked: WorkspaceSymbolParams,
) -> Answer<WorkspaceSymbolResponse> {
    let checks: Vec<_> = workspace.open_roots().iter().map(|root| workspace.check(root)).collect();
    let (query, mut seen, mut found) = (asked.query.to_lowercase(), BTreeSet::new(), Vec::new());
    let files = checks.iter().flat_map(|checked| View::all(checked)).map(View::file);
    for file in files.filter(|file| seen.insert(&file.source.shown_path)) {
        let mut headings = editor::outline(file);
        while let Some(heading) = headings.pop().filter(|_| found.len() < MAX_SYMBOLS) {
            headings.extend(heading.children);
            let name = &file.source.text()[heading.name.range()];
            let place = Place { file: file.source.clone(), extent: heading.name };
            if name.to_lowercase().contains(&query)
                && let Some(location) = workspace.location(&place)
            {
                found.push(WorkspaceSymbol {
                    name: name.into(),
                    kind: icons(heading.kind).1,
                    container_name: Some(heading.keywords),
                    location: OneOf::Left(location),
                    tags: None,
                    data: None,
                });
            }
        }
    }
    Ok(Some(WorkspaceSymbolResponse::Nested(found)))
}

/// A file with a syntax error is left as it is, without a word, so that formatting on save is quiet.
pub fn formatting(
    workspace: &mut Workspace,
    asked: DocumentFormattingParams,
) -> Answer<Vec<TextEdit>> {
    let document = workspace.document(&asked.text_document.uri)?;
    let old = document.source.typed().text();
    let Ok(new) = cif_dsl::format(old) else { return Ok(None) };
    let start = shared(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let kept = shared(
        old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev()),
    );
    let changed = range(document.source.typed(), Extent { start, end: old.len() - kept });
    let edit =
        TextEdit::new(changed, new[start..new.len() - kept].replace('\n', document.line_end));
    Ok(Some(if new == old { Vec::new() } else { vec![edit] }))
}

/// How many bytes lie in the lines before the first pair that differs.
fn shared<'a>(lines: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
    lines.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}
