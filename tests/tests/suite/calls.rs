//! What a game can rely on when it calls a world.

use std::time::Duration;

use cif_dsl::Sources;
use cif_engine::event::Breach;
use cif_engine::{
    CharacterId, Error, ExchangeId, Input, Newcomer, Of, Pacing, PlaceId, Proposal, Value, What,
    World,
};
use cif_tests::checking::shipped_sources;
use cif_tests::scenario::{every_way, link, packs_of, rules_of, talk};

const INN: &str = r#"
trait kind
feeling friendly in -10..10
game fact gold: number in 0..100 = 10
fact title: text
event raid(raider: character, loot: number)
trigger spoils on raid { raider.kind -= loot }
interaction gift {
    initiator { +1 }
    on finish { transfer 7 from initiator.gold to receiver.gold }
}
dialog gift {
    "For you."
    [neutral] "Thanks."
}
scene inn {
    character ann
    character bo
}
"#;

fn inn(world: &mut World) -> (PlaceId, [CharacterId; 2]) {
    let place = world.add_scene("inn").unwrap().unwrap();
    (place, ["ann", "bo"].map(|key| world.find(key).unwrap()))
}

fn in_the_inn(scenario: impl Fn(&mut cif_tests::scenario::Played, PlaceId, [CharacterId; 2])) {
    every_way(&[Sources::single("inn", &[], INN)], 0, |world| {
        let (place, cast) = inn(world);
        scenario(world, place, cast);
    });
}

#[test]
fn a_wrong_call_gives_a_typed_error_and_changes_nothing() {
    let mut world = World::new(rules_of(INN), 0);
    let (_, [ann, bo]) = inn(&mut world);
    let dead = world.spawn(&Newcomer::new("cy", "Cy")).unwrap();
    world.kill(dead).unwrap();
    let heir = world.spawn(&Newcomer::new("cy", "Cy")).unwrap();
    let before = world.save();

    macro_rules! refused {
        ($($call:expr => $error:pat,)*) => {$(
            assert!(matches!($call, Err($error)), "{}", stringify!($call));
            assert!(world.save() == before, "{}", stringify!($call));
        )*};
    }
    refused! {
        world.set("kind", dead, 1) => Error::UnknownCharacter,
        world.kill(dead) => Error::UnknownCharacter,
        world.move_to(CharacterId::from_bits(999), None) => Error::UnknownCharacter,
        world.move_to(ann, Some(PlaceId::from_bits(9))) => Error::UnknownPlace,
        world.set("kindness", ann, 1) => Error::UnknownName { .. },
        world.set("kind", ann, true) => Error::WrongType { .. },
        world.set("friendly", ann, 1) => Error::WrongType { .. },
        world.set("friendly", (ann, ann), 1) => Error::SameCharacter,
        world.set("kind", ann, f64::NAN) => Error::BadNumber { .. },
        world.set("gold", ann, -1) => Error::BadNumber { .. },
        world.set("culture", ann, "elvish") => Error::WrongType { .. },
        world.set("intention", ann, Input::Nothing) => Error::ReadOnly(_),
        world.set_belief(ann, "gold", bo, 5) => Error::NotSecret(_),
        world.report("raid", &[ann.into()]) => Error::WrongArguments { .. },
        world.report("raid", &[dead.into(), 1.into()]) => Error::UnknownCharacter,
        world.report("raid", &[ann.into(), f64::INFINITY.into()]) => Error::BadNumber { .. },
        world.spawn(&Newcomer::new("ann", "Ann")) => Error::DuplicateId(_),
        world.spawn(&Newcomer::new("di", "Di").with("title", "Dame").with("gold", "lots")) => Error::WrongType { .. },
        world.start_exchange(Proposal::new(ann, heir, "gift")) => Error::Apart,
        world.proceed(ExchangeId(1)) => Error::UnknownExchange,
        world.choose(0) => Error::NoSuchChoice,
        world.advance(Duration::MAX) => Error::Limit { .. },
        world.set_language(Some("not a language")) => Error::BadLanguage(_),
    }
}

#[test]
fn how_time_is_sliced_changes_nothing() {
    let rules = link(&packs_of(&[shipped_sources("bannerlord")]));
    let [whole, sliced] = [vec![30_000_000], vec![16_667; 1800]].map(|slices| {
        let mut world = World::new(rules.clone(), 5);
        world.add_scene("tavern").unwrap();
        slices.into_iter().for_each(|micros| world.advance(Duration::from_micros(micros)).unwrap());
        world.events().collect::<Vec<_>>()
    });
    assert!(whole.len() > 20 && whole == sliced);
}

