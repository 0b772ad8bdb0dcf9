//! The texts that games keep with their actions, as lines.

use serde_json::Value;

use super::actions::Action;
use super::json::{Json, Object, Read};
use super::names::word;
use super::text;
use super::ways::Way;

pub(super) struct Words {
    pub display_name: Option<String>,
    performance: Option<String>,
    /// What is said about how it went.
    message: Option<String>,
}

impl Words {
    /// `accepts` is given for a leaf.
    pub fn read(from: &mut Object<'_>, accepts: Option<bool>) -> Read<Self> {
        let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let mut keys = ["successMessage", "failMessage"];
        keys.rotate_left(usize::from(accepts == Some(false)));
        let message = accepts.and_then(|_| keys.iter().find_map(|key| from.take(key)));
        Ok(Self {
            display_name: filled(from.optional("displayName", Json::text)?),
            performance: filled(from.optional("performance", performance)?),
            message: filled(message.map(Json::text).transpose()?),
        })
    }
}

/// A text, or lists of texts or of objects with a `text`, which are said together.
fn performance(json: Json<'_>) -> Read<String> {
    fn texts(value: &Value) -> Vec<&str> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(parts) => parts.iter().flat_map(texts).collect(),
            Value::Object(part) => match part.get("text") {
                Some(text) => texts(text),
                None => part.values().flat_map(texts).collect(),
            },
            _ => Vec::new(),
        }
    }
    Ok(texts(&json.read("a performance")?).join(" "))
}

/// In quotes, with `{initiator}` or `%initiator%` and the same for the responder standing for names.
fn line(text: &str) -> String {
    let mut line = text::escaped(text);
    for (role, name) in [("initiator", "{initiator}"), ("responder", "{receiver}")] {
        line = line.replace(&format!("\\{{{role}\\}}"), name).replace(&format!("%{role}%"), name);
    }
    format!("\"{line}\"")
}

/// `stances` are the tests that the receiver will refuse, and accept.
pub(super) fn lines(way: &Way<'_>, stances: &[String; 2]) -> Vec<String> {
    let opener = |leaf: &&Action<'_>| {
        let mut upward =
            std::iter::once(*leaf).chain(way.steps().rev()).map(|action| &action.words);
        let said =
            upward.find_map(|words| words.performance.as_ref().or(words.display_name.as_ref()));
        line(
            &said
                .cloned()
                .unwrap_or_else(|| format!("({})", word(&way.action.name).replace('_', " "))),
        )
    };
    let mut lines: Vec<_> = way.leaves.iter().map(opener).collect();
    lines.dedup();
    if lines.len() > 1 {
        for (line, leaf) in lines.iter_mut().zip(&way.leaves) {
            *line = format!("{line} when {}", stances[usize::from(leaf.accepts())]);
        }
    }
    let reply = |leaf: &&Action<'_>| {
        Some(format!("[{}] {}", outcome(leaf), line(leaf.words.message.as_ref()?)))
    };
    lines.extend(way.leaves.iter().filter_map(reply));
    lines
}

pub(super) fn outcome(leaf: &Action<'_>) -> &'static str {
    if leaf.accepts() { "positive" } else { "negative" }
}
