//! Under the same rules, a world that was saved goes on as if it had not been.

use std::sync::Arc;
use std::time::Duration;

use cif_dsl::Sources;
use cif_engine::{Event, Newcomer, Pacing, Proposal, Rules, What, World};
use cif_tests::checking::{manual_sources, shipped_sources};
use cif_tests::scenario::{every_way, link, packs_of, rules_of, talk, through_a_save};

fn assert_resumes(rules: &Arc<Rules>, scene: &str, seconds: u64, interrupt: fn(&mut World)) {
    let [mut whole, mut broken] = [(); 2].map(|()| World::new(rules.clone(), 3));
    let mut kinds = std::collections::HashSet::new();
    for world in [&mut whole, &mut broken] {
        world.add_scene(scene).unwrap();
    }
    // Not a whole number of ticks, nor a divisor of any wait.
    let step = Duration::from_millis(1730);
    while whole.talk_time().as_secs() < seconds {
        whole.advance(step).unwrap();
        broken.advance(step).unwrap();
        interrupt(&mut broken);
        let events: Vec<Event> = whole.events().collect();
        assert_eq!(events, Vec::from_iter(broken.events()));
        kinds.extend(events.iter().map(|event| std::mem::discriminant(&event.what)));
    }
    assert!(whole.save() == broken.save());
    assert!(kinds.len() >= 4, "too little happened to tell");
}

#[test]
fn a_campaign_saved_every_few_ticks_equals_the_unbroken_one() {
    let rules = link(&packs_of(&[shipped_sources("bannerlord")]));
    assert_resumes(&rules, "campaign", 60, |world| *world = through_a_save(world));
}

#[test]
fn reloading_the_same_rules_changes_nothing() {
    assert_resumes(&link(&packs_of(&manual_sources())), "valley", 400, |world| {
        assert!(world.reload(world.rules().clone()).is_empty());
    });
}

#[test]
fn a_status_runs_out_and_an_emotion_fades_across_saves() {
    let outrage = "trigger outrage on raid for each x here {
        appraise x { caused by raider\n fails respect }
    }";
    let [manual, _] = manual_sources();
    every_way(&[manual, Sources::single("outrage", &["manual"], outrage)], 0, |world| {
        world.add_scene("valley").unwrap();
        let [ansel, dorn] = ["ansel", "dorn"].map(|key| world.find(key).unwrap());
        world.set("angry", dorn, true).unwrap();
        world.report("raid", &[dorn.into(), "inn".into()]).unwrap();
        let felt = world.emotions(ansel).unwrap()[0].1;
        world.advance_quietly(Duration::from_secs(10)).unwrap();
        assert!(world.emotions(ansel).unwrap()[0].1 < felt);
        world.advance_quietly(Duration::from_millis(109_900)).unwrap();
        assert_eq!(world.get("angry", dorn).unwrap().to_string(), "true");
        world.advance_quietly(Duration::from_millis(100)).unwrap();
        assert_eq!(world.get("angry", dorn).unwrap().to_string(), "false");
    });
}

#[test]
fn a_held_exchange_and_the_players_turn_survive_saves() {
    every_way(&manual_sources(), 0, |world| {
        world.add_scene("valley").unwrap();
        let (dorn, mill) = (world.find("dorn").unwrap(), world.find_place("mill").unwrap());
        let hero = world.spawn(&Newcomer::new("hero", "Hero").as_player().at(mill)).unwrap();
        world.set_pacing(Pacing { hold_approaches: true, hold_lines: false });
        let exchange = world.start_exchange(Proposal::new(dorn, hero, "greet")).unwrap();
        talk(world, 5);
        assert_eq!(world.prompt(), None);
        world.proceed(exchange).unwrap();
        talk(world, 5);
        let offered = world.prompt().unwrap().choices[0].text.clone();
        world.choose(0).unwrap();
        let is_said =
            |event: Event| matches!(event.what, What::Line { text, .. } if text == offered);
        assert!(world.events().any(is_said));
    });
}

#[test]
fn the_dead_stay_dead_and_leave_no_trace_across_saves() {
    every_way(&manual_sources(), 0, |world| {
        let inn = world.add_scene("inn").unwrap().unwrap();
        let [ansel, cass] = ["ansel", "cass"].map(|key| world.find(key).unwrap());
        world.report("raid", &[cass.into(), inn.into()]).unwrap();
        world.kill(cass).unwrap();
        assert_eq!(world.rumors(inn).unwrap(), []);
        assert!(!world.acquaintances(ansel).unwrap().contains(&cass));
        assert_ne!(world.spawn(&Newcomer::new("cass", "Cass")).unwrap(), cass);
        assert!(world.who(cass).is_err());
    });
}

#[test]
fn a_reload_keeps_explanations() {
    let mut world = World::new(link(&packs_of(&manual_sources())), 0);
    world.add_scene("inn").unwrap();
    world.keep_explanations(1);
    let [ansel, cass] = ["ansel", "cass"].map(|key| world.find(key).unwrap());
    let exchange = world.start_exchange(Proposal::new(ansel, cass, "greet")).unwrap();
    world.reload(world.rules().clone());
    assert!(world.explanation(exchange).is_some());
}

#[test]
fn an_effect_that_the_game_never_carried_out_is_forgotten_when_its_subject_dies() {
    let mut world = World::new(
        rules_of(
            "game fact owes: directed number
            event loan(a: character, b: character)
            trigger lend on loan { owes(a, b) += 5 }",
        ),
        0,
    );
    let [a, b] = ["a", "b"].map(|key| world.spawn(&Newcomer::new(key, key)).unwrap());
    world.report("loan", &[a.into(), b.into()]).unwrap();
    let promised = |world: &World| World::inspect(&world.save()).unwrap()["promised"].to_string();
    assert_eq!(promised(&world), r#"[{"value":5,"fact":"base::owes","of":["a","b"]}]"#);
    world.kill(b).unwrap();
    assert_eq!(promised(&world), "[]");
}
