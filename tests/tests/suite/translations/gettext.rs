//! GNU gettext. What it accepted and wrote is kept in `tests/fixtures`, so these tests need only Rust.

use std::io::ErrorKind;
use std::process::Command;

use super::*;

/// What an update writes. `msgfmt --check` of gettext 0.21 accepts it.
const OURS: &str = include_str!("../../../fixtures/ours.po");
/// `msgmerge --previous --width 40 ours.po NEW.po`, where `NEW.po` is a first export of [`new`].
const MERGED: &str = include_str!("../../../fixtures/msgmerge.po");

const OLD: &str = r#"
"You look well today, {you}."
"A \"fine\" day\nfor \{it\}, and for anything else that is long enough to be wrapped."
"Go away."
[negative] "Never!"
"#;

fn new() -> String {
    OLD.replace("today", "tonight").replace("[negative] \"Never!\"", "")
}

#[test]
fn an_update_writes_the_file_that_msgfmt_accepted() {
    let texts = [
        "Estás com bom ar, {you}.",
        r#"Um \"belo\" dia\npara \\{isso\\}, e para tudo o resto."#,
        "Vai-te.",
        "Nunca!",
        "Fim.",
    ];
    let older = greeting(&format!("{}[positive] \"The end.\"", OLD.replace("away", "away now")));
    let po = filled(&updated(&older, ""), &texts).replacen("#: ", "# Informal.\n#: ", 1);
    assert_eq!(updated(&greeting(OLD), &po), OURS);
}

#[test]
fn msgfmt_accepts_our_files_wherever_it_is_installed() {
    for path in ["fixtures/ours.po", "../content/packs/market/lang/pt.po"] {
        let mut msgfmt = Command::new("msgfmt");
        msgfmt.current_dir(env!("CARGO_MANIFEST_DIR")).args(["--check", "--output-file=-", path]);
        match msgfmt.output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                eprintln!("msgfmt is not installed, so it did not check `{path}` again");
            }
            output => {
                let output = output.unwrap();
                assert_eq!(String::from_utf8_lossy(&output.stderr), "");
                assert!(output.status.success());
            }
        }
    }
}

#[test]
fn what_msgmerge_wrote_is_read_and_needs_no_update() {
    let sources = with(greeting(&new()), "lang/pt.po", MERGED);
    let Update { text, coverage, obsolete, .. } = update_on(None, &sources, "pt", &[]);
    assert_eq!((text, coverage.translated, coverage.fuzzy, obsolete), (None, 1, 2, 2));
    let lines = heard(&mut world(&[sources], "pt"));
    assert_eq!(lines[..2], ["Go away.", "Um \"belo\" dia\npara {isso}, e para tudo o resto."]);
}
