//! Each lint beside its source, with near misses that stay silent.

use cif_dsl::{Diagnostic, LINTS, Sources, check_all};
use cif_tests::checking::{beside, codes, example_sources, lint_last, render, shipped_sources};

const BASE: &str = r#"
trait kind
feeling friendly in -10..10
game fact angry: bool
game fact coins: number in 0..100
intent warm, cold
"#;

/// All but the findings that a short example cannot avoid.
fn findings(source: &str) -> Vec<Diagnostic> {
    let packs = [Sources::single("base", &[], BASE), Sources::single("case", &["base"], source)];
    let mut found = lint_last(&packs).diagnostics;
    found.retain(|it| it.code != "unused" || source.contains("spare"));
    found
}

/// Each of `faulty` has one finding, with this code, and each of `sound` has none.
fn lint(code: &str, faulty: &[&str], sound: &[&str]) {
    for source in sound {
        assert!(findings(source).is_empty(), "{}", beside(source, &findings(source)));
    }
    let report = |source: &&str| {
        let found = findings(source);
        assert_eq!(codes(&found), [code], "{}", beside(source, &found));
        beside(source, &found)
    };
    insta::assert_snapshot!(code, faulty.iter().map(report).collect::<String>());
}

fn with_dialog(lines: &str) -> String {
    format!(
        "interaction greet {{\n    requires intent is warm\n    receiver {{ me.kind }}\n}}\ndialog greet {{\n{lines}\n}}"
    )
}

const REPLIES: &str = "[positive] \"Yes\"\n[neutral] \"Hm\"\n[negative] \"No\"";

#[test]
fn finds_a_condition_that_never_holds() {
    lint(
        "never-true",
        &[
            "influence a { +1 when me.angry or friendly(me, you) > 10 }",
            "condition a = me.coins > 50 and (me.coins < 20 or me.coins == 30)\ninfluence b { +1 when a and me.angry }",
            "condition a = intent is warm and intent is cold",
            "condition a = was (me.coins > 100) ever",
            "influence a {\n    when me.angry {\n        +1 when not me.angry\n    }\n}",
            "interaction a {\n    requires intent is warm\n    initiator { +1 when intent is cold }\n}",
        ],
        &[
            "influence a { +1 when friendly(me, you) >= 10 }",
            "condition a = me.coins > 50 and you.coins < 20",
            "condition a = me.angry and any x here (not x.angry)",
            "constant hard_mode = false\ninfluence a { +1 when hard_mode and me.angry }",
            "everyone { initiator { +1 when intent is cold } }\ninteraction a { requires intent is warm }\ninteraction b { }",
            "interaction a {\n    requires me.angry\n    receiver { +1 when not you.angry }\n}",
        ],
    );
}

#[test]
fn finds_a_condition_that_always_holds() {
    lint(
        "always-true",
        &[
            "influence a { +1 when me.angry and me.kind < 2 }",
            "condition a = me.coins > 10 or me.coins < 20",
        ],
        &["influence a { +1 when me.kind < 1 }", "condition a = me.coins > 10 or me.coins < 10"],
    );
}

#[test]
fn finds_an_interaction_that_is_never_offered() {
    lint(
        "never-offered",
        &[
            "interaction a {\n    requires me.coins > 50\n    requires me.coins < 5\n    on finish { receiver.angry = true }\n}",
            "interaction a { requires intent is not warm and intent is not cold }",
        ],
        &[
            "interaction a {\n    requires me.coins > 50\n    requires you.coins < 5\n}",
            "interaction a { requires intent is not warm }",
        ],
    );
}

#[test]
fn finds_an_outcome_that_the_thresholds_rule_out() {
    let with = |thresholds| {
        format!("interaction a {{\n    receiver {{ 2 * me.kind }}\n    thresholds {thresholds}\n}}")
    };
    lint(
        "unreachable-outcome",
        &[&with("-1..2"), "interaction a { on positive { receiver.angry = true } }"],
        &[&with("-1..1.9999"), &(with("-1..2") + "\neveryone { receiver { +1 when me.angry } }")],
    );
}

#[test]
fn finds_a_repeated_clause() {
    lint(
        "duplicate-clause",
        &[
            "influence a {\n    +1 when me.angry and me.kind > 0\n    +1 when 0 < me.kind and me.angry\n}",
        ],
        &["influence a {\n    +1 when me.angry\n    +1 when you.angry\n    +2 when me.angry\n}"],
    );
}

#[test]
fn finds_clauses_that_cancel() {
    lint(
        "cancelling-clauses",
        &["influence a {\n    2 * me.kind when me.angry\n    -2 * me.kind when me.angry\n}"],
        &["influence a {\n    2 * me.kind when me.angry\n    -2 * me.kind when you.angry\n}"],
    );
}

