//! Battleship with a die, as in Mate Tomin's *Emotion in Computer Games*, against an agent that has
//! feelings about it. The game knows nothing of emotion: that is all in the `battleship` pack.

mod agent;
mod board;
mod game;
mod tables;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use cif_dsl::Sources;
use cif_engine::Rules;
use clap::Parser;

use crate::game::Game;
use crate::tables::Tables;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Play Battleship against the agent, or let it play itself.
#[derive(Parser)]
struct Args {
    /// Play this many games of agent against agent, and print the emotions by event
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the counts as JSON
    #[arg(long, requires = "games")]
    json: bool,
}

fn rules() -> Fallible<Arc<Rules>> {
    let files = cif_content::files("battleship").ok_or("the battleship pack is missing")?;
    Ok(Arc::new(Rules::link(&cif_dsl::compile([Sources::new("battleship", files)])?)?))
}

fn run(args: &Args) -> Fallible<()> {
    let (rules, mut out) = (rules()?, io::stdout().lock());
    match args.games {
        None => terminal::play(Game::new(&rules, args.seed)?, io::stdin().lock(), &mut out),
        Some(games) if args.json => {
            Ok(writeln!(out, "{}", Tables::play(&rules, games, args.seed)?.to_json())?)
        }
        Some(games) => Ok(Tables::play(&rules, games, args.seed)?.print(&mut out)?),
    }
}

fn main() -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run(&Args::parse()) {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSITIVE: [&str; 2] = ["happiness", "pride"];

    fn tables() -> Tables {
        Tables::play(&rules().unwrap(), 60, 0).unwrap()
    }

    #[test]
    fn the_valence_is_always_right() {
        for (row, counts) in tables().0.iter().enumerate() {
            let (is_agents_turn, is_a_strike) = (row < 8, ![0, 3, 6].contains(&(row % 8)));
            assert!(!counts.0.is_empty(), "row {row}");
            for emotion in counts.0.keys() {
                assert_eq!(
                    POSITIVE.contains(&emotion.as_str()),
                    is_agents_turn == is_a_strike,
                    "{emotion} in row {row}"
                );
            }
        }
    }

    #[test]
    fn appraisal_is_richer_than_the_black_box() {
        let tables = tables();
        assert!(tables.0.iter().map(|counts| counts.0.len()).sum::<usize>() > 16);
        let own: std::collections::BTreeSet<_> =
            tables.0[..8].iter().flat_map(|counts| counts.0.keys()).collect();
        assert_eq!(own.len(), 6, "{own:?}");
    }

    #[test]
    fn a_person_plays_to_the_end_and_sees_each_emotion() {
        let squares =
            ('a'..='j').flat_map(|column| (1..=10).map(move |row| format!("{column}{row}\n")));
        let (input, mut out) =
            (format!("nonsense\ntoss\n{}", squares.collect::<String>()), Vec::new());
        terminal::play(Game::new(&rules().unwrap(), 1).unwrap(), input.as_bytes(), &mut out)
            .unwrap();
        let out = String::from_utf8(out).unwrap();
        assert!(
            out.contains("Call a square from a1 to j10")
                && out.contains("tossed")
                && out.contains("wins the game")
        );
        let mut turns = out.lines().filter(|line| line.contains("You:") || line.contains("Agent:"));
        assert!(turns.all(|turn| turn.contains("The agent feels")));
    }
}
