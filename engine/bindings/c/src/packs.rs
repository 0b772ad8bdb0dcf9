//! From packs and mods to rules.

use std::ffi::c_char;

use cif_engine::Pack;

use crate::argument::{array, record, text};
use crate::instance::{give, guard, stale};
use crate::{Cif, CifList, CifRules, CifStatus, CifText};

/// Adds the packs of a `.cifpack` file to the load order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_add_pack(cif: *mut Cif, bytes: *const u8, size: usize) -> CifStatus {
    guard(cif, |cif| {
        cif.stage.add_compiled(Pack::decode(array("bytes", bytes, size)?)?);
        Ok(())
    })
}

/// Adds a pack that ships with cif, such as `bannerlord`, to the load order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_add_shipped(cif: *mut Cif, name: *const c_char) -> CifStatus {
    guard(cif, |cif| cif.stage.add_shipped(text("name", name)?))
}

/// Adds one file of a pack's folder, at a `path` within it such as `pack.toml`. Files with the same
/// `folder` make one pack, and messages name them by it. A file that is no source is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_add_source(
    cif: *mut Cif,
    folder: *const c_char,
    path: *const c_char,
    bytes: *const u8,
    size: usize,
) -> CifStatus {
    guard(cif, |cif| {
        let (folder, path) = (text("folder", folder)?, text("path", path)?);
        cif.stage.add_source(folder, path, array("bytes", bytes, size)?)
    })
}

/// Compiles and links all that was added, with any shipped pack that it depends on. The load order
/// is empty afterwards, even if the packs are faulty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_link(cif: *mut Cif, result: *mut CifRules) -> CifStatus {
    give(cif, result, |cif| {
        let rules = std::mem::take(&mut cif.stage).link()?;
        Ok(cif.keep_rules(rules.into()))
    })
}

/// Gives `cif` a handle to the rules of another `Cif`, without copying them, so that worlds on several
/// threads share one pack. It only reads `owner`, which several threads may do at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_rules_share(
    cif: *mut Cif,
    owner: *const Cif,
    rules: CifRules,
    result: *mut CifRules,
) -> CifStatus {
    // Read first, since the two may be the same.
    let rules = record("owner", owner).and_then(|owner| owner.rules(rules));
    give(cif, result, move |cif| Ok(cif.keep_rules(rules?)))
}

/// What linking passed over without failing, such as two mods changing the same thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_rules_remarks(
    cif: *mut Cif,
    rules: CifRules,
    result: *mut CifList<CifText>,
) -> CifStatus {
    give(cif, result, move |cif| {
        Ok(cif.rules(rules)?.remarks().iter().map(ToString::to_string).collect::<Vec<_>>())
    })
}

/// Worlds that use the rules go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_rules_free(cif: *mut Cif, rules: CifRules) -> CifStatus {
    guard(cif, |cif| cif.rules.remove(&rules).map(drop).ok_or_else(|| stale("rules", rules)))
}
