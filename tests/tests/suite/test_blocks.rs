//! `test` blocks that fail, that are faulty, and what they leave in a pack.

use cif_dsl::testing::Options;
use cif_dsl::{Checked, Sources, check_all};
use cif_tests::checking::{beside, lint_last};

const TOWN: &str = r#"trait kind
feeling friendly in -10..10
event ping
event pong
influence goodwill = friendly(me, you) + 2 * me.kind
interaction greet {
    requires friendly(me, you) >= 0
    receiver { goodwill }
}
dialog greet { "Hello, {you}." }
trigger serve on ping { emit pong }
trigger volley on pong { emit ping }
scene town {
    character ann
    character bo { kind = -1 }
}
"#;

fn sources(steps: &str) -> Sources {
    Sources::single("base", &[], &format!("{TOWN}test \"it\" {{\n    scene town\n    {steps}\n}}"))
}

fn checked(steps: &str) -> Checked {
    check_all([sources(steps)])
}

#[test]
fn a_failure_shows_what_was_found_instead() {
    let failures = [
        "ann does greet with bo\n    expect outcome is positive",
        "ann decides\n    expect score > 0",
        "expect goodwill(bo, ann) + 1 > 0",
        "expect all x here (x.kind > -1)",
        "friendly(ann, bo) = -1\n    ann does greet with bo\n    expect finished",
        "ann does greet with bo\n    expect said \"Hello\" by bo",
        "expect bo.kind < 0 in 0%..50% of seeds",
        "expect bo.kind > 0 in 1%..50% of seeds",
        "bo dies\n    ann does greet with bo\n    expect finished",
        "ann starts greet with bo\n    bo does greet with ann\n    expect finished",
        "ann does greet with bo, outcome positive\n    expect finished",
        "emit ping\n    expect emitted pong",
    ];
    let reports = failures.map(|steps| {
        let checked = checked(steps);
        let (test, rules) = (checked.tests().next().unwrap(), checked.rules_under_test().unwrap());
        let failure = test.run(&rules, Options::default()).unwrap_err().to_string();
        format!("    {steps}\n\n{failure}\n{}\n", "═".repeat(80))
    });
    insta::assert_snapshot!(reports.concat());
}

#[test]
fn a_faulty_test_gets_one_error() {
    let faults = [
        "wait 1s",
        "expect anne.kind > 0",
        "expect ann.kind",
        "expect chance(0.5)",
        "ann does grete with bo\n    expect finished",
        "ann does greet to bo\n    expect finished",
        "ann does greet with bo, abuot ann\n    expect finished",
        "expect finished in 60%..40% of seeds",
        "expect finished in 40%..60%",
        "scene town\n    expect finished",
        "wait 5\n    expect finished",
        "repeat 0 { expect finished }",
        "repeat 2 { repeat 2 { expect finished } }",
        "let before = anne.kind\n    expect before > 0",
    ];
    let reports = faults.map(|steps| {
        let diagnostics = checked(steps).diagnostics;
        assert_eq!(diagnostics.len(), 1, "{}", beside(steps, &diagnostics));
        beside(steps, &diagnostics)
    });
    insta::assert_snapshot!(reports.concat());
}

#[test]
fn tests_add_nothing_to_a_pack_or_to_its_findings() {
    let steps =
        "let x = random(0, 1)\n ann.kind = x / 0\n expect was (ann.kind > 0.5) ever or 1 > 2";
    let [with, without] =
        [sources(steps), Sources::single("base", &[], TOWN)].map(|it| lint_last(&[it]));
    assert_eq!(with.tests().count(), 1);
    assert_eq!(with.diagnostics.len(), without.diagnostics.len());
    assert_eq!(with.into_packs(), without.into_packs());
}
