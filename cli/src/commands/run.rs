//! `cif run`

use std::io::Write;
use std::time::Duration;

use cif_engine::World;

use crate::failure::Result;
use crate::output::{json_line, print};
use crate::stage::{Stage, advance, duration};
use crate::transcript::Transcript;

const DEFAULT_TIME: Duration = Duration::from_secs(5 * 60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    /// How much talk time to simulate [default: 5m]
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// The language of the lines, such as pt-BR
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Print one event a line, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let rules = self.stage.setting.packs.rules()?;
        let (mut world, _) =
            self.stage.setting.world(&rules, self.stage.seed, self.lang.as_deref())?;
        let mut transcript = (!self.json).then(|| Transcript::new(world.places().count() > 1));
        print(|out| {
            advance(&mut world, self.time.unwrap_or(DEFAULT_TIME), |world| {
                tell(world, &mut transcript, out)
            })?;
            Ok(write!(out, "{}", transcript.map(Transcript::unfinished).unwrap_or_default())?)
        })
    }
}

/// As JSON, unless there is a transcript.
fn tell(world: &mut World, transcript: &mut Option<Transcript>, out: &mut dyn Write) -> Result {
    for event in world.events() {
        match transcript {
            Some(transcript) => write!(out, "{}", transcript.take(&event).unwrap_or_default())?,
            None => json_line(out, &event.to_json())?,
        }
    }
    Ok(())
}
