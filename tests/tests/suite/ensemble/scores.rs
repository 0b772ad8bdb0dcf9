//! Volitions, step by step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::*;

/// By who wants, toward whom, and volition. A want about oneself is toward oneself.
type Volitions = BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>>;

const TRUST: &str = "feeling_trust_up";

/// The `.scores.json` files hold what Ensemble 1.1.1 computed after 0 to 6 steps.
#[test]
fn generated_worlds_score_as_in_ensemble_at_every_step() {
    for name in ["generated-1", "generated-2", "generated-3"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("ensemble").join(name);
        let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = files.map(|path| (path.display().to_string(), std::fs::read(path).unwrap()));
        let mut story = Story::from_files(&Sources::new("", files));
        story.assert_remarks(&[]);
        let expected = std::fs::read(folder.with_extension("scores.json")).unwrap();
        let steps: Vec<Volitions> = serde_json::from_slice(&expected).unwrap();
        assert_eq!(steps.len(), 7);
        for (step, expected) in steps.iter().enumerate() {
            let rows = expected.values().flat_map(BTreeMap::values);
            let volitions: BTreeSet<_> = rows.flat_map(BTreeMap::keys).collect();
            for (me, wants) in expected {
                for you in expected.keys().filter(|&you| you != me) {
                    for &volition in &volitions {
                        let parts = [me, you].map(|object| wants.get(object)?.get(volition));
                        let want: f64 = parts.into_iter().flatten().sum();
                        let score = story.score(volition, me, you);
                        assert_eq!(score, want, "{name}, step {step}: {volition}({me}, {you})");
                    }
                }
            }
            story.step();
        }
    }
}

#[test]
fn the_example_of_the_manual_imports_as_shown() {
    let page = include_str!("../../../../docs/ensemble.md");
    let block = |kind: &str| page.split("```").find_map(|it| it.strip_prefix(kind)).unwrap();
    let story = Story::from_files(&Sources::new("", [("world.json", block("json\n"))]));
    story.assert_remarks(&[]);
    for paragraph in block("cif\n").split("\n\n") {
        assert!(story.text.contains(paragraph), "{paragraph}\nis not in\n{}", story.text);
    }
}

#[test]
fn a_rule_counts_once_for_each_way_to_fill_all_its_roles() {
    let effects =
        [wish("feeling trust a b", 1), wish("purse coin a", 1), wish("bond friends c d", 1)];
    let mut story = Story::new(json!({"volitionRules": [{"effects": effects}]}));
    assert_eq!(story.score(TRUST, "ada", "bram"), 2.0);
    assert_eq!(story.score("purse_coin_up", "ada", "bram"), 6.0);
}

fn ada_trusts_bram_after(steps: Value, conditions: &[Value]) -> bool {
    let rule = json!({"conditions": conditions, "effects": [wish("feeling trust a b", 1)]});
    Story::new(json!({"history": steps, "rules": [rule]})).score(TRUST, "ada", "bram") == 1.0
}

#[test]
fn a_window_includes_both_its_ends() {
    let steps = history(&[&["deed helped bram ada"], &[], &["deed helped bram ada"], &[], &[]]);
    for (window, holds) in [
        (json!([2, 2]), true),
        (json!(["NOW", 1]), false),
        (json!([3, 3]), false),
        (json!([4, 3]), true),
        (json!(["start", 3]), true),
        (json!(["START", "START"]), true),
        (json!([5, 9]), false),
    ] {
        let test = with(about("deed helped b a"), json!({"turnsAgoBetween": window}));
        assert_eq!(ada_trusts_bram_after(steps.clone(), &[test]), holds, "{window}");
    }
}

#[test]
fn the_steps_before_the_first_record_have_the_defaults() {
    let test = [with(about("not trait bold a"), json!({"turnsAgoBetween": [0, 2]}))];
    for (pos, holds) in [(0, false), (2, true)] {
        let steps = json!([{"pos": pos, "data": all(&["trait bold ada"])}]);
        assert_eq!(ada_trusts_bram_after(steps, &test), holds);
    }
}

#[test]
fn ordered_conditions_need_later_steps_unless_they_share_an_order() {
    let (gives, gets) = ("deed helped ada bram", "deed helped bram ada");
    let ordered =
        |short, order| with(about(short), json!({"order": order, "turnsAgoBetween": [0, 9]}));
    let in_turn = [ordered("deed helped b a", 1), ordered("deed helped a b", 0)];
    assert!(ada_trusts_bram_after(history(&[&[gives], &[gets], &[]]), &in_turn));
    assert!(!ada_trusts_bram_after(history(&[&[gets], &[gives], &[]]), &in_turn));
    assert!(!ada_trusts_bram_after(history(&[&[gives, gets], &[]]), &in_turn));
    let together = [ordered("deed helped b a", 0), ordered("deed helped a b", 0)];
    assert!(ada_trusts_bram_after(history(&[&[gives, gets], &[]]), &together));
}

#[test]
fn history_adds_and_clamps_on_both_sides_of_a_reciprocal_value() {
    let mut story = Story::new(json!({
        "schema": [category("past", &["years"], "reciprocal", json!(5))],
        "history": history(&[&["past years ada bram + 200"], &["past years bram ada - 30"]]),
        "rules": [rule(&["past years a b = 70"], wish("past years a b", 1))],
    }));
    assert_eq!(story.score("past_years_up", "ada", "bram"), 1.0);
}

#[test]
fn a_trigger_sees_what_its_earlier_matches_wrote() {
    let mut story = Story::new(json!({
        "history": history(&[&["trait bold ada"]]),
        "triggerRules": [{
            "conditions": all(&["trait bold a", "not trait vain b"]),
            "effects": all(&["trait bold b", "not trait bold a", "trait vain a"]),
        }],
        "volitionRules": [rule(&["trait bold a"], wish("feeling trust a b", 1))],
    }));
    story.step();
    let scores = ["bram", "cleo", "dov"].map(|who| story.score(TRUST, who, "ada"));
    assert_eq!(scores, [0.0, 0.0, 1.0]);
}
