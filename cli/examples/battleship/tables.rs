//! Tables 7.4 and 7.5 of the thesis, made anew from games of agent against agent.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use cif_engine::Rules;
use serde_json::json;

use crate::Fallible;
use crate::board::Shot;
use crate::game::{Game, Turn};

const TURNS: [&str; 2] = ["agent", "opponent"];
const EVENTS: [&str; 8] = [
    "misses",
    "hits",
    "hits and sinks",
    "wins a turn and misses",
    "wins a turn and hits",
    "wins a turn, hits and sinks",
    "loses the turn",
    "sinks and wins the game",
];

/// For each row: the black-box model's one emotion, and the counts that the thesis reports.
const PUBLISHED: [(&str, &[(&str, u32)]); 16] = [
    ("shame", &[("shame", 34), ("rage", 346)]),
    ("pride", &[("pride", 23), ("happiness", 69)]),
    ("pride", &[("pride", 22), ("happiness", 7)]),
    ("rage", &[("shame", 117), ("fear", 8), ("rage", 11)]),
    ("pride", &[("pride", 29), ("happiness", 31)]),
    ("pride", &[("pride", 17), ("happiness", 8)]),
    ("fear", &[("shame", 155), ("sadness", 28), ("fear", 46)]),
    ("happiness", &[("pride", 3), ("happiness", 4)]),
    ("happiness", &[("pride", 148), ("happiness", 281)]),
    ("rage", &[("shame", 12), ("fear", 82)]),
    ("rage", &[("shame", 5), ("fear", 22)]),
    ("happiness", &[("pride", 20), ("happiness", 88)]),
    ("fear", &[("shame", 4), ("sadness", 5), ("fear", 47)]),
    ("fear", &[("shame", 4), ("fear", 22)]),
    ("happiness", &[("pride", 2), ("happiness", 171)]),
    ("sadness", &[("sadness", 1), ("fear", 6)]),
];

#[derive(Debug, Clone, Default)]
pub struct Counts(pub BTreeMap<String, u32>);

impl Counts {
    fn of(counts: &[(&str, u32)]) -> Self {
        Self(counts.iter().map(|&(emotion, count)| (emotion.into(), count)).collect())
    }

    fn total(&self) -> f64 {
        self.0.values().sum::<u32>().into()
    }

    fn share(&self, emotion: &str) -> f64 {
        self.0.get(emotion).map_or(0.0, |&count| f64::from(count) / self.total())
    }

    fn ranked(&self) -> Vec<&str> {
        let mut emotions: Vec<&str> = self.0.keys().map(String::as_str).collect();
        emotions.sort_by_key(|emotion| std::cmp::Reverse(self.0[*emotion]));
        emotions
    }

    /// The total-variation distance: the share of turns that would have to change to match.
    fn distance(&self, other: &Self) -> f64 {
        1.0 - self
            .0
            .keys()
            .map(|emotion| self.share(emotion).min(other.share(emotion)))
            .sum::<f64>()
    }

    fn show(&self) -> String {
        let shares = self
            .ranked()
            .into_iter()
            .map(|emotion| format!("{emotion} {:.0}%", 100.0 * self.share(emotion)));
        shares.collect::<Vec<_>>().join(", ")
    }
}

/// The agent's emotions: eight rows for its own turns, then eight for its opponent's.
pub struct Tables(pub [Counts; 16]);

fn row(turn: &Turn) -> usize {
    let won_a_turn = if turn.die.is_some() { 3 } else { 0 };
    let event = match turn.shot.map(|(_, shot)| shot) {
        _ if turn.wins => 7,
        None => 6,
        Some(Shot::Miss) => won_a_turn,
        Some(Shot::Hit) => won_a_turn + 1,
        Some(Shot::Sinks { .. }) => won_a_turn + 2,
    };
    turn.player * EVENTS.len() + event
}

impl Tables {
    pub fn play(rules: &Arc<Rules>, games: u64, seed: u64) -> Fallible<Self> {
        let mut tables = Self(Default::default());
        for number in 0..games {
            let mut game = Game::new(rules, seed.wrapping_mul(1 << 32).wrapping_add(number))?;
            while !game.is_over() {
                let turn = game.play_as_agent()?;
                if let Some(stirring) = &turn.emotion {
                    *tables.0[row(&turn)].0.entry(stirring.emotion.to_string()).or_default() += 1;
                }
            }
        }
        Ok(tables)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let rows = self.0.iter().enumerate().map(|(row, counts)| {
            json!({ "turn": TURNS[row / EVENTS.len()], "event": EVENTS[row % EVENTS.len()], "emotions": counts.0 })
        });
        json!({ "rows": rows.collect::<Vec<_>>() })
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        for (row, (ours, (black_box, published))) in self.0.iter().zip(PUBLISHED).enumerate() {
            if row % EVENTS.len() == 0 {
                let title = format!(
                    "Table 7.{}: the {}",
                    4 + row / EVENTS.len(),
                    TURNS[row / EVENTS.len()]
                );
                writeln!(
                    out,
                    "\n{title:<32}{:<11}{:<36}{:>7}  Here",
                    "Black box", "Published", "Turns"
                )?;
            }
            let (event, published) = (EVENTS[row % EVENTS.len()], Counts::of(published));
            let mismatch =
                if ours.ranked().first() == published.ranked().first() { ' ' } else { '*' };
            let (theirs, turns) = (published.show(), ours.total());
            writeln!(
                out,
                "{mismatch} {event:<30}{black_box:<11}{theirs:<36}{turns:>7}  {}",
                ours.show()
            )?;
        }
        writeln!(out, "\n* The leading emotion differs from the published one.\n")?;
        let black_box = Self(PUBLISHED.map(|(emotion, _)| Counts::of(&[(emotion, 1)])));
        self.print_agreement("Here", out)?;
        black_box.print_agreement("Black box", out)
    }

    fn print_agreement(&self, title: &str, out: &mut impl Write) -> io::Result<()> {
        let published = PUBLISHED.map(|(_, counts)| Counts::of(counts));
        let rows = || self.0.iter().zip(&published);
        let leading = rows()
            .filter(|(ours, theirs)| ours.ranked().first() == theirs.ranked().first())
            .count();
        let weighted: f64 =
            rows().map(|(ours, theirs)| theirs.distance(ours) * theirs.total()).sum();
        let distance = weighted / published.iter().map(Counts::total).sum::<f64>();
        let pairs: usize = self.0.iter().map(|counts| counts.0.len()).sum();
        writeln!(
            out,
            "{title}: the published leading emotion in {leading} of 16 rows, total-variation distance \
             {distance:.2}, {pairs} pairs of event and emotion."
        )
    }
}
