//! Why a character did what they did.

use std::ffi::c_char;

use cif_engine::ExchangeId;
use cif_engine::explain::Detail;

use crate::argument::{character, optional, optional_text, text};
use crate::instance::{act, ask};
use crate::lend::Account;
use crate::status::Failure;
use crate::{Cif, CifAccount, CifCharacter, CifExchange, CifStatus, CifWorld};

/// From now on, keeps the explanations of the latest `count` exchanges. With 0, as at first, it costs
/// nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_keep_explanations(
    cif: *mut Cif,
    world: CifWorld,
    count: usize,
) -> CifStatus {
    act(cif, world, |world| {
        world.keep_explanations(count);
        Ok(())
    })
}

/// Why an exchange happened as it did, or `CifStatus_None` if its explanation was not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_explain_exchange(
    cif: *mut Cif,
    world: CifWorld,
    exchange: CifExchange,
    result: *mut CifAccount,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        let why = world.explanation(ExchangeId(exchange)).ok_or(Failure::NONE)?;
        Account::new(why.text(Detail::default()), why)
    })
}

/// What `me` could start with `you` now, and why. A null `intent` is the likeliest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_explain_pair(
    cif: *mut Cif,
    world: CifWorld,
    me: CifCharacter,
    you: CifCharacter,
    intent: *const c_char,
    result: *mut CifAccount,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        let why =
            world.explain_pair(character(me), character(you), optional_text("intent", intent)?)?;
        Account::new(why.text(Detail::default()), why)
    })
}

/// The shares of what `cif_influence` gives. `me` and `you` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_explain_influence(
    cif: *mut Cif,
    world: CifWorld,
    name: *const c_char,
    me: CifCharacter,
    you: CifCharacter,
    result: *mut CifAccount,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        let (me, you) = (optional(me, character), optional(you, character));
        let why = world.explain_influence(text("name", name)?, me, you)?;
        Account::new(why.text(Detail::default()), why)
    })
}
