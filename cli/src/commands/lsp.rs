//! `cif lsp`

use crate::failure::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Talk over the standard input and output, as it always does; some editors pass this
    #[arg(long = "stdio")]
    _stdio: bool,
}

impl Args {
    pub fn run(self) -> Result {
        crate::lsp::serve()
    }
}
