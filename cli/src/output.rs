//! Results go to the standard output, remarks to the standard error, and files are written whole.
//!
//! Pass authored text through [`cif_dsl::printable`] before it is shown.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use cif_dsl::{Diagnostic, printable};
use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::failure::{Failure, Result};

/// More findings than this are counted, but not drawn.
const MAX_DRAWN: usize = 200;

/// Lets `write` print results. With `?` on its writes, a closed pipe ends the command quietly.
pub fn print<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = write(&mut out)?;
    out.flush()?;
    Ok(result)
}

/// Writes a value as one line of JSON.
pub fn json_line(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn remark(text: impl Display) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn remark_on(diagnostics: &[Diagnostic]) {
    let _ = draw(&mut io::stderr(), diagnostics, has_colour(&io::stderr()));
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Draws findings with their source. If there are too many, the errors come first.
pub fn draw(out: &mut dyn Write, diagnostics: &[Diagnostic], colour: bool) -> io::Result<()> {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_width(100).with_links(false);
    let mut shown: Vec<_> = diagnostics.iter().collect();
    if shown.len() > MAX_DRAWN {
        shown.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    }
    for diagnostic in shown.iter().take(MAX_DRAWN) {
        let mut text = String::new();
        handler.render_report(&mut text, &diagnostic.report()).map_err(io::Error::other)?;
        writeln!(out, "{text}")?;
    }
    match shown.len().saturating_sub(MAX_DRAWN) {
        0 => Ok(()),
        more => writeln!(out, "and {more} more; `cif lint --json` lists them all"),
    }
}

/// Writes a file whole or not at all: a failure leaves the old one as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result {
    let write = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let folder =
            target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Failure::Data(format!("cannot write `{}`: {cause}", path.display())))
}

/// Makes a folder of files whole or not at all. Only an empty folder may be there already.
pub fn write_folder(path: &Path, files: &[(String, String)]) -> Result {
    if path.symlink_metadata().is_ok() && !path.read_dir().is_ok_and(|mut it| it.next().is_none()) {
        return Err(Failure::file(path, "this exists already; name a new folder"));
    }
    let write = || -> io::Result<()> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let parent = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(parent)?;
        let scratch = tempfile::tempdir_in(parent)?;
        let draft = scratch.path().join("draft");
        for (inner, text) in files {
            let file = draft.join(inner);
            std::fs::create_dir_all(file.parent().unwrap_or(&draft))?;
            std::fs::write(file, text)?;
        }
        if !target.exists() {
            return std::fs::rename(draft, target);
        }
        // A shell may stand in the empty folder, so it is filled and not replaced.
        draft.read_dir()?.try_for_each(|it| {
            it.and_then(|it| std::fs::rename(it.path(), target.join(it.file_name())))
        })
    };
    write().map_err(|cause| Failure::Data(format!("cannot write `{}`: {cause}", path.display())))
}
