//! Which line is said.

use smallvec::SmallVec;

use super::Sim;
use super::fallout::keep_latest;
use crate::chance::{generator, happens, one_of};
use crate::event::{LineKey, What};
use crate::pack::{Outcome, Setting, Tone};
use crate::rules::{Line, LineId};
use crate::state::{Exchange, Stage};

pub(crate) type Lines = SmallVec<[LineId; 32]>;

impl Sim<'_> {
    /// The lines that whoever's turn it is could say, given an outcome.
    pub fn fitting_lines(&mut self, exchange: &Exchange, outcome: Option<Outcome>) -> Lines {
        let (rules, speaker) = (self.rules, exchange.turn().0);
        let culture = self.state.own(rules, rules.builtin.culture, speaker);
        let last = exchange.last_line.and_then(|key| rules.line_keys.get(&key));
        let replies = last.map_or(&[][..], |&last| &rules.lines[last].replies);
        let general = rules.interactions.get(&exchange.interaction).map_or(&[][..], |it| &it.lines);

        let mut situation = self.seen_by(exchange, speaker);
        situation.set(crate::graph::Slot::OUTCOME, rules.builtin.outcome(outcome));
        let mut session = self.open(&situation);
        let mut fitting = |lines: &[LineId], is_nested: bool| -> Lines {
            let fits = |&id: &LineId| {
                let line = &rules.lines[id];
                (line.outcome == outcome || (is_nested && line.outcome.is_none()))
                    && (is_nested
                        || line.culture.is_none_or(|own| own.raw() == culture && culture != 0))
                    && session.holds(line.when)
            };
            lines.iter().copied().filter(fits).collect()
        };
        let nested = fitting(replies, true);
        match exchange.stage {
            Stage::Opening | Stage::Reply if nested.is_empty() => fitting(general, false),
            _ => nested,
        }
    }

    /// Equations 4.11 to 4.13: by culture, by tone, by what was heard lately, then by intensity.
    pub(super) fn choose_line(
        &mut self,
        exchange: &Exchange,
        mut lines: Lines,
        seed: u64,
    ) -> Option<LineId> {
        let (rules, mut generator) = (self.rules, generator(seed));
        let mut situation = self.seen_by(exchange, exchange.turn().0);
        situation.seed = seed;
        let mut session = self.open(&situation);
        let [accent, tone, restraint] = [Setting::Accent, Setting::Tone, Setting::Restraint]
            .map(|setting| session.value(rules.setting(setting)));
        let tone = match tone {
            _ if tone < rules.constant(Setting::RudeBelow) => Tone::Rude,
            _ if tone > rules.constant(Setting::CordialAbove) => Tone::Cordial,
            _ => Tone::Normal,
        };
        let prefer = |lines: &mut Lines, is_wanted: &dyn Fn(&Line) -> bool| {
            let has_any = lines.iter().any(|&id| is_wanted(&rules.lines[id]));
            lines.retain(|id| !has_any || is_wanted(&rules.lines[*id]));
            has_any
        };
        let recent = &self.state.place(exchange.place)?.recent_lines;
        let age =
            |line: &Line| recent.iter().position(|&key| key == line.key).unwrap_or(usize::MAX);

        if happens(&mut generator, accent) {
            prefer(&mut lines, &|line| line.culture.is_some() && age(line) == usize::MAX);
        }
        if !prefer(&mut lines, &|line| line.tone == tone) {
            prefer(&mut lines, &|line| line.tone == Tone::Normal);
        }
        let oldest = lines.iter().map(|&id| age(&rules.lines[id])).max()?;
        prefer(&mut lines, &|line| age(line) == oldest);

        lines.sort_by_key(|&id| rules.lines[id].intensity);
        let mut levels =
            lines.chunk_by(|&a, &b| rules.lines[a].intensity == rules.lines[b].intensity);
        let strongest = levels.next_back()?;
        let level = levels.find(|_| happens(&mut generator, restraint)).unwrap_or(strongest);
        one_of(&mut generator, level).copied()
    }

    pub fn word_line(&mut self, exchange: &Exchange, line: LineId, seed: u64) -> String {
        let mut situation = self.seen_by(exchange, exchange.turn().0);
        situation.seed = seed;
        self.render_line(line, &situation)
    }

    pub(super) fn say(&mut self, exchange: &Exchange, id: LineId, seed: u64) {
        let (text, line) = (self.word_line(exchange, id, seed), &self.rules.lines[id]);
        if let Some(place) = self.state.place_mut(exchange.place) {
            keep_latest(&mut place.recent_lines, line.key, self.rules.cap(Setting::MaxRecentLines));
        }
        let (speaker, listener) = exchange.turn();
        if let (Some(speaker), Some(listener)) = (self.state.who(speaker), self.state.who(listener))
        {
            let (tone, line) = (line.tone, LineKey(line.key));
            self.tell_game(
                exchange.place,
                What::Line { exchange: exchange.id, speaker, listener, text, tone, line },
            );
        }
    }
}
