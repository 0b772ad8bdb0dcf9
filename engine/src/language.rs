//! What a language falls back to, and its plural forms.

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use crate::Number;
use crate::pack::Plural;

/// A language, and then ever wider ones: `zh-Hant-TW`, `zh-Hant`, `zh`.
pub(crate) fn widening(exact: &LanguageIdentifier) -> impl Iterator<Item = LanguageIdentifier> {
    let LanguageIdentifier { language, script, region, .. } = *exact;
    let wider = [(script, region), (script, None), (None, None)].into_iter();
    std::iter::once(exact.clone()).chain(
        wider.map(move |(script, region)| {
            LanguageIdentifier::from_parts(language, script, region, &[])
        }),
    )
}

impl Plural {
    /// The form that a count takes. `None` is `other`.
    pub fn of(language: &LanguageIdentifier, count: Number) -> Option<Self> {
        let rules_of = |language| PluralRules::create(language, PluralRuleType::CARDINAL).ok();
        match widening(language).find_map(rules_of)?.select(count.to_string().as_str()).ok()? {
            PluralCategory::ZERO => Some(Self::Zero),
            PluralCategory::ONE => Some(Self::One),
            PluralCategory::TWO => Some(Self::Two),
            PluralCategory::FEW => Some(Self::Few),
            PluralCategory::MANY => Some(Self::Many),
            PluralCategory::OTHER => None,
        }
    }
}
