//! A cursor over the parser's matches, which passes over punctuation.

use pest::iterators::{Pair, Pairs};

use super::Rule;
use crate::Extent;

/// Some source text and where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub extent: Extent,
}

/// A name that may say which pack it belongs to: `feud::proud`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub pack: Option<String>,
    pub text: String,
    /// Of the part after `::`.
    pub extent: Extent,
}

impl Name {
    /// Whether it is this word, with no pack before it.
    pub fn is(&self, word: &str) -> bool {
        self.pack.is_none() && self.text == word
    }
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pair: Pair<'a, Rule>,
    /// Where the parsed text starts in its file.
    offset: usize,
}

impl<'a> Node<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        match self.rule() {
            Rule::plain | Rule::wording => self.pair.as_str(),
            _ => self.pair.as_str().trim_ascii_end(),
        }
    }

    pub fn extent(&self) -> Extent {
        let start = self.offset + self.pair.as_span().start();
        Extent { start, end: start + self.text().len() }
    }

    pub fn word(&self) -> Word {
        Word { text: self.text().into(), extent: self.extent() }
    }

    pub fn name(&self) -> Name {
        let (written, end) = (self.text(), self.extent().end);
        let (pack, text) = match written.split_once(':') {
            Some((pack, rest)) => (Some(pack.into()), &rest[1..]),
            None => (None, written),
        };
        Name { pack, text: text.into(), extent: Extent { start: end - text.len(), end } }
    }

    /// What stands between the quotes of a `text`.
    pub fn quoted(&self) -> Word {
        let (text, Extent { start, end }) = (self.text(), self.extent());
        let extent = Extent { start: start + 1, end: end - 1 };
        Word { text: text[1..text.len() - 1].into(), extent }
    }

    pub fn parts(self) -> Parts<'a> {
        Parts::new(self.pair.into_inner(), self.offset)
    }
}

pub(super) struct Parts<'a> {
    next: Option<Node<'a>>,
    rest: Pairs<'a, Rule>,
    offset: usize,
}

impl<'a> Parts<'a> {
    pub fn new(rest: Pairs<'a, Rule>, offset: usize) -> Self {
        let mut parts = Self { next: None, rest, offset };
        parts.next();
        parts
    }

    pub fn peek(&self) -> Option<&Node<'a>> {
        self.next.as_ref()
    }

    /// The next part, which the grammar requires.
    #[expect(clippy::expect_used, reason = "each caller mirrors a rule of the grammar")]
    pub fn one(&mut self) -> Node<'a> {
        self.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Node<'a>> {
        if self.peek()?.rule() == rule { self.next() } else { None }
    }

    pub fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    /// The parts of this rule that come next.
    pub fn all(&mut self, rule: Rule) -> impl Iterator<Item = Node<'a>> {
        std::iter::from_fn(move || self.optional(rule))
    }

    pub fn names(self) -> Vec<Name> {
        self.map(|node| node.name()).collect()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let pair = self.rest.find(|pair| !is_punctuation(pair.as_rule()));
        std::mem::replace(&mut self.next, pair.map(|pair| Node { pair, offset: self.offset }))
    }
}

fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, EOI | end | open | close | open_paren | close_paren | close_tag | close_insert)
        || matches!(rule, colon | equals | dots | then | otherwise | and | ago | from | to | by)
        || matches!(rule, the_rumor | with | percent | of_seeds)
}
