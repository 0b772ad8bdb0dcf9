//! A world's life, its clocks and its options.

use std::ffi::c_char;

use cif_engine::{Pacing, World};

use crate::argument::{optional_text, time};
use crate::instance::{act, ask, give, guard, stale};
use crate::{Cif, CifRules, CifStatus, CifWorld};

/// An empty world. The same rules, seed and calls give the same events on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_world_new(
    cif: *mut Cif,
    rules: CifRules,
    seed: u64,
    result: *mut CifWorld,
) -> CifStatus {
    give(cif, result, move |cif| Ok(cif.keep_world(World::new(cif.rules(rules)?, seed))))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_world_free(cif: *mut Cif, world: CifWorld) -> CifStatus {
    guard(cif, |cif| cif.worlds.remove(&world).map(drop).ok_or_else(|| stale("world", world)))
}

/// Lets talk time pass in the live places. How the time is sliced over calls changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_advance(cif: *mut Cif, world: CifWorld, seconds: f64) -> CifStatus {
    act(cif, world, |world| Ok(world.advance(time(seconds)?)?))
}

/// As `cif_advance`, but nobody starts an exchange.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_advance_quietly(
    cif: *mut Cif,
    world: CifWorld,
    seconds: f64,
) -> CifStatus {
    act(cif, world, |world| Ok(world.advance_quietly(time(seconds)?)?))
}

/// Moves the calendar on. Nobody talks, but lifetimes run out and emotions fade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_advance_calendar(
    cif: *mut Cif,
    world: CifWorld,
    seconds: f64,
) -> CifStatus {
    act(cif, world, |world| Ok(world.advance_calendar(time(seconds)?)?))
}

/// In seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_talk_time(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut f64,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.talk_time().as_secs_f64()))
}

/// In seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_calendar_time(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut f64,
) -> CifStatus {
    ask(cif, world, result, move |world| Ok(world.calendar_time().as_secs_f64()))
}

/// The language of the lines from now on, such as `pt-BR`. Null is as the packs were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_language(
    cif: *mut Cif,
    world: CifWorld,
    language: *const c_char,
) -> CifStatus {
    act(cif, world, |world| Ok(world.set_language(optional_text("language", language)?)?))
}

/// Makes each exchange wait for `cif_proceed`: after its approach, so that the initiator can walk
/// over, and after each line, so that it can be voiced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_pacing(
    cif: *mut Cif,
    world: CifWorld,
    hold_approaches: bool,
    hold_lines: bool,
) -> CifStatus {
    act(cif, world, |world| {
        world.set_pacing(Pacing { hold_approaches, hold_lines });
        Ok(())
    })
}

/// With true, effects on game facts are carried out at once, as well as sent as events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_grant_effects(
    cif: *mut Cif,
    world: CifWorld,
    grants: bool,
) -> CifStatus {
    act(cif, world, |world| {
        world.grant_effects(grants);
        Ok(())
    })
}

/// Sets how many steps of work, of a few nanoseconds each, a tick or a call may take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_set_work_limit(
    cif: *mut Cif,
    world: CifWorld,
    steps: u64,
) -> CifStatus {
    act(cif, world, |world| {
        world.set_work_limit(steps);
        Ok(())
    })
}
