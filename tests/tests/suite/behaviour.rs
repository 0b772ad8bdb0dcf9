//! Runs the `test` blocks in `tests/packs/behaviour`, in the manual and in the shipped packs.

use std::path::Path;
use std::sync::Arc;

use cif_dsl::testing::Options;
use cif_dsl::{Checked, check, check_all};
use cif_engine::{Pack, Rules, World};
use cif_tests::checking::{example_sources, manual_sources, shipped_sources};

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

/// Gives how many there were.
fn pass_all(checked: &Checked, rules: &Arc<Rules>, options: Options<'_>) -> usize {
    let failures = checked.tests().filter_map(|test| {
        test.run(rules, options).err().map(|failure| format!("{}\n{failure}", test.title))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    checked.tests().count()
}

fn pass_from_source(checked: &Checked, options: Options<'_>) -> usize {
    pass_all(checked, &checked.rules_under_test().unwrap(), options)
}

#[test]
fn the_engine_behaves_as_written_when_run_from_source() {
    for pack in behaviour_packs() {
        assert!(pass_from_source(&pack, Options::default()) > 0);
    }
}

#[test]
fn the_engine_behaves_as_written_through_a_compiled_pack() {
    for pack in behaviour_packs() {
        let bytes = Pack::encode(&pack.packs_under_test().unwrap());
        let rules = Rules::link(&Pack::decode(&bytes).unwrap()).unwrap();
        assert!(pass_all(&pack, &rules.into(), Options::default()) > 0);
    }
}

#[test]
fn the_engine_behaves_as_written_when_saved_and_loaded_before_every_step() {
    let save_and_load = |world: &mut World| {
        *world = World::load(world.rules().clone(), &world.save()).unwrap().0;
    };
    let options = Options { between_steps: Some(&save_and_load), ..Options::default() };
    for pack in behaviour_packs() {
        assert!(pass_from_source(&pack, options) > 0);
    }
}

#[test]
fn the_tests_in_the_manual_pass() {
    let [manual, _] = manual_sources();
    assert!(pass_from_source(&check_all([manual]), Options::default()) >= 5);
}

#[test]
fn the_tests_of_the_shipped_packs_pass() {
    for name in cif_content::names() {
        let mut shipped =
            |wanted: cif_dsl::Wanted<'_>| Ok(Some(shipped_sources(wanted.name).into()));
        pass_from_source(
            &check(vec![shipped_sources(name).into()], &mut shipped),
            Options::default(),
        );
    }
}
