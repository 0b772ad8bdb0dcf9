//! `was`, over a scene's past and as time goes on.

use std::time::Duration;

use cif_dsl::{Sources, check_all};
use cif_engine::{Number, World};

/// Whether a test holds for `ada` after this past, and then so many seconds of these triggers.
fn holds_after(past: &str, triggers: &str, seconds: u64, test: &str) -> bool {
    let source = format!(
        "status a, b, c\ninfluence seen = +1 when {test}\n{triggers}\n\
         scene inn {{\ncharacter ada\ncharacter bram\n{past}\n}}"
    );
    let rules = check_all([Sources::single("past", &[], &source)]).into_rules().unwrap();
    let mut world = World::new(rules, 0);
    world.add_scene("inn").unwrap();
    world.advance_quietly(Duration::from_secs(seconds)).unwrap();
    let [ada, bram] = ["ada", "bram"].map(|id| world.find(id).unwrap());
    world.influence("seen", ada, bram).unwrap() == Number::ONE
}

fn holds(past: &str, test: &str) -> bool {
    holds_after(past, "", 0, test)
}

#[test]
fn a_gap_is_the_least_time_between_two_matches() {
    let past = "5s ago { ada.a = true }\n4s ago { ada.b = true }\n3s ago { ada.b = false }";
    assert!(holds(past, "was (me.a) ever then was (me.b) ever"));
    assert!(holds(past, "was (me.a) ever then 1s later was (me.b) ever"));
    assert!(!holds(past, "was (me.a) ever then 2s later was (me.b) ever"));
}

#[test]
fn a_test_must_follow_all_those_before_it() {
    let past = "9s ago { ada.b = true }\n8s ago { ada.c = true }\n7s ago { ada.c = false }\n\
                5s ago { ada.a = true }";
    assert!(holds(past, "was (me.b) ever then was (me.c) ever"));
    assert!(!holds(past, "was (me.a) ever then was (me.b) ever then was (me.c) ever"));
}

#[test]
fn a_default_holds_nothing_back_until_it_is_set() {
    let past = "5s ago { ada.b = true }\n4s ago { ada.b = false }";
    let test = "was (not me.a) within 1s then 1s later was (me.b) ever";
    assert!(holds(past, test));
    assert!(!holds(&format!("{past}\n3s ago {{ ada.a = false }}"), test));
}

#[test]
fn the_start_is_the_earliest_moment_of_the_past() {
    let past = "5s ago { ada.a = true }\n4s ago {\nada.a = false\nada.b = true\n}";
    assert!(holds(past, "was (me.a) at the start"));
    assert!(!holds(past, "was (me.b) at the start"));
    assert!(holds(past, "was (not me.a) before 6s ago"));
}

#[test]
fn an_old_match_after_then_outlasts_later_changes() {
    let flips = (1..=8).map(|at| format!("{}s ago {{ ada.b = {} }}\n", 100 - at * 10, at % 2 == 1));
    let past = flips.collect::<String>() + "45s ago { ada.a = true }";
    let flicker = "trigger flicker every 1s for each x here { x.b = not x.b }";
    let test = "was (me.a) ever then 11s later was (me.b) before 10s ago";
    assert!(holds_after(&past, flicker, 5, test));
}
