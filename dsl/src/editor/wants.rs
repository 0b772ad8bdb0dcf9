//! What may stand at a cursor.

use cif_engine::pack::{Space, Type};

use super::cursor::{Cursor, Holds, words};
use super::scope::{Scope, innermost_parenthesis};
use crate::symbols::Ty;

#[derive(Debug, Clone, Copy)]
pub(super) enum Want<'a> {
    /// Words of the language, with commas between them.
    Words(&'static str),
    Keywords,
    Names(Space),
    /// What a declaration with this keyword declared.
    Declared(&'a str),
    /// What follows a dot after a subject of this type.
    Members(Option<Ty>),
    Values(Ty),
    Locals,
    /// Whatever an expression can start with.
    Operands,
    /// The facts that are not read after a dot.
    Facts,
    Types,
    Settings,
    Variables,
    Labels,
}

use Want::*;

const EFFECTS: &str = "let, if, else, for each, pick, transfer, emit, move, start rumor, start lie, \
                       tell rumor, expose rumor, appraise";
const STEPS: &str = "scene, expect, wait, talk for, repeat";
const LEVELS: &str = "very_low, low, medium, high, very_high, open";
/// Words that an operand follows.
const LEADS: &str = "and or not if then else when is believed believes rolled best from to by at near \
                     in for within between before last with";
/// Words that an operand follows, if they start a statement.
const VERBS: &str =
    "requires thresholds transfer move appraise likelihood relevance prospects expect wait";

pub(super) fn wants<'a>(cursor: &Cursor<'a>, scope: &Scope<'_>) -> Vec<Want<'a>> {
    let all: Vec<_> = cursor.statement.iter().map(|token| token.text).collect();
    let all = if let [before @ .., _, "::"] = &all[..] { before } else { &all };
    if cursor.is_in_text {
        return in_text(all, scope);
    }
    let modifiers = cursor.statement.len() - words(&cursor.statement).len();
    let (modifiers, words) = all.split_at(modifiers.min(all.len()));
    let is_change = modifiers.iter().any(|word| matches!(*word, "extend" | "replace" | "remove"));
    let found = match cursor.holds() {
        Holds::Culture if all.is_empty() => Some(vec![Words(
            "initiator, receiver, settings, interaction, extend interaction, dialog, trigger",
        )]),
        Holds::Declarations | Holds::Culture => in_declaration(words, is_change),
        Holds::Steps => in_step(all, scope).or_else(|| in_block(Holds::Effects, all, scope)),
        holds => in_block(holds, all, scope),
    };
    found.unwrap_or_else(|| in_expression(all, scope))
}

fn in_declaration<'a>(words: &[&'a str], is_change: bool) -> Option<Vec<Want<'a>>> {
    let is_fact = matches!(words, ["fact" | "trait" | "status" | "feeling" | "relation", ..]);
    Some(match *words {
        [] => vec![Keywords],
        ["dialog"] => vec![Names(Space::Interaction)],
        [keyword] | [keyword, .., ","] if is_change => vec![Declared(keyword)],
        [_] | ["event" | "rumor", .., "(" | ","] | [_, .., "renamed", "from"] => Vec::new(),
        ["trigger", _] => vec![Words("after exchange, every, on, renamed from")],
        ["trigger", .., "after"] => vec![Words("exchange")],
        ["trigger", .., "on"] => vec![Names(Space::Event), Words("hearing, doubting, exposing")],
        ["trigger", .., "on", "hearing" | "doubting" | "exposing"] => {
            vec![Names(Space::Rumor), Words("rumor")]
        }
        ["trigger", .., "every", _] => vec![Words("for each, when, at, of the calendar")],
        ["trigger", .., "on" | "after" | "hearing" | "doubting" | "exposing", _] => {
            vec![Words("for each, when")]
        }
        ["fact", .., ":"] => vec![Types, Words("directed, mutual, local, global")],
        [.., ":"] | [.., ":", "directed" | "mutual" | "local" | "global"] => vec![Types],
        [_, _] if !is_fact => vec![Words("renamed from")],
        [_, .., ","] if innermost_parenthesis(words).is_none() && !words.contains(&"=") => {
            Vec::new()
        }
        _ if is_fact && !words.contains(&"rolled") && ends_operand(words) => {
            vec![Words("in, for, rolled, renamed from")]
        }
        _ => return None,
    })
}

