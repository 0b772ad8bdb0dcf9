//! The owner of every handle, and the guard that every call passes through.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bumpalo::Bump;
use cif_engine::{Rules, World};

use crate::CifStatus;
use crate::lend::Lend;
use crate::stage::Stage;
use crate::status::{Failure, Result};

/// Names linked packs within one `Cif`. It is never 0, and never used again once freed.
pub type CifRules = u64;
/// Names a world within one `Cif`. It is never 0, and never used again once freed.
pub type CifWorld = u64;

/// Owns rules and worlds. One thread may use it at a time; any number of them can run side by side.
#[derive(Default)]
pub struct Cif {
    pub(crate) stage: Stage,
    pub(crate) rules: BTreeMap<CifRules, Arc<Rules>>,
    pub(crate) worlds: BTreeMap<CifWorld, World>,
    last_handle: u64,
    /// What each function last lent, by the type of its closure.
    loans: BTreeMap<TypeId, Bump>,
    /// Ends with a zero byte, unless it is empty.
    error: String,
}

impl Cif {
    pub(crate) fn keep_rules(&mut self, rules: Arc<Rules>) -> CifRules {
        self.last_handle += 1;
        self.rules.insert(self.last_handle, rules);
        self.last_handle
    }

    pub(crate) fn keep_world(&mut self, world: World) -> CifWorld {
        self.last_handle += 1;
        self.worlds.insert(self.last_handle, world);
        self.last_handle
    }

    pub(crate) fn rules(&self, rules: CifRules) -> Result<Arc<Rules>> {
        self.rules.get(&rules).cloned().ok_or_else(|| stale("rules", rules))
    }

    pub(crate) fn world(&mut self, world: CifWorld) -> Result<&mut World> {
        self.worlds.get_mut(&world).ok_or_else(|| stale("world", world))
    }
}

pub(crate) fn stale(kind: &str, handle: u64) -> Failure {
    let message = format_args!("the handle {handle} names no {kind}: it was freed, or never made");
    Failure::new(CifStatus::Stale, message)
}

/// Runs a call so that no panic leaves it, and keeps its error.
pub(crate) unsafe fn guard(cif: *mut Cif, call: impl FnOnce(&mut Cif) -> Result<()>) -> CifStatus {
    let Some(cif) = cif.as_mut() else { return CifStatus::Null };
    let ending = catch_unwind(AssertUnwindSafe(|| call(cif))).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref().copied()).unwrap_or_default();
        Err(Failure::new(CifStatus::Panic, format_args!("a fault in cif itself: {cause}")))
    });
    let Err(Failure { status, message }) = ending else { return CifStatus::Ok };
    if status != CifStatus::None {
        cif.error = message + "\0";
    }
    status
}

/// A guarded call with a result.
pub(crate) unsafe fn give<T: Lend, F>(cif: *mut Cif, result: *mut T::C, call: F) -> CifStatus
where
    F: FnOnce(&mut Cif) -> Result<T> + 'static,
{
    guard(cif, |cif| {
        if result.is_null() {
            return Err(Failure::null("result"));
        }
        // The arguments may point into the last loan, so it ends only after the call.
        let value = call(cif)?;
        let loan = cif.loans.entry(TypeId::of::<F>()).or_default();
        loan.reset();
        result.write(value.lend(loan));
        Ok(())
    })
}

/// A guarded call on a world.
pub(crate) unsafe fn act(
    cif: *mut Cif,
    world: CifWorld,
    call: impl FnOnce(&mut World) -> Result<()>,
) -> CifStatus {
    guard(cif, |cif| call(cif.world(world)?))
}

/// A guarded call on a world, with a result.
pub(crate) unsafe fn ask<T: Lend>(
    cif: *mut Cif,
    world: CifWorld,
    result: *mut T::C,
    call: impl FnOnce(&mut World) -> Result<T> + 'static,
) -> CifStatus {
    give(cif, result, move |cif| call(cif.world(world)?))
}

/// The start of everything. The library keeps no state outside it.
#[unsafe(no_mangle)]
pub extern "C" fn cif_open() -> *mut Cif {
    Box::into_raw(Box::default())
}

/// Frees a `Cif` with all its rules and worlds, and sets the pointer to null. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_close(cif: *mut *mut Cif) {
    if let Some(owned) = cif.as_mut().map(std::mem::take).filter(|owned| !owned.is_null()) {
        drop(Box::from_raw(owned));
    }
}

/// Why the last refused call was refused. It is never null, and lasts until the next refusal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cif_error(cif: *const Cif) -> *const c_char {
    match cif.as_ref() {
        None => c"`cif` is null".as_ptr(),
        Some(cif) if cif.error.is_empty() => c"".as_ptr(),
        Some(cif) => cif.error.as_ptr().cast(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let mut cif = Cif::default();
        assert_eq!(unsafe { guard(&mut cif, |_| panic!("lost the thread")) }, CifStatus::Panic);
        assert_eq!(cif.error, "a fault in cif itself: lost the thread\0");
    }
}
