//! Work that is cut short gives no wrong answer, and leaves the world sound.

use std::time::Duration;

use cif_engine::event::Breach;
use cif_engine::limits::MAX_QUEUED_BYTES;
use cif_engine::{CharacterId, Error, Newcomer, Proposal, What, World};
use cif_tests::scenario::{rules_of, talk, through_a_save};

/// `crowd` takes tens of thousands of steps in the inn.
const BASE: &str = "trait kind
    fact coins: number
    formula crowd = count a here, b here, c here (a.kind + b.kind * c.kind < me.kind)\n";

fn inn(source: &str, work: u64) -> (World, [CharacterId; 4]) {
    let mut world = World::new(rules_of(&format!("{BASE}{source}")), 0);
    let inn = world.add_place("inn", "Inn").unwrap();
    let keys = (0..30).map(|number| format!("c{number}"));
    let cast = Vec::from_iter(keys.map(|key| world.spawn(&Newcomer::new(&key, &key).at(inn))));
    world.set_work_limit(work);
    (world, std::array::from_fn(|seat| cast[seat].clone().unwrap()))
}

fn happenings(world: &mut World) -> Vec<What> {
    world.events().map(|event| event.what).collect()
}

/// Allowances from too little for anything to plenty.
fn allowances() -> impl Iterator<Item = u64> {
    (8..22).map(|power| 1 << power)
}

#[test]
fn every_question_that_is_cut_short_is_refused_and_changes_nothing() {
    let source = r#"influence costly = crowd
        interaction chat { requires crowd > 5
            initiator { costly } }
        rumor news(who: character) { "{crowd(who, who)} at {count a at who.place, b at who.place (a.kind < b.kind)}" }
        event seen(who: character)
        trigger spread on seen { start rumor news(who) }"#;
    let (mut world, [me, you, ..]) = inn(source, u64::MAX);
    world.report("seen", &[me.into()]).unwrap();
    world.events().count();
    world.set_work_limit(1000);
    let (before, inn) = (world.save(), world.find_place("inn").unwrap());
    let chat = Proposal::new(me, you, "chat");
    let answers = [
        world.offers(me, you).map(drop),
        world.inclination(me, 0).map(drop),
        world.start_exchange(chat).map(drop),
        world.rumors(inn).map(drop),
        world.explain_pair(me, you, None).map(drop),
        world.explain_proposal(chat).map(drop),
        world.explain_influence("costly", me, you).map(drop),
    ];
    assert!(answers.iter().all(|it| matches!(it, Err(Error::Overwork(_)))), "{answers:?}");
    assert_eq!(happenings(&mut world), []);
    assert!(world.save() == before);
}

#[test]
fn offers_beyond_number_are_refused_though_each_is_cheap() {
    let intents = String::from_iter((0..200).map(|at| format!("intent i{at} {{ }}\n")));
    let source = intents + "interaction point { about other_one here }";
    let (mut world, [me, you, ..]) = inn(&source, 200_000);
    assert!(matches!(world.offers(me, you).map(|it| it.len()), Err(Error::Overwork(_))));
}

#[test]
fn a_prompt_that_is_cut_short_adds_no_event_and_can_be_answered() {
    let source = r#"interaction chat { }
        dialog chat { "Hello."
            "Busy here." when crowd >= 5 }"#;
    let (mut world, [you, ..]) = inn(source, u64::MAX);
    let inn = world.find_place("inn").unwrap();
    let hero = world.spawn(&Newcomer::new("hero", "Hero").as_player().at(inn)).unwrap();
    world.start_exchange(Proposal::new(hero, you, "chat")).unwrap();
    world.events().count();
    world.set_work_limit(1000);
    assert!(world.prompt().is_some());
    assert_eq!(happenings(&mut world), []);
    world.choose(0).unwrap();
    assert!(matches!(happenings(&mut world)[..], [What::Line { .. }]));
}

#[test]
fn a_save_holds_the_overrun_of_the_call_before_it() {
    let (mut world, _) = inn("goal peace { adopt when crowd > 5 }", 1000);
    let inn = world.find_place("inn").unwrap();
    world.spawn(&Newcomer::new("late", "Late").at(inn)).unwrap();
    assert!(matches!(happenings(&mut through_a_save(&world))[..], [What::Overrun { .. }]));
}

