//! The report of `cif sim` in a terminal.

use std::io::{self, Write};

use cif_dsl::printable;

use super::Summary;
use super::findings::{Table, tables};

const MOST_LISTED: usize = 8;
/// A longer name pushes its own row to the right, and no other.
const WIDEST_NAME: usize = 80;

pub fn write(out: &mut dyn Write, versions: &[Summary]) -> io::Result<()> {
    let letter = |index: usize| if versions.len() > 1 { ["A: ", "B: "][index] } else { "" };
    for (index, summary) in versions.iter().enumerate() {
        writeln!(out, "{}{}", letter(index), printable(&summary.title()))?;
    }
    for table in tables(versions) {
        write_table(out, &table, versions.len())?;
    }
    for (index, summary) in versions.iter().enumerate() {
        for (title, all, unused) in summary.unused() {
            writeln!(out, "\n{}{title}: {} of {}", letter(index), unused.len(), all.len())?;
            for name in unused.iter().take(MOST_LISTED) {
                writeln!(out, "  {}", printable(name))?;
            }
            if unused.len() > MOST_LISTED {
                writeln!(out, "  ... --html and --json list them all")?;
            }
        }
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, table: &Table, versions: usize) -> io::Result<()> {
    let names = table.rows.iter().map(|row| row.name.chars().count() + 2);
    let width = names.fold(table.title.len(), usize::max).min(WIDEST_NAME);
    writeln!(out)?;
    let mut line = |name: &str, cells: &[Vec<String>]| {
        let sides = cells.iter().map(|cells| {
            let cell = |(at, column): (usize, &&str)| {
                format!(
                    "{:>1$}",
                    cells.get(at).map_or("-", String::as_str),
                    column.len().max(7) + 2
                )
            };
            table.columns.iter().enumerate().map(cell).collect::<String>()
        });
        writeln!(out, "{:<width$}{}", printable(name), sides.collect::<Vec<_>>().join("  |"))
    };

    line(
        table.title,
        &vec![table.columns.iter().map(|column| column.to_string()).collect(); versions],
    )?;
    table.rows.iter().try_for_each(|row| line(&format!("  {}", row.name), &row.cells))
}
