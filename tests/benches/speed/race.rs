//! The evaluator beside the same rules hard-coded: whole passes, and whole decisions.

use std::time::Duration;

use cif_engine::{CharacterId, Input, Newcomer, Of, Scores, World};
use cif_tests::scenario::rules_of;

use crate::baseline::Baseline;
use crate::library::{Library, Shape};
use crate::median;

pub fn run() {
    println!(
        "\n| Rules | Cast | Pass | Against hard-coded | Decision | Against hard-coded |\n|---|---|---|---|---|---|"
    );
    for shape in [Shape::Flags, Shape::Amounts, Shape::Fractions] {
        let library = Library::new(shape, 1);
        let (rules, baseline) = (rules_of(&library.source()), Baseline::build(&library, shape));
        for size in [18, 64, 256] {
            let (state, mut world) = (library.state(size), World::new(rules.clone(), 0));
            let place = world.add_place("here", "here").unwrap();
            let keys = (0..size).map(|number| number.to_string());
            let cast: Vec<_> = keys
                .map(|key| world.spawn(&Newcomer::new(&key, &key).at(place)).unwrap())
                .collect();
            for (&(fact, a, b), &value) in &state {
                let of = if fact.0.is_pair() {
                    Of::Pair(cast[a], cast[b])
                } else {
                    Of::Character(cast[a])
                };
                world
                    .set(
                        &fact.to_string(),
                        of,
                        if fact.0.is_number() { Input::from(value) } else { Input::Bool(true) },
                    )
                    .unwrap();
            }

            let (theirs, mut scores) = (baseline.run(size, &state), Scores::default());
            let pass = median(|| world.score_pairs(place, &mut scores));
            let sums = [scores.total(), round(&mut world, &cast, 0)];
            assert_eq!(sums, theirs.sums, "the two sides disagree on the scores");
            let mut rounds = 1..;
            let decision =
                median(|| round(&mut world, &cast, rounds.next().unwrap())) / size as u32;
            let ratio = |theirs: f64, ours: Duration| theirs / ours.as_nanos() as f64;
            let (of_pass, of_decision) =
                (ratio(theirs.pass, pass), ratio(theirs.decision, decision));
            println!(
                "| {shape:?} | {size} | {pass:.1?} | {of_pass:.1}x | {decision:.1?} | {of_decision:.1}x |"
            );
        }
    }
}

/// As the baseline's: everyone decides once, and after each decision one value is written.
fn round(world: &mut World, cast: &[CharacterId], number: usize) -> f64 {
    let decide = |me: usize| {
        let best = world.inclination(cast[me], number as u64).unwrap().unwrap().score;
        world
            .set("level0", (cast[(me + 1) % cast.len()], cast[me]), ((me + number) % 101) as i32)
            .unwrap();
        best.to_f64()
    };
    (0..cast.len()).map(decide).sum()
}
