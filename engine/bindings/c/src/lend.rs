//! Turns results into C data, whose texts and lists lie in memory that the `Cif` lends.

use std::ffi::c_char;
use std::sync::Arc;

use bumpalo::Bump;
use cif_engine::{CharacterId, ExchangeId, Number, PlaceId};

use crate::CifStatus;
use crate::status::{Failure, Result};

pub(crate) trait Lend {
    type C;

    fn lend(&self, loan: &Bump) -> Self::C;
}

#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifList<T> {
    pub items: *const T,
    pub count: usize,
}

impl<T> CifList<T> {
    pub(crate) fn of(items: impl ExactSizeIterator<Item = T>, loan: &Bump) -> Self {
        let items = loan.alloc_slice_fill_iter(items);
        Self { items: items.as_ptr(), count: items.len() }
    }
}

impl<T: Lend> Lend for Vec<T> {
    type C = CifList<T::C>;

    fn lend(&self, loan: &Bump) -> Self::C {
        CifList::of(self.iter().map(|item| item.lend(loan)), loan)
    }
}

/// What is absent is all zeros: an id of 0, a null text.
impl<T: Lend<C: Default>> Lend for Option<T> {
    type C = T::C;

    fn lend(&self, loan: &Bump) -> Self::C {
        self.as_ref().map(|value| value.lend(loan)).unwrap_or_default()
    }
}

impl Lend for str {
    type C = *const c_char;

    fn lend(&self, loan: &Bump) -> Self::C {
        let bytes = loan.alloc_slice_fill_copy(self.len() + 1, 0);
        bytes[..self.len()].copy_from_slice(self.as_bytes());
        bytes.as_ptr().cast()
    }
}

/// Implements [`Lend`] for each `RUST => C: |value, loan| CONVERSION;`.
macro_rules! lend {
    ($($rust:ty => $c:ty: |$value:pat_param, $loan:pat_param| $conversion:expr;)*) => {$(
        impl $crate::lend::Lend for $rust {
            type C = $c;

            fn lend(&self, $loan: &bumpalo::Bump) -> $c {
                let $value = self;
                $conversion
            }
        }
    )*};
}
pub(crate) use lend;

lend! {
    bool => bool: |flag, _| *flag;
    u8 => u8: |byte, _| *byte;
    u64 => u64: |handle, _| *handle;
    f64 => f64: |number, _| *number;
    Number => f64: |number, _| number.to_f64();
    CharacterId => u32: |id, _| id.to_bits();
    PlaceId => u32: |id, _| id.to_bits();
    ExchangeId => u64: |id, _| id.0;
    String => *const c_char: |text, loan| text.as_str().lend(loan);
    Arc<str> => *const c_char: |text, loan| (**text).lend(loan);
}

/// A rich, rare result, as JSON text.
pub(crate) fn json(value: impl serde::Serialize) -> Result<String> {
    serde_json::to_string(&value).map_err(|error| Failure::new(CifStatus::Panic, error))
}

/// An explanation or a report.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifAccount {
    /// For people to read.
    pub text: *const c_char,
    /// For tools: all of it, as data.
    pub json: *const c_char,
}

pub(crate) struct Account {
    text: String,
    json: String,
}

impl Account {
    pub fn new(text: String, data: impl serde::Serialize) -> Result<Self> {
        Ok(Self { text, json: json(data)? })
    }
}

lend! {
    Account => CifAccount: |Account { text, json }, loan| {
        CifAccount { text: text.lend(loan), json: json.lend(loan) }
    };
}
