//! A person against the agent, with its emotion shown after every turn.

use std::io::{BufRead, Write};

use crate::Fallible;
use crate::board::{Call, Mark, SIDE, Shot, Square};
use crate::game::{AGENT, Game, OPPONENT, Turn, is_high};

pub fn play(mut game: Game, input: impl BufRead, out: &mut impl Write) -> Fallible<()> {
    let mut terminal = Terminal { lines: input.lines(), out };
    writeln!(
        terminal.out,
        "Call a square such as c5, or `toss` the die first: 4 to 6 wins another turn, 1 to 3 loses this one."
    )?;
    while !game.is_over() {
        let turn = if game.to_move == AGENT {
            Some(game.play_as_agent()?)
        } else {
            terminal.take_turn(&mut game)?
        };
        let Some(turn) = turn else { return Ok(()) };
        describe(&turn, terminal.out)?;
    }
    Ok(())
}

struct Terminal<'o, R, W> {
    lines: std::io::Lines<R>,
    out: &'o mut W,
}

impl<R: BufRead, W: Write> Terminal<'_, R, W> {
    /// `None` if the person leaves.
    fn take_turn(&mut self, game: &mut Game) -> Fallible<Option<Turn>> {
        writeln!(
            self.out,
            "\n   Your sea{:19}The agent's\n   a b c d e f g h i j{0:8}a b c d e f g h i j",
            ""
        )?;
        for row in 0..SIDE {
            writeln!(
                self.out,
                "{}     {}",
                game.boards[OPPONENT].row(row, true),
                game.boards[AGENT].row(row, false)
            )?;
        }
        let mut die = None;
        loop {
            write!(self.out, "> ")?;
            self.out.flush()?;
            let Some(line) = self.lines.next().transpose()? else { return Ok(None) };
            let is_open = |square: &Square| game.boards[AGENT].mark(*square) == Mark::Unknown;
            match (line.trim(), Call::parse(line.trim()).map(|call| call.0)) {
                ("quit", _) => return Ok(None),
                ("toss", _) if die.is_none() => {
                    let number = *die.insert(game.toss());
                    if !is_high(number) {
                        return game.play(die, None).map(Some);
                    }
                    writeln!(self.out, "A {number}! Now call a square.")?;
                }
                (_, Some(square)) if is_open(&square) => {
                    return game.play(die, Some(square)).map(Some);
                }
                (_, Some(_)) => writeln!(self.out, "You have fired there already.")?,
                _ => writeln!(
                    self.out,
                    "Call a square from a1 to j10, `toss` once a turn, or `quit`."
                )?,
            }
        }
    }
}

fn describe(turn: &Turn, out: &mut impl Write) -> Fallible<()> {
    write!(out, "{}:", if turn.player == AGENT { "Agent" } else { "You" })?;
    if let Some(die) = turn.die {
        write!(out, " tossed {die}, and {} a turn.", if is_high(die) { "won" } else { "lost" })?;
    }
    match turn.shot {
        Some((square, Shot::Miss)) => write!(out, " {} misses.", Call(square))?,
        Some((square, Shot::Hit)) => write!(out, " {} hits.", Call(square))?,
        Some((square, Shot::Sinks { size })) => {
            write!(out, " {} sinks a ship of {size}.", Call(square))?
        }
        None => {}
    }
    if turn.wins {
        write!(out, " That wins the game.")?;
    }
    match &turn.emotion {
        Some(stirring) => {
            writeln!(out, " The agent feels {} ({:.1}).", stirring.emotion, stirring.intensity)?
        }
        None => writeln!(out, " The agent is unmoved.")?,
    }
    Ok(())
}
