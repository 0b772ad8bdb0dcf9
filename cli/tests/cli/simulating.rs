//! `cif sim`

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::checking::{run, write};
use crate::running::{FEUD, VILLAGE, json_of};

fn sim(folder: &TempDir, seeds: &str, more: &[&str]) -> Value {
    json_of(folder, &[&["sim", VILLAGE, "--for", "5m", "--seeds", seeds], more].concat()).remove(0)
}

#[test]
fn it_counts_what_run_shows_with_zeros_for_the_rest() {
    let folder = TempDir::new().unwrap();
    let (summary, events) =
        (sim(&folder, "7", &[]), json_of(&folder, &["run", VILLAGE, "--seed", "7"]));
    for (counts, field, names) in [("interactions", "interaction", 4), ("outcomes", "outcome", 3)] {
        assert_eq!(summary[counts].as_object().unwrap().len(), names);
        for (name, count) in summary[counts].as_object().unwrap() {
            assert_eq!(
                count,
                events.iter().filter(|it| it["kind"] == "exchange" && it[field] == *name).count()
            );
        }
    }
}

#[test]
fn neither_threads_nor_splitting_the_seeds_change_the_result() {
    let folder = TempDir::new().unwrap();
    let whole = sim(&folder, "1..5", &["--threads", "1"]);
    assert_eq!(whole, sim(&folder, "1..5", &["--threads", "4"]));
    write(&folder, "a.json", sim(&folder, "1..2", &[]).to_string());
    write(&folder, "b.json", sim(&folder, "3..5", &[]).to_string());
    assert_eq!(json_of(&folder, &["sim", "--merge", "b.json", "a.json"]), [whole]);
}

#[test]
fn results_that_overlap_or_come_from_other_packs_do_not_merge() {
    let folder = TempDir::new().unwrap();
    write(&folder, "a.json", sim(&folder, "1..2", &[]).to_string());
    write(&folder, "twice.json", sim(&folder, "2..3", &[]).to_string());
    write(&folder, "modded.json", sim(&folder, "4", &[FEUD]).to_string());
    for (other, cause) in [("twice.json", "seed 2"), ("modded.json", "other packs")] {
        let (status, printed) = run(&folder, &["sim", "--merge", "a.json", other]);
        assert!(status == 1 && printed.contains(cause) && printed.contains(other), "{printed}");
    }
}

#[test]
fn it_compares_two_versions_and_names_what_never_came_up() {
    let folder = TempDir::new().unwrap();
    write(
        &folder,
        "mod/pack.toml",
        format!("[pack]\nname = \"odd\"\n[dependencies]\nvillage = {{ path = {VILLAGE:?} }}"),
    );
    write(
        &folder,
        "mod/a.cif",
        "extend influence grudge { +9 when festival }\nextend dialog greet { \"<script>alert(1)</script>\" }",
    );
    let unused =
        &sim(&folder, "1", &["--against", "mod", "--html", "page.html"])["against"]["clauses"];
    assert_eq!(
        (&unused["odd/a.cif:1  +9 when festival"], &unused["village/rules.cif:34  +2 - me.shy"]),
        (&0.into(), &1.into())
    );
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("<svg"));
    assert!(!page.contains("<script") && !page.contains("http"));
}

#[test]
fn a_very_long_name_in_a_result_is_shown() {
    let folder = TempDir::new().unwrap();
    let (_, result) = run(&folder, &["sim", "--seeds", "1", "--for", "1s", "--json"]);
    let long = "x".repeat(70_000);
    write(&folder, "long.json", result.replace("\"positive\"", &format!("\"{long}\"")));
    let (status, report) = run(&folder, &["sim", "--merge", "long.json"]);
    assert!(status == 0 && report.contains(&long));
}
