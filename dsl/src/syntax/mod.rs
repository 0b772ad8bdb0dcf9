//! From text to a syntax tree.

mod build;
mod effect;
mod explain;
mod expression;
pub(crate) mod layout;
pub(crate) mod literal;
mod marks;
mod node;
mod test;
pub(crate) mod token;
mod tree;

use std::sync::Arc;

use pest::iterators::Pairs;
use pest::{Parser, Token};

pub use self::effect::{Action, AppraisalPart, Effect, WriteOperator};
pub use self::explain::SyntaxError;
pub(crate) use self::explain::invisible;
pub use self::expression::{
    Binder, Expression, Form, Infix, LookBack, Prefix, Quantity, Search, Topic, Whereabouts, Window,
};
use self::grammar::{Grammar, Rule};
use self::layout::{Layout, MODIFIERS, first_word, is_letter};
pub(crate) use self::marks::{Mark, marks};
use self::node::Parts;
pub use self::node::{Name, Word};
pub use self::test::{Claim, Clock, Forced, Step, Test, Verb};
pub use self::tree::*;
use crate::{Extent, SourceFile};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/cif.pest"]
    pub struct Grammar;
}

/// How deep parentheses, `if`s and blocks may nest.
const MAX_NESTING: usize = 64;
/// Enough stack for that nesting in an unoptimised build. The parser stops by itself at the end of
/// whatever stack it has.
const STACK: usize = 4 << 20;

/// A parsed file. A declaration that does not parse is left out, and has an error.
#[derive(Debug, Clone)]
pub struct File {
    pub source: Arc<SourceFile>,
    pub declarations: Vec<Declaration>,
    pub comments: Vec<Extent>,
    pub errors: Vec<SyntaxError>,
    /// Where the declarations left out lie.
    pub unread: Vec<Extent>,
    /// Words that the declarations left out may have declared.
    pub unread_names: Vec<String>,
    code: String,
}

impl File {
    pub fn parse(source: Arc<SourceFile>) -> Self {
        let (layout, text) = (Layout::of(source.text()), source.text());
        let (mut declarations, mut errors, mut unread_names) = (Vec::new(), Vec::new(), Vec::new());
        let mut unread = Vec::new();
        let mut read = |extent: Extent| {
            let parts = parse(Rule::file, &layout.code[extent.range()], extent.start)?;
            declarations.extend(parts.map(build::declaration));
            Ok(())
        };
        stacker::maybe_grow(STACK, STACK, || {
            if read(Extent::of(0, text)).is_ok() {
                return;
            }
            for extent in layout.declarations(text) {
                if let Err(error) = read(extent) {
                    errors.push(error);
                    unread.push(extent);
                    unread_names.extend(likely_names(&layout.code[extent.range()]));
                }
            }
        });
        let Layout { code, comments, .. } = layout;
        Self { source, declarations, comments, errors, unread, unread_names, code }
    }

    /// One that holds the text of a single line, and declares nothing.
    pub(crate) fn of_text(source: Arc<SourceFile>) -> Self {
        let code = source.text().into();
        let (declarations, comments, errors, unread, unread_names) = Default::default();
        Self { source, declarations, comments, errors, unread, unread_names, code }
    }

    /// Some code on one line, without its comments.
    pub fn written(&self, extent: Extent) -> String {
        let words: Vec<_> = self.code[extent.range()].split_ascii_whitespace().collect();
        words.join(" ")
    }

    /// Where the next code starts, at or after `offset`.
    pub fn code_from(&self, offset: usize) -> usize {
        self.code.len() - self.code[offset..].trim_ascii_start().len()
    }

    /// The comments that stand on lines of their own just above `start`, the nearest first.
    fn comments_above(&self, start: usize) -> impl Iterator<Item = Extent> {
        let (text, mut below) = (self.source.text(), start);
        let before =
            &self.comments[..self.comments.partition_point(|comment| comment.start < start)];
        before.iter().rev().copied().take_while(move |comment| {
            let adjoins = text[comment.end..below].trim_start().is_empty();
            below = comment.start;
            adjoins && self.source.indent(comment.start).is_some()
        })
    }

    /// The `///` comment of what starts at `start`.
    pub fn doc(&self, start: usize) -> String {
        let comments =
            self.comments_above(start).map(|comment| &self.source.text()[comment.range()]);
        let docs = comments.filter_map(|comment| comment.strip_prefix("///"));
        let mut lines: Vec<_> = docs.filter(|doc| !doc.starts_with('/')).map(str::trim).collect();
        lines.reverse();
        lines.join("\n")
    }
}

/// Parses what stands between a line's quotes.
pub fn template(text: &Word) -> Result<Vec<Piece>, SyntaxError> {
    Ok(build::snug(parse(Rule::template, &text.text, text.extent.start)?.map(build::piece)))
}

fn parse(rule: Rule, code: &str, offset: usize) -> Result<Parts<'_>, SyntaxError> {
    Ok(Parts::new(matches(rule, code, offset)?, offset))
}

fn matches(rule: Rule, code: &str, offset: usize) -> Result<Pairs<'_, Rule>, SyntaxError> {
    let pairs = Grammar::parse(rule, code);
    let pairs = pairs.map_err(|error| explain::explain(&error, code, offset, rule))?;
    let mut depth = 0;
    for token in pairs.clone().tokens() {
        match token {
            Token::Start { rule: Rule::expression | Rule::path | Rule::open, pos } => {
                depth += 1;
                if depth > MAX_NESTING {
                    return Err(SyntaxError::too_deep(offset + pos.pos()));
                }
            }
            Token::End { rule: Rule::expression | Rule::path | Rule::close, .. } => depth -= 1,
            _ => {}
        }
    }
    Ok(pairs)
}

/// The words that a declaration which does not parse may declare, so that their uses are let be.
fn likely_names(code: &str) -> impl Iterator<Item = String> {
    let is_enum = code.split_whitespace().take(2).any(|word| word == "enum");
    let heads = code.lines().enumerate().filter_map(move |(index, line)| {
        let word = first_word(line.trim_start());
        let declares = index == 0
            || line.trim_start().starts_with('[')
            || word.parse::<Keyword>().is_ok()
            || MODIFIERS.contains(&word)
            || matches!(word, "place" | "about" | "roll");
        let head = line.split(['=', ':', '{', ']']).next().filter(|_| declares);
        if is_enum { Some(line) } else { head }
    });
    heads.flat_map(|head| head.split(|c| !is_letter(c))).map(String::from)
}
