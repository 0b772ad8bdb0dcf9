//! Exchanges that the game or the player starts, steers or stops.

use std::ffi::c_char;

use cif_engine::{Choice, ExchangeId, Offer, Prompt, Proposal, RumorId};

use crate::argument::{array, character, optional, optional_text, record, text};
use crate::instance::{act, ask};
use crate::lend::lend;
use crate::status::{Failure, Result};
use crate::{
    Cif, CifCharacter, CifExchange, CifList, CifNamed, CifOutcome, CifParties, CifRumor, CifStatus,
    CifTone, CifWorld,
};

/// An exchange to start. Of `intent`, `about` and `rumor`, what is left zero is chosen as a character
/// would choose it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifProposal {
    pub initiator: CifCharacter,
    pub receiver: CifCharacter,
    pub interaction: *const c_char,
    pub intent: *const c_char,
    pub about: CifCharacter,
    pub rumor: u32,
}

pub(crate) unsafe fn proposed<'a>(proposal: *const CifProposal) -> Result<Proposal<'a>> {
    let proposal = record("proposal", proposal)?;
    Ok(Proposal {
        initiator: character(proposal.initiator),
        receiver: character(proposal.receiver),
        interaction: text("interaction", proposal.interaction)?,
        intent: optional_text("intent", proposal.intent)?,
        about: optional(proposal.about, character),
        rumor: optional(proposal.rumor, RumorId::from_bits),
    })
}

/// An exchange that one character could start with another.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifOffer {
    /// For `cif_start_exchange`.
    pub proposal: CifProposal,
    pub about: CifNamed,
    /// The rumor that the initiator would tell, or all zeros.
    pub rumor: CifRumor,
    pub score: f64,
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifChoice {
    /// Empty where the pack has no line for an outcome.
    pub text: *const c_char,
    pub tone: CifTone,
    pub intensity: u32,
    /// For an answer: the outcome that it gives the exchange.
    pub outcome: CifOutcome,
}

/// The player's turn in an exchange.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifPrompt {
    pub parties: CifParties,
    pub choices: CifList<CifChoice>,
}

lend! {
    Offer => CifOffer: |offer, loan| {
        let (about, rumor) = (offer.about.lend(loan), offer.rumor.lend(loan));
        let proposal = CifProposal {
            initiator: offer.initiator.id.to_bits(),
            receiver: offer.receiver.id.to_bits(),
            interaction: offer.interaction.lend(loan),
            intent: offer.intent.lend(loan),
            about: about.id,
            rumor: rumor.id,
        };
        CifOffer { proposal, about, rumor, score: offer.score.to_f64() }
    };
    Choice => CifChoice: |choice, loan| CifChoice {
        text: choice.text.lend(loan),
        tone: choice.tone.lend(loan),
        intensity: choice.intensity.into(),
        outcome: choice.outcome.lend(loan),
    };
    Prompt => CifPrompt: |prompt, loan| {
        CifPrompt { parties: prompt.parties.lend(loan), choices: prompt.choices.lend(loan) }
    };
}

/// Every exchange that `initiator` could start with `receiver`, under every intent, best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_offers(
    cif: *mut Cif,
    world: CifWorld,
    initiator: CifCharacter,
    receiver: CifCharacter,
    result: *mut CifList<CifOffer>,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        Ok(world.offers(character(initiator), character(receiver))?)
    })
}

/// What a character would do now if their energy were full, for one `draw` of chance, or else
/// `CifStatus_None`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_inclination(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    draw: u64,
    result: *mut CifOffer,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        world.inclination(character(who), draw)?.ok_or(Failure::NONE)
    })
}

/// Starts an exchange, if its requirements hold. Only the player may interrupt another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_start_exchange(
    cif: *mut Cif,
    world: CifWorld,
    proposal: *const CifProposal,
    result: *mut CifExchange,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.start_exchange(proposed(proposal)?)?))
}

/// The exchange that a character is in, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_exchange_of(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifExchange,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.exchange_of(character(who))))
}

/// Lets an exchange that `cif_set_pacing` holds go on at the next tick. One that is not held, as when
/// it was broken off meanwhile, gives `CifStatus_Stale`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_proceed(
    cif: *mut Cif,
    world: CifWorld,
    exchange: CifExchange,
) -> CifStatus {
    act(cif, world, |world| Ok(world.proceed(ExchangeId(exchange))?))
}

/// Ends an exchange with nothing more coming of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_break_off(
    cif: *mut Cif,
    world: CifWorld,
    exchange: CifExchange,
) -> CifStatus {
    act(cif, world, |world| Ok(world.break_off(ExchangeId(exchange))?))
}

/// Says who can hear an exchange. Unless the game does, everyone in the place can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_earshot(
    cif: *mut Cif,
    world: CifWorld,
    exchange: CifExchange,
    hearers: *const CifCharacter,
    count: usize,
) -> CifStatus {
    act(cif, world, |world| {
        let hearers = array("hearers", hearers, count)?.iter().copied().map(character);
        Ok(world.set_earshot(ExchangeId(exchange), &hearers.collect::<Vec<_>>())?)
    })
}

/// What the player can say, or `CifStatus_None` if no exchange is waiting for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_prompt(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifPrompt,
) -> CifStatus {
    ask(cif, world, result, move |world| world.prompt().ok_or(Failure::NONE))
}

/// Says one of the prompt's choices, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_choose(cif: *mut Cif, world: CifWorld, choice: usize) -> CifStatus {
    act(cif, world, |world| Ok(world.choose(choice)?))
}
