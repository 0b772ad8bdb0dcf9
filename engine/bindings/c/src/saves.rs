//! Saves, and rules that change under a world.

use cif_engine::{LoadReport, World};

use crate::argument::array;
use crate::instance::{ask, give};
use crate::lend::{Account, lend};
use crate::status::Result;
use crate::{Cif, CifAccount, CifList, CifRules, CifStatus, CifWorld};

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifLoaded {
    pub world: CifWorld,
    /// What was defaulted, clamped or orphaned. Under unchanged rules its text is empty.
    pub report: CifAccount,
}

lend! {
    (CifWorld, Account) => CifLoaded: |(world, report), loan| {
        CifLoaded { world: *world, report: report.lend(loan) }
    };
}

fn account(report: LoadReport) -> Result<Account> {
    Account::new(report.to_string(), report)
}

/// The whole world as bytes, at any moment, with the events that the game has not yet taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_save(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut CifList<u8>,
) -> CifStatus {
    ask(cif, world, result, |world| Ok(world.save()))
}

/// Opens a save as a new world, under rules that may have changed since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_load(
    cif: *mut Cif,
    rules: CifRules,
    bytes: *const u8,
    size: usize,
    result: *mut CifLoaded,
) -> CifStatus {
    give(cif, result, move |cif| {
        let (world, report) = World::load(cif.rules(rules)?, array("bytes", bytes, size)?)?;
        let report = account(report)?;
        Ok((cif.keep_world(world), report))
    })
}

/// Swaps in other rules, as saving and then loading under them would. Ids stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_reload(
    cif: *mut Cif,
    world: CifWorld,
    rules: CifRules,
    result: *mut CifAccount,
) -> CifStatus {
    give(cif, result, move |cif| {
        let rules = cif.rules(rules)?;
        account(cif.world(world)?.reload(rules))
    })
}
