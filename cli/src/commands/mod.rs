//! One file a command. Each has its arguments as `Args`, with a `run` method.

mod build;
mod lint;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check packs for mistakes
    Lint(lint::Args),
    /// Compile packs into one file that a game can load
    Build(build::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Lint(args) => args.run(),
            Self::Build(args) => args.run(),
        }
    }
}
