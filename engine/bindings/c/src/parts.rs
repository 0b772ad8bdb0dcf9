//! What events, offers and prompts are made of.

use std::ffi::c_char;

use cif_engine::event::{Breach, Change, Parties, RumorStep, RumorView};
use cif_engine::pack::FactKind;
use cif_engine::{Appraisal, Cause, Outcome, Tone};

use crate::lend::lend;
use crate::{CifExchange, CifList, CifNamed, CifValue};

macro_rules! same_variants {
    ($rust:ident => $c:ident: $($variant:ident),*) => {
        lend! { $rust => $c: |value, _| match value { $($rust::$variant => $c::$variant),* }; }
    };
}

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifTone {
    Rude,
    Normal,
    Cordial,
}

same_variants!(Tone => CifTone: Rude, Normal, Cordial);

#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CifOutcome {
    #[default]
    None,
    Positive,
    Neutral,
    Negative,
}

same_variants!(Outcome => CifOutcome: Positive, Neutral, Negative);

/// Why an exchange was broken off.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifBreach {
    Left,
    Interrupted,
    Requirements,
    Waited,
    Dormant,
    Content,
}

same_variants!(Breach => CifBreach: Left, Interrupted, Requirements, Waited, Dormant, Content);

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifRumorStep {
    Started,
    Carried,
    Believed,
    Doubted,
    Repeated,
    Exposed,
}

same_variants!(RumorStep => CifRumorStep: Started, Carried, Believed, Doubted, Repeated, Exposed);

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifCause {
    Oneself,
    Other,
    Chance,
}

same_variants!(Cause => CifCause: Oneself, Other, Chance);

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CifFactKind {
    Trait,
    Status,
    Feeling,
    Relation,
    Fact,
    GameFact,
    Derived,
}

same_variants!(FactKind => CifFactKind: Trait, Status, Feeling, Relation, Fact, GameFact, Derived);

/// Who does what to whom.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifParties {
    pub exchange: CifExchange,
    pub initiator: CifNamed,
    pub receiver: CifNamed,
    pub interaction: *const c_char,
    pub intent: *const c_char,
    pub about: CifNamed,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifChange {
    pub fact: *const c_char,
    pub fact_kind: CifFactKind,
    /// A character, two characters, a place, or for a fact of the world none.
    pub subjects: CifList<CifValue>,
    pub from: CifValue,
    pub to: CifValue,
}

#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifRumor {
    /// Shared by every copy of one rumor.
    pub id: u32,
    /// Its kind.
    pub topic: *const c_char,
    pub text: *const c_char,
    pub interest: f64,
    pub is_lie: bool,
}

/// Each level runs from -2, very low, to 2, very high.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifAppraisal {
    pub cause: CifCause,
    pub unexpectedness: i8,
    pub relevance: i8,
    pub probability: i8,
    pub discrepancy: i8,
    pub conduciveness: i8,
    pub control: i8,
    pub power: i8,
    pub adjustment: i8,
}

lend! {
    Parties => CifParties: |parties, loan| CifParties {
        exchange: parties.exchange.0,
        initiator: parties.initiator.lend(loan),
        receiver: parties.receiver.lend(loan),
        interaction: parties.interaction.lend(loan),
        intent: parties.intent.lend(loan),
        about: parties.about.lend(loan),
    };
    Change => CifChange: |change, loan| CifChange {
        fact: change.fact.lend(loan),
        fact_kind: change.fact_kind.lend(loan),
        subjects: change.subjects.lend(loan),
        from: change.from.lend(loan),
        to: change.to.lend(loan),
    };
    RumorView => CifRumor: |rumor, loan| CifRumor {
        id: rumor.id.to_bits(),
        topic: rumor.topic.lend(loan),
        text: rumor.text.lend(loan),
        interest: rumor.interest.to_f64(),
        is_lie: rumor.is_lie,
    };
    Appraisal => CifAppraisal: |appraisal, loan| CifAppraisal {
        cause: appraisal.cause.lend(loan),
        unexpectedness: appraisal.unexpectedness as i8,
        relevance: appraisal.relevance as i8,
        probability: appraisal.probability as i8,
        discrepancy: appraisal.discrepancy as i8,
        conduciveness: appraisal.conduciveness as i8,
        control: appraisal.control as i8,
        power: appraisal.power as i8,
        adjustment: appraisal.adjustment as i8,
    };
}
