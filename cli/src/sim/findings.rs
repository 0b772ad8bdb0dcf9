//! What a summary comes to, as tables that the terminal and the page both show.

use std::collections::BTreeSet;

use super::observe::{EARLY_MS, LINES_REMEMBERED};
use super::summary::{Counts, Spread, Summary};
use crate::transcript::clock;

pub struct Table {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    /// For each version compared, a cell for each column. Empty where a version lacks the row.
    pub cells: Vec<Vec<String>>,
    /// For each version, where the row is a share of the table's total.
    pub shares: Vec<f64>,
}

pub fn ratio(part: i64, whole: i64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

fn percent(part: i64, whole: i64) -> String {
    format!("{:.1}%", 100.0 * ratio(part, whole))
}

pub fn total(counts: &Counts) -> i64 {
    counts.values().fold(0, |sum, count| sum.saturating_add(*count))
}

fn count(counts: &Counts, name: &str) -> i64 {
    counts.get(name).copied().unwrap_or(0)
}

impl Spread {
    pub fn mean(self) -> f64 {
        ratio(self.sum, self.pairs) / cif_engine::Number::ONE.raw() as f64
    }

    pub fn mean_size(self) -> f64 {
        Self { sum: self.sum_of_sizes, ..self }.mean()
    }
}

impl Summary {
    pub fn title(&self) -> String {
        let setup = &self.setup;
        let (packs, time) = (setup.packs.join(" + "), clock(setup.time_ms as i64));
        format!(
            "{packs}, scene {}: {} seeds of {time}, {} exchanges",
            setup.scene,
            self.seeds.len(),
            total(&self.interactions)
        )
    }

    /// What never came up, under a title that says what that means.
    pub fn unused(&self) -> [(&'static str, &Counts, Vec<&str>); 3] {
        let lists = [
            ("Interactions that never happened", &self.interactions),
            ("Clauses that never counted in a choice or a response", &self.clauses),
            ("Lines that were never said", &self.lines),
        ];
        lists.map(|(title, counts)| {
            (title, counts, counts.iter().filter(|it| *it.1 == 0).map(|it| it.0.as_str()).collect())
        })
    }

    fn each_run(&self, counts: &Counts, name: &str) -> String {
        format!("{:.1}", ratio(count(counts, name), self.seeds.len() as i64))
    }
}

pub fn tables(versions: &[Summary]) -> Vec<Table> {
    let mut tables = vec![
        mix("Interactions", versions, |summary| &summary.interactions),
        mix("Intents", versions, |summary| &summary.intents),
        mix("Outcomes", versions, |summary| &summary.outcomes),
        mix("Emotions", versions, |summary| &summary.emotions),
        table(
            "Feelings",
            &["start", "halfway", "end", "size", "at a limit"],
            versions,
            |it| &it.feelings,
            |_, samples| {
                let at = |index: usize| samples.get(index).copied().unwrap_or_default();
                let (middle, last) = (at(samples.len() / 2), at(samples.len().saturating_sub(1)));
                let means = [at(0).mean(), middle.mean(), last.mean(), last.mean_size()]
                    .map(|mean| format!("{mean:.2}"));
                means.into_iter().chain([percent(last.at_a_limit, last.pairs)]).collect()
            },
        ),
        table(
            "Relations, in one run",
            &["formed", "broken", "at the end"],
            versions,
            |it| &it.relations,
            |summary, counts| {
                ["formed", "broken", "standing"].map(|name| summary.each_run(counts, name)).into()
            },
        ),
        table(
            "Rumors",
            &["in one run", "hearers each", "places each", "doubted", "lies", "exposed"],
            versions,
            |it| &it.rumors,
            |summary, counts| {
                let of = |name| count(counts, name);
                let each = |name| format!("{:.1}", ratio(of(name), of("started")));
                let shares = [("doubters", "hearers"), ("lies", "started"), ("exposed", "started")]
                    .map(|(part, whole)| percent(of(part), of(whole)));
                [summary.each_run(counts, "started"), each("hearers"), each("places")]
                    .into_iter()
                    .chain(shares)
                    .collect()
            },
        ),
        repetition(versions),
    ];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn table<T>(
    title: &'static str,
    columns: &[&'static str],
    versions: &[Summary],
    part: fn(&Summary) -> &std::collections::BTreeMap<String, T>,
    cells: impl Fn(&Summary, &T) -> Vec<String>,
) -> Table {
    let names: BTreeSet<&String> =
        versions.iter().flat_map(|summary| part(summary).keys()).collect();
    let row = |name: &String| Row {
        name: name.clone(),
        cells: versions
            .iter()
            .map(|summary| part(summary).get(name).map(|it| cells(summary, it)).unwrap_or_default())
            .collect(),
        shares: Vec::new(),
    };
    Table { title, columns: columns.into(), rows: names.into_iter().map(row).collect() }
}

fn mix(title: &'static str, versions: &[Summary], part: fn(&Summary) -> &Counts) -> Table {
    let cells = |summary: &Summary, count: &i64| {
        vec![count.to_string(), percent(*count, total(part(summary)))]
    };
    let mut table = table(title, &["count", "share"], versions, part, cells);
    for row in &mut table.rows {
        row.shares = versions
            .iter()
            .map(part)
            .map(|counts| ratio(count(counts, &row.name), total(counts)))
            .collect();
    }
    table.rows.sort_by(|a, b| b.shares[0].total_cmp(&a.shares[0]));
    table
}

fn repetition(versions: &[Summary]) -> Table {
    let row = |name: String, [lines, repeats]: [&str; 2]| {
        let counts = versions
            .iter()
            .map(|summary| [lines, repeats].map(|name| count(&summary.repetition, name)));
        Row {
            name,
            cells: counts
                .map(|[lines, repeats]| vec![lines.to_string(), percent(repeats, lines)])
                .collect(),
            shares: Vec::new(),
        }
    };
    let rows = vec![
        row(
            format!("one of the {LINES_REMEMBERED} before, in the first {}", clock(EARLY_MS)),
            ["early_lines", "early_repeats"],
        ),
        row(format!("one of the {LINES_REMEMBERED} before, in all"), ["lines", "repeats"]),
    ];
    Table { title: "Lines that repeat", columns: vec!["lines", "repeats"], rows }
}
