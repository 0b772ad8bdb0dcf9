//! `cif appraise`

use std::io::Write;
use std::str::FromStr;

use cif_dsl::printable;
use cif_engine::{Appraisal, Candidate, Cause, Level, Verdict};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indexmap::IndexMap;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::output::{json_line, print};
use crate::packs::Packs;

const LEVELS: &[&str] = &["very_low", "low", "medium", "high", "very_high"];

fn label<T>(labels: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(labels).try_map(|label| label.parse::<T>())
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    packs: Packs,
    /// How unlikely the event seemed
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "low")]
    unexpectedness: Level,
    /// How much the goal at stake matters
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    relevance: Level,
    /// Who brought it about
    #[arg(long, value_parser = label::<Cause>(&["self", "other", "chance"]), default_value = "chance")]
    cause: Cause,
    /// How likely it was
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    probability: Level,
    /// How far it was from what was expected
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    discrepancy: Level,
    /// Whether the goal was met
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(&["very_low", "low", "high", "very_high"]), default_value = "high")]
    conduciveness: Level,
    /// Whether anything can be done about it
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    control: Level,
    /// Whether the character can do it
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    power: Level,
    /// How the goal's prospects stand
    #[arg(long, value_name = "LEVEL", value_parser = label::<Level>(LEVELS), default_value = "medium")]
    adjustment: Level,
    /// Print the emotion, the distances and the stages as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let appraisal = Appraisal {
            unexpectedness: self.unexpectedness,
            relevance: self.relevance,
            cause: self.cause,
            probability: self.probability,
            discrepancy: self.discrepancy,
            conduciveness: self.conduciveness,
            control: self.control,
            power: self.power,
            adjustment: self.adjustment,
        };
        let rules = self.packs.rules()?;
        if rules.emotions.is_empty() {
            return Err(Failure::Data("the packs declare no emotion".into()));
        }
        let verdict = rules.appraise(&appraisal);
        print(|out| {
            if !self.json {
                return Ok(write_stages(out, &appraisal, &verdict)?);
            }
            let exact = |it: &Candidate| it.sum as f64 / it.count.max(1) as f64;
            let distances: IndexMap<_, _> =
                verdict.candidates.iter().map(|it| (&it.emotion, exact(it))).collect();
            let (emotion, stages) = (&verdict.emotion, &verdict);
            Ok(json_line(
                out,
                &json!({ "emotion": emotion, "distances": distances, "appraisal": appraisal, "stages": stages }),
            )?)
        })
    }
}

fn write_stages(
    out: &mut dyn Write,
    appraisal: &Appraisal,
    verdict: &Verdict,
) -> std::io::Result<()> {
    let Appraisal { relevance, conduciveness, cause, .. } = appraisal;
    let list = |names: Vec<&str>| {
        if names.is_empty() { "none".into() } else { printable(&names.join(", ")).into_owned() }
    };
    let those = |test: fn(&Candidate) -> bool| {
        list(verdict.candidates.iter().filter(|it| test(it)).map(|it| &*it.emotion).collect())
    };
    if !verdict.is_relevant {
        return writeln!(
            out,
            "1. Relevance is {relevance}, so nothing is appraised.\n\nEmotion: none"
        );
    }
    writeln!(out, "1. Relevance is {relevance}, so the event is appraised.")?;
    writeln!(
        out,
        "2. Conduciveness is {conduciveness}. Fell to valence: {}.",
        list(verdict.opposed.iter().map(|it| &**it).collect())
    )?;
    writeln!(out, "3. Distances:")?;
    for Candidate { emotion, distance, sum, count, .. } in &verdict.candidates {
        writeln!(
            out,
            "     {:<12} {distance:.2}  ({sum} over {count} variables)",
            printable(emotion)
        )?;
    }
    writeln!(
        out,
        "4. Nearest: {}. In range: {}.",
        those(|it| it.is_nearest),
        those(|it| it.is_in_range)
    )?;
    writeln!(
        out,
        "   Of those, with the cause `{cause}`: {}.",
        those(|it| it.is_in_range && it.has_the_cause)
    )?;
    writeln!(out, "\nEmotion: {}", list(verdict.emotion.as_deref().into_iter().collect()))
}
