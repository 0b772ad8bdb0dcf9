//! Explanations as indented text.

use std::fmt;

use super::readings::time;
use super::{
    Breakdown, Candidate, Ending, ExchangeExplanation, Grounds, InfluenceExplanation, IntentChance,
    Matches, Obstacle, PairExplanation, Response, RuledOut, Share,
};
use crate::{Number, Outcome, Value, Who};

/// How much of an explanation its text shows.
#[derive(Debug, Clone, Copy)]
pub struct Detail<'a> {
    /// How many candidates, from the best, have their shares listed.
    pub top: usize,
    /// An interaction whose shares, or the grounds of whose obstacles, are listed wherever it ranks.
    pub interaction: Option<&'a str>,
    /// Whether to list the clauses that add nothing, and the grounds of every obstacle.
    pub everything: bool,
}

impl Default for Detail<'_> {
    fn default() -> Self {
        Self { top: 1, interaction: None, everything: false }
    }
}

impl PairExplanation {
    pub fn text(&self, detail: Detail<'_>) -> String {
        let Self { initiator, receiver, intent, .. } = self;
        Page::write(detail, |page| {
            page.line(format_args!("{initiator} to {receiver}, with the intent {intent}"));
            page.intents(&self.intents);
            page.ranking(self.candidates.iter());
            page.ruled_out(&self.ruled_out, receiver);
        })
    }
}

impl ExchangeExplanation {
    pub fn text(&self, detail: Detail<'_>) -> String {
        let Self { exchange, t, initiator, chosen, .. } = self;
        let how = if self.is_forced { "was made to start" } else { "chose" };
        Page::write(detail, |page| {
            page.line(format_args!(
                "Exchange {} at {}: {initiator} {how} {} with {}, with the intent {}",
                exchange.0,
                time(*t),
                chosen.interaction,
                chosen.receiver,
                chosen.intent,
            ));
            page.intents(&self.intents);
            page.ranking([chosen].into_iter().chain(&self.passed_over));
            page.ruled_out(&self.ruled_out, &chosen.receiver);
            self.ending.iter().for_each(|ending| page.ending(ending));
        })
    }
}

impl InfluenceExplanation {
    pub fn text(&self, detail: Detail<'_>) -> String {
        Page::write(detail, |page| page.influence(self))
    }
}

impl Candidate {
    pub fn text(&self, detail: Detail<'_>) -> String {
        Page::write(detail, |page| page.candidate("", self, true))
    }
}

impl RuledOut {
    pub fn text(&self, detail: Detail<'_>) -> String {
        Page::write(detail, |page| {
            page.obstacles(&format!("{} ", self.interaction), &self.obstacles, true)
        })
    }
}

impl Grounds {
    pub fn text(&self, detail: Detail<'_>) -> String {
        Page::write(detail, |page| page.grounds(self))
    }
}

struct Page<'a> {
    text: String,
    indent: usize,
    detail: Detail<'a>,
}

impl<'a> Page<'a> {
    fn write(detail: Detail<'a>, fill: impl FnOnce(&mut Self)) -> String {
        let mut page = Self { text: String::new(), indent: 0, detail };
        fill(&mut page);
        page.text
    }

    fn line(&mut self, line: impl fmt::Display) {
        self.text += format!("{:1$}{line}", "", self.indent).trim_end();
        self.text.push('\n');
    }

    fn indented(&mut self, by: usize, fill: impl FnOnce(&mut Self)) {
        self.indent += by;
        fill(self);
        self.indent -= by;
    }

    fn intents(&mut self, intents: &[IntentChance]) {
        let percent =
            |it: &IntentChance| format!("{} {:.0}%", it.intent, it.chance.to_f64() * 100.0);
        if intents.len() > 1 {
            self.line(format_args!(
                "Chances of each intent: {}",
                list(intents.iter().map(percent))
            ));
        }
    }

