//! What a game can ask. No question changes what happens afterwards.

use std::ffi::c_char;
use std::sync::Arc;

use cif_engine::Number;

use crate::argument::{self, character, optional, text};
use crate::instance::ask;
use crate::lend::{json, lend};
use crate::{
    Cif, CifCharacter, CifList, CifPlace, CifRumor, CifStatus, CifText, CifValue, CifWorld,
};

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifEmotion {
    pub name: *const c_char,
    pub intensity: f64,
}

lend! {
    (Arc<str>, Number) => CifEmotion: |(name, intensity), loan| {
        CifEmotion { name: name.lend(loan), intensity: intensity.to_f64() }
    };
}

/// What an influence comes to for `me`, toward `you`: a price, a willingness to enlist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_influence(
    cif: *mut Cif,
    world: CifWorld,
    name: *const c_char,
    me: CifCharacter,
    you: CifCharacter,
    result: *mut f64,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        Ok(world.influence(text("name", name)?, character(me), character(you))?)
    })
}

/// Any named influence, condition, formula or constant, or the text of a phrase. `me` and `you` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_evaluate(
    cif: *mut Cif,
    world: CifWorld,
    name: *const c_char,
    me: CifCharacter,
    you: CifCharacter,
    result: *mut CifValue,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        Ok(world.evaluate(
            text("name", name)?,
            optional(me, character),
            optional(you, character),
        )?)
    })
}

/// The emotions that someone feels now, strongest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_emotions(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifList<CifEmotion>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.emotions(character(who))?))
}

/// The goals that someone holds. The one being pursued is the fact `intention`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_goals(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifList<CifText>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.goals(character(who))?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_rumors(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    result: *mut CifList<CifRumor>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.rumors(argument::place(place))?))
}

/// The exchanges that someone last took part in, latest first, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_memories(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut *const c_char,
) -> CifStatus {
    ask(cif, world, result, move |world| json(world.memories(character(who))?))
}

/// The exchanges that someone found memorable, latest first, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_memorable(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut *const c_char,
) -> CifStatus {
    ask(cif, world, result, move |world| json(world.memorable(character(who))?))
}

/// The last exchanges in a place, latest first, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_record(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    result: *mut *const c_char,
) -> CifStatus {
    ask(cif, world, result, move |world| json(world.record(argument::place(place))?))
}
