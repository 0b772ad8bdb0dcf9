//! The formulas and sizes that drive the cycle. The engine knows what each is for; content says
//! what it is.

use serde::{Deserialize, Serialize};

use super::{ExpressionId, Span};

words! {
    pub enum Setting {
        EnergyThreshold,
        EnergyGain,
        WaitTime,
        PersonalityChance,
        IntentTemperature,
        Commitment,
        ApproachTime,
        LineTime,
        Patience,
        Tone,
        RudeBelow,
        CordialAbove,
        Restraint,
        Accent,
        Memorability,
        RumorAppeal,
        RumorFade,
        Credence,
        Expectation,
        CauseRange,
        EmotionIntensity,
        EmotionTime,
        MaxExchanges,
        MaxMemorable,
        MaxRecords,
        MaxAcquaintances,
        MaxBeliefs,
        MaxPlaceRumors,
        MaxPartyRumors,
        MaxKnownRumors,
        MaxRecentLines,
    }
}

/// What a setting's formula may read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reads {
    /// It must come to a constant.
    Nothing,
    Me,
    /// `me`, `you` and the roles of the exchange.
    Exchange,
    /// `me`, `you` and `rumor`.
    Rumor,
    /// `me`, and these numbers as its first locals.
    Numbers(&'static [&'static str]),
}

impl Setting {
    pub fn reads(self) -> Reads {
        use Setting::*;
        match self {
            EnergyThreshold | EnergyGain | WaitTime | PersonalityChance | IntentTemperature
            | Commitment | Expectation => Reads::Me,
            ApproachTime | LineTime | Patience | Tone | Restraint | Accent | Memorability => {
                Reads::Exchange
            }
            RumorAppeal | Credence => Reads::Rumor,
            EmotionIntensity => {
                Reads::Numbers(&["relevance", "unexpectedness", "discrepancy", "conduciveness"])
            }
            EmotionTime => Reads::Numbers(&["intensity"]),
            RudeBelow | CordialAbove | RumorFade | CauseRange | MaxExchanges | MaxMemorable
            | MaxRecords | MaxAcquaintances | MaxBeliefs | MaxPlaceRumors | MaxPartyRumors
            | MaxKnownRumors | MaxRecentLines => Reads::Nothing,
        }
    }

    /// Whether it bounds how many of something are kept.
    pub fn is_cap(self) -> bool {
        self as usize >= Self::MaxExchanges as usize
    }

    /// Whether it may use chance. `commitment` is part of a score, and scoring is pure.
    pub fn allows_chance(self) -> bool {
        self != Self::Commitment && self.reads() != Reads::Nothing
    }
}

/// Within a pack, `=` comes first, then `+=`, then `*=`; a rule with a condition follows those without.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettingRule {
    pub setting: Setting,
    pub adjustment: Adjustment,
    pub value: ExpressionId,
    pub when: Option<ExpressionId>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Adjustment {
    Set,
    Add,
    Scale,
}
