//! `cif import ensemble`

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::checking::{run, write};

const IMPORT: [&str; 5] = ["import", "ensemble", "data", "-o", "new/My World"];

/// A world in files whose names say nothing, among files that are no part of it.
fn game() -> TempDir {
    let friends = |first, second| json!({"category": "bond", "type": "friends", "first": first, "second": second});
    let (mut intent, mut effect) = (friends("initiator", "responder"), friends("x", "y"));
    intent["intentType"] = json!("start");
    (effect["intentType"], effect["weight"]) = (json!(true), json!(2));
    let rules = json!({"type": "volition", "rules": [{"effects": [effect]}]});
    let bond = json!({"category": "bond", "types": ["friends"], "isBoolean": true,
                      "directionType": "reciprocal"});
    let actions = json!([
        {"name": "BEFRIEND", "intent": intent, "leadsTo": ["wave"]},
        {"name": "wave", "displayName": "Ahoy!", "effects": [friends("initiator", "responder")]},
    ]);
    let folder = TempDir::new().unwrap();
    for (path, contents) in [
        ("1.json", json!({"cast": {"ada": {"name": "Ada"}, "bram": {"name": "Bram"}}})),
        ("2.JSON", json!({"schema": [bond]})),
        ("3.json", json!({"actions": actions})),
        ("4.json", rules.clone()),
        ("more/5.json", rules.clone()),
        ("_bak_rules/5.json", rules),
        ("package.json", json!({"name": "game"})),
    ] {
        write(&folder, &format!("data/{path}"), contents.to_string());
    }
    folder
}

#[test]
fn an_imported_world_scores_and_plays() {
    let folder = game();
    let (status, said) = run(&folder, &IMPORT);
    assert_eq!(status, 0, "{said}");
    assert!(said.contains("package.json:1:1: this file is left out"), "{said}");
    assert!(said.contains("_bak_rules` is left out"), "{said}");

    let (_, scores) = run(&folder, &["scores", IMPORT[4], "--json"]);
    let scores: serde_json::Value = serde_json::from_str(&scores).unwrap();
    assert_eq!(scores["ada"]["bram"]["bond_friends_up"], 4);
    assert_eq!(run(&folder, &["fmt", "--check", IMPORT[4]]).0, 0);
    assert_eq!(run(&folder, &["lint", IMPORT[4]]).0, 0);
    assert!(run(&folder, &["run", IMPORT[4], "--for", "5s"]).1.contains("Ahoy!"));
}

#[test]
fn a_folder_with_files_is_not_overwritten() {
    let folder = game();
    write(&folder, "new/My World/facts.cif", "trait kind");
    let (status, said) = run(&folder, &IMPORT);
    assert!(status == 1 && said.contains("exists already"), "{said}");
    let pack = folder.path().join(IMPORT[4]);
    assert_eq!(fs::read_to_string(pack.join("facts.cif")).unwrap(), "trait kind");
    assert_eq!(pack.read_dir().unwrap().count(), 1);
}

#[test]
fn nothing_is_written_for_a_faulty_world() {
    for (path, text, cause) in [
        ("data/4.json", "{\n\"rules\": [1 2]}", "4.json:2:13"),
        ("data/1.json", "{}", "gives a `cast`"),
    ] {
        let folder = game();
        write(&folder, path, text);
        let (status, said) = run(&folder, &IMPORT);
        assert!(status == 1 && said.contains(cause), "{said}");
        assert!(!folder.path().join("new").exists());
    }
    assert_eq!(run(&game(), &["import", "ensemble", "data/1.json", "-o", "new"]).0, 2);
}
