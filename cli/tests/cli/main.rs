//! The `cif` binary, as its users run it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod authoring;
mod checking;
mod formatting;
mod importing;
mod saving;
mod strings;
mod playing;
mod running;
mod simulating;
mod walkthroughs;
