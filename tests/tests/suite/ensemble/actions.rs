//! Which actions are offered, accepted and refused.

use cif_engine::{Outcome, Proposal, What};

use super::*;

fn root(intent: &str, children: &[&str]) -> Value {
    let intent = with(about(intent), json!({"intentType": true}));
    json!({"name": "ROOT", "intent": intent, "leadsTo": children})
}

fn leaf(name: &str, conditions: &[&str], effect: &str) -> Value {
    json!({"name": name, "conditions": all(conditions), "effects": all(&[effect])})
}

fn weighed(action: Value, rules: &[(&str, i32)]) -> Value {
    let rule =
        |&(test, weight): &(&str, i32)| json!({"conditions": all(&[test]), "weight": weight});
    with(action, json!({"influenceRules": rules.iter().map(rule).collect::<Value>()}))
}

/// Ada is bold, and wants everyone's trust by 5. Cleo is vain, and shuns it. The rest do not care.
fn courting(records: &[&str], actions: &[Value]) -> Story {
    let root = root("feeling trust initiator responder", &[actions[0]["name"].as_str().unwrap()]);
    Story::new(json!({
        "history": history(&[&[&["trait bold ada", "trait vain cleo"], records].concat()]),
        "rules": [
            rule(&["trait bold a"], wish("feeling trust a b", 5)),
            rule(&["trait vain a"], wish("feeling trust a b", -1)),
        ],
        "actions": ([&[root], actions].concat()),
    }))
}

impl Story {
    /// As `interaction score`, or `interaction about score`, best first.
    fn offers(&mut self, me: &str, you: &str) -> Vec<String> {
        let offers = self.world.offers(self.id(me), self.id(you)).unwrap().into_iter();
        let about =
            |offer: &cif_engine::Offer| offer.about.as_ref().map(|it| format!(" {}", it.key));
        offers
            .map(|it| format!("{}{} {}", it.interaction, about(&it).unwrap_or_default(), it.score))
            .collect()
    }

    fn play(&mut self, me: &str, you: &str, interaction: &str) -> (Outcome, Vec<String>) {
        self.world.start_exchange(Proposal::new(self.id(me), self.id(you), interaction)).unwrap();
        self.step();
        let mut lines = Vec::new();
        for event in self.world.events() {
            match event.what {
                What::Line { text, .. } => lines.push(text),
                What::Exchange { outcome, .. } => return (outcome, lines),
                _ => {}
            }
        }
        panic!("`{interaction}` did not end within a step");
    }

    fn coin(&self, who: &str) -> String {
        self.world.get("coin", self.id(who)).unwrap().to_string()
    }
}

#[test]
fn the_receiver_accepts_unless_their_volition_is_below_zero() {
    let mut story = courting(
        &[],
        &[
            json!({"name": "CONFIDE", "displayName": "A word, %responder%?", "leadsTo": ["no", "yes"]}),
            with(
                leaf("yes", &[], "purse coin responder + 1"),
                json!({"successMessage": "{Gladly}"}),
            ),
            with(
                leaf("no", &[], "purse coin initiator - 3"),
                json!({"isAccept": false, "failMessage": "No."}),
            ),
        ],
    );
    story.assert_remarks(&[]);
    assert_eq!(story.offers("ada", "bram"), ["confide 5"]);
    assert_eq!(story.offers("bram", "ada"), [""; 0], "he has no volition");
    assert_eq!(story.offers("cleo", "ada"), [""; 0], "hers is below zero");

    let (outcome, lines) = story.play("ada", "bram", "confide");
    assert_eq!(
        (outcome, lines.join(" / ")),
        (Outcome::Positive, "A word, Bram? / {Gladly}".into())
    );
    assert_eq!([story.coin("ada"), story.coin("bram")], ["10", "11"]);
    let (outcome, lines) = story.play("ada", "cleo", "confide");
    assert_eq!((outcome, &*lines[1]), (Outcome::Negative, "No."));
    assert_eq!([story.coin("ada"), story.coin("cleo")], ["7", "10"]);
}

