//! What stands between two tokens: nothing, a space, a line end or a blank line.

use super::Item;
use crate::syntax::token::TokenKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Line,
    BlankLine,
}

/// The gap before each item.
pub(super) fn gaps(items: &[Item<'_>]) -> Vec<Gap> {
    let between = items.windows(2).map(|pair| gap(&pair[0], &pair[1]));
    let mut gaps: Vec<_> = std::iter::once(Gap::None).chain(between).collect();
    let (mut blocks, mut last_break) = (Vec::new(), 0);
    for (index, item) in items.iter().enumerate() {
        if gaps[index] >= Gap::Line {
            last_break = index;
        }
        if item.token.text == "{" {
            blocks.push(index);
        } else if item.token.text == "}"
            && let Some(open) = blocks.pop().filter(|&open| open < last_break)
        {
            // A block stands on one line, or its braces are clear of what it holds.
            if !is_comment(&items[open + 1]) {
                gaps[open + 1] = Gap::Line;
            }
            gaps[index] = Gap::Line;
        }
    }
    keep_decimal_commas(items, &mut gaps);
    gaps
}

/// The compiler takes `max(0,5, x)` for a slip, and a space would hide that from it.
fn keep_decimal_commas(items: &[Item<'_>], gaps: &mut [Gap]) {
    // For each open parenthesis: the numbers that follow a decimal comma, if that is what they
    // are, and whether some other comma has a space beside it.
    let mut lists: Vec<(Vec<usize>, bool)> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        match (item.token.text, lists.last_mut()) {
            ("(", _) => lists.push(Default::default()),
            (",", Some((numbers, is_spaced))) if items[index + 1].token.text != ")" => {
                let (before, after) = (items[index - 1].token, items[index + 1].token);
                let is_tight = after.extent.start - before.extent.end == 1;
                let ends_in_digit = before.text.ends_with(|c: char| c.is_ascii_digit());
                if is_tight && ends_in_digit && after.kind == TokenKind::Number {
                    numbers.push(index + 1);
                }
                *is_spaced |= !is_tight;
            }
            (")", _) => {
                if let Some((numbers, true)) = lists.pop() {
                    numbers.into_iter().for_each(|number| gaps[number] = Gap::None);
                }
            }
            _ => {}
        }
    }
}

pub(super) fn is_comment(item: &Item<'_>) -> bool {
    item.token.kind == TokenKind::Comment
}

fn gap(before: &Item<'_>, item: &Item<'_>) -> Gap {
    let texts = (before.token.text, item.token.text);
    let moves_up = !is_comment(before) && matches!(texts, (_, "{") | ("{", "}") | ("}", "else"));
    match item.token.breaks {
        0 => space(before, item),
        _ if moves_up => space(before, item),
        1 => Gap::Line,
        _ if matches!(texts, ("{" | "(", _) | (_, "}" | ")")) => Gap::Line,
        _ => Gap::BlankLine,
    }
}

fn space(before: &Item<'_>, item: &Item<'_>) -> Gap {
    let is_sign = before.is_prefix && before.token.kind == TokenKind::Punctuation;
    match (before.token.text, item.token.text) {
        _ if is_comment(item) => Gap::Space,
        ("(" | "[" | "." | ".." | "::", _) | ("{", "}") => Gap::None,
        (_, ")" | "]" | "." | ".." | "::" | "," | ":" | "%") => Gap::None,
        _ if is_sign || item.opens_call => Gap::None,
        _ => Gap::Space,
    }
}
