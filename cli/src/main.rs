//! The `cif` command.

mod commands;
mod disk;
mod failure;
mod live;
mod lsp;
mod output;
mod packs;
mod play;
mod sim;
mod stage;
mod transcript;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// Gives game characters a social life: runs, checks and compiles packs of `.cif` files.
#[derive(Parser)]
#[command(name = "cif", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
