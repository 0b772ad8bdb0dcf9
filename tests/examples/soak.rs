//! Plays 1,000 characters for 24 hours of talk: see `docs/testing.md`.

use std::alloc::System;

use cif_tests::soak::{Campaign, shipped_rules};

#[global_allocator]
static HEAP: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

const TOWNS: usize = 50;

fn main() {
    let rules = shipped_rules();
    let mut campaign = Campaign::new(&rules[0], TOWNS, 20);
    println!("hour  exchanges  births  heap kB  save kB");
    for hour in 1..=24 {
        for _ in 0..12 {
            campaign.visit(TOWNS);
            (0..5).for_each(|_| campaign.minute(3));
        }
        let heap = HEAP.allocated() / 1000;
        let save = campaign.resume_under(&rules[hour % 2]) / 1000;
        println!("{hour:4} {:10} {:7} {heap:8} {save:8}", campaign.exchanges, campaign.births);
    }
}