    fn ranking<'c>(&mut self, candidates: impl Iterator<Item = &'c Candidate>) {
        let mut follows_shares = true;
        for (index, candidate) in candidates.enumerate() {
            let has_shares =
                index < self.detail.top || self.detail.interaction == Some(&candidate.interaction);
            if std::mem::replace(&mut follows_shares, has_shares) || has_shares {
                self.line("");
            }
            self.candidate(&format!("{}. ", index + 1), candidate, has_shares);
        }
    }

    fn candidate(&mut self, rank: &str, candidate: &Candidate, has_shares: bool) {
        let Candidate { interaction, receiver, about, rumor, breakdown, response, .. } = candidate;
        let about = about.as_ref().map(|about| format!(" about {about}")).unwrap_or_default();
        let rumor = rumor.as_ref().map(|it| format!(" (\"{}\")", it.text)).unwrap_or_default();
        let score = breakdown.score;
        self.line(format_args!("{rank}{interaction} with {receiver}{about}{rumor} scores {score}"));
        if has_shares {
            self.indented(3, |page| {
                page.shares(breakdown);
                response.iter().for_each(|response| page.response(response, receiver));
            });
        }
    }

    fn response(&mut self, response: &Response, receiver: &Who) {
        let Response { breakdown, lower, upper, outcome, location } = response;
        let side = match outcome {
            Outcome::Positive => "above",
            Outcome::Neutral => "within",
            Outcome::Negative => "below",
        };
        let location = location.as_ref().map(|at| format!("  ({at})")).unwrap_or_default();
        self.line(format_args!(
            "{receiver}'s answer scores {}, {side} the thresholds {lower}..{upper}: {outcome}{location}",
            breakdown.score,
        ));
        self.shares(breakdown);
    }

    fn shares(&mut self, breakdown: &Breakdown) {
        let is_shown = |share: &&Share| self.detail.everything || share.amount != Number::ZERO;
        let shown: Vec<_> = breakdown.shares.iter().filter(is_shown).collect();
        let width = shown.iter().map(|share| signed(share.amount).len()).max().unwrap_or(0) + 2;
        for Share { amount, text, label, doc, location, matches, grounds, .. } in shown {
            let label = label.as_ref().map(|label| format!("[{label}] "));
            let label = label.filter(|label| !text.contains(label)).unwrap_or_default();
            self.line(format_args!("{:>width$}  {label}{text}  ({location})", signed(*amount)));
            self.indented(width + 4, |page| {
                doc.lines().for_each(|line| page.line(format_args!("/// {line}")));
                page.grounds(grounds);
                matches.iter().for_each(|matches| page.matches(matches, true));
            });
        }
    }

    fn grounds(&mut self, grounds: &Grounds) {
        if !grounds.readings.is_empty() {
            self.line(readings(grounds));
        }
        self.nested(grounds);
    }

    fn nested(&mut self, grounds: &Grounds) {
        grounds.influences.iter().for_each(|influence| self.influence(influence));
        for quantifier in &grounds.quantifiers {
            let Matches { roles, count, .. } = &quantifier.matches;
            let within =
                quantifier.within.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
            let found = match count {
                0 => "no match".into(),
                1 => "1 match".into(),
                count => format!("{count} matches"),
            };
            self.line(format_args!("{found} for {}{within}", roles.join(", ")));
            self.indented(2, |page| page.matches(&quantifier.matches, false));
        }
    }

    fn influence(&mut self, explanation: &InfluenceExplanation) {
        let InfluenceExplanation { influence, me, you, breakdown } = explanation;
        let [me, you] =
            [me, you].map(|who| who.clone().map_or(Value::Nothing, Value::Character).written());
        self.line(format_args!("{influence}({me}, {you}) = {}", breakdown.score));
        self.shares(breakdown);
    }

    fn matches(&mut self, matches: &Matches, with_amounts: bool) {
        for found in &matches.listed {
            let roles = matches.roles.iter().zip(&found.values);
            let mut line = list(roles.map(|(role, value)| format!("{role} = {}", value.written())));
            if with_amounts {
                line = format!("{} for {line}", signed(found.amount));
            }
            if !found.grounds.readings.is_empty() {
                line = format!("{line}: {}", readings(&found.grounds));
            }
            self.line(line);
            self.indented(2, |page| page.nested(&found.grounds));
        }
        let unlisted = matches.count - matches.listed.len() as u64;
        if unlisted > 0 {
            self.line(format_args!("and {unlisted} more"));
        }
    }

    fn ruled_out(&mut self, ruled_out: &[RuledOut], receiver: &Who) {
        if !ruled_out.is_empty() {
            self.line(format_args!("\nNot open with {receiver}:"));
        }
        for RuledOut { interaction, obstacles } in ruled_out {
            let has_grounds =
                self.detail.everything || self.detail.interaction == Some(interaction);
            self.indented(3, |page| {
                page.obstacles(&format!("{interaction} "), obstacles, has_grounds)
            });
        }
    }

    fn obstacles(&mut self, subject: &str, obstacles: &[Obstacle], has_grounds: bool) {
        for obstacle in obstacles {
            match obstacle {
                Obstacle::Requirement { text, location, grounds } => {
                    self.line(format_args!("{subject}requires {text}  ({location})"));
                    if has_grounds {
                        self.indented(2, |page| page.grounds(grounds));
                    }
                }
                Obstacle::NoThirdParty => {
                    self.line(format_args!("{subject}has nobody to be about"))
                }
                Obstacle::NoRumor => self.line(format_args!("{subject}has no rumor to pass on")),
            }
        }
    }

    fn ending(&mut self, ending: &Ending) {
        match ending {
            Ending::Finished { outcome, changes } => {
                self.line(format_args!("\nIt ended {outcome}."));
                for change in changes {
                    let (fact, subjects) =
                        (&change.fact, list(change.subjects.iter().map(Value::written)));
                    let [from, to] = [&change.from, &change.to].map(Value::written);
                    self.line(match change.subjects.len() {
                        1 => format!("   {subjects}.{fact} went from {from} to {to}"),
                        _ => format!("   {fact}({subjects}) went from {from} to {to}"),
                    });
                }
            }
            Ending::BrokenOff { reason, obstacles } => {
                self.line(format_args!("\nIt was broken off: {reason}."));
                self.indented(3, |page| page.obstacles("it ", obstacles, true));
            }
        }
    }
}

fn readings(grounds: &Grounds) -> String {
    list(grounds.readings.iter().map(|it| format!("{} = {}", it.text, it.value.written())))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn signed(number: Number) -> String {
    if number == Number::ZERO { "0".into() } else { format!("{number:+}") }
}
