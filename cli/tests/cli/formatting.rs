//! `cif fmt`

use std::fs::{self, File};

use tempfile::TempDir;

use crate::checking::{command, run, workshop, write};

fn read(folder: &TempDir, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

#[test]
fn check_lists_what_would_change_and_writes_nothing() {
    let folder = workshop();
    write(&folder, "feud/tidy.cif", "tag a\n");
    let (status, listed) = run(&folder, &["fmt", "--check", "feud"]);
    assert_eq!((status, listed.replace('\\', "/").as_str()), (1, "feud/feud.cif\n"));
    assert!(!read(&folder, "feud/feud.cif").ends_with('\n'));
    assert_eq!(run(&folder, &["fmt"]).0, 0);
    assert_eq!(run(&folder, &["fmt", "--check"]), (0, String::new()));
}

#[test]
fn a_faulty_file_is_left_as_it_is_and_the_others_are_formatted() {
    let folder = TempDir::new().unwrap();
    write(&folder, "a.cif", "tag  a\ninfluence b {");
    write(&folder, "é b/B.CIF", "tag  b\r\n");
    write(&folder, ".old/c.cif", "tag  c");
    let (status, printed) = run(&folder, &["fmt"]);
    assert!(status == 1 && printed.contains("a.cif:2:13"), "{printed}");
    let texts = ["a.cif", "é b/B.CIF", ".old/c.cif"].map(|path| read(&folder, path));
    assert_eq!(texts, ["tag  a\ninfluence b {", "tag b\r\n", "tag  c"]);
}

#[test]
fn a_dash_formats_the_standard_input() {
    let folder = TempDir::new().unwrap();
    write(&folder, "piped", "tag  a");
    let piped = File::open(folder.path().join("piped")).unwrap();
    let output = command(folder.path(), &["fmt", "-"]).stdin(piped).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"tag a\n"[..]));
}

#[test]
fn a_path_that_is_no_source_is_wrong_usage() {
    let folder = workshop();
    for path in ["missing", "feud/pack.toml"] {
        assert_eq!(run(&folder, &["fmt", "feud", path]).0, 2);
    }
    assert!(!read(&folder, "feud/feud.cif").ends_with('\n'));
}
