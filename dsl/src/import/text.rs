//! Pieces of source text.

use cif_engine::Number;

use crate::printable;

/// How long the tests on one line may be.
const TESTS_WIDTH: usize = 64;

pub(super) fn block(head: &str, parts: &[String]) -> String {
    let lines = parts.iter().flat_map(|part| part.lines());
    let body: String = lines.map(|line| format!("\n    {line}")).collect();
    if body.is_empty() { format!("{head} {{}}") } else { format!("{head} {{{body}\n}}") }
}

/// `code`, under `doc` as its doc comment.
pub(super) fn documented(doc: &str, code: &str) -> String {
    let lines = doc.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("/// {}\n", printable(line))).chain([code.into()]).collect()
}

pub(super) fn commented_out(code: &str) -> String {
    code.lines().map(|line| format!("// {line}")).collect::<Vec<_>>().join("\n")
}

/// What stands between quotes for this text.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(&text.replace("\r\n", "\n").replace('\r', "\n")).chars() {
        escaped.extend(matches!(c, '{' | '}' | '|' | '"' | '\\' | '\n').then_some('\\'));
        escaped.push(if c == '\n' { 'n' } else { c });
    }
    escaped
}

pub(super) fn all(tests: &[String]) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for test in tests {
        if width > 0 && width + test.len() > TESTS_WIDTH {
            text.push_str(" and\n    ");
            width = 0;
        } else if width > 0 {
            text.push_str(" and ");
        }
        text.push_str(test);
        width += test.len() + " and ".len();
    }
    if text.is_empty() { "true".into() } else { text }
}

/// `head`, with the tests as its condition if there are any.
pub(super) fn when(head: &str, tests: &[String]) -> String {
    if tests.is_empty() { head.into() } else { format!("{head} when {}", all(tests)) }
}

pub(super) fn clause(doc: &str, weight: Number, roles: &str, tests: &[String]) -> String {
    let each = if roles.is_empty() { "" } else { " for each " };
    documented(doc, &when(&format!("{weight:+}{each}{roles}"), tests))
}