#[test]
fn conditions_and_influence_rules_add_up_along_the_way() {
    let gift = "purse coin responder + 1";
    let group = json!({"name": "GIVE", "conditions": all(&["feeling trust initiator responder > 20"]),
                       "leadsTo": ["aRing", "a coin", "a song", "spurned"]});
    let mut story = courting(
        &["feeling trust ada dov = 0"],
        &[
            weighed(group, &[("trait bold initiator", 2), ("trait bold responder", 100)]),
            leaf("aRing", &["purse coin initiator > 50"], gift),
            weighed(leaf("a coin", &[], gift), &[("purse coin initiator < 20", -7)]),
            weighed(leaf("a song", &[], gift), &[("trait bold initiator", -8)]),
            with(
                leaf("spurned", &[], gift),
                json!({"isAccept": false, "performance": [[{"text": "Oh."}]]}),
            ),
        ],
    );
    assert_eq!(story.offers("ada", "bram"), ["a_coin 0"]);
    assert_eq!(story.offers("ada", "cleo"), ["spurned 7"]);
    assert_eq!(story.offers("ada", "dov"), [""; 0]);
    assert_eq!(story.offers("cleo", "ada"), ["a_song 99", "a_coin 92"]);
    assert_eq!(story.play("ada", "cleo", "spurned"), (Outcome::Negative, vec!["Oh.".into()]));
}

#[test]
fn further_roles_go_to_those_who_give_the_best_score() {
    let tests = ["trait bold initiator", "purse coin giver > 0", "purse coin taker > 0"];
    let mut story = courting(
        &["purse coin dov = 30"],
        &[weighed(
            leaf("broker", &tests, "purse coin taker + 1"),
            &[("trait vain taker", 4), ("purse coin taker > 20", -2), ("purse coin giver > 20", 1)],
        )],
    );
    assert_eq!(story.offers("ada", "bram"), ["broker dov 10", "broker cleo 3"]);
    story.play("ada", "bram", "broker");
    assert_eq!([story.coin("cleo"), story.coin("dov")], ["11", "30"]);
}

#[test]
fn nobody_refuses_what_another_does_for_themselves() {
    let mut story = Story::new(json!({
        "history": history(&[&["trait bold ada"]]),
        "rules": [rule(&["trait bold a"], wish("purse coin a", 9)), rule(&[], wish("purse coin a", -1))],
        "actions": [root("purse coin initiator", &["work"]), leaf("work", &[], "purse coin initiator + 5")],
    }));
    assert_eq!(story.play("ada", "bram", "work").0, Outcome::Positive);
    assert_eq!(story.coin("ada"), "15");
}

#[test]
fn a_role_that_is_nearly_a_party_is_remarked_on() {
    let work = leaf("work", &[], "purse coin Initiator + 5");
    let story = Story::new(json!({ "actions": [root("purse coin initiator", &["work"]), work] }));
    story.assert_remarks(&["`Initiator` is a third party"]);
}

#[test]
fn circles_and_loose_ends_are_named_and_the_rest_plays() {
    let mut story = courting(
        &[],
        &[
            json!({"name": "TALK", "leadsTo": ["TALK", "lost", "chat"]}),
            leaf("chat", &[], "bond friends initiator responder"),
            leaf("chat", &[], "trait vain initiator"),
            leaf("stray", &[], "trait vain initiator"),
        ],
    );
    story.assert_remarks(&[
        "leads in a circle",
        "to `lost`",
        "an earlier action",
        "`stray` is left out",
    ]);
    assert_eq!(story.offers("ada", "bram"), ["chat 5"]);
}

/// Each level has `width` actions, which all lead to all of the next.
fn tower(levels: usize, width: usize) -> Story {
    let names = |level: usize| (0..width).map(move |at| format!("n{level}_{at}"));
    let level = |level: usize| {
        names(level).map(move |name| match level + 1 < levels {
            true => json!({"name": name, "leadsTo": names(level + 1).collect::<Value>()}),
            false => leaf(&name, &[], "trait vain initiator"),
        })
    };
    courting(&[], &(0..levels).flat_map(level).collect::<Vec<_>>())
}

#[test]
fn a_deep_tree_imports_and_one_with_endless_ways_is_named() {
    assert_eq!(tower(3000, 1).offers("ada", "bram"), ["n2999_0 5"]);
    assert_eq!(tower(4, 2).offers("ada", "bram").len(), 8);
    assert!(tower(40, 2).remarks[0].contains("`ROOT` is left out: there are too many ways"));
}
