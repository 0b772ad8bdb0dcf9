//! Times saving, loading and reloading the shipped pack's worlds, after two minutes of talk.

use std::time::{Duration, Instant};

use cif_engine::World;
use cif_tests::soak::{Campaign, shipped_rules};

/// The best of several runs.
fn time<T>(mut run: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        let _result = std::hint::black_box(run());
        start.elapsed()
    };
    (0..15).map(once).min().unwrap()
}

fn main() {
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
