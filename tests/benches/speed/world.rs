//! Whole worlds of the shipped pack, in scenes of 25, whose people travel, die and are replaced.

use std::sync::Arc;
use std::time::Duration;

use cif_engine::{CharacterId, PlaceId, Rules, TICK_MS, Who, World};
use cif_tests::soak::{Campaign, shipped_rules};

use crate::{HEAP, median, time};

const CAST: usize = 25;
const TICK: Duration = Duration::from_millis(TICK_MS as u64);
const MONTH: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub fn run() {
    let [rules, _] = shipped_rules();
    println!("\n| After five minutes | 1,000 characters | 10,000 | Ratio |\n|---|---|---|---|");
    let [small, large] = [1_000, 10_000].map(|characters| measure(&rules, characters));
    for ((name, unit, small), (_, _, large)) in small.into_iter().zip(large) {
        println!(
            "| {name} | {small:.2} {unit} | {large:.2} {unit} | {:.1} |",
            large / small.max(f64::MIN_POSITIVE)
        );
    }

    let before = HEAP.allocated();
    let mut campaign = Campaign::new(&rules, 4, CAST);
    let [full, later] = [120, 1080].map(|minutes| {
        (0..minutes).for_each(|_| campaign.minute(1));
        (HEAP.allocated() - before) as f64 / (4 * CAST * 1000) as f64
    });
    println!(
        "\nMemory for each of 100 characters: {full:.1} kB after 2 hours, {later:.1} kB after 20 ({:.2}x).",
        later / full
    );
}

fn measure(rules: &Arc<Rules>, characters: usize) -> Vec<(&'static str, &'static str, f64)> {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
    let before = HEAP.allocated();
    let mut campaign = Campaign::new(rules, characters / CAST, CAST);
    let minutes = time(|| (0..5).for_each(|_| campaign.minute(characters / 100)));
    let memory = (HEAP.allocated() - before) as f64;

    let world = &mut campaign.world;
    let mut ticks: Vec<_> =
        (0..1200).map(|_| time(|| world.advance(TICK).map(|()| world.events().count()))).collect();
    ticks.sort_unstable();
    let (middle, slow) = (ticks[ticks.len() / 2], ticks[ticks.len() * 99 / 100]);
    let save = world.save();
    let mut figures = vec![
        ("A live minute", "ms", milliseconds(minutes) / 5.0),
        ("Memory", "MB", memory / 1e6),
        ("Memory for each character", "kB", memory / 1e3 / characters as f64),
        ("A tick: median", "ms", milliseconds(middle)),
        ("A tick: 99th percentile", "ms", milliseconds(slow)),
        ("A save", "MB", save.len() as f64 / 1e6),
        ("Saving", "ms", milliseconds(median(|| world.save()))),
        ("Loading", "ms", milliseconds(median(|| World::load(rules.clone(), &save).unwrap()))),
        ("Reloading the packs", "ms", milliseconds(median(|| world.reload(rules.clone())))),
    ];
    figures.extend(calls(world));
    campaign.visit(0);
    let world = &mut campaign.world;
    figures.push((
        "Skipping a dormant month",
        "ms",
        milliseconds(time(|| world.advance(MONTH).and(world.advance_calendar(MONTH)))),
    ));
    figures
}

/// The mean of each call over 500 characters, with the events that follow from it.
fn calls(world: &mut World) -> [(&'static str, &'static str, f64); 4] {
    type Call = fn(&mut World, CharacterId, PlaceId);
    let calls: [(_, Call); 4] = [
        ("A decision", |world, who, _| _ = world.inclination(who, 0).unwrap()),
        ("Wording a phrase", |world, who, _| _ = world.evaluate("mood", Some(who), None).unwrap()),
        ("An appraisal", |world, who, _| world.report("rejoiced", &[who.into()]).unwrap()),
        ("A raid, with its rumors", |world, who, place| {
            world.report("raid", &[who.into(), place.into()]).unwrap();
        }),
    ];
    let home = |who: Who| (who.id, world.whereabouts(who.id).unwrap().unwrap().id);
    let people: Vec<_> = world.characters().take(500).map(home).collect();
    calls.map(|(name, call)| {
        let each = |&(who, place): &_| {
            call(world, who, place);
            world.events().count()
        };
        let all = time(|| people.iter().map(each).sum::<usize>());
        (name, "µs", all.as_secs_f64() * 1e6 / people.len() as f64)
    })
}
