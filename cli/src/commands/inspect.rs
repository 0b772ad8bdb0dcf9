//! `cif inspect`

use std::path::PathBuf;

use cif_engine::World;

use crate::failure::{Failure, Result};
use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// A save, written by a game or by `cif run --save`
    #[arg(value_name = "SAVE")]
    save: PathBuf,
}

impl Args {
    pub fn run(self) -> Result {
        let bytes = std::fs::read(&self.save).map_err(|cause| Failure::file(&self.save, cause))?;
        let json = World::inspect(&bytes).map_err(|cause| Failure::file(&self.save, cause))?;
        print(|out| Ok(writeln!(out, "{json:#}")?))
    }
}
