//! Splits any text into tokens, for tools that work on lines or on code that does not parse.

use super::layout::quoted_length;
use crate::Extent;

const PAIRS: [&str; 9] = ["..", "::", "==", "!=", "<=", ">=", "+=", "-=", "*="];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    /// With its unit, if it is a time.
    Number,
    /// With its quotes.
    Text,
    Comment,
    Punctuation,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub extent: Extent,
    /// How many lines end between the token before and this one.
    pub breaks: usize,
}

/// The tokens of a part of `text`.
pub(crate) fn tokens(text: &str, part: Extent) -> impl Iterator<Item = Token<'_>> {
    let mut at = part.start;
    std::iter::from_fn(move || {
        let rest = text[at..part.end].trim_start();
        let start = part.end - rest.len();
        let (kind, length) = measure(rest)?;
        let breaks = text[at..start].matches('\n').count();
        at = start + length;
        Some(Token { kind, text: &rest[..length], extent: Extent { start, end: at }, breaks })
    })
}

fn measure(rest: &str) -> Option<(TokenKind, usize)> {
    let word = |from: usize| rest[from..].find(|c| !is_in_word(c)).map_or(rest.len(), |n| from + n);
    Some(match rest.chars().next()? {
        '"' => (TokenKind::Text, quoted_length(rest)),
        '/' if rest.starts_with("//") => {
            (TokenKind::Comment, rest.find('\n').unwrap_or(rest.len()))
        }
        '0'..='9' => match rest.as_bytes()[word(0)..] {
            [b'.', b'0'..=b'9', ..] => (TokenKind::Number, word(word(0) + 1)),
            _ => (TokenKind::Number, word(0)),
        },
        first if is_in_word(first) => (TokenKind::Word, word(0)),
        _ => (
            TokenKind::Punctuation,
            1 + usize::from(PAIRS.iter().any(|&pair| rest.starts_with(pair))),
        ),
    })
}

/// Takes in more than names may hold, so that no name is ever split at an accent or a mark.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}
