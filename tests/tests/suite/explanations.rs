//! Explanations agree with what really happens, and change none of it.

use cif_engine::explain::{Breakdown, Ending, Grounds, Matches, Obstacle};
use cif_engine::{CharacterId, Event, ExchangeId, Number, Proposal, What, World};
use cif_tests::checking::shipped_sources;
use cif_tests::scenario::{link, packs_of, rules_of, talk};

const TOWN: &str = "
relation rivals
feeling friendly in -10..10
fact coins: number = 10
rumor comet { \"a comet fell\" }
condition has_rival = any x (rivals(me, x))
influence unease {
    /// One is enough.
    [wary] -1 when has_rival
    -2 for each x when rivals(me, x)
}
interaction treat {
    requires me.coins > 0
    requires me.coins >= 5
    on finish { initiator.coins -= 5 }
}
interaction grumble {
    about foe when friendly(me, foe) < 0
    requires foe.coins > 0
}
interaction gossip { tells rumor }
scene town {
    character ann
    character bo
    character cy
    character di
    place mill { character ed }
    rivals(ann, bo) = true
    rivals(ann, cy) = true
    rivals(di, ann) = true
    rivals(ann, ed) = true
}";

fn town(source: &str) -> (World, [CharacterId; 2]) {
    let mut world = World::new(rules_of(source), 0);
    world.add_scene("town").unwrap();
    let pair = ["ann", "bo"].map(|key| world.find(key).unwrap());
    (world, pair)
}

fn tavern(kept: usize) -> World {
    let rules = link(&packs_of(&[shipped_sources("bannerlord")]));
    let mut world = World::new(rules.clone(), 3);
    world.grant_effects(true);
    world.keep_explanations(kept);
    world.add_scene(rules.default_scene().unwrap()).unwrap();
    world
}

fn sum(amounts: impl Iterator<Item = Number>) -> Number {
    Number::from_raw(amounts.map(Number::raw).sum())
}

fn assert_adds_up(breakdown: &Breakdown) {
    assert_eq!(sum(breakdown.shares.iter().map(|it| it.amount)), breakdown.score, "{breakdown:#?}");
    for share in &breakdown.shares {
        share.grounds.influences.iter().for_each(|inner| assert_adds_up(&inner.breakdown));
        if let Some(matches) = &share.matches {
            assert_eq!(sum(matches.listed.iter().map(|it| it.amount)), share.amount, "{share:#?}");
        }
        if let [only] = &share.grounds.influences[..]
            && only.influence == share.text
            && share.holds
        {
            assert_eq!(only.breakdown.score, share.amount, "{share:#?}");
        }
    }
}

fn ids(matches: &Matches) -> Vec<String> {
    matches.listed.iter().map(|found| found.values[0].written()).collect()
}

fn failed(obstacles: &[Obstacle]) -> Vec<&str> {
    let words = obstacles.iter().map(|obstacle| match obstacle {
        Obstacle::Requirement { text, .. } => text.as_str(),
        Obstacle::NoThirdParty => "no third party",
        Obstacle::NoRumor => "no rumor",
    });
    words.collect()
}

#[test]
fn any_counts_once_and_for_each_four_times_and_both_list_the_four() {
    let (mut world, [ann, bo]) = town(TOWN);
    let unease = world.explain_influence("unease", ann, bo).unwrap().breakdown;
    let [once, each] = &unease.shares[..] else { unreachable!() };
    assert_eq!([unease.score, once.amount, each.amount], [-9, -1, -8].map(Number::from));
    assert_eq!(ids(&once.grounds.quantifiers[0].matches), ["bo", "cy", "di", "ed"]);
    assert_eq!(ids(each.matches.as_ref().unwrap()), ["bo", "cy", "di", "ed"]);
    assert_eq!((once.label.as_deref(), once.doc.as_str()), (Some("wary"), "One is enough."));
    assert_eq!((once.location.pack.as_str(), once.location.line), ("base", 9));
}

#[test]
fn what_is_not_open_says_what_stands_in_its_way() {
    let (mut world, [ann, bo]) = town(TOWN);
    let mut obstacles = |coins: i32, dislike: i32| {
        let cy = world.find("cy").unwrap();
        world.set("coins", ann, coins).and(world.set("coins", cy, 0)).unwrap();
        world.set("friendly", (ann, cy), -dislike).unwrap();
        let ruled_out = world.explain_pair(ann, bo, None).unwrap().ruled_out;
        ruled_out.iter().map(|it| failed(&it.obstacles).join(", ")).collect::<Vec<_>>()
    };
    assert_eq!(obstacles(3, 0), ["no rumor", "no third party", "me.coins >= 5"]);
    assert_eq!(obstacles(0, 1), ["no rumor", "foe.coins > 0", "me.coins > 0, me.coins >= 5"]);
}

#[test]
fn an_exchange_that_is_broken_off_names_the_requirement() {
    let (mut world, [ann, bo]) = town(TOWN);
    world.keep_explanations(1);
    let id = world.start_exchange(Proposal::new(ann, bo, "treat")).unwrap();
    world.set("coins", ann, 1).unwrap();
    world.advance_quietly(std::time::Duration::from_secs(10)).unwrap();
    let kept = world.explanation(id).unwrap();
    let Some(Ending::BrokenOff { obstacles, .. }) = &kept.ending else { unreachable!() };
    assert!(kept.is_forced);
    assert_eq!(failed(obstacles), ["me.coins >= 5"]);
}

#[test]
fn real_exchanges_are_explained_as_they_were_decided() {
    let (mut world, mut count) = (tavern(100), 0);
    for Event { what, .. } in talk(&mut world, 40) {
        let What::Exchange { parties, outcome, .. } = what else { continue };
        let kept = world.explanation(parties.exchange).unwrap();
        let (chosen, response) = (&kept.chosen, kept.chosen.response.as_ref().unwrap());
        assert_eq!((&chosen.interaction, &chosen.about), (&parties.interaction, &parties.about));
        assert_eq!(response.outcome, outcome);
        assert_adds_up(&response.breakdown);
        let ranked: Vec<_> = [chosen].into_iter().chain(&kept.passed_over).collect();
        assert!(ranked.is_sorted_by(|a, b| a.breakdown.score >= b.breakdown.score));
        ranked.iter().for_each(|candidate| assert_adds_up(&candidate.breakdown));
        let open = ranked.iter().filter(|it| it.receiver == parties.receiver).count();
        assert_eq!(open + kept.ruled_out.len(), world.rules().interactions.len());
        assert!(kept.ruled_out.iter().all(|it| !it.obstacles.is_empty()));
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn a_pair_is_explained_with_the_scores_of_its_offers() {
    let mut world = tavern(0);
    talk(&mut world, 30);
    let cast: Vec<_> = world.characters().map(|who| who.id).take(5).collect();
    for pair in cast.windows(2) {
        let explained = world.explain_pair(pair[0], pair[1], None).unwrap();
        let chances = sum(explained.intents.iter().map(|it| it.chance));
        assert!((chances.to_f64() - 1.0).abs() < 0.001 && !explained.candidates.is_empty());
        let offers = world.offers(pair[0], pair[1]).unwrap();
        for it in &explained.candidates {
            let same = (&it.interaction, &it.intent, &it.about, it.breakdown.score);
            assert!(offers.iter().any(|o| (&o.interaction, &o.intent, &o.about, o.score) == same));
        }
    }
}

#[test]
fn explaining_changes_no_event_and_no_save_and_keeps_only_the_latest() {
    let (mut plain, mut watched) = (tavern(0), tavern(2));
    let cast: Vec<_> = watched.characters().map(|who| who.id).collect();
    for _ in 0..4 {
        watched.explain_pair(cast[0], cast[1], None).unwrap();
        assert_eq!(talk(&mut plain, 5), talk(&mut watched, 5));
    }
    assert!(plain.save() == watched.save());
    let kept =
        |world: &World| (1..200).filter(|&id| world.explanation(ExchangeId(id)).is_some()).count();
    assert_eq!((kept(&plain), kept(&watched)), (0, 2));
    assert!(watched.explanation(ExchangeId(1)).is_none());
}

#[test]
fn influences_that_each_use_the_last_twice_are_explained_in_bounded_size() {
    fn size(grounds: &Grounds) -> usize {
        let shares = grounds.influences.iter().flat_map(|it| &it.breakdown.shares);
        shares.map(|share| 1 + size(&share.grounds)).sum()
    }
    let level = |n: usize| format!("\ninfluence i{} {{\n i{n} / 2\n i{n}(you, me) / 2\n }}", n + 1);
    let chain: String = (0..60).map(level).collect();
    let (mut world, [ann, bo]) = town(&format!("{TOWN}\ninfluence i0 = me.coins{chain}"));
    let top = world.explain_influence("i60", ann, bo).unwrap().breakdown;
    assert_eq!(sum(top.shares.iter().map(|it| it.amount)), 10.into());
    assert!(top.shares.iter().map(|it| size(&it.grounds)).sum::<usize>() < 6000);
}
