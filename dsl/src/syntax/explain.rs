//! Says in an author's words why some text does not parse.

use pest::error::{Error, ErrorVariant, InputLocation};
use strum::VariantNames;

use super::layout::{MODIFIERS, first_word, quoted_length};
use super::literal::TIME_HELP;
use super::{Keyword, MAX_NESTING, Rule};
use crate::suggest::nearest;
use crate::{Extent, SourceFile};

/// Keywords that a capital letter or a slip of the hand may hide, besides those of declarations.
const WORDS: [&str; 26] = [
    "when",
    "for",
    "each",
    "and",
    "or",
    "not",
    "is",
    "if",
    "then",
    "else",
    "in",
    "rolled",
    "best",
    "after",
    "every",
    "on",
    "initiator",
    "receiver",
    "requires",
    "thresholds",
    "tags",
    "about",
    "roll",
    "tells",
    "asks",
    "believes",
];

/// A fault in how something is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub code: &'static str,
    pub extent: Extent,
    pub message: String,
    pub help: String,
    /// What to write in place of the extent, where that is plain.
    pub replacement: Option<String>,
}

impl SyntaxError {
    pub(crate) fn new(extent: Extent, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self { code: "syntax", extent, message, help, replacement: None }
    }

    pub(crate) fn decimal_comma(text: &str, at: usize) -> Self {
        let is_digit = |c: char| c.is_ascii_digit();
        let whole = &text[text[..at].trim_end_matches(is_digit).len()..at];
        let decimals = text[at + 1..].chars().take_while(|&c| is_digit(c)).count();
        let (message, help, replacement) = if decimals == 3 && !whole.starts_with('0') {
            let help = "write thousands without one, as in `1000`, and decimals with a point";
            ("this number has a comma, for thousands or as a decimal comma", help, None)
        } else {
            let help = "write decimals with a point, as in `0.25`";
            ("this number has a decimal comma", help, Some(".".into()))
        };
        Self { code: "decimal-comma", replacement, ..Self::new(Extent::of(at, ","), message, help) }
    }

