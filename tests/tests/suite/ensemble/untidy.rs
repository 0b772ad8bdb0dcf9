//! Worlds as people publish them.

use super::*;

#[test]
fn earlier_spellings_are_read() {
    let mut story = Story::new(json!({
        "schema": [{"class": "net", "types": ["Trust"], "isBoolean": false,
                    "directionType": "directed", "defaultValue": 50, "allowIntent": true}],
        "type": "volition",
        "rules": [{
            "conditions": [{"class": "net", "type": "trust", "first": "x", "second": "y",
                            "operator": ">=", "value": "50"}],
            "effects": [{"class": "net", "type": "trust", "first": "x", "second": "y",
                         "intentDirection": false, "weight": 2.5}],
        }],
    }));
    story.assert_remarks(&[]);
    assert_eq!(story.score("net_trust_down", "ada", "bram"), 2.5);
}

#[test]
fn any_text_serves_as_any_name() {
    let odd =
        ["other", "place", "min", "energy", "move", "3rd", "naïve", "好", "½", "?", "a\n\"{b}\\"];
    for name in cif_dsl::RESERVED.into_iter().chain(odd) {
        let of = |category: &str, second: Option<&str>| json!({"category": category, "type": name, "first": name, "second": second});
        let (own, pair) = (of("own", None), of("pair", Some("z")));
        let want = json!({"category": "own", "type": "plain", "first": "z", "intentType": true});
        let mut story = Story::new(json!({
            "schema": [
                category("own", &[name, "plain"], "undirected", json!(false)),
                category("pair", &[name], "directed", json!(false)),
            ],
            "cast": {name: {"name": name}, "z": {}, "y": {}},
            "history": [{"pos": 0, "data": [own]}],
            "triggerRules": [{"name": name, "conditions": [own], "effects": [pair]}],
            "volitionRules": [{"name": name, "conditions": [pair], "effects": [with(want.clone(), json!({"weight": 3}))]}],
            "actions": [{"name": name, "displayName": name, "intent": want, "conditions": [pair], "effects": [pair]}],
        }));
        assert_eq!(story.score("own_plain_up", "z", "y"), 0.0, "{name}");
        story.step();
        assert_eq!(story.score("own_plain_up", "z", "y"), 3.0, "{name}");
        assert!(story.world.characters().any(|who| *who.name == *name), "{name}");
    }
}

#[test]
fn names_that_collide_are_kept_apart_and_reported() {
    let mut story = Story::new(json!({
        "schema": [category("2d", &["hot-headed", "hot_headed"], "undirected", json!(false))],
        "cast": {"Mr. X": {}, "mr-x": {}, "you": {}, "7": {}},
        "history": history(&[&["2d hot-headed mr-x"]]),
        "rules": [
            rule(&["2d hot-headed a"], wish("2d hot-headed a", 1)),
            rule(&["not 2d hot_headed a"], wish("2d hot_headed a", 2)),
        ],
    }));
    story.assert_remarks(&[
        "`mr_x_2`",
        "`you_`",
        "`_7`",
        "`_2d_hot_headed_up`",
        "`_2d_hot_headed_up_2`",
    ]);
    assert_eq!(story.score("_2d_hot_headed_up", "mr_x", "_7"), 0.0);
    assert_eq!(story.score("_2d_hot_headed_up", "mr_x_2", "you_"), 1.0);
    assert_eq!(story.score("_2d_hot_headed_up_2", "mr_x_2", "you_"), 2.0);
}

#[test]
fn what_is_left_out_is_named_and_the_rest_counts() {
    let trust = |weight| wish("feeling trust a b", weight);
    let crowd: Vec<_> = ('c'..='k').map(|role| format!("not trait bold {role}")).collect();
    let mut story = Story::new(json!({
        "history": history(&[&["trait tall ada", "trait bold zed", "feeling trust ada ada = 3"]]),
        "rules": [
            with(rule(&[], trust(1)), json!({"colour": "red"})),
            with(rule(&[], trust(2)), json!({"colour": "blue", "isActive": false})),
            rule(&["weather rain a"], trust(4)),
            rule(&["feeling trust a b ~ 3"], trust(8)),
            rule(&["not trait lucky a"], trust(16)),
            rule(&crowd.iter().map(String::as_str).collect::<Vec<_>>(), trust(32)),
        ],
    }));
    story.assert_remarks(&[
        "has no type `tall`",
        "`zed` is not in the cast",
        "needs two different characters",
        "the key `colour` of a rule is left out (and 1 more)",
        "is not active",
        "no category `weather`",
        "`\"~\"` is not",
        "`lucky`, so it is added",
        "9 roles",
    ]);
    assert_eq!(story.score("feeling_trust_up", "ada", "bram"), 17.0);
    assert!(story.text.contains("// +2\n"));
}

#[test]
fn every_malformed_file_is_reported_with_its_line_and_cause() {
    let files = [
        ("a.json", "{\n  \"cast\": {\"é\": {},}\n}".into()),
        ("b.json", "{\n\n\"schema\": 3}".into()),
        ("c.json", "[".repeat(100_000)),
    ];
    let errors = import::ensemble("story", &Sources::new("data", files)).unwrap_err().to_string();
    let errors: Vec<_> = errors.lines().collect();
    assert_eq!(
        errors[0],
        "data/a.json:2:20: this is not JSON: a comma ends the list or object that closes here"
    );
    assert_eq!(errors[1], "data/b.json:3:11: `3` is not a list");
    assert!(errors[2].starts_with("data/c.json:1:"), "{}", errors[2]);
}

#[test]
fn a_long_history_is_spread_over_files() {
    let cast: Value = (0..101).map(|at| (format!("c{at}"), json!({}))).collect();
    let pairs = (0..101).flat_map(|a| (0..101).filter(move |&b| a != b).map(move |b| (a, b)));
    let data: Value = pairs.map(|(a, b)| about(&format!("deed helped c{a} c{b}"))).collect();
    let rules = [rule(&["deed helped a b"], wish("feeling trust a b", 1))];
    let mut story =
        Story::new(json!({"cast": cast, "history": [{"pos": 0, "data": data}], "rules": rules}));
    assert!(story.text.contains("extend scene"));
    assert_eq!(story.score("feeling_trust_up", "c100", "c99"), 1.0);
}
