//! Follows the pages that walk a reader through commands.
//!
//! A `cif FILE` block is added to the file, and a `diff FILE` block changes one line of it. In a
//! `console` block each command runs, and prints the lines below it in that order, among others.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::checking::{run, write};

/// Gives the folder as the reader would leave it.
fn follow(page: &str) -> TempDir {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page));
    let folder = TempDir::new().unwrap();
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap_or_default();
    for block in page.unwrap().split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(' ').unwrap_or((heading, "")) {
            ("cif", file) => {
                let earlier = read(file);
                let gap = if earlier.is_empty() { "" } else { "\n" };
                write(&folder, file, format!("{earlier}{gap}{body}"));
            }
            ("diff", file) => {
                let (old, new) = body.strip_prefix('-').unwrap().split_once("\n+").unwrap();
                assert!(read(file).contains(old), "{old}");
                write(&folder, file, read(file).replace(old, new.trim_end()));
            }
            (language, ending) => {
                assert_eq!(language, "console");
                type_in(&folder, body, i32::from(ending == "fails"));
            }
        }
    }
    folder
}

fn type_in(folder: &TempDir, session: &str, expected_status: i32) {
    for entry in session.split("$ cif ").skip(1) {
        let (command, shown) = entry.split_once('\n').unwrap();
        let (status, printed) = run(folder, &command.split(' ').collect::<Vec<_>>());
        assert_eq!(status, expected_status, "cif {command}\n{printed}");
        let mut lines = printed.lines();
        for line in shown.lines() {
            assert!(lines.any(|it| it.contains(line)), "cif {command}\nlacks: {line}\n{printed}");
        }
    }
}

#[test]
fn the_tutorial_works_as_written_and_leaves_clean_packs() {
    let folder = follow("tutorial.md");
    for pack in ["town", "tavern_tricks"] {
        assert_eq!(run(&folder, &["lint", pack, "--deny-warnings"]).0, 0);
    }
}

#[test]
fn the_page_on_explanations_works_as_written() {
    assert!(follow("explain.md").path().join("town/rivals.cif").exists());
}
