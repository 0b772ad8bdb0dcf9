//! What there is to translate, and what a translator is told about it. It all comes from compiled
//! packs, so a base needs no sources.

use cif_engine::Pack;
use cif_engine::pack::{Body, Change, Declaration, Line, Name, NameId, Outcome, Space};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Entry;

/// What the notes that we write start with.
const NOTES: [&str; 4] = ["About: ", "Answers: ", "When: ", "Intensity: "];
/// How many bytes of another line, or of a doc comment, an entry quotes.
const QUOTED: usize = 400;

/// The lines that share an entry: one, unless they read alike in the same situation.
pub(crate) struct Message<'p> {
    /// `[PACK: ]OWNER[, SPEAKER][, OUTCOME][, TONE][, CULTURE][, after "LINE"]`
    pub context: String,
    pub source: String,
    pub originals: Vec<Original<'p>>,
}

pub(crate) struct Original<'p> {
    pub pack: &'p Pack,
    /// The interaction, the phrase or the kind of rumor that it belongs to.
    pub owner: &'p Name,
    pub line: &'p Line,
    answers: Option<&'p Line>,
    doc: &'p str,
}

/// The declaration that a context names.
pub(super) fn owner_of(context: &str) -> &str {
    context.split(',').next().unwrap_or_default()
}

pub(super) fn is_our_note(note: &str) -> bool {
    NOTES.iter().any(|start| note.starts_with(start))
}

impl Message<'_> {
    pub(super) fn notes(&self) -> Vec<String> {
        let notes = self.originals.iter().flat_map(|Original { line, answers, doc, .. }| {
            let intensity = (line.intensity > 1).then(|| format!("{} of 9", line.intensity));
            let answers = answers.map_or("", |parent| &parent.written_text);
            let texts =
                [doc, answers, &line.written_when, intensity.as_deref().unwrap_or_default()];
            let notes = NOTES.iter().zip(texts.map(quoted)).filter(|(_, text)| !text.is_empty());
            notes.map(|(start, text)| format!("{start}{text}"))
        });
        notes.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }

    /// Where its lines are written, of those in the pack `own`.
    pub(super) fn references(&self, own: &Pack) -> Vec<String> {
        let spans =
            self.originals.iter().filter(|it| it.pack.name == own.name).map(|it| it.line.span);
        let reference =
            |file: u32, line| Some(format!("{}:{line}", quoted(own.files.get(file as usize)?)));
        spans.filter_map(|span| reference(span.file, span.line)).collect()
    }
}

/// On one line, and cut short if it is long.
fn quoted(text: &str) -> String {
    let words: Vec<_> = text[..text.floor_char_boundary(QUOTED)].split_whitespace().collect();
    words.join(" ")
}

/// The messages of a file of the pack `own`, which has `entries` now. They are those of its own
/// lines, and of the dependencies that its entries or `asked` name. Failing all that, it is a
/// language mod, and has those of every dependency.
pub(crate) fn messages<'p>(
    (own, dependencies): (&'p Pack, &[&'p Pack]),
    language: &str,
    entries: &[Entry],
    asked: &[String],
) -> Vec<Message<'p>> {
    let packs: Vec<_> = dependencies.iter().copied().chain([own]).collect();
    let current = entries.iter().filter(|entry| !entry.is_obsolete);
    let named = current.filter_map(|entry| Some(owner_of(entry.context()).split_once(": ")?.0));
    let named: FxHashSet<_> = named.chain(asked.iter().map(String::as_str)).collect();
    let is_foreign = |pack: &Pack| pack.language != language;
    let mut originals = list(&packs, |pack| {
        named.contains(pack.name.as_str()) || pack.name == own.name && is_foreign(pack)
    });
    if originals.is_empty() {
        originals = list(&packs, is_foreign);
    }
    group(originals)
}

