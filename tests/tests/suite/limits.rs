//! Content that would exhaust a game is refused or stopped, with the limit and the rule named.
//! Every case runs on a small stack.

use std::time::Duration;

use cif_dsl::{Sources, check_all};
use cif_engine::limits::{MAX_DECLARED, MAX_PACKS, MAX_ROLLED, MAX_TEXT_BYTES};
use cif_engine::{Error, Newcomer, What, World};
use cif_tests::checking::render;
use cif_tests::scenario::{rules_of, talk, through_a_save};

use crate::sources::on_a_small_stack;

const STATE: &str = "trait kind\nfeeling liking in -10..10\nfact coins: number\nrelation friends\n";
const CHAT: &str = "interaction chat { initiator { costly } }\n";

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

fn inn(size: usize) -> String {
    format!("scene inn {{\n{}}}\n", lines(size, |at| format!("character c{at}")))
}

/// With a small allowance of work, so that the test is quick.
fn world_of(source: &str) -> World {
    let mut world = World::new(rules_of(&format!("{STATE}{source}")), 0);
    world.add_scene("inn").unwrap();
    world.set_work_limit(200_000);
    world
}

/// The limit of the first overrun, and then the rules that it names.
fn overrun(world: &mut World) -> String {
    let found = world.events().find_map(|event| match event.what {
        What::Overrun { limit, rules } => Some((limit, rules)),
        _ => None,
    });
    let (limit, rules) = found.expect("there is an overrun");
    rules.iter().fold(limit, |text, (rule, at)| format!("{text}, {rule} at {at}"))
}

#[test]
fn what_is_too_large_is_refused_with_its_limit() {
    on_a_small_stack(|| {
        let doubling = lines(40, |at| format!("phrase p{} {{ \"{{p{at}}}{{p{at}}}\" }}", at + 1));
        let roles = (0..9).map(|at| format!("x{at} here")).collect::<Vec<_>>().join(", ");
        let long = "x".repeat(MAX_TEXT_BYTES + 1);
        for (source, expected) in [
            (doubling + "phrase p0 { \"ha\" }", "`p7` can take 254 insertions; the limit is 200"),
            (format!("phrase speech {{ \"{long}\" }}"), "`speech` can come to 16385 bytes"),
            (format!("fact motto: text = \"{long}\""), "has 16385 bytes; the limit is 16384"),
            (format!("influence crowd {{ +1 for each {roles} }}"), "nests 9 roles"),
            (lines(MAX_ROLLED + 1, |at| format!("trait t{at}")), "more than 1000 traits"),
            (
                format!("/// {long}\ntag {}", lines(3000, |at| format!("t{at},")) + "last"),
                "over 32 MiB",
            ),
            (
                lines(2100, |at| {
                    format!("feeling f{at} in 0..9\ninfluence i{at} = f{at}(me, you)")
                }),
                "over 128 KiB for each character",
            ),
            (inn(MAX_DECLARED + 1), "more than 20000 characters"),
        ] {
            let report = render(&check_all([Sources::single("base", &[], &source)]).diagnostics);
            assert!(report.contains(expected), "{expected} is not in:\n{report}");
        }
    });
}

#[test]
fn too_much_source_and_too_many_dependencies_are_refused_unread() {
    let mut pack = Sources::single("base", &[], "");
    pack.files.extend((0..3).map(|at| (format!("{at}.cif"), vec![b'?'; 12 << 20])));
    let needs: Vec<_> = (0..=MAX_PACKS).map(|at| format!("pack{at}")).collect();
    let needy = Sources::single("needy", &Vec::from_iter(needs.iter().map(String::as_str)), "");
    for (sources, expected) in [(pack, "over 32 MiB"), (needy, "up to 2000 dependencies")] {
        let found = check_all([sources]).diagnostics;
        assert!(matches!(&found[..], [only] if only.message.contains(expected)), "{found:?}");
    }
}

#[test]
fn a_costly_rule_lowers_the_size_of_a_cast_and_is_named() {
    let source = "influence costly { +1 for each a here, b here, c here, d here, e here }";
    let mut world = world_of(&format!("{source}\n{}", inn(28)));
    let place = world.find_place("inn").unwrap();
    let refusal = world.spawn(&Newcomer::new("late", "Late").at(place)).unwrap_err().to_string();
    assert!(refusal.contains("more than 28 characters") && refusal.contains(".cif:5"), "{refusal}");
}

