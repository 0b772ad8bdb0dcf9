//! Reads numbers, times and the escapes in text.

use cif_engine::Number;

use super::{SyntaxError, Word};
use crate::Extent;

/// Each with its milliseconds.
const UNITS: [(&str, u32); 5] =
    [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
pub(crate) const TIME_HELP: &str = "times are written `500ms`, `3s`, `2m`, `1h` or `7d`";

/// The milliseconds in a time such as `500ms`, `1.5m` or `7d`.
pub fn parse_time(text: &str) -> Result<u64, String> {
    let text = text.trim();
    match number(text, Extent::default()) {
        Ok(seconds) if has_unit(text) || seconds == Number::ZERO => Ok(milliseconds(seconds)),
        Ok(_) => Err(format!("`{text}` has no unit; {TIME_HELP}")),
        Err(error) => Err(format!("{}; {}", error.message, error.help)),
    }
}

pub(crate) fn has_unit(number: &str) -> bool {
    number.ends_with(char::is_alphabetic)
}

pub(crate) fn milliseconds(seconds: Number) -> u64 {
    (seconds.to_f64() * 1000.0).round() as u64
}

/// The value of a number, or the seconds in a time.
pub(crate) fn number(text: &str, extent: Extent) -> Result<Number, SyntaxError> {
    let refuse = |problem: &str, help: &str| SyntaxError {
        code: "bad-number",
        ..SyntaxError::new(extent, format!("`{text}` {problem}"), help)
    };
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (digits, unit) = text.split_at(digits);
    let scale = UNITS.iter().find(|(name, _)| *name == unit).map(|&(_, ms)| f64::from(ms) / 1000.0);
    let value = match (digits.parse::<f64>(), scale) {
        (Ok(value), Some(scale)) => value * scale,
        (Ok(value), None) if unit.is_empty() => value,
        _ => return Err(refuse("is neither a number nor a time", TIME_HELP)),
    };
    match Number::from_f64(value) {
        None => Err(refuse("is too large", "numbers, and times in seconds, stop at 1000000000")),
        Some(Number::ZERO) if value != 0.0 => {
            Err(refuse("is too small", "numbers have four decimals, so the least is 0.0001"))
        }
        Some(number) => Ok(number),
    }
}

/// The text that something written between quotes stands for.
pub(crate) fn unescape(word: &Word) -> Result<String, SyntaxError> {
    let mut text = String::with_capacity(word.text.len());
    let mut characters = word.text.char_indices();
    while let Some((at, character)) = characters.next() {
        text.push(match character {
            '\\' => match characters.next() {
                Some((_, 'n')) => '\n',
                Some((_, plain @ ('{' | '}' | '|' | '"' | '\\'))) => plain,
                _ => {
                    let extent = Extent::of(word.extent.start + at, "\\");
                    let help = "the escapes are `\\{`, `\\}`, `\\|`, `\\\"`, `\\\\` and `\\n`";
                    let error = SyntaxError::new(extent, "this backslash escapes nothing", help);
                    return Err(SyntaxError { replacement: Some("\\\\".into()), ..error });
                }
            },
            plain => plain,
        });
    }
    Ok(text)
}
