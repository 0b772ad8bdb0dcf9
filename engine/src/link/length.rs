//! Bounds how long a line can grow once its phrases and rumors are put in.

use rustc_hash::FxHashMap;

use super::{Linked, Linker, Problem};
use crate::limits::{MAX_INSERTIONS, MAX_TEXT_BYTES};
use crate::pack::Type;
use crate::rules::{Line, LineId, Part, Rules, Symbol};

/// The most that a text can come to. The bytes are those written, without the inserted values.
#[derive(Debug, Clone, Copy, Default)]
struct Length {
    bytes: usize,
    insertions: usize,
}

impl Length {
    fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(other.bytes),
            insertions: self.insertions.saturating_add(other.insertions),
        }
    }

    fn max(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.max(other.bytes),
            insertions: self.insertions.max(other.insertions),
        }
    }

    fn of_longest<'t>(texts: impl IntoIterator<Item = &'t String>) -> Self {
        Self { bytes: texts.into_iter().map(String::len).max().unwrap_or(0), insertions: 0 }
    }
}

/// What is inserted: a phrase, or else any rumor.
type Insertion = Option<Symbol>;

struct Ruler<'r> {
    rules: &'r Rules,
    /// `None` while it is being measured.
    measured: FxHashMap<Insertion, Option<Linked<Length>>>,
}

impl Ruler<'_> {
    fn line(&mut self, line: &Line) -> Linked<Length> {
        let mut longest = Length::default();
        for wording in &line.wordings {
            let mut parts = wording.parts.iter();
            let add = |sum: Length, part| self.part(line, part).map(|length| sum.plus(length));
            longest = longest.max(parts.try_fold(Length::default(), add)?);
        }
        let excess = match longest {
            Length { insertions, .. } if insertions > MAX_INSERTIONS => {
                format!("take {insertions} insertions; the limit is {MAX_INSERTIONS}")
            }
            Length { bytes, .. } if bytes > MAX_TEXT_BYTES => {
                format!("come to {bytes} bytes; the limit is {MAX_TEXT_BYTES}")
            }
            _ => return Ok(longest),
        };
        let help = "shorten it, its translations, or the phrases in it";
        Err(self.refusal(line, "too-large", &excess, help))
    }

    fn part(&mut self, line: &Line, part: &Part) -> Linked<Length> {
        let one = Length { bytes: 0, insertions: 1 };
        Ok(match part {
            Part::Text(text) => Length::of_longest([text]),
            Part::Either(texts) => Length::of_longest(texts).plus(one),
            Part::Select { cases, .. } => {
                Length::of_longest(cases.iter().map(|(_, text)| text)).plus(one)
            }
            Part::Phrase { phrase, .. } => self.insertion(line, Some(*phrase))?.plus(one),
            Part::Value { ty: Type::Rumor, .. } => self.insertion(line, None)?.plus(one),
            Part::Value { .. } => one,
        })
    }

    fn insertion(&mut self, into: &Line, what: Insertion) -> Linked<Length> {
        if let Some(known) = self.measured.get(&what) {
            return known.clone().unwrap_or_else(|| {
                let help = "a text cannot be made of itself";
                Err(self.refusal(into, "recursion", "be put into itself", help))
            });
        }
        self.measured.insert(what, None);
        let rules = self.rules;
        let lines: Vec<LineId> = match what {
            Some(phrase) => rules.phrases.get(&phrase).cloned().unwrap_or_default(),
            None => rules.rumors.values().flat_map(|kind| &kind.wording).copied().collect(),
        };
        let length = crate::with_stack(|| {
            let longer = |most: Length, id| self.line(&rules.lines[id]).map(|it| most.max(it));
            lines.into_iter().try_fold(Length::default(), longer)
        });
        self.measured.insert(what, Some(length.clone()));
        length
    }

    fn refusal(&self, line: &Line, code: &'static str, can: &str, help: &str) -> Box<Problem> {
        let message = format!("this line of `{}` can {can}", self.rules.names.label(line.owner));
        let mut problem = Problem::new(code, message, help);
        problem.origin = Some(line.origin);
        problem
    }
}

impl Linker<'_> {
    pub(super) fn limit_lines(&mut self) {
        let rules = &self.rules;
        let mut ruler = Ruler { rules, measured: FxHashMap::default() };
        let problems = rules.lines.iter().filter_map(|line| ruler.line(line).err());
        self.faults.extend(problems.map(|problem| problem.at(&rules.packs, self.origin)));
    }

    pub(super) fn limit_names(&mut self) {
        for symbol in (0..self.rules.names.count() as i64).map(Symbol::from_raw) {
            let origin = self.rules.names.origin(symbol);
            self.attempt(origin, |linker| check_text(&linker.rules.names.name(symbol).text));
        }
    }
}

/// For a name, an id or a text value.
pub(super) fn check_text(text: &str) -> Linked<()> {
    if text.len() <= MAX_TEXT_BYTES {
        return Ok(());
    }
    let message = format!("a name or text has {} bytes; the limit is {MAX_TEXT_BYTES}", text.len());
    Err(Problem::new("too-large", message, "shorten it"))
}
