//! Nothing that lint calls impossible happens in the reference evaluator.

use cif_dsl::{Diagnostic, Sources, check_all};
use cif_engine::World;
use cif_tests::generate::Generator;
use cif_tests::reference::{Plain, Reference};

/// Tests that often contradict or cover each other, and meet at the ends of their ranges.
const NEAR_THE_EDGE: [&str; 12] = [
    "me.kind >= 1",
    "me.kind > 0.5",
    "me.kind <= 0.5",
    "friendly(me, you) > 0",
    "friendly(me, you) < 0",
    "friendly(me, you) == 0",
    "friendly(me, you) < owes(me, you)",
    "owes(me, you) <= 0",
    "me.angry",
    "not you.angry",
    "me.rank is royal",
    "me.rank is not well_born",
];
const INFLUENCES: usize = 4;

/// Influences, conditions called `test0` and so on, and an interaction for each influence.
fn source(generator: &mut Generator, seed: usize) -> String {
    let mut source = generator.source(INFLUENCES);
    for index in 0..30 {
        let edge = |step: usize| NEAR_THE_EDGE[(seed * step + index * (step + seed) / 3) % 12];
        let [a, b, c, d] = [edge(1), edge(5), edge(7), &generator.condition(1)];
        let condition = match index % 5 {
            0 => generator.condition(3),
            1 => format!("{a} and {b} and {c}"),
            2 => format!("{a} or not ({b}) or {c}"),
            3 => format!("({a} or {b}) and not ({c} or {d})"),
            _ => format!("({d} or {a}) and not ({d}) and ({b} or {c})"),
        };
        source += &format!("condition test{index} = {condition}\n");
    }
    for index in 0..INFLUENCES {
        let score = format!("clamp(rule{index}, -{index}, 1) when test{index}");
        source += &format!("influence score{index} = {score}\n");
        source += &format!(
            "interaction try{index} {{\nreceiver {{ score{index} }}\nthresholds -1..0.5\n}}\n"
        );
    }
    source
}

/// Conditions that must never hold, if lint is right.
fn impossibilities(finding: &Diagnostic) -> Vec<String> {
    let place = finding.place.as_ref().unwrap();
    let text = &place.file.text()[place.extent.range()];
    // What names a role of a quantifier around it cannot be asked by itself.
    let stands_alone = !["x2", "x3"].iter().any(|role| text.contains(role));
    match finding.code {
        "never-true" if stands_alone && finding.message.contains("condition") => vec![text.into()],
        "always-true" if stands_alone => vec![format!("not ({text})")],
        "unreachable-outcome" => {
            let score = finding.message.split('`').nth(1).unwrap().replace("try", "score");
            let tests = [
                ("positive", "S > 0.5"),
                ("neutral", "S >= -1 and S <= 0.5"),
                ("negative", "S < -1"),
            ];
            let ruled_out = tests.iter().filter(|(outcome, _)| finding.message.contains(outcome));
            ruled_out.map(|(_, test)| test.replace('S', &score)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn what_lint_calls_impossible_never_happens() {
    let mut tried = 0;
    for seed in 0..40 {
        let mut generator = Generator::new(seed as u64);
        let mut source = source(&mut generator, seed);
        let findings = check_all([Sources::single("a", &[], &source)]).lint().diagnostics;
        let claims: Vec<_> = findings.iter().flat_map(impossibilities).collect();
        for (index, claim) in claims.iter().enumerate() {
            source += &format!("condition claim{index} = {claim}\n");
        }
        let checked = check_all([Sources::single("a", &[], &source)]);
        let pack = checked.units[0].pack.clone();
        let mut world = World::new(checked.into_rules().unwrap(), seed as u64);
        let place = generator.populate(&mut world, 4);
        for kind in [1.0, 0.5, -1.0] {
            generator.disturb(&mut world);
            let cast = world.cast(place).unwrap().to_vec();
            world.set("kind", cast[0], kind).unwrap();
            let reference = Reference { pack: &pack, world: &world };
            for (&me, &you) in cast.iter().flat_map(|me| cast.iter().map(move |you| (me, you))) {
                for (index, claim) in claims.iter().enumerate() {
                    let value = reference.evaluate(&format!("claim{index}"), me, you);
                    assert_eq!(value, Plain::Bool(false), "seed {seed}: {claim}");
                }
            }
        }
        tried += claims.len();
    }
    println!("{tried} claims");
    assert!(tried > 300);
}
