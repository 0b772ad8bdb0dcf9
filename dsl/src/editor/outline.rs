//! The declarations of a file, those that do not parse included.

use super::Kind;
use crate::Extent;
use crate::syntax::layout::MODIFIERS;
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::{Body, Declaration, File, Keyword, ScenePart};

#[derive(Debug, Clone)]
pub struct Heading {
    pub kind: Kind,
    /// Such as `extend influence`.
    pub keywords: String,
    /// Of its name, or else of its keyword or title.
    pub name: Extent,
    pub whole: Extent,
    pub children: Vec<Heading>,
}

/// In the order written.
pub fn outline(file: &File) -> Vec<Heading> {
    let text = file.source.text();
    let read = file.declarations.iter().flat_map(|declaration| headings(text, declaration));
    let mut all: Vec<_> = read.chain(unread(file)).collect();
    all.sort_by_key(|heading| heading.name);
    all
}

pub(super) fn unread(file: &File) -> impl Iterator<Item = Heading> {
    file.unread.iter().filter_map(|&whole| sketch(file.source.text(), whole))
}

/// The heading that a declaration's first words give.
fn sketch(text: &str, whole: Extent) -> Option<Heading> {
    let mut code = tokens(text, whole).filter(|token| token.kind != TokenKind::Comment).peekable();
    let start = code.peek()?.extent;
    let first = code.find(|token| !MODIFIERS.contains(&token.text))?;
    let name = code
        .next()
        .filter(|it| it.breaks == 0 && matches!(it.kind, TokenKind::Word | TokenKind::Text));
    Some(Heading {
        kind: first.text.parse().ok().map(kind).or(matches!(
            first.text,
            "initiator" | "receiver"
        )
        .then_some(Kind::Block))?,
        keywords: text[start.to(first.extent).range()].into(),
        name: name.unwrap_or(first).extent,
        whole: Extent::of(start.start, text[start.start..whole.end].trim_end()),
        children: Vec::new(),
    })
}

fn headings(text: &str, declaration: &Declaration) -> Vec<Heading> {
    let Some(heading) = sketch(text, declaration.extent) else { return Vec::new() };
    let children = match &declaration.body {
        Body::Enum(values) => values
            .iter()
            .map(|it| leaf(Kind::Value, "value", it.name.extent, it.name.extent))
            .collect(),
        Body::Culture(inner) => inner.iter().flat_map(|it| headings(text, it)).collect(),
        Body::Scene { parts, .. } => cast(parts),
        _ => Vec::new(),
    };
    match &declaration.names[..] {
        [] => vec![heading],
        [only] => vec![Heading { name: only.name.extent, children, ..heading }],
        names => names
            .iter()
            .map(|it| leaf(heading.kind, &heading.keywords, it.name.extent, it.name.extent))
            .collect(),
    }
}

fn cast(parts: &[(ScenePart, Extent)]) -> Vec<Heading> {
    let heading = |(part, whole): &(ScenePart, Extent)| match part {
        ScenePart::Character { id, .. } => {
            Some(leaf(Kind::Variable, "character", id.extent, *whole))
        }
        ScenePart::Place { id, parts, .. } => {
            Some(Heading { children: cast(parts), ..leaf(Kind::Block, "place", id.extent, *whole) })
        }
        _ => None,
    };
    parts.iter().filter_map(heading).collect()
}

fn leaf(kind: Kind, keywords: &str, name: Extent, whole: Extent) -> Heading {
    Heading { kind, keywords: keywords.into(), name, whole, children: Vec::new() }
}

fn kind(keyword: Keyword) -> Kind {
    use Keyword::*;
    match keyword {
        Trait | Status | Feeling | Relation | Fact | Emotion => Kind::Fact,
        Constant | Condition | Formula | Character | Influence | Phrase => Kind::Rule,
        Enum => Kind::List,
        Intent | Tag | Culture | Goal => Kind::Value,
        Trigger | Event | Rumor => Kind::Event,
        _ => Kind::Block,
    }
}
