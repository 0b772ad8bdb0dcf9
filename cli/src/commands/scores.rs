//! `cif scores`

use std::collections::HashMap;
use std::io::Write;
use std::time::Duration;

use cif_dsl::printable;
use cif_engine::{CharacterId, Number, PlaceId, Scores, Who, World};
use indexmap::IndexMap;

use crate::failure::Result;
use crate::output::print;
use crate::stage::{PATIENT_WORK, Stage, duration, refuse_overrun};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: Stage,
    /// First let this much time pass, with no exchanges
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "0s")]
    wait: Duration,
    /// Print {me: {you: {influence: number}}}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let (mut world, _) = self.stage.world()?;
        world.set_work_limit(PATIENT_WORK);
        world.advance_quietly(self.wait)?;
        world.events().try_for_each(|event| refuse_overrun(&event))?;
        let (mut sheet, everyone) = (Sheet::new(&mut world)?, Vec::from_iter(world.characters()));
        print(|out| {
            write!(out, "{}", if self.json { "{" } else { "" })?;
            for (index, me) in everyone.iter().enumerate() {
                let others = everyone.iter().filter(|you| *you != me);
                let row = others
                    .map(|you| Ok((you, sheet.scores(&mut world, me.id, you.id)?)))
                    .collect::<Result<Row>>()?;
                if self.json {
                    sheet.write_json(out, index == 0, me, &row)?
                } else {
                    sheet.write_text(out, me, &row)?
                }
            }
            Ok(write!(out, "{}", if self.json { "}\n" } else { "" })?)
        })
    }
}

/// What one character's influences come to, toward each other one.
type Row<'w> = Vec<(&'w Who, Vec<Number>)>;

struct Sheet {
    influences: Vec<String>,
    places: HashMap<PlaceId, Scores>,
    seats: HashMap<CharacterId, (PlaceId, usize)>,
}

impl Sheet {
    fn new(world: &mut World) -> Result<Self> {
        let rules = world.rules();
        let influences =
            rules.influences.keys().map(|&name| rules.names.label(name).to_string()).collect();
        let mut sheet = Self { influences, places: HashMap::new(), seats: HashMap::new() };
        for place in Vec::from_iter(world.places()) {
            world.score_pairs(place.id, sheet.places.entry(place.id).or_default())?;
            sheet.seats.extend(
                world
                    .cast(place.id)?
                    .iter()
                    .enumerate()
                    .map(|(seat, &who)| (who, (place.id, seat))),
            );
        }
        Ok(sheet)
    }

    /// Those who are in different places are scored one pair at a time.
    fn scores(
        &mut self,
        world: &mut World,
        me: CharacterId,
        you: CharacterId,
    ) -> Result<Vec<Number>> {
        match (self.seats.get(&me), self.seats.get(&you)) {
            (Some(&(here, me)), Some(&(there, you))) if here == there => {
                Ok((0..self.influences.len())
                    .filter_map(|at| self.places[&here].get(at, me, you))
                    .collect())
            }
            _ => self.influences.iter().map(|name| Ok(world.influence(name, me, you)?)).collect(),
        }
    }

    fn write_json(
        &self,
        out: &mut dyn Write,
        is_first: bool,
        me: &Who,
        row: &Row<'_>,
    ) -> std::io::Result<()> {
        let named = |scores| IndexMap::<_, _>::from_iter(std::iter::zip(&self.influences, scores));
        let row: IndexMap<_, _> =
            row.iter().map(|(you, scores)| (&you.key, named(scores))).collect();
        write!(out, "{}{}:", if is_first { "" } else { "," }, serde_json::to_string(me)?)?;
        out.write_all(&serde_json::to_vec(&row)?)
    }

    fn write_text(&self, out: &mut dyn Write, me: &Who, row: &Row<'_>) -> std::io::Result<()> {
        let width = self.influences.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        for (you, scores) in row {
            writeln!(out, "{}", printable(&format!("{me} toward {you}")))?;
            for (name, score) in std::iter::zip(&self.influences, scores) {
                writeln!(out, "  {:<width$} {score:>9}", printable(name))?;
            }
        }
        Ok(())
    }
}
