//! Helpers that the tests share.

pub mod checking;
pub mod generate;
pub mod hostile;
pub mod reference;
pub mod scenario;
pub mod soak;
