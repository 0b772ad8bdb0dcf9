//! Where a cursor stands, as far as tokens can tell.

use crate::Extent;
use crate::syntax::layout::{Layout, MODIFIERS, starts_anew};
use crate::syntax::token::{Token, TokenKind, tokens};

pub(super) type Statement<'a> = Vec<Token<'a>>;

/// What a pair of braces holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Declarations,
    Clauses,
    Interaction,
    Everyone,
    Lines,
    Effects,
    Appraisal,
    Culture,
    Intent,
    Goal,
    Emotion,
    Settings,
    Scene,
    OwnValues,
    Steps,
    NewNames,
}

/// A block that is open at the cursor.
#[derive(Default)]
pub(super) struct Block<'a> {
    /// What stands before its brace.
    pub head: Statement<'a>,
    /// Its statements above the cursor, each up to its own block if it has one.
    pub earlier: Vec<Statement<'a>>,
}

pub(super) struct Cursor<'a> {
    /// The part of a word that has been typed.
    pub typed: Extent,
    /// The outermost first.
    pub blocks: Vec<Block<'a>>,
    /// Up to the word being typed. Within a line's braces, from the brace on.
    pub statement: Statement<'a>,
    /// The rest of the line, where a clause names its roles.
    pub ahead: Statement<'a>,
    pub is_in_text: bool,
}

impl<'a> Cursor<'a> {
    /// `None` in a comment, a number or the words of a line.
    pub fn at(text: &'a str, offset: usize) -> Option<Self> {
        let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
        let last = tokens(text, (line_start..offset).into()).last();
        let insert = match last.filter(is_open_text) {
            Some(line) => Some(line.extent.start + open_insert(line.text)?),
            None => None,
        };
        let mut code: Vec<_> =
            tokens(text, (insert.unwrap_or(line_start)..offset).into()).collect();
        let typed = match code.last().map(|last| (last.kind, last.extent)) {
            Some((TokenKind::Comment, _)) => return None,
            Some((TokenKind::Number, extent)) if extent.end == offset => return None,
            Some((TokenKind::Word, extent)) if extent.end == offset => extent,
            _ => Extent::of(offset, ""),
        };
        let ahead = tokens(text, (offset..line_end).into()).collect();
        let mut cursor =
            Self { typed, blocks: Vec::new(), statement: Vec::new(), ahead, is_in_text: false };
        cursor.read(text, (declaration_start(text, line_start)..typed.start).into());
        if insert.is_some() {
            code.retain(|token| token.extent != typed);
            (cursor.statement, cursor.is_in_text) = (code, true);
        }
        Some(cursor)
    }

    fn read(&mut self, text: &'a str, part: Extent) {
        // The letter stands for what is about to be typed, which may start a statement.
        let code = Layout::of(&format!("{}x", &text[part.range()])).code;
        let breaks =
            |from: usize, to: usize| code[from - part.start..to - part.start].contains('\n');
        let mut last_end = part.start;
        for token in tokens(text, part).filter(|token| token.kind != TokenKind::Comment) {
            if breaks(last_end, token.extent.start) {
                self.end_statement();
            }
            last_end = token.extent.end;
            match token.text {
                "{" => {
                    let head = self.statement.clone();
                    self.end_statement();
                    self.blocks.push(Block { head, earlier: Vec::new() });
                }
                "}" => {
                    self.end_statement();
                    let closed = self.blocks.pop().unwrap_or_default();
                    // The people of a scene are known outside the block that brings them in.
                    if let (Holds::Scene, Some(outer)) = (holds(&closed), self.blocks.last_mut()) {
                        outer.earlier.extend(closed.earlier);
                    }
                }
                _ => self.statement.push(token),
            }
        }
        if breaks(last_end, part.end) {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let statement = std::mem::take(&mut self.statement);
        if let Some(block) = self.blocks.last_mut() {
            block.earlier.push(statement);
        }
    }

    pub fn holds(&self) -> Holds {
        self.blocks.last().map_or(Holds::Declarations, holds)
    }

    /// The heads of the blocks, and then the statement.
    pub fn heads(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.blocks.iter().map(|block| &block.head).chain([&self.statement])
    }
}

/// The texts of a statement's tokens, from its keyword on.
pub(super) fn words<'a>(statement: &[Token<'a>]) -> Vec<&'a str> {
    statement.iter().map(|token| token.text).skip_while(|word| MODIFIERS.contains(word)).collect()
}

pub(super) fn holds(block: &Block<'_>) -> Holds {
    match words(&block.head)[..] {
        ["influence" | "initiator" | "receiver" | "when", ..] => Holds::Clauses,
        ["interaction", ..] => Holds::Interaction,
        ["everyone", ..] => Holds::Everyone,
        ["dialog" | "phrase" | "rumor" | "[", ..] => Holds::Lines,
        [first, ..] if first.starts_with('"') => Holds::Lines,
        ["appraise", ..] => Holds::Appraisal,
        ["culture", ..] => Holds::Culture,
        ["intent", ..] => Holds::Intent,
        ["goal", ..] => Holds::Goal,
        ["emotion", ..] => Holds::Emotion,
        ["settings", ..] => Holds::Settings,
        ["scene" | "place", ..] | [_, "ago"] => Holds::Scene,
        ["character", ..] => Holds::OwnValues,
        ["test" | "repeat", ..] => Holds::Steps,
        ["enum", ..] => Holds::NewNames,
        _ => Holds::Effects,
    }
}

fn declaration_start(text: &str, line_start: usize) -> usize {
    let mut lines = text[..line_start].rmatch_indices('\n').map(|(at, _)| at + 1);
    lines.find(|&start| starts_anew(text, start)).unwrap_or(0)
}

fn is_open_text(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Text && !unescaped(token.text).skip(1).any(|(_, c)| c == '"')
}

fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        let is_plain = !is_escaped;
        is_escaped = is_plain && character == '\\';
        is_plain
    })
}

/// Where the code starts in the braces that are open at the end of a text.
fn open_insert(text: &str) -> Option<usize> {
    let (start, _) =
        unescaped(text).filter(|(_, c)| "{}".contains(*c)).last().filter(|it| it.1 == '{')?;
    let insert = &text[start..];
    let is_code = match insert.split_once(": ") {
        Some((_, cases)) => !cases.rsplit('|').next()?.contains('='),
        None => !insert.contains('|'),
    };
    is_code.then_some(start + 1)
}

/// The words of some code, with those in the braces of its lines.
pub(super) fn all_words(text: &str, part: Extent) -> impl Iterator<Item = Token<'_>> {
    let with_inserts = tokens(text, part).flat_map(move |token| {
        let braces = unescaped(token.text).filter(|(_, c)| "{}".contains(*c));
        let braces: Vec<_> = braces.filter(|_| token.kind == TokenKind::Text).collect();
        let inserts = braces.windows(2).filter(|pair| pair[0].1 == '{').flat_map(|pair| {
            tokens(text, (token.extent.start + pair[0].0..token.extent.start + pair[1].0).into())
        });
        inserts.chain([token]).collect::<Vec<_>>()
    });
    with_inserts.filter(|token| token.kind == TokenKind::Word)
}