fn in_block<'a>(holds: Holds, words: &[&str], scope: &Scope<'_>) -> Option<Vec<Want<'a>>> {
    use Holds::*;
    Some(match (holds, words) {
        (Clauses, []) => vec![Operands, Words("when, replace, remove")],
        (Clauses, ["replace" | "remove", "["]) => vec![Labels],
        (Clauses, ["["]) | (NewNames, _) => Vec::new(),
        (Everyone, []) => vec![Words("initiator, receiver")],
        (Interaction, []) => vec![Words(
            "tags, requires, about, tells rumor, asks rumor, roll, initiator, receiver, thresholds, on",
        )],
        (Interaction, ["on"]) => vec![Words("opening, reply, positive, neutral, negative, finish")],
        (Interaction | Lines, ["tags"] | ["tags", .., ","]) => vec![Names(Space::Tag)],
        (Interaction, ["tells" | "asks"]) | (Effects, ["tell" | "expose"]) => vec![Words("rumor")],
        (Interaction, ["roll"]) | (Effects, ["let"]) | (Scene, ["character" | "place"]) => {
            Vec::new()
        }
        (Lines, [.., "[" | ","]) if !words.iter().any(|word| word.starts_with('"')) => {
            vec![Words("positive, neutral, negative, rude, normal, cordial, intensity")]
        }
        (Lines, [] | [.., "]"]) => Vec::new(),
        (Lines, [.., last]) if last.starts_with('"') && !words.contains(&"when") => {
            vec![Words("when")]
        }
        (Effects, []) => vec![Locals, Facts, Words(EFFECTS)],
        (Effects, ["emit"]) => vec![Names(Space::Event)],
        (Effects, ["start"]) => vec![Words("rumor, lie")],
        (Effects, ["start", _]) => vec![Names(Space::Rumor)],
        (Appraisal, []) => vec![Words("likelihood, caused by, meets, fails, affects"), Variables],
        (Appraisal, ["meets" | "fails" | "affects"]) => vec![Names(Space::Goal)],
        (Intent, []) => vec![Words("by personality, by feelings")],
        (Intent, ["by"]) => vec![Words("personality, feelings")],
        (Intent, ["by", _]) => vec![Operands],
        (Goal, []) => vec![Words(
            "relevance, adopt when, drop when, met when, remedy when, prospects, served by",
        )],
        (Goal, ["served", "by"] | ["served", .., ","]) => vec![Names(Space::Interaction)],
        (Emotion, []) => vec![Variables, Words("sets")],
        (Emotion, ["sets", ..]) => vec![Declared("status")],
        (Emotion, ["cause"]) => {
            scope.list("cause").map(Values).into_iter().chain([Words("open")]).collect()
        }
        (Emotion, ["conduciveness"]) => vec![Words("low, high")],
        (Emotion, [_]) => vec![Words(LEVELS)],
        (Settings, []) => vec![Want::Settings, Words("ignore")],
        (Settings, ["ignore", ..]) => vec![Variables],
        (Scene, []) => vec![Words("character, place, include, road"), Locals, Facts],
        (Scene, ["include", ..]) => vec![Names(Space::Scene)],
        (Scene, ["road", ..]) => vec![Locals],
        (OwnValues, [] | [.., ","]) if innermost_parenthesis(words).is_none() => {
            vec![Names(Space::Own)]
        }
        _ => return None,
    })
}

fn in_step<'a>(words: &[&str], scope: &Scope<'_>) -> Option<Vec<Want<'a>>> {
    Some(match *words {
        [] => vec![Words(STEPS), Locals, Facts, Words(EFFECTS)],
        ["scene"] => vec![Names(Space::Scene)],
        ["expect"] | ["expect", "not"] => {
            vec![Operands, Words("said, emitted, response, offered, finished")]
        }
        ["expect", .., "emitted"] => vec![Names(Space::Event)],
        ["expect", .., "rumor"] => vec![Names(Space::Rumor)],
        [_, "does" | "starts" | "considers"] => vec![Names(Space::Interaction)],
        [_, "does" | "starts" | "considers", _] => vec![Words("with")],
        [_, "does" | "starts" | "considers", .., ","] => {
            vec![Words("about, intent, outcome, heard by")]
        }
        [.., ",", "intent" | "outcome"] => vec![Values(scope.type_of(words)?)],
        [.., ",", "about"] => vec![Locals],
        [_] if scope.type_of(words) == Some(Type::Character) => {
            vec![Words("does, starts, considers, decides, dies, arrives, believes")]
        }
        _ => return None,
    })
}

