//! The soak of `examples/soak.rs`, small and with short lives.

use cif_tests::soak::{Campaign, shipped_rules};

#[test]
fn a_campaign_stays_sound_and_its_save_levels_off() {
    let rules = shipped_rules();
    let mut campaign = Campaign::new(&rules[0], 2, 5);
    let round = |number: usize| {
        (0..5).for_each(|_| campaign.minute(2));
        campaign.resume_under(&rules[number % 2])
    };
    let sizes: Vec<_> = (0..12).map(round).collect();
    let [middle, late] = [&sizes[4..8], &sizes[8..]].map(|sizes| sizes.iter().sum::<usize>());
    assert!(late < middle + middle / 10, "{sizes:?}");
    assert!(campaign.exchanges > 500 && campaign.births > 100);
}