#[test]
fn finds_a_hole_in_a_dialog() {
    let nested = "\"Hello\" { \"Fits any outcome\" }";
    lint(
        "missing-line",
        &[
            &with_dialog(REPLIES),
            &with_dialog(
                "\"Hello\" { [neutral] \"Hm\" }\n\"Hi\"\n[positive] \"Yes\"\n[negative] \"No\"",
            ),
            &(with_dialog(nested) + "\ninteraction mute { }"),
        ],
        &[
            &with_dialog(nested),
            &with_dialog(&format!("\"Hello\"\n{REPLIES}")),
            "interaction mute { }",
        ],
    );
}

#[test]
fn finds_a_line_that_is_never_said() {
    let with = |line: &str| with_dialog(&format!("\"Hello\"\n{REPLIES}\n{line}"));
    lint(
        "never-said",
        &[
            &with("\"Hi\" { [positive] \"Yes\" { [negative] \"No\" } }"),
            &with("\"Hi\" when outcome is positive"),
            &with("[neutral] \"Brr\" when intent is cold"),
            &with_dialog("\"Hello\" { \"Fits any outcome\" }\n[positive] \"Yes\""),
        ],
        &[
            &with("\"Hi\" { \"Well\" { [negative] \"No\" } }"),
            &with("\"Hi\" { \"Yes\" when outcome is positive }"),
        ],
    );
}

#[test]
fn finds_a_status_that_nothing_sets() {
    let with = |effect| {
        format!("status drunk\ntrigger t after exchange when receiver.drunk {{ {effect} }}")
    };
    lint(
        "never-set",
        &[&with("initiator.drunk = false")],
        &[
            &with("initiator.drunk = true"),
            &(with("") + "\nscene s { character a { drunk = true } }"),
        ],
    );
}

#[test]
fn finds_state_that_nothing_reads() {
    let counted = "fact talks: number\ntrigger t after exchange { initiator.talks += 1 }";
    lint(
        "never-read",
        &[counted],
        &[&format!("{counted}\nphrase a {{ \"{{me.talks}}\" }}"), &format!("game {counted}")],
    );
}

#[test]
fn finds_a_rule_that_reads_another_mind() {
    lint(
        "private-fact",
        &[
            "influence a = friendly(you, me) / 2",
            "condition liked = friendly(you, me) > 3\ninteraction a { requires liked }",
        ],
        &[
            "influence a = believed friendly(you, me) + friendly(me, you)",
            "condition liked = friendly(you, me) > 3\ntrigger t after exchange when liked(initiator, receiver) { }",
        ],
    );
}

#[test]
fn finds_what_nothing_uses() {
    lint(
        "unused",
        &["constant spare = 3", "tag spare"],
        &[
            "constant spare = 3\ninfluence for_the_game = spare",
            "enum spare { one, two }\ninfluence for_the_game = if one is two then 1 else 2",
        ],
    );
}

#[test]
fn finds_a_role_that_is_named_once() {
    lint(
        "lone-role",
        &["influence a { +1 for each x here when you.angry }"],
        &[
            "influence a { +1 for each x here when x.angry }",
            "influence a { +1 for each _x here when you.angry }",
        ],
    );
}

#[test]
fn finds_a_divisor_that_can_be_zero() {
    lint(
        "zero-divisor",
        &["influence a = 10 / me.coins", "influence a = 1 / (1 - me.kind)"],
        &[
            "influence a = 10 / (me.coins + 1) + 1 / max(me.kind, 0.1)",
            "influence a { 10 / me.coins when me.coins > 0 }",
            "influence a = 10 / (if me.angry then 1 else -1)",
        ],
    );
}

#[test]
fn finds_triggers_that_set_each_other_off() {
    let with = |last| {
        format!(
            "event ping\nevent pong\nevent end\ntrigger a on ping {{ emit pong }}\ntrigger b on pong {{ emit {last} }}"
        )
    };
    lint(
        "trigger-loop",
        &[&with("ping"), "trigger wander on arrived { pick place p near place { move who to p } }"],
        &[&with("end")],
    );
}

#[test]
fn finds_a_rule_whose_cost_explodes() {
    let with = |last| {
        format!(
            "influence a {{ +1 for each x here, y here, {last} when friendly(me, z) > 3 and x.kind < y.kind }}\ninfluence b = a"
        )
    };
    lint("costly-rule", &[&with("z here")], &[&with("z")]);
}

#[test]
fn a_finding_can_be_allowed_on_its_line_above_it_or_for_its_declaration() {
    lint(
        "unknown-lint",
        &["influence a = 1 // allow(never-ture)"],
        &[
            "influence a {\n    1 / me.coins // allow(zero-divisor)\n}",
            "influence a {\n    // allow(never-true, zero-divisor): the game pays first\n    1 / me.coins\n}",
            "// allow(zero-divisor)\n/// Its doc.\ninfluence a {\n    +1\n    1 / me.coins\n}",
        ],
    );
    let next_line = "influence a {\n    1 / me.coins // allow(zero-divisor)\n    2 / me.coins\n}";
    assert_eq!(codes(&findings(next_line)), ["zero-divisor"]);
}

