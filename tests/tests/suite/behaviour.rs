//! Runs the `test` blocks in `tests/packs/behaviour`, in the manual and in the shipped packs.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use cif_dsl::testing::Options;
use cif_dsl::{Checked, check, check_all};
use cif_engine::{Rules, World};
use cif_tests::checking::{example_sources, manual_sources, shipped_sources};
use cif_tests::scenario::{through_a_file, through_a_save};

/// Each folder is a pack, with its dependencies in folders of their own names.
fn behaviour_packs() -> Vec<Checked> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("packs/behaviour");
    let packs = root.read_dir().unwrap().map(|entry| {
        let folder = format!("behaviour/{}", entry.as_ref().unwrap().file_name().display());
        let mut beside = |wanted: cif_dsl::Wanted<'_>| {
            Ok(Some(example_sources(&format!("{folder}/{}", wanted.name)).into()))
        };
        check(vec![example_sources(&folder).into()], &mut beside)
    });
    packs.collect()
}

/// Enough for every step of a test's first few seeds.
const SAVES_PER_TEST: usize = 60;

/// Saves and loads the world before each test's first `saves` steps. Gives how many tests there were.
fn pass_all(checked: &Checked, rules: &Arc<Rules>, saves: usize) -> usize {
    let failures = checked.tests().filter_map(|test| {
        let steps = Cell::new(0);
        let save_and_load = |world: &mut World| {
            if steps.replace(steps.get() + 1) < saves {
                *world = through_a_save(world);
            }
        };
        let options = Options { between_steps: Some(&save_and_load), ..Options::default() };
        test.run(rules, options).err().map(|failure| format!("{}\n{failure}", test.title))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    checked.tests().count()
}

fn pass_from_source(checked: &Checked, saves: usize) -> usize {
    pass_all(checked, &checked.rules_under_test().unwrap(), saves)
}

#[test]
fn the_engine_behaves_as_written_when_run_from_source() {
    for pack in behaviour_packs() {
        assert!(pass_from_source(&pack, 0) > 0);
    }
}

#[test]
fn the_engine_behaves_as_written_through_a_compiled_pack() {
    for pack in behaviour_packs() {
        assert!(pass_all(&pack, &through_a_file(&pack.packs_under_test().unwrap()), 0) > 0);
    }
}

#[test]
fn the_engine_behaves_as_written_when_saved_and_loaded_between_steps() {
    for pack in behaviour_packs() {
        assert!(pass_from_source(&pack, SAVES_PER_TEST) > 0);
    }
}

#[test]
fn the_tests_in_the_manual_pass() {
    let [manual, _] = manual_sources();
    assert!(pass_from_source(&check_all([manual]), 0) >= 5);
}

#[test]
fn the_tests_of_the_shipped_packs_pass() {
    for name in cif_content::names() {
        let mut shipped =
            |wanted: cif_dsl::Wanted<'_>| Ok(Some(shipped_sources(wanted.name).into()));
        pass_from_source(&check(vec![shipped_sources(name).into()], &mut shipped), 0);
    }
}
