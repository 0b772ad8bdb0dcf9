//! The `PACK..` arguments that most commands take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cif_dsl::{Checked, Input, MANIFEST, Sources};
use cif_engine::Rules;

use crate::disk::{Reader, shipped};
use crate::failure::{Failure, Result};

#[derive(Debug, Clone, clap::Args)]
pub struct Packs {
    /// Pack folders, .cifpack files or names of shipped packs, in load order [default: the pack in
    /// this folder, else bannerlord]
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
}

/// The outcome of one reading of the packs.
pub struct Loaded {
    pub checked: Checked,
    /// The folders and files that it came from, dependencies included.
    pub paths: Vec<PathBuf>,
}

impl Packs {
    pub fn named(packs: Vec<PathBuf>) -> Self {
        Self { packs }
    }

    /// Reads and checks the packs. Faults of content are in the result; only wrong usage fails.
    pub fn check(&self) -> Result<Loaded> {
        let mut reader = Reader::default();
        let default =
            [if Path::new(MANIFEST).exists() { "." } else { cif_content::DEFAULT }.into()];
        let named = if self.packs.is_empty() { &default[..] } else { &self.packs };
        let inputs: Vec<_> =
            named.iter().map(|name| find(name, &mut reader)).collect::<Result<_>>()?;
        let checked = match inputs.into_iter().collect() {
            Ok(inputs) => cif_dsl::check(inputs, &mut |wanted| reader.fetch(wanted)),
            Err(problem) => Checked::unreadable(problem),
        };
        Ok(Loaded { checked, paths: reader.paths })
    }

    /// The packs and their dependencies, linked.
    pub fn rules(&self) -> Result<Arc<Rules>> {
        Ok(Arc::new(self.check()?.checked.into_rules()?))
    }
}

/// A folder without a manifest does not hide the shipped pack of its name.
fn find(name: &Path, reader: &mut Reader) -> Result<std::result::Result<Input, String>> {
    let is_pack = name.is_file() || name.join(MANIFEST).exists();
    if let Some(pack) = name.to_str().filter(|_| !is_pack).and_then(shipped) {
        return Ok(Ok(pack));
    }
    let shown = name.display();
    if !name.exists() {
        let names: Vec<_> = cif_content::names().collect();
        return Err(Failure::Usage(format!(
            "`{shown}` is not a folder, a file or a shipped pack ({})",
            names.join(", ")
        )));
    }
    if name.is_file() && name.file_name().and_then(|it| it.to_str()).is_some_and(Sources::includes)
    {
        return Err(Failure::Usage(format!(
            "`{shown}` is part of a pack: name the folder that has its `{MANIFEST}`"
        )));
    }
    Ok(reader.read(name))
}