#[test]
fn no_effect_acts_on_a_count_that_was_cut_short() {
    let open = "unexpectedness cause probability discrepancy control power adjustment ";
    let open = open.replace(' ', " open\n");
    let effects = [
        "emit counted(crowd(who, who))",
        "start rumor tally(crowd(who, who))",
        "move who to (if crowd(who, who) < 0.5 + who.coins then who.place else nowhere)",
        "appraise who { relevance = high\n likelihood crowd(who, who) / 27000 }",
    ];
    let told = effects.map(|effect| {
        let source = format!(
            "event seen(who: character)
            event counted(heads: number)
            rumor tally(heads: number) {{ \"{{heads}} heads\" }}
            emotion surprise {{ relevance high\n conduciveness low\n {open} }}
            trigger look on seen {{ {effect} }}"
        );
        let (mut world, [who, ..]) = inn(&source, 1000);
        world.set("coins", who, -1).unwrap();
        world.report("seen", &[who.into()]).unwrap();
        happenings(&mut world)
    });
    assert!(told.iter().all(|told| matches!(told[..], [What::Overrun { .. }])), "{told:?}");
}

#[test]
fn an_exchange_whose_roll_or_answer_is_cut_short_is_broken_off_and_others_wait() {
    for costly in ["roll heads = crowd", "receiver { crowd - 100 }"] {
        let source = format!("interaction greet {{ }}\ninteraction chat {{ {costly} }}");
        let (mut world, [a, b, c, d]) = inn(&source, 2000);
        world.start_exchange(Proposal::new(a, b, "chat")).unwrap();
        world.start_exchange(Proposal::new(c, d, "greet")).unwrap();
        (0..20).for_each(|_| world.advance_quietly(Duration::from_secs(1)).unwrap());
        let endings = happenings(&mut world).into_iter().filter_map(|what| match what {
            What::BrokenOff { parties, reason } => Some((parties.initiator.id, Some(reason))),
            What::Exchange { parties, .. } => Some((parties.initiator.id, None)),
            _ => None,
        });
        assert_eq!(
            Vec::from_iter(endings),
            [(a, Some(Breach::Interrupted)), (c, None)],
            "{costly}"
        );
    }
}

#[test]
fn keeping_explanations_takes_nothing_from_the_allowance() {
    let source = "interaction chat { initiator { +1 for each x here when x.kind < you.kind } }";
    for work in allowances() {
        let [plain, explained] = [0, 10].map(|count| {
            let (mut world, _) = inn(source, work);
            world.keep_explanations(count);
            talk(&mut world, 6)
        });
        assert!(plain == explained, "with {work} steps");
    }
}

#[test]
fn a_loaded_world_overruns_in_the_same_tick_as_the_unbroken_one() {
    let source = "interaction chat { }
        trigger tally every 1s for each a here { a.coins += count x here (x.kind < a.kind) }";
    for work in allowances() {
        let (mut whole, _) = inn(source, work);
        whole.advance(Duration::from_millis(900)).unwrap();
        let mut loaded = through_a_save(&whole);
        loaded.set_work_limit(work);
        assert!(talk(&mut whole, 1) == talk(&mut loaded, 1), "with {work} steps");
        assert!(whole.save() == loaded.save(), "with {work} steps");
    }
}

#[test]
fn large_events_that_the_game_does_not_take_are_dropped_sooner() {
    let source = format!(
        "fact motto: global text = \"{}\"
        event cry(words: text)
        trigger shout every 1s for each a here, b here {{ emit cry(motto) }}",
        "x".repeat(16_000)
    );
    let (mut world, _) = inn(&source, u64::MAX);
    world.advance(Duration::from_secs(2)).unwrap();
    let mut world = through_a_save(&world);
    world.advance(Duration::from_secs(2)).unwrap();
    let told = happenings(&mut world);
    let What::Dropped { count } = told[0] else { panic!("nothing was dropped") };
    assert_eq!(told.len() - 1 + count as usize, 4 * 30 * 30);
    assert!((told.len() - 1) * 16_000 <= MAX_QUEUED_BYTES);
    assert_eq!(talk(&mut world, 1).len(), 30 * 30);
}
