//! `cif fmt`

use std::io::Read;
use std::path::{Path, PathBuf};

use cif_dsl::{MAX_FILE_SIZE, format_file, printable};

use crate::disk::{contents, is_source, search};
use crate::failure::{Failure, Result};
use crate::output::{print, remark, write_file};

const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Args {
    /// .cif files, or folders to search for them; - formats the standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let files: Vec<_> = self.paths.iter().map(|path| sources(path)).collect::<Result<_>>()?;
        let mut result = Ok(());
        for file in files.concat() {
            match self.format(&file) {
                Ok(()) | Err(Failure::ClosedPipe) => {}
                Err(failure) => {
                    failure.report();
                    result = Err(Failure::Reported);
                }
            }
        }
        result
    }

    fn format(&self, path: &Path) -> Result {
        let (is_piped, name) = (path == STANDARD_INPUT, path.to_string_lossy());
        let mut old = Vec::new();
        if is_piped {
            std::io::stdin().take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut old)?;
        } else {
            old = contents(path, MAX_FILE_SIZE).map_err(Failure::Data)?;
        }
        let new = format_file(&name, &old)?;
        if is_piped && !self.check {
            print(|out| Ok(out.write_all(&new)?))
        } else if new == old {
            Ok(())
        } else if self.check {
            // The exit status gives the verdict, whether or not anyone reads the list.
            let _ = print(|out| Ok(writeln!(out, "{}", printable(&name))?));
            Err(Failure::Reported)
        } else if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            Err(Failure::file(path, "this file is read-only"))
        } else {
            write_file(path, &new).map(|()| remark(format_args!("formatted {name}")))
        }
    }
}

fn sources(path: &Path) -> Result<Vec<PathBuf>> {
    if path == STANDARD_INPUT || path.is_file() && is_source(path) {
        return Ok(vec![path.into()]);
    }
    if !path.is_dir() {
        return Err(Failure::Usage(format!("`{}` is not a folder or a .cif file", path.display())));
    }
    let mut files = Vec::new();
    for entry in search(path) {
        let entry = entry.map_err(|cause| Failure::Data(cause.to_string()))?;
        if entry.file_type().is_file() && is_source(entry.path()) {
            files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).into());
        }
    }
    if files.is_empty() {
        remark(format_args!("`{}` has no .cif files", path.display()));
    }
    Ok(files)
}
