//! The evaluator against the reference, on generated rules and worlds.

use cif_engine::{Scores, World};
use cif_tests::generate::Generator;
use cif_tests::reference::{Plain, Reference};
use cif_tests::scenario::{link, packs_of, rules_of};

const INFLUENCES: usize = 8;

/// Holds a pass over every pair, single values and a decision's lanes to the reference.
fn agree(seed: u64, is_direct: bool, present: usize, rounds: usize, stride: usize) {
    let mut generator = Generator::new(seed);
    generator.is_direct = is_direct;
    let decided = seed as usize % INFLUENCES;
    let source = generator.source(INFLUENCES)
        + &format!("extend interaction chat {{ initiator {{ rule{decided} }} }}");
    let packs = packs_of(&[cif_dsl::Sources::single("generated", &[], &source)]);
    let (mut world, mut scores) = (World::new(link(&packs), seed), Scores::default());
    world.set_work_limit(u64::MAX);
    let here = generator.populate(&mut world, present);
    for round in 0..rounds {
        generator.disturb(&mut world);
        world.score_pairs(here, &mut scores).unwrap();
        let cast = world.cast(here).unwrap().to_vec();
        assert_eq!([scores.get(0, 0, cast.len()), scores.get(0, cast.len(), 0)], [None; 2]);
        let everyone: Vec<_> = world.characters().collect();
        let pairs = everyone.iter().flat_map(|me| everyone.iter().map(move |you| (me, you)));
        for (me, you) in pairs.skip(round).step_by(stride) {
            for index in 0..INFLUENCES {
                let name = format!("rule{index}");
                let expected =
                    Reference { pack: &packs[0], world: &world }.evaluate(&name, me.id, you.id);
                let seats = [me, you].map(|who| cast.iter().position(|&id| id == who.id));
                let in_pass =
                    seats[0].zip(seats[1]).map(|(me, you)| scores.get(index, me, you).unwrap());
                for found in
                    in_pass.into_iter().chain([world.influence(&name, me.id, you.id).unwrap()])
                {
                    assert_eq!(
                        Plain::Number(found.raw().into()),
                        expected,
                        "{name}({me}, {you}), seed {seed}:\n{source}"
                    );
                }
            }
        }
        for &me in cast.iter().step_by(stride.min(11)) {
            let chosen = world.inclination(me, seed).unwrap().map(|offer| offer.score);
            let free: Vec<_> =
                cast.iter().filter(|&&you| you != me && world.exchange_of(you).is_none()).collect();
            let each = free.into_iter().map(|&you| world.offers(me, you).unwrap()[0].score);
            assert_eq!(chosen, each.max(), "seed {seed}:\n{source}");
        }
    }
}

/// More seeds can be tried with `CIF_SEEDS=2000 cargo test --release evaluator`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CIF_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn agrees_with_the_reference_in_small_places() {
    for seed in seeds(24) {
        agree(seed, false, 2 + seed as usize % 9, 3, 5);
    }
}

#[test]
fn agrees_with_the_reference_across_words_and_blocks_of_rows() {
    for seed in seeds(1).map(|seed| seed + 100).step_by(20) {
        agree(seed, false, 67, 1, 397);
    }
}

#[test]
fn agrees_with_the_reference_on_rules_of_stored_facts_in_every_width() {
    for (seed, present) in seeds(16).zip([3, 8, 13, 18, 25, 32, 41, 75].into_iter().cycle()) {
        agree(seed, true, present, 2, 1 + present * present / 40);
    }
}

fn value_of(formula: &str) -> String {
    let mut world = World::new(rules_of(&format!("formula it = {formula}")), 0);
    world.evaluate("it", None, None).unwrap().to_string()
}

#[test]
fn sums_are_exact_and_quotients_round_half_to_even() {
    assert_eq!(value_of("0.1 + 0.2 == 0.3"), "true");
    assert_eq!(value_of("0.0001 / 2"), "0");
    assert_eq!(value_of("0.0003 / 2"), "0.0002");
    assert_eq!(value_of("-0.0003 * 0.5"), "-0.0002");
}

#[test]
fn no_result_is_infinite() {
    assert_eq!(value_of("7 / 0"), "0");
    assert_eq!(value_of("1000000 * -1000000"), "-1000000000");
}
