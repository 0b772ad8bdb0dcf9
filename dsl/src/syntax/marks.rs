//! The few things about tokens that only the grammar can tell.

use pest::Token;

use super::{Layout, Rule, STACK, matches};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// Starts a declaration, or an item of a block.
    Statement,
    /// An operator with one operand.
    Prefix,
    /// The `(` of a call.
    Call,
}

/// Marks with their offsets, in order. `None` if the text does not parse.
pub(crate) fn marks(text: &str) -> Option<Vec<(usize, Mark)>> {
    let code = Layout::of(text).code;
    let pairs = stacker::maybe_grow(STACK, STACK, || matches(Rule::file, &code, 0).ok())?;
    let mut marks = Vec::new();
    // The rules around a match, and whether each has a block open.
    let mut around = vec![(Rule::file, true)];
    for token in pairs.tokens() {
        let Token::Start { rule, pos } = token else {
            around.pop();
            continue;
        };
        let (parent, in_block) = around.last_mut()?;
        let mark = match (rule, *parent) {
            (Rule::open | Rule::close, _) => {
                *in_block = rule == Rule::open;
                None
            }
            (Rule::end | Rule::EOI, _) | (Rule::arguments, Rule::one_of) => None,
            _ if *in_block => Some(Mark::Statement),
            (Rule::prefix, _) => Some(Mark::Prefix),
            (Rule::arguments | Rule::parameters, _) | (Rule::open_paren, Rule::times) => {
                Some(Mark::Call)
            }
            _ => None,
        };
        marks.extend(mark.map(|mark| (pos.pos(), mark)));
        around.push((rule, false));
    }
    Some(marks)
}
