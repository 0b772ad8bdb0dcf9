//! Characters and places.

use std::ffi::c_char;

use cif_engine::{CharacterId, Newcomer, Who, World};

use crate::argument::{self, array, character, optional, optional_text, record, text};
use crate::instance::{act, ask};
use crate::status::{Failure, Result};
use crate::{Cif, CifCharacter, CifField, CifList, CifNamed, CifPlace, CifStatus, CifWorld};

/// A character to be made. Only `key` and `name` are needed.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifNewcomer {
    /// The game's own id for them.
    pub key: *const c_char,
    pub name: *const c_char,
    pub place: CifPlace,
    /// The player acts only through the game, and starts with every trait at 0.
    pub is_player: bool,
    /// Set before the rest are rolled, so that rolls can lean on them.
    pub facts: *const CifField,
    pub fact_count: usize,
}

unsafe fn read<'a>(newcomer: *const CifNewcomer) -> Result<Newcomer<'a>> {
    let CifNewcomer { key, name, place, is_player, facts, fact_count } =
        *record("newcomer", newcomer)?;
    let facts = array("facts", facts, fact_count)?.iter();
    Ok(Newcomer {
        key: text("key", key)?,
        name: text("name", name)?,
        is_player,
        facts: facts
            .map(|fact| Ok((text("name", fact.name)?, fact.value.input()?)))
            .collect::<Result<_>>()?,
        place: optional(place, argument::place),
    })
}

fn named(world: &World, ids: &[CharacterId]) -> Result<Vec<Who>> {
    ids.iter().map(|&id| Ok(world.who(id)?)).collect()
}

/// Adds a scene's places and characters, unless it was added before, and gives its first place.
/// A null `name` is the packs' default scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_add_scene(
    cif: *mut Cif,
    world: CifWorld,
    name: *const c_char,
    result: *mut CifPlace,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        let rules = world.rules().clone();
        let name = optional_text("name", name)?.or(rules.default_scene());
        let unnamed = || Failure::new(CifStatus::UnknownName, "the packs have no default scene");
        Ok(world.add_scene(name.ok_or_else(unnamed)?)?)
    })
}

/// Makes a character. Its rolls follow from the world's seed and its key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_spawn(
    cif: *mut Cif,
    world: CifWorld,
    newcomer: *const CifNewcomer,
    result: *mut CifCharacter,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.spawn(&read(newcomer)?)?))
}

/// Brings back whoever has the newcomer's key, as they were, or else spawns them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_recall(
    cif: *mut Cif,
    world: CifWorld,
    newcomer: *const CifNewcomer,
    result: *mut CifCharacter,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.recall(&read(newcomer)?)?))
}

/// Moves a character to a place, or with 0 out of all. Their exchange, if any, is broken off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_move_to(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    place: CifPlace,
) -> CifStatus {
    act(cif, world, |world| Ok(world.move_to(character(who), optional(place, argument::place))?))
}

/// Removes a character for good. Their id stays dead, and their key is free again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_kill(cif: *mut Cif, world: CifWorld, who: CifCharacter) -> CifStatus {
    act(cif, world, |world| Ok(world.kill(character(who))?))
}

/// Adds a live place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_add_place(
    cif: *mut Cif,
    world: CifWorld,
    key: *const c_char,
    name: *const c_char,
    result: *mut CifPlace,
) -> CifStatus {
    ask(cif, world, result, move |world| {
        Ok(world.add_place(text("key", key)?, text("name", name)?)?)
    })
}

/// Joins two places by a road, which makes them near each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_connect(
    cif: *mut Cif,
    world: CifWorld,
    a: CifPlace,
    b: CifPlace,
) -> CifStatus {
    act(cif, world, |world| Ok(world.connect(argument::place(a), argument::place(b))?))
}

/// Only in a live place do people talk and timed triggers run. A dormant one costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_live(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    is_live: bool,
) -> CifStatus {
    act(cif, world, |world| Ok(world.set_live(argument::place(place), is_live)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_is_live(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    result: *mut bool,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.is_live(argument::place(place))))
}

/// The character with the game's own id `key`, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_find(
    cif: *mut Cif,
    world: CifWorld,
    key: *const c_char,
    result: *mut CifCharacter,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.find(text("key", key)?)))
}

/// The place with the game's own id `key`, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_find_place(
    cif: *mut Cif,
    world: CifWorld,
    key: *const c_char,
    result: *mut CifPlace,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.find_place(text("key", key)?)))
}

/// The player, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_player(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifCharacter,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.player()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_who(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifNamed,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.who(character(who))?))
}

/// Where a character is, if anywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_whereabouts(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifNamed,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.whereabouts(character(who))?))
}

/// Everyone alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_characters(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifList<CifNamed>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.characters().collect::<Vec<_>>()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_places(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifList<CifNamed>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.places().collect::<Vec<_>>()))
}

/// Those in a place, in order of arrival.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_cast(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    result: *mut CifList<CifNamed>,
) -> CifStatus {
    ask(cif, world, result, move |world| named(world, world.cast(argument::place(place))?))
}

/// Everyone toward whom someone holds a value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_acquaintances(
    cif: *mut Cif,
    world: CifWorld,
    who: CifCharacter,
    result: *mut CifList<CifNamed>,
) -> CifStatus {
    ask(cif, world, result, move |world| named(world, &world.acquaintances(character(who))?))
}

/// The places that a road joins to this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_roads(
    cif: *mut Cif,
    world: CifWorld,
    place: CifPlace,
    result: *mut CifList<CifPlace>,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.roads(argument::place(place))?))
}
