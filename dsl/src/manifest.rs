//! `pack.toml`.

use std::sync::Arc;

use cif_engine::limits::MAX_PACKS;
use cif_engine::pack::{BUILTIN, Dependency};
use indexmap::IndexMap;
use semver::{Version, VersionReq};
use serde::Deserialize;
use toml::Spanned;
use unic_langid::LanguageIdentifier;

use crate::{Diagnostic, Extent, SourceFile};

/// The name of the file that makes a folder a pack.
pub const MANIFEST: &str = "pack.toml";

#[derive(Debug, Clone)]
pub struct Manifest {
    pub file: Arc<SourceFile>,
    pub name: String,
    pub version: Version,
    pub language: String,
    pub dependencies: Vec<Dependency>,
    /// For each dependency, its `path` and where it is written.
    pub origins: Vec<(Option<String>, Extent)>,
    /// The codes of lints that are not reported in this pack.
    pub allowed: Vec<(String, Extent)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    pack: Header,
    #[serde(default)]
    dependencies: IndexMap<Spanned<String>, Spanned<toml::Value>>,
    #[serde(default)]
    lints: Lints,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    name: Spanned<String>,
    version: Option<Spanned<String>>,
    language: Option<Spanned<String>>,
    #[serde(rename = "description")]
    _description: Option<String>,
    #[serde(rename = "authors")]
    _authors: Option<Vec<String>>,
    #[serde(rename = "license")]
    _license: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lints {
    allow: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a version in quotes, or `{ path = \"../base\" }`")]
struct Requirement {
    path: Option<String>,
    version: Option<String>,
}

impl Manifest {
    pub fn parse(location: &str, bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let (file, error) = SourceFile::decode(location, MANIFEST, bytes);
        error.map_or(Ok(()), Err)?;
        let refuse = |extent: std::ops::Range<usize>, message: &str, help: &str| {
            Box::new(
                Diagnostic::error("manifest", message.trim()).at(&file, extent.into()).help(help),
            )
        };
        let Written { pack, dependencies, lints } =
            toml::from_str(file.text()).map_err(|error| {
                let extent = error.span().unwrap_or_default();
                let line = file.line(file.position(extent.start).0);
                refuse(extent, error.message(), advise(&file.text()[line.range()]))
            })?;
        let name = pack.name.get_ref();
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        if name.is_empty() || !is_word || name == BUILTIN {
            let help = format!(
                "use letters, digits, `_` and `-` with no spaces, and any name but `{BUILTIN}`"
            );
            Err(refuse(pack.name.span(), &format!("a pack cannot be called `{name}`"), &help))?;
        }
        let version = pack.version.map_or(Ok(Version::new(0, 1, 0)), |version| {
            let message = format!("`{version}` is not a version");
            let help = "a version has three numbers, as in `0.1.0`";
            version.get_ref().parse().map_err(|_| refuse(version.span(), &message, help))
        })?;
        let language = pack.language.map_or(Ok("en".into()), |language| {
            let message = format!("`{language}` is not a language");
            let parsed = language.get_ref().parse::<LanguageIdentifier>();
            let refusal = |_| refuse(language.span(), &message, "write it as `en` or `pt-BR`");
            parsed.map(|language| language.to_string()).map_err(refusal)
        })?;
        let mut manifest = Self {
            file: file.clone(),
            name: name.clone(),
            version,
            language,
            dependencies: Vec::new(),
            origins: Vec::new(),
            allowed: lints
                .allow
                .iter()
                .map(|code| (code.to_string(), code.span().into()))
                .collect(),
        };
        for (name, value) in dependencies {
            if manifest.dependencies.len() == MAX_PACKS {
                let message = format!("a pack may have up to {MAX_PACKS} dependencies");
                return Err(refuse(name.span(), &message, ""));
            }
            let (path, version) =
                requirement(value.get_ref()).map_err(|cause| refuse(value.span(), &cause, ""))?;
            manifest.origins.push((path, name.span().into()));
            manifest.dependencies.push(Dependency { name: name.into_inner(), version });
        }
        Ok(manifest)
    }
}

fn requirement(value: &toml::Value) -> Result<(Option<String>, VersionReq), String> {
    let Requirement { path, version } = match value {
        toml::Value::String(version) => Requirement { path: None, version: Some(version.clone()) },
        _ => {
            value.clone().try_into().map_err(|error: toml::de::Error| error.message().to_owned())?
        }
    };
    // Windows would sign in to that machine with the user's name.
    if path.as_ref().is_some_and(|path| {
        ["//", "/?"].iter().any(|start| path.replace('\\', "/").starts_with(start))
    }) {
        return Err("a dependency's `path` cannot lead to another machine or a device".into());
    }
    let version = version.as_deref().unwrap_or("*");
    let refusal = |_| format!("`{version}` is not a version requirement, such as `0.1` or `>=1.2`");
    Ok((path, version.parse().map_err(refusal)?))
}

/// The likely cause of a fault in this line of TOML.
fn advise(line: &str) -> &'static str {
    if line.contains(['“', '”', '„', '‘', '’']) {
        "text needs straight quotes, not curly ones"
    } else if line.contains(['\u{A0}', '\u{200B}']) {
        "this line has a no-break or zero-width space: type it again"
    } else if line.contains('\\') {
        "write paths with `/`, also on Windows"
    } else {
        "a manifest starts with the line `[pack]`, and then `name = \"my_pack\"`"
    }
}
