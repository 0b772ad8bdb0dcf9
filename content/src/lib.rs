//! The shipped packs, embedded as sources.

use include_dir::{Dir, include_dir};

static PACKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/packs");

/// The pack that plays when none is named.
pub const DEFAULT: &str = "bannerlord";

pub fn names() -> impl Iterator<Item = &'static str> {
    PACKS.dirs().filter_map(|pack| pack.path().to_str())
}

/// The files of a shipped pack: paths within its folder, with `/` between their parts, and contents.
pub fn files(name: &str) -> Option<Vec<(String, &'static [u8])>> {
    let pack = PACKS.dirs().find(|pack| pack.path().as_os_str() == name)?;
    let (mut folders, mut files) = (vec![pack], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(pack.path()).ok()?;
            files.push((path.to_str()?.replace('\\', "/"), file.contents()));
        }
    }
    Some(files)
}
