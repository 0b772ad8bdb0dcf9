//! Lines and their text.

use cif_engine::pack::{self, Case, Outcome, Part, Plural, Space, Tone, Type};
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::Compiler;
use super::context::{Sees, every};
use crate::symbols::{Meaning, Symbol, SymbolId, Ty};
use crate::syntax::literal::unescape;
use crate::syntax::{Expression, Form, Line, Piece, Word};

#[derive(Default)]
struct Tags {
    tone: Option<Tone>,
    outcome: Option<Outcome>,
    intensity: Option<u8>,
}

#[derive(Clone, Copy)]
enum Tag {
    Tone(Tone),
    Outcome(Outcome),
    Intensity,
}

/// How many of a dialog's nested lines have each text.
type Replies<'l> = FxHashMap<&'l str, usize>;

fn count_replies(lines: &[Line]) -> Replies<'_> {
    let (mut counts, mut pending) = (Replies::default(), Vec::from_iter(lines));
    while let Some(line) = pending.pop() {
        for reply in &line.replies {
            *counts.entry(&reply.text.text).or_default() += 1;
            pending.push(reply);
        }
    }
    counts
}

impl Compiler<'_> {
    pub(super) fn dialog(&mut self, symbol: SymbolId, lines: &[Line]) -> Option<pack::Body> {
        let name = pack::Name { space: Space::Interaction, ..self.symbols[symbol].name.clone() };
        let interaction = self.symbols.find(&name)?;
        // The dialog of a culture's own interaction serves whoever answers.
        if self.own_cultures.get(&interaction).copied() == self.context.culture {
            self.context.culture = None;
        }
        self.enter_lines_of(interaction);
        let mut compiled = Vec::new();
        self.lines(lines, None, &count_replies(lines), &mut compiled)?;
        Some(pack::Body::Dialog { interaction: self.name_id(interaction), lines: compiled })
    }

    /// Brings into scope what the lines of an interaction, a phrase or a kind of rumor can name.
    pub(super) fn enter_lines_of(&mut self, owner: SymbolId) {
        self.context.sees = Sees::RULE;
        self.name_third_party(owner);
        self.bind_slots(owner);
    }

    /// The lines of a phrase, or the wording of a rumor.
    pub(super) fn phrase(&mut self, lines: &[Line]) -> Option<Vec<pack::Line>> {
        self.context.sees = Sees::RULE;
        every(lines.iter().map(|line| {
            if !line.tags.is_empty() || !line.replies.is_empty() {
                let message = "only the lines of a `dialog` have tags and replies";
                return self.refuse(
                    line.extent,
                    "misplaced",
                    message,
                    "choose among these with `when`",
                );
            }
            self.line(line, None)
        }))
    }

    fn lines(
        &mut self,
        lines: &[Line],
        parent: Option<(u32, u64)>,
        replies: &Replies<'_>,
        compiled: &mut Vec<pack::Line>,
    ) -> Option<()> {
        every(lines.iter().map(|line| {
            let has_twin = replies.get(line.text.text.as_str()).is_some_and(|&count| count > 1);
            let built = self.line(line, parent.map(|(at, id)| (at, if has_twin { id } else { 1 })));
            let as_parent = built.as_ref().map(|built| (compiled.len() as u32, built.id));
            compiled.extend(built);
            as_parent
                .and(self.scoped(|this| this.lines(&line.replies, as_parent, replies, compiled)))
        }))
        .map(|_| ())
    }

    /// `parent` is the index of the line that it answers, and what that adds to its id.
    fn line(&mut self, line: &Line, parent: Option<(u32, u64)>) -> Option<pack::Line> {
        let mut tags = Tags::default();
        let tagged =
            every(line.tags.iter().map(|(word, number)| self.tag(&mut tags, word, number)));
        let (when, text) = (self.when(&line.when), self.text(line));
        let (parent, parent_id) = parent.unzip();
        let outcome = tags.outcome.map(|outcome| outcome.to_string()).unwrap_or_default();
        let parent_id = parent_id.unwrap_or_default().to_string();
        Some(pack::Line {
            id: self.unique_hash(&[
                "line",
                &self.container(),
                &parent_id,
                &outcome,
                &line.text.text,
            ]),
            parent,
            tone: tagged.map(|_| tags.tone.unwrap_or(Tone::Normal))?,
            outcome: tags.outcome,
            intensity: tags.intensity.unwrap_or(1),
            culture: self.context.culture.map(|culture| self.name_id(culture)),
            when: when?,
            text: text?,
            written_text: line.text.text.clone(),
            written_when: line.when.iter().map(|when| self.file().written(when.extent)).collect(),
            span: self.span(line.text.extent),
        })
    }

    fn tag(&mut self, tags: &mut Tags, word: &Word, number: &Option<Word>) -> Option<()> {
        let outcomes = Outcome::VARIANTS.iter().map(|&it| (it.to_string(), Tag::Outcome(it)));
        let tones = Tone::VARIANTS.iter().map(|&it| (it.to_string(), Tag::Tone(it)));
        let choices = outcomes.chain(tones).chain([("intensity".into(), Tag::Intensity)]);
        let level = number.as_ref().map(|number| number.text.parse());
        match (self.one_of((&word.text, word.extent), "a tag of a line", choices)?, level) {
            (Tag::Intensity, Some(Ok(level @ 1..=9))) => {
                self.once(&mut tags.intensity, level, word.extent)
            }
            (Tag::Tone(tone), None) if tags.tone.replace(tone).is_none() => Some(()),
            (Tag::Outcome(outcome), None) if tags.outcome.replace(outcome).is_none() => Some(()),
            (Tag::Tone(_) | Tag::Outcome(_), None) => {
                let message = "a line has one tone and follows one outcome";
                self.refuse(word.extent, "repeated-part", message, "write the line once for each")
            }
            _ => {
                let message = "`intensity`, and no other tag, takes a whole number from 1 to 9";
                self.refuse(word.extent, "out-of-range", message, "write `[intensity 2]`")
            }
        }
    }

    fn text(&mut self, line: &Line) -> Option<Vec<Part>> {
        let pieces = self.well_formed(line.pieces.as_ref().map_err(|error| (**error).clone()))?;
        every(pieces.iter().map(|piece| self.piece(piece)))
    }

    pub(super) fn piece(&mut self, piece: &Piece) -> Option<Part> {
        Some(match piece {
            Piece::Plain(word) => Part::Text(self.well_formed(unescape(word))?),
            Piece::Insert(value) => self.insert(value)?,
            Piece::Either(words) => {
                self.check_not_cases(words)?;
                Part::Either(every(words.iter().map(|word| self.well_formed(unescape(word))))?)
            }
            Piece::Select(value, cases) => {
                let (value, ty) = self.value(value, None)?;
                let cases = every(cases.iter().map(|(case, word)| {
                    let (case, text) = (self.case(case, ty), self.well_formed(unescape(word)));
                    Some((case?, text?.trim_matches(' ').into()))
                }))?;
                Part::Select { value, cases }
            }
        })
    }

    /// Cases with a slip in them parse as alternatives, and would be said as they are written.
    fn check_not_cases(&mut self, words: &[Word]) -> Option<()> {
        let (first, last) = (words.first()?, words.last()?);
        let cases = words.iter().filter(|word| word.text.contains(['=', '＝'])).count();
        if cases < words.len() && (cases == 0 || !first.text.contains([':', '：'])) {
            return Some(());
        }
        let help = "write `{value: case = text | other = text}`, with plain spaces and signs";
        self.refuse(first.extent.to(last.extent), "syntax", "these cases cannot be read", help)
    }

    fn insert(&mut self, inserted: &Expression) -> Option<Part> {
        let is_phrase = |symbol: &Symbol| symbol.meaning == Meaning::Phrase;
        let call = match &inserted.form {
            Form::Name(name) if !self.context.locals.iter().any(|local| name.is(&local.name)) => {
                Some((name, &[][..]))
            }
            Form::Call(name, arguments) => Some((name, &arguments[..])),
            _ => None,
        };
        if let Some((name, arguments)) = call.filter(|(name, _)| self.knows(name, is_phrase)) {
            let phrase = self.resolve(name, "phrase", is_phrase)?;
            let (me, you) = self.parties(phrase, name, arguments)?;
            return Some(Part::Phrase { phrase: self.name_id(phrase), me, you });
        }
        match self.value(inserted, None)? {
            (_, Type::Bool) => {
                let message =
                    format!("{} is a condition, which has no words", self.quote(inserted.extent));
                let help = "choose the words with `{VALUE: true = this | false = that}`";
                self.refuse(inserted.extent, "wrong-type", message, help)
            }
            (value, ty) => Some(Part::Value { value, ty: self.pack_type(ty) }),
        }
    }

    fn case(&mut self, case: &Expression, ty: Ty) -> Option<Case> {
        let word = case.name().filter(|name| name.pack.is_none()).map(|name| name.text.as_str());
        match word.and_then(|word| word.parse::<Plural>().ok()) {
            Some(plural) if ty == Type::Number => Some(Case::Plural(plural)),
            _ if word == Some("other") => Some(Case::Other),
            _ => self.typed(case, ty).map(Case::Equals),
        }
    }
}
