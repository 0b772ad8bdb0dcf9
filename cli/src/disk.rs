//! Reads packs from folders and files, and finds their dependencies.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cif_dsl::{Input, MANIFEST, MAX_FILE_SIZE, Sources, Wanted};
use cif_engine::Pack;
use walkdir::{DirEntry, WalkDir};

/// What the location of a shipped pack starts with.
pub const SHIPPED: &str = "shipped:";
/// The most bytes in a `.cifpack` file, and in all the files of a folder.
const MAX_PACK_SIZE: usize = 256 << 20;

#[derive(Default)]
pub struct Reader {
    /// The folders and `.cifpack` files that were read, or tried.
    pub paths: Vec<PathBuf>,
}

impl Reader {
    /// A pack folder, or a `.cifpack` file.
    pub fn read(&mut self, path: &Path) -> Result<Input, String> {
        self.paths.push(path.into());
        if path.is_dir() {
            return folder(path).map(Input::Sources);
        }
        let bytes = contents(path, MAX_PACK_SIZE)?;
        if bytes.len() > MAX_PACK_SIZE {
            return Err(too_large(path));
        }
        Pack::decode(&bytes).map(Input::Compiled).map_err(|cause| about(path, cause))
    }

    pub fn fetch(&mut self, wanted: Wanted<'_>) -> Result<Option<Input>, String> {
        match path_of(wanted) {
            Some(path) => self.read(&path).map(Some),
            None => Ok(shipped(wanted.name)),
        }
    }
}

/// Where a dependency lies, unless it is to be found among the shipped packs.
pub fn path_of(wanted: Wanted<'_>) -> Option<PathBuf> {
    let path = wanted.path.filter(|_| !wanted.from.starts_with(SHIPPED))?;
    Some(Path::new(wanted.from).join(path.replace('\\', "/")))
}

pub fn shipped(name: &str) -> Option<Input> {
    Some(Sources::new(format!("{SHIPPED}{name}"), cif_content::files(name)?).into())
}

/// The files of the pack in this folder. Hidden files, and packs within it, are not its own.
pub fn folder(root: &Path) -> Result<Sources, String> {
    let location = root.to_str().ok_or_else(|| about(root, "this path is not Unicode"))?;
    let mut sources = Sources { location: location.into(), files: Vec::new() };
    if !root.join(MANIFEST).exists() {
        return Ok(sources);
    }
    let home = root.canonicalize().map_err(|cause| about(root, cause))?;
    let is_own = |entry: &DirEntry| {
        entry.depth() == 0 || !is_hidden(entry) && !entry.path().join(MANIFEST).exists()
    };
    let mut size = 0;
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_own) {
        let entry = entry.map_err(|cause| cause.to_string())?;
        let path = entry.path();
        let inner = inner_path(root, path);
        let is_wanted = Sources::includes(&inner) && !path.is_dir();
        if entry.depth() > 0 && entry.path_is_symlink() && (is_wanted || path.is_dir()) {
            let target = path.canonicalize().map_err(|cause| about(path, cause))?;
            if !target.starts_with(&home) {
                return Err(about(
                    path,
                    "this link leads out of the pack; make what it needs a dependency",
                ));
            }
        }
        if is_wanted {
            let bytes = contents(path, MAX_FILE_SIZE)?;
            size += bytes.len();
            if size > MAX_PACK_SIZE {
                return Err(too_large(root));
            }
            sources.files.push((inner, bytes));
        }
    }
    Ok(sources)
}

/// With links resolved, as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let resolve = |known: &Path| {
        let mut real = dunce::canonicalize(known).ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}

/// A path within a pack's folder, with `/` between its parts.
pub fn inner_path(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// All that lies in a folder, but for what is hidden or was put there by a build. Follows no links.
pub fn search(root: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_built =
        |it: &DirEntry| it.file_name() == "node_modules" || it.path().join("CACHEDIR.TAG").exists();
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries.filter_entry(move |it| {
        it.depth() == 0 || !(is_hidden(it) || it.file_type().is_dir() && is_built(it))
    })
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cif"))
}

/// A file's bytes, up to one more than `limit`.
pub fn contents(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if !path.metadata().map_err(|cause| about(path, cause))?.is_file() {
        return Err(about(path, "this is not a plain file"));
    }
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| about(path, cause))
}

fn too_large(path: &Path) -> String {
    about(path, format_args!("this pack is larger than {} MiB", MAX_PACK_SIZE >> 20))
}

fn about(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("`{}`: {cause}", path.display())
}
