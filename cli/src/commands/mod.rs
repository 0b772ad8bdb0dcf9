//! One file a command. Each has its arguments as `Args`, with a `run` method.

mod appraise;
mod bench;
mod build;
mod completions;
mod explain;
mod fmt;
mod import;
mod inspect;
mod lint;
mod lsp;
mod new;
mod play;
mod run;
mod scores;
mod sim;
mod strings;
mod test;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a pack, or a mod of one
    New(new::Args),
    /// Simulate a scene, and print the talk
    Run(run::Args),
    /// Walk into a scene yourself, and talk
    Play(play::Args),
    /// Check packs for mistakes
    Lint(lint::Args),
    /// Show why a character did one thing, and not another
    Explain(explain::Args),
    /// Run the `test` blocks of packs
    Test(test::Args),
    /// Lay out .cif files in one style
    Fmt(fmt::Args),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::Args),
    /// Compile packs into one file that a game can load
    Build(build::Args),
    /// Create or update the PO file of a translation
    Strings(strings::Args),
    /// Print every influence for every pair of characters
    Scores(scores::Args),
    /// Run many seeds, and sum up what happened
    Sim(sim::Args),
    /// Show how an appraisal becomes an emotion
    Appraise(appraise::Args),
    /// Print a save as JSON
    Inspect(inspect::Args),
    /// Time a pass over every pair, a decision and a tick
    Bench(bench::Args),
    /// Turn the files of another tool into a pack
    #[command(subcommand)]
    Import(import::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::New(args) => args.run(),
            Self::Lint(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Test(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Fmt(args) => args.run(),
            Self::Lsp(args) => args.run(),
            Self::Build(args) => args.run(),
            Self::Strings(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Scores(args) => args.run(),
            Self::Sim(args) => args.run(),
            Self::Appraise(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Import(args) => args.run(),
        }
    }
}
