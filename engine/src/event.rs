//! What a world tells its game.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::pack::{FactKind, Outcome, Tone};
use crate::{Appraisal, ExchangeId, Location, Number, RumorId, Value, Where, Who};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Talk time, in milliseconds.
    pub t: i64,
    pub place: Option<Where>,
    pub what: What,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    /// One character has set out to talk to another.
    Approach(Parties),
    Line {
        exchange: ExchangeId,
        speaker: Who,
        listener: Who,
        text: String,
        tone: Tone,
        line: LineKey,
    },
    /// An exchange waits for the player: see [`crate::World::prompt`].
    Prompt {
        exchange: ExchangeId,
    },
    /// An exchange has run to its end.
    Exchange {
        parties: Parties,
        outcome: Outcome,
        changes: Vec<Change>,
    },
    BrokenOff {
        parties: Parties,
        reason: Breach,
    },
    Emotion(Stirring),
    Rumor(Hearsay),
    /// The game is asked to change one of its own facts, and then to set it.
    Effect(Change),
    /// An event of the pack's own.
    Emitted {
        event: Arc<str>,
        arguments: IndexMap<String, Value>,
    },
    /// An effect has moved a character to the event's place.
    Moved {
        character: Who,
        from: Option<Where>,
    },
    /// Rules ran into a limit, and what was left of their work was dropped.
    Overrun {
        limit: String,
        rules: Vec<(Arc<str>, Location)>,
    },
    /// The game let this many events pile up, and the oldest are lost.
    Dropped {
        count: u64,
    },
}

/// Names a line in every language and version of its pack, for a game that voices it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub struct LineKey(pub u64);

impl Serialize for LineKey {
    /// As text in JSON, whose numbers are too short for it.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{:016x}", self.0))
        } else {
            self.0.serialize(serializer)
        }
    }
}

/// Who does what to whom.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parties {
    pub exchange: ExchangeId,
    pub initiator: Who,
    pub receiver: Who,
    pub interaction: Arc<str>,
    pub intent: Arc<str>,
    pub about: Option<Who>,
}

/// Why an exchange was broken off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Breach {
    #[strum(to_string = "one of them left")]
    Left,
    #[strum(to_string = "they were interrupted")]
    Interrupted,
    #[strum(to_string = "its requirements no longer hold")]
    Requirements,
    #[strum(to_string = "no answer came")]
    Waited,
    #[strum(to_string = "the place went dormant")]
    Dormant,
    #[strum(to_string = "the content changed")]
    Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub fact: Arc<str>,
    pub fact_kind: FactKind,
    pub subjects: Vec<Value>,
    pub from: Value,
    pub to: Value,
}

/// An emotion, with all that a game needs to drive a face.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stirring {
    pub character: Who,
    pub emotion: Arc<str>,
    pub intensity: Number,
    pub lasts_ms: i64,
    /// Who caused it, if anyone did.
    pub culprit: Option<Who>,
    /// The trigger or interaction that asked for the appraisal.
    pub source: Arc<str>,
    /// The goal that decided it.
    pub goal: Option<Arc<str>>,
    pub appraisal: Appraisal,
}

/// A rumor starts or spreads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hearsay {
    pub step: RumorStep,
    pub rumor: RumorView,
    /// Who told it, carried it here, made it up or exposed it.
    pub teller: Option<Who>,
    pub hearer: Option<Who>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RumorStep {
    Started,
    /// A party brought it to a place.
    Carried,
    Believed,
    Doubted,
    /// It was told to someone who had heard it before.
    Repeated,
    Exposed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RumorView {
    pub id: RumorId,
    /// Its kind.
    pub topic: Arc<str>,
    pub text: String,
    pub interest: Number,
    pub is_lie: bool,
}

#[cfg(feature = "json")]
impl Event {
    /// One flat object: `t`, `kind`, and the fields of that kind, less those that are empty.
    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::{Map, Value, json};

        fn lift(fields: Map<String, Value>, flat: &mut Map<String, Value>) {
            for (name, value) in fields {
                match value {
                    Value::Object(inner) if ["parties", "rumor", "appraisal"].contains(&&*name) => {
                        lift(inner, flat)
                    }
                    Value::Null => {}
                    value => _ = flat.insert(name, value),
                }
            }
        }

        let mut flat = Map::from_iter([("t".into(), json!(self.t))]);
        if let Value::Object(tagged) = json!(self.what)
            && let Some((kind, Value::Object(mut fields))) = tagged.into_iter().next()
        {
            flat.insert("kind".into(), kind.into());
            fields.insert("place".into(), json!(self.place));
            lift(fields, &mut flat);
        }
        flat.into()
    }
}
