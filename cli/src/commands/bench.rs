//! `cif bench`

use std::hint::black_box;
use std::time::{Duration, Instant};

use cif_engine::Scores;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::output::{json_line, print};
use crate::stage::{PATIENT_WORK, Stage, TICK};

const TIME_FOR_EACH: Duration = Duration::from_millis(500);
const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    /// Print the medians in nanoseconds, and the sum of the scores, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let (mut world, place) = self.stage.world()?;
        world.set_work_limit(PATIENT_WORK);
        let cast = place.map(|place| world.cast(place)).transpose()?.unwrap_or_default().to_vec();
        let Some(place) = place.filter(|_| !cast.is_empty()) else {
            return Err(Failure::Data("the scene has no characters to score".into()));
        };
        let (mut scores, influences) = (Scores::default(), world.rules().influences.len());
        let pass = median(|_| world.score_pairs(place, black_box(&mut scores)))?;
        let decision = median(|run| world.inclination(cast[run % cast.len()], run as u64))?;
        let tick = median(|_| world.advance(TICK).map(|()| world.events().count()))?;

        let total = scores.total();
        print(|out| {
            if self.json {
                let [pass, decision, tick] =
                    [pass, decision, tick].map(|time| time.as_nanos() as u64);
                json_line(
                    out,
                    &json!({ "pass_ns": pass, "decision_ns": decision, "tick_ns": tick, "total": total }),
                )?;
            } else {
                writeln!(
                    out,
                    "pass      {pass:>10.1?}  {influences} influences for every pair of {}, which sum to {total}",
                    cast.len()
                )?;
                writeln!(out, "decision  {decision:>10.1?}\ntick      {tick:>10.1?}")?;
            }
            Ok(())
        })
    }
}

fn median<T>(
    mut run: impl FnMut(usize) -> std::result::Result<T, cif_engine::Error>,
) -> Result<Duration> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < FEWEST_RUNS || (start.elapsed() < TIME_FOR_EACH && times.len() < MOST_RUNS)
    {
        let before = Instant::now();
        black_box(run(times.len())?);
        times.push(before.elapsed());
    }
    times.sort_unstable();
    Ok(times[times.len() / 2])
}
