//! `cif run`

use std::io::Write;
use std::time::{Duration, Instant};

use cif_engine::World;

use crate::failure::Result;
use crate::live::{Reloader, SaveFiles};
use crate::output::{json_line, print};
use crate::stage::{Stage, TICK, advance, duration};
use crate::transcript::Transcript;

const DEFAULT_TIME: Duration = Duration::from_secs(5 * 60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    /// How much talk time to simulate [default: 5m; with --watch, until you stop it]
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// The language of the lines, such as pt-BR
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    #[command(flatten)]
    files: SaveFiles,
    /// Run in real time, and take up the packs again whenever a file of theirs is saved
    #[arg(long)]
    watch: bool,
    /// Print one event a line, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let packs = &self.stage.setting.packs;
        let (reloader, rules) = match self.watch {
            true => Reloader::start(packs).map(|(reloader, rules)| (Some(reloader), rules))?,
            false => (None, packs.rules()?),
        };
        let (mut world, _) = self.files.open(&self.stage, &rules, self.lang.as_deref())?;
        let mut narrator = Narrator {
            transcript: (!self.json).then(|| Transcript::new(world.places().count() > 1)),
            must_finish: self.files.save.is_some() && !self.watch,
        };
        let told = print(|out| {
            match reloader {
                Some(reloader) => self.follow(&mut world, reloader, &mut narrator, out)?,
                None => advance(&mut world, self.time.unwrap_or(DEFAULT_TIME), |world| {
                    narrator.tell(world, out)
                })?,
            }
            Ok(write!(
                out,
                "{}",
                narrator.transcript.map(Transcript::unfinished).unwrap_or_default()
            )?)
        });
        self.files.close(&world).and(told)
    }

    /// A run without an end is stopped by a signal, so its save is kept up to date on the way.
    fn follow(
        &self,
        world: &mut World,
        mut reloader: Reloader,
        narrator: &mut Narrator,
        out: &mut dyn Write,
    ) -> Result {
        const TICKS_BETWEEN_SAVES: u32 = 50;
        let (start, mut ticks) = (Instant::now(), 0);
        while self.time.is_none_or(|time| TICK * ticks < time) {
            ticks += 1;
            // A world that lags behind the clock never waits, but must still take up edits.
            reloader.refresh(world, Duration::ZERO);
            while let Some(wait) = (TICK * ticks).checked_sub(start.elapsed()) {
                reloader.refresh(world, wait);
            }
            world.advance(TICK)?;
            narrator.tell(world, out)?;
            out.flush()?;
            if ticks % TICKS_BETWEEN_SAVES == 0 {
                self.files.close(world)?;
            }
        }
        Ok(())
    }
}

struct Narrator {
    /// Without one, events are told as JSON.
    transcript: Option<Transcript>,
    /// Whether the run must reach its end, for its save, even if nobody reads on.
    must_finish: bool,
}

impl Narrator {
    fn tell(&mut self, world: &mut World, out: &mut dyn Write) -> Result {
        for event in world.events() {
            let written = match &mut self.transcript {
                Some(transcript) => write!(out, "{}", transcript.take(&event).unwrap_or_default()),
                None => json_line(out, &event.to_json()),
            };
            match written {
                Err(error)
                    if self.must_finish && error.kind() == std::io::ErrorKind::BrokenPipe => {}
                written => written?,
            }
        }
        Ok(())
    }
}
