//! Lays out source text in one style. It changes only the white space between tokens.

mod print;
mod spacing;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::syntax::token::{Token, tokens};
use crate::syntax::{File, Mark, SyntaxError, marks};
use crate::{Diagnostic, Errors, Extent, SourceFile};

/// Formats a file's text, and keeps its kind of line end. Refuses text with a syntax error.
pub fn format(text: &str) -> Result<String, Errors> {
    let (mark, text) = text.split_at(if text.starts_with('\u{FEFF}') { 3 } else { 0 });
    let formatted = format_source(&Arc::new(SourceFile::new("", "", text)))?;
    Ok(format!("{mark}{}", formatted.replace('\n', line_end(text))))
}

/// Formats a file as it is stored, and keeps its encoding too. Errors name it by `path`.
pub fn format_file(path: &str, bytes: &[u8]) -> Result<Vec<u8>, Errors> {
    let (source, error) = SourceFile::decode("", path, bytes);
    if let Some(error) = error {
        return Err(Errors(vec![error]));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = format_source(&source)?.replace('\n', line_end(&UTF_8.decode(bytes).0));
    let mut stored = bytes[..mark].to_vec();
    if encoding == UTF_16LE {
        stored.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        stored.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        stored.extend(text.bytes());
    }
    Ok(stored)
}

/// The kind of line end that most lines of a text have.
pub fn line_end(text: &str) -> &'static str {
    let both = text.matches("\r\n").count();
    let alone = |end| (text.matches(end).count() - both, end);
    [alone("\r"), (both, "\r\n"), alone("\n")]
        .into_iter()
        .max_by_key(|&(count, _)| count)
        .map_or("\n", |(_, end)| end)
}

fn format_source(source: &Arc<SourceFile>) -> Result<String, Errors> {
    let refusal = |errors: Vec<SyntaxError>| {
        Errors(errors.into_iter().map(|error| Diagnostic::from_syntax(error, source)).collect())
    };
    let items = read(source.text()).ok_or_else(|| refusal(File::parse(source.clone()).errors))?;
    check_indents(source, &items).map_err(|error| refusal(vec![error]))?;
    let formatted = print::print(&items);
    if formatted == source.text() {
        return Ok(source.typed().text().into());
    }
    // Whether a line ends a statement depends a little on indentation, so make sure.
    let again = read(&formatted).unwrap_or_default();
    let differs = |&(index, item): &(usize, &Item<'_>)| {
        again.get(index).is_none_or(|other| other.essence() != item.essence())
    };
    match items.iter().enumerate().find(differs) {
        None => Ok(print::print(&as_typed(&items, source.typed().text()))),
        Some((_, item)) => {
            let error = Diagnostic::error("format", "formatting would change how this is read");
            let help = "indent the lines that carry on a statement, and no others";
            Err(Errors(vec![error.at(source, item.token.extent).help(help)]))
        }
    }
}

/// The same items, with their accents composed or not as the author left them.
fn as_typed<'a>(items: &[Item<'a>], typed: &'a str) -> Vec<Item<'a>> {
    let spellings = tokens(typed, Extent::of(0, typed)).map(|token| token.text);
    items
        .iter()
        .zip(spellings)
        .map(|(item, text)| Item { token: Token { text, ..item.token }, ..*item })
        .collect()
}

/// Lining up a clause that was meant to carry on the one above would hide the mistake.
fn check_indents(source: &SourceFile, items: &[Item<'_>]) -> Result<(), SyntaxError> {
    let (mut above, mut outer) = (None, Vec::new());
    for &Item { token, starts_statement, .. } in items {
        if starts_statement && let Some(above) = above.replace(token.extent) {
            SyntaxError::check_indent(source, above, token.extent)?;
        }
        match token.text {
            "{" => outer.push(above.take()),
            "}" => above = outer.pop().flatten(),
            _ => {}
        }
    }
    Ok(())
}

/// A token, with what the grammar makes of it.
#[derive(Debug, Clone, Copy)]
struct Item<'a> {
    token: Token<'a>,
    starts_statement: bool,
    is_prefix: bool,
    opens_call: bool,
}

impl Item<'_> {
    fn essence(&self) -> (&str, [bool; 3]) {
        (self.token.text.trim_end(), [self.starts_statement, self.is_prefix, self.opens_call])
    }
}

fn read(text: &str) -> Option<Vec<Item<'_>>> {
    let mut marks = marks(text)?.into_iter().peekable();
    let items = tokens(text, Extent::of(0, text)).map(|token| {
        let mut item = Item { token, starts_statement: false, is_prefix: false, opens_call: false };
        while let Some((_, mark)) = marks.next_if(|&(at, _)| at <= token.extent.start) {
            match mark {
                Mark::Statement => item.starts_statement = true,
                Mark::Prefix => item.is_prefix = true,
                Mark::Call => item.opens_call = true,
            }
        }
        item
    });
    Some(items.collect())
}
