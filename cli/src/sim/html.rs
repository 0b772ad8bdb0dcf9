//! The report of `cif sim` as one page that needs nothing else. `maud` escapes all that goes in.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{Table, tables};
use super::observe::MOST_IN_GRAPH;
use super::{Summary, charts};

pub fn page(versions: &[Summary]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "cif sim: " (versions[0].setup.scene) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "How the rules play out" }
                @for (index, summary) in versions.iter().enumerate() {
                    p.version { span class={ "swatch v" (index) } {} (summary.title()) }
                }
                div.flow.compared[versions.len() > 1] {
                    @for table in tables(versions) { (self::table(&table, versions.len())) }
                }
                h2 { "Feelings over time" }
                p.note { "Over the pairs in one place: the mean, and (dashed) the mean size." }
                div.tiles {
                    @for feeling in versions[0].feelings.keys() {
                        figure { figcaption { (feeling) } (charts::feeling(feeling, versions)) }
                    }
                }
                @for (index, summary) in versions.iter().enumerate() {
                    @if versions.len() > 1 { h1 { span class={ "swatch v" (index) } {} (summary.setup.packs.join(" + ")) } }
                    (details(summary))
                }
            }
        }
    };
    page.into_string()
}

fn table(table: &Table, versions: usize) -> Markup {
    let largest = table
        .rows
        .iter()
        .flat_map(|row| &row.shares)
        .fold(0.0, |largest: f64, &share| largest.max(share));
    html! {
        section {
            h2 { (table.title) }
            table {
                tr {
                    th {}
                    @for version in 0..versions { @for column in &table.columns { th class={ "v" (version) } { (column) } } }
                }
                @for row in &table.rows {
                    tr {
                        td { (row.name) }
                        @for cells in &row.cells {
                            @for at in 0..table.columns.len() { td { (cells.get(at).map_or("-", String::as_str)) } }
                        }
                        @if largest > 0.0 {
                            td.bars {
                                @for (version, share) in row.shares.iter().enumerate() {
                                    div class={ "bar v" (version) } style={ "width:" (format!("{:.1}", 100.0 * share / largest)) "%" } {}
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn details(summary: &Summary) -> Markup {
    html! {
        h2 { "Who feels what for whom" }
        p.note { "Among the first " (MOST_IN_GRAPH) " characters, at the end of a run. Thicker is stronger or more often; red is negative." }
        div.tiles {
            @for fact in summary.feelings.keys().chain(summary.relations.keys()) {
                figure { figcaption { (fact) } (charts::ties(summary, fact)) }
            }
        }
        h2 { "How rumors travel" }
        p.note { "Thicker is more rumors that were news to where they went." }
        div.tiles {
            @for (title, flows) in [("from place to place", &summary.journeys), ("from mouth to ear", &summary.tellings)] {
                @if !flows.is_empty() { figure { figcaption { (title) } (charts::flows(summary, flows)) } }
            }
        }
        h2 { "Sample conversations" }
        div.flow { @for conversation in &summary.conversations { pre { (conversation) } } }
        h2 { "What never came up" }
        @for (title, all, unused) in summary.unused() {
            details {
                summary { (title) ": " (unused.len()) " of " (all.len()) }
                ul { @for name in unused { li { (name) } } }
            }
        }
    }
}
