//! `cif test`

use std::io::{self, Write};

use cif_dsl::testing::{self, Options, Test};
use cif_dsl::{Place, printable};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::output::{json_line, print, remark};
use crate::packs::Packs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    packs: Packs,
    /// Run only the tests whose title or file has this text in it
    #[arg(short, long, value_name = "TEXT")]
    filter: Option<String>,
    /// The first seed of each test
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print one test a line, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let checked = self.packs.check()?.checked;
        let rules = checked.rules_under_test()?;
        let filter = self.filter.as_deref().unwrap_or_default();
        let is_wanted = |test: &&Test| {
            test.title.contains(filter) || test.place.file.shown_path.contains(filter)
        };
        let tests: Vec<_> = checked.tests().filter(is_wanted).collect();
        if tests.is_empty() {
            if self.filter.is_some() {
                return Err(Failure::Usage(format!("no test has `{filter}` in its title or file")));
            }
            remark("there are no `test` blocks to run; a compiled pack holds none");
            return Ok(());
        }
        let (options, mut failed) = (Options { first_seed: self.seed, ..Options::default() }, 0);
        // Every test runs, since the exit status gives the verdict whether or not anyone reads on.
        let mut printed = Ok(());
        for test in &tests {
            let failure = test.run(&rules, options).err();
            failed += usize::from(failure.is_some());
            let write = if self.json { write_json } else { write_text };
            printed = printed.and_then(|()| print(|out| Ok(write(out, test, failure)?)));
        }
        remark(format_args!("{} passed, {failed} failed", tests.len() - failed));
        if failed > 0 { Err(Failure::Reported) } else { printed }
    }
}

fn line(place: &Place) -> usize {
    place.file.position(place.extent.start).0
}

fn write_json(
    out: &mut dyn Write,
    test: &Test,
    failure: Option<testing::Failure>,
) -> io::Result<()> {
    let passed = failure.is_none();
    let failure = failure.map(|testing::Failure { place, seed, message, explanation }| {
        json!({ "line": line(&place), "seed": seed, "message": message, "explanation": explanation })
    });
    let Test { title, place, seeds, .. } = test;
    let file = &place.file.shown_path;
    json_line(
        out,
        &json!({ "test": title, "file": file, "line": line(place), "seeds": seeds, "passed": passed, "failure": failure }),
    )
}

fn write_text(
    out: &mut dyn Write,
    test: &Test,
    failure: Option<testing::Failure>,
) -> io::Result<()> {
    let Some(failure) = failure else { return writeln!(out, "ok      {}", printable(&test.title)) };
    writeln!(out, "FAILED  {}\n", printable(&test.title))?;
    for line in printable(&failure.to_string()).lines() {
        writeln!(out, "{}", format!("    {line}").trim_end())?;
    }
    writeln!(out)
}
