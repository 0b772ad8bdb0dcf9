//! Reads what the caller passes. `name` is the parameter, for the message.

use std::ffi::{CStr, c_char};
use std::time::Duration;

use cif_engine::{CharacterId, PlaceId};

use crate::status::{Failure, Result};
use crate::{CifCharacter, CifPlace, CifStatus};

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    optional_text(name, text)?.ok_or_else(|| Failure::null(name))
}

pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    let text = (!text.is_null()).then(|| CStr::from_ptr(text).to_str());
    text.transpose()
        .map_err(|_| Failure::new(CifStatus::BadArgument, format_args!("`{name}` is not UTF-8")))
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(Failure::null(name)),
        _ => Ok(std::slice::from_raw_parts(items, count)),
    }
}

pub(crate) unsafe fn record<'a, T>(name: &str, record: *const T) -> Result<&'a T> {
    record.as_ref().ok_or_else(|| Failure::null(name))
}

pub(crate) fn time(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        Failure::new(CifStatus::BadArgument, format_args!("{seconds:?} seconds cannot pass"))
    })
}

pub(crate) fn character(id: CifCharacter) -> CharacterId {
    CharacterId::from_bits(id)
}

pub(crate) fn place(id: CifPlace) -> PlaceId {
    PlaceId::from_bits(id)
}

/// An id of 0 names nothing.
pub(crate) fn optional<T>(id: u32, convert: fn(u32) -> T) -> Option<T> {
    (id != 0).then(|| convert(id))
}
