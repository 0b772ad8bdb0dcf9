//! Turns events into talk that a person can follow. Exchanges overlap in time, so each is held back
//! until it ends, and then told whole.

use std::fmt::Write;

use cif_dsl::printable;
use cif_engine::event::{Change, Hearsay, Parties, RumorStep, Stirring};
use cif_engine::pack::FactKind;
use cif_engine::{CharacterId, Event, ExchangeId, Number, Value, What, Where};
use indexmap::IndexMap;

const INDENT: &str = "       ";

/// An exchange that is under way.
struct Block {
    parties: Option<Parties>,
    lines: Vec<String>,
    notes: Vec<String>,
}

#[derive(Default)]
pub struct Transcript {
    /// Whether there are several places, so that each entry must name its own.
    names_places: bool,
    blocks: IndexMap<ExchangeId, Block>,
    /// When and where the last entry was, so that what follows from it can go under it.
    last: Option<(i64, Option<Where>)>,
}

impl Transcript {
    pub fn new(names_places: bool) -> Self {
        Self { names_places, ..Self::default() }
    }

    /// The text that an event completes, if any. It is safe to print.
    pub fn take(&mut self, event: &Event) -> Option<String> {
        let text = match &event.what {
            What::Approach(parties) => {
                self.block(parties.exchange).parties = Some(parties.clone());
                return None;
            }
            What::Line { exchange, speaker, text, .. } => {
                self.block(*exchange).lines.push(format!("{speaker}: {text}"));
                return None;
            }
            What::Exchange { parties, outcome, changes } => {
                self.close(event, parties, &result(&outcome.to_string(), changes))
            }
            What::BrokenOff { parties, reason } => {
                self.close(event, parties, &format!("broken off: {reason}"))
            }
            other => {
                let note = note(other, event.place.as_ref())?;
                if let Some(block) = self.blocks.values_mut().find(|block| block.concerns(other)) {
                    // An event within an exchange says less than the lines and the result do.
                    block.notes.extend((!matches!(other, What::Emitted { .. })).then_some(note));
                    return None;
                }
                let follows = self.last == Some((event.t, event.place.clone()));
                if follows {
                    format!("{INDENT}({note})\n")
                } else {
                    format!("{}({note})\n", self.heading(event))
                }
            }
        };
        Some(printable(&text).into_owned())
    }

    /// The exchanges that have not ended, as far as they have come.
    pub fn unfinished(self) -> String {
        let mut text = String::new();
        for block in self.blocks.into_values().filter(|block| !block.lines.is_empty()) {
            let title = block.parties.as_ref().map(title).unwrap_or_default();
            _ = write!(text, "\n{:>5}  {title}\n{}", "...", block.body(None));
        }
        printable(&text).into_owned()
    }

