//! `cif completions`

use clap::CommandFactory;

use crate::failure::Result;
use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result {
        // The generator panics when a write fails, so it must not be the one to meet a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "cif", &mut script);
        print(|out| Ok(out.write_all(&script)?))
    }
}
