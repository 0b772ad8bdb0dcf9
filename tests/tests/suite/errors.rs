//! Each error beside its source. Every case has the base pack's names at hand.

use cif_dsl::{Diagnostic, Sources};
use cif_tests::checking::{beside, codes, lint_last, render};

const BASE: &str = r#"
trait kind
status angry
feeling friendly in -10..10
relation dating
enum rank { commoner, noble }
fact rank: rank
fact coins: number in 0..100
intent neutral, warm
culture hill
influence liking { [base] friendly(me, you) }
phrase oath { "By the stones" }
event raid(raider: character)
rumor theft(thief: character) { "{thief} steals" }
interaction greet { initiator { +1 } }
"#;

fn findings(source: &str) -> Vec<Diagnostic> {
    lint_last(&[Sources::single("base", &[], BASE), Sources::single("case", &["base"], source)])
        .diagnostics
}

/// Each source has exactly one error, with the code given.
fn reports(topic: &str, cases: &[(&str, &str)]) {
    let report = |&(code, source): &(&str, &str)| {
        let found = findings(source);
        assert_eq!(codes(&found), [code], "{}", beside(source, &found));
        assert!(found[0].is_error());
        beside(source, &found)
    };
    insta::assert_snapshot!(topic, cases.iter().map(report).collect::<String>());
}

#[test]
fn slips_of_typing_name_their_cause_and_their_fix() {
    reports(
        "typing",
        &[
            ("syntax", "phrase hello { “Hello” }"),
            ("syntax", "phrase hello { \"Hello” }"),
            ("syntax", "influence a = −1"),
            ("syntax", "condition a = me.angry && you.angry"),
            ("syntax", "condition a = !me.angry"),
            ("syntax", "influence a { +1 when me.coins = 3 }"),
            ("syntax", "influence a { +1; +2 }"),
            ("syntax", "influence a = .5"),
            ("syntax", "# people\n"),
            ("syntax", "influence a {\n    +1\n\u{200B}    +2\n}"),
            ("syntax", "influence a = 1 \u{1b}[31m"),
            ("syntax", "Trait proud"),
            ("syntax", "infleunce a = 1"),
            ("syntax", "influence a { +1 When me.angry }"),
            ("decimal-comma", "influence a = 0,25 * me.kind"),
            ("decimal-comma", "influence a = max(me.kind, 0,25)"),
            ("decimal-comma", "scene s { character a { kind = 0,25 } }"),
            ("unknown-name", "influence a = me.Kind"),
        ],
    );
}

#[test]
fn broken_syntax_says_what_is_missing() {
    reports(
        "syntax",
        &[
            ("syntax", "influence a {\n    +1\n\ninfluence b = a"),
            ("syntax", "influence a {\n    +1\n}\n}"),
            ("syntax", "influence a\n    +1\n    +2\n}"),
            ("syntax", "formula a = (1 + 2\nformula b = a"),
            ("syntax", "formula a =\nformula b = a"),
            ("syntax", "formula a = if me.angry then 1"),
            ("syntax", "influence a {\n    +1 when me.angry\n    and you.angry\n}"),
            ("syntax", "condition a = 1 < me.coins < 5"),
            ("syntax", "condition a = was (me.angry)"),
            ("syntax", "trigger t { }"),
            ("syntax", "interaction a { thresholds 1 }"),
            ("syntax", "interaction a { needs me.angry }"),
            ("syntax", "phrase a { \"Hello, {you\" }"),
            ("syntax", "phrase a { \"Hello }\" }"),
            ("syntax", "phrase a { \"{Hi {you}|Hello}\" }"),
            ("syntax", "phrase a { \"{good day}\" }"),
            ("syntax", "phrase a { \"C:\\games\" }"),
            ("bad-number", "status tired for 5min"),
            ("bad-number", "status tired for 5"),
            ("bad-number", "constant a = 0.00001"),
            ("bad-number", "constant a = 99999999999"),
            ("misleading-layout", "influence a { +2 - me.kind when me.angry }"),
            ("misleading-layout", "influence a {\n    me.kind\n        + 2\n}"),
        ],
    );
}

#[test]
fn faults_of_names_point_to_what_was_meant() {
    reports(
        "names",
        &[
            ("unknown-name", "influence a = freindly(me, you)"),
            ("unknown-name", "influence a = kind"),
            ("unknown-name", "influence a = me.friendly"),
            ("unknown-name", "condition a = me.rank is nobel"),
            ("unknown-name", "condition a = intent is hill"),
            ("unknown-name", "fact a: numbr"),
            ("unknown-name", "trigger t after exchange { friendly(initiator, x) += 1 }"),
            ("unknown-name", "scene s {\n    character anna\n    ana.angry = true\n}"),
            ("unknown-word", "dialog greet { [postive] \"Hello\" }"),
            ("unknown-word", "settings { energy_gian = 1 }"),
            ("ambiguous-name", "formula a = neutral"),
            ("duplicate-name", "trait proud\nstatus proud"),
            ("duplicate-name", "trait kind"),
            ("duplicate-name", "influence friendly = 1"),
            ("duplicate-name", "condition a = any x here, x here (x.angry)"),
            ("duplicate-name", "scene s {\n    character a\n    character a\n}"),
            ("reserved-word", "formula player = 1"),
            ("recursion", "condition a = b\ncondition b = not a"),
            ("recursion", "phrase a { \"and {a}\" }"),
            ("recursion", "scene s { include s }"),
            ("absent-role", "trigger t after exchange { me.angry = true }"),
            ("absent-role", "trigger t after exchange when liking > 0 { }"),
            ("absent-role", "trigger t every 1m for each a when believed friendly(a, a) > 0 { }"),
            ("absent-role", "interaction a { receiver { +1 when outcome is positive } }"),
            ("absent-role", "trigger t on raid { tell rumor to raider }"),
            ("untied-role", "influence a { +1 for each x when x.angry }"),
        ],
    );
}

