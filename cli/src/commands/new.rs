//! `cif new`

use std::path::{Path, PathBuf};

use cif_dsl::{Checked, MANIFEST, Manifest};
use serde_json::json;

use crate::disk::real;
use crate::failure::{Failure, Result};
use crate::output::{remark, write_folder};
use crate::packs::{Loaded, Packs};

const PEOPLE: &str = include_str!("../../templates/people.cif");
const GREET: &str = include_str!("../../templates/greet.cif");
const MOD: &str = include_str!("../../templates/mod.cif");
const MOD_SCENE: &str = include_str!("../../templates/mod_scene.cif");

type Files = Vec<(String, String)>;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, which gives the pack its name. It must be new, or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make a mod of this pack: a folder, a .cifpack file or the name of a shipped pack
    #[arg(long, value_name = "PACK")]
    mod_of: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        let folder = resolve(&self.folder)?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let mut manifest =
            format!("[pack]\nname = \"{name}\"\nversion = \"0.1.0\"\nlanguage = \"en\"\n");
        if let Err(error) = Manifest::parse("", manifest.as_bytes()) {
            return Err(Failure::Usage(format!("{}; choose another folder", error.message)));
        }
        if self.mod_of.is_none() && cif_content::files(&name).is_some() {
            let problem = format!("`{name}` is a shipped pack; choose another folder");
            return Err(Failure::Usage(problem));
        }
        let mut files = match &self.mod_of {
            None => vec![("people.cif".into(), PEOPLE.into()), ("greet.cif".into(), GREET.into())],
            Some(base) => {
                let loaded = Packs::named(vec![base.clone()]).check()?;
                if loaded.checked.unit(&name).is_some() {
                    let problem =
                        format!("a mod cannot be called `{name}`, like a pack that it changes");
                    return Err(Failure::Usage(problem));
                }
                manifest += &dependencies(&loaded, &folder)?;
                mod_files(loaded.checked)?
            }
        };
        files.push((MANIFEST.into(), manifest));
        write_folder(&self.folder, &files)?;
        let shown = self.folder.display().to_string();
        let shown = if shown.contains(' ') { format!("\"{shown}\"") } else { shown };
        remark(format_args!("made the pack `{name}`; play it with: cif run {shown}"));
        Ok(())
    }
}

/// The whole path, with the links resolved in as much of it as exists.
fn resolve(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path).map_err(|cause| Failure::file(path, cause))?;
    Ok(real(&whole))
}

/// A shipped base was read from no path, and needs none.
fn dependencies(base: &Loaded, folder: &Path) -> Result<String> {
    let path = base.paths.first().map(|path| resolve(path)).transpose()?.map(|path| {
        let relative = pathdiff::diff_paths(&path, folder).unwrap_or(path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    });
    let lines = base.checked.units.iter().filter(|unit| unit.is_named).map(|unit| {
        // TOML quotes a text as JSON does.
        let (name, version) = (&unit.pack.name, json!(unit.pack.version.to_string()));
        let name = if name.is_ascii() { name.clone() } else { json!(name).to_string() };
        match &path {
            Some(path) => format!("{name} = {{ path = {}, version = {version} }}\n", json!(path)),
            None => format!("{name} = {version}\n"),
        }
    });
    Ok(format!("\n[dependencies]\n{}", lines.collect::<String>()))
}

fn mod_files(base: Checked) -> Result<Files> {
    let names = base.units.iter().flat_map(|unit| &unit.pack.names);
    let taken: Vec<_> = names.map(|name| name.text.clone()).collect();
    let mut files = vec![("mod.cif".into(), renamed(MOD, &taken))];
    if base.into_rules()?.default_scene().is_none() {
        files.push(("scene.cif".into(), renamed(MOD_SCENE, &taken)));
    }
    Ok(files)
}

/// A template, with a number after each name that it declares and that is taken.
fn renamed(template: &str, taken: &[String]) -> String {
    let source = std::sync::Arc::new(cif_dsl::SourceFile::new("", "", template));
    let declarations = cif_dsl::syntax::File::parse(source).declarations;
    let mut names: Vec<_> =
        declarations.iter().flat_map(|it| &it.names).map(|it| &it.name.text).collect();
    names.dedup();
    names.into_iter().filter(|name| taken.contains(name)).fold(
        template.into(),
        |text: String, name| {
            let free = (2..).map(|number| format!("{name}{number}")).find(|it| !taken.contains(it));
            text.replace(name, &free.unwrap_or_default())
        },
    )
}
