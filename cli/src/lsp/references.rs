//! Definitions, references and renaming, across a pack and its mods.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cif_dsl::editor::{Mention, Target, View, is_name};
use cif_dsl::{Checked, Diagnostic, Extent, Place, SourceFile};
use lsp_types::{
    DocumentHighlight, DocumentHighlightParams, GotoDefinitionParams, GotoDefinitionResponse,
    Location, PrepareRenameResponse, ReferenceParams, RenameParams, TextDocumentPositionParams,
    TextEdit, WorkspaceEdit,
};

use super::Answer;
use super::document::{offset, range};
use super::workspace::{Workspace, check, root_of};

/// The mentions in each file, by its path.
type Mentions = BTreeMap<String, Vec<Mention>>;

/// Answers about the word at a position, if there is one.
pub fn at_word<T>(
    workspace: &mut Workspace,
    at: &TextDocumentPositionParams,
    answer: impl FnOnce(View<'_>, Extent) -> Option<T>,
) -> Answer<T> {
    let path = workspace.path(&at.text_document.uri);
    let checked = workspace.check(root_of(&path));
    let Some(view) = View::of(&checked, &path) else { return Ok(None) };
    Ok(view.word(offset(&view.file().source, at.position)).and_then(|word| answer(view, word)))
}

fn target(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Answer<Target> {
    at_word(workspace, at, |view, word| view.target(word))
}

pub fn definition(
    workspace: &mut Workspace,
    asked: GotoDefinitionParams,
) -> Answer<GotoDefinitionResponse> {
    Ok(match target(workspace, &asked.text_document_position_params)? {
        Some(Target::Declared(place)) => workspace.location(&place).map(Into::into),
        _ => None,
    })
}

pub fn highlights(
    workspace: &mut Workspace,
    asked: DocumentHighlightParams,
) -> Answer<Vec<DocumentHighlight>> {
    at_word(workspace, &asked.text_document_position_params, |view, word| {
        let ranges = view
            .mentions(&view.target(word)?)
            .into_iter()
            .map(|it| range(&it.place.file, it.place.extent));
        Some(ranges.map(|range| DocumentHighlight { range, kind: None }).collect())
    })
}

pub fn references(workspace: &mut Workspace, asked: ReferenceParams) -> Answer<Vec<Location>> {
    let at = &asked.text_document_position;
    let Some(target) = target(workspace, at)? else { return Ok(None) };
    let all = mentions(checks(workspace, at, &target).values().map(Rc::as_ref), &target);
    let wanted =
        all.values().flatten().filter(|it| asked.context.include_declaration || !it.is_declaration);
    Ok(Some(wanted.filter_map(|mention| workspace.location(&mention.place)).collect()))
}

/// The checks that may hold uses of a target, by their roots.
fn checks(
    workspace: &mut Workspace,
    at: &TextDocumentPositionParams,
    target: &Target,
) -> BTreeMap<PathBuf, Rc<Checked>> {
    let mut roots = workspace.mod_roots();
    roots.insert(root_of(&workspace.path(&at.text_document.uri)).into());
    let mut checks: BTreeMap<_, _> =
        roots.into_iter().map(|root| (root.clone(), workspace.check(&root))).collect();
    if let Target::Declared(place) = target {
        checks.retain(|_, checked| View::of(checked, place.file.shown_path.as_ref()).is_some());
    }
    checks
}

fn mentions<'a>(checks: impl Iterator<Item = &'a Checked>, target: &Target) -> Mentions {
    let mut all = Mentions::new();
    for view in checks.flat_map(View::all) {
        all.entry(view.file().source.shown_path.clone()).or_insert_with(|| view.mentions(target));
    }
    all.retain(|_, mentions| !mentions.is_empty());
    all
}

/// The declaration of the name at a position, if it is the author's to change.
fn renamable(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Result<Place, String> {
    match target(workspace, at)?.ok_or("there is no declared name here")? {
        Target::Declared(place) if !workspace.copies.is_shipped(&place.file.shown_path) => {
            Ok(place)
        }
        other => {
            Err(format!("`{}` is built in, or belongs to a shipped or compiled pack", other.name()))
        }
    }
}

pub fn prepare_rename(
    workspace: &mut Workspace,
    at: TextDocumentPositionParams,
) -> Answer<PrepareRenameResponse> {
    renamable(workspace, &at)?;
    at_word(workspace, &at, |view, word| {
        Some(PrepareRenameResponse::Range(range(&view.file().source, word)))
    })
}

pub fn rename(workspace: &mut Workspace, asked: RenameParams) -> Answer<WorkspaceEdit> {
    let composed = SourceFile::new("", "", asked.new_name.trim());
    let (at, name) = (&asked.text_document_position, composed.text());
    let declaration = renamable(workspace, at)?;
    if !is_name(name) {
        return Err(format!(
            "`{name}` is not a name: use letters, digits and `_`, and start with a letter"
        ));
    }
    let target = Target::Declared(declaration.clone());
    let before = checks(workspace, at, &target);
    let all = mentions(before.values().map(Rc::as_ref), &target);
    if let Some(unsure) = all.values().flatten().find(|mention| !mention.is_certain) {
        let message =
            format!("mend the errors first: they hide what this `{}` means", target.name());
        return Err(Diagnostic::error("rename", message)
            .at(&unsure.place.file, unsure.place.extent)
            .to_string());
    }
    try_out(workspace, &before, &all, &declaration, name)?;
    let edits = all.iter().filter_map(|(path, mentions)| {
        let edit =
            |it: &Mention| TextEdit::new(range(&it.place.file, it.place.extent), name.into());
        Some((workspace.uri(path)?, mentions.iter().map(edit).collect()))
    });
    Ok(Some(WorkspaceEdit::new(edits.collect())))
}

/// Checks the packs as the renaming would leave them. It must bring no error, and the name must
/// neither take over the uses of another nor lose its own.
fn try_out(
    workspace: &Workspace,
    before: &BTreeMap<PathBuf, Rc<Checked>>,
    all: &Mentions,
    declaration: &Place,
    name: &str,
) -> Result<(), String> {
    let renamed: BTreeMap<_, _> =
        all.iter().map(|(path, mentions)| (path, renamed(mentions, name))).collect();
    let mut texts = workspace.texts();
    texts.extend(renamed.iter().map(|(path, (text, _))| (Path::new(path), text.as_str())));
    let after: Vec<_> = before.keys().map(|root| check(root, &texts).0).collect();
    for (before, after) in before.values().zip(&after) {
        let line = |it: &Diagnostic| {
            it.place
                .as_ref()
                .map(|at| (at.file.shown_path.clone(), at.file.position(at.extent.start).0))
        };
        let known: std::collections::BTreeSet<_> =
            before.diagnostics.iter().map(|it| (it.code, line(it))).collect();
        if let Some(error) = after
            .diagnostics
            .iter()
            .find(|it| it.is_error() && !known.contains(&(it.code, line(it))))
        {
            return Err(format!("`{name}` cannot be used: {}", error.message));
        }
    }
    let path = &declaration.file.shown_path;
    let moved = || {
        let index = all.get(path)?.iter().position(|mention| mention.is_declaration)?;
        let file = View::of(after.first()?, path.as_ref())?.file().source.clone();
        let found = mentions(
            after.iter(),
            &Target::Declared(Place { file, extent: renamed[path].1[index] }),
        );
        let extents =
            |mentions: &Vec<Mention>| mentions.iter().map(|it| it.place.extent).collect::<Vec<_>>();
        Some(found.values().map(extents).eq(renamed.values().map(|(_, extents)| extents.clone())))
    };
    match moved() {
        Some(true) => Ok(()),
        _ => Err(format!(
            "`{name}` cannot be used: it already means something else where it would stand"
        )),
    }
}

/// The text of a file with a name in place of its mentions, and where that name then stands.
fn renamed(mentions: &[Mention], name: &str) -> (String, Vec<Extent>) {
    let old = mentions.first().map_or("", |mention| mention.place.file.text());
    let (mut text, mut extents, mut copied) = (String::new(), Vec::new(), 0);
    for Mention { place, .. } in mentions {
        text += &old[copied..place.extent.start];
        extents.push(Extent::of(text.len(), name));
        text += name;
        copied = place.extent.end;
    }
    (text + &old[copied..], extents)
}
