//! Helpers that the tests share.

pub mod generate;
pub mod reference;
