//! Facts, beliefs and the game's own events.

use std::ffi::c_char;

use crate::argument::{array, character, text};
use crate::instance::{act, ask};
use crate::status::Result;
use crate::{Cif, CifCharacter, CifOf, CifStatus, CifValue, CifWorld};

/// Sets a fact. A number is clamped to its range, but a negative one is refused where the range has
/// none. What the game sets is never forgotten.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set(
    cif: *mut Cif,
    world: CifWorld,
    fact: *const c_char,
    of: CifOf,
    value: CifValue,
) -> CifStatus {
    act(cif, world, |world| Ok(world.set(text("fact", fact)?, of.subject()?, value.input()?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_get(
    cif: *mut Cif,
    world: CifWorld,
    fact: *const c_char,
    of: CifOf,
    result: *mut CifValue,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.get(text("fact", fact)?, of.subject()?)?))
}

/// Sets what someone believes of a feeling or a secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_belief(
    cif: *mut Cif,
    world: CifWorld,
    believer: CifCharacter,
    fact: *const c_char,
    of: CifOf,
    value: CifValue,
) -> CifStatus {
    act(cif, world, |world| {
        Ok(world.set_belief(
            character(believer),
            text("fact", fact)?,
            of.subject()?,
            value.input()?,
        )?)
    })
}

/// What someone believes of a fact. Of a public one, that is the truth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_belief(
    cif: *mut Cif,
    world: CifWorld,
    believer: CifCharacter,
    fact: *const c_char,
    of: CifOf,
    result: *mut CifValue,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        Ok(world.belief(character(believer), text("fact", fact)?, of.subject()?)?)
    })
}

/// Reports one of the packs' events, and runs all that follows from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_report(
    cif: *mut Cif,
    world: CifWorld,
    event: *const c_char,
    arguments: *const CifValue,
    count: usize,
) -> CifStatus {
    act(cif, world, |world| {
        let arguments = array("arguments", arguments, count)?.iter().map(|value| value.input());
        Ok(world.report(text("event", event)?, &arguments.collect::<Result<Vec<_>>>()?)?)
    })
}
