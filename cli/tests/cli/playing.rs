//! `cif play`, from piped input.

use std::fs::File;

use tempfile::TempDir;

use crate::checking::{command, write};

const INN: &str = r#"
feeling friendly in -10..10
intent warm, cold
rumor bad_ale { "the ale is watered" }
rumor thief(who: character) { "{who} steals spoons" }
phrase standing {
    "{me} likes you." when friendly(me, you) > 0
    "{me} hardly knows you."
}
trigger gossip on started { start rumor bad_ale() }

interaction praise {
    requires intent is warm and me is player
    receiver { +1 }
    on positive { friendly(receiver, initiator) += 1 }
}
dialog praise {
    "Fine hat, {you}."
    [positive] "Thank you."
}
interaction ask {
    requires me is player and intent is cold
    asks rumor
}
dialog ask {
    "Any news?"
    [neutral] "They say {rumor}."
}
interaction slander {
    requires me is player and intent is cold
    about victim here
    on opening { start lie thief(victim) by initiator }
}
dialog slander { "I hear {rumor}." }
interaction beg { requires you is player and me.idle > 30s }
dialog beg {
    "A coin?"
    [positive] "Here."
}

default scene inn "The Inn" {
    character ann "Ann"
    character bo "Bo"
}
scene yurt "The Yurt" { character cho "Cho" }
"#;

fn play(folder: &TempDir, arguments: &[&str], typed: &str) -> String {
    write(folder, "pack.toml", "[pack]\nname = \"inn\"");
    write(folder, "inn.cif", INN);
    write(folder, "typed", typed);
    let mut game = command(folder.path(), &[&["play"], arguments].concat());
    let output = game.stdin(File::open(folder.path().join("typed")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_in_order(printed: &str, expected: &[&str]) {
    let found = expected.iter().try_fold(printed, |rest, text| Some(rest.split_once(text)?.1));
    assert!(found.is_some(), "{expected:?} in:\n{printed}");
}

#[test]
fn the_player_talks_asks_lies_and_travels() {
    let typed = "stand ann\r\ntalk A\n2\n1\nstand ann\nnews bo\n1\nlie ann\n1\ntravel yurt\nlook";
    let printed = play(&TempDir::new().unwrap(), &["--name", "Eve"], typed);
    let expected = [
        "Ann hardly knows you.",
        "Eve: Fine hat, Ann.",
        "Ann likes you.",
        "Bo: They say the ale is watered.",
        "Eve: I hear Bo steals spoons.",
        "You are in The Yurt.",
        "Cho",
    ];
    assert_in_order(&printed, &expected);
}

#[test]
fn a_game_resumes_in_the_middle_of_an_exchange() {
    let folder = TempDir::new().unwrap();
    assert_in_order(
        &play(&folder, &["--save", "game"], "watch 2m\n"),
        &["comes up to you", "A coin?", "[positive] Here."],
    );
    assert_in_order(
        &play(&folder, &["--load", "game"], "1\n"),
        &["[positive] Here.", "Traveller: Here.", "-> positive"],
    );
}

#[test]
fn mistakes_are_answered_and_the_game_goes_on() {
    let printed = play(
        &TempDir::new().unwrap(),
        &[],
        "dance\ntalk zed\n7\nwatch soon\nsave\nlook\nquit\nlook",
    );
    assert_in_order(
        &printed,
        &[
            "no command `dance`",
            "There is: Ann, Bo",
            "no choice 7",
            "`3s`",
            "Name a file",
            "You are in",
        ],
    );
    assert_eq!(printed.matches("You are in").count(), 2);
}
