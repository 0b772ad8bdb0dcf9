//! Brings a PO file up to date with the lines, and keeps all that its translators wrote.

use cif_engine::Pack;
use rustc_hash::FxHashSet;

use super::edits::pair_edited;
use super::files::read_one;
use super::messages::{Message, is_our_note};
use super::po::Catalog;
use super::{Coverage, Entry, messages, pair, parse_language};
use crate::gather::is_translation;
use crate::suggest::nearest;
use crate::{Diagnostic, Errors, Fetch, Sources, check};

const CONTENT_TYPE: &str = "Content-Type: text/plain; charset=UTF-8\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Update {
    /// Within the pack's folder.
    pub path: String,
    /// `None` if the file says all this already, however it is laid out.
    pub text: Option<String>,
    pub coverage: Coverage,
    /// Entries that are kept although their lines are gone.
    pub obsolete: usize,
}

/// A pack's PO file for a language, as it should be now. It also gets the lines of the
/// dependencies named in `including`. Faults inside translations are no hindrance.
pub fn update(
    sources: &Sources,
    fetch: &mut Fetch<'_>,
    language: &str,
    including: &[String],
) -> Result<Update, Errors> {
    let refuse = |error: Diagnostic| Errors(vec![error]);
    let language = parse_language(language)
        .map_err(|message| refuse(Diagnostic::error("unknown-language", message)))?;
    let rules = sources.files.iter().filter(|(path, _)| !is_translation(path)).cloned();
    let packs = check(vec![Sources::new(&sources.location, rules).into()], fetch).into_packs()?;
    let packs: Vec<_> = packs.iter().collect();
    let Some((&own, dependencies)) = packs.split_last() else { return Err(Errors(Vec::new())) };
    let names = || dependencies.iter().map(|pack| pack.name.as_str());
    if let Some(name) = including.iter().find(|&name| !names().any(|known| known == name)) {
        let error =
            Diagnostic::error("dependency", format!("`{}` does not depend on `{name}`", own.name));
        return Err(refuse(error.suggest(nearest(name, names()))));
    }

    let (path, old) = match read_one(sources, &language).map_err(Errors)? {
        Some(file) => (file.source.path.clone(), file.catalog),
        None => (format!("lang/{language}.po"), Catalog::default()),
    };
    let messages = messages((own, dependencies), &language, &old.entries, including);
    if messages.is_empty() && old.entries.is_empty() {
        let message = format!("`{}` has no lines to translate into `{language}`", own.name);
        let help = "`language` in `pack.toml` is the one that its lines are written in";
        return Err(refuse(Diagnostic::error("unknown-language", message).help(help)));
    }
    let new = Catalog {
        header: Some(header(old.header.clone(), own, &language)),
        entries: merge(&messages, &old.entries, own),
        tail: old.tail.clone(),
    };
    let (current, obsolete) = new.entries.split_at(messages.len());
    let text = Some(new.to_string()).filter(|text| *text != old.to_string());
    Ok(Update {
        path,
        text,
        coverage: Coverage::of(current.iter().map(Some)),
        obsolete: obsolete.len(),
    })
}

/// An entry for each message, and then the obsolete ones.
fn merge(messages: &[Message<'_>], old: &[Entry], own: &Pack) -> Vec<Entry> {
    let mut pairs = pair(messages, old);
    pair_edited(messages, old, &mut pairs);
    let current = messages.iter().zip(&pairs).map(|(message, index)| {
        let mut entry = index.map(|index| without_ours(&old[index])).unwrap_or_default();
        let was_made_for_another = entry.is_obsolete && entry.context() != message.context;
        if !entry.translation.is_empty() && (entry.source != message.source || was_made_for_another)
        {
            entry.mark_fuzzy();
        }
        entry.comments.notes.splice(..0, message.notes());
        entry.comments.references = message.references(own);
        let (context, source) = (Some(message.context.clone()), message.source.clone());
        Entry { context, source, is_obsolete: false, ..entry }
    });
    let taken: FxHashSet<_> = pairs.iter().flatten().collect();
    let left = old.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    let obsolete = left.map(|(_, entry)| Entry { is_obsolete: true, ..without_ours(entry) });
    current.chain(obsolete.filter(holds_work)).collect()
}

/// Without the comments that an update writes.
fn without_ours(entry: &Entry) -> Entry {
    let mut entry = entry.clone();
    entry.comments.notes.retain(|note| !is_our_note(note));
    entry.comments.references.clear();
    entry
}

fn holds_work(Entry { translation, comments, .. }: &Entry) -> bool {
    let lists = [&comments.remarks, &comments.notes, &comments.flags];
    !translation.is_empty() || lists.iter().any(|list| !list.is_empty())
}

/// Adds the fields that `msgfmt --check` asks for. Of those there, only the character set changes.
fn header(old: Option<Entry>, pack: &Pack, language: &str) -> Entry {
    let header = Entry { is_obsolete: false, ..old.unwrap_or_default() };
    let is_called = |field: &str, wanted: &str| {
        let name = |field: &str| field.split(':').next().unwrap_or_default().trim().to_lowercase();
        name(field) == name(wanted)
    };
    let mut fields: Vec<_> = header.translation.lines().map(|line| format!("{line}\n")).collect();
    for wanted in [
        &format!("Project-Id-Version: {} {}\n", pack.name, pack.version),
        "PO-Revision-Date: \n",
        "Last-Translator: \n",
        "Language-Team: \n",
        &format!("Language: {}\n", language.replace('-', "_")),
        "MIME-Version: 1.0\n",
        CONTENT_TYPE,
        "Content-Transfer-Encoding: 8bit\n",
    ] {
        match fields.iter_mut().find(|field| is_called(field, wanted)) {
            Some(field) if wanted == CONTENT_TYPE => *field = wanted.into(),
            Some(_) => {}
            None => fields.push(wanted.into()),
        }
    }
    Entry { translation: fields.concat(), ..header }
}
