//! The page's pictures, as inline SVG.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use maud::{Markup, html};

use super::findings::ratio;
use super::summary::{Counts, Spread, Summary};
use crate::transcript::clock;

/// Beyond this many, the thinnest lines of a graph are left out.
const MOST_EDGES: usize = 80;
const RADIUS: f64 = 130.0;

pub fn feeling(name: &str, versions: &[Summary]) -> Markup {
    const LEFT: f64 = 44.0;
    const WIDTH: f64 = 340.0;
    const HEIGHT: f64 = 170.0;
    let series =
        || versions.iter().map(|summary| summary.feelings.get(name).map_or(&[][..], Vec::as_slice));
    let values = || series().flatten().flat_map(|spread| [spread.mean(), spread.mean_size()]);
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.01, f64::max));
    let y = |value: f64| 10.0 + HEIGHT * (high - value) / (high - low);
    let points = |samples: &[Spread], of: fn(Spread) -> f64| -> String {
        let x = |at: usize| LEFT + WIDTH * ratio(at as i64, samples.len() as i64 - 1);
        samples
            .iter()
            .enumerate()
            .map(|(at, &spread)| format!("{:.1},{:.1} ", x(at), y(of(spread))))
            .collect()
    };
    html! {
        svg viewBox="0 0 400 210" role="img" {
            @for level in [high, (low + high) / 2.0, low] {
                line.grid x1=(LEFT) x2=(LEFT + WIDTH) y1=(y(level)) y2=(y(level)) {}
                text x=(LEFT - 6.0) y=(y(level) + 4.0) text-anchor="end" { (format!("{level:.2}")) }
            }
            text x=(LEFT) y="200" { (clock(0)) }
            text x=(LEFT + WIDTH) y="200" text-anchor="end" { (clock(versions[0].setup.time_ms as i64)) }
            @for (version, samples) in series().enumerate() {
                polyline class={ "v" (version) } points=(points(samples, Spread::mean)) {}
                polyline class={ "dashed v" (version) } points=(points(samples, Spread::mean_size)) {}
            }
        }
    }
}

/// One feeling or relation. Between two people, the line is the mean of both directions.
pub fn ties(summary: &Summary, fact: &str) -> Markup {
    let mut sums: BTreeMap<(&str, &str), i64> = BTreeMap::new();
    for (a, row) in &summary.ties {
        for (b, facts) in row {
            let sum = sums.entry((a.min(b), a.max(b))).or_default();
            *sum = sum.saturating_add(facts.get(fact).copied().unwrap_or(0));
        }
    }
    let unit = if summary.feelings.contains_key(fact) { cif_engine::Number::ONE.raw() } else { 1 };
    graph(
        summary,
        sums.into_iter()
            .map(|(ends, sum)| (ends, ratio(sum, 2 * unit * summary.seeds.len() as i64)))
            .collect(),
    )
}

pub fn flows(summary: &Summary, flows: &BTreeMap<String, Counts>) -> Markup {
    let edges = flows.iter().flat_map(|(from, row)| {
        row.iter().map(move |(to, &count)| {
            ((from.as_str(), to.as_str()), ratio(count, summary.seeds.len() as i64))
        })
    });
    let mut edges: Vec<_> = edges.collect();
    edges.sort_by(|a, b| b.1.total_cmp(&a.1));
    edges.truncate(MOST_EDGES);
    graph(summary, edges)
}

/// The ends on a circle, with a curve for each edge.
fn graph(summary: &Summary, mut edges: Vec<((&str, &str), f64)>) -> Markup {
    let ends: BTreeSet<&str> = edges.iter().flat_map(|((a, b), _)| [*a, *b]).collect();
    let angles: BTreeMap<&str, f64> = ends
        .iter()
        .enumerate()
        .map(|(at, &id)| (id, TAU * ratio(at as i64, ends.len() as i64)))
        .collect();
    let at = |id: &str, radius: f64| {
        ((radius * angles[id].sin()).round(), (-radius * angles[id].cos()).round())
    };
    let name = |id: &str| summary.names.get(id).map_or(id, String::as_str).to_owned();
    edges.retain(|(_, weight)| *weight != 0.0);
    edges.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    edges.truncate(MOST_EDGES);
    let strongest = edges.first().map_or(1.0, |(_, weight)| weight.abs());
    html! {
        svg viewBox="-215 -215 430 430" role="img" {
            @for &((a, b), weight) in edges.iter().rev() {
                @let ((x1, y1), (x2, y2), strength) = (at(a, RADIUS), at(b, RADIUS), weight.abs() / strongest);
                path.edge.negative[weight < 0.0]
                    d=(format!("M{x1} {y1} Q{} {} {x2} {y2}", (x1 + x2) / 4.0, (y1 + y2) / 4.0))
                    stroke-width=(format!("{:.2}", 0.3 + 4.7 * strength))
                    opacity=(format!("{:.2}", 0.12 + 0.75 * strength))
                { title { (name(a)) ", " (name(b)) ": " (format!("{weight:.2}")) } }
            }
            @for &id in &ends {
                @let ((x, y), degrees) = (at(id, RADIUS), angles[id].to_degrees());
                // Labels point outward, so that neighbours never overlap, and stay upright.
                @let (anchor, offset, turn) = if x < 0.0 { ("end", -8, 90.0) } else { ("start", 8, -90.0) };
                circle cx=(x) cy=(y) r="3.5" {}
                text x=(offset) y="4" text-anchor=(anchor)
                    transform=(format!("translate({x} {y}) rotate({:.0})", degrees + turn))
                { (name(id)) }
            }
        }
    }
}
