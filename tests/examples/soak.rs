//! Plays 1,000 characters in 50 towns for 24 hours of talk: `soak [LIVE TOWNS]`.

use std::alloc::System;

use cif_tests::soak::{Campaign, shipped_rules};

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

const TOWNS: usize = 50;

fn main() {
    let live = std::env::args().nth(1).map_or(TOWNS, |it| it.parse().expect("a number of towns"));
    let rules = shipped_rules();
    let mut campaign = Campaign::new(&rules[0], TOWNS, 20);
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
