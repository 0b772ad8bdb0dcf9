//! Names of any shape, as names of the language.

use pest::unicode::{XID_CONTINUE, XID_START};
use rustc_hash::FxHashMap;

use crate::RESERVED;

/// How many characters of a name go into the name of a file.
const MAX_FILE_NAME: usize = 48;
const MAX_WORDS: usize = 6;

/// In lower case, with `_` for each run of other characters. Games rely on this for the names of
/// volitions and characters.
pub(super) fn plain(text: &str) -> String {
    let is_letter = |c: char| XID_CONTINUE(c) && (c.is_alphanumeric() || !c.is_ascii());
    let mut name = String::new();
    for c in text.to_lowercase().chars() {
        if is_letter(c) {
            name.push(c);
        } else if !name.ends_with('_') {
            name.push('_');
        }
    }
    name
}

/// Like [`plain`], but easier to read: `studyMath!` is `study_math`.
pub(super) fn word(text: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        spaced.extend((c.is_uppercase() && last.is_lowercase()).then_some(' '));
        spaced.push(c);
        last = c;
    }
    plain(&spaced).trim_matches('_').into()
}

/// The first words of a sentence, ending on one that is long enough to say something.
pub(super) fn brief(sentence: &str) -> String {
    let whole = word(sentence);
    let words: Vec<_> = whole.split('_').collect();
    let last = words.iter().take(MAX_WORDS).rposition(|word| word.len() > 3);
    if words.len() <= MAX_WORDS {
        whole
    } else {
        words[..last.map_or(MAX_WORDS, |last| last + 1)].join("_")
    }
}

pub(super) fn file(folder: &str, name: &str) -> String {
    format!("{folder}/{}.cif", name.chars().take(MAX_FILE_NAME).collect::<String>())
}

/// Names that must differ.
#[derive(Default)]
pub(super) struct Names {
    /// With the last number that was put after each.
    taken: FxHashMap<String, usize>,
}

impl Names {
    pub fn avoid<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        self.taken.extend(words.into_iter().map(|word| (word.into(), 1)));
    }

    pub fn is_free(&self, name: &str) -> bool {
        name.starts_with(|c| c == '_' || XID_START(c))
            && !RESERVED.contains(&name)
            && !self.taken.contains_key(name)
    }

    /// Takes the first name that is free, or else the last with a mark that makes it so.
    pub fn claim(&mut self, wanted: &[&str]) -> String {
        let free = wanted.iter().find(|name| self.is_free(name));
        let stem = free.or(wanted.last()).copied().unwrap_or_default();
        let mut name = match stem.chars().next() {
            None => "unnamed".into(),
            Some(first) if first != '_' && !XID_START(first) => format!("_{stem}"),
            _ if RESERVED.contains(&stem) => format!("{stem}_"),
            _ => stem.to_owned(),
        };
        let stem = name.clone();
        while !self.is_free(&name) {
            let number = self.taken.entry(stem.clone()).or_default();
            *number += 1;
            name = format!("{}_{number}", stem.strip_suffix('_').unwrap_or(&stem));
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
