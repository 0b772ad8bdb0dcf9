//! Holds a choice of plural forms against those that its language has.

use cif_engine::Number;
use cif_engine::pack::{Case, Plural};
use unic_langid::LanguageIdentifier;

use crate::Diagnostic;
use crate::lint::warning;
use crate::suggest::listed;

/// `None` is `other`.
type Form = Option<Plural>;

pub(crate) struct Plurals {
    language: LanguageIdentifier,
    of_whole_numbers: Vec<Form>,
    of_any_number: Vec<Form>,
}

impl Plurals {
    /// The rules do not list their forms, so this asks them about enough numbers to meet each.
    pub fn of(language: &str) -> Self {
        let language = language.parse().unwrap_or_default();
        let forms = |counts: &[Number]| {
            let mut forms: Vec<_> = counts.iter().map(|&it| Plural::of(&language, it)).collect();
            forms.sort_by_key(|form| form.map_or(u8::MAX, |form| form as u8));
            forms.dedup();
            forms
        };
        let whole: Vec<_> = (0..=200).map(Number::from).collect();
        let rare = [0.5, 1.1, 1.5, 1e6].map(Number::from);
        let (of_whole_numbers, of_any_number) =
            (forms(&whole), forms(&[&whole[..], &rare].concat()));
        Self { language, of_whole_numbers, of_any_number }
    }

    pub(super) fn check(&self, cases: &[(Case, String)]) -> Option<Diagnostic> {
        let Self { language, of_whole_numbers, of_any_number } = self;
        let form = |(case, _): &(Case, String)| match *case {
            Case::Plural(form) => Some(Some(form)),
            Case::Other => Some(None),
            Case::Equals(_) => None,
        };
        let written: Vec<_> = cases.iter().filter_map(form).collect();
        let lacking: Vec<_> = of_whole_numbers.iter().filter(|it| !written.contains(it)).collect();
        // Where no whole number takes `other`, it can stand in for one form.
        let spare = usize::from(written.contains(&None) && !of_whole_numbers.contains(&None));
        let message = match written.iter().find(|it| it.is_some() && !of_any_number.contains(it)) {
            Some(form) => format!("no number takes the form `{}` in `{language}`", name(form)),
            None if lacking.len() > spare => {
                format!("this lacks a case for {}", listed(lacking.into_iter().map(name), "and"))
            }
            None => return None,
        };
        let forms = listed(of_whole_numbers.iter().map(name), "or");
        Some(warning(
            "plural-forms",
            message,
            format!("whole numbers in `{language}` take {forms}"),
        ))
    }
}

fn name(form: &Form) -> String {
    form.map_or("other".into(), |form| form.to_string())
}
