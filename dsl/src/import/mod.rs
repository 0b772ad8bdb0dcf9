//! Turns a world of Ensemble, the open reference implementation of CiF, into the sources of a pack.

mod actions;
mod dialog;
mod interactions;
mod json;
mod names;
mod parts;
mod predicates;
mod remarks;
mod rules;
mod scene;
mod schema;
mod text;
mod ways;

use std::collections::BTreeMap;
use std::sync::Arc;

use cif_engine::limits::{MAX_MATCHES, MAX_ROLES};
use cif_engine::pack::BUILTIN;

use self::json::{Flaw, Json, Object, Read};
use self::names::Names;
use self::remarks::Remarks;
use self::rules::Kind;
use self::schema::Schema;
use crate::{Diagnostic, Errors, MANIFEST, SourceFile, Sources};

/// The most bytes that the files of a world may have.
pub const MAX_WORLD_SIZE: usize = 256 << 20;

const LINTS: &str = r#"
[lints]
# In Ensemble an action need not have every answer, nor words for one, and a role may be anyone.
allow = ["unreachable-outcome", "missing-line", "lone-role", "costly-rule"]
"#;

#[derive(Debug)]
pub struct Imported {
    /// Paths within the pack's folder, and their texts.
    pub files: Vec<(String, String)>,
    /// What was left out, renamed or changed, each at its place in the JSON.
    pub remarks: Vec<Diagnostic>,
}

/// Imports the JSON files of a world, which count in the order given, as a pack called after `name`.
pub fn ensemble(name: &str, world: &Sources) -> Result<Imported, Errors> {
    let (files, undecoded): (Vec<_>, Vec<_>) = (world.files.iter())
        .map(|(path, bytes)| SourceFile::decode_up_to(MAX_WORLD_SIZE, &world.location, path, bytes))
        .unzip();
    let (mut importer, mut entries) = (Importer::default(), Entries::default());
    let sort = |(file, undecoded): (_, Option<Diagnostic>)| {
        undecoded.or_else(|| entries.add(file, &mut importer.remarks).err().map(Flaw::into_error))
    };
    let errors: Vec<_> = files.iter().zip(undecoded).filter_map(sort).collect();
    let errors = if errors.is_empty() { entries.missing(&world.location) } else { errors };
    if !errors.is_empty() {
        return Err(Errors(errors));
    }

    importer.read_schema(&entries.schema);
    let cast = importer.read_cast(&entries.cast);
    importer.write_rules(&entries.rules);
    let actions = importer.read_actions(&entries.actions);
    importer.write_interactions(&actions);
    importer.write_influences();
    importer.write_facts();
    let name = Some(names::word(name)).filter(|name| name != BUILTIN && !name.is_empty());
    let name = name.as_deref().unwrap_or("ensemble");
    importer.write_scene(name, &cast, &entries.history);

    let manifest =
        (MANIFEST.into(), format!("[pack]\nname = \"{name}\"\nversion = \"0.1.0\"\n{LINTS}"));
    let sources = importer.files.into_iter().map(|(path, text)| Ok((path, crate::format(&text)?)));
    let files = std::iter::once(Ok(manifest)).chain(sources).collect::<Result<_, Errors>>()?;
    Ok(Imported { files, remarks: importer.remarks.finish() })
}

/// The entries of all files, by what they are.
#[derive(Default)]
struct Entries<'a> {
    schema: Vec<Json<'a>>,
    /// With the key of each, unless the cast is a list.
    cast: Vec<(Option<String>, Json<'a>)>,
    history: Vec<Json<'a>>,
    rules: Vec<(Option<Kind>, Json<'a>)>,
    actions: Vec<Json<'a>>,
}

impl<'a> Entries<'a> {
    fn add(&mut self, file: &'a Arc<SourceFile>, remarks: &mut Remarks) -> Read<()> {
        const KEYS: [&str; 7] =
            ["schema", "cast", "history", "rules", "triggerRules", "volitionRules", "actions"];
        let json = Json::parse(file)?;
        let Some(mut top) = json.object().ok().filter(|top| KEYS.iter().any(|key| top.has(key)))
        else {
            remarks.add(json, "this file is left out: it is no part of an Ensemble world");
            return Ok(());
        };
        self.schema.extend(top.list("schema")?);
        self.history.extend(top.list("history")?);
        self.actions.extend(top.list("actions")?);
        if let Some(cast) = top.take("cast") {
            match cast.list() {
                Ok(listed) => self.cast.extend(listed.into_iter().map(|entry| (None, entry))),
                Err(_) => self.cast.extend(cast.object()?.rest().map(|(id, it)| (Some(id), it))),
            }
        }
        self.add_rules(&mut top, remarks)?;
        remarks.unread(top, "a file");
        Ok(())
    }

    fn add_rules(&mut self, top: &mut Object<'a>, remarks: &mut Remarks) -> Read<()> {
        for (key, kind) in [("triggerRules", Kind::Trigger), ("volitionRules", Kind::Volition)] {
            self.rules.extend(top.list(key)?.into_iter().map(|rule| (Some(kind), rule)));
        }
        let (rules, kinds) =
            (top.list("rules")?, [("trigger", Kind::Trigger), ("volition", Kind::Volition)]);
        let kind = top.take("type").map(|kind| kind.one_of(&kinds)).transpose();
        if let Some(kind) = remarks.or_left_out(kind, || "this set of rules".into()) {
            self.rules.extend(rules.into_iter().map(|rule| (kind, rule)));
        }
        Ok(())
    }

    fn missing(&self, location: &str) -> Vec<Diagnostic> {
        let needed = [("schema", self.schema.is_empty()), ("cast", self.cast.is_empty())];
        let error = |(key, _)| {
            Diagnostic::error("import", format!("no JSON file in `{location}` gives a `{key}`"))
                .help("an Ensemble world has at least a schema and a cast")
        };
        needed.into_iter().filter(|(_, is_missing)| *is_missing).map(error).collect()
    }
}

#[derive(Default)]
struct Importer {
    schema: Schema,
    /// Of facts, influences and conditions.
    names: Names,
    /// By name.
    influences: BTreeMap<String, rules::Influence>,
    has_fractional_weights: bool,
    cast_size: usize,
    files: BTreeMap<String, String>,
    remarks: Remarks,
}

impl Importer {
    /// Adds a paragraph to a file.
    fn write(&mut self, path: &str, text: &str) {
        let file = self.files.entry(path.into()).or_default();
        file.extend([if file.is_empty() { "" } else { "\n" }, text, "\n"]);
    }

    /// Refuses more roles to search for than the engine takes with this cast.
    fn afford(&self, roles: usize, at: Json<'_>) -> Read<()> {
        let size = self.cast_size as u64;
        if roles > usize::from(MAX_ROLES) {
            Err(at.flaw(format!("it has {roles} roles to fill, and the limit is {MAX_ROLES}")))
        } else if size.saturating_pow(roles as u32) > MAX_MATCHES {
            let cause = format!("{size} people fill its {roles} roles in over {MAX_MATCHES} ways");
            Err(at.flaw(cause))
        } else {
            Ok(())
        }
    }
}