#[test]
fn faults_of_meaning_say_what_would_fit() {
    reports(
        "meaning",
        &[
            ("wrong-type", "influence a { +1 when me.kind }"),
            ("wrong-type", "influence a = me.angry"),
            ("wrong-type", "condition a = me.coins.angry"),
            ("wrong-type", "phrase a { \"{me.angry}\" }"),
            ("wrong-type", "formula a = oath"),
            ("wrong-arguments", "influence a = friendly(you)"),
            ("wrong-arguments", "influence a = times(greet, last 5)"),
            ("wrong-arguments", "trigger t on raid { emit raid }"),
            ("wrong-arguments", "trigger t on raid { start lie theft(raider) }"),
            ("not-a-fact", "trigger t on raid { raider.energy = 1 }"),
            ("not-a-fact", "trigger t on raid { raider.intention = raider.intention }"),
            ("not-a-fact", "condition a = was (me.angry and you.angry) ever"),
            ("not-secret", "condition a = believed dating(me, you)"),
            ("not-constant", "constant a = me.kind"),
            ("not-constant", "settings { max_beliefs = day }"),
            ("misplaced-chance", "influence a { +1 when chance(0.5) }"),
            ("misplaced-chance", "settings { commitment = random(1, 2) }"),
            ("out-of-range", "fact a: number in 5..1"),
            ("out-of-range", "scene s { character a { kind = 2 } }"),
            ("bad-fact", "fact a"),
            ("bad-fact", "trait a in 0..10"),
            ("repeated-part", "interaction a {\n    thresholds 0..1\n    thresholds 1..2\n}"),
            ("missing-part", "emotion joy { relevance high }"),
            ("misplaced", "culture river { trait proud }"),
            ("misplaced", "extend trait kind"),
        ],
    );
}

#[test]
fn faulty_changes_are_refused() {
    reports(
        "changes",
        &[
            ("unknown-name", "extend influence likin { +1 }"),
            ("unknown-name", "extend influence liking { remove [bass] }"),
            ("unknown-name", "remove status kind"),
            ("bad-change", "replace fact coins: bool"),
            ("bad-change", "trait proud\nremove trait proud"),
            ("bad-change", "remove event arrived"),
            ("bad-change", "extend interaction greet { roll a = 1 }"),
            ("duplicate-name", "replace influence liking = 1\nremove influence liking"),
            ("recursion", "extend influence liking { liking / 2 }"),
        ],
    );
}

#[test]
fn one_run_reports_every_declaration_and_nothing_that_follows() {
    let source = r#"
fact mood: numbr
enum colour { red, green blue }
influence broken { +1 when }
condition tied = dating(me, yuo)
interaction chat { about foe when }

influence follows {
    me.mood + broken
    +1 when any x (tied(me, x))
    +1 when you.rank is red
}
dialog chat { "{foe}" }

influence two {
    +1 when me.angyr
    +1 when me.coins
}
influence untied { +1 for each x when x.angry }
"#;
    let found = findings(source);
    let lines: Vec<_> = found.iter().map(|it| it.to_json()["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [2, 3, 4, 5, 6, 16, 17, 19], "{}", render(&found));
}

#[test]
fn a_replacement_mends_its_fault() {
    for source in [
        "influence a = freindly(me, you)",
        "influence a = 0,25 * me.kind",
        "influence a = −1",
        "condition a = me.angry && you.angry",
        "influence a { +1 when me.coins = 3 }",
        "influence a { +2 - me.kind when me.angry }",
        "Trait proud",
        "fact a: number in 5..1",
    ] {
        let (error, mut mended) = (findings(source).remove(0), source.to_owned());
        mended.replace_range(error.place.unwrap().extent.range(), &error.replacement.unwrap());
        assert!(!findings(&mended).iter().any(Diagnostic::is_error), "{mended}");
    }
}

#[test]
fn faulty_manifests_say_where() {
    let report = |manifest: &str| {
        let pack = Sources::new("", [("pack.toml", manifest)]);
        beside(manifest, &lint_last(&[Sources::single("base", &[], ""), pack]).diagnostics)
    };
    let manifests = [
        "name = \"a\"",
        "[pack]\nname = \"a\"\nlanguage = \"en.\"",
        "[pack]\nname = “a”",
        "[pack]\nname = \"my pack\"",
        "[pack]\nname = \"a\"\nversion = \"1.0\"",
        "[pack]\nname = \"a\"\n[dependencies]\nbase = { path = \"..\\my base\" }",
        "[pack]\nname = \"a\"\n[dependencies]\nbase = 1",
        "[pack]\nname = \"a\"\n[dependencies]\nbase = \"2\"",
        "[pack]\nname = \"a\"\n[dependencies]\nlost = \"1\"",
    ];
    insta::assert_snapshot!("manifests", manifests.map(report).concat());
}

#[test]
fn a_scene_with_the_name_of_a_character_that_it_includes_is_refused() {
    let source = "scene road { character inn }\nscene inn {\ninclude road\ncharacter bob\n}";
    assert_eq!(codes(&findings(source)), ["duplicate-name"]);
}
