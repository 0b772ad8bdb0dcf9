//! Decides where statements end, so that the grammar need not.

use super::Keyword;
use crate::Extent;

/// Words that cannot end a statement.
const CARRY_ON: [&str; 8] = ["and", "or", "not", "is", "if", "then", "else", "when"];
/// Words that may stand before a declaration's keyword.
pub(crate) const MODIFIERS: [&str; 6] =
    ["extend", "replace", "remove", "secret", "game", "default"];

pub(crate) struct Layout {
    /// The text, byte for byte in place, with spaces for comments, for other white space and for
    /// the line breaks inside a statement.
    pub code: String,
    pub comments: Vec<Extent>,
    /// Where each statement starts, and how many more braces it opens than it closes.
    statements: Vec<(usize, isize)>,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let code = String::with_capacity(text.len());
        let mut layout = Self { code, comments: Vec::new(), statements: Vec::new() };
        let (mut parentheses, mut at_line_start) = (0_usize, true);
        while let Some(next) = text[layout.code.len()..].chars().next() {
            let (start, rest) = (layout.code.len(), &text[layout.code.len()..]);
            if next == '\n' {
                layout.code.push('\n');
                at_line_start = true;
            } else if next.is_whitespace() {
                layout.blank(next.len_utf8());
            } else if rest.starts_with("//") {
                let length = rest.find('\n').unwrap_or(rest.len());
                layout.comments.push(Extent { start, end: start + length });
                layout.blank(length);
            } else {
                if std::mem::take(&mut at_line_start) && !layout.join(text, parentheses) {
                    layout.statements.push((start, 0));
                    parentheses = 0;
                }
                match (next, layout.statements.last_mut()) {
                    ('(', _) => parentheses += 1,
                    (')', _) => parentheses = parentheses.saturating_sub(1),
                    ('{' | '}', Some((_, braces))) => {
                        *braces += if next == '{' { 1 } else { -1 };
                        parentheses = 0;
                    }
                    _ => {}
                }
                let length = if next == '"' { quoted_length(rest) } else { next.len_utf8() };
                layout.code.push_str(&rest[..length]);
            }
        }
        layout
    }

    fn blank(&mut self, length: usize) {
        self.code.extend(std::iter::repeat_n(' ', length));
    }

    /// Joins the line that comes next to the one before, if they are one statement.
    fn join(&mut self, text: &str, parentheses: usize) -> bool {
        let (start, before) = (self.code.len(), self.code.trim_ascii_end());
        let rest = &text[start..];
        let last_word = before.rsplit(|c| !is_letter(c) && c != '.').next().unwrap_or_default();
        let unfinished = parentheses > 0
            || before.ends_with(['+', '-', '*', '/', '=', '<', '>', ','])
            || CARRY_ON.contains(&last_word);
        let carries_on = rest.starts_with('{') || matches!(first_word(rest), "then" | "else");
        let joins = !before.is_empty()
            && (carries_on || unfinished && !rest.starts_with('}') && !starts_anew(text, start));
        if joins {
            self.code.truncate(before.len());
            self.blank(start - self.code.len());
        }
        joins
    }

    /// The best guess at where each declaration lies in a file that does not parse as a whole.
    pub fn declarations(&self, text: &str) -> Vec<Extent> {
        let unclosed = self.statements.iter().map(|(_, braces)| braces).sum::<isize>() > 0;
        let (mut starts, mut depth, mut margin) = (Vec::new(), 0, usize::MAX);
        for &(start, braces) in &self.statements {
            let indent = text[..start].rsplit('\n').next().map_or(0, str::len);
            let outside = depth <= 0 && indent <= margin && !text[start..].starts_with('}');
            if starts.is_empty() || outside || unclosed && starts_anew(text, start) {
                starts.push(start);
                (depth, margin) = (0, indent);
            }
            depth += braces;
        }
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        starts.iter().zip(ends).map(|(&start, end)| Extent { start, end }).collect()
    }
}

/// Whether what stands at `start` is unindented and looks like a declaration.
pub(crate) fn starts_anew(text: &str, start: usize) -> bool {
    let word = first_word(&text[start..]);
    let after = text[start + word.len()..].trim_start_matches([' ', '\t']);
    text[..start].ends_with('\n')
        && (MODIFIERS.contains(&word) || word.parse::<Keyword>().is_ok())
        && after.starts_with(|c| is_letter(c) || c == '{')
        && !CARRY_ON.contains(&first_word(after))
}

/// The length of the text that `rest` starts with. One that is never closed ends with its line.
pub(super) fn quoted_length(rest: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in rest.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            b'"' if !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    rest.len()
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn first_word(text: &str) -> &str {
    text.split(|c| !is_letter(c)).next().unwrap_or_default()
}
