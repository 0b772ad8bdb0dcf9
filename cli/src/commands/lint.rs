//! `cif lint`

use std::time::Duration;

use cif_dsl::{Diagnostic, Severity};

use crate::failure::{Failure, Result};
use crate::output::{draw, has_colour, json_line, print, remark};
use crate::packs::Packs;
use crate::watch::Watcher;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    packs: Packs,
    /// Check again on every save, in the dependencies too
    #[arg(long)]
    watch: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print one finding a line, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result {
        if !self.watch {
            return self.report(&self.packs.check()?.checked.lint().diagnostics);
        }
        let mut watcher = Watcher::new(self.packs.clone())?;
        let mut loaded = Ok(watcher.check()?);
        loop {
            match loaded.and_then(|loaded| self.report(&loaded.checked.lint().diagnostics)) {
                Err(Failure::ClosedPipe) => return Ok(()),
                Err(failure) => _ = failure.report(),
                Ok(()) => {}
            }
            remark("watching for changes; stop with Ctrl+C");
            while !watcher.wait(Duration::MAX) {}
            loaded = watcher.check();
        }
    }

    fn report(&self, findings: &[Diagnostic]) -> Result {
        let printed = print(|out| match self.json {
            true => {
                Ok(findings.iter().try_for_each(|finding| json_line(out, &finding.to_json()))?)
            }
            false => Ok(draw(out, findings, has_colour(&std::io::stdout()))?),
        });
        let count =
            |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        remark(format_args!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
        if !self.watch && (errors > 0 || self.deny_warnings && warnings > 0) {
            Err(Failure::Reported)
        } else {
            printed
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
