//! Large worlds of the shipped pack: see `docs/testing.md`.

use std::alloc::System;
use std::time::{Duration, Instant};

use cif_engine::World;
use cif_tests::soak::{Campaign, shipped_rules};

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [job, live]
            if job == "soak"
                && let Ok(live) = live.parse() =>
        {
            soak(live)
        }
        [job] if job == "speed" => speed(),
        _ => eprintln!("usage: campaign soak LIVE_TOWNS, or campaign speed"),
    }
}

/// 1,000 characters for 24 hours of talk.
fn soak(live: usize) {
    let rules = shipped_rules();
    let mut campaign = Campaign::new(&rules[0], 50, 20);
    println!("hour  exchanges  births  heap kB  save kB");
    for hour in 1..=24 {
        for _ in 0..12 {
            campaign.visit(live);
            (0..5).for_each(|_| campaign.minute(3));
        }
        let heap = HEAP.allocated() / 1000;
        let save = campaign.resume_under(&rules[hour % 2]) / 1000;
        println!("{hour:4} {:10} {:7} {heap:8} {save:8}", campaign.exchanges, campaign.births);
    }
}

/// The best of several runs.
fn time<T>(mut run: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        let _result = std::hint::black_box(run());
        start.elapsed()
    };
    (0..15).map(once).min().unwrap()
}

/// Times saving, loading and reloading, after two minutes of talk.
fn speed() {
    let [rules, _] = shipped_rules();
    for towns in [50, 500] {
        let mut campaign = Campaign::new(&rules, towns, 20);
        for _ in 0..12 {
            cif_tests::scenario::talk(&mut campaign.world, 10);
        }
        let (world, characters) = (&mut campaign.world, campaign.births);
        let bytes = world.save();
        println!(
            "{characters} characters, {} kB: save {:.1?}, load {:.1?}, reload {:.1?}",
            bytes.len() / 1000,
            time(|| world.save()),
            time(|| World::load(rules.clone(), &bytes).unwrap()),
            time(|| world.reload(rules.clone())),
        );
    }
}
