//! `cif strings`

use std::path::PathBuf;

use cif_dsl::translate::{Update, languages, parse_language, update};
use cif_dsl::{MANIFEST, printable};

use crate::disk::{Reader, folder};
use crate::failure::{Failure, Result};
use crate::output::{print, write_file};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// The language, such as pt or pt-BR [default: each that has a file]
    #[arg(long, value_name = "LANGUAGE", value_parser = parse_language)]
    lang: Vec<String>,
    /// Add the lines of this dependency too
    #[arg(long, value_name = "PACK")]
    include: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result {
        let shown = self.pack.display();
        if !self.pack.join(MANIFEST).exists() {
            return Err(Failure::Usage(format!(
                "`{shown}` is not a folder with a `{MANIFEST}`; to translate a shipped or compiled \
                 pack, name the folder of a mod that depends on it"
            )));
        }
        let sources = folder(&self.pack).map_err(Failure::Data)?;
        let wanted = if self.lang.is_empty() { languages(&sources) } else { self.lang.clone() };
        if wanted.is_empty() {
            return Err(Failure::Usage(format!(
                "`{shown}` has no translation; start one with `--lang`"
            )));
        }
        let mut reader = Reader::default();
        let updates = wanted.iter().map(|language| {
            Ok(update(&sources, &mut |wanted| reader.fetch(wanted), language, &self.include)?)
        });
        // No file is written unless all can be updated.
        let updates: Vec<_> = updates.collect::<Result<_>>()?;
        let summaries: String = updates.iter().map(|it| self.write(it)).collect::<Result<_>>()?;
        print(|out| Ok(write!(out, "{}", printable(&summaries))?))
    }

    /// Gives a line that says what was done.
    fn write(&self, Update { path, text, coverage, obsolete }: &Update) -> Result<String> {
        let path = self.pack.join(path);
        if let Some((text, folder)) = text.as_ref().zip(path.parent()) {
            std::fs::create_dir_all(folder).map_err(|cause| Failure::file(folder, cause))?;
            let target = path.canonicalize().or_else(|_| folder.canonicalize())?;
            if !target.starts_with(self.pack.canonicalize()?) {
                return Err(Failure::file(&path, "a link leads this out of the pack"));
            }
            write_file(&path, text.as_bytes())?;
        }
        let done = if text.is_some() { "written" } else { "up to date" };
        let obsolete = if *obsolete > 0 { format!(", {obsolete} obsolete") } else { String::new() };
        Ok(format!("{}: {done}; {coverage}{obsolete}\n", path.display()))
    }
}
