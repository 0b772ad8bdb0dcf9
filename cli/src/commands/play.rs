//! `cif play`

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;

use cif_engine::{Input, Newcomer, PlaceId, World};

use crate::failure::{Failure, Result};
use crate::live::{Reloader, SaveFiles};
use crate::play::Visit;
use crate::stage::Stage;

/// The game's own id for the player.
const PLAYER: &str = "player";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    #[command(flatten)]
    files: SaveFiles,
    /// Your name
    #[arg(long, default_value = "Traveller", conflicts_with = "load")]
    name: String,
    /// A fact about you, such as gender=woman or gold=200. May be repeated
    #[arg(long = "set", value_name = "FACT=VALUE", value_parser = assignment, conflicts_with = "load")]
    facts: Vec<(String, String)>,
    /// The language of the lines, such as pt-BR
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

fn assignment(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (fact, value) = text.split_once('=').ok_or("write it as FACT=VALUE")?;
    Ok((fact.trim().into(), value.trim().into()))
}

impl Args {
    pub fn run(self) -> Result {
        let (mut reloader, rules) = Reloader::start(&self.stage.setting.packs)?;
        let (mut world, place) = self.files.open(&self.stage, &rules, self.lang.as_deref())?;
        let player = match world.player() {
            Some(player) => player,
            None => self.enter(&mut world, place)?,
        };
        let save: Option<PathBuf> = self.files.save.clone();
        let (mut out, is_typed) = (std::io::stdout().lock(), std::io::stdin().is_terminal());
        let mut visit = Visit::new(world, player, save);
        let mut lines = std::io::stdin().lock().split(b'\n');
        let mut play = || -> Result {
            visit.welcome(&mut out)?;
            loop {
                write!(out, "> ")?;
                out.flush()?;
                let Some(line) = lines.next().transpose()? else { return Ok(writeln!(out)?) };
                let line = encoding_rs::UTF_8.decode(&line).0;
                if !is_typed {
                    writeln!(out, "{}", cif_dsl::printable(line.trim()))?;
                }
                reloader.refresh(&mut visit.world, std::time::Duration::ZERO);
                if !visit.obey(line.trim(), &mut out)? {
                    return Ok(());
                }
            }
        };
        let played = play();
        self.files.close(&visit.world).and(played)
    }

    fn enter(&self, world: &mut World, place: Option<PlaceId>) -> Result<cif_engine::CharacterId> {
        let place = place.or(world.places().next().map(|place| place.id));
        let place = place.ok_or_else(|| Failure::Data("the scene has no place to enter".into()))?;
        let key = (0..)
            .map(|tries| format!("{PLAYER}{}", "_".repeat(tries)))
            .find(|key| world.find(key).is_none());
        let key = key.unwrap_or_default();
        let mut newcomer = Newcomer::new(&key, &self.name).as_player().at(place);
        for (fact, text) in &self.facts {
            let value = text.parse().map(Input::Bool).or(text.parse().map(Input::Number));
            newcomer = newcomer.with(fact, value.unwrap_or(Input::Text(text)));
        }
        world.spawn(&newcomer).map_err(|error| Failure::Usage(error.to_string()))
    }
}