fn in_text<'a>(words: &[&str], scope: &Scope<'_>) -> Vec<Want<'a>> {
    match words.iter().position(|&word| word == ":").map(|colon| scope.type_of(&words[..colon])) {
        None if words.is_empty() => vec![Locals, Declared("phrase"), Operands],
        None => in_expression(words, scope),
        Some(Some(Type::Bool)) => vec![Words("true, false")],
        Some(Some(Type::Number) | None) => vec![Words("zero, one, two, few, many, other")],
        Some(Some(ty)) => vec![Values(ty), Words("other")],
    }
}

fn in_expression<'a>(words: &[&str], scope: &Scope<'_>) -> Vec<Want<'a>> {
    let called = innermost_parenthesis(words).and_then(|at| words[..at].last());
    let counts = called == Some(&"times");
    match *words {
        [.., whole, "."] if whole.starts_with(|c: char| c.is_ascii_digit()) => Vec::new(),
        [ref subject @ .., "."] => vec![Members(scope.type_of(subject))],
        [.., "tagged"] => vec![Names(Space::Tag)],
        [.., "wants"] => vec![Names(Space::Goal)],
        [.., "knows" | "doubts"] => vec![Words("rumor")],
        [.., "believed" | "believes"] => vec![Facts, Locals],
        [.., "each" | "any" | "all" | "count"] | ["pick" | "about"] => vec![Words("other, place")],
        [.., "other"] => Vec::new(),
        [.., "each" | "any" | "all" | "count" | "other", _] | ["pick" | "about", _] => {
            vec![Words("here, in earshot, at, near, when, best")]
        }
        [.., "("] if counts => vec![Words("this, tagged, anything"), Names(Space::Interaction)],
        [.., ","] if counts => vec![Words("by, to, about, outcome, last, within, memorable")],
        [.., ",", "outcome"] if counts => scope.list("outcome").map(Values).into_iter().collect(),
        [.., ",", "about"] => vec![Locals],
        [ref left @ .., "is", "not"] | [ref left @ .., "is"] => match scope.type_of(left) {
            Some(Type::Rumor) => vec![Names(Space::Rumor), Words("not, tagged")],
            Some(Type::Interaction) => vec![Names(Space::Interaction), Words("not, tagged")],
            Some(Type::Character | Type::Place) | None => vec![Operands],
            Some(ty) => vec![Values(ty), Words("not")],
        },
        [ref left @ .., "==" | "!=" | "="] => {
            scope.type_of(left).map(Values).into_iter().chain([Operands]).collect()
        }
        _ if ends_operand(words) => after_operand(words),
        _ => vec![Operands],
    }
}

fn ends_operand(words: &[&str]) -> bool {
    let is_among = |list: &str, word| list.split(' ').any(|listed| listed == word);
    match *words {
        [.., ".", _] | [.., ")"] => true,
        [only] if is_among(VERBS, only) => false,
        [.., last] => {
            last.starts_with(|c: char| c.is_alphanumeric() || c == '"') && !is_among(LEADS, last)
        }
        [] => false,
    }
}

fn after_operand<'a>(words: &[&str]) -> Vec<Want<'a>> {
    if let [call @ .., ")"] = words
        && innermost_parenthesis(call).is_some_and(|at| call[..at].ends_with(&["was"]))
    {
        return vec![Words("within, between, before, ever, at the start")];
    }
    let own = match words {
        ["transfer" | "tell" | "move", ..] => "from, to",
        ["start", ..] => "by, at, near, here, everywhere",
        ["expose", ..] => "by",
        ["pick" | "about", ..] => "best",
        [_, rest @ ..] if rest.contains(&"if") || rest.contains(&"was") => "then, else",
        _ => "",
    };
    vec![
        Words(own),
        Words("and, or, is, when, for each, believes, wants, knows rumor, doubts rumor"),
    ]
}
