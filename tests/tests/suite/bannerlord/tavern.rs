//! What comes of the pack's rules when people are left to talk.

use std::collections::BTreeSet;
use std::time::Duration;

use cif_engine::event::{Parties, RumorStep};
use cif_engine::pack::Variable;
use cif_engine::{Event, Newcomer, Proposal, Tone, Value, What, World};
use cif_tests::checking::shipped_sources;

use super::{RULES, Room, person, run, with_mod};

const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

fn exchanges(events: &[Event]) -> impl Iterator<Item = &Parties> {
    events.iter().filter_map(|event| match &event.what {
        What::Exchange { parties, .. } => Some(parties),
        _ => None,
    })
}

/// Five minutes among eight people, each made from their name and their place in the order.
fn evening(make: impl Fn(&'static str, usize) -> Newcomer<'static>) -> Vec<Event> {
    let mut room = Room::new(&RULES, 1);
    for (seat, name) in NAMES.into_iter().enumerate() {
        room.admit(make(name, seat).with("regular", true));
    }
    run(&mut room.world, 300)
}

/// Of people alike in all but one trait: how many such exchanges the high and the low in it start.
fn started_by_halves(name: &'static str, counts: impl Fn(&Parties) -> bool + Copy) -> [usize; 2] {
    let events = evening(|key, seat| person(key, &[(name, if seat < 4 { 0.8 } else { -0.8 })]));
    [&NAMES[..4], &NAMES[4..]].map(|half| {
        exchanges(&events).filter(|it| half.contains(&&*it.initiator.key) && counts(it)).count()
    })
}

fn scene(name: &str) -> World {
    let mut world = World::new(RULES.clone(), 0);
    world.add_scene(name).unwrap();
    world
}

/// Plays an exchange to its end, while nobody else starts one.
fn play(world: &mut World, proposal: Proposal<'_>) {
    world.start_exchange(proposal).unwrap();
    while world.exchange_of(proposal.initiator).is_some() {
        if world.prompt().is_some() {
            world.choose(0).unwrap();
        }
        world.advance_quietly(Duration::from_secs(1)).unwrap();
    }
}

#[test]
fn the_kind_are_kinder() {
    let [kind, cruel] = started_by_halves("kind", |it| &*it.intent == "positive");
    assert!(kind > 2 * cruel, "{kind} kind words against {cruel}");
    let [kind, cruel] = started_by_halves("kind", |it| &*it.intent == "negative");
    assert!(cruel > 2 * kind, "{cruel} hard words against {kind}");
}

#[test]
fn the_shy_are_quieter() {
    let [shy, forward] = started_by_halves("shy", |_| true);
    assert!(forward > 2 * shy, "{forward} approaches against {shy}");
}

#[test]
fn the_same_people_talk_differently_in_another_culture() {
    let [empire, sturgia, aserai] = ["empire", "sturgia", "aserai"]
        .map(|culture| evening(|key, _| person(key, &[("kind", -0.4)]).with("culture", culture)));
    let has = |events, name| exchanges(events).any(|it| &*it.interaction == name);
    assert!(has(&empire, "bad_mouth") && !has(&sturgia, "bad_mouth") && !has(&aserai, "bad_mouth"));
    assert!(has(&aserai, "haggle") && !has(&empire, "haggle"));
    assert!(exchanges(&sturgia).count() < exchanges(&aserai).count());

    let said = |events: &[Event], wanted| {
        events
            .iter()
            .filter(|it| matches!(it.what, What::Line { tone, .. } if tone == wanted))
            .count()
    };
    assert!(said(&sturgia, Tone::Rude) > 2 * said(&sturgia, Tone::Cordial));
    assert!(said(&aserai, Tone::Cordial) > 2 * said(&aserai, Tone::Rude));
}

#[test]
fn all_six_emotions_arise_and_all_nine_variables_vary() {
    let events = run(&mut scene("tavern"), 600);
    let felt: Vec<_> = (events.iter())
        .filter_map(|event| if let What::Emotion(it) = &event.what { Some(it) } else { None })
        .collect();
    let emotions: BTreeSet<_> = felt.iter().map(|it| &*it.emotion).collect();
    assert_eq!(emotions, ["fear", "happiness", "pride", "rage", "sadness", "shame"].into());

    let first = felt[0].appraisal;
    assert!(felt.iter().any(|it| it.appraisal.cause != first.cause));
    use Variable::*;
    for variable in [
        Unexpectedness,
        Relevance,
        Probability,
        Discrepancy,
        Conduciveness,
        Control,
        Power,
        Adjustment,
    ] {
        let varies = felt.iter().any(|it| it.appraisal.level(variable) != first.level(variable));
        assert!(varies, "{variable} never varies");
    }
}

#[test]
fn one_compliment_twenty_times_gains_less_than_five_different_kindnesses() {
    let gain = |seed, interactions: &[&str]| {
        let mut room = Room::new(&RULES, seed);
        let (player, listener) =
            room.pair(person("player", &[]).as_player(), person("listener", &[]));
        for interaction in interactions {
            play(&mut room.world, Proposal::new(player, listener, interaction));
        }
        room.world.get("friendly", (listener, player)).unwrap().as_number().unwrap().to_f64()
    };
    for seed in 0..4 {
        let repeated = gain(seed, &["compliment"; 20]);
        let varied = gain(seed, &["compliment", "joke", "buy_drink", "advise", "gift"]);
        assert!(repeated < 0.0 && repeated < varied, "{repeated} against {varied}");
    }
}

#[test]
fn nobody_courts_a_child_or_against_a_preference() {
    let events = evening(|key, seat| {
        let charmer =
            person(key, &[("charm", 1.0), ("shy", -1.0), ("careful", -1.0), ("sensitive", 1.0)]);
        match seat {
            0 => charmer.with("adult", false),
            1 => charmer.with("preference", "no_one"),
            _ => charmer,
        }
    });
    let courting: Vec<_> = exchanges(&events).filter(|it| &*it.intent == "romantic").collect();
    assert!(courting.len() > 3);
    for party in courting.iter().flat_map(|it| [&it.initiator, &it.receiver]) {
        assert!(!NAMES[..2].contains(&&*party.key), "{party} was courted or courting");
    }
}

#[test]
fn talking_with_someone_never_changes_admiration_for_them() {
    let mut room = Room::new(&RULES, 0);
    let (a, b) = room.pair(person("a", &[("kind", -1.0)]), person("b", &[("kind", 1.0)]));
    room.world.set("admiration", (b, a), -3).unwrap();
    assert!(exchanges(&run(&mut room.world, 600)).count() > 30);
    let admiration = [(a, b), (b, a)].map(|pair| room.world.get("admiration", pair).unwrap());
    assert_eq!(admiration.map(|it| it.to_string()), ["0", "-3"]);
}

#[test]
fn the_player_lies_about_anyone_they_know_and_becomes_a_liar() {
    let mut room = Room::new(&RULES, 0);
    let liar = person("player", &[]).with("vice", "dice").as_player();
    let (player, victim) = room.pair(liar, person("victim", &[]).with("vice", "geese"));
    let hearer = room.admit(person("hearer", &[("stubborn", -1.0)]));
    let slander = Proposal { about: Some(victim), ..Proposal::new(player, hearer, "slander") };
    play(&mut room.world, slander);

    let rumors = room.world.rumors(room.place).unwrap();
    assert!(rumors.iter().any(|it| it.is_lie && it.text.contains("victim owns a pair of dice")));
    assert_eq!(room.world.get("liar", player).unwrap().to_string(), "0.06");
}

#[test]
fn the_campaign_carries_news_of_its_own_wars_within_five_minutes() {
    let events = run(&mut scene("campaign"), 300);
    let carried = |topic: &str| {
        events.iter().any(|event| {
            matches!(&event.what, What::Rumor(it)
                if it.step == RumorStep::Carried && &*it.rumor.topic == topic)
        })
    };
    assert!(carried("victory") && carried("burning"));
    assert!(!events.iter().any(|event| matches!(event.what, What::Overrun { .. })));
}

#[test]
fn the_example_mods_add_and_change() {
    let mut room = Room::new(&with_mod(shipped_sources("bards")), 0);
    let (a, b) = room.pair(person("a", &[]), person("b", &[]));
    assert!(room.world.offers(a, b).unwrap().iter().any(|offer| &*offer.interaction == "sing"));

    let markups = [RULES.clone(), with_mod(shipped_sources("hard_times"))].map(|rules| {
        let mut room = Room::new(&rules, 0);
        let (a, b) = room.pair(person("a", &[]), person("b", &[]));
        room.number("price_markup", a, b)
    });
    assert_eq!(markups, [0.0, 25.0]);
}

#[test]
fn standing_and_mood_are_put_in_words() {
    let mut world = scene("tavern");
    let [pell, skarn] = ["pell", "skarn"].map(|key| world.find(key));
    let mut phrase = |name| world.evaluate(name, pell, skarn).unwrap();
    assert_eq!(phrase("standing"), Value::Text("Pell is afraid of Skarn.".into()));
    assert_eq!(phrase("mood"), Value::Text("Pell is at ease.".into()));
}
