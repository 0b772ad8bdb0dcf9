//! Turns a line into text. It changes nothing and draws only from the situation's seed, so the
//! language cannot affect what happens.

use std::fmt::Write;

use unic_langid::LanguageIdentifier;

use super::Sim;
use super::speech::Lines;
use crate::Number;
use crate::chance::{generator, mix, one_of};
use crate::eval::Situation;
use crate::graph::{NodeId, Slot};
use crate::language::widening;
use crate::limits::MAX_TEXT_BYTES;
use crate::pack::{Plural, Type};
use crate::rules::{Case, Line, LineId, Part, Symbol, Wording};
use crate::state::Rumor;

fn is_at_sentence_start(page: &str) -> bool {
    let written = page.trim_end();
    let follows_stop = written.len() < page.len() && written.ends_with(['.', '!', '?']);
    written.is_empty() || (follows_stop && !written.ends_with(".."))
}

fn capitalise(page: &mut String, at: usize) {
    if let Some(first) = page[at..].chars().next() {
        page.replace_range(at..at + first.len_utf8(), &first.to_uppercase().to_string());
    }
}

impl Sim<'_> {
    pub(super) fn render_line(&mut self, line: LineId, situation: &Situation) -> String {
        let mut page = String::new();
        self.write_line(&self.rules.lines[line], situation, &mut page);
        page
    }

    /// Empty if none of the phrase's lines fits.
    pub fn render_phrase(&mut self, phrase: &[LineId], situation: &Situation) -> String {
        let mut page = String::new();
        self.write_one_of(phrase, situation, &mut page);
        page
    }

    pub(super) fn render_rumor(&mut self, rumor: &Rumor, situation: &Situation) -> String {
        let mut page = String::new();
        self.write_rumor(rumor, situation, &mut page);
        page
    }

    fn write_line(&mut self, line: &Line, situation: &Situation, page: &mut String) {
        let Some(wording) = wording(line, self.state.host.language.as_ref()) else { return };
        for (position, part) in (0..).zip(&wording.parts) {
            let seed = mix(situation.seed, [line.key, position]);
            let (start, is_first) = (page.len(), is_at_sentence_start(page));
            match *part {
                Part::Text(ref text) => page.push_str(text),
                Part::Either(ref texts) => {
                    page.extend(one_of(&mut generator(seed), texts).map(String::as_str))
                }
                Part::Select { value, ref cases } => {
                    page.extend(self.select(value, cases, &wording.language, situation))
                }
                Part::Value { ty: Type::Rumor, .. } | Part::Phrase { .. } => {
                    let mut inner = situation.clone();
                    inner.seed = seed;
                    self.insert(part, inner, page);
                    // What is inserted into a phrase follows that phrase's own case.
                    if is_first && (start > 0 || self.rules.interactions.contains_key(&line.owner))
                    {
                        capitalise(page, start);
                    }
                }
                // Linking bounds what is written, but cannot know how long a name or text will be.
                Part::Value { .. } if start > MAX_TEXT_BYTES => page.push('…'),
                Part::Value { value, ty } => {
                    let raw = self.value(situation, value);
                    if ty.is_named() {
                        page.push_str(
                            &self.rules.names.name(Symbol::from_raw(raw)).short().replace('_', " "),
                        );
                    } else {
                        _ = write!(page, "{}", self.state.describe(self.rules, ty, raw));
                    }
                }
            }
            self.state.meter.spend(page.len() - start);
        }
    }

    fn insert(&mut self, part: &Part, situation: Situation, page: &mut String) {
        crate::with_stack(|| match (part, situation.rumor()) {
            (&Part::Phrase { phrase, me, you }, _) => {
                let (me, you) = (self.value(&situation, me), self.value(&situation, you));
                let lines = self.rules.phrases.get(&phrase).map_or(&[][..], Vec::as_slice);
                self.write_one_of(
                    lines,
                    &situation.clone().with(Slot::ME, me).with(Slot::YOU, you),
                    page,
                );
            }
            (_, Some(rumor)) => self.write_rumor(rumor, &situation, page),
            _ => {}
        });
    }

    fn write_rumor(&mut self, rumor: &Rumor, situation: &Situation, page: &mut String) {
        let mut situation = situation.clone();
        situation.set_arguments(rumor.arguments.iter().map(|argument| argument.raw));
        situation.set_rumor(Some(rumor.clone()));
        self.write_one_of(
            self.rules.rumors.get(&rumor.kind).map_or(&[], |kind| &kind.wording),
            &situation,
            page,
        );
    }

    /// One of the lines whose condition holds, or else one of those that have none.
    fn write_one_of(&mut self, lines: &[LineId], situation: &Situation, page: &mut String) {
        let rules = self.rules;
        self.state.meter.spend(lines.len());
        let mut session = self.open(situation);
        let fitting = lines.iter().copied().filter(|&id| session.holds(rules.lines[id].when));
        let (plain, special): (Lines, Lines) =
            fitting.partition(|&id| rules.lines[id].when == NodeId::TRUE);
        if let Some(&id) = one_of(
            &mut generator(situation.seed),
            if special.is_empty() { &plain } else { &special },
        ) {
            self.write_line(&rules.lines[id], situation, page);
        }
    }

    fn select<'c>(
        &mut self,
        value: NodeId,
        cases: &'c [(Case, String)],
        language: &LanguageIdentifier,
        situation: &Situation,
    ) -> Option<&'c str> {
        let mut session = self.open(situation);
        let value = session.value(value);
        let fitting = cases.iter().find(|(case, _)| match *case {
            Case::Equals(other) => session.value(other) == value,
            Case::Plural(form) => Plural::of(language, Number::from_raw(value)) == Some(form),
            Case::Other => true,
        });
        fitting.map(|(_, text)| text.as_str())
    }
}

/// In the language wanted, else in a wider one, else as written.
fn wording<'l>(line: &'l Line, wanted: Option<&LanguageIdentifier>) -> Option<&'l Wording> {
    let source = line.wordings.first()?;
    let latest_in = |language| line.wordings.iter().rfind(|wording| wording.language == language);
    widening(wanted.unwrap_or(&source.language)).find_map(latest_in).or(Some(source))
}
