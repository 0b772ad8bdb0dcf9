//! The `cif` binary, as its users run it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod authoring;
mod checking;
mod formatting;
mod importing;
mod lsp;
mod playing;
mod running;
mod saving;
mod simulating;
mod strings;
mod walkthroughs;
