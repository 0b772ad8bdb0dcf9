//! `cif explain`

use std::time::Duration;

use cif_dsl::printable;
use cif_engine::explain::{Detail, ExchangeExplanation};
use cif_engine::pack::Space;
use cif_engine::{CharacterId, Error, ExchangeId, What, World};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::output::{json_line, print};
use crate::stage::{Stage, TICK, advance, duration};

/// A run that stays silent this long is taken to be over.
const LONGEST_SILENCE: Duration = Duration::from_secs(60 * 60);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true).args(["me", "exchange"]))]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    /// Explain what this character could start with --you
    #[arg(long, value_name = "ID", requires = "you")]
    me: Option<String>,
    /// The other character
    #[arg(long, value_name = "ID", requires = "me", conflicts_with = "exchange")]
    you: Option<String>,
    /// The intent of --me [default: the likeliest]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["exchange", "influence"])]
    intent: Option<String>,
    /// Explain only this influence between the two
    #[arg(long, value_name = "NAME", conflicts_with_all = ["exchange", "why"])]
    influence: Option<String>,
    /// First let the scene run for this long
    #[arg(long, value_name = "TIME", value_parser = duration, conflicts_with = "exchange")]
    after: Option<Duration>,
    /// Explain the exchange that `cif run` numbers #N, under the same seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    exchange: Option<u64>,
    /// Go into this interaction too, wherever it ranks
    #[arg(long, value_name = "INTERACTION")]
    why: Option<String>,
    /// List the clauses of this many of the best candidates
    #[arg(long, value_name = "N", default_value_t = 1)]
    top: usize,
    /// Also list the clauses that add nothing, and what each failed requirement read
    #[arg(long)]
    all: bool,
    /// Print the whole explanation as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let (mut world, _) = self.stage.world()?;
        let names = &world.rules().names;
        let why = self.why.as_ref().map(|name| names.find(Space::Interaction, name));
        let why = why.transpose().map_err(misuse)?.map(|symbol| names.label(symbol).clone());
        let detail = Detail { top: self.top, interaction: why.as_deref(), everything: self.all };
        let (Some(me), Some(you)) = (&self.me, &self.you) else {
            let explanation = self.replay(world, ExchangeId(self.exchange.unwrap_or(1)))?;
            return self.show(&explanation, explanation.text(detail));
        };
        advance(&mut world, self.after.unwrap_or_default(), discard_events)?;
        let (me, you) = (find(&world, me)?, find(&world, you)?);
        if let Some(influence) = &self.influence {
            let explanation = world.explain_influence(influence, me, you).map_err(misuse)?;
            return self.show(&explanation, explanation.text(detail));
        }
        let explanation = world.explain_pair(me, you, self.intent.as_deref()).map_err(misuse)?;
        self.show(&explanation, explanation.text(detail))
    }

    /// Keeping reasons is slow, so one run finds the moment, and a second keeps them from there on.
    fn replay(&self, mut world: World, id: ExchangeId) -> Result<ExchangeExplanation> {
        let start = start_of(&mut world, id)?;
        let (mut world, _) = self.stage.setting.world(world.rules(), self.stage.seed, None)?;
        advance(&mut world, start.saturating_sub(TICK), discard_events)?;
        world.keep_explanations(usize::MAX);
        let is_over = |world: &World| world.explanation(id).is_some_and(|it| it.ending.is_some());
        while !is_over(&world) && world.talk_time() < start + LONGEST_SILENCE {
            advance(&mut world, TICK, discard_events)?;
        }
        Ok(world.explanation(id).ok_or(Error::UnknownExchange)?.clone())
    }

    fn show(&self, data: &impl Serialize, text: String) -> Result {
        print(|out| {
            Ok(if self.json { json_line(out, data) } else { write!(out, "{}", printable(&text)) }?)
        })
    }
}

fn start_of(world: &mut World, id: ExchangeId) -> Result<Duration> {
    let (mut count, mut latest) = (0, Duration::ZERO);
    while world.talk_time() < latest + LONGEST_SILENCE {
        world.advance(Duration::from_secs(1))?;
        for event in world.events() {
            if let What::Approach(parties) = event.what {
                (count, latest) = (parties.exchange.0, Duration::from_millis(event.t as u64));
                if parties.exchange == id {
                    return Ok(latest);
                }
            }
        }
    }
    Err(Failure::Data(format!(
        "there is no exchange {}: after {count} of them, nobody starts one for an hour; \
         `--me` and `--you` show why",
        id.0
    )))
}

fn discard_events(world: &mut World) -> Result {
    world.events().for_each(drop);
    Ok(())
}

/// By id, or else by the name that a transcript shows.
fn find(world: &World, who: &str) -> Result<CharacterId> {
    let named: Vec<_> = world.characters().filter(|it| *it.name == *who).map(|it| it.id).collect();
    world.find(who).or(named.first().copied().filter(|_| named.len() == 1)).ok_or_else(|| {
        let ids: Vec<_> = world.characters().take(50).map(|it| it.key).collect();
        Failure::Usage(format!("nobody in the scene has the id `{who}`; try {}", ids.join(", ")))
    })
}

fn misuse(error: Error) -> Failure {
    Failure::Usage(error.to_string())
}