#[test]
fn lint_names_a_place_whose_cast_is_too_large_once() {
    let rule = "// allow(costly-rule)\ninfluence costly { +1 for each _a here, _b here, _c here, _d here, _e here }";
    let late = "scene evening {\ninclude inn\nplace inn { character late }\n}";
    for (scenes, expected) in [
        (inn(28), None),
        (inn(29) + late, Some("`inn` cannot be set up: `inn` has 29 characters")),
        (inn(28) + late, Some("`evening` cannot be set up: `inn` has 29 characters")),
    ] {
        let source = Sources::single("base", &[], &format!("{rule}\n{scenes}"));
        let found = check_all([source]).lint().diagnostics;
        let messages: Vec<_> = found.into_iter().map(|it| it.message).collect();
        assert_eq!(
            messages,
            Vec::from_iter(expected.map(|it| format!("{it}, and a place holds 28")))
        );
    }
}

#[test]
fn work_is_stopped_in_decisions_effects_and_the_calendar() {
    on_a_small_stack(|| {
        let triples = "for each a here, b here, c here when a.kind + b.kind * c.kind";
        for (source, rule) in [
            (format!("{CHAT}influence costly {{ +1 {triples} < you.kind }}"), "costly"),
            (format!("trigger busy every 1s {triples} < 9 {{ a.coins += 1 }}"), "busy"),
            ("trigger daily every 1ms of the calendar for each a { a.coins += 1 }".into(), "daily"),
        ] {
            let mut world = world_of(&format!("{source}\n{}", inn(60)));
            world.advance(Duration::from_secs(3600)).unwrap();
            world.advance_calendar(Duration::from_secs(3600)).unwrap();
            let said = overrun(&mut world);
            assert!(
                said.contains("steps of work") && said.contains(&format!("{rule} at")),
                "{said}"
            );
            assert_eq!(
                [world.talk_time(), world.calendar_time()].map(|it| it.as_secs()),
                [3600; 2]
            );
            through_a_save(&world);
        }
    });
}

#[test]
fn a_question_that_takes_too_long_is_an_error_and_not_a_wrong_answer() {
    let rule =
        "influence costly { +1 for each a here, b here, c here when a.kind + b.kind < c.kind }";
    let mut world = world_of(&format!("{rule}\n{}", inn(100)));
    let [me, you] = ["c0", "c1"].map(|key| world.find(key).unwrap());
    world.set_work_limit(1000);
    let refusal = world.influence("costly", me, you).unwrap_err();
    assert!(matches!(&refusal, Error::Overwork(why) if why.contains("`costly`")), "{refusal}");
    world.set_work_limit(u64::MAX);
    assert!(world.influence("costly", me, you).unwrap().to_f64() > 1000.0);
}

#[test]
fn a_line_stops_taking_in_values_once_it_is_too_long() {
    let (motto, uses) = ("x".repeat(10_000), "{motto}".repeat(150));
    let source = format!(
        "fact motto: global text = \"{motto}\"\ninfluence costly = 1\n{CHAT}dialog chat {{ \"{uses}\" }}\n"
    );
    let said =
        talk(&mut world_of(&(source + &inn(2))), 10).into_iter().find_map(|event| {
            match event.what {
                What::Line { text, .. } => Some(text.to_string()),
                _ => None,
            }
        });
    assert_eq!(said.unwrap(), motto.repeat(2) + &"…".repeat(148));
}

#[test]
fn a_long_chain_of_formulas_is_decided_on_a_small_stack() {
    on_a_small_stack(|| {
        let chain =
            lines(3000, |at| format!("formula f{} = min(f{at} * 0.9, you.kind) + 0.1", at + 1));
        let source = format!("{chain}formula f0 = me.kind\ninfluence costly = f3000\n{CHAT}");
        let mut world = world_of(&(source + &inn(9)));
        let me = world.find("c0").unwrap();
        let best = world.inclination(me, 0).unwrap().unwrap();
        assert_eq!(world.influence("costly", me, best.receiver.id).unwrap(), best.score);
    });
}

#[test]
#[ignore = "fills 10 million values: run it with --release"]
fn a_world_that_holds_too_much_stops_until_it_holds_less() {
    let facts = lines(50, |at| format!("relation r{at}"));
    let writes = lines(50, |at| format!("r{at}(a, b) = true"));
    let trigger =
        format!("trigger bind every 1s for each a, b here when a is not b {{\n{writes}}}\n");
    let mut world = world_of(&format!("{facts}{trigger}{}", inn(500)));
    world.set_work_limit(1 << 40);
    world.advance(Duration::from_secs(2)).unwrap();
    assert!(overrun(&mut world).starts_with("more than 11000000 stored values"));
    let mut world = through_a_save(&world);
    world.advance(Duration::from_secs(1)).unwrap();
    assert!(overrun(&mut world).starts_with("more than 11000000 stored values"));
    let doomed: Vec<_> = world.characters().skip(10).collect();
    doomed.iter().for_each(|who| world.kill(who.id).unwrap());
    world.events().count();
    assert!(!talk(&mut world, 5).iter().any(|event| matches!(event.what, What::Overrun { .. })));
}
