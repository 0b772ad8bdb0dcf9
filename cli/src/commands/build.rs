//! `cif build`

use std::path::PathBuf;

use cif_engine::Pack;

use crate::failure::Result;
use crate::output::{remark, write_file};
use crate::packs::Packs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    packs: Packs,
    /// The file to write [default: the last pack's name, with .cifpack]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write only the named packs, to ship a mod that the game stacks on its own base
    #[arg(long)]
    without_dependencies: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let mut checked = self.packs.check()?.checked;
        checked.units.retain(|unit| unit.is_named || !self.without_dependencies);
        let packs = checked.into_packs()?;
        let names: Vec<_> = packs.iter().map(|pack| pack.name.as_str()).collect();
        let stem = names.last().unwrap_or(&"pack").replace(['/', '\\', ':'], "_");
        let output = self.output.unwrap_or_else(|| format!("{stem}.cifpack").into());
        write_file(&output, &Pack::encode(&packs))?;
        remark(format_args!("wrote {} to {}", names.join(", "), output.display()));
        Ok(())
    }
}
