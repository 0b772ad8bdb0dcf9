//! The open documents, and the checks of their packs with unsaved text in place of what is on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cif_dsl::{Checked, Input, MANIFEST, Manifest, Place, Sources};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, Location, Uri,
};
use serde_json::Value;

use super::document::{Document, range};
use super::locations::{Copies, document_path, file_uri, spelt_path};
use crate::disk::{Reader, inner_path, path_of, real, search, shipped};

/// How many files and folders are looked at in search of mods, in case the editor opened a whole disk.
const MAX_SEARCHED: usize = 50_000;

/// Texts that stand in for files.
pub type Texts<'a> = BTreeMap<&'a Path, &'a str>;
type Reading = Result<Input, String>;

/// A check, and all that it read. It holds for as long as reading again gives the same.
struct Analysis {
    checked: Rc<Checked>,
    readings: Vec<(PathBuf, Reading)>,
}

/// A pack is known by its root: its folder or, for a file outside any pack, that file.
#[derive(Default)]
pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    pub copies: Copies,
    /// The editor's folders: the real path of each, and how the editor spells it.
    folders: BTreeMap<PathBuf, PathBuf>,
    analyses: BTreeMap<PathBuf, Analysis>,
}

impl Workspace {
    pub fn new(client: &Value) -> Self {
        let listed =
            client["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        let uris = listed.chain([&client["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
        Self { folders: uris.filter_map(|uri| folder(&uri)).collect(), ..Self::default() }
    }

    pub fn change_folders(
        &mut self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        for (path, _) in event.removed.iter().filter_map(|it| folder(&it.uri)) {
            self.folders.remove(&path);
        }
        self.folders.extend(event.added.iter().filter_map(|it| folder(&it.uri)));
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        self.documents.insert(document_path(&text_document.uri), Document::new(text_document));
    }

    pub fn change(&mut self, change: DidChangeTextDocumentParams) {
        let path = self.path(&change.text_document.uri);
        if let Some(document) = self.documents.get_mut(&path) {
            document.version = change.text_document.version;
            change.content_changes.into_iter().for_each(|change| document.apply(change));
        }
    }

    pub fn close(&mut self, closed: DidCloseTextDocumentParams) {
        self.documents.remove(&self.path(&closed.text_document.uri));
        let roots = self.open_roots();
        self.analyses.retain(|root, _| roots.contains(root));
    }

    /// An open document keeps its path, even if its folder has since been moved.
    pub fn path(&self, uri: &Uri) -> PathBuf {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri);
        open.map_or_else(|| document_path(uri), |(path, _)| path.clone())
    }

    pub fn document(&self, uri: &Uri) -> Result<&Document, String> {
        self.documents.get(&self.path(uri)).ok_or_else(|| format!("`{}` is not open", uri.as_str()))
    }

    /// The address under which the editor knows a file, or would.
    pub fn uri(&mut self, shown_path: &str) -> Option<Uri> {
        let path = self.copies.of(shown_path).unwrap_or_else(|| shown_path.into());
        if let Some(document) = self.documents.get(&path) {
            return Some(document.uri.clone());
        }
        let respelt = self
            .folders
            .iter()
            .find_map(|(real, spelt)| Some(spelt.join(path.strip_prefix(real).ok()?)));
        file_uri(&respelt.unwrap_or(path))
    }

    pub fn location(&mut self, Place { file, extent }: &Place) -> Option<Location> {
        Some(Location::new(self.uri(&file.shown_path)?, range(file, *extent)))
    }

    pub fn texts(&self) -> Texts<'_> {
        self.documents.iter().map(|(path, it)| (path.as_path(), it.source.typed().text())).collect()
    }

    pub fn open_roots(&self) -> BTreeSet<PathBuf> {
        self.documents.keys().map(|path| root_of(path).into()).collect()
    }

    /// The packs that depend on another, among those that are open or in the editor's folders.
    pub fn mod_roots(&self) -> BTreeSet<PathBuf> {
        let entries =
            self.folders.keys().flat_map(|folder| search(folder).flatten().take(MAX_SEARCHED));
        let manifests = entries.filter(|entry| entry.file_name() == MANIFEST);
        let found = manifests.filter_map(|entry| Some(entry.path().parent()?.to_owned()));
        let is_mod = |root: &PathBuf| {
            let bytes = crate::disk::contents(&root.join(MANIFEST), cif_dsl::MAX_FILE_SIZE)
                .unwrap_or_default();
            Manifest::parse("", &bytes).is_ok_and(|manifest| !manifest.dependencies.is_empty())
        };
        found.chain(self.open_roots()).filter(is_mod).collect()
    }

    /// The check of a pack as it is now.
    pub fn check(&mut self, root: &Path) -> Rc<Checked> {
        let texts = self.texts();
        let holds =
            |known: &&Analysis| known.readings.iter().all(|(path, old)| read(path, &texts) == *old);
        if let Some(known) = self.analyses.get(root).filter(holds) {
            return known.checked.clone();
        }
        let (checked, readings) = check(root, &texts);
        let checked = Rc::new(checked.lint());
        self.analyses.insert(root.into(), Analysis { checked: checked.clone(), readings });
        checked
    }

    /// The latest check of a pack, however old: for what cannot wait.
    pub fn latest(&mut self, root: &Path) -> Rc<Checked> {
        self.analyses
            .get(root)
            .map(|known| known.checked.clone())
            .unwrap_or_else(|| self.check(root))
    }
}

fn folder(uri: &Uri) -> Option<(PathBuf, PathBuf)> {
    spelt_path(uri).map(|path| (real(&path), path))
}

/// Hidden files, and those in hidden folders, are no part of the pack around them.
pub fn root_of(file: &Path) -> &Path {
    let is_shown = |path: &&Path| {
        path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let mut folders = file.ancestors().take_while(is_shown).filter_map(Path::parent);
    folders.find(|folder| folder.is_absolute() && folder.join(MANIFEST).exists()).unwrap_or(file)
}

pub fn check(root: &Path, texts: &Texts<'_>) -> (Checked, Vec<(PathBuf, Reading)>) {
    let mut readings = Vec::new();
    let mut note = |path: PathBuf| {
        let reading = read(&path, texts);
        readings.push((path, reading.clone()));
        reading
    };
    let checked = match note(root.into()) {
        Ok(input) => cif_dsl::check(vec![input], &mut |wanted| match path_of(wanted) {
            Some(path) => note(path).map(Some),
            None => Ok(shipped(wanted.name)),
        }),
        Err(problem) => Checked::unreadable(problem),
    };
    (checked, readings)
}

fn read(root: &Path, texts: &Texts<'_>) -> Reading {
    if let Some((text, name)) = texts.get(root).zip(root.file_name()) {
        let location = root.parent().unwrap_or(root).to_string_lossy();
        let files =
            [(MANIFEST.into(), "[pack]\nname = \"untitled\""), (name.to_string_lossy(), *text)];
        return Ok(Sources::new(location, files).into());
    }
    let root = real(root);
    let mut input = Reader::default().read(&root)?;
    if let Input::Sources(Sources { files, .. }) = &mut input {
        for (path, text) in texts.iter().filter(|(path, _)| root_of(path) == root) {
            let inner = inner_path(&root, path);
            files.retain(|(path, _)| *path != inner);
            files.push((inner, text.as_bytes().into()));
        }
        files.sort();
    }
    Ok(input)
}
