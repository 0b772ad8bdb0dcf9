//! Worlds imported from Ensemble.

mod actions;
mod scores;
mod untidy;

use std::time::Duration;

use cif_dsl::import::{self, Imported};
use cif_dsl::{Sources, check_all};
use cif_engine::{CharacterId, World};
use serde_json::{Value, json};

struct Story {
    world: World,
    /// All the pack's files.
    text: String,
    remarks: Vec<String>,
}

impl Story {
    fn from_files(files: &Sources) -> Self {
        let Imported { files, remarks } = import::ensemble("story", files).unwrap();
        let text: String = files.iter().map(|(_, text)| text.as_str()).collect();
        let rules = check_all([Sources::new("", files)]).into_rules();
        let rules = rules.unwrap_or_else(|errors| panic!("{errors}\n{text}"));
        let scene = rules.default_scene().unwrap().to_owned();
        let mut world = World::new(rules, 0);
        world.add_scene(&scene).unwrap();
        Self { world, text, remarks: remarks.iter().map(ToString::to_string).collect() }
    }

    /// A world with these keys, and unless they give others, a small schema and a cast of four.
    fn new(mut world: Value) -> Self {
        let usual = json!({
            "schema": [
                category("trait", &["bold", "vain"], "undirected", json!(false)),
                category("purse", &["coin"], "undirected", json!(10)),
                category("feeling", &["trust"], "directed", json!(50)),
                category("bond", &["friends"], "reciprocal", json!(false)),
                with(category("deed", &["helped"], "directed", json!(false)), json!({"duration": 0})),
            ],
            "cast": {"ada": {"name": "Ada"}, "bram": {"name": "Bram"}, "cleo": {}, "dov": {}},
        });
        world = with(usual, world);
        Self::from_files(&Sources::new("", [("world.json", format!("{world:#}"))]))
    }

    fn id(&self, who: &str) -> CharacterId {
        self.world.find(who).unwrap_or_else(|| panic!("there is no `{who}` in\n{}", self.text))
    }

    fn score(&mut self, influence: &str, me: &str, you: &str) -> f64 {
        self.world.influence(influence, self.id(me), self.id(you)).unwrap().to_f64()
    }

    fn step(&mut self) {
        self.world.advance_quietly(Duration::from_secs(1)).unwrap();
    }

    #[track_caller]
    fn assert_remarks(&self, expected: &[&str]) {
        let is_said = |(remark, part): (&String, &&str)| {
            remark.contains(part) && remark.starts_with("world.json:")
        };
        let all_said =
            self.remarks.len() == expected.len() && self.remarks.iter().zip(expected).all(is_said);
        assert!(all_said, "{:#?}", self.remarks);
    }
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn category(name: &str, types: &[&str], direction: &str, default: Value) -> Value {
    json!({"category": name, "types": types, "directionType": direction,
           "isBoolean": default.is_boolean(), "defaultValue": default, "actionable": true})
}

/// From `category type first [second] [operator value]`, or with `not` in front.
fn about(short: &str) -> Value {
    let (short, is_negated) =
        short.strip_prefix("not ").map_or((short, false), |rest| (rest, true));
    let mut words: Vec<_> = short.split(' ').collect();
    let mut more = if is_negated { json!({"value": false}) } else { json!({}) };
    if let Ok(value) = words[words.len() - 1].parse::<i32>() {
        more = json!({"operator": words[words.len() - 2], "value": value});
        words.truncate(words.len() - 2);
    }
    let keys = ["category", "type", "first", "second"].into_iter().zip(words);
    with(keys.collect(), more)
}

fn wish(short: &str, weight: i32) -> Value {
    with(about(short), json!({"weight": weight, "intentType": true}))
}

fn rule(conditions: &[&str], effect: Value) -> Value {
    json!({"name": "a rule", "conditions": all(conditions), "effects": [effect]})
}

fn all(predicates: &[&str]) -> Value {
    predicates.iter().copied().map(about).collect()
}

/// The records of each step, from the first on.
fn history(steps: &[&[&str]]) -> Value {
    (0..).zip(steps).map(|(pos, data)| json!({"pos": pos, "data": all(data)})).collect()
}