    /// Refuses a signed clause that is indented deeper than the one above it.
    pub(crate) fn check_indent(
        source: &SourceFile,
        above: Extent,
        clause: Extent,
    ) -> Result<(), Self> {
        let is_signed = source.text()[clause.start..].starts_with(['+', '-']);
        match (source.indent(above.start), source.indent(clause.start)) {
            (Some(outer), Some(inner))
                if is_signed && inner != outer && inner.starts_with(outer) =>
            {
                let message =
                    "this looks like part of the clause above, but is a clause of its own";
                let help = "line it up with the others, or end the line above with the sign";
                Err(Self { code: "misleading-layout", ..Self::new(clause, message, help) })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn too_deep(at: usize) -> Self {
        let message = format!("this is nested more than {MAX_NESTING} deep");
        let help = "give the inner part a name of its own, as a `condition` or `formula`";
        Self { code: "too-deep", ..Self::new(Extent::of(at, ""), message, help) }
    }

    pub(crate) fn instead(extent: Extent, message: impl Into<String>, replacement: &str) -> Self {
        let help = match replacement {
            "" => "delete it".into(),
            "\n" => "start a new line".into(),
            shown => format!("write `{}`", shown.trim()),
        };
        Self { replacement: Some(replacement.into()), ..Self::new(extent, message, help) }
    }
}

/// Explains the parser's refusal of `code`, which starts at `offset` in its file.
pub(super) fn explain(error: &Error<Rule>, code: &str, offset: usize, entry: Rule) -> SyntaxError {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives: expected, .. } = &error.variant else {
        return SyntaxError::too_deep(offset);
    };
    let mut error = match entry {
        Rule::template => in_template(code, at),
        _ => slip(code, at, expected).unwrap_or_else(|| unexpected(code, at, expected)),
    };
    error.extent = Extent { start: offset + error.extent.start, end: offset + error.extent.end };
    error
}

fn in_template(code: &str, at: usize) -> SyntaxError {
    let opened = code[..at].rfind(['{', '}']).filter(|&brace| code[brace..].starts_with('{'));
    let closed = code[at..].find(['{', '}']).filter(|&brace| code[at + brace..].starts_with('}'));
    if opened.is_some() && code[at..].starts_with(['\u{A0}', '\u{202F}']) {
        let extent = Extent::of(at, token(&code[at..]));
        return SyntaxError::instead(extent, "a no-break space stands in these braces", "");
    }
    let (extent, message, help) = match (opened, closed) {
        (Some(start), Some(length)) => (
            Extent { start, end: at + length + 1 },
            "what stands in these braces cannot be read",
            "write `{value}`, `{this|that}` or `{value: case = text | other = text}`",
        ),
        (Some(start), None) if code[at..].starts_with('{') => (
            Extent { start, end: at + 1 },
            "braces cannot stand inside braces",
            "to choose among texts that insert values, declare a `phrase`",
        ),
        (Some(start), None) => {
            (Extent::of(start, "{"), "this `{` is never closed", "for a plain brace write `\\{`")
        }
        (None, _) => (
            Extent::of(at, token(&code[at..])),
            "this brace has no partner",
            "for a plain brace write `\\{` or `\\}`",
        ),
    };
    SyntaxError::new(extent, message, help)
}

/// Mistakes that come from a word processor, a locale or another language.
fn slip(code: &str, at: usize, expected: &[Rule]) -> Option<SyntaxError> {
    let (before, rest) = code.split_at(at);
    let found = token(rest);
    let extent = Extent::of(at, found);
    let instead = |message: &str, fix| Some(SyntaxError::instead(extent, message, fix));
    let is_digit = |c: char| c.is_ascii_digit();
    let comma = if found == "," { at } else { at.saturating_sub(1) };
    if let Some([tens, b',', tenths]) = code.as_bytes().get(comma.wrapping_sub(1)..comma + 2)
        && tens.is_ascii_digit()
        && tenths.is_ascii_digit()
    {
        return Some(SyntaxError::decimal_comma(code, comma));
    }
    match found {
        "“" | "”" | "„" | "«" | "»" | "‘" | "’" => {
            instead("text needs straight quotes, and this one is curly", "\"")
        }
        "'" => instead("text needs double quotes", "\""),
        "−" | "–" | "—" | "‑" | "‐" => {
            instead("this dash is not the minus sign of a keyboard", "-")
        }
        "×" => instead("`×` is not an operator here", "*"),
        "…" => instead("a range needs two plain dots", ".."),
        "&&" | "&" => instead(&format!("`{found}` is not an operator here"), "and"),
        "||" | "|" => instead(&format!("`{found}` is not an operator here"), "or"),
        "!" => instead("`!` is not an operator here", "not "),
        "#" | "/*" => instead(&format!("`{found}` does not start a comment"), "//"),
        ";" => instead("a statement ends with its line, not with `;`", "\n"),
        "==" if expected.contains(&Rule::equals) => instead("`==` compares, and sets nothing", "="),
        "=" if expected.contains(&Rule::operator) => instead("a comparison needs `==`", "=="),
        "." if rest[1..].starts_with(is_digit) => instead("a number starts with a digit", "0."),
        "and" | "or" | "when" if before.trim_end_matches(' ').ends_with('\n') => {
            let help = format!("put `{found}` at the end of the line above");
            Some(SyntaxError::new(extent, format!("a line cannot start with `{found}`"), help))
        }
        _ if found.starts_with('"') && expected.contains(&Rule::text) || is_unclosed(found) => {
            let help = match found.contains(['”', '“']) {
                true => "a curly quote does not close it: end it with a straight `\"`",
                false => "end it with `\"` on the same line; for a line break write `\\n`",
            };
            Some(SyntaxError::new(extent, "this text is never closed", help))
        }
        _ => invisible(found)
            .map(|message| SyntaxError::instead(extent, message, ""))
            .or_else(|| misspelt(code, at)),
    }
}

fn is_unclosed(token: &str) -> bool {
    token.strip_prefix('"').is_some_and(|rest| !rest.ends_with('"'))
}

pub(crate) fn invisible(found: &str) -> Option<String> {
    let character = found.chars().next().filter(|&c| c != '\n')?;
    let name = match character {
        '\u{200B}' => "a zero-width space",
        '\u{FEFF}' => "a byte-order mark",
        '\u{AD}' => "a soft hyphen",
        '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => {
            "an invisible character"
        }
        _ if character.is_control() => "a control character",
        _ => return None,
    };
    Some(format!("{name} (U+{:04X}) stands here", u32::from(character)))
}

fn misspelt(code: &str, at: usize) -> Option<SyntaxError> {
    let word = first_word(&code[at..]);
    let keywords = || Keyword::VARIANTS.iter().chain(&MODIFIERS).chain(&WORDS).copied();
    if keywords().any(|keyword| keyword == word) {
        return None;
    }
    let meant = nearest(word, keywords())?;
    Some(SyntaxError {
        help: format!("did you mean `{meant}`?"),
        ..SyntaxError::instead(Extent::of(at, word), format!("`{word}` is not a keyword"), meant)
    })
}

fn unexpected(code: &str, at: usize, expected: &[Rule]) -> SyntaxError {
    let found = token(&code[at..]);
    if found.is_empty() && expected.contains(&Rule::close) {
        let extent = Extent::of(code.find('{').unwrap_or(0), "{");
        let help = "add the missing `}`, here or in a block inside it";
        return SyntaxError::new(extent, "this `{` is never closed", help);
    }
    let mut wanted: Vec<_> = expected.iter().filter_map(|&rule| describe(rule)).collect();
    wanted.sort_unstable();
    wanted.dedup();
    if wanted.contains(&VALUE) {
        wanted.retain(|&wanted| !matches!(wanted, "a name" | "a text in quotes"));
    }
    let wanted = if wanted.is_empty() { "something else".into() } else { wanted.join(" or ") };
    let (shown, extent) = match found {
        "" | "\n" => ("the end of the line".into(), Extent::of(code[..at].trim_end().len(), "")),
        _ if found.starts_with('"') => ("a text".into(), Extent::of(at, found)),
        _ => (format!("`{found}`"), Extent::of(at, found)),
    };
    let help = expected.iter().find_map(|&rule| advise(rule)).unwrap_or_default();
    SyntaxError::new(extent, format!("expected {wanted}, but found {shown}"), help)
}

fn token(rest: &str) -> &str {
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let pair = ["&&", "||", "==", "/*"].into_iter().find(|pair| rest.starts_with(pair));
    match first_word(rest) {
        "" if rest.starts_with('"') => &rest[..quoted_length(rest)],
        "" => pair.unwrap_or(&rest[..first]),
        word => word,
    }
}

const VALUE: &str = "a value";

/// What an author would call something that must come next. Optional parts have no description.
fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        end => "the end of the line",
        open | steps | clauses | effects | scene_parts | lines => "`{`",
        close => "`}`",
        open_paren => "`(`",
        close_paren => "`)`",
        close_tag => "`]`",
        colon => "`:`",
        equals | assign => "`=`",
        dots => "`..`",
        then => "`then`",
        otherwise => "`else`",
        and => "`and`",
        ago => "`ago`",
        from => "`from`",
        to => "`to`",
        by => "`by`",
        the_rumor => "`rumor`",
        lie => "`lie`",
        word | name | member | declared | binder | parameter | own_value => "a name",
        expression | number | prefix | path => VALUE,
        text | line => "a text in quotes",
        time => "a time",
        range => "a range",
        window => "a span of time",
        filter => "what to count",
        line_tag => "a tag",
        declaration | removed | fact_kind => "a declaration",
        clause => "a clause",
        effect => "an effect",
        occasion => "an occasion",
        scoring | side => "`initiator` or `receiver`",
        strength => "`by personality` or `by feelings`",
        interaction_part => "a part of an interaction",
        goal_part => "a part of a goal",
        emotion_part => "a variable and its level",
        appraisal_part => "a part of an appraisal",
        scene_part => "a part of a scene",
        setting => "a setting",
        step => "a step of a test",
        with => "`with`",
        percent => "`%`",
        of_seeds => "`of seeds`",
        detail => "`about`, `intent`, `outcome` or `heard by`",
        verb => "a word such as `does` or `considers`",
        _ => return None,
    })
}

fn advise(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::time => TIME_HELP,
        Rule::dots | Rule::range => "a range is written `-2..3`",
        Rule::window => {
            "write `within 5m`, `between 1m and 1h ago`, `before 1h ago`, `at the start` or `ever`"
        }
        Rule::occasion => "write `after exchange`, `every 1m` or `on` and the name of an event",
        Rule::otherwise => "a value that starts with `if` needs both `then` and `else`",
        Rule::declaration => "a declaration starts with a word such as `trait`, `fact` or `dialog`",
        Rule::interaction_part => {
            "an interaction has `tags`, `requires`, `about`, `tells`, `asks`, `roll`, `initiator`, \
             `receiver`, `thresholds` and `on`"
        }
        _ => return None,
    })
}
