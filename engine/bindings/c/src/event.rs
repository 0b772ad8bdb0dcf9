//! The event stream.

use std::ffi::c_char;

use cif_engine::{Event, What};

use crate::instance::ask;
use crate::lend::lend;
use crate::status::Failure;
use crate::{
    Cif, CifAppraisal, CifBreach, CifChange, CifExchange, CifField, CifList, CifNamed, CifOutcome,
    CifParties, CifRumor, CifRumorStep, CifStatus, CifText, CifTone, CifWorld,
};

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifEvent {
    /// Talk time.
    pub time_ms: i64,
    pub place: CifNamed,
    pub what: CifWhat,
}

/// `tag` says which member holds: `line` for `CifWhat_Line`, and so on.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub enum CifWhat {
    /// One character has set out to talk to another.
    Approach {
        parties: CifParties,
    },
    Line {
        exchange: CifExchange,
        speaker: CifNamed,
        listener: CifNamed,
        text: *const c_char,
        tone: CifTone,
        /// Names the line in every language and version of its pack, for a game that voices it.
        key: u64,
    },
    /// An exchange waits for the player: see `cif_prompt`.
    Prompt {
        exchange: CifExchange,
    },
    /// An exchange has run to its end.
    Exchange {
        parties: CifParties,
        outcome: CifOutcome,
        changes: CifList<CifChange>,
    },
    BrokenOff {
        parties: CifParties,
        reason: CifBreach,
    },
    Emotion {
        character: CifNamed,
        emotion: *const c_char,
        intensity: f64,
        lasts_ms: i64,
        /// Who caused it, if anyone did.
        culprit: CifNamed,
        /// The trigger or interaction that asked for the appraisal.
        source: *const c_char,
        /// The goal that decided it, or null.
        goal: *const c_char,
        appraisal: CifAppraisal,
    },
    /// A rumor starts or spreads.
    Rumor {
        step: CifRumorStep,
        rumor: CifRumor,
        /// Who told it, carried it here, made it up or exposed it.
        teller: CifNamed,
        hearer: CifNamed,
    },
    /// The game is asked to change one of its own facts, and then to set it.
    Effect {
        change: CifChange,
    },
    /// An event of the pack's own.
    Emitted {
        event: *const c_char,
        arguments: CifList<CifField>,
    },
    /// An effect has moved a character to the event's place.
    Moved {
        character: CifNamed,
        from: CifNamed,
    },
    /// Rules ran into a limit, and what was left of their work was dropped.
    Overrun {
        limit: *const c_char,
        /// Each rule's name, file and line.
        rules: CifList<CifText>,
    },
    /// The game let this many events pile up, and the oldest are lost.
    Dropped {
        count: u64,
    },
}

lend! {
    Event => CifEvent: |event, loan| {
        CifEvent { time_ms: event.t, place: event.place.lend(loan), what: event.what.lend(loan) }
    };
    What => CifWhat: |what, loan| match what {
        What::Approach(parties) => CifWhat::Approach { parties: parties.lend(loan) },
        What::Line { exchange, speaker, listener, text, tone, line } => CifWhat::Line {
            exchange: exchange.0,
            speaker: speaker.lend(loan),
            listener: listener.lend(loan),
            text: text.lend(loan),
            tone: tone.lend(loan),
            key: line.0,
        },
        What::Prompt { exchange } => CifWhat::Prompt { exchange: exchange.0 },
        What::Exchange { parties, outcome, changes } => CifWhat::Exchange {
            parties: parties.lend(loan),
            outcome: outcome.lend(loan),
            changes: changes.lend(loan),
        },
        What::BrokenOff { parties, reason } => {
            CifWhat::BrokenOff { parties: parties.lend(loan), reason: reason.lend(loan) }
        }
        What::Emotion(stirring) => CifWhat::Emotion {
            character: stirring.character.lend(loan),
            emotion: stirring.emotion.lend(loan),
            intensity: stirring.intensity.to_f64(),
            lasts_ms: stirring.lasts_ms,
            culprit: stirring.culprit.lend(loan),
            source: stirring.source.lend(loan),
            goal: stirring.goal.lend(loan),
            appraisal: stirring.appraisal.lend(loan),
        },
        What::Rumor(hearsay) => CifWhat::Rumor {
            step: hearsay.step.lend(loan),
            rumor: hearsay.rumor.lend(loan),
            teller: hearsay.teller.lend(loan),
            hearer: hearsay.hearer.lend(loan),
        },
        What::Effect(change) => CifWhat::Effect { change: change.lend(loan) },
        What::Emitted { event, arguments } => {
            let arguments = arguments
                .iter()
                .map(|(name, value)| CifField { name: name.lend(loan), value: value.lend(loan) });
            CifWhat::Emitted { event: event.lend(loan), arguments: CifList::of(arguments, loan) }
        }
        What::Moved { character, from } => {
            CifWhat::Moved { character: character.lend(loan), from: from.lend(loan) }
        }
        What::Overrun { limit, rules } => {
            let rules = rules.iter().map(|(name, place)| format!("{name} ({place})").lend(loan));
            CifWhat::Overrun { limit: limit.lend(loan), rules: CifList::of(rules, loan) }
        }
        What::Dropped { count } => CifWhat::Dropped { count: *count },
    };
}

/// Takes the oldest waiting event, or else gives `CifStatus_None`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_next_event(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifEvent,
) -> CifStatus {
    ask(cif, world, result, |world| world.next_event().ok_or(Failure::NONE))
}