#[test]
fn a_lint_can_be_allowed_for_a_whole_pack() {
    let manifest = "[pack]\nname = \"a\"\n[lints]\nallow = [\"unused\"]";
    let pack = Sources::new(
        "",
        [("pack.toml", manifest), ("a.cif", "trait kind\nformula a = me.kind > 1")],
    );
    assert_eq!(codes(&lint_last(&[pack]).diagnostics), ["never-true"]);
}

#[test]
fn a_mod_gets_its_own_faults_and_what_it_breaks_but_not_those_of_its_base() {
    let base = "status drunk\nconstant rich = 50\ngame fact coins: number in 0..100\ntrait spare\n\
                trigger drink after exchange when not receiver.drunk { receiver.drunk = true }\n\
                influence envy { +1 when you.coins > rich }";
    let change = "remove trigger drink\nreplace constant rich = 500\ntrait proud";
    let (base, change) =
        (Sources::single("base", &[], base), Sources::single("dry", &["base"], change));
    let found = lint_last(&[base.clone(), change.clone()]).diagnostics;
    assert_eq!(codes(&found), ["never-set", "never-true", "unused"]);
    insta::assert_snapshot!(render(&found));

    let mut compiled = Some(cif_dsl::compile([base]).unwrap().into());
    let found =
        cif_dsl::check(vec![change.into()], &mut |_| Ok(compiled.take())).lint().diagnostics;
    assert!(found[0].message.contains("base/base.cif:1: nothing sets"), "{found:?}");
}

#[test]
fn mods_that_change_the_same_thing_are_listed_with_the_winner() {
    let stack = |first: &str, second: &str, needs: &[&str]| {
        let mods =
            [Sources::single("first", &["base"], first), Sources::single("second", needs, second)];
        check_all([Sources::single("base", &[], "influence a = 1")].into_iter().chain(mods))
            .lint()
            .diagnostics
    };
    let conflict = stack("replace influence a = 2", "replace influence a = 3", &["base"]);
    let skipped = stack("remove influence a", "extend influence a { +2 }", &["base"]);
    assert_eq!([codes(&conflict), codes(&skipped)], [["mod-conflict"], ["changes-removed"]]);
    insta::assert_snapshot!(render(&[conflict, skipped].concat()));
    assert_eq!(stack("replace influence a = 2", "replace influence a = 3", &["first"]), []);
}

#[test]
fn a_compiled_mod_is_told_of_a_name_that_its_base_has_dropped() {
    let base = |text| Sources::single("base", &[], text);
    let mut packs = cif_dsl::compile([
        base("trait kind"),
        Sources::single("old", &["base"], "influence a = me.kind"),
    ])
    .unwrap();
    let found = check_all::<cif_dsl::Input>([base("").into(), packs.split_off(1).into()])
        .lint()
        .diagnostics;
    insta::assert_snapshot!(render(&found));
}

#[test]
fn the_shipped_packs_have_no_findings_and_the_examples_no_errors() {
    let shipped: Vec<_> = cif_content::names().map(shipped_sources).collect();
    for pack in &shipped {
        let found = lint_last(&[&shipped[..], std::slice::from_ref(pack)].concat()).diagnostics;
        assert!(found.iter().all(|it| it.code == "coverage"), "{}", render(&found));
    }
    let examples = check_all(["village", "feud"].map(example_sources)).lint();
    assert_eq!(codes(&examples.diagnostics), ["unused", "unused"]);
}

#[test]
fn every_lint_has_an_entry_in_the_manual() {
    let manual = include_str!("../../../docs/lints.md");
    for code in LINTS {
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}

#[test]
fn the_manual_allows_its_example() {
    let manual = include_str!("../../../docs/lints.md");
    let example = manual.split("```cif\n").nth(1).unwrap().split("```").next().unwrap();
    let pack = |text: &str| Sources::single("a", &[], &format!("{text}interaction greet {{ }}"));
    assert_eq!(lint_last(&[pack(example)]).diagnostics, []);
    assert_eq!(lint_last(&[pack(&example.replace("allow(", ""))]).diagnostics.len(), 2);
}

#[test]
fn allowances_may_overlap_and_come_in_runs() {
    let run = "// allow(unused)\n".repeat(3);
    let source = format!(
        "{run}tag a,\n    b, // allow(unused)\n    c\ntag d\ntag e // allow(unused)\ntag f"
    );
    let found = lint_last(&[Sources::single("a", &[], &source)]).diagnostics;
    let messages: Vec<_> = found.iter().map(|it| it.message.as_str()).collect();
    assert_eq!(messages, ["nothing uses `d`", "nothing uses `f`"]);
}
