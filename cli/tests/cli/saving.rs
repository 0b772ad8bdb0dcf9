//! `cif inspect`, and saves that meet a missing mod or a failing disk.

use std::fs;

use tempfile::TempDir;

use crate::checking::{run, write};

const INN: &str = r#"
    feeling warm in -10..10
    interaction chat { on finish { warm(initiator, receiver) += random(0, 1) } }
    dialog chat {
        "{Well|So}, {you}: {warm(me, you)}."
        [neutral] "Quite."
    }
    scene inn {
        character ann "Ann"
        character bo "Bo"
    }"#;

/// A pack and a mod, and a save of both in the middle of a conversation.
fn saved_evening() -> TempDir {
    let folder = TempDir::new().unwrap();
    write(&folder, "inn/pack.toml", "[pack]\nname = \"inn\"");
    write(&folder, "inn/inn.cif", INN);
    write(&folder, "feud/pack.toml", "[pack]\nname = \"feud\"\n[dependencies]\ninn = \"*\"");
    write(&folder, "feud/feud.cif", "trait proud");
    let (status, printed) = cif(&folder, "run inn feud --for 7500ms --save é.cifsave");
    assert_eq!(status, 0, "{printed}");
    folder
}

fn cif(folder: &TempDir, arguments: &str) -> (i32, String) {
    run(folder, &Vec::from_iter(arguments.split(' ')))
}

fn save_in(folder: &TempDir) -> Vec<u8> {
    fs::read(folder.path().join("é.cifsave")).unwrap()
}

fn inspect(folder: &TempDir) -> serde_json::Value {
    serde_json::from_str(&cif(folder, "inspect é.cifsave").1).unwrap()
}

#[test]
fn a_missing_mod_is_reported_and_its_data_comes_back_with_it() {
    let folder = saved_evening();
    let pride = || inspect(&folder)["characters"][0]["facts"]["feud::proud"].as_f64();
    let before = pride().unwrap();
    let (_, printed) = cif(&folder, "run inn --for 1m --load é.cifsave --save é.cifsave");
    assert!(printed.ends_with("orphaned: the fact `feud::proud`; 2 kept for its return\n"));
    assert_eq!(inspect(&folder)["orphans"][0], "feud::proud (orphaned)");
    let (_, printed) = cif(&folder, "run inn feud --for 1s --load é.cifsave --save é.cifsave");
    assert!(printed.ends_with("returned: the fact `feud::proud`; 2 in force again\n"));
    assert_eq!(pride(), Some(before));
}

#[test]
fn inspect_shows_an_exchange_under_way_and_refuses_a_damaged_save() {
    let folder = saved_evening();
    assert_eq!(inspect(&folder)["places"][0]["exchanges"][0]["interaction"], "inn::chat");
    write(&folder, "é.cifsave", &save_in(&folder)[..100]);
    let (status, printed) = cif(&folder, "inspect é.cifsave");
    assert!(status == 1 && printed.starts_with("error: `é.cifsave`: this save is cut short"));
}

/// A limit on the size of files kills the writer partway, or with the signal ignored fails the
/// write, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_is_killed_or_runs_out_of_room_leaves_the_old_save_whole() {
    let folder = saved_evening();
    let old = save_in(&folder);
    for (signal, status) in [("-", None), ("''", Some(1))] {
        let script = format!(
            "trap {signal} XFSZ; ulimit -c 0; ulimit -f 1; exec \"$0\" run inn --for 10m --save é.cifsave"
        );
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_cif")]);
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(save_in(&folder), old);
    }
}