/// The lines of the wanted packs, each with its context, but for those that a later pack takes away.
fn list<'p>(packs: &[&'p Pack], is_wanted: impl Fn(&Pack) -> bool) -> Vec<(String, Original<'p>)> {
    let (mut docs, mut last_changed) = (FxHashMap::default(), FxHashMap::default());
    let declarations = || {
        packs.iter().enumerate().flat_map(|(index, &pack)| {
            pack.declarations.iter().filter_map(move |it| Some((index, name(pack, it.name)?, it)))
        })
    };
    for (index, name, Declaration { change, doc, .. }) in declarations() {
        if *change != Change::Extend {
            docs.insert(name, doc.as_str());
        }
        if *change == Change::Remove
            || *change == Change::Replace && name.space != Space::Interaction
        {
            last_changed.insert(name, index);
        }
    }
    let mut originals = Vec::new();
    for (index, declared, declaration) in declarations().filter(|it| is_wanted(packs[it.0])) {
        let pack = packs[index];
        let (keyword, owner, lines) = match &declaration.body {
            Some(Body::Dialog { interaction, lines }) => {
                ("dialog", name(pack, *interaction), lines)
            }
            Some(Body::Phrase(lines)) => ("phrase", Some(declared), lines),
            Some(Body::Rumor(kind)) => ("rumor", Some(declared), &kind.wording),
            _ => continue,
        };
        let stands = |name| last_changed.get(name).is_none_or(|&changer| changer <= index);
        let Some(owner) = owner.filter(|&owner| stands(owner) && stands(declared)) else {
            continue;
        };
        let doc = docs.get(owner).copied().unwrap_or_default();
        let prefix = if index + 1 < packs.len() { format!("{}: ", pack.name) } else { "".into() };
        for (line, turn) in lines.iter().zip(turns(lines)) {
            let mut parts = vec![format!("{prefix}{keyword} {}", owner.text)];
            parts.extend(turn.describe(line).filter(|_| owner.space == Space::Interaction));
            parts.extend(
                line.culture.and_then(|id| Some(format!("{} culture", name(pack, id)?.text))),
            );
            let answers = line.parent.and_then(|parent| lines.get(parent as usize));
            originals.push((parts.join(", "), Original { pack, owner, line, answers, doc }));
        }
    }
    originals
}

fn name(pack: &Pack, id: NameId) -> Option<&Name> {
    pack.names.get(id.0 as usize)
}

#[derive(Clone, Copy)]
struct Turn {
    is_receivers: bool,
    outcome: Option<Outcome>,
}

impl Turn {
    fn describe(self, line: &Line) -> impl Iterator<Item = String> {
        let speaker = if self.is_receivers { "receiver" } else { "initiator" };
        let outcome = self.outcome.map(|outcome| format!("{outcome} outcome"));
        [format!("{speaker} speaks")]
            .into_iter()
            .chain(outcome)
            .chain([format!("{} tone", line.tone)])
    }
}

fn turns(lines: &[Line]) -> Vec<Turn> {
    let mut turns = Vec::<Turn>::new();
    for line in lines {
        let before = line.parent.and_then(|parent| turns.get(parent as usize));
        turns.push(Turn {
            is_receivers: before.map_or(line.outcome.is_some(), |turn| !turn.is_receivers),
            outcome: line.outcome.or(before.and_then(|turn| turn.outcome)),
        });
    }
    turns
}

/// Replies that read alike stay apart if they answer different lines, since "I do" has as many
/// translations as it has questions.
fn group(originals: Vec<(String, Original<'_>)>) -> Vec<Message<'_>> {
    let question =
        |original: &Original<'_>| original.answers.map(|line| quoted(&line.written_text));
    let mut questions = FxHashMap::<_, FxHashSet<_>>::default();
    for (context, original) in &originals {
        let key = (context.clone(), &original.line.written_text);
        questions.entry(key).or_default().insert(question(original));
    }
    let mut messages = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (context, original) in originals {
        let key = (context, &original.line.written_text);
        let context = match question(&original).filter(|_| questions[&key].len() > 1) {
            Some(question) => format!("{}, after \"{question}\"", key.0),
            None => key.0,
        };
        messages.entry((context, exported(key.1))).or_default().push(original);
    }
    let message = |((context, source), originals)| Message { context, source, originals };
    messages.into_iter().map(message).collect()
}

/// A line as translators see it. Quotes and line breaks need no escape in their editors.
fn exported(written: &str) -> String {
    let parts = written.split("\\\\").map(|part| part.replace("\\\"", "\"").replace("\\n", "\n"));
    parts.collect::<Vec<_>>().join("\\\\")
}
