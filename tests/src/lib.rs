//! Helpers that the tests share.

pub mod checking;
pub mod generate;
pub mod reference;
