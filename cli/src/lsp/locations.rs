//! Between the editor's addresses and paths. A file has one path here, however it was reached.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use cif_dsl::Sources;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tempfile::TempDir;

use crate::disk::{SHIPPED, real};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// As the editor spells it.
pub fn spelt_path(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_str().strip_prefix("file:")?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = rest.strip_prefix("//").filter(|local| local.starts_with('/')).unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path[usize::from(has_drive)..].into())
}

/// What is no file of a pack, such as a buffer that was never saved, gets a made-up path.
pub fn document_path(uri: &Uri) -> PathBuf {
    let is_included = |path: &PathBuf| {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Sources::includes(&name) || Sources::includes(&format!("{}/{name}", folder.display()))
    };
    let made_up = || format!("{}.cif", utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC)).into();
    spelt_path(uri).filter(is_included).map_or_else(made_up, |path| real(&path))
}

pub fn file_uri(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(MAIN_SEPARATOR, "/");
    let start = match path.bytes().take_while(|&byte| byte == b'/').count() {
        0 => "file:///",
        1 => "file://",
        _ => "file:",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

/// Copies of the shipped packs, made when the editor is to show one of their files.
#[derive(Default)]
pub struct Copies(Option<TempDir>);

impl Copies {
    /// Where the copy lies, if this is the path of a shipped file.
    pub fn of(&mut self, shown_path: &str) -> Option<PathBuf> {
        let (pack, inner) = shown_path.strip_prefix(SHIPPED)?.split_once('/')?;
        if self.0.is_none() {
            self.0 = TempDir::with_prefix("cif-shipped-").ok();
        }
        let root = self.0.as_ref()?.path().join(pack);
        if !root.exists() {
            for (path, bytes) in cif_content::files(pack)? {
                copy(&root.join(path), bytes).ok()?;
            }
        }
        Some(root.join(inner))
    }

    pub fn is_shipped(&self, shown_path: &str) -> bool {
        let is_copy = |folder: &TempDir| Path::new(shown_path).starts_with(real(folder.path()));
        shown_path.starts_with(SHIPPED) || self.0.as_ref().is_some_and(is_copy)
    }
}

/// Read-only, since an edit to it would change nothing and be lost.
fn copy(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(path, bytes)?;
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions)
}
