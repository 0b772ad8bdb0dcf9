//! `cif sim`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;

use crate::failure::{Failure, Result};
use crate::output::{json_line, print, remark, write_file};
use crate::packs::Packs;
use crate::sim::{Summary, html, observe, text};
use crate::stage::{Setting, duration};

const MAX_SEEDS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setting: Setting,
    /// One seed, or a range with both ends included
    #[arg(long, value_name = "A..B", value_parser = seeds, default_value = "1..20")]
    seeds: RangeInclusive<u64>,
    /// How much talk time each seed runs
    #[arg(long = "for", value_name = "TIME", value_parser = duration, default_value = "1h")]
    time: Duration,
    /// Run another version too, and show the two side by side. Repeat it to give a load order
    #[arg(long, value_name = "PACK")]
    against: Vec<PathBuf>,
    /// Run nothing, but add up the --json results of runs with other seeds
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["packs", "scene", "seeds", "time", "against"])]
    merge: Vec<PathBuf>,
    /// Write the report as one page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many seeds run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<std::num::NonZeroUsize>,
    /// Print every count as JSON
    #[arg(long)]
    json: bool,
}

fn seeds(text: &str) -> std::result::Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse::<u64>(), last.trim_start_matches('=').parse::<u64>()) {
        (Ok(first), Ok(last)) if first <= last && last - first < MAX_SEEDS => Ok(first..=last),
        _ => Err(format!("write a seed, or a rising range of at most {MAX_SEEDS}, such as 1..20")),
    }
}

impl Args {
    pub fn run(self) -> Result {
        let mut versions = vec![if self.merge.is_empty() {
            self.sweep(&self.setting)?
        } else {
            merge(&self.merge)?
        }];
        if !self.against.is_empty() {
            versions.push(self.sweep(&Setting {
                packs: Packs::named(self.against.clone()),
                ..self.setting.clone()
            })?);
        }
        if let Some(path) = &self.html {
            write_file(path, html::page(&versions).as_bytes())?;
            remark(format_args!("wrote {}", path.display()));
        }
        print(|out| {
            if !self.json {
                return Ok(text::write(out, &versions)?);
            }
            let mut json = serde_json::json!(versions[0]);
            if let Some(other) = versions.get(1) {
                json["against"] = serde_json::json!(other);
            }
            Ok(json_line(out, &json)?)
        })
    }

    fn sweep(&self, setting: &Setting) -> Result<Summary> {
        let packs = setting.packs.check()?.checked.into_packs()?;
        let fingerprint = format!("{:016x}", cif_engine::pack::fingerprint(&packs));
        let rules = std::sync::Arc::new(
            cif_engine::Rules::link(&packs).map_err(|error| Failure::Data(error.to_string()))?,
        );
        let scene = setting.scene.as_deref().or(rules.default_scene()).unwrap_or_default();
        let blank = Summary::blank(&rules, scene, fingerprint, self.time);
        setting.world(&rules, 0, None)?;

        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build();
        let pool = pool.map_err(|error| Failure::Data(format!("cannot start threads: {error}")))?;
        let progress = ProgressBar::new(self.seeds.end() - self.seeds.start() + 1);
        let runs = self.seeds.clone().into_par_iter().progress_with(progress.clone()).map(|seed| {
            observe::run(setting.world(&rules, seed, None)?.0, seed, self.time, blank.clone())
        });
        let summary = pool.install(|| {
            runs.try_reduce(|| blank.clone(), |a, b| a.merged(b).map_err(Failure::Data))
        });
        progress.finish_and_clear();
        summary
    }
}

fn merge(paths: &[PathBuf]) -> Result<Summary> {
    let read = |path: &Path| -> Result<Summary> {
        let bytes = std::fs::read(path).map_err(|cause| Failure::file(path, cause))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        serde_json::from_str(&text).map_err(|cause| {
            Failure::file(path, format!("not a result of `cif sim --json`: {cause}"))
        })
    };
    paths[1..].iter().try_fold(read(&paths[0])?, |sum, path| {
        sum.merged(read(path)?).map_err(|cause| Failure::file(path, cause))
    })
}
