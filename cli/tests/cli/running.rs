//! `cif run`, `scores`, `bench` and `appraise`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::checking::{command, run, write};

pub const VILLAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/packs/village");
pub const FEUD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/packs/feud");

/// What a command that succeeds prints as JSON, a value a line.
pub fn json_of(folder: &TempDir, arguments: &[&str]) -> Vec<Value> {
    let output = command(folder.path(), arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn the_readme_shows_what_its_pack_prints() {
    let (folder, readme) = (TempDir::new().unwrap(), include_str!("../../../README.md"));
    let block = |kind: &str| {
        readme.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    write(&folder, "pack.toml", "[pack]\nname = \"readme\"");
    write(&folder, "readme.cif", block("cif"));
    let (status, printed) = run(&folder, &["run", "--for", "30s"]);
    assert!(status == 0 && printed.contains(block("text")), "{printed}");
}

#[test]
fn with_no_pack_it_plays_a_tavern() {
    let (status, printed) = run(&TempDir::new().unwrap(), &["run", "--for", "30s"]);
    assert!(
        status == 0 && printed.matches(" intent)").count() > 3 && printed.contains("-> "),
        "{printed}"
    );
}

#[test]
fn a_seed_gives_the_same_events_from_source_and_from_the_compiled_pack() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(&folder, &["build", FEUD, "-o", "feud.cifpack"]).0, 0);
    let events = json_of(&folder, &["run", FEUD, "--seed", "3"]);
    assert_eq!(events, json_of(&folder, &["run", "feud.cifpack", "--seed", "3"]));
    assert_ne!(events, json_of(&folder, &["run", FEUD, "--seed", "4"]));
    for (kind, fields) in [
        ("line", &["speaker", "text"][..]),
        ("exchange", &["initiator", "receiver", "interaction", "intent", "outcome"]),
    ] {
        let event = events.iter().find(|event| event["kind"] == kind).unwrap();
        assert!(
            event["t"].is_u64() && fields.iter().all(|&field| event[field].is_string()),
            "{event}"
        );
    }
}

#[test]
fn a_run_that_is_saved_and_loaded_equals_the_unbroken_one() {
    let folder = TempDir::new().unwrap();
    let first = json_of(&folder, &["run", "--for", "20500ms", "--save", "a.save"]);
    let second =
        json_of(&folder, &["run", "--for", "19500ms", "--load", "a.save", "--save", "a.save"]);
    assert_eq!([first, second].concat(), json_of(&folder, &["run", "--for", "40s"]));
}

#[test]
fn a_damaged_save_is_neither_loaded_nor_overwritten() {
    let folder = TempDir::new().unwrap();
    json_of(&folder, &["run", VILLAGE, "--save", "a.save"]);
    let cut = fs::read(folder.path().join("a.save")).unwrap()[..100].to_vec();
    write(&folder, "a.save", &cut);
    for flag in ["--load", "--save"] {
        let (status, printed) = run(&folder, &["run", VILLAGE, flag, "a.save"]);
        assert!(status == 1 && printed.contains("checksum"), "{printed}");
    }
    assert_eq!(fs::read(folder.path().join("a.save")).unwrap(), cut);
}

#[test]
fn a_closed_pipe_is_no_error_and_does_not_cut_a_save_short() {
    let folder = TempDir::new().unwrap();
    let arguments = ["run", VILLAGE, "--for", "1h", "--save"];
    let mut child = command(folder.path(), &arguments)
        .arg("piped.save")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(run(&folder, &[&arguments[..], &["whole.save"]].concat()).0, 0);
    let [piped, whole] =
        ["piped.save", "whole.save"].map(|name| fs::read(folder.path().join(name)).unwrap());
    assert!(piped == whole);
}

#[test]
fn control_characters_in_a_line_do_not_reach_the_terminal() {
    let folder = TempDir::new().unwrap();
    write(&folder, "pack.toml", "[pack]\nname = \"noisy\"");
    write(
        &folder,
        "a.cif",
        "interaction hail { initiator { +1 } }\ndialog hail { \"\u{1b}[2JHo\" }\nscene s {\n character a \"\u{7}A\"\n character b\n}",
    );
    for arguments in [&["run"][..], &["scores"], &["sim", "--seeds", "1", "--for", "1m"]] {
        let (_, printed) = run(&folder, arguments);
        assert!(!printed.contains(['\u{1b}', '\u{7}']), "{printed:?}");
    }
}

#[test]
fn watching_takes_up_an_edit_and_outlives_a_faulty_one() {
    let source = |line: &str| {
        let quick = "settings {\n energy_gain = 1\n approach_time = 0s\n line_time = 0s\n}";
        format!(
            "{quick}\ninteraction hail {{ initiator {{ +1 }} }}\ndialog hail {{ {line} }}\nscene s {{\n character a\n character b\n}}"
        )
    };
    let folder = TempDir::new().unwrap();
    write(&folder, "pack.toml", "[pack]\nname = \"live\"");
    write(&folder, "a.cif", source("\"Old words.\""));
    let mut watching = command(folder.path(), &["run", "--watch", "--for", "2m"]);
    let mut child = watching.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut talk = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(talk.any(|line| line.contains("Old words.")));
    write(&folder, "a.cif", source("\"{unknown}\""));
    assert!(
        remarks.any(|line| line.contains("the old rules go on"))
            && talk.any(|line| line.contains("Old words."))
    );
    write(&folder, "a.cif", source("\"New words.\""));
    assert!(talk.any(|line| line.contains("New words.")));
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn wrong_usage_has_status_2_and_says_what_there_is() {
    let folder = TempDir::new().unwrap();
    for (flag, value, advice) in
        [("--scene", "moon", "green"), ("--for", "5", "`3s`"), ("--lang", "no such", "pt-BR")]
    {
        let (status, printed) = run(&folder, &["run", VILLAGE, flag, value]);
        assert!(status == 2 && printed.contains(advice), "{printed}");
    }
}

#[test]
fn scores_cover_every_pair_and_can_wait() {
    let folder = TempDir::new().unwrap();
    let scores = json_of(&folder, &["scores", VILLAGE]).remove(0);
    assert_eq!(scores["brid"]["cass"]["likes_them"], 5);
    assert_eq!(
        scores["ansel"]["cass"],
        json!({ "grudge": 0, "hurtful": 5, "is_liked": 0, "likes_them": 0, "mutual_friends": 1 })
    );
    let later = json_of(&folder, &["scores", VILLAGE, "--wait", "2m"]).remove(0);
    assert_eq!(
        (&later["ansel"]["cass"]["grudge"], &later["ansel"]["cass"]["hurtful"]),
        (&json!(-0.5), &json!(2))
    );

    let rows =
        scores.as_object().unwrap().values().flat_map(|row| row.as_object().unwrap().values());
    let sum: f64 = rows
        .flat_map(|pair| pair.as_object().unwrap().values())
        .map(|score| score.as_f64().unwrap())
        .sum();
    assert_eq!(json_of(&folder, &["bench", VILLAGE])[0]["total"], sum);
}

#[test]
fn appraise_gives_each_known_case_its_emotion_and_distances() {
    let folder = TempDir::new().unwrap();
    let known: Value =
        serde_json::from_str(include_str!("../../../tests/fixtures/appraisals.json")).unwrap();
    for case in known["vectors"].as_array().unwrap() {
        let flags = case["appraisal"].as_object().unwrap().iter().map(|(variable, label)| {
            let short = variable.replace("causal_attribution", "cause");
            format!("--{}={}", short.rsplit('_').next().unwrap(), label.as_str().unwrap())
        });
        let flags: Vec<_> =
            ["appraise".into(), "battleship".into()].into_iter().chain(flags).collect();
        let found =
            json_of(&folder, &flags.iter().map(String::as_str).collect::<Vec<_>>()).remove(0);
        let distance =
            |it: &Value| json!(it["sum"].as_f64().unwrap() / it["count"].as_f64().unwrap());
        let distances = case["distances"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, it)| (name.clone(), distance(it)));
        assert_eq!(
            (&found["emotion"], &found["distances"]),
            (&case["emotion"], &distances.collect()),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn watching_takes_up_an_edit_while_the_world_lags_behind_the_clock() {
    let busy = "trigger busy every 100ms for each a here, b here, c here { a.steps += 1 }";
    let hello = "event hello\ntrigger greet on started { emit hello }";
    let cast: String = (0..100).map(|at| format!("character c{at}\n")).collect();
    let folder = TempDir::new().unwrap();
    write(&folder, "pack.toml", "[pack]\nname = \"slow\"");
    write(&folder, "a.cif", format!("fact steps: number\n{hello}\n{busy}\nscene s {{\n{cast}}}"));
    let arguments = ["run", "--watch", "--for", "1m"];
    let mut watching = command(folder.path(), &arguments);
    let mut child = watching.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut events = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(events.next().is_some());
    write(&folder, "b.cif", "tag new");
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(remarks.any(|line| line == "reloaded"));
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn figures_are_not_given_for_rules_that_were_cut_short() {
    let folder = TempDir::new().unwrap();
    write(&folder, "pack.toml", "[pack]\nname = \"echoes\"");
    let rules =
        "event echo\ntrigger again on echo { emit echo }\ntrigger first every 1s { emit echo }";
    write(&folder, "echo.cif", format!("{rules}\nscene cave {{ character ann }}"));
    for arguments in [&["scores", "--wait", "1s"][..], &["sim", "--seeds", "1..1", "--for", "1s"]] {
        let (status, printed) = run(&folder, arguments);
        assert!(status == 1 && printed.contains("`again` at echoes/echo.cif:2"), "{printed}");
    }
}
