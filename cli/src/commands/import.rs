//! `cif import`

use std::path::{Path, PathBuf};

use cif_dsl::Sources;
use cif_dsl::import::{self, Imported, MAX_WORLD_SIZE};
use walkdir::{DirEntry, WalkDir};

use crate::disk::contents;
use crate::failure::{Failure, Result};
use crate::output::{remark, write_folder};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Import a world of the Ensemble engine, with the same scores
    Ensemble {
        /// The folder with the world's JSON files
        #[arg(value_name = "DIR")]
        world: PathBuf,
        /// The folder to write the pack to. It must be new, or empty
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
}

impl Args {
    pub fn run(self) -> Result {
        let Self::Ensemble { world, output } = self;
        let whole = std::path::absolute(&output).map_err(|cause| Failure::file(&output, cause))?;
        let name = whole.file_name().unwrap_or_default().to_string_lossy();
        let Imported { files, remarks } = import::ensemble(&name, &read(&world)?)?;
        write_folder(&output, &files)?;
        for found in &remarks {
            remark(format_args!("warning: {found}"));
        }
        remark(format_args!("wrote {} files to {}", files.len(), output.display()));
        // A world can pass a limit of the engine as a whole. Its author can then mend the pack.
        cif_dsl::compile([Sources::new(output.to_string_lossy(), files)])?;
        Ok(())
    }
}

/// The JSON files at any depth, by path.
fn read(root: &Path) -> Result<Sources> {
    if !root.is_dir() {
        let problem = "is not a folder: name the one that holds the world's JSON files";
        return Err(Failure::Usage(format!("`{}` {problem}", root.display())));
    }
    let (mut files, mut size) = (Vec::new(), 0);
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)) {
        let path = entry.map_err(|cause| Failure::Data(cause.to_string()))?.into_path();
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && !path.is_dir() {
            let bytes = contents(&path, MAX_WORLD_SIZE).map_err(Failure::Data)?;
            size += bytes.len();
            if size > MAX_WORLD_SIZE {
                let cause = format!("this world is larger than {} MiB", MAX_WORLD_SIZE >> 20);
                return Err(Failure::file(root, cause));
            }
            let inner = path.strip_prefix(root).unwrap_or(&path);
            files.push((inner.to_string_lossy().into_owned(), bytes));
        }
    }
    Ok(Sources::new(root.to_string_lossy(), files))
}

/// Ensemble's authoring tool keeps old copies of the rules in folders that start with `_bak`.
fn is_wanted(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_foreign = name.starts_with("_bak") || name == "node_modules";
    if is_foreign {
        remark(format_args!("warning: `{}` is left out", entry.path().display()));
    }
    !is_foreign && !name.starts_with('.')
}
