//! `cif new`, `cif test`, `cif explain` and `cif completions`

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::checking::{command, run, workshop, write};

fn town() -> TempDir {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(&folder, &["new", "town"]).0, 0);
    folder
}

fn json_lines(folder: &TempDir, line: &str) -> Vec<Value> {
    let arguments: Vec<_> = line.split(' ').chain(["--json"]).collect();
    let output = command(folder.path(), &arguments).output().unwrap();
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

fn assert_works(folder: &TempDir, pack: &str) {
    let (status, findings) = run(folder, &["lint", pack, "--deny-warnings"]);
    assert_eq!(status, 0, "{findings}");
    assert!(run(folder, &["test", pack]).1.ends_with("1 passed, 0 failed\n"));
    assert!(run(folder, &["run", pack, "--for", "30s"]).1.contains("#1"));
}

#[test]
fn a_new_pack_and_mods_of_every_kind_of_base_work_at_once() {
    let folder = workshop();
    assert_eq!(run(&folder, &["build", "my basé", "-o", "base.cifpack"]).0, 0);
    assert_eq!(run(&folder, &["new", "Bríd's town"]).0, 0);
    assert_works(&folder, "Bríd's town");
    for (pack, base) in [
        ("mods/one", "Bríd's town"),
        ("mods/two", "mods/one"),
        ("sceneless", "my basé"),
        ("compiled", "base.cifpack"),
        ("shipped", "bannerlord"),
    ] {
        assert_eq!(run(&folder, &["new", pack, "--mod-of", base]).0, 0);
        assert_works(&folder, pack);
    }
}

#[test]
fn new_writes_nothing_over_a_folder_or_for_a_name_or_base_that_cannot_be() {
    let folder = town();
    write(&folder, "town/greet.cif", "mine");
    assert_eq!(run(&folder, &["new", "town"]).0, 1);
    assert_eq!(fs::read_to_string(folder.path().join("town/greet.cif")).unwrap(), "mine");
    assert_eq!(run(&folder, &["new", "cif"]).0, 2);
    assert_eq!(run(&folder, &["new", "bannerlord", "--mod-of", "bannerlord"]).0, 2);
    assert_eq!(run(&folder, &["new", "mine", "--mod-of", "nothing"]).0, 2);
    assert_eq!(run(&folder, &["new", "mine", "--mod-of", "town"]).0, 1);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_failing_test_sets_the_status_and_names_its_line() {
    let folder = town();
    write(
        &folder,
        "town/wrong.cif",
        "test \"\u{1b}[2J\" {\n scene square\n expect ann.kind < 0\n}",
    );
    let (status, printed) = run(&folder, &["test", "town"]);
    assert_eq!(status, 1);
    assert!(printed.contains("wrong.cif:3: expect ann.kind < 0") && !printed.contains('\u{1b}'));
    assert!(printed.contains("ann.kind = 0.8") && printed.ends_with("1 passed, 1 failed\n"));

    let results = json_lines(&folder, "test town --seed 9");
    assert_eq!((&results[0]["passed"], &results[1]["passed"]), (&true.into(), &false.into()));
    assert_eq!(
        (&results[1]["failure"]["line"], &results[1]["failure"]["seed"]),
        (&3.into(), &9.into())
    );
    assert_eq!(run(&folder, &["test", "town", "--filter", "snub"]).0, 0);
    assert_eq!(run(&folder, &["test", "town", "--filter", "nothing"]).0, 2);
}

#[test]
fn a_base_is_tested_under_its_mod_only_when_it_is_named() {
    let folder = town();
    run(&folder, &["new", "saints", "--mod-of", "town"]);
    write(&folder, "saints/kind.cif", "extend interaction greet { receiver { +9 } }");
    assert_eq!(run(&folder, &["test", "saints"]).0, 0);
    assert_eq!(run(&folder, &["test", "town", "saints"]).0, 1);
}

#[test]
fn the_exchange_that_is_explained_is_the_one_that_run_gives() {
    let folder = town();
    let events = json_lines(&folder, "run town --seed 5 --for 1m");
    let exchanges: Vec<_> = events.iter().filter(|event| event["kind"] == "exchange").collect();
    assert!(exchanges.len() >= 4);
    for event in exchanges {
        let line = format!("explain town --seed 5 --exchange {}", event["exchange"]);
        let explained = json_lines(&folder, &line).remove(0);
        assert_eq!(explained["initiator"], event["initiator"]);
        assert_eq!(explained["chosen"]["receiver"], event["receiver"]);
        assert_eq!(explained["chosen"]["response"]["outcome"], event["outcome"]);
        assert_eq!(explained["ending"]["changes"], event["changes"]);
    }
}

#[test]
fn explain_says_what_is_wrong_with_a_question() {
    let folder = town();
    write(&folder, "town/mute.cif", "extend interaction greet { requires me.kind > 0.9 }");
    for (line, status, message) in [
        ("--me Ann --you bo", 0, "greet requires me.kind > 0.9"),
        ("--me ann --you di", 2, "try ann, bo, cy"),
        ("--me ann --you ann", 2, "two different characters"),
        ("--me ann --you bo --why grete", 2, "no interaction called `grete`"),
        ("--me ann --you bo --influence warmth", 2, "no rule called `warmth`"),
        ("--me ann", 2, "--you"),
        ("--exchange 0", 2, "--exchange"),
        ("--exchange 1", 1, "there is no exchange 1"),
    ] {
        let arguments: Vec<_> = ["explain", "town"].into_iter().chain(line.split(' ')).collect();
        let (found, printed) = run(&folder, &arguments);
        assert!(found == status && printed.contains(message), "{line}: {printed}");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script) = run(&TempDir::new().unwrap(), &["completions", shell]);
        assert!(status == 0 && script.contains("explain") && script.contains("mod-of"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failing_test() {
    let folder = workshop();
    let tests = "test \"sound\" { expect 1 < 2 }\ntest \"faulty\" { expect 2 < 1 }";
    write(&folder, "feud/tests.cif", tests);
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(folder.path(), &["test", "feud"]).stdout(closed).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b"1 passed, 1 failed\n"[..]));
}
