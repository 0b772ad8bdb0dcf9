//! Writes the tokens out, and indents each line.

use super::Item;
use super::spacing::{Gap, gaps, is_comment};

const INDENT: &str = "    ";

/// A brace, parenthesis or bracket that is still open.
struct Opening {
    is_block: bool,
    /// The indentation of a line that starts by closing it.
    level: usize,
}

#[derive(Default)]
struct Printer<'a> {
    text: String,
    openings: Vec<Opening>,
    /// The indentation of the line being written.
    level: usize,
    /// The last token that was not a comment.
    last: &'a str,
}

pub(super) fn print(items: &[Item<'_>]) -> String {
    let mut printer = Printer::default();
    let spaced: Vec<_> = items.iter().zip(gaps(items)).collect();
    // Comments are indented like the code that they stand above.
    for run in spaced.split_inclusive(|(item, _)| !is_comment(item)) {
        let code = run.last().map(|&(item, _)| item).filter(|item| !is_comment(item));
        let level = code.map_or(0, |code| printer.level_of(code));
        for &(item, gap) in run {
            printer.write(item, gap, level - usize::from(closes(item)));
        }
    }
    if !items.is_empty() {
        printer.text.push('\n');
    }
    printer.text
}

fn closes(item: &Item<'_>) -> bool {
    matches!(item.token.text, "}" | ")" | "]")
}

impl<'a> Printer<'a> {
    /// The indentation of what the innermost opening holds.
    fn inner_level(&self) -> usize {
        self.openings.last().map_or(0, |opening| opening.level + 1)
    }

    fn level_of(&self, item: &Item<'_>) -> usize {
        let in_block = self.openings.last().is_none_or(|opening| opening.is_block);
        let is_flush = item.starts_statement
            || closes(item)
            || matches!((self.last, item.token.text), (_, "{") | ("}", "else"));
        self.inner_level() + usize::from(in_block && !is_flush)
    }

    fn write(&mut self, item: &Item<'a>, gap: Gap, level: usize) {
        self.text.push_str(match gap {
            Gap::None => "",
            Gap::Space => " ",
            Gap::Line => "\n",
            Gap::BlankLine => "\n\n",
        });
        if gap >= Gap::Line {
            self.level = level;
            self.text.extend(std::iter::repeat_n(INDENT, level));
        }
        self.text.push_str(item.token.text.trim_end());
        match item.token.text {
            "{" => self.openings.push(Opening { is_block: true, level: self.inner_level() }),
            "(" | "[" => self.openings.push(Opening { is_block: false, level: self.level }),
            _ if closes(item) => drop(self.openings.pop()),
            _ => {}
        }
        if !is_comment(item) {
            self.last = item.token.text;
        }
    }
}
