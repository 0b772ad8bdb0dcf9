//! Ids, and the values that facts and events hold.

use std::ffi::c_char;

use cif_engine::{Input, Named, Of, Value};

use crate::CifStatus;
use crate::argument::{character, place, text};
use crate::lend::{Lend, lend};
use crate::status::{Failure, Result};

pub type CifText = *const c_char;
/// Names a character for as long as it lives, in saves too. 0 is nobody.
pub type CifCharacter = u32;
/// 0 is nowhere.
pub type CifPlace = u32;
/// 0 is none.
pub type CifExchange = u64;

/// A character or a place. For nobody and nowhere, the id is 0 and the texts are null.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifNamed {
    pub id: u32,
    /// The game's own id for it.
    pub key: *const c_char,
    pub name: *const c_char,
}

impl<Id: Lend<C = u32>> Lend for Named<Id> {
    type C = CifNamed;

    fn lend(&self, loan: &bumpalo::Bump) -> CifNamed {
        CifNamed { id: self.id.lend(loan), key: self.key.lend(loan), name: self.name.lend(loan) }
    }
}

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::FromRepr)]
pub enum CifType {
    Nothing,
    Bool,
    Number,
    Text,
    Character,
    Place,
}

/// All zeros is nothing. A text also serves for a value of a list, such as a culture, and for the
/// key of a character or a place.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifValue {
    /// A `CifType`.
    pub kind: u32,
    /// For a bool, 0 or 1.
    pub number: f64,
    pub text: *const c_char,
    /// A character or a place. The library reads only its id.
    pub named: CifNamed,
}

impl CifValue {
    fn of(kind: CifType) -> Self {
        Self { kind: kind as u32, ..Self::default() }
    }

    fn naming(kind: CifType, named: CifNamed) -> Self {
        Self { named, ..Self::of(kind) }
    }

    pub(crate) unsafe fn input<'a>(&self) -> Result<Input<'a>> {
        let unknown =
            || Failure::new(CifStatus::BadArgument, format_args!("{} is no CifType", self.kind));
        Ok(match CifType::from_repr(self.kind as usize).ok_or_else(unknown)? {
            CifType::Nothing => Input::Nothing,
            CifType::Bool => Input::Bool(self.number != 0.0),
            CifType::Number => Input::Number(self.number),
            CifType::Text => Input::Text(text("text", self.text)?),
            CifType::Character => Input::Character(character(self.named.id)),
            CifType::Place => Input::Place(place(self.named.id)),
        })
    }
}

lend! {
    Value => CifValue: |value, loan| match value {
        Value::Nothing => CifValue::default(),
        Value::Bool(flag) => cif_bool(*flag),
        Value::Number(number) => cif_number(number.to_f64()),
        Value::Text(text) => cif_text(text.lend(loan)),
        Value::Character(who) => CifValue::naming(CifType::Character, who.lend(loan)),
        Value::Place(place) => CifValue::naming(CifType::Place, place.lend(loan)),
    };
}

#[unsafe(no_mangle)]
pub extern "C" fn cif_bool(flag: bool) -> CifValue {
    CifValue { number: flag.into(), ..CifValue::of(CifType::Bool) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cif_number(number: f64) -> CifValue {
    CifValue { number, ..CifValue::of(CifType::Number) }
}

/// The text is not copied.
#[unsafe(no_mangle)]
pub extern "C" fn cif_text(text: *const c_char) -> CifValue {
    CifValue { text, ..CifValue::of(CifType::Text) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cif_character(id: CifCharacter) -> CifValue {
    CifValue::naming(CifType::Character, CifNamed { id, ..CifNamed::default() })
}

#[unsafe(no_mangle)]
pub extern "C" fn cif_place(id: CifPlace) -> CifValue {
    CifValue::naming(CifType::Place, CifNamed { id, ..CifNamed::default() })
}

/// Whom or what a fact is about: a `character`, a `character` `toward` another, a `place`, or with
/// all zeros the world.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct CifOf {
    pub character: CifCharacter,
    pub toward: CifCharacter,
    pub place: CifPlace,
}

impl CifOf {
    pub(crate) fn subject(self) -> Result<Of> {
        match (self.character, self.toward, self.place) {
            (0, 0, 0) => Ok(Of::World),
            (0, 0, id) => Ok(Of::Place(place(id))),
            (id, 0, 0) => Ok(Of::Character(character(id))),
            (a, b, 0) => Ok(Of::Pair(character(a), character(b))),
            _ => {
                Err(Failure::new(CifStatus::BadArgument, "`of` names both a character and a place"))
            }
        }
    }
}

/// A fact or an argument, with its value.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct CifField {
    pub name: *const c_char,
    pub value: CifValue,
}
