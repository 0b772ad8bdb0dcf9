//! Finds a pack's PO files. The name of each says its language.

use std::sync::Arc;

use unic_langid::LanguageIdentifier;

use super::po::Catalog;
use crate::gather::is_translation;
use crate::{Diagnostic, Extent, SourceFile, Sources};

pub(crate) struct LanguageFile {
    pub language: String,
    pub source: Arc<SourceFile>,
    pub catalog: Catalog,
}

/// A language tag in its usual spelling: `pt-BR` for `pt_br`.
pub fn parse_language(tag: &str) -> Result<String, String> {
    // The standard reserves longer codes, and has given out none: `french` is a slip.
    let is_code =
        |it: &LanguageIdentifier| !it.language.is_empty() && it.language.as_str().len() < 4;
    let language = tag.parse().ok().filter(is_code).map(|language| language.to_string());
    language.ok_or_else(|| format!("`{tag}` is not a language code, such as `pt` or `pt-BR`"))
}

/// The languages that a pack has a file for.
pub fn languages(sources: &Sources) -> Vec<String> {
    listed(sources).into_iter().filter_map(|(path, _)| language_of(path).ok()).collect()
}

fn listed(sources: &Sources) -> Vec<&(String, Vec<u8>)> {
    let mut files: Vec<_> = sources.files.iter().filter(|(path, _)| is_translation(path)).collect();
    files.sort_by_key(|(path, _)| path);
    files
}

fn language_of(path: &str) -> Result<String, String> {
    parse_language(&path["lang/".len()..path.len() - ".po".len()])
}

/// The sound files, and the faults of the others.
pub(crate) fn read_all(sources: &Sources) -> (Vec<LanguageFile>, Vec<Diagnostic>) {
    read(sources, listed(sources))
}

/// The file of one language, if there is one.
pub(super) fn read_one(
    sources: &Sources,
    language: &str,
) -> Result<Option<LanguageFile>, Vec<Diagnostic>> {
    let mut wanted = listed(sources);
    wanted.retain(|(path, _)| language_of(path).is_ok_and(|found| found == language));
    let (mut files, errors) = read(sources, wanted);
    if errors.is_empty() { Ok(files.pop()) } else { Err(errors) }
}

fn read(
    sources: &Sources,
    wanted: Vec<&(String, Vec<u8>)>,
) -> (Vec<LanguageFile>, Vec<Diagnostic>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for (path, bytes) in wanted {
        match read_file(SourceFile::decode(&sources.location, path, bytes), &files) {
            Ok(file) => files.push(file),
            Err(faults) => errors.extend(faults),
        }
    }
    (files, errors)
}

fn read_file(
    (source, error): (Arc<SourceFile>, Option<Diagnostic>),
    earlier: &[LanguageFile],
) -> Result<LanguageFile, Vec<Diagnostic>> {
    let refuse = |code, message: String, help: &str| {
        vec![Diagnostic::error(code, message).at(&source, Extent::default()).help(help)]
    };
    let language = language_of(&source.path).map_err(|message| {
        refuse("unknown-language", message, "name the file after its language, as `lang/pt.po`")
    })?;
    if let Some(twin) = earlier.iter().find(|file| file.language == language) {
        let message = format!("`{}` is the file of `{language}` too", twin.source.path);
        return Err(refuse("duplicate-name", message, "keep one of them"));
    }
    error.map_or(Ok(()), |error| Err(vec![error]))?;
    Ok(LanguageFile { language, catalog: Catalog::read(&source)?, source })
}