#[test]
fn someone_recalled_is_who_they_were_and_rolls_follow_the_key() {
    in_the_inn(|world, place, _| {
        let first = world.recall(&Newcomer::new("townsman 3", "Townsman").at(place)).unwrap();
        let kind = world.get("kind", first).unwrap();
        world.move_to(first, None).unwrap();
        assert_eq!(
            world.recall(&Newcomer::new("townsman 3", "Townsman").with("kind", 1).at(place)),
            Ok(first)
        );
        assert_eq!(
            (world.get("kind", first).unwrap(), world.cast(place).unwrap().len()),
            (kind.clone(), 3)
        );

        let mut other = World::new(world.rules().clone(), 0);
        let twin = other.spawn(&Newcomer::new("townsman 3", "Townsman")).unwrap();
        assert_eq!(other.get("kind", twin).unwrap(), kind);
    });
}

#[test]
fn the_game_can_hold_an_approach_and_each_line() {
    in_the_inn(|world, _, [ann, bo]| {
        world.set_pacing(Pacing { hold_approaches: true, hold_lines: true });
        let exchange = world.start_exchange(Proposal::new(ann, bo, "gift")).unwrap();
        assert!(matches!(&talk(world, 30)[..], [event] if matches!(event.what, What::Approach(_))));
        world.proceed(exchange).unwrap();
        assert!(matches!(&talk(world, 30)[..], [event] if matches!(event.what, What::Line { .. })));
        assert!(matches!(talk(world, 31)[0].what, What::BrokenOff { reason: Breach::Waited, .. }));
    });
}

#[test]
fn effects_that_the_game_has_not_carried_out_count_against_the_next() {
    in_the_inn(|world, _, [ann, bo]| {
        let mut asked = Vec::new();
        for _ in 0..3 {
            world.start_exchange(Proposal::new(ann, bo, "gift")).unwrap();
            world.advance_quietly(Duration::from_secs(8)).unwrap();
            asked.extend(world.events().filter_map(|event| match event.what {
                What::Effect(change) => Some(change.to.to_string()),
                _ => None,
            }));
        }
        assert_eq!(asked, ["3", "17", "0", "20"]);
        assert_eq!(world.get("gold", ann).unwrap(), Value::Number(10.into()));
    });
}

#[test]
fn only_the_player_interrupts() {
    in_the_inn(|world, place, [ann, bo]| {
        let [cy, player] = [Newcomer::new("cy", "Cy"), Newcomer::new("me", "Me").as_player()];
        let [cy, player] = [cy, player].map(|newcomer| world.spawn(&newcomer.at(place)).unwrap());
        world.start_exchange(Proposal::new(ann, bo, "gift")).unwrap();
        assert_eq!(
            world.start_exchange(Proposal::new(cy, bo, "gift")),
            Err(Error::Busy("bo".into()))
        );
        let offer = world.offers(player, bo).unwrap().remove(0);
        world.start_exchange(offer.proposal()).unwrap();
        assert_eq!(world.exchange_of(ann), None);
        assert_eq!(world.prompt().unwrap().choices[0].text, "For you.");
    });
}

#[test]
fn a_dormant_place_is_silent() {
    in_the_inn(|world, place, _| {
        world.set_live(place, false).unwrap();
        assert_eq!(talk(world, 1_000_000_000), []);
        world.set_live(place, true).unwrap();
        assert_ne!(talk(world, 10), []);
    });
}

#[test]
fn texts_that_are_in_use_outlast_those_that_are_not() {
    let mut world = World::new(rules_of(INN), 0);
    let (_, [ann, bo]) = inn(&mut world);
    world.set("title", ann, "Dame").unwrap();
    for number in 0..5000 {
        world.set("title", Of::Character(bo), format!("Sir {number}").as_str()).unwrap();
    }
    assert_eq!(
        [ann, bo].map(|who| world.get("title", who).unwrap().to_string()),
        ["Dame", "Sir 4999"]
    );
    assert!(world.save().len() < 5000);
}

#[test]
fn worlds_on_one_set_of_rules_move_between_threads() {
    let rules = rules_of(INN);
    let threads = [0, 0].map(|seed| World::new(rules.clone(), seed)).map(|mut world| {
        std::thread::spawn(move || {
            inn(&mut world);
            talk(&mut world, 60)
        })
    });
    let [a, b] = threads.map(|thread| thread.join().unwrap());
    assert!(!a.is_empty() && a == b);
}