    fn block(&mut self, exchange: ExchangeId) -> &mut Block {
        self.blocks.entry(exchange).or_insert_with(|| Block {
            parties: None,
            lines: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn close(&mut self, event: &Event, parties: &Parties, result: &str) -> String {
        let block = self.block(parties.exchange);
        if block.parties.is_none() {
            block.lines.insert(0, "(it began earlier)".into());
        }
        let body = block.body(Some(result));
        self.blocks.shift_remove(&parties.exchange);
        format!("{}{}\n{body}", self.heading(event), title(parties))
    }

    fn heading(&mut self, event: &Event) -> String {
        self.last = Some((event.t, event.place.clone()));
        let place = event.place.as_ref().filter(|_| self.names_places);
        format!(
            "\n{:>5}  {}",
            clock(event.t),
            place.map(|place| format!("[{place}] ")).unwrap_or_default()
        )
    }
}

impl Block {
    /// Whether something is about one of this exchange's parties, and so belongs under it.
    fn concerns(&self, what: &What) -> bool {
        let parties = self.parties.iter().flat_map(|it| [it.initiator.id, it.receiver.id]);
        !matches!(what, What::Emotion(_)) && parties.map(Some).any(|party| party == subject(what))
    }

    fn body(&self, result: Option<&str>) -> String {
        let lines = self
            .lines
            .iter()
            .map(|line| format!("{INDENT}  {}\n", line.replace('\n', &format!("\n{INDENT}    "))));
        let result = result.map(|result| format!("{INDENT}-> {result}\n"));
        lines
            .chain(result)
            .chain(self.notes.iter().map(|note| format!("{INDENT}({note})\n")))
            .collect()
    }
}

/// Whom an event that is not part of the talk is about, first of all.
pub fn subject(what: &What) -> Option<CharacterId> {
    let character =
        |value: &Value| if let Value::Character(who) = value { Some(who.id) } else { None };
    match what {
        What::Rumor(Hearsay { teller, hearer, .. }) => {
            teller.as_ref().or(hearer.as_ref()).map(|who| who.id)
        }
        What::Emotion(stirring) => Some(stirring.character.id),
        What::Effect(change) => change.subjects.iter().find_map(character),
        What::Emitted { arguments, .. } => arguments.values().find_map(character),
        _ => None,
    }
}

pub fn clock(milliseconds: i64) -> String {
    match (milliseconds / 3_600_000, milliseconds / 60_000 % 60, milliseconds / 1000 % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

fn title(parties: &Parties) -> String {
    let Parties { exchange: ExchangeId(number), initiator, receiver, interaction, intent, about } =
        parties;
    let about = about.as_ref().map(|about| format!(", about {about}")).unwrap_or_default();
    format!("{initiator} to {receiver}: {}{about} ({intent} intent) #{number}", spaced(interaction))
}

/// An outcome, with what it did to feelings, relations and statuses.
pub fn result(outcome: &str, changes: &[Change]) -> String {
    let is_social = |change: &&Change| {
        matches!(change.fact_kind, FactKind::Feeling | FactKind::Relation | FactKind::Status)
    };
    let told = changes.iter().filter(is_social).map(describe);
    std::iter::once(outcome.to_owned()).chain(told).collect::<Vec<_>>().join("; ")
}

fn describe(change: &Change) -> String {
    let (fact, subjects) = (spaced(&change.fact), &change.subjects[..]);
    let now = if change.to == Value::Bool(true) { "now" } else { "no longer" };
    let difference = change
        .to
        .as_number()
        .zip(change.from.as_number())
        .map(|(to, from)| Number::from_raw(to.raw() - from.raw()));
    let is_flag = matches!(change.to, Value::Bool(_));
    let amount = difference.map_or_else(
        || format!("is now {}", change.to),
        |by| format!("{:+}", (by.to_f64() * 100.0).round() / 100.0),
    );
    match subjects {
        [who] if is_flag => format!("{who} is {now} {fact}"),
        [a, b] if is_flag => format!("{a} and {b} are {now} {fact}"),
        [who] => format!("{who}'s {fact} {amount}"),
        [a, b] => format!("{a}'s {fact} toward {b} {amount}"),
        _ => format!("{fact} {amount}"),
    }
}

/// What there is to say of an event that is not part of the talk itself.
pub fn note(what: &What, place: Option<&Where>) -> Option<String> {
    Some(match what {
        What::Emotion(Stirring { character, emotion, intensity, .. }) => {
            format!("{character} feels {emotion}, {intensity:.1}")
        }
        What::Rumor(hearsay) => rumor_note(hearsay),
        What::Effect(change) => describe(change),
        What::Emitted { event, arguments } => {
            let arguments: Vec<_> = arguments.values().map(Value::to_string).collect();
            format!(
                "{}{}{}",
                spaced(event),
                if arguments.is_empty() { "" } else { ": " },
                arguments.join(", ")
            )
        }
        What::Moved { character, from } => match (from, place) {
            (Some(from), Some(_)) => format!("{character} arrives from {from}"),
            (None, _) => format!("{character} arrives"),
            (Some(from), None) => format!("{character} leaves {from}"),
        },
        What::Overrun { .. } => return overrun(what),
        What::Dropped { count } => format!("{count} events were lost"),
        _ => return None,
    })
}

/// What stopped the rules, if that is what this tells.
pub fn overrun(what: &What) -> Option<String> {
    let What::Overrun { limit, rules } = what else { return None };
    let rules: Vec<_> =
        rules.iter().map(|(name, location)| format!("`{name}` at {location}")).collect();
    Some(format!("stopped: {limit}, in {}", rules.join(" and ")))
}

fn rumor_note(Hearsay { step, rumor, teller, hearer }: &Hearsay) -> String {
    let [teller, hearer] =
        [teller, hearer].map(|who| who.as_ref().map_or("someone", |who| &who.name));
    let text = &rumor.text;
    match step {
        RumorStep::Started if rumor.is_lie => format!("{teller} makes up a lie: {text}"),
        RumorStep::Started => format!("a rumor starts: {text}"),
        RumorStep::Carried => format!("{teller}'s party brings word: {text}"),
        RumorStep::Believed => format!("{hearer} believes it: {text}"),
        RumorStep::Doubted => format!("{hearer} doubts it: {text}"),
        RumorStep::Repeated => format!("{hearer} had heard it before"),
        RumorStep::Exposed => format!("{teller} exposes a lie: {text}"),
    }
}
