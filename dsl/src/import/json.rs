//! JSON values that know their place. Each is parsed only as deep as it is asked about.

use std::sync::Arc;

use cif_engine::Number;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::suggest::listed;
use crate::{Diagnostic, Extent, Place, SourceFile};

/// How many characters of a value a message quotes.
const MAX_QUOTED: usize = 40;

pub(super) type Read<T> = Result<T, Flaw>;

/// Why something cannot be imported.
#[derive(Debug)]
pub(super) struct Flaw {
    pub place: Place,
    pub cause: String,
}

impl Flaw {
    pub fn into_error(self) -> Diagnostic {
        Diagnostic::error("import", self.cause).at(&self.place.file, self.place.extent)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    file: &'a Arc<SourceFile>,
    /// A part of the file's text.
    text: &'a str,
}

impl<'a> Json<'a> {
    pub fn parse(file: &'a Arc<SourceFile>) -> Read<Self> {
        let whole: &RawValue = serde_json::from_str(file.text()).map_err(|error| {
            let line = file.line(error.line());
            let start = (line.start + error.column().saturating_sub(1)).min(line.end);
            let extent = Extent::of(file.text().floor_char_boundary(start), "");
            let described = error.to_string();
            let cause = described.rsplit_once(" at line ").map_or(&*described, |(cause, _)| cause);
            let (before, after) = file.text().split_at(extent.start);
            let cause = match after.chars().next() {
                Some('}' | ']') if before.trim_end().ends_with(',') => {
                    "a comma ends the list or object that closes here"
                }
                None if before.trim().is_empty() => "the file is empty",
                Some('`') => "it cannot be inside a Markdown fence",
                Some('N' | 'I') if after.starts_with("NaN") || after.starts_with("Infinity") => {
                    "every number must be finite"
                }
                Some('/') => "it cannot have comments",
                _ => cause,
            };
            let cause = format!("this is not JSON: {cause}");
            Flaw { place: Place { file: file.clone(), extent }, cause }
        })?;
        Ok(Self { file, text: whole.get() })
    }

    pub fn place(self) -> Place {
        let start = self.text.as_ptr().addr() - self.file.text().as_ptr().addr();
        Place { file: self.file.clone(), extent: Extent::of(start, self.text) }
    }

    pub fn flaw(self, cause: impl Into<String>) -> Flaw {
        Flaw { place: self.place(), cause: cause.into() }
    }

    pub fn is_not(self, wanted: &str) -> Flaw {
        let mut lines = self.text.lines();
        let shown: String = lines.next().unwrap_or_default().chars().take(MAX_QUOTED).collect();
        let more = if shown.len() < self.text.len() { "…" } else { "" };
        self.flaw(format!("`{shown}{more}` is not {wanted}"))
    }

    pub fn read<T: Deserialize<'a>>(self, wanted: &str) -> Read<T> {
        serde_json::from_str(self.text).map_err(|_| self.is_not(wanted))
    }

    fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    pub fn list(self) -> Read<Vec<Self>> {
        let entries: Vec<&RawValue> = self.read("a list")?;
        Ok(entries.into_iter().map(|raw| self.part(raw)).collect())
    }

    pub fn object(self) -> Read<Object<'a>> {
        let fields: IndexMap<String, &RawValue> = self.read("an object")?;
        let fields = fields.into_iter().map(|(key, raw)| (key, self.part(raw)));
        Ok(Object { whole: self, fields: fields.collect() })
    }

    /// A text, or a number or a flag as it is written: JavaScript is loose about quotes.
    pub fn text(self) -> Read<String> {
        if self.text.starts_with(['"', '[', '{']) {
            self.read("text")
        } else {
            Ok(self.text.into())
        }
    }

    pub fn flag(self) -> Read<bool> {
        self.one_of(&[("true", true), ("false", false)])
    }

    pub fn number(self) -> Read<f64> {
        let number = self.text().ok().and_then(|text| text.trim().parse().ok());
        number.filter(|it: &f64| it.is_finite()).ok_or_else(|| self.is_not("a number"))
    }

    /// A whole number of steps, up to the longest time that there is.
    pub fn steps(self) -> Read<i64> {
        let steps = self.number().ok().filter(|steps| steps.fract() == 0.0);
        let steps = steps.ok_or_else(|| self.is_not("a whole number of steps"))?;
        let half = Number::MAX.to_f64() / 2.0;
        Ok(steps.clamp(-half, half) as i64)
    }

    /// In any letter case.
    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Read<T> {
        let text = self.text().unwrap_or_default();
        let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        let words = || listed(choices.iter().map(|(word, _)| word), "or");
        found.map(|(_, choice)| *choice).ok_or_else(|| self.is_not(&words()))
    }
}

/// Reading a key takes it, so what stays behind is what the import leaves out.
pub(super) struct Object<'a> {
    pub whole: Json<'a>,
    fields: Vec<(String, Json<'a>)>,
}

impl<'a> Object<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|(known, _)| known == key)
    }

    /// Under today's spelling or an earlier one. `null` is no value.
    pub fn take(&mut self, key: &str) -> Option<Json<'a>> {
        let earlier = match key {
            "category" => "class",
            "intentType" => "intentDirection",
            "actionable" => "allowIntent",
            _ => key,
        };
        let find = |key| self.fields.iter().position(|(known, _)| known == key);
        let at = find(key).or_else(|| find(earlier))?;
        Some(self.fields.remove(at).1).filter(|value| value.text != "null")
    }

    pub fn need(&mut self, key: &str) -> Read<Json<'a>> {
        self.take(key).ok_or_else(|| self.whole.flaw(format!("`{key}` is missing")))
    }

    pub fn optional<T>(&mut self, key: &str, read: fn(Json<'a>) -> Read<T>) -> Read<Option<T>> {
        self.take(key).map(read).transpose()
    }

    /// A list that is missing is empty.
    pub fn list(&mut self, key: &str) -> Read<Vec<Json<'a>>> {
        Ok(self.optional(key, Json::list)?.unwrap_or_default())
    }

    pub fn is_active(&mut self) -> Read<bool> {
        Ok(self.optional("isActive", Json::flag)?.unwrap_or(true))
    }

    pub fn rest(self) -> impl Iterator<Item = (String, Json<'a>)> {
        self.fields.into_iter()
    }
}
